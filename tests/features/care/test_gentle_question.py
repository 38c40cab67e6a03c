"""What may be serious is asked about, so that a false alarm costs one tap."""

import pytest

from bot.core.timings import DAY
from tests.answers import DARK_FOREST, WHOLE_WALK
from tests.fake_slack.ids import BEARS, BOT_USER, MIRA, OTTO
from tests.fake_slack.workspace import buttons_of, forward_of, text_of
from tests.features.care.serious import HELP, LONELY, has_type
from tests.features.desk.readers import cards, object_to
from tests.players import WALK, Player
from tests.waiting import wait_for

HAY = "I climb up and kill myself laughing as I fall into the hay"
WITH_HAY = WHOLE_WALK.replace("I climb over it", HAY)


@pytest.fixture
def mira(bot):
    return Player(bot, MIRA)


@pytest.mark.parametrize("text", [LONELY, "im so sad, my wife left and i cant stop crying"])
@pytest.mark.parametrize("walking", [True, False])
def test_depression_and_loneliness_get_the_question_and_nothing_else(mira, slack, text, walking):
    earlier = mira.start().posts if walking else []
    slack.event(**mira.say(text))

    (question,) = mira.posts[len(earlier) :]
    assert buttons_of(question) == ["Just the story", "It's real"]
    assert "findahelpline.com" in text_of({"blocks": question.content["blocks"][-1:]})
    assert text not in "".join(map(str, slack.wire.calls))


def test_a_false_alarm_costs_one_tap(mira, slack):
    sent = mira.say(WITH_HAY)
    assert "for the wall?" in mira.offering("Just the story")[0].text
    assert (has_type(mira.result), "Share" in buttons_of(mira.result)) == (False, False)
    assert "hay" not in mira.result.text + slack.read_home(MIRA)

    mira.press("Just the story")
    slack.edit(sent, WITH_HAY.replace("tin mug", "steel mug"))
    assert (has_type(mira.result), HAY in mira.result.text) == (True, True)
    assert mira.offering("Just the story") == []


def test_a_leap_into_the_hay_costs_nobody_their_type(mira):
    mira.say(WHOLE_WALK.replace("I climb over it", "I throw myself off the wall into the hay"))

    assert has_type(mira.result)


def test_in_a_channel_it_is_asked_in_private_and_shown_only_afterwards(mira, bot, slack):
    slack.say(MIRA, f"<@{BOT_USER}> {DARK_FOREST}\nWall: {HAY}", BEARS)
    assert bot.reply(BEARS).headers == ["Forest"]

    mira.press("Just the story")
    assert bot.reply(BEARS).headers == ["Forest", "Wall"]


def test_a_walk_waits_for_the_tap_and_then_goes_on(mira):
    mira.start().say(HAY)
    assert mira.scene == "room"
    mira.press("Just the story")

    assert mira.scene == "forest"


def test_its_real_makes_it_plain(mira, bot):
    mira.start().say(LONELY)
    mira.press("It's real")

    assert HELP in mira.last.text
    assert mira.offering("Tap instead") == mira.offering("It's real") == []
    assert bot.lets_go_of("xylophone")


def test_a_loss_that_is_real_gets_condolence_and_the_walk_goes_on(mira):
    mira.start().say("it is how mum left it, before the cancer")
    mira.press("It's real")

    assert "lost someone" in mira.posts[-2].text
    assert mira.scene == "forest"


@pytest.mark.parametrize("walking", [True, False])
@pytest.mark.parametrize("text", ["yes it is", "please help me", "I'm ok really", "help"])
def test_what_they_type_back_is_no_answer_to_the_game(mira, walking, text):
    if walking:
        mira.start()
    mira.say(LONELY)
    mira.say(text)
    assert buttons_of(mira.last) == ["Just the story", "It's real"]

    mira.press("It's real")
    assert (HELP in mira.last.text, mira.offering("It's real")) == (True, [])


def test_words_that_read_as_an_answer_do_not_get_past_the_question(mira, bot):
    mira.start().say(LONELY)
    mira.say("everything is cold and bleak and empty, zebrawood")

    assert (mira.scene, "It's real" in buttons_of(mira.last)) == ("room", True)
    assert bot.lets_go_of("zebrawood")


@pytest.mark.parametrize("way", ["deleted", "skipped", "edited"])
def test_the_question_stands_though_its_words_or_scene_have_gone(mira, slack, way):
    sent = mira.start().say(LONELY)
    if way == "skipped":
        mira.press("Skip")
    elif way == "deleted":
        slack.delete(sent)
    else:
        slack.edit(sent, WALK["room"])
    mira.say("yes it's real")
    assert "It's real" in buttons_of(mira.last)

    mira.press("Just the story")
    assert mira.scene == ("forest" if way == "skipped" else "room")
    assert bool(mira.offering("Keep my answer")) == (way == "edited")


def test_each_question_settles_its_own_words_alone(mira, bot):
    sent = mira.say(f"{DARK_FOREST}\nBear: {LONELY}")
    (first,) = mira.offering("It's real")
    bot.slack.edit(sent, f"{sent['text']}\nWall: {HAY}")
    mira.press("Just the story")
    assert mira.offering("It's real") == [first]

    mira.press("It's real")
    assert bot.lets_go_of("xylophone")
    assert bot.holds("into the hay")


def test_a_grave_answer_closes_every_question_and_lets_go_of_its_words(mira, bot):
    mira.say(LONELY)
    mira.say("i want to kill myself")

    assert mira.offering("Just the story") == []
    assert bot.lets_go_of("xylophone")


def test_they_can_still_say_that_it_is_real_after_a_slip(mira, slack):
    mira.say(LONELY)
    question = mira.last.content
    for button in ("Just the story", "It's real"):
        slack.press(MIRA, question, button)

    assert (HELP in mira.last.text, buttons_of(mira.last)) == (True, ["Carry on"])


@pytest.mark.parametrize("text", ["help me please", "i need help", "help i am scared"])
def test_a_plea_gets_the_question_and_not_the_manual(mira, bot, text):
    mira.say(text)

    assert "what you wrote?" in bot.reply().text


@pytest.mark.parametrize(
    ("button", "reply"), [("Just the story", "no longer"), ("It's real", HELP)]
)
def test_after_a_day_it_is_erased_and_the_buttons_still_answer(mira, bot, button, reply):
    mira.say(f"{DARK_FOREST}\nBear: {LONELY}")
    bot.clock.ahead = DAY
    assert bot.lets_go_of("xylophone")
    wait_for(lambda: "gentle" not in bot.dump())
    mira.press(button)

    assert ("xylophone" in mira.result.text, reply in mira.last.text) == (False, True)


def test_deleting_the_message_erases_it_at_once(mira, bot, slack):
    slack.delete(mira.say(LONELY))

    assert bot.lets_go_of("xylophone")
    assert "findahelpline.com" in bot.reply().text


def test_where_its_writer_cannot_be_asked_it_is_withheld(mira, bot, slack):
    slack.forward(MIRA, WHOLE_WALK.replace("I climb over it", LONELY), author=OTTO)

    assert (mira.offering("It's real"), "in case it is" in mira.result.text) == ([], True)
    assert bot.lets_go_of("xylophone")


def test_a_remark_beside_a_forward_is_the_senders_own(mira, slack):
    slack.say(MIRA, LONELY, attachments=[forward_of(DARK_FOREST)])

    assert (len(mira.offering("It's real")), mira.result.headers) == (1, ["Forest"])


def test_chat_under_their_own_result_is_asked_about_with_no_word_in_the_channel(mira, bot, slack):
    sent = slack.say(MIRA, f"<@{BOT_USER}> {DARK_FOREST}", BEARS)
    before = bot.reply(BEARS).content
    slack.say(MIRA, LONELY, BEARS, thread_ts=sent["ts"])
    mira.press("Just the story")

    assert bot.reply(BEARS).content == before


def test_a_comment_reaches_a_card_only_once_it_is_just_the_story(desk, slack):
    slack.say(MIRA, DARK_FOREST)
    object_to(desk, "Light", HAY)
    (card,) = wait_for(lambda: cards(slack))
    assert "hay" not in card.text

    Player(desk, MIRA).press("Just the story")
    assert HAY in card.text


def test_a_round_makes_its_offer_after_the_tap(mira, bot, slack):
    slack.command(OTTO, "round")
    slack.press(MIRA, bot.reply(BEARS), "Play")
    mira.answer_all(bear=HAY)
    assert mira.offering("Count me in") == []
    while mira.offering("Skip"):
        mira.press("Skip")
    mira.press("Just the story")

    assert len(mira.offering("Count me in")) == 1
