"""What comes back to the readers after one of them has settled it, and what rests."""

import pytest

from tests.answers import DARK_FOREST, VAGUE_FOREST
from tests.fake_slack.ids import MIRA, READER, REVIEW, SECOND_READER
from tests.fake_slack.workspace import buttons_of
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


@pytest.fixture
def disagreement(desk, slack):
    """The first card, and the one on which the readers are asked again."""
    card = card_for(desk, VAGUE_FOREST)
    tap(desk, READER, card, "sunny")
    tap(desk, SECOND_READER, card, "partly_sunny")
    return card, wait_for(lambda: cards(slack, "readers disagree"))[0]


def test_repeating_a_tap_ends_no_disagreement_but_changing_it_does(desk, slack, disagreement):
    _, second = disagreement
    tap(desk, READER, second, "sunny")
    assert open_cards(slack) == [second]
    assert "All right" not in buttons_of(second)

    tap(desk, READER, second, "partly_sunny")
    assert open_cards(slack) == []


def test_taking_a_tap_away_and_making_it_again_ends_no_disagreement(desk, slack, disagreement):
    first, _ = disagreement
    tap(desk, READER, first, "sunny", standing=False)
    tap(desk, READER, first, "sunny")

    (card,) = wait_for(lambda: open_cards(slack))
    assert "readers disagree" in card.text


def test_saving_the_form_does_not_recast_a_pick_that_was_not_touched(desk, slack):
    card = card_for(desk, VAGUE_FOREST)

    def save(reader, picks):
        slack.submit(reader, slack.press(reader, card, "Correct or teach a word").modal(), picks)
        return desk.labels()

    save(READER, {"Light": "bright"})
    save(SECOND_READER, {"Light": "dim"})
    assert save(READER, {"Trees": "tall"}) == [{"light": "dim", "trees": "tall"}]
    assert "readers disagree" in wait_for(lambda: open_cards(slack))[0].text


@pytest.mark.parametrize("by_a_tick", [False, True])
def test_all_right_and_another_readers_emoji_are_a_disagreement(desk, slack, by_a_tick):
    card = card_for(desk, VAGUE_FOREST)
    if by_a_tick:
        tap(desk, READER, card, "white_check_mark")
    else:
        press(desk, READER, card, "All right")
    tap(desk, SECOND_READER, card, "partly_sunny")

    (second,) = wait_for(lambda: open_cards(slack))
    assert "readers disagree" in second.text
    tap(desk, READER, second, "white_check_mark")
    assert open_cards(slack) == [second]
    tap(desk, READER, second, "partly_sunny")
    assert open_cards(slack) == []


def test_undoing_all_right_ends_the_disagreement(desk, slack):
    card = card_for(desk, VAGUE_FOREST)
    press(desk, READER, card, "All right")
    tap(desk, SECOND_READER, card, "partly_sunny")
    press(desk, READER, wait_for(lambda: open_cards(slack))[0], "Undo")

    assert (open_cards(slack), desk.labels()) == ([], [{"light": "dim"}])


def test_one_emoji_against_two_readers_who_agree_is_a_disagreement(unstarted_bot, slack):
    desk = unstarted_bot.start(readers=[READER, SECOND_READER, "U0THIRD"], review_channel=REVIEW)
    card = card_for(desk, VAGUE_FOREST)
    for reader in (READER, SECOND_READER):
        tap(desk, reader, card, "white_check_mark")
    tap(desk, "U0THIRD", card, "partly_sunny")

    assert wait_for(lambda: cards(slack, "readers disagree"))


@pytest.mark.parametrize(
    ("reader", "emoji"), [(READER, "partly_sunny"), (SECOND_READER, "new_moon")]
)
def test_a_change_of_mind_or_the_same_emoji_is_no_disagreement(desk, slack, cli, reader, emoji):
    card = card_for(desk, VAGUE_FOREST)
    press(desk, READER, card, "All right")
    tap(desk, reader, card, emoji)

    assert figures(cli)["queue"] == 0


def test_all_right_does_not_confirm_a_reading_that_was_corrected_on_the_card(desk, slack, cli):
    card = card_for(desk, TWO_DOUBTS)
    tap(desk, SECOND_READER, card, "partly_sunny")
    press(desk, READER, card, "All right")
    assert figures(cli)["queue"] == 0

    tap(desk, SECOND_READER, card, "partly_sunny", standing=False)
    assert "*Light?*" in card.text
    assert [set(labels) for labels in desk.labels()] == [{"trees"}]


@pytest.mark.parametrize("is_a_spot_check", [False, True])
def test_a_sure_reading_that_was_corrected_on_a_card_rests(desk, slack, cli, is_a_spot_check):
    desk.dice.spot_checks = is_a_spot_check
    slack.say(MIRA, DARK_FOREST)
    if not is_a_spot_check:
        object_to(desk, "Light")
    (card,) = wait_for(lambda: cards(slack))
    desk.settle()
    for emoji in ("sunny", "seedling"):
        tap(desk, READER, card, emoji)

    with desk.game() as game:
        wait_for(lambda: not game.store.answers.unchecked(1))
    assert (cards(slack), figures(cli)["queue"]) == ([card], 0)


def test_a_disagreement_that_waits_for_room_is_not_called_settled(desk, slack):
    for n in range(11):
        slack.say(f"U0PERSON{n}", VAGUE_FOREST)
    card = wait_for(lambda: len(cards(slack)) == 10 and cards(slack)[0])
    press(desk, READER, card, "All right")
    wait_for(lambda: len(cards(slack)) == 11)
    tap(desk, SECOND_READER, card, "partly_sunny")

    assert ("Back in the queue" in card.text, "Light is" in card.text) == (True, False)
