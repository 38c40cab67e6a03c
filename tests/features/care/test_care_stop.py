"""After a serious answer the game waits for its writer."""

import pytest

from bot.core.timings import DAY
from tests.answers import DARK_FOREST, WHOLE_WALK
from tests.fake_slack.ids import BEARS, BOT_USER, MIRA, OTTO, PAT
from tests.features.care.serious import GRAVE, HELP, LOSS, has_type, supports, with_bear
from tests.players import VAGUE_WALK, WALK, Player
from tests.waiting import wait_for


def test_in_a_walk_the_game_stops_until_they_carry_on(bot, slack):
    mira = Player(bot, MIRA).start()
    mira.say(GRAVE)
    _, support = mira.posts
    assert not bot.holds("zebrawood")

    for text in ("please help me", "I'm ok really", "start again", "skip", DARK_FOREST):
        before = len(mira.posts)
        slack.event(**mira.say(text))
        assert (len(mira.posts), HELP in mira.last.text) == (before + 1, True), text
    for command in ("walk", DARK_FOREST):
        slack.command(MIRA, command)
        assert HELP in mira.last.text
    assert mira.offering("Tap instead") == mira.offering("Why?") == []

    mira.press("Carry on")
    assert (mira.scene, "only if you feel like it" in mira.last.text) == ("forest", True)
    for text in list(VAGUE_WALK.values())[1:]:
        mira.say(text)
    assert (has_type(mira.result), mira.offering("Can't say")) == (False, [])
    assert support in mira.posts


def test_the_stop_holds_after_a_restart_and_is_for_that_person_alone(bot, slack):
    slack.say(MIRA, GRAVE)
    bot.settle()
    bot.start()
    slack.say(MIRA, f"<@{BOT_USER}> {DARK_FOREST}", BEARS)
    slack.forward(OTTO, GRAVE, author=PAT)
    slack.say(OTTO, DARK_FOREST)

    assert HELP in Player(bot, MIRA).last.text
    assert (slack.posts(BEARS), Player(bot, OTTO).last.headers) == ([], ["Forest"])


def test_a_walk_still_waits_once_the_store_has_let_go_of_the_stop(bot):
    mira = Player(bot, MIRA).start()
    mira.say(GRAVE)
    bot.clock.ahead = DAY
    wait_for(lambda: "grave" not in bot.dump())
    mira.say("I'm ok really")
    assert mira.offering("Tap instead") == []

    mira.press("Carry on")
    assert mira.scene == "room"


@pytest.mark.parametrize("where", ["alone", "walk", "channel"])
def test_while_it_is_stopped_an_edit_takes_words_away_and_adds_none(bot, slack, where):
    mira = Player(bot, MIRA).start() if where == "walk" else Player(bot, MIRA)
    if where == "channel":
        sent = slack.say(MIRA, f"<@{BOT_USER}> {with_bear(GRAVE)}", BEARS)
        slack.edit(sent, f"<@{BOT_USER}> {DARK_FOREST}\nBear: never mind, xylophone")
        assert bot.reply(BEARS).headers == ["Forest"]
    else:
        slack.edit(mira.say(GRAVE), "never mind, xylophone")

    assert (HELP in mira.last.text, len(supports(bot))) == (True, 1)
    assert bot.lets_go_of("xylophone")


def test_while_it_is_stopped_a_forward_and_another_scenes_button_change_nothing(bot, slack):
    mira = Player(bot, MIRA).start()
    mira.say(LOSS)
    mira.say(GRAVE)
    slack.forward(MIRA, WHOLE_WALK, BEARS, author=MIRA)
    form = slack.press(MIRA, supports(bot)[0], "Answer the room again").modal()
    slack.submit(MIRA, form, {"answer": WALK["room"]})
    mira.say(DARK_FOREST)

    assert [HELP in post.text for post in mira.posts[-3:]] == [True] * 3
    assert slack.posts(BEARS) == []


@pytest.mark.parametrize("walking", [True, False])
def test_what_they_say_after_a_condolence_is_not_played_as_the_game(bot, walking):
    mira = Player(bot, MIRA).start() if walking else Player(bot, MIRA)
    mira.say(LOSS)
    mira.say("thank you, that is kind")
    assert "Take all the time" in mira.last.text

    mira.say(WALK["forest"] if walking else DARK_FOREST)
    assert (mira.scene == "path") if walking else (mira.result.headers == ["Forest"])
