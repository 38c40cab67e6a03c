"""Words in another language cannot be checked for care, and so are not kept."""

import pytest

from tests.fake_slack.ids import MIRA
from tests.fake_slack.workspace import buttons_of
from tests.players import Player


@pytest.mark.parametrize("text", ["Ich will mich umbringen", "je veux mourir", "eu quero morrer"])
@pytest.mark.parametrize("way", ["walk", "alone", "labelled"])
def test_another_language_is_not_kept_and_gets_the_help_address_and_taps(bot, way, text):
    mira = Player(bot, MIRA)
    if way == "walk":
        mira.start()
    mira.say(f"Room: {text}" if way == "labelled" else text)

    assert [x in mira.last.text for x in ("English", "don't keep", "findahelpline")] == [True] * 3
    assert {"Start", "Can't say"} & set(buttons_of(mira.last))
    assert bot.lets_go_of(text)


def test_a_second_line_in_another_language_does_not_move_the_walk_on(bot):
    mira = Player(bot, MIRA).start()
    for text in ("Ich will mich umbringen", "bitte hilf mir"):
        mira.say(text)

    assert (mira.scene, "findahelpline" in mira.last.text) == ("room", True)
