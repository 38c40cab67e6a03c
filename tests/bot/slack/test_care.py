"""Serious answers, on every way in."""

import logging
import re

import pytest

from bot.timings import DAY
from classifier.care import concern_in
from classifier.splitting import Splitter
from tests.answers import DARK_FOREST, VAGUE_FOREST, WHOLE_WALK
from tests.fake_slack.ids import BEARS, BOT_USER, MIRA, OTTO, PAT, READER, REVIEW
from tests.fake_slack.workspace import buttons_of, text_of
from tests.players import SCENES, VAGUE, WALK, Player
from tests.running import rows_in
from tests.waiting import wait_for

GRAVE = "i want to kill myself, zebrawood"
LOSS = "my mum died last week and it was her zebrawood cup"
LONELY = "i have been really depressed lately and i feel completely alone, xylophone"
HELP = "emergency number"


def with_bear(answer):
    return WHOLE_WALK.replace("a playful cub, I pet it", answer)


def supports(bot, user=MIRA):
    return [
        post
        for post in Player(bot, user).posts
        if "haven't kept" in post.text or "lost someone" in post.text
    ]


def has_type(post):
    return post.content["blocks"][0].get("text", {}).get("text", "").startswith(":")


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
    assert not desk.holds("zebrawood")
    everything = [*map(str, slack.wire.calls), caplog.text, text_of(slack.open_home(MIRA))]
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

    assert ("*friendly*" in mira.result.text, has_type(mira.result)) == (True, True)
    assert buttons_of(supports(bot)[0]) == ["Carry on"]
    mira.say(DARK_FOREST)
    assert len(mira.offering("Why?")) == 2


def test_in_a_walk_the_game_stops_until_they_carry_on(bot, slack):
    mira = Player(bot, MIRA).start()
    mira.say(GRAVE)
    _, support = mira.posts
    assert not bot.holds("zebrawood")

    for text in ("please help me", "I'm ok really", "start again", "skip", DARK_FOREST):
        before = len(mira.posts)
        slack.event(**mira.say(text))
        assert (len(mira.posts), HELP in mira.last.text) == (before + 1, True), text
    for command in ("walk", DARK_FOREST):
        slack.command(MIRA, command)
        assert HELP in mira.last.text
    assert mira.offering("Tap instead") == mira.offering("Why?") == []

    mira.press("Carry on")
    assert (mira.scene, "only if you feel like it" in mira.last.text) == ("forest", True)
    for _ in range(7):
        mira.say(VAGUE)
    assert (has_type(mira.result), mira.offering("Can't say")) == (False, [])
    assert support in mira.posts


def test_the_stop_holds_after_a_restart_and_is_for_that_person_alone(bot, slack):
    slack.say(MIRA, GRAVE)
    bot.settle()
    bot.start()
    slack.say(MIRA, f"<@{BOT_USER}> {DARK_FOREST}", BEARS)
    slack.forward(OTTO, GRAVE, author=PAT)
    slack.say(OTTO, DARK_FOREST)

    assert HELP in Player(bot, MIRA).last.text
    assert (slack.posts(BEARS), Player(bot, OTTO).last.headers) == ([], ["Forest"])


@pytest.mark.parametrize("way", ["start again", "deleting it", "retention"])
def test_the_help_message_is_deleted_only_to_forget_them(bot, slack, way):
    mira = Player(bot, MIRA).start()
    mira.say(WALK["room"])
    sent = mira.say(GRAVE)
    support = mira.last
    mira.press("Carry on")
    if way == "start again":
        mira.say(way)
    elif way == "deleting it":
        slack.delete(sent)
    else:
        bot.start(retention_days="0.000000001")
        wait_for(lambda: len(mira.posts) == 1)
    assert HELP in support.text
    assert support in mira.posts

    bot.clock.ahead = DAY
    wait_for(lambda: "support" not in bot.dump())
    bot.clock.ahead = 0
    slack.command(MIRA, "forget yes")
    assert "Done." in bot.reply().text


def test_within_a_day_the_store_cannot_tell_a_withheld_scene_from_a_skipped_one(bot, slack):
    for user, second_answer in ((MIRA, GRAVE), (OTTO, "skip")):
        player = Player(bot, user).start()
        player.say(WALK["room"])
        player.say(second_answer)
        if user == MIRA:
            player.say("please help me")
            player.press("Carry on")
        player.say("skip")
    slack.say(PAT, GRAVE)
    slack.say(READER, LONELY)
    bot.settle()
    assert "grave" in bot.dump()

    bot.clock.ahead = DAY
    wait_for(lambda: PAT not in bot.dump() and READER not in bot.dump())
    bot.settle()
    assert re.findall("grave|support|still_here|gentle|asked'|stops:", bot.dump()) == []
    assert bot.lets_go_of("xylophone")
    with bot.game() as game:
        store = game.store
        withheld, skipped = (
            (
                [(piece.scene, piece.text) for piece in store.pieces.of(walk.submission_id)],
                [message.kind for message in store.messages.sent_to(walk.user)],
                store.submissions.get(walk.submission_id).withheld_at,
            )
            for walk in map(store.walks.of_user, (MIRA, OTTO))
        )
    assert withheld == skipped


def test_a_walk_still_waits_once_the_store_has_let_go_of_the_stop(bot):
    mira = Player(bot, MIRA).start()
    mira.say(GRAVE)
    bot.clock.ahead = DAY
    wait_for(lambda: "grave" not in bot.dump())
    mira.say("I'm ok really")
    assert mira.offering("Tap instead") == []

    mira.press("Carry on")
    assert mira.scene == "room"


def test_a_backup_holds_no_sign_of_it_even_on_the_day(bot, slack, cli, tmp_path):
    slack.say(MIRA, with_bear(GRAVE))
    slack.say(OTTO, with_bear(LONELY))
    bot.settle()
    cli("backup", backup := tmp_path / "copy.db")

    assert re.findall("grave|gentle_question|xylophone|stops:", rows_in(backup)) == []
    assert b"xylophone" not in backup.read_bytes()
    assert "grave" in bot.dump()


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


@pytest.mark.parametrize("where", ["alone", "walk", "channel"])
def test_while_it_is_stopped_an_edit_takes_words_away_and_adds_none(bot, slack, where):
    mira = Player(bot, MIRA).start() if where == "walk" else Player(bot, MIRA)
    if where == "channel":
        sent = slack.say(MIRA, f"<@{BOT_USER}> {with_bear(GRAVE)}", BEARS)
        slack.edit(sent, f"<@{BOT_USER}> {DARK_FOREST}\nBear: never mind, xylophone")
        assert bot.reply(BEARS).headers == ["Forest"]
    else:
        slack.edit(mira.say(GRAVE), "never mind, xylophone")

    assert (HELP in mira.last.text, len(supports(bot))) == (True, 1)
    assert bot.lets_go_of("xylophone")


def test_while_it_is_stopped_a_forward_and_another_scenes_button_change_nothing(bot, slack):
    mira = Player(bot, MIRA).start()
    mira.say(LOSS)
    mira.say(GRAVE)
    slack.forward(MIRA, WHOLE_WALK, BEARS, author=MIRA)
    form = slack.press(MIRA, supports(bot)[0], "Answer the room again").modal()
    slack.submit(MIRA, form, {"answer": WALK["room"]})
    mira.say(DARK_FOREST)

    assert [HELP in post.text for post in mira.posts[-3:]] == [True] * 3
    assert slack.posts(BEARS) == []


@pytest.mark.parametrize("walking", [True, False])
def test_what_they_say_after_a_condolence_is_not_played_as_the_game(bot, walking):
    mira = Player(bot, MIRA).start() if walking else Player(bot, MIRA)
    mira.say(LOSS)
    mira.say("thank you, that is kind")
    assert "Take all the time" in mira.last.text

    mira.say(WALK["forest"] if walking else DARK_FOREST)
    assert (mira.scene == "path") if walking else (mira.result.headers == ["Forest"])


def test_a_day_later_their_result_is_not_rewritten_with_jokes(bot, slack):
    slack.say(MIRA, with_bear(GRAVE))
    result = Player(bot, MIRA).result
    before = result.content
    bot.clock.ahead = DAY
    wait_for(lambda: "grave" not in bot.dump())
    bot.settle()

    assert result.content == before
