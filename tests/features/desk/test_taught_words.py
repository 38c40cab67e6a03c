"""Suggesting a word after a correction, and how long a taught word lasts."""

import pytest

from tests.fake_slack.ids import BEARS, MIRA, OTTO, READER
from tests.fake_slack.workspace import buttons_of, text_of
from tests.features.desk.readers import NEW_WORD, cards, object_to, press, tap
from tests.waiting import wait_for

TEACH = "Teach “umbraceous”"


def taught(slack):
    return "umbraceous" in text_of(slack.command(READER, "cues"))


@pytest.fixture
def sent(desk, slack):
    return slack.say(MIRA, NEW_WORD)


@pytest.fixture
def card(desk, slack, sent):
    """One on which a reader has made a correction, and taken the word that was suggested."""
    object_to(desk, "Light")
    (card,) = wait_for(lambda: cards(slack))
    desk.settle()
    tap(desk, READER, card, "new_moon")
    press(desk, READER, card, TEACH)
    return card


def test_a_suggested_word_is_taught_with_one_tap_and_confirmed(desk, slack, card):
    slack.say(OTTO, "Forest: an umbraceous stand of oaks")

    assert "*Dark*" in desk.reply(OTTO).text
    assert "Taught: “umbraceous” points to dark" in card.text
    assert TEACH not in buttons_of(card)


def test_a_correction_made_on_a_reply_gets_its_suggestion_in_the_readers_dm(unstarted_bot, slack):
    bot = unstarted_bot.start(readers=READER)
    slack.forward(MIRA, NEW_WORD, BEARS)
    tap(bot, READER, bot.reply(BEARS), "new_moon")
    assert TEACH in buttons_of(bot.reply(READER))

    tap(bot, READER, bot.reply(BEARS), "new_moon", standing=False)
    assert slack.posts(READER) == []


def test_no_word_is_suggested_from_what_was_private_before_there_were_readers(unstarted_bot, slack):
    bot = unstarted_bot.start()
    slack.say(MIRA, NEW_WORD)
    reply = bot.reply()
    bot.start(readers=READER)
    tap(bot, READER, reply, "new_moon")

    assert bot.labels() == [{"light": "dark"}]
    assert slack.posts(READER) == []


def test_only_a_reader_can_teach_a_suggested_word(desk, slack, sent):
    object_to(desk, "Light")
    (card,) = wait_for(lambda: cards(slack))
    desk.settle()
    tap(desk, READER, card, "new_moon")

    assert "for the readers" in text_of(slack.press(OTTO, card, TEACH).modal())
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
