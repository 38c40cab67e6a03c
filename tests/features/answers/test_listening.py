"""What is said after a result, and what is no answer at all."""

import pytest

from tests.answers import DARK_FOREST, WHOLE_WALK
from tests.fake_slack.ids import BEARS, BOT_USER, MIRA, OTTO
from tests.fake_slack.workspace import buttons_of
from tests.players import Player

NO_LIGHT = "Forest: very tall trees\nKey: old and rusty, it opens a treasure chest"


@pytest.fixture
def mira(bot):
    return Player(bot, MIRA)


@pytest.mark.parametrize("in_thread", [True, False])
def test_more_detail_is_added_to_its_answer(mira, bot, slack, in_thread):
    mira.say(NO_LIGHT)
    slack.react(MIRA, mira.result, "seedling")
    thread = {"thread_ts": mira.result.ts} if in_thread else {}
    slack.event(**mira.say("it is pitch dark in there", **thread))

    assert "“very tall trees\nit is pitch dark in there”" in bot.reply().text
    assert "*Dark*" in bot.reply().text
    assert bot.labels() == [{"trees": "small"}]
    assert bot.counts_equal_a_rebuild()
    assert len(slack.calls("reactions.add")) == 1


def test_a_second_thought_overrules_the_first(mira, bot):
    mira.say(DARK_FOREST)
    mira.say("no, it was bright and sunny actually")

    assert "*Bright and sunny*" in bot.reply().text


def test_an_addition_outlives_an_edit_and_goes_with_its_own_message(mira, bot, slack):
    sent = mira.say(NO_LIGHT)
    added = mira.say("pitch dark zebrawood", thread_ts=mira.result.ts)
    slack.edit(sent, NO_LIGHT.replace("rusty", "bent"))
    assert "pitch dark zebrawood" in bot.reply().text

    slack.delete(added)
    assert "*Dark*" not in bot.reply().text
    assert bot.lets_go_of("zebrawood")


def test_a_labelled_reply_adds_a_scene_and_a_vague_one_can_be_placed(mira, bot, slack):
    mira.say(NO_LIGHT)
    mira.say("Wall: I climb over it", thread_ts=mira.result.ts)
    mira.say("sort of zebrawood", thread_ts=mira.result.ts)
    assert "I left out “sort of zebrawood”" in bot.reply().text
    slack.press(MIRA, bot.reply(), "Cup")

    assert bot.reply().headers == ["Forest", "Cup", "Key", "Wall"]


def test_labelled_answers_and_late_ones_are_a_new_submission(mira, bot):
    mira.say(NO_LIGHT)
    mira.say(DARK_FOREST.replace("very tall trees, ", ""))
    bot.clock.ahead = 3600
    mira.say("the trees in the forest are tiny saplings")

    assert len(mira.offering("Why?")) == 3


def test_in_a_channel_only_the_owners_reply_adds_and_chatter_is_not_kept(bot, slack):
    sent = slack.say(MIRA, f"<@{BOT_USER}> {NO_LIGHT}", BEARS)
    reply = bot.reply(BEARS)
    slack.say(OTTO, "mine was bright and sunny", BEARS, thread_ts=sent["ts"])
    slack.say(MIRA, "see you at the xylophone meeting", BEARS, thread_ts=sent["ts"])
    slack.say(MIRA, "it is pitch dark in there", BEARS, thread_ts=sent["ts"])

    assert bot.reply(BEARS) is reply
    assert ("*Dark*" in reply.text, "mine was" in reply.text) == (True, False)
    assert bot.lets_go_of("xylophone")


def test_what_was_left_out_is_named_and_can_be_put_into_a_scene(mira, bot, slack):
    sent = mira.say(f"{DARK_FOREST}\nHorse: a playful cub\nKey: rusty")
    assert "I left out “" in bot.reply().text
    slack.press(MIRA, bot.reply(), "Bear")
    bot.settle()
    slack.edit(sent, sent["text"] + " and old")

    assert bot.reply().headers == ["Forest", "Key", "Bear"]
    assert "left out" not in bot.reply().text


@pytest.mark.parametrize("emoji", ["-1", "x", "thumbsdown::skin-tone-3"])
def test_disapproval_gets_one_offer_that_starts_from_the_scene(mira, bot, slack, emoji):
    mira.say(WHOLE_WALK)
    result = mira.result
    for again in (emoji, "x"):
        slack.react(MIRA, result, again)
    _, offer = mira.posts

    scenes = slack.press(MIRA, offer, "Correct").modal()
    assert (len(buttons_of(scenes)), "submit" in scenes) == (8, False)
    form = slack.press(MIRA, scenes, "Forest").modal()
    assert [b["label"]["text"] for b in form["blocks"] if b["type"] == "input"] == [
        "Light",
        "Trees",
    ]
    slack.submit(MIRA, form, {"Light": "dim"})
    assert bot.labels() == [{"light": "dim"}]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("hi", "Press Start"),
        ("Hello there :wave:", "Press Start"),
        ("thanks!", "You're welcome"),
        ("what's my type?", "no type yet"),
        ("can we play as a team", "/bear round"),
        ("how does this work", "To get a reading"),
        ("ein stiller See, fast schwarz", "only read English"),
    ],
)
def test_talk_gets_a_useful_line(mira, text, answer):
    mira.say(text)

    assert answer in mira.last.text


def test_thanks_adds_nothing_and_my_type_is_told_in_private_only(mira, bot, slack):
    mira.say(WHOLE_WALK)
    before = mira.result.content
    name = before["blocks"][0]["text"]["text"]
    mira.say("thanks, that was fun", thread_ts=mira.result.ts)
    mira.say("whats my type")
    slack.say(MIRA, f"<@{BOT_USER}> what is my type?", BEARS)

    assert (mira.result.content, name in mira.last.text) == (before, True)
    assert name not in bot.reply(BEARS).text
    assert name in slack.read_home(MIRA)


@pytest.mark.parametrize("text", ["wow that's dark", "that's wrong", "what does that mean?", "lol"])
def test_chatter_under_a_result_changes_no_reading(mira, text):
    mira.say(WHOLE_WALK)
    before = mira.result.content["text"]
    mira.say(text, thread_ts=mira.result.ts)

    assert mira.result.content["text"] == before


def test_a_plain_correction_straight_after_a_result_amends_it(mira, bot):
    mira.say(WHOLE_WALK)
    mira.say("it was pretty bright")

    assert "*Bright and sunny*" in bot.reply().text


@pytest.mark.parametrize(
    ("text", "in_thread", "label"),
    [
        ("the forest wasnt dark", True, "*Bright and sunny*"),
        ("you got the key wrong, it was gold", False, "*Golden or ornate*"),
        ("no, the forest was bright and the key was gold", False, "*Golden or ornate*"),
        ("actually the water was muddy", False, "*Murky*"),
    ],
)
def test_a_correction_goes_to_the_scene_that_it_names_even_an_hour_later(
    mira, bot, text, in_thread, label
):
    mira.say(WHOLE_WALK)
    bot.clock.ahead = 3600
    mira.say(text, **({"thread_ts": mira.result.ts} if in_thread else {}))

    assert (label in bot.reply().text, "left out" in bot.reply().text) == (True, False)


def test_a_named_scene_wins_over_one_with_a_gap(mira, bot):
    mira.say("Path: narrow\nWater: a muddy pond")
    mira.say("actually the water was clear")

    assert "“a muddy pond\nactually the water was clear”" in bot.reply().text


def test_a_correction_that_could_be_about_two_scenes_is_asked_about(mira):
    mira.say("Path: narrow\nWater: a muddy pond")
    mira.say("actually it was clear")
    assert (buttons_of(mira.last), "*Murky*" in mira.result.text) == (["Path", "Water"], True)
    mira.press("Water")

    assert ("*Clear*" in mira.result.text, "added it to the water" in mira.last.text) == (
        True,
        True,
    )


def test_a_correction_that_only_denies_gets_the_question(mira):
    mira.say("Key: old and rusty")
    while mira.offering("Can't say"):
        mira.press("Can't say")
    mira.say("the key isnt rusty")

    assert ":ring: Golden or ornate" in buttons_of(mira.result)
    assert "*Old or rusty*" not in mira.result.text
