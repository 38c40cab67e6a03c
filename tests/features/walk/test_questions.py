"""Asking the player, on a result that was sent whole."""

import re
from dataclasses import replace

import pytest

from tests.answers import VAGUE_FOREST
from tests.fake_slack.ids import BEARS, BOT_USER, MIRA, OTTO, REVIEW
from tests.fake_slack.workspace import buttons_of, text_of
from tests.players import SCENES, VAGUE, Player
from tests.waiting import wait_for

DIM = ":partly_sunny: Dappled shade"


@pytest.fixture
def mira(bot):
    mira = Player(bot, MIRA)
    mira.sent = mira.say(VAGUE_FOREST)
    return mira


def test_a_question_is_about_one_facet_and_ends_in_cant_say(mira):
    options = buttons_of(mira.result)[:4]

    assert SCENES["forest"].facets["light"].question in mira.result.text
    assert [label.split()[0] for label in options[:3]] == [
        ":sunny:",
        ":partly_sunny:",
        ":new_moon:",
    ]
    assert options[3] == "Can't say"


@pytest.mark.parametrize(
    ("button", "label", "shown"),
    [
        (DIM, "dim", ["Dappled shade", "Towering trees"]),
        ("Can't say", "unstated", ["Towering trees"]),
    ],
)
def test_a_tap_on_what_was_read_rewrites_the_result_and_is_a_vote(mira, bot, button, label, shown):
    mira.press(button)

    assert re.findall(r": \*(.*?)\*(?!\?)", bot.reply().text) == shown
    assert DIM not in buttons_of(mira.result)
    assert bot.labels() == [{"light": label}]


def test_a_tap_on_what_the_text_never_said_teaches_nothing(bot):
    mira = Player(bot, MIRA)
    mira.say("Forest: there is a forest")
    while mira.offering("Can't say"):
        mira.press(buttons_of(mira.result)[0])

    assert "*Bright and sunny*" in mira.result.text
    assert bot.labels() == []


def test_of_a_double_tap_only_the_first_counts(mira, bot, slack):
    asked = mira.result.content
    for label in (DIM, DIM, "Can't say"):
        slack.press(MIRA, asked, label)

    assert bot.labels() == [{"light": "dim"}]
    assert "*Dappled shade*" in bot.reply().text


def test_a_question_on_an_answer_that_has_changed_says_so(mira, bot, slack):
    asked = mira.result.content
    slack.edit(mira.sent, "Forest: tiny saplings in bright sunshine")
    bot.settle()

    assert "since changed" in text_of(slack.press(MIRA, asked, DIM).modal())
    assert bot.labels() == []


def test_nobody_else_can_answer_my_question(mira, bot, slack):
    refusal = slack.press(OTTO, mira.result, DIM).modal()

    assert "only the person whose result" in text_of(refusal)
    assert (bot.labels(), DIM in buttons_of(mira.result)) == ([], True)


def test_an_emoji_after_a_tap_still_corrects(mira, bot, slack):
    mira.press(DIM)
    slack.react(MIRA, mira.result, "new_moon")

    assert "*Dark*" in bot.reply().text
    assert bot.labels() == [{"light": "dark"}]


def test_a_whole_result_asks_at_most_four_one_at_a_time(bot):
    mira, taps = Player(bot, MIRA), 0
    mira.say("\n".join(f"{scene}: {VAGUE}" for scene in SCENES))
    while mira.offering("Can't say"):
        assert buttons_of(mira.result).count("Can't say") == 1
        mira.press("Can't say")
        taps += 1

    assert (taps, len(mira.posts)) == (4, 1)


def test_only_whoever_wrote_it_is_asked_and_only_in_private(bot, slack):
    slack.forward(OTTO, VAGUE_FOREST, author=MIRA)
    slack.say(MIRA, f"<@{BOT_USER}> {VAGUE_FOREST}", BEARS)
    public = bot.reply(BEARS)
    assert [DIM in buttons_of(post) for post in (bot.reply(OTTO), public)] == [False, False]

    Player(bot, MIRA).press(DIM)
    assert "*Dappled shade*" in public.text
    assert buttons_of(bot.reply(MIRA)) == []


def test_with_readers_a_tap_sets_the_result_and_makes_no_card(desk, slack):
    desk.timings = replace(desk.timings, players_head_start=120)
    mira = Player(desk.start(**desk.settings), MIRA)
    mira.say(VAGUE_FOREST)
    mira.press(DIM)
    Player(desk, OTTO).say(f"{VAGUE_FOREST}, with one zebrawood")
    assert slack.posts(REVIEW) == []

    desk.clock.ahead = 121
    (card,) = wait_for(lambda: slack.posts(REVIEW))
    assert "zebrawood" in card.text
    assert ("*Dappled shade*" in mira.result.text, "with a reader" in mira.result.text) == (
        True,
        False,
    )
    assert desk.labels() == []


def test_the_private_question_comes_after_the_channels_result(bot, slack):
    slack.fail("chat.postMessage", 500, when=lambda given: given["channel"] == BEARS)
    slack.say(MIRA, f"<@{BOT_USER}> {VAGUE_FOREST}", BEARS)

    assert bot.reply(BEARS).ts < bot.reply(MIRA).ts
