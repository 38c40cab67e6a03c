import pytest

from tests.answers import DARK_FOREST, VAGUE_FOREST, WHOLE_WALK
from tests.fake_slack.block_kit import texts_in
from tests.fake_slack.ids import BEARS, MIRA, OTTO, RANDOM
from tests.fake_slack.workspace import escaped, text_of


def test_a_reply_has_the_answer_the_readings_the_paragraph_and_the_key(bot, slack, analyzer):
    slack.say(MIRA, DARK_FOREST)

    text = bot.reply().text
    assert "“very tall trees, hardly any light gets through”" in text
    assert ":new_moon: Light: *dark* · 99%" in text
    forest = analyzer.questionnaire.scenes["forest"]
    assert forest.paragraph({"light": "dark", "trees": "tall"}) in text
    assert ":sunny: bright  :partly_sunny: dim  :new_moon: dark" in text
    assert "not a psychological assessment" in text
    assert "A reader may see" not in text


def test_doubt_is_marked_and_silence_asks_for_more(bot, slack, analyzer):
    slack.say(MIRA, f"{VAGUE_FOREST}\nKey: hmm")

    assert "%, unsure" in bot.reply().text
    assert analyzer.questionnaire.scenes["key"].more_detail in bot.reply().text


def test_the_longest_answers_fit_slack_and_show_300_characters(desk, slack):
    slack.say(MIRA, "\n".join(line + " & so on" * 300 for line in WHOLE_WALK.splitlines()))

    reply = desk.reply()
    quotes = [text for text in texts_in(reply.content) if text.startswith("“")]
    assert [len(quote) <= 302 for quote in quotes] == [True] * 8
    for button in ("Correct", "Why?", "That's not me", "Move or drop", "Share"):
        assert slack.press(MIRA, reply, button).modal()["blocks"]
    assert "so on" in text_of(slack.open_home(MIRA))


def test_users_text_never_pings_links_or_formats(bot, slack):
    slack.say(MIRA, f"Forest: dark <!channel> <@{OTTO}> {escaped('<!here>')} *zebrawood* @everyone")

    content = bot.reply().content
    assert "zebrawood" in "".join(texts_in(content, ["plain_text"]))
    formatted = "".join([content["text"], *texts_in(content, ["mrkdwn"])])
    assert [x for x in ("zebrawood", "<", "@") if x in formatted] == []
    assert OTTO not in bot.reply().text


def test_why_names_the_deciding_words(bot, slack):
    slack.say(MIRA, DARK_FOREST)

    why = text_of(slack.press(MIRA, bot.reply(), "Why?").modal())
    assert "Light: dark, from “hardly any light" in why


def test_the_sender_can_move_and_drop_answers(bot, slack):
    slack.say(MIRA, "Forest: dark and tall\nPath: a still lake\nKey: rusty")
    form = slack.press(MIRA, bot.reply(), "Move or drop").modal()
    slack.submit(MIRA, form, {"a still lake": "Water", "rusty": "Drop"})

    assert bot.reply().headers == ["Forest", "Water"]
    assert "*still*" in bot.reply().text


def test_sharing_posts_the_paragraphs_only_and_the_copy_takes_no_votes(bot, slack):
    slack.say(MIRA, DARK_FOREST)
    slack.submit(MIRA, slack.press(MIRA, bot.reply(), "Share").modal(), {"Channel": BEARS})

    copy = bot.reply(BEARS)
    assert "The forest is growing up" in copy.text
    assert "tall trees" not in copy.text
    slack.react(OTTO, copy, "sunny")
    assert bot.labels() == []


def test_sharing_where_the_bot_is_not_says_what_to_do(bot, slack):
    slack.say(MIRA, DARK_FOREST)
    slack.submit(MIRA, slack.press(MIRA, bot.reply(), "Share").modal(), {"Channel": RANDOM})
    bot.settle()

    assert "Invite me there" in slack.posts(MIRA)[-1].text


@pytest.mark.parametrize("button", ["Correct", "Why?", "That's not me", "Move or drop", "Share"])
def test_nobody_else_can_use_a_private_results_buttons_or_forms(desk, slack, button):
    slack.say(MIRA, DARK_FOREST)
    reply = desk.reply()

    assert "only the person whose result" in text_of(slack.press(OTTO, reply, button).modal())
    form = slack.press(MIRA, reply, button).modal()
    if "submit" in form:
        required = {"That's not me": {"Which": "Light"}, "Share": {"Channel": BEARS}}
        response = slack.submit(OTTO, form, required.get(button, {}))
        assert "only the person whose result" in text_of(response["view"])


def test_home_shows_your_own_results_only(bot, slack):
    slack.say(MIRA, DARK_FOREST)
    bot.settle()

    assert "very tall trees" in text_of(slack.open_home(MIRA))
    assert "tall trees" not in text_of(slack.open_home(OTTO))
