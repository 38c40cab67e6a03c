"""What goes on a card, what settles it, and how many are open."""

from collections import defaultdict

import pytest

from benchmarks.common import as_message, json_lines
from bot.core.results import Result
from bot.features.desk.queue import worth
from classifier.reading.readings import Reading
from tests.answers import DARK_FOREST, VAGUE_FOREST, WHOLE_WALK
from tests.fake_slack.ids import MIRA, OTTO, READER, REVIEW, SECOND_READER
from tests.features.desk.readers import (
    TWO_DOUBTS,
    card_for,
    cards,
    figures,
    object_to,
    open_cards,
    press,
    tap,
)
from tests.waiting import wait_for


def test_forwarded_walks_leave_at_most_one_card_each_and_the_rest_count_as_unread(desk, slack, cli):
    walks = defaultdict(dict)
    for line in json_lines("dev-chat.jsonl"):
        walks[line["subject"]][line["scene"]] = line["text"]
    for walk in walks.values():
        slack.forward(MIRA, as_message(walk))
    desk.settle()

    shown = figures(cli)
    assert 0 < shown["queue"] <= len(walks) == shown["submissions"]
    assert shown["queue"] < shown["unread"] <= shown["answers"] - shown["unaided"]


def test_a_whole_walks_spot_check_is_its_only_card(desk, slack, cli):
    desk.dice.spot_checks = True
    card = card_for(desk, WHOLE_WALK.replace(DARK_FOREST, TWO_DOUBTS))

    assert "spot check" in card.text
    assert figures(cli)["queue"] == 1


def test_the_answer_likeliest_to_be_wrong_gets_the_card(desk, slack):
    walk = f"Cup: a plain tin mug, I take it\n{TWO_DOUBTS}\nWall: I climb over it"

    assert card_for(desk, walk).headers == ["Forest"]


@pytest.mark.parametrize(
    ("confidences", "share"),
    # One doubt takes one tap either way. Two at evens take 1 correction and 0.75 of an All right.
    [([0.99, 0.99], 0), ([0.7, 0.99], 0.3), ([0.5, 0.5], 1 / 1.75)],
)
def test_a_cards_worth_is_the_share_of_taps_that_change_something(analyzer, confidences, share):
    forest = analyzer.questionnaire.scenes["forest"]
    readings = {
        facet.id: Reading(next(iter(facet.categories)), confidence, sure=confidence > 0.9)
        for facet, confidence in zip(forest.facets.values(), confidences, strict=True)
    }

    assert worth(Result(forest, "Some words", readings)) == pytest.approx(share)


def test_a_card_asks_about_every_doubt_and_stays_open_until_each_is_settled(desk, slack):
    card = card_for(desk, TWO_DOUBTS)
    assert {"sunny", "seedling"} <= card.reactions.keys()

    tap(desk, READER, card, "partly_sunny")
    assert ("*Light?*" in card.text, "*Trees?*" in card.text) == (False, True)
    tap(desk, READER, card, "heavy_minus_sign")
    assert desk.labels() == [{"light": "dim", "trees": "unstated"}]
    assert "Settled: Light is dim and Trees is unstated" in card.text


def test_all_right_is_one_tap_that_teaches_and_any_reader_can_undo_it(desk, slack):
    card = card_for(desk, TWO_DOUBTS)
    press(desk, READER, card, "All right")
    assert "Settled" in card.text
    assert [set(labels) for labels in desk.labels()] == [{"light", "trees"}]
    assert "maybe" not in desk.reply().text

    press(desk, SECOND_READER, card, "Undo")
    assert desk.labels() == []
    assert open_cards(slack) == [card]


def test_a_tick_on_a_card_is_all_right_for_as_long_as_it_stands(desk, slack):
    card = card_for(desk, TWO_DOUBTS)
    tap(desk, READER, card, "white_check_mark")
    assert [set(labels) for labels in desk.labels()] == [{"light", "trees"}]

    tap(desk, READER, card, "white_check_mark", standing=False)
    assert (desk.labels(), open_cards(slack)) == ([], [card])


def test_all_right_answers_a_spot_check(desk, slack, cli):
    desk.dice.spot_checks = True
    press(desk, READER, card_for(desk, DARK_FOREST), "All right")

    assert (figures(cli)["spot_checks"], figures(cli)["spot_checks_agreed"]) == (1, 1)


def test_all_right_on_a_later_card_leaves_the_earlier_one_settled(desk, slack):
    slack.say(MIRA, "Forest: very tall trees")
    for facet in ("Light", "Trees"):
        object_to(desk, facet)
        press(desk, READER, wait_for(lambda: open_cards(slack))[0], "All right")

    assert (len(cards(slack)), open_cards(slack)) == (2, [])
    assert desk.labels() == [{"trees": "tall"}]


def test_a_dispute_joins_the_open_card_and_brings_its_emoji(desk, slack):
    card = card_for(desk, VAGUE_FOREST)
    object_to(desk, "Light")
    object_to(desk, "Trees")

    assert cards(slack) == [card]
    assert card.text.count("Someone disputed") == 2
    assert "seedling" in card.reactions


def test_a_disputes_card_asks_about_the_answers_doubts_and_they_go_with_it(unstarted_bot, slack):
    desk = unstarted_bot.start()
    slack.say(MIRA, VAGUE_FOREST)
    reply = desk.reply()
    desk.start(readers=READER, review_channel=REVIEW)
    tap(desk, MIRA, reply, "seedling")
    (card,) = wait_for(lambda: cards(slack))
    assert "*Light?* I am unsure" in card.text

    tap(desk, MIRA, reply, "seedling", standing=False)
    assert cards(slack) == []


def test_undoing_a_tap_on_an_old_card_opens_only_the_newest(desk, slack):
    first = card_for(desk, VAGUE_FOREST)
    tap(desk, READER, first, "partly_sunny")
    object_to(desk, "Light")
    (second,) = wait_for(lambda: open_cards(slack))
    tap(desk, READER, first, "partly_sunny", standing=False)

    assert open_cards(slack) == [second]
    assert "has a newer card" in first.text


def test_undoing_taps_leaves_more_than_ten_cards_open_only_for_a_minute(desk, slack):
    for n in range(12):
        slack.say(f"U0PERSON{n}", VAGUE_FOREST)
    undone = wait_for(lambda: len(cards(slack)) == 10 and cards(slack)[:2])
    for card in undone:
        press(desk, READER, card, "Junk")
    wait_for(lambda: len(cards(slack)) == 12)
    for card in undone:
        press(desk, READER, card, "Not junk")
    assert len(open_cards(slack)) == 12

    def fewer_once_time_has_passed():
        desk.clock.ahead += 10
        return len(cards(slack)) == 10

    wait_for(fewer_once_time_has_passed)
    assert open_cards(slack)[:2] == undone
    press(desk, READER, undone[0], "Junk")
    wait_for(lambda: len(cards(slack)) == 11)


def test_review_brings_back_an_answer_that_is_disputed_after_its_card_was_settled(
    unstarted_bot, slack
):
    bot = unstarted_bot.start(readers=READER)

    def next_card():
        bot.settle()
        slack.command(READER, "review")
        bot.settle()
        return slack.posts(READER)[-1]

    slack.say(MIRA, VAGUE_FOREST)
    press(bot, READER, first := next_card(), "All right")
    assert "Nothing is waiting" in next_card().text
    object_to(bot, "Light")

    assert "Someone disputed" in next_card().text
    assert "has a newer card" in first.text
    assert "open cards above" in next_card().text


def test_an_emoji_that_agrees_with_the_bot_is_no_dispute(desk, slack, cli):
    slack.say(MIRA, DARK_FOREST)
    for user, emoji in ((MIRA, "new_moon"), (OTTO, "white_check_mark")):
        tap(desk, user, desk.reply(), emoji)

    assert "with a reader" not in desk.reply().text
    assert (figures(cli)["unaided"], figures(cli)["queue"]) == (1, 0)
