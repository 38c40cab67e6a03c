"""Working through many cards: reaching them all, and seeing how many are left."""

from tests.fake_slack.ids import MIRA, OTTO, READER, SECOND_READER
from tests.fake_slack.workspace import text_of
from tests.features.desk.readers import TWO_DOUBTS, card_for, cards, figures, press

THREE_IN_DOUBT = f"{TWO_DOUBTS}\nPath: wide but narrow\nWater: clear but murky"
"""Only one of its answers is queued."""


def next_card(bot, reader=READER):
    bot.settle()
    bot.slack.command(reader, "review")
    bot.settle()
    return bot.slack.posts(reader)[-1]


def test_every_answer_that_counts_as_unread_can_be_reached(desk, slack, cli):
    press(desk, READER, card_for(desk, THREE_IN_DOUBT), "All right")
    for unread in (2, 1):
        assert f"nobody has read: {unread}" in text_of(slack.open_home(READER))
        press(desk, READER, next_card(desk), "All right")

    assert "Nothing is waiting" in next_card(desk).text
    assert (figures(cli)["unread"], len(cards(slack))) == (0, 1)


def test_a_card_that_is_left_open_holds_up_no_other_and_any_reader_can_have_it(desk, slack):
    card_for(desk, THREE_IN_DOUBT)

    for reader in (READER, SECOND_READER):
        assert len({next_card(desk, reader).headers[0] for _ in range(3)}) == 3
        assert "open cards above" in next_card(desk, reader).text


def test_what_readers_may_not_see_is_neither_counted_nor_dealt(unstarted_bot, slack, cli):
    bot = unstarted_bot.start()
    slack.say(MIRA, THREE_IN_DOUBT)
    bot.settle()
    bot.start(readers=READER)
    slack.command(OTTO, "walk")
    bot.settle()
    slack.say(OTTO, "a cosy but cold and bare room")

    assert "Nothing is waiting" in next_card(bot).text
    assert figures(cli)["unread"] == 0
