"""The writer outranks other members, and one vote pins nothing for other people."""

import pytest

from bot.core.timings import DAY
from tests.answers import DARK_FOREST, VAGUE_FOREST, WHOLE_WALK
from tests.fake_slack.ids import BEARS, BOT_USER, MIRA, OTTO, PAT, READER
from tests.fake_slack.workspace import buttons_of
from tests.players import Player
from tests.waiting import wait_for

DIM = ":partly_sunny: Dappled shade"


@pytest.fixture
def mira(bot):
    return Player(bot, MIRA)


@pytest.fixture
def reply(bot, slack):
    slack.say(MIRA, f"<@{BOT_USER}> {DARK_FOREST}\nWater: a muddy pond", BEARS)
    return bot.reply(BEARS)


def react(bot, user, post, emoji, standing=True):
    bot.slack.react(user, post, emoji, standing)
    bot.settle()


def test_another_members_emoji_teaches_and_the_writer_is_told_once(reply, mira, bot):
    react(bot, OTTO, reply, "sunny")
    react(bot, PAT, reply, "seedling")
    (told,) = mira.offering("Put it back")
    assert bot.labels() == [{"light": "bright", "trees": "small"}]
    assert "light: bright, not dark; Forest, trees: small, not tall" in told.text

    mira.press("Put it back")
    assert ("*Dark*" in reply.text, buttons_of(told)) == (True, [])
    assert bot.labels() == [{"light": "dark", "trees": "tall"}]
    assert bot.counts_equal_a_rebuild()


def test_coming_and_going_does_not_tell_them_again(reply, mira, bot):
    before = len(mira.posts)
    for standing in (True, False, True):
        react(bot, OTTO, reply, "sunny", standing)

    assert len(bot.slack.calls("chat.postMessage")) == 1 + before + 1


def test_the_writer_outranks_any_number_until_they_take_it_back(reply, bot):
    react(bot, MIRA, reply, "partly_sunny")
    for user in (OTTO, PAT):
        react(bot, user, reply, "sunny")
    assert (bot.labels(), "*Dappled shade*" in reply.text) == ([{"light": "dim"}], True)

    react(bot, MIRA, reply, "partly_sunny", standing=False)
    assert bot.labels() == [{"light": "bright"}]


def test_the_writers_tick_shuts_out_later_votes_even_where_nothing_was_read(reply, bot):
    react(bot, OTTO, reply, "seedling")
    react(bot, MIRA, reply, "white_check_mark")
    before = reply.content
    for emoji in ("sunny", "swimmer"):
        react(bot, PAT, reply, emoji)

    assert ("*Small trees*" in reply.text, reply.content) == (True, before)
    react(bot, MIRA, reply, "white_check_mark", standing=False)
    assert ("*Bright and sunny*" in reply.text, "*I go in or across*" in reply.text) == (
        True,
        True,
    )


def test_a_forwards_writer_outranks_its_sender(bot, slack):
    slack.forward(MIRA, DARK_FOREST, BEARS, author=OTTO)
    react(bot, OTTO, bot.reply(OTTO), "partly_sunny")
    react(bot, MIRA, bot.reply(BEARS), "sunny")

    assert bot.labels() == [{"light": "dim"}]


def test_a_bystanders_tick_teaches_nothing_and_keeps_nothing_from_expiring(reply, bot, slack):
    react(bot, OTTO, reply, "white_check_mark")
    assert bot.labels() == []

    bot.clock.ahead = 2 * DAY
    bot.start(retention_days=1)
    wait_for(lambda: not slack.posts(BEARS))


def test_another_member_never_changes_a_round(bot, slack):
    slack.command(PAT, "round")
    invitation = bot.reply(BEARS)
    for user in (MIRA, OTTO):
        slack.say(user, f"<@{BOT_USER}> {WHOLE_WALK}", BEARS)
        bot.settle()
        slack.press(user, invitation, "Play")
        Player(bot, user).press("Count me in")
    slack.press(PAT, invitation, "Reveal")
    bot.settle()
    _, miras, _, portrait, *_ = slack.posts(BEARS)
    before = portrait.content

    react(bot, OTTO, miras, "runner")
    assert ("*I run or hide*" in miras.text, portrait.content) == (True, before)
    react(bot, MIRA, miras, "boxing_glove")
    assert "stood up to the bear" in portrait.text


def by_tap(mira):
    mira.press(DIM)


def by_emoji(mira):
    react(mira.bot, MIRA, mira.result, "partly_sunny")


def by_pick(mira):
    mira.slack.submit(MIRA, mira.press("Correct").modal(), {"Light": "dim"})


@pytest.mark.parametrize("first", [by_tap, by_emoji, by_pick])
def test_a_typed_correction_is_the_newest_word_until_it_is_deleted(mira, bot, slack, first):
    mira.say(VAGUE_FOREST)
    first(mira)
    before = (mira.result.content, bot.labels())
    typed = mira.say("no, it was pitch dark actually", thread_ts=mira.result.ts)
    assert ("*Dark*" in mira.result.text, bot.labels()) == (True, [])

    react(bot, MIRA, mira.result, "sunny")
    assert "*Bright and sunny*" in mira.result.text
    react(bot, MIRA, mira.result, "sunny", standing=False)
    assert "*Dark*" in mira.result.text
    slack.delete(typed)
    assert (mira.result.content, bot.labels()) == before
    assert bot.counts_equal_a_rebuild()


def test_a_typed_correction_beats_a_pick_in_the_form(mira, slack):
    slack.command(MIRA)
    picks = {"Bear:": "a big brown bear", "bear.action": "run"}
    slack.submit(MIRA, slack.modal(), picks)
    assert "*I run or hide*" in mira.result.text
    typed = mira.say("i didnt run, i shouted at the bear", thread_ts=mira.result.ts)
    assert "*I stand my ground*" in mira.result.text

    slack.delete(typed)
    assert "*I run or hide*" in mira.result.text


def test_with_readers_the_writers_newest_word_replaces_their_tap_and_teaches_nothing(desk):
    mira = Player(desk, MIRA)
    mira.say(VAGUE_FOREST)
    mira.press(DIM)
    react(desk, MIRA, mira.result, "new_moon")
    assert ("*Dark*" in mira.result.text, desk.labels()) == (True, [])

    react(desk, MIRA, mira.result, "new_moon", standing=False)
    assert "*Dappled shade*" in mira.result.text


def label_dark_as_bright(bot, user):
    player = Player(bot, user)
    player.say("Forest: dark")
    react(bot, user, player.offering("Why?")[-1], "sunny")
    return player.offering("Why?")[-1]


def read_for(bot, user):
    player = Player(bot, user)
    player.say("Forest: Dark")
    return player.offering("Why?")[-1]


def test_one_vote_is_recalled_for_its_voter_and_pins_nothing_for_others(bot):
    label_dark_as_bright(bot, MIRA)

    assert "*Bright and sunny* (labelled before)" in read_for(bot, MIRA).text
    assert "*Dark*" in read_for(bot, OTTO).text


@pytest.mark.parametrize("way", ["emoji removed", "revoked", "forgotten"])
def test_two_who_agree_settle_it_and_a_reading_follows_its_label_when_that_goes(bot, cli, way):
    miras = label_dark_as_bright(bot, MIRA)
    label_dark_as_bright(bot, OTTO)
    pats = read_for(bot, PAT)
    assert "*Bright and sunny* (labelled before)" in pats.text

    if way == "emoji removed":
        react(bot, MIRA, miras, "sunny", standing=False)
    else:
        cli(*(["votes", "revoke"] if way == "revoked" else ["forget"]), MIRA)
    bot.settle()
    assert ("*Dark*" in pats.text, "labelled before" in pats.text) == (True, False)


def test_a_readers_label_or_an_import_settles_it_for_everyone(desk, cli):
    label_dark_as_bright(desk, READER)
    assert "*Bright and sunny* (labelled before)" in read_for(desk, OTTO).text

    cli("import", input="scene,text,light\nforest,dark,dim\n")
    assert "*Dappled shade* (labelled before)" in read_for(desk, PAT).text


def test_one_vote_tips_a_guess_for_others_and_they_are_still_asked(mira, bot):
    mira.say(VAGUE_FOREST)
    mira.press(DIM)
    otto = Player(bot, OTTO)
    otto.say(VAGUE_FOREST)

    assert ("*Dappled shade*?" in otto.result.text, DIM in buttons_of(otto.result)) == (True, True)
