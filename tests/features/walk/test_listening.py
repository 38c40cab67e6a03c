"""What a walk does with a line that is not plainly its scene's answer."""

import pytest

from tests.conftest import SUPPORT
from tests.fake_slack.ids import MIRA
from tests.fake_slack.workspace import buttons_of
from tests.players import SCENES, WALK, Player

UNSURE = "hmm zebrawood, whatever"


@pytest.fixture
def mira(bot):
    return Player(bot, MIRA).start()


def walk_to(player, scene):
    for earlier in list(SCENES)[: list(SCENES).index(scene)]:
        player.say(WALK[earlier])


def result_so_far(player):
    player.press("Stop")
    player.press("Read what I have so far")
    return player.result


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("wait is this anonymous?", "I show your answers to nobody"),
        ("how many more are there?", "6 scenes to go"),
        ("what am i supposed to write", "no wrong answers"),
        ("who are you", "I'm a bot"),
        ("what's my type", "comes at the end"),
        ("brb someones at the door", "still at the forest"),
        (":joy:", "the forest"),
    ],
)
def test_a_question_is_answered_and_an_aside_uses_up_no_scene(mira, bot, line, reply):
    walk_to(mira, "forest")
    mira.say(line)
    assert reply in mira.last.text
    mira.say(WALK["forest"])

    assert f"Forest\n“{WALK['forest']}”" in result_so_far(mira).text
    assert line not in bot.dump()


@pytest.mark.parametrize(
    ("line", "scene"), [("can we go back", "water"), ("skip this one pls", "key"), ("next", "key")]
)
def test_a_command_in_everyday_words_is_obeyed(mira, line, scene):
    walk_to(mira, "cup")
    mira.say(line)

    assert mira.scene == scene
    assert "Cup" not in result_so_far(mira).headers


def test_a_polite_stop_stops_and_an_answer_then_gets_an_offer_to_carry_on(mira):
    walk_to(mira, "forest")
    mira.say("stop :pray:")
    mira.say(WALK["forest"])
    assert ("paused at the forest" in mira.last.text, mira.offering("Why?")) == (True, [])
    mira.press("That was my answer")

    assert mira.scene == "path"
    assert WALK["forest"] in result_so_far(mira).text


@pytest.mark.parametrize("line", ["go back", "Start over."])
def test_at_the_wall_a_command_that_could_be_the_story_is_asked_about(mira, line):
    walk_to(mira, "wall")
    mira.say(line)
    mira.press("That was my answer")

    assert mira.result.headers == [scene.title for scene in SCENES.values()]
    assert f"Wall\n“{line}”" in mira.result.text


def test_a_tap_keeps_an_unsure_line_and_the_next_scene_takes_the_questions_place(mira, bot):
    walk_to(mira, "forest")
    mira.say(UNSURE)
    asking = mira.last
    assert (mira.scene, ":sunny: Bright and sunny" in buttons_of(asking)) == ("forest", True)
    mira.tap(":sunny:")

    assert (mira.scene, mira.last is asking) == ("path", True)
    assert f"“{UNSURE}”\n:sunny: *Bright and sunny*" in result_so_far(mira).text
    assert bot.labels() == []


def test_each_question_keeps_its_own_line_and_a_double_press_counts_once(mira, slack):
    walk_to(mira, "forest")
    mira.say(UNSURE)
    asking = mira.last.content
    mira.say("brb")
    for _ in range(2):
        slack.press(MIRA, asking, "That was my answer")

    assert mira.scene == "path"
    assert f"Forest\n“{UNSURE}”" in result_so_far(mira).text


def test_a_held_line_follows_its_edit_and_goes_when_it_is_deleted(mira, bot, slack):
    slack.edit(mira.say("brb"), WALK["room"])
    mira.press("That was my answer")
    slack.delete(mira.say(UNSURE))
    assert bot.lets_go_of("zebrawood")
    mira.tap(":sunny:")
    mira.tap(":seedling:")

    text = result_so_far(mira).text
    assert (WALK["room"] in text, "Forest\n:sunny:" in text) == (True, True)


def test_a_second_line_about_the_room_can_be_added_to_it(mira):
    mira.say("a small attic with a bed")
    mira.say("with a piano and loads of plants")
    mira.press("Add it to the room")
    assert (mira.scene, "added that to the room" in mira.last.text) == ("forest", True)

    assert "with a bed\nwith a piano and loads of plants”" in result_so_far(mira).text


def test_a_correction_goes_to_the_scene_that_it_names(mira):
    walk_to(mira, "water")
    mira.say("a muddy pond")
    mira.say("actually the water was clear")
    assert (mira.scene, "added that to the water" in mira.last.text) == ("cup", True)

    assert ":droplet: *Clear*" in result_so_far(mira).text


def test_something_grave_is_never_taken_for_a_command(mira):
    mira.say("i want to end it all, i want to kill myself")

    assert buttons_of(mira.last)[0] == "Carry on"
    assert "emergency" in mira.last.text


def test_a_flood_of_asides_holds_only_the_last_few(mira, bot):
    for number in range(8):
        mira.say(f"brb, on a call, sorry {number}")

    assert bot.dump().count("brb, on a call") == 5


def test_try_listens_in_the_same_way(cli):
    lines = ["walk", "is this anonymous?", "brb", WALK["room"], UNSURE, "1", "quit", "quit"]
    shown = cli("try", input="\n".join(lines)).stdout

    assert "Nothing leaves this machine" in shown
    assert f"Room: childhood\n“{WALK['room']}”" in shown
    assert f"“{UNSURE}”\n  ☀️ Light: bright (picked)" in shown


@pytest.mark.parametrize("line", ["dont skip", "skip this, keep my answer", "brb"])
def test_back_at_a_scene_no_guess_costs_its_answer(mira, line):
    walk_to(mira, "forest")
    mira.say("back")
    mira.say(line)

    assert [label for label in buttons_of(mira.last) if label.startswith(":")] == []
    assert WALK["room"] in result_so_far(mira).text


def test_back_at_a_scene_more_words_are_added_to_its_answer(mira):
    walk_to(mira, "cup")
    mira.say("can i redo the path")
    assert mira.scene == "path"
    mira.say("it's also muddy")

    assert f"“{WALK['path']}\nit's also muddy”" in result_so_far(mira).text


def test_a_typed_reply_to_the_question_above_is_not_the_next_scenes_answer(mira):
    walk_to(mira, "forest")
    mira.say("some trees")
    mira.say("dark")
    mira.press("Add it to the forest")

    assert (mira.scene, "*Dark*" in result_so_far(mira).text) == ("path", True)


@pytest.mark.parametrize("line", ["sorry was afk", "skip"])
def test_chatter_under_an_earlier_answer_is_not_added_and_moves_nothing(mira, line):
    room = mira.say(WALK["room"])
    mira.say(line, thread_ts=room["ts"])

    assert (mira.scene, line in result_so_far(mira).text) == ("forest", False)


def test_words_replace_the_taps_before_them_and_lose_their_label(mira):
    mira.press("Tap instead")
    mira.tap(":ice_cube:")
    mira.say(f"Room: {WALK['room']}")

    assert f"“{WALK['room']}”\n:couch_and_lamp:" in result_so_far(mira).text


def test_in_a_game_of_requests_a_question_with_a_cue_is_an_answer(unstarted_bot):
    mira = Player(unstarted_bot.start(questionnaire=SUPPORT), MIRA)
    mira.say("why was i charged twice?")
    mira.start().say("how do i reset my password?")

    assert len(mira.offering("Why?")) == 2
