import re

import pytest

from classifier.portrait import paragraph
from tests.answers import DARK_FOREST, VAGUE_FOREST, WHOLE_WALK
from tests.fake_slack.block_kit import texts_in
from tests.fake_slack.ids import BEARS, MIRA, OTTO
from tests.fake_slack.workspace import escaped, text_of


def test_a_reply_has_the_answer_the_readings_the_paragraph_and_one_line_of_small_print(
    bot, slack, analyzer
):
    slack.say(MIRA, DARK_FOREST)

    reply, forest = bot.reply(), analyzer.questionnaire.scenes["forest"]
    assert "“very tall trees, hardly any light gets through”" in reply.text
    assert ":new_moon: *Dark*   :evergreen_tree: *Towering trees*\n" in reply.text
    assert "%" not in reply.text
    expected = paragraph(
        forest, {"light": "dark", "trees": "tall"}, DARK_FOREST.removeprefix("Forest: ")
    )
    assert expected in text_of({"blocks": reply.content["blocks"]})
    assert expected in reply.content["text"], "A screen reader gets only this."
    (small_print,) = texts_in(reply.content["blocks"][-1])
    assert small_print.startswith("This is a game, not a psychological assessment.")
    assert ("right emoji" in small_print, "\n" in small_print) == (True, False)
    assert "A reader may see" not in reply.text


def test_doubt_is_one_question_mark_and_silence_asks_for_more(bot, slack, analyzer):
    slack.forward(MIRA, f"{VAGUE_FOREST}\nKey: hmm")

    text, scenes = bot.reply().text, analyzer.questionnaire.scenes
    assert re.search(r"\*(Bright and sunny|Dappled shade|Dark)\*\?   .*\*Towering trees\*\n", text)
    assert "maybe" not in text
    assert any(asking in text for asking in scenes["key"].more_detail)


def test_the_longest_answers_fit_slack_and_show_300_characters(desk, slack):
    slack.say(MIRA, "\n".join(line + " & so on" * 300 for line in WHOLE_WALK.splitlines()))

    reply = desk.reply()
    quotes = [text for text in texts_in(reply.content) if text.startswith("“")]
    assert [len(quote) <= 302 for quote in quotes] == [True] * 8
    for button in ("Correct", "Why?", "That's not me", "Move or drop", "Share"):
        assert slack.press(MIRA, reply, button).modal()["blocks"]
    assert "so on" in slack.read_home(MIRA)


def test_under_a_type_the_buttons_come_before_the_scenes(bot, slack):
    slack.say(MIRA, WHOLE_WALK)

    text = text_of({"blocks": bot.reply().content["blocks"]})
    assert text.index("Share") < text.index("\nRoom\n")


def test_home_gives_each_result_a_line_or_two(bot, slack):
    for text in (WHOLE_WALK, DARK_FOREST):
        slack.say(MIRA, text)
    bot.settle()

    forest, whole = slack.open_home(MIRA)["blocks"][-2:]
    assert re.fullmatch(r"\*Forest\* · <.*>\n:new_moon: :evergreen_tree:", forest["text"]["text"])
    assert whole["text"]["text"].startswith(":feet: *The Bear Whisperer* · ")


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
    assert re.search(r"Light: Dark \(9\d%\), from “hardly any light", why)


def test_the_sender_can_move_and_drop_answers(bot, slack):
    slack.say(MIRA, "Forest: dark and tall\nPath: a still lake\nKey: rusty")
    form = slack.press(MIRA, bot.reply(), "Move or drop").modal()
    slack.submit(MIRA, form, {"a still lake": "Water", "rusty": "Drop"})

    assert bot.reply().headers == ["Forest", "Water"]
    assert "*Still*" in bot.reply().text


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

    assert "very tall trees" in slack.read_home(MIRA)
    assert "tall trees" not in slack.read_home(OTTO)
