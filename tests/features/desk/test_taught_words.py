"""Teaching a word, and how long a taught word lasts."""

import pytest

from bot.core.permissions import GONE
from tests.answers import VAGUE_FOREST
from tests.fake_slack.ids import BEARS, MIRA, OTTO, READER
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


def test_a_reader_is_told_of_a_word_taught_on_a_card_that_was_right(desk, slack):
    teach(desk, card_for(desk, VAGUE_FOREST), word="*sunny*", meaning="bright")

    (block,) = desk.reply(READER).content["blocks"]
    assert block["text"]["type"] == "plain_text"
    assert "Taught: “*sunny*” points to bright (forest, light)" in block["text"]["text"]


def test_a_reader_is_told_of_a_word_taught_on_a_reply_until_the_answer_is_forgotten(desk, slack):
    slack.forward(MIRA, NEW_WORD, BEARS)
    teach(desk, desk.reply(BEARS), "Correct")
    assert "Taught: “umbraceous” points to dark" in desk.reply(READER).text

    slack.command(MIRA, "forget yes")
    desk.settle()
    assert slack.posts(READER) == []
    assert not desk.holds("umbraceous")


def test_junk_sets_aside_a_word_that_was_taught_from_the_answer(desk, slack, card):
    def steers(user):
        slack.say(user, "Forest: an umbraceous stand of oaks")
        return "*Dark*" in desk.reply(user).text

    assert steers("U0FIRST")
    press(desk, READER, card, "Junk")
    assert (steers("U0SECOND"), taught(slack)) == (False, False)
    assert "no longer points to dark" in desk.reply(READER).text

    press(desk, READER, card, "Not junk")
    assert (steers("U0THIRD"), taught(slack)) == (True, True)
    assert "Taught:" in desk.reply(READER).text


def test_a_word_from_junk_does_not_come_back_when_the_answer_is_edited(desk, slack, sent, card):
    press(desk, READER, card, "Junk")
    slack.edit(sent, NEW_WORD.replace("very", "really"))
    desk.settle()

    assert not taught(slack)


def test_a_word_from_junk_can_be_taught_again_from_another_answer(desk, slack, card):
    press(desk, READER, card, "Junk")
    slack.forward(OTTO, "Forest: umbraceous oaks", BEARS)
    teach(desk, desk.reply(BEARS), "Correct")

    assert taught(slack)


def test_a_taught_word_outlasts_a_typo_fix_and_a_move_but_not_forgetting(desk, slack, sent, card):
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
