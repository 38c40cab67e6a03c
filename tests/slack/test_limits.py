"""Living within Slack's rate limits."""

import logging
from dataclasses import replace

import pytest

from tests.answers import DARK_FOREST, VAGUE_FOREST
from tests.fake_slack.ids import BEARS, MIRA, OTTO, PAT
from tests.fake_slack.tiers import Tiers
from tests.fake_slack.workspace import buttons_of
from tests.features.rounds.playing import HOST, join_with_a_result, reveal
from tests.players import VAGUE_WALK, Player
from tests.waiting import wait_for

DIM = ":partly_sunny: Dappled shade"


@pytest.mark.parametrize(
    "answers", [VAGUE_WALK.values(), ["hmm, whatever"] * 8], ids=["vague", "unsure"]
)
def test_a_walk_with_its_taps_picture_and_offer_costs_two_updates_and_twelve_posts(
    bot, slack, answers
):
    slack.api.scopes.add("files:write")
    slack.command(HOST, "round")
    slack.open_home(MIRA)
    slack.press(MIRA, bot.reply(BEARS), "Play")
    mira = Player(bot, MIRA)
    for text in answers:
        mira.say(text)
        if "That was my answer" in buttons_of(mira.last):
            mira.tap(":")
        while mira.offering("Can't say"):
            mira.tap(":")
    mira.press("Count me in")

    def to_her(method):
        return [call for call in slack.calls(method) if call.arguments["channel"] != BEARS]

    assert (len(mira.result.files), len(to_her("chat.update"))) == (1, 1)
    assert len(to_her("chat.postMessage")) <= 12


def test_a_picture_that_is_not_ready_costs_one_update_more(bot, slack):
    slack.api.scopes.add("files:write")
    slack.api.processing_refusals = 1
    mira = Player(bot, MIRA).start().answer_all()

    assert (len(mira.result.files), len(slack.calls("chat.update"))) == (1, 2)


@pytest.mark.parametrize("trouble", ["expired", "used up", "refused"])
def test_a_press_is_shown_by_chat_update_only_when_its_address_fails(bot, slack, trouble):
    mira = Player(bot, MIRA)
    mira.say(VAGUE_FOREST)
    mira.press(DIM)
    assert ("*Dappled shade*" in mira.result.text, slack.calls("chat.update")) == (True, [])

    (url,) = slack.wire.response_urls.by_id.values()
    url.expires_at *= trouble != "expired"
    url.uses_left *= trouble != "used up"
    slack.fail("response_url", 500, times=trouble == "refused")
    slack.react(MIRA, mira.result, "new_moon")
    assert ("*Dark*" in mira.result.text, len(slack.calls("chat.update"))) == (True, 1)


def test_jobs_that_meet_a_limit_wait_quietly_and_all_get_through(bot, slack, caplog):
    users = [f"U0PLAYER{number}" for number in range(12)]
    for user in users:
        slack.say(user, DARK_FOREST)
    replies = [bot.reply(user) for user in users]
    slack.api.tiers = tiers = Tiers(minute=2)
    while not tiers.seconds_to_wait("chat.update", ""):
        pass
    for user, reply in zip(users, replies, strict=True):
        slack.react(user, reply, "sunny")
    bot.settle()

    assert ["*Bright and sunny*" in reply.text for reply in replies] == [True] * 12
    assert len([x for x in caplog.records if x.levelno >= logging.WARNING]) <= 1


def test_in_a_round_a_withdrawal_finds_room_when_other_rewrites_have_none(bot, slack):
    bot.timings = replace(bot.timings, allowance_lasts=3600, draining=0)
    bot.start()
    slack.command(HOST, "round")
    invitation = bot.reply(BEARS)
    mira, otto, _ = (join_with_a_result(bot, invitation, user) for user in (MIRA, OTTO, PAT))
    reveal(bot, invitation)
    result, offer = otto.result, mira.last
    # As if every address had expired.
    slack.refuse("response_url", 404)
    while len(slack.calls("chat.update")) < 40:
        slack.react(OTTO, result, "swan", standing=not result.reactions.get("swan"))
        wait_for(lambda: ("*Still*" in result.text) == bool(result.reactions["swan"]))
    before = result.content
    slack.react(OTTO, result, "ocean")
    slack.press(MIRA, offer, "Withdraw")

    wait_for(lambda: not any("mira" in post.text.lower() for post in slack.posts(BEARS)))
    assert result.content == before
