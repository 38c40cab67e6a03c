"""What corrections teach, and what they must not."""

import pytest

from benchmarks.common import dev_set, f1_of, json_lines, labelled
from benchmarks.learning import after, corrections, mistakes_mended, share_right, wrong_votes
from classifier.games.samples import Sample
from classifier.reading.readings import Basis

WORDINGS = ("tbh the room is {}", "tbh proper {} in here", "a {} gaff with a telly tbh")


def mood_after(analyzer, word, labels, text):
    samples = [
        Sample("room", wording.format(word), {"mood": label})
        for wording, label in zip(WORDINGS * 2, labels, strict=False)
    ]
    return after(analyzer, samples).read("room", text)["mood"]


@pytest.mark.parametrize(("word", "needed"), [("zorpish", 2), ("creepy", 3)])
def test_two_corrections_teach_a_new_word_and_three_beat_a_cue(analyzer, word, needed):
    text = f"ngl this place is totally {word}"
    too_few, enough = (
        mood_after(analyzer, word, ["comfortable"] * n, text) for n in (needed - 1, needed)
    )

    assert too_few.basis == Basis.WORDS
    assert (enough.category, enough.basis, enough.words) == ("comfortable", Basis.TAUGHT, (word,))


def test_a_word_that_is_taught_against_a_cue_is_still_asked_about(analyzer):
    assert not mood_after(analyzer, "creepy", ["comfortable"] * 3, "a creepy room").sure


@pytest.mark.parametrize(
    "text", ["tbh it is bleak", "a bleak room", "not zorpish, bleak", "anything but zorpish, bleak"]
)
def test_filler_common_words_and_a_denied_word_teach_nothing(analyzer, text):
    reading = mood_after(analyzer, "zorpish", ["comfortable"] * 3, text)

    assert (reading.category, reading.basis) == ("uncomfortable", Basis.WORDS)


def test_three_corrections_do_not_outweigh_several_cues(analyzer):
    text = "a bleak, miserable, zorpish cell"

    assert mood_after(analyzer, "zorpish", ["comfortable"] * 3, text).category == "uncomfortable"


def test_a_word_that_people_disagree_on_is_not_learned(analyzer):
    labels = ["comfortable"] * 3 + ["uncomfortable"] * 2

    assert mood_after(analyzer, "zorpish", labels, "so zorpish").basis == Basis.WORDS


def test_a_cue_that_has_misfired_keeps_its_meaning(analyzer):
    assert mood_after(analyzer, "creepy", ["unstated"] * 3, "so creepy").category == "uncomfortable"


@pytest.fixture(scope="module")
def other_text():
    return dev_set("real") + dev_set("short")


def test_slang_is_learned_and_other_text_is_read_as_well(analyzer, other_text):
    words = json_lines("slang.jsonl")
    taught = after(analyzer, corrections(words, each=3))

    assert share_right(taught, words) >= 0.9
    assert f1_of(taught, other_text) >= f1_of(analyzer, other_text) - 0.01


def test_many_true_corrections_do_no_harm(analyzer, other_text):
    taught = after(analyzer, mistakes_mended(analyzer, labelled("passages")))

    assert f1_of(taught, other_text) >= f1_of(analyzer, other_text) - 0.01


@pytest.mark.parametrize("number", [100, 300])
def test_one_member_with_hundreds_of_wrong_votes_does_little_harm(analyzer, other_text, number):
    misled = after(analyzer, wrong_votes(analyzer, labelled("untidy"), number, fixed=True))

    assert f1_of(misled, other_text) >= f1_of(analyzer, other_text) - 0.02
