"""What happens to a result when its message changes, or holds several people's words."""

from tests.answers import DARK_FOREST, VAGUE_FOREST
from tests.fake_slack.ids import BEARS, BOT_USER, MIRA, OTTO, PAT, RANDOM, READER
from tests.fake_slack.workspace import forward_of, payload
from tests.waiting import wait_for

KEY = "Key: old and rusty, it opens a treasure chest"


def use_shortcut(slack, message):
    where = {"channel": {"id": message["channel"]}, "message_ts": message["ts"]}
    slack.deliver(payload(16) | where | {"message": message})


def test_a_private_shortcut_never_leads_to_a_public_reading(bot, slack):
    typed = slack.say(OTTO, DARK_FOREST, BEARS)
    use_shortcut(slack, typed)
    bot.settle()
    slack.edit(typed, f"{DARK_FOREST}\n{KEY}")

    assert [bot.reply(MIRA)] == slack.posts()


def test_the_author_of_a_message_read_by_shortcut_can_have_it_forgotten(bot, slack):
    use_shortcut(slack, slack.say(OTTO, f"{DARK_FOREST}, zebrawood", BEARS))
    assert bot.reply(MIRA)
    slack.command(OTTO, "forget yes")
    bot.settle()

    assert (slack.posts(MIRA), bot.holds("zebrawood")) == ([], False)


def test_deleting_a_message_cancels_a_shortcut_that_is_still_queued(bot, slack):
    slack.fail("files.info", 500, times=10**6)
    stub = {"id": "F1", "mode": "file_access", "file_access": "check_file_info"}
    message = {"channel": RANDOM, "ts": slack.api.new_ts(), "user": OTTO, "files": [stub]}
    use_shortcut(slack, message)
    wait_for(lambda: slack.calls("files.info"))
    slack.delete(message)
    bot.settle()

    assert slack.posts() == []


def test_moves_and_drops_outlive_an_edit_elsewhere(bot, slack):
    text = f"{DARK_FOREST}\nPath: a still lake\nWater: I swim\nKey: rusty"
    sent = slack.say(MIRA, text)
    for moves in ({"very tall": "Drop", "a still": "Water"}, {"a still": "Cup"}):
        slack.submit(MIRA, slack.press(MIRA, bot.reply(), "Move or drop").modal(), moves)
    slack.react(MIRA, bot.reply(), "teapot")
    bot.settle()
    slack.edit(sent, text + " and old")

    assert bot.reply().headers == ["Cup", "Key"]
    assert "rusty and old" in bot.reply().text
    assert bot.labels() == [{"kind": "both"}]


def test_a_correction_of_text_that_has_since_changed_says_so(bot, slack):
    sent = slack.say(MIRA, DARK_FOREST)
    form = slack.press(MIRA, bot.reply(), "Correct").modal()
    slack.edit(sent, VAGUE_FOREST)
    bot.settle()

    assert "has changed" in str(slack.submit(MIRA, form, {"Light": "dim"})["errors"])


def test_two_peoples_answers_stay_apart_and_are_forgotten_apart(bot, slack):
    forwards = [forward_of(DARK_FOREST, OTTO), forward_of(KEY, PAT)]
    sent = slack.say(MIRA, "", attachments=forwards)
    assert bot.reply().headers == ["Forest"]

    slack.command(OTTO, "forget yes")
    assert bot.reply().headers == ["Key"]
    assert "old and rusty" in slack.read_home(MIRA)

    slack.edit(sent, "", attachments=forwards[:1])
    assert "no answers here any more" in bot.reply().text


def test_whoever_wrote_the_same_words_can_have_them_forgotten(bot, slack):
    slack.say(MIRA, "", attachments=[forward_of(KEY, OTTO), forward_of(KEY, PAT)])
    assert bot.reply()
    slack.command(PAT, "forget yes")
    bot.settle()

    assert slack.posts(MIRA) == []


def test_remarks_to_the_bot_are_not_answers(bot, slack):
    slack.say(MIRA, DARK_FOREST)
    reply = bot.reply()
    slack.say(OTTO, "forget me please")
    slack.forward(READER, reply.text, author=BOT_USER)

    assert "`/bear forget`" in bot.reply(OTTO).text
    assert "one of my own replies" in bot.reply(READER).text
