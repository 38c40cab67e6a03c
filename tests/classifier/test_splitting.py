import random
from collections import Counter

import pytest

from benchmarks.common import is_split_right, json_lines
from classifier.splitting import MAX_CHARACTERS, Splitter, TooLong
from classifier.words import plain_words


def cases(name):
    return json_lines(f"{name}-submissions.jsonl")


@pytest.fixture(scope="module")
def splitter(analyzer):
    return Splitter(analyzer)


@pytest.mark.parametrize("case", cases("dev"), ids=lambda case: case["layout"])
def test_each_layout_is_split_right(splitter, case):
    assert is_split_right(case, splitter.split(case["text"]).answers)


def test_most_other_submissions_are_split_right(splitter):
    assert (
        sum(is_split_right(case, splitter.split(case["text"]).answers) for case in cases("more"))
        >= 114
    )


@pytest.mark.parametrize(
    ("text", "scene"),
    [
        ("a little brook, I hop over it", "water"),
        ("Forrest: dark", "forest"),
        ("KEY - rusty", "key"),
    ],
)
def test_a_lone_answer_finds_its_scene(splitter, text, scene):
    assert list(splitter.split(text).answers) == [scene]


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("Bear: huge grizzly\nAction: I run away", {"bear": "huge grizzly\nI run away"}),
        ("Cup:\nMaterial: gold\nReaction: take it", {"cup": "gold\ntake it"}),
        ("Forest: dark\n\nBob:\nKey: rusty", {"forest": "dark", "key": "rusty"}),
    ],
)
def test_a_sub_label_stays_with_its_scene_and_a_bare_name_is_no_answer(splitter, text, answers):
    assert splitter.split(text).answers == answers


def test_an_emoji_is_not_a_label(splitter):
    text = "dark and tall :bear: :key:"

    assert splitter.split(f"Forest: {text}").answers == {"forest": text}


def test_the_limit_is_exact(splitter):
    text = "Forest: " + "dark " * MAX_CHARACTERS
    assert list(splitter.split(text[:MAX_CHARACTERS]).answers) == ["forest"]

    with pytest.raises(TooLong, match="40,000"):
        splitter.split(text[: MAX_CHARACTERS + 1])


@pytest.mark.parametrize("seed", range(4))
def test_it_never_crashes_invents_text_or_gives_the_same_text_to_two_scenes(splitter, seed):
    chance = random.Random(seed)
    lines = [line for case in cases("dev") for line in case["text"].splitlines()]
    noise = [*"\n\n\r\t:.?*_>([)]-•=|#\u2028\u200b🐻", "1. ", "Q: ", "Room: ", "\n\n", " then "]
    for _ in range(60):
        pieces = []
        for line in chance.choices(lines, k=chance.randint(1, 12)):
            words = line.split(" ")
            # Marked, so that each can be traced to one place in the text.
            words.insert(chance.randint(0, len(words)), f"mark{len(pieces)}x")
            pieces += [" ".join(words), " ", *chance.choices(noise, k=2), " "]
        text = "".join(pieces)

        given = Counter(plain_words(" ".join(splitter.split(text).answers.values())))
        assert given - Counter(plain_words(text)) == Counter()
