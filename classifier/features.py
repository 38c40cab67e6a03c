"""The features of an answer's words. The first character of each tells its kind."""

from classifier.words import Clause

WORD = "w"
BEGINNING = "b"
"""A word's first four letters, which survive most typos."""
PAIR = "p"
"""Two words in a row, which ties a word to what it describes: "small bird", "tall trees"."""
NONE = ""
"""Holds the place of a feature that a word lacks. It is never counted, so it weighs nothing."""
FOR_EACH_WORD = 3


def features_of(clauses: list[Clause]) -> list[str]:
    """For each word in turn: itself, its beginning, and its pair with the next word."""
    features: list[str] = []
    for clause in clauses:
        following = [word.stem for word in clause[1:]]
        for (written, stem, negated), next_stem in zip(clause, [*following, ""], strict=True):
            mark = "!" if negated else ""
            features += (
                f"{WORD}{mark}{stem}",
                f"{BEGINNING}{mark}{written[:4]}" if len(written) >= 4 else NONE,
                f"{PAIR}{mark}{stem} {next_stem}" if next_stem else NONE,
            )
    return features
