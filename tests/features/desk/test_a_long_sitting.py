"""Working through many cards: reaching them all, and seeing how many are left."""

from bot.features.desk.cards import recount_cards
from tests.answers import VAGUE_FOREST
from tests.fake_slack.ids import MIRA, OTTO, READER, SECOND_READER
from tests.fake_slack.workspace import buttons_of, text_of
from tests.features.desk.readers import TWO_DOUBTS, card_for, cards, figures, open_cards, press, tap
from tests.waiting import wait_for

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


def test_a_settled_card_is_one_line_whose_menu_does_what_its_buttons_did(desk, slack):
    card = card_for(desk, f"{VAGUE_FOREST}\nand the trees go on and on for miles")
    press(desk, READER, card, "All right")
    (line,) = card.content["blocks"]
    assert line["text"]["type"] == "plain_text"
    assert line["text"]["text"].startswith(
        "Forest, “very tall trees, sunny but gloomy and t…” · Settled: Light is "
    )

    for label in ("Correct or teach a word", "Add a note"):
        assert "submit" in slack.press(READER, card, label).modal()
    for label in ("Undo", "Correct or teach a word", "Add a note", "Junk"):
        assert "for the readers" in text_of(slack.press(OTTO, card, label).modal())
    press(desk, READER, card, "Junk")
    assert (len(card.content["blocks"]), "as junk" in card.text) == (1, True)
    for label in ("Not junk", "Undo"):
        press(desk, READER, card, label)
    assert (open_cards(slack), card.headers) == ([card], ["Forest"])


def test_in_a_dm_cards_count_down_and_only_the_newest_offers_the_next(unstarted_bot, slack):
    bot = unstarted_bot.start(readers=READER)
    slack.say(MIRA, THREE_IN_DOUBT)
    card = next_card(bot)
    for progress in ("2 more after this one", "1 more after this one", "the last one"):
        assert progress in card.text
        press(bot, READER, card, "All right")
        press(bot, READER, card, "Next card")
        card = slack.posts(READER)[-1]

    assert [buttons_of(x) for x in slack.posts(READER)] == [[], [], ["Next card"], []]


def test_the_count_catches_up_with_arrivals_and_settling_rewrites_no_other_card(desk, slack):
    def recount():
        with desk.game() as game:
            recount_cards(game)
        desk.settle()

    for n in range(12):
        slack.say(f"U0PERSON{n}", VAGUE_FOREST)
    wait_for(lambda: len(cards(slack)) == 10)
    desk.settle()
    recount()
    first, *others = cards(slack)
    assert ("11 more after" in first.text, "2 more after" in others[-1].text) == (True, True)

    rewrites = [card.updates for card in others]
    press(desk, READER, first, "All right")
    assert "1 more after" in wait_for(lambda: cards(slack)[10:])[0].text
    recount()
    assert [card.updates for card in others] == rewrites


def test_a_card_shows_that_a_note_was_sent_but_not_its_words_or_author(desk, slack):
    card = card_for(desk, VAGUE_FOREST)

    def write(reader, text):
        slack.submit(reader, slack.press(reader, card, "Add a note").modal(), {"Note": text})
        desk.settle()

    write(SECOND_READER, "Lovely birches")
    assert "1 note sent" in card.text
    tap(desk, READER, card, "sunny")
    write(READER, "Fine oaks")
    assert "2 notes sent" in card.text
    assert not any(x in str(card.content) for x in ("birches", "oaks", READER, SECOND_READER))
    for reader in (READER, SECOND_READER):
        write(reader, "")
    assert "📝" not in card.text
