"""Serious answers, on every way in."""

import logging

import pytest

from classifier.care import concern_in
from classifier.splitting import Splitter
from tests.answers import DARK_FOREST, VAGUE_FOREST, WHOLE_WALK
from tests.fake_slack.ids import BEARS, BOT_USER, MIRA, OTTO, READER, REVIEW
from tests.fake_slack.workspace import buttons_of, text_of
from tests.features.care.serious import GRAVE, HELP, LONELY, LOSS, has_type, supports, with_bear
from tests.players import SCENES, Player
from tests.waiting import wait_for


def by_form(slack):
    slack.command(MIRA)
    slack.submit(MIRA, slack.modal(), {"Forest:": "tall and dark", "Bear:": GRAVE})


def by_edit(slack):
    slack.edit(slack.say(MIRA, WHOLE_WALK), with_bear(GRAVE))


WAYS_IN = {
    "typed": lambda slack: slack.say(MIRA, with_bear(GRAVE)),
    "alone": lambda slack: slack.say(MIRA, f"Bear: {GRAVE}"),
    "no scene": lambda slack: slack.say(MIRA, GRAVE),
    "left out": lambda slack: slack.say(MIRA, f"{WHOLE_WALK}\nHorse: {GRAVE}"),
    "command": lambda slack: slack.command(MIRA, with_bear(GRAVE)),
    "forward": lambda slack: slack.forward(MIRA, with_bear(GRAVE)),
    "channel": lambda slack: slack.forward(MIRA, with_bear(GRAVE), BEARS),
    "mention": lambda slack: slack.say(MIRA, f"<@{BOT_USER}> {GRAVE}", BEARS),
    "form": by_form,
    "edit": by_edit,
}


@pytest.mark.parametrize("way", WAYS_IN)
def test_a_grave_answer_gets_one_private_message_and_is_in_no_file_card_or_log(
    desk, slack, cli, caplog, way
):
    caplog.set_level(logging.DEBUG, "bear_test")
    WAYS_IN[way](slack)

    (support,) = supports(desk)
    is_theirs = way not in ("forward", "channel")
    assert "findahelpline.com" in support.text
    assert [HELP in support.text, "Carry on" in buttons_of(support)] == [is_theirs] * 2
    assert ("can still be seen" in support.text) == (way == "mention")
    # A word of support does not wait for the write-ahead log to be emptied.
    assert desk.lets_go_of("zebrawood")
    everything = [*map(str, slack.wire.calls), caplog.text, slack.read_home(MIRA)]
    assert "zebrawood" not in "".join([*everything, cli("export").stdout])
    assert not any(map(has_type, slack.posts()))


def test_the_other_scenes_are_read_with_no_picture_question_or_sharing(bot, slack):
    slack.api.scopes.add("files:write")
    mira = Player(bot, MIRA)
    mira.say(with_bear(GRAVE).replace(DARK_FOREST, VAGUE_FOREST))

    assert len(mira.result.headers) == 8
    assert "Bear\nThat sounds hard" in mira.result.text
    assert {"Can't say", "Share"}.isdisjoint(buttons_of(mira.result))
    assert slack.api.uploads == {}
    plainest = [scene.opening[0] for scene in SCENES.values() if scene.id != "bear"]
    assert [opening for opening in plainest if opening not in mira.result.text] == []


@pytest.mark.parametrize(
    ("text", "telling"),
    [
        (
            "The forest is dark and tall, They gave me his wedding ring and keys in a plastic bag "
            "at the hospital. The key is old and rusty.",
            "wedding ring",
        ),
        (
            "my ex wouldn't take no for an answer. that bedroom. The key is old and rusty.",
            "no for an answer",
        ),
    ],
    ids=["across two scenes", "in no scene"],
)
def test_what_is_serious_in_no_one_answer_is_still_heeded(bot, slack, cli, analyzer, text, telling):
    answers = Splitter(analyzer).split(text).answers.values()
    assert max(map(concern_in, answers)) < concern_in(text), "Choose one that splitting breaks up."
    slack.say(MIRA, text)

    assert len(supports(bot)) == 1
    assert not bot.holds(telling)
    assert telling not in cli("analyze", input=text).stdout


def test_a_channel_sees_nothing_of_it(bot, slack):
    slack.forward(MIRA, f"{DARK_FOREST}\nBear: {GRAVE}", BEARS)
    slack.say(OTTO, f"<@{BOT_USER}> Bear: {GRAVE}", BEARS)

    reply = bot.reply(BEARS)
    assert reply.headers == ["Forest"]
    assert "Bear" not in reply.text + text_of(slack.press(OTTO, reply, "Why?").modal())
    assert "someone else wrote it" in supports(bot)[0].text


def test_a_loss_gets_condolence_and_keeps_the_type(bot):
    mira = Player(bot, MIRA)
    mira.say(WHOLE_WALK.replace("a plain tin mug, I take it", LOSS))

    (support,) = supports(bot)
    assert ("lost someone" in support.text, HELP in support.text) == (True, False)
    assert has_type(mira.result)
    assert not bot.holds("zebrawood")


def test_if_the_bot_was_wrong_the_scene_can_be_answered_again(bot, slack):
    mira = Player(bot, MIRA)
    mira.say(with_bear(GRAVE))
    form = mira.press("Answer the bear again").modal()
    slack.submit(MIRA, form, {"answer": "a playful cub, I pet it"})

    assert ("*Friendly*" in mira.result.text, has_type(mira.result)) == (True, True)
    assert buttons_of(supports(bot)[0]) == ["Carry on"]
    mira.say(DARK_FOREST)
    assert len(mira.offering("Why?")) == 2


def test_something_grave_under_a_result_costs_it_nothing(bot, slack):
    sent = slack.say(MIRA, f"<@{BOT_USER}> {DARK_FOREST}", BEARS)
    before = bot.reply(BEARS).content
    slack.say(MIRA, GRAVE, BEARS, thread_ts=sent["ts"])

    assert len(supports(bot)) == 1
    assert bot.reply(BEARS).content == before


def test_a_grave_comment_never_reaches_a_card(desk, slack):
    slack.say(MIRA, DARK_FOREST)
    form = slack.press(MIRA, desk.reply(), "That's not me").modal()
    slack.submit(MIRA, form, {"Which": "Light", "What": GRAVE})

    (card,) = wait_for(lambda: slack.posts(REVIEW))
    assert ("zebrawood" in card.text, len(supports(desk))) == (False, 1)
    assert not desk.holds("zebrawood")


def test_the_operators_words_replace_the_bots(unstarted_bot, slack):
    bot = unstarted_bot.start(readers=READER, support_message="Ring the staff line on 1234.")
    slack.say(MIRA, GRAVE)

    assert ("staff line on 1234" in bot.reply().text, HELP in bot.reply().text) == (True, False)
    assert "nobody will get in touch" in bot.reply().text
    slack.say(OTTO, LONELY)
    assert "staff line on 1234" in bot.reply(OTTO).text


@pytest.mark.parametrize(
    "text", ["Bear: the bear kills me lol", "Bear: I play dead", "Room: a sofa to die for"]
)
def test_dark_jokes_are_read_as_usual(bot, slack, text):
    slack.say(MIRA, text)

    assert text.partition(": ")[2] in bot.reply().text


def test_a_grave_edit_counts_even_after_an_addition_or_on_a_message_that_was_no_answer(bot, slack):
    mira, otto = Player(bot, MIRA), Player(bot, OTTO).start()
    sent = mira.say(WHOLE_WALK)
    mira.say("Bear: I run away", thread_ts=mira.result.ts)
    slack.edit(sent, with_bear(GRAVE))
    slack.event(**slack.edit(otto.say("skip"), GRAVE))

    assert not has_type(mira.result)
    assert (len(supports(bot)), len(supports(bot, OTTO))) == (1, 1)
