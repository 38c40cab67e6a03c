import pytest

from benchmarks.listening import ASKED, HARMED, TAKEN, UNDERSTOOD, fates
from classifier.games.files import DATA
from classifier.reading.intents import Intent
from classifier.reading.listening import listen, listen_in_walk


def test_asides_leave_a_walk_unharmed_and_few_answers_need_a_tap(analyzer):
    shares = fates(analyzer, "sealed-walk-lines")

    assert shares["aside"][HARMED] <= 0.15
    assert shares["answer"][TAKEN] >= 0.88
    assert min(shares[kind][UNDERSTOOD] for kind in ("question", "command")) > 0.5
    assert fates(analyzer, "dev-real-more")["answer"][ASKED] <= 0.12


@pytest.mark.parametrize("word", ["skip", "back", "stop", "start", "help"])
def test_the_manuals_words_are_sure_at_every_scene(analyzer, word):
    scenes = analyzer.questionnaire.scenes
    guesses = {listen_in_walk(analyzer, word, scene, told=[]) for scene in scenes}

    assert guesses == {listen(analyzer, word)} == {(word, True, None)}


def test_every_file_of_lines_is_an_intent():
    assert {path.stem for path in (DATA / "lines").glob("*.txt")} == set(Intent)
