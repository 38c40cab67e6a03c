from pathlib import Path

import pytest

from benchmarks.common import DATA, fresh_analyzer
from benchmarks.splitting import is_split_right, submissions
from classifier.splitting import Splitter
from classifier.splitting.verdict import Evidence
from tests.conftest import ROOT

DESERT = {
    "cube": "clear glass, the size of a car",
    "ladder": "wooden, propped on the cube",
    "horse": "grazing behind the cube",
    "flowers": "a few wilting ones by the ladder",
    "storm": "dark clouds, far from the cube",
}


@pytest.fixture(scope="module")
def cube_analyzer():
    return fresh_analyzer(game=Path("cube"))


@pytest.fixture(scope="module")
def cube(cube_analyzer):
    return Splitter(cube_analyzer)


@pytest.fixture(scope="module")
def beach():
    return Splitter(fresh_analyzer(game=ROOT / "docs" / "examples" / "beach.toml"))


@pytest.mark.parametrize(("name", "least"), [("cube", 41), ("cube-more", 70)])
def test_most_of_the_cubes_submissions_are_split_right(cube, name, least):
    cases = submissions(name)
    right = [case for case in cases if is_split_right(case, cube.split(case["text"]).answers)]

    assert len(right) >= least


def test_scenes_are_shared_only_where_all_the_answers_name_them(analyzer, cube_analyzer):
    assert Evidence(cube_analyzer, []).shared_scenes().all()
    assert not Evidence(analyzer, []).shared_scenes().any()


def test_a_shared_scene_is_answered_where_it_first_comes_up(cube):
    answers = {
        "cube": "There is a small glass cube.",
        "ladder": "A wooden ladder leans on the cube.",
        "flowers": "Around the cube grow many flowers.",
        "storm": "Far off the storm mutters to itself.",
    }

    assert cube.split(" ".join(answers.values())).answers == answers


@pytest.mark.parametrize("marker", ["", "{}. "])
def test_remarks_above_and_below_a_list_are_in_no_scene(cube, marker):
    lines = [marker.format(i) + answer for i, answer in enumerate(DESERT.values(), 1)]
    text = "\n".join(["Quick one before my meeting", *lines, "Catch you all at lunch"])

    assert cube.split(text).answers == DESERT


def test_a_shopping_list_with_a_few_shared_names_is_no_submission(cube):
    assert cube.split("- flowers\n- ladder\n- milk\n- stamps").answers == {}


def test_a_game_with_no_starter_answers_finds_an_unlabelled_answer(beach):
    assert beach.split("the sea is calm and blue").answers == {"sea": "the sea is calm and blue"}


def test_a_game_with_no_starter_answers_seldom_takes_chatter_for_answers(beach):
    lines = (DATA / "off-topic.txt").read_text("utf-8").splitlines()

    assert len([line for line in lines if beach.split(line).answers]) <= 3
