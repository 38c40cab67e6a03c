"""What passes between readers and players: notes, disputes, notices, and edits under way."""

import pytest

from tests.answers import DARK_FOREST, VAGUE_FOREST
from tests.fake_slack.ids import BEARS, MIRA, OTTO, READER, SECOND_READER
from tests.fake_slack.workspace import text_of
from tests.features.desk.readers import card_for, cards, object_to, press, tap
from tests.waiting import wait_for

WALL = "Wall: I climb over it"


def write_note(desk, reader, reply, text):
    form = desk.slack.press(reader, reply, "Reader's note").modal()
    desk.slack.submit(reader, form, {"Note": text})
    desk.settle()


def test_a_note_on_a_result_in_a_channel_goes_only_to_its_owner(desk, slack):
    slack.forward(MIRA, DARK_FOREST, BEARS)
    write_note(desk, READER, desk.reply(BEARS), "Lovely birches")

    assert [post for post in slack.posts() if "Lovely birches" in post.text] == [desk.reply()]
    assert READER not in str(desk.reply().content)


def test_each_reader_has_a_note_of_their_own_to_change_or_remove(desk, slack):
    slack.forward(MIRA, DARK_FOREST, BEARS)
    reply = desk.reply(BEARS)
    for reader, text in ((READER, "Birches"), (SECOND_READER, "Oaks"), (READER, "Beeches")):
        write_note(desk, reader, reply, text)
    assert [post.text.splitlines()[-1] for post in slack.posts(MIRA)] == ["Beeches", "Oaks"]

    write_note(desk, READER, reply, "")
    assert "Oaks" in desk.reply().text


def test_a_second_objection_keeps_the_first_and_each_can_be_withdrawn(desk, slack):
    slack.say(MIRA, DARK_FOREST)
    object_to(desk, "Light", "It was noon")
    object_to(desk, "Light", "And midsummer")
    (card,) = wait_for(lambda: cards(slack, "It was noon"))
    desk.settle()
    assert "And midsummer" in card.text

    press(desk, MIRA, slack.press(MIRA, desk.reply(), "That's not me").modal(), "Withdraw")
    assert ("It was noon" in card.text, "And midsummer" in card.text) == (False, True)
    press(desk, MIRA, slack.press(MIRA, desk.reply(), "That's not me").modal(), "Withdraw")
    assert cards(slack) == []
    assert "with a reader" not in desk.reply().text
    assert desk.lets_go_of("midsummer")


@pytest.fixture
def disputed(desk, slack):
    """The card on which Mira disputes that her forest is dark."""
    slack.say(MIRA, DARK_FOREST)
    object_to(desk, "Light")
    (card,) = wait_for(lambda: cards(slack))
    desk.settle()
    return card


@pytest.mark.parametrize(("button", "undo"), [("All right", "Undo"), ("Junk", "Not junk")])
def test_a_player_is_told_once_that_their_dispute_was_rejected(desk, slack, disputed, button, undo):
    press(desk, READER, disputed, button)
    reply, notice = slack.posts(MIRA)
    assert "the reading stays (Forest, light: dark)" in notice.text
    assert READER not in str(notice.content)

    press(desk, READER, disputed, undo)
    assert "taking another look" in notice.text
    tap(desk, SECOND_READER, disputed, "new_moon")
    assert slack.posts(MIRA) == [reply, notice]
    assert "the reading stays" in notice.text


def test_a_rejection_gives_way_to_the_notice_of_a_change(desk, slack, disputed):
    press(desk, READER, disputed, "All right")
    tap(desk, READER, disputed, "sunny")

    _, notice = slack.posts(MIRA)
    assert "changed a sentence" in notice.text


def test_a_player_is_told_that_a_readers_correction_stands(desk, slack, disputed):
    tap(desk, READER, disputed, "sunny")
    object_to(desk, "Light")
    press(desk, SECOND_READER, wait_for(lambda: cards(slack, "To review"))[0], "All right")

    assert "the reading stays (Forest, light: bright)" in slack.posts(MIRA)[-1].text


def test_a_new_dispute_gets_a_new_answer_and_a_typed_correction_outdates_both(desk, slack):
    slack.say(MIRA, DARK_FOREST)
    tap(desk, MIRA, reply := desk.reply(), "sunny")
    press(desk, READER, wait_for(lambda: cards(slack))[0], "All right")
    object_to(desk, "Light")
    press(desk, READER, wait_for(lambda: cards(slack, "To review"))[0], "All right")
    assert ["the reading stays" in post.text for post in slack.posts(MIRA)] == [False, True, True]

    slack.say(MIRA, "actually the forest was bright", thread_ts=reply.ts)
    assert desk.reply() == reply


def test_a_rejected_emoji_is_answered_in_private_and_a_bystanders_is_not(desk, slack):
    slack.forward(MIRA, DARK_FOREST, BEARS, author=MIRA)
    for user in (MIRA, OTTO):
        tap(desk, user, desk.reply(BEARS), "sunny")
    press(desk, READER, wait_for(lambda: cards(slack))[0], "All right")

    assert "the reading stays" in desk.reply(MIRA).text
    assert (len(slack.posts(BEARS)), slack.posts(OTTO)) == (1, [])


def test_the_notice_of_a_change_names_the_scene_links_to_it_and_goes_if_undone(desk, slack):
    card = card_for(desk, VAGUE_FOREST)
    tap(desk, READER, card, "partly_sunny")
    reply, notice = slack.posts(MIRA)
    assert "Forest, light: dim" in notice.text
    assert f"/archives/{reply.channel}/p{reply.ts.replace('.', '')}|" in notice.text

    tap(desk, READER, card, "partly_sunny", standing=False)
    assert slack.posts(MIRA) == [reply]


def test_replies_stop_saying_with_a_reader_when_there_are_none(desk, slack):
    slack.say(MIRA, DARK_FOREST)
    object_to(desk, "Light")
    assert "with a reader" in desk.reply().text

    desk.start()
    wait_for(lambda: "with a reader" not in desk.reply().text)


def test_a_correction_to_junk_is_refused_in_the_form_and_answered_if_it_is_an_emoji(desk, slack):
    card = card_for(desk, VAGUE_FOREST)
    reply = desk.reply()
    opened_before = slack.press(MIRA, reply, "Correct").modal()
    press(desk, READER, card, "Junk")

    assert "set it aside" in text_of(slack.press(MIRA, reply, "Correct").modal())
    assert "set it aside" in str(slack.submit(MIRA, opened_before, {"Light": "dim"}))
    assert "set it aside" in str(object_to(desk, "Light"))
    tap(desk, SECOND_READER, card, "partly_sunny")
    assert "set it aside" in desk.reply(SECOND_READER).text
    assert desk.labels() == []

    press(desk, READER, card, "Not junk")
    assert desk.labels() == [{"light": "dim"}]


def test_moving_text_into_a_scene_keeps_the_corrections_that_were_there(bot, slack):
    slack.say(MIRA, f"{DARK_FOREST}\n{WALL}")
    tap(bot, MIRA, bot.reply(), "sunny")
    slack.submit(
        MIRA, slack.press(MIRA, bot.reply(), "Move or drop").modal(), {"I climb": "Forest"}
    )

    assert bot.reply().headers == ["Forest"]
    assert bot.labels() == [{"light": "bright"}]
    assert bot.counts_equal_a_rebuild()


def test_a_form_that_was_opened_before_an_edit_says_so(desk, slack):
    sent = slack.say(MIRA, DARK_FOREST)
    forms = {
        button: slack.press(MIRA, desk.reply(), button).modal()
        for button in ("Correct", "That's not me", "Move or drop")
    }
    slack.edit(sent, "Forest: small trees in bright sunshine")
    desk.settle()

    for form, filled in zip(
        forms.values(), [{"Light": "dim"}, {"Which": "Light"}, {"very tall": "Path"}], strict=True
    ):
        assert "has changed" in str(slack.submit(MIRA, form, filled)["errors"])


def test_an_edit_does_not_ask_again_for_a_scene_that_was_chosen(bot, slack):
    sent = slack.say(MIRA, "zorbly and quaxish")
    press(bot, MIRA, bot.reply(), "Key")
    slack.edit(sent, "zorbly and quaxy")

    assert bot.reply().headers == ["Key"]
    assert "quaxy" in bot.reply().text


def test_an_edit_does_not_queue_what_was_sent_before_there_were_readers(unstarted_bot, slack):
    bot = unstarted_bot.start()
    sent = slack.say(MIRA, DARK_FOREST)
    bot.settle()
    bot.start(readers=READER)
    slack.edit(sent, VAGUE_FOREST)
    bot.settle()
    slack.command(READER, "review")

    assert "Nothing is waiting" in bot.reply(READER).text
