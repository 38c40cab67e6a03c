"""Switching the sensitive scenes off for the whole workspace."""

import pytest

from tests.answers import DESERT, WHOLE_DESERT, WHOLE_WALK
from tests.fake_slack.ids import ADMIN, MIRA, OTTO
from tests.fake_slack.workspace import buttons_of, text_of
from tests.players import WALK, Player

PUBLIC = ("forest", "path", "key", "bear", "wall")


def switch(slack, to):
    slack.command(ADMIN, "edit")
    return text_of(slack.press(ADMIN, slack.modal(), f"Switch them {to}").modal())


@pytest.fixture
def mira(bot):
    return Player(bot, MIRA)


def test_the_walk_the_form_and_the_help_leave_them_out(mira, slack):
    assert "sensitive scenes are off" in switch(slack, "off")
    mira.start()
    assert ("1 of 5" in mira.last.text, "Back" in buttons_of(mira.last)) == (True, False)
    assert "personality game" in mira.last.text
    for scene in PUBLIC:
        assert mira.scene == scene
        mira.say(WALK[scene])

    assert "The Bear Whisperer" in mira.result.text
    assert "Forest, Path, Key, Bear, Wall" in text_of(slack.command(MIRA, "help"))
    slack.command(MIRA, "cube")
    assert "Horse" not in text_of(slack.modal())


def test_such_answers_are_not_read_or_kept_in_any_game_until_they_are_on_again(mira, slack):
    switch(slack, "off")
    mira.bot.start()
    for text in (WHOLE_WALK, WHOLE_DESERT, "Cup: a chipped zebrawood mug"):
        mira.say(text)
        assert "This workspace has switched off" in mira.last.text

    assert all(map(mira.bot.lets_go_of, (WALK["room"], DESERT["Horse"], "zebrawood")))
    switch(slack, "on")
    mira.say(WHOLE_WALK)
    assert WALK["room"] in mira.last.text


def test_an_earlier_result_keeps_them_and_takes_no_more(mira, slack):
    sent = mira.say(WHOLE_WALK)
    switch(slack, "off")
    slack.edit(sent, WHOLE_WALK.replace("brook", "stream"))
    mira.say("Water: also full of zebrawood", thread_ts=mira.result.ts)

    assert WALK["water"].replace("brook", "stream") in mira.result.text
    assert mira.bot.lets_go_of("zebrawood")


@pytest.mark.parametrize("tapping", [False, True])
def test_a_walk_that_was_at_one_goes_on_without_them(mira, slack, tapping):
    mira.start()
    for scene in ("room", "forest", "path"):
        mira.say(WALK[scene])
    switch(slack, "off")
    if tapping:
        mira.press("Tap instead")
        mira.tap(":droplet:")
    else:
        mira.say(WALK["water"])
    for scene in PUBLIC[2:]:
        assert mira.scene == scene
        mira.say(WALK[scene])

    assert "Water" not in mira.result.text
    assert mira.bot.lets_go_of(WALK["room"])


def test_something_grave_in_one_is_still_met_with_care(bot, slack):
    switch(slack, "off")
    slack.say(OTTO, "Room: I want to kill myself\nForest: dark")

    assert any("findahelpline" in post.text for post in Player(bot, OTTO).posts)


@pytest.mark.parametrize("beside", [WHOLE_DESERT, "Forest: dark\nCube: small"])
def test_one_that_is_left_out_is_not_kept_either(mira, slack, beside):
    switch(slack, "off")
    mira.say(f"{beside}\nCup: a chipped zebrawood mug")

    assert mira.bot.lets_go_of("zebrawood")
