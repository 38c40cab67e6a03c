"""Teaching a word, and how long a taught word lasts."""

import pytest

from bot.core.permissions import GONE
from tests.answers import VAGUE_FOREST
from tests.fake_slack.ids import MIRA, READER
from tests.fake_slack.workspace import text_of
from tests.features.desk.readers import NEW_WORD, card_for, cards, object_to, press, tap
from tests.waiting import wait_for


def teach(bot, surface, button="Correct or teach a word", word="umbraceous", meaning="dark"):
    form = bot.slack.press(READER, surface, button).modal()
    bot.slack.submit(READER, form, {"The telling": word, "It points": meaning})
    bot.settle()


def taught(slack):
    return "umbraceous" in text_of(slack.command(READER, "cues"))


@pytest.fixture
def sent(desk, slack):
    return slack.say(MIRA, NEW_WORD)


@pytest.fixture
def card(desk, slack, sent):
    """One on which a reader has made a correction, and taught a word from the answer."""
    object_to(desk, "Light")
    (card,) = wait_for(lambda: cards(slack))
    desk.settle()
    tap(desk, READER, card, "new_moon")
    teach(desk, card)
    return card


def test_a_correction_suggests_no_word_and_an_old_teach_button_teaches_none(desk, slack):
    card = card_for(desk, f"{VAGUE_FOREST}, umbraceous")
    tap(desk, READER, card, "partly_sunny")
    assert ("Teach “" in card.text, slack.posts(READER)) == (False, [])

    pressed = slack.act(READER, "bear_teach", card, value="1 light dim umbraceous")
    assert GONE in text_of(pressed.modal())
    assert not taught(slack)


def test_a_taught_word_outlasts_junk_a_typo_fix_and_a_move_but_not_forgetting(
    desk, slack, sent, card
):
    for label in ("Junk", "Not junk"):
        press(desk, READER, card, label)
    assert taught(slack)

    slack.edit(sent, NEW_WORD.replace("very", "really"))
    desk.settle()
    assert taught(slack)

    form = slack.press(MIRA, slack.posts(MIRA)[0], "Move or drop").modal()
    slack.submit(MIRA, form, {"really": "Path"})
    desk.settle()
    assert taught(slack)

    slack.command(MIRA, "forget yes")
    desk.settle()
    assert not taught(slack)
    assert not desk.holds("umbraceous")


def test_removing_a_word_rewrites_the_list_that_it_was_in(desk, slack, card):
    slack.press(READER, slack.command(READER, "cues"), "Remove")

    # The card is rewritten too, and that call names its channel.
    calls = wait_for(lambda: [x for x in slack.calls("response_url") if "ts" not in x.arguments])
    rewritten = calls[-1].arguments
    assert rewritten["replace_original"]
    assert "none yet" in text_of(rewritten)
