import pytest

from benchmarks.asking import asked_in_walk, played, walks_of
from classifier.reading.readings import Basis, Reading, ask_in_walk, ask_of_whole

SURE = Reading("some", 0.99, True)
SILENT = Reading("unstated", 0.95, True)


def doubtful(confidence):
    return Reading("some", confidence, False)


def test_a_scene_gets_two_questions_at_most_and_the_least_sure_comes_first():
    readings = {"a": doubtful(0.45), "b": SURE, "c": doubtful(0.3), "d": doubtful(0.4)}

    assert ask_in_walk(readings, asked_so_far=1, scenes_left=3) == ["c", "d"]


@pytest.mark.parametrize(("asked_so_far", "asked"), [(7, ["a"]), (8, []), (9, [])])
def test_a_walk_gets_eight_questions_at_most(asked_so_far, asked):
    assert ask_in_walk({"a": doubtful(0.3), "b": doubtful(0.4)}, asked_so_far, 0) == asked


def test_the_last_taps_are_saved_for_greater_doubt():
    readings = {"a": doubtful(0.6)}

    assert ask_in_walk(readings, asked_so_far=6, scenes_left=5) == []
    assert ask_in_walk(readings, asked_so_far=6, scenes_left=0) == ["a"]


def test_a_doubtful_claim_is_worth_more_than_a_silence_that_is_as_doubtful():
    readings = {"a": Reading("unstated", 0.75, False), "b": doubtful(0.75)}

    assert ask_in_walk(readings, asked_so_far=0, scenes_left=7) == ["b"]


def test_sure_silence_is_asked_about_only_where_nothing_was_read():
    assert ask_in_walk({"a": SURE, "b": SILENT}, asked_so_far=0, scenes_left=7) == []
    assert ask_in_walk({"a": SILENT, "b": SILENT}, asked_so_far=1, scenes_left=6) == ["a"]


@pytest.mark.parametrize("basis", [Basis.PICKED, Basis.RECALLED])
def test_what_a_person_has_settled_is_never_asked(basis):
    readings = {"a": Reading("unstated", 1.0, True, basis)}

    assert ask_in_walk(readings, 0, 0) == []
    assert ask_of_whole({"scene": readings}) == []


def test_a_whole_result_gets_four_questions_and_two_a_scene():
    scenes = {
        "one": {"a": doubtful(0.3), "b": doubtful(0.31), "c": doubtful(0.32)},
        "two": {"a": SURE, "b": SILENT},
        "three": {"a": doubtful(0.7), "b": Reading("unstated", 0.99, True)},
    }

    assert ask_of_whole(scenes) == [("one", "a"), ("one", "b"), ("three", "a"), ("two", "b")]


@pytest.mark.parametrize(("name", "least_f1", "most_taps"), [("real", 0.88, 8), ("chat", 0.94, 4)])
def test_a_truthful_player_mends_most_mistakes(analyzer, name, least_f1, most_taps):
    f1, taps = played(walks_of(analyzer, f"dev-{name}"), asked_in_walk, most=8)

    assert f1 >= least_f1
    assert taps <= most_taps
