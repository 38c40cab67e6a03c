"""How serious some words sound, and of what: logistic regressions, fitted by `benchmarks.care`."""

from collections import defaultdict
from functools import cache, lru_cache
from itertools import pairwise

import msgspec

from classifier.care.words import FOLDER, groups
from classifier.words import WORDS_KEPT

WEIGHTS_FILE = FOLDER / "weights.json"
SERIOUS, GRAVE, LOSS = "serious", "grave", "loss"
"""The regressions. The last two say what kind of thing it is, if it is serious at all."""
BIAS = "(bias)"
_LETTERS_IN_A_PIECE = 4


def log_odds(regression: str, words: list[str]) -> float:
    weights = _weights()[regression]
    of_words = sum(_weight_of_word(regression, word) for word in dict.fromkeys(words))
    of_runs = sum(weights.get(feature, 0) for feature in features_of_runs(words))
    return weights[BIAS] + damping(words) * (of_words + of_runs)


def features_of_word(word: str) -> dict[str, float]:
    """The word, and its pieces, which carry over to other forms of it and to typos."""
    marked = f"<{word}>"
    starts = range(len(marked) - _LETTERS_IN_A_PIECE + 1)
    pieces = [f"~{marked[start : start + _LETTERS_IN_A_PIECE]}" for start in starts]
    return {word: 1.0} | {piece: len(pieces) ** -0.5 for piece in pieces}


def features_of_runs(words: list[str]) -> list[str]:
    """Neighbouring words, words with one between them, and the groups that any belong to."""
    pairs = [f"{one} {two}" for one, two in pairwise(words)]
    threes = list(zip(words, words[1:], words[2:], strict=False))
    groups_of = _groups_by_member()
    runs = (*words, *pairs, *map(" ".join, threes))
    named = [group for run in runs for group in groups_of.get(run, ())]
    return list(dict.fromkeys([*pairs, *(f"{one} _ {two}" for one, _, two in threes), *named]))


def damping(words: list[str]) -> float:
    """What each feature counts for: 1 among 15 words, and less among more, lest length tell."""
    return float((20 / (len(words) + 5)) ** 0.5)


@lru_cache(WORDS_KEPT)
def _weight_of_word(regression: str, word: str) -> float:
    weights = _weights()[regression]
    return sum(weights.get(name, 0) * value for name, value in features_of_word(word).items())


@cache
def _weights() -> dict[str, dict[str, float]]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, dict[str, float]])


@cache
def _groups_by_member() -> dict[str, list[str]]:
    by_member = defaultdict(list)
    for name, members in groups().items():
        for member in members:
            by_member[member].append(name)
    return dict(by_member)
