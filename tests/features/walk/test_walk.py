"""The guided walk."""

import pytest

from tests.answers import DARK_FOREST, WHOLE_WALK
from tests.fake_slack.ids import MIRA, OTTO
from tests.fake_slack.workspace import buttons_of, text_of
from tests.players import SCENES, VAGUE_WALK, WALK, Player

TITLES = [scene.title for scene in SCENES.values()]


@pytest.fixture
def mira(bot):
    return Player(bot, MIRA)


@pytest.mark.parametrize("way", ["/bear walk", "start", "Let's play!", "help", "home"])
def test_every_way_of_starting_tells_the_first_scene(mira, slack, way):
    if way == "/bear walk":
        slack.command(MIRA, "walk")
    elif way == "help":
        slack.press(MIRA, slack.command(MIRA, "help"), "Start")
    elif way == "home":
        slack.press(MIRA, slack.open_home(MIRA), "Start")
    else:
        mira.say(way)

    assert (mira.scene, len(mira.posts)) == ("room", 1)
    assert "1 of 8" in mira.last.text


def test_a_walk_gives_no_meaning_away_and_ends_in_one_ordinary_result(mira, bot, slack):
    mira.start().answer_all()

    *story, result = mira.posts
    told = " ".join(post.text for post in story).lower()
    assert [scene.id for scene in SCENES.values() if scene.stands_for in told] == []
    assert result.headers == TITLES
    slack.react(MIRA, result, "sunny")
    assert bot.labels() == [{"light": "bright"}]


def test_an_answer_goes_to_the_scene_in_hand_whatever_else_it_mentions(mira):
    room = "a cosy bedroom, with a bear and a forest painted on the wall"
    mira.start().answer_all(room=room)

    assert f"Room\n“{room}”" in mira.result.text


def test_a_scene_can_be_skipped_and_an_answer_replaced_or_kept(mira, bot):
    mira.start().say("skip")
    mira.say("sunny zebrawood saplings")
    mira.press("Back")
    assert "You have answered this one" in mira.last.text
    mira.say(WALK["forest"])
    mira.say("back")
    mira.press("Keep my answer")
    assert mira.scene == "path"
    mira.press("Stop")
    mira.press("Read what I have so far")

    assert mira.result.headers == ["Forest"]
    assert WALK["forest"] in mira.result.text
    assert bot.lets_go_of("zebrawood")


def test_a_stopped_walk_takes_no_answers_until_it_is_carried_on(mira, bot):
    mira.start().say(WALK["room"])
    mira.say("stop")
    mira.say(DARK_FOREST)
    assert mira.result.headers == ["Forest"]

    bot.clock.ahead = 86_400
    bot.start()
    mira.press("Carry on")
    assert mira.scene == "forest"


@pytest.mark.parametrize("typed", [True, False])
def test_starting_again_asks_and_then_forgets_the_walk_so_far(mira, bot, typed):
    mira.start().say("a cosy zebrawood room")
    mira.say("Start over." if typed else "stop")
    if not typed:
        mira.press("Start again")
    assert ("erases your answers" in mira.last.text, bot.holds("zebrawood")) == (True, True)
    mira.press("Erase and start again")

    assert (mira.scene, len(mira.posts)) == ("room", 1)
    assert bot.lets_go_of("zebrawood")


def test_a_forward_a_command_and_a_greeting_do_not_derail_it(mira, slack):
    mira.start().say(WALK["room"])
    slack.forward(MIRA, "Key: old and rusty")
    slack.command(MIRA, "Wall: I climb over it")
    mira.say("hi")

    assert [post.headers for post in mira.offering("Why?")] == [["Key"], ["Wall"]]
    assert "kept your place" in mira.last.text
    assert mira.scene == "forest"


def test_editing_or_deleting_an_answer_changes_that_scene_alone(mira, bot, slack):
    room = mira.start().say("a cosy zebrawood room")
    forest = mira.say("sunny little saplings")
    slack.edit(forest, WALK["forest"])
    assert mira.scene == "path"
    for scene in list(SCENES)[2:]:
        mira.say(WALK[scene])
    slack.delete(room)

    assert mira.result.headers == TITLES[1:]
    assert "*Dark*" in mira.result.text
    assert bot.lets_go_of("zebrawood")


def test_a_repeated_event_and_a_stale_button_move_nothing(mira, slack):
    first = mira.start().last
    for event in (mira.say(WALK["room"]), mira.say("skip")):
        slack.event(**event)

    assert "now at the path" in text_of(slack.press(MIRA, first, "Skip").modal())
    assert (mira.scene, buttons_of(first)) == ("path", [])


def test_nobody_else_can_steer_a_walk(mira, slack):
    refusal = slack.press(OTTO, mira.start().last, "Skip").modal()

    assert "only the person whose result" in text_of(refusal)
    assert mira.scene == "room"


def test_a_scene_can_be_done_by_taps_alone_and_teaches_nothing(mira, bot):
    mira.start().say("skip")
    mira.press("Tap instead")
    mira.tap(":sunny:")
    assert mira.scene == "forest"
    mira.tap(":seedling:")
    assert mira.scene == "path"
    mira.press("Stop")
    mira.press("Read what I have so far")

    assert "*Bright and sunny*   :seedling: *Small trees*" in mira.result.text
    assert bot.labels() == []


def test_an_answer_in_another_language_is_offered_taps_for_every_facet(mira, bot):
    mira.start().say("ein kleines Zimmer mit einem Bett, und es ist sehr kalt")
    assert "only read English" in mira.offering("Can't say")[0].text
    for emoji in (":ice_cube:", ":chair:", ":door:"):
        mira.tap(emoji)

    assert (mira.offering("Can't say"), mira.scene, bot.labels()) == ([], "forest", [])


def test_ignored_questions_hold_nothing_up_and_keep_to_their_limits(mira):
    mira.start().answer_all(**VAGUE_WALK)
    assert mira.result.headers == TITLES

    taps = []
    for post in mira.offering("Can't say"):
        taps.append(0)
        while "Can't say" in buttons_of(post):
            mira.slack.press(MIRA, post, "Can't say")
            mira.bot.settle()
            taps[-1] += 1
    assert 0 < sum(taps) <= 8
    assert max(taps) <= 2


def test_a_walk_with_no_answers_says_so(mira):
    mira.start().answer_all(**dict.fromkeys(SCENES, "skip"))

    assert [post.content["text"] for post in mira.posts] == [
        "That's the end of the walk. You answered no scenes, so there is nothing to read."
    ]


def test_an_abandoned_walk_is_no_result_and_can_be_forgotten(mira, bot, slack, cli):
    mira.start().say("a cosy zebrawood room")
    assert "zebrawood" not in slack.read_home(MIRA)
    assert "Submissions: 0" in cli("stats").stdout
    slack.command(MIRA, "forget yes")

    assert "Done." in bot.reply().text
    assert not bot.holds("zebrawood")
    mira.say(DARK_FOREST)
    assert mira.result.headers == ["Forest"]


def test_a_walk_goes_on_from_where_it_was_after_kill_9(served, slack):
    mira = Player(served.start(), MIRA)
    mira.start().say(WALK["room"])
    for scene in ("forest", "path", "water"):
        slack.say(MIRA, WALK[scene])
    served.kill()
    served.start()
    for scene in ("cup", "key", "bear", "wall"):
        slack.say(MIRA, WALK[scene])

    for scene in SCENES.values():
        assert f"{scene.title}\n“{WALK[scene.id]}”" in mira.result.text
        assert len([post for post in mira.posts if scene.telling in post.text]) == 1


def test_a_reply_under_an_earlier_scene_adds_to_that_scene(mira):
    told = mira.start().last
    answer = mira.say("an attic")
    mira.say("it is cosy and warm", thread_ts=told.ts)
    mira.say("I stay there", thread_ts=answer["ts"])
    assert mira.scene == "forest"
    mira.press("Stop")
    mira.press("Read what I have so far")

    assert "“an attic\nit is cosy and warm\nI stay there”" in mira.result.text


def test_requests_and_a_whole_test_are_not_taken_for_a_scenes_answer(mira):
    mira.start().say(WALK["room"])
    for text in ("forget me", "what do you mean?", WHOLE_WALK):
        mira.say(text)
    assert (mira.scene, mira.result.headers) == ("forest", TITLES)

    mira.say("go back")
    assert mira.scene == "room"
    mira.say("I want to stop")
    assert mira.offering("Carry on")[-1] is mira.last


def test_pressing_tap_instead_again_loses_no_tap(mira):
    mira.start().press("Tap instead")
    mira.tap(":ice_cube:")
    mira.press("Tap instead")

    assert "Noted: :ice_cube:" in mira.last.text


@pytest.mark.parametrize("way", ["skip", "Clear it and skip"])
def test_back_and_skip_clears_the_answer(mira, bot, way):
    mira.start().say("a cosy zebrawood room")
    mira.say("back")
    mira.say(way) if way == "skip" else mira.press(way)

    assert (mira.scene, bot.lets_go_of("zebrawood")) == ("forest", True)


def test_back_and_next_asks_whether_to_keep_it(mira, bot):
    mira.start().say("a cosy zebrawood room")
    mira.say("back")
    mira.say("next")
    mira.press("Keep my answer")

    assert (mira.scene, "zebrawood" in bot.dump()) == ("forest", True)


def test_back_and_tap_instead_keeps_the_answer_until_a_tap(mira, bot):
    mira.start().say("a cosy zebrawood room")
    mira.press("Back")
    mira.press("Tap instead")
    assert "zebrawood" in bot.dump()

    mira.tap(":ice_cube:")
    assert (mira.scene, bot.lets_go_of("zebrawood")) == ("room", True)
