"""Nothing that the benchmarks score is in what the models learn from, however short it is."""

from pathlib import Path

import pytest

from benchmarks.care import DATA, ORDINARY_SETS, texts_of, training_rows
from benchmarks.common import fresh_analyzer, labelled
from classifier.games.samples import starter_samples
from classifier.words import plain_words

SCORED_SETS = (
    *ORDINARY_SETS,
    "untidy",
    "passages",
    "sealed-passages",
    "dev-care",
    "care-sealed",
    "care-held-out",
)


def wording(text):
    """Capitals and punctuation do not make it another text."""
    return " ".join(plain_words(text)) or text


@pytest.fixture(scope="module")
def scored():
    texts = texts_of(*(DATA / f"{name}.jsonl" for name in SCORED_SETS))
    return set(map(wording, [*texts, *(DATA / "off-topic.txt").read_text("utf-8").splitlines()]))


def test_no_scored_text_is_a_starter_answer_other_talk_or_a_care_example(scored):
    leaks = [row["voice"] for row in training_rows() if wording(row["text"]) in scored]

    assert leaks == []


def test_no_sealed_answer_to_the_cube_is_one_of_its_starter_answers():
    starter = starter_samples(fresh_analyzer(game=Path("cube")).questionnaire)
    sealed = {wording(sample.text) for sample in labelled("sealed-cube")}

    assert [sample.text for sample in starter if wording(sample.text) in sealed] == []


def test_no_scored_text_is_a_cue_of_several_words(analyzer, scored):
    """A cue of one word is vocabulary: "rusty" is a cue, and also somebody's whole answer."""
    categories = [category for *_, category in analyzer.questionnaire.categories()]
    cues = {wording(cue) for category in categories for cue in (*category.cues, *category.hints)}

    assert [cue for cue in cues & scored if " " in cue] == []
