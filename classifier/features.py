"""The features of a clause. The first character of each tells its kind."""

from collections.abc import Iterable
from itertools import pairwise

from classifier.cues import Match
from classifier.words import Clause

WORD = "w"
PAIR = "p"
"""Two words in a row, which ties a word to what it describes: "small bird", "tall trees"."""
BEGINNING = "b"
"""A word's first letters, which survive most typos."""
CUE = "c"
"""Some cue for this label, so that a rare cue shares what was learned from the common ones."""
TAUGHT = "t"

_BEGINNING_LENGTH = 4

Features = dict[str, tuple[int, int]]
"""Each feature, with the span of words that it came from."""


def word_features(clause: Clause) -> Features:
    features = {}
    for i, (written, stem, negated) in enumerate(clause):
        mark = "!" if negated else ""
        features[f"{WORD}{mark}{stem}"] = span = (i, i + 1)
        if len(written) >= _BEGINNING_LENGTH:
            features[f"{BEGINNING}{mark}{written[:_BEGINNING_LENGTH]}"] = span
    for i, (first, second) in enumerate(pairwise(clause)):
        features[f"{PAIR}{'!' if first.negated else ''}{first.stem} {second.stem}"] = (i, i + 2)
    return features


def cue_feature(facet: str, label: str, negated: bool = False) -> str:
    return f"{CUE}{'!' if negated else ''}{facet} {label}"


def cue_features(matches: Iterable[Match]) -> Features:
    return {cue_feature(m.facet, m.label, m.negated): (m.start, m.stop) for m in matches}
