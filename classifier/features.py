"""The features of an answer's words. The first character of each tells its kind."""

from itertools import pairwise

from classifier.words import Clause, Word

_BEGINNING_LENGTH = 4
NONE = ""
"""Holds the place of a feature that a word lacks. It is never counted, so it weighs nothing."""


def itself(word: Word) -> str:
    return f"w{_mark(word)}{word.stem}"


def beginning(word: Word) -> str:
    """A word's first letters, which survive most typos."""
    if len(word.written) < _BEGINNING_LENGTH:
        return NONE
    return f"b{_mark(word)}{word.written[:_BEGINNING_LENGTH]}"


def pairs(clauses: list[Clause]) -> list[str]:
    """Each word with the next, which ties it to what it describes: "small bird", "tall trees"."""
    features = []
    for clause in clauses:
        features += [
            f"p!{word.stem} {then.stem}" if word.negated else f"p{word.stem} {then.stem}"
            for word, then in pairwise(clause)
        ]
        features.append(NONE)
    return features


def distinct_features(clauses: list[Clause]) -> list[str]:
    words = [word for clause in clauses for word in clause]
    features = dict.fromkeys([*map(itself, words), *map(beginning, words), *pairs(clauses)])
    return [feature for feature in features if feature != NONE]


def _mark(word: Word) -> str:
    return "!" if word.negated else ""
