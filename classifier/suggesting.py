"""Suggests a word to teach, after a reader has corrected a reading."""

from classifier.analyzer import Analyzer
from classifier.words import NEGATORS, clauses

_SHORTEST = 4


def deciding_word(
    analyzer: Analyzer, scene: str, text: str, facet: str, category: str
) -> str | None:
    """The word of the text that would have decided it as a cue, if there is a good one."""
    words = [
        word.written
        for clause in clauses(text)
        for word in clause
        if len(word.written) >= _SHORTEST and not word.negated and word.stem not in NEGATORS
    ]
    unknown = [word for word in words if analyzer.topic(word).known_share == 0]
    return max(unknown, key=len, default=None)
