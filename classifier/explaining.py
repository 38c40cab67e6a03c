"""The words that decided a reading, from the same evidence that scored it."""

from collections.abc import Mapping

import numpy as np

from classifier.counts import Columns, Matrix
from classifier.signs import Signs
from classifier.words import Clause

_MOST_SHOWN = 4


def deciding_words(
    columns: Columns,
    clauses: list[Clause],
    signs: Mapping[str, Signs],
    by_word: Matrix,
    column: int,
    rival: int,
) -> tuple[str, ...]:
    """The category's cues if it has any, and otherwise the words that most favoured it."""
    facet, category = columns.labels[column]
    own = [sign for sign in (*signs[facet].cues, *signs[facet].hints) if sign.category == category]
    spans = [(sign.start, sign.stop) for sign in own]
    if not spans:
        leads = by_word[:, column] - np.maximum(by_word[:, rival], 0)
        best = np.argsort(-leads, kind="stable")[:_MOST_SHOWN].tolist()
        spans = [(i, i + 1) for i in best if leads[i] > 0 and leads[i] >= leads[best[0]] / 2]
    return _phrases(clauses, spans[:_MOST_SHOWN])


def _phrases(clauses: list[Clause], spans: list[tuple[int, int]]) -> tuple[str, ...]:
    """The words in these spans, with any negation. Neighbours in a clause make one phrase."""
    words = [(number, word) for number, clause in enumerate(clauses) for word in clause]
    chosen: set[int] = set()
    for start, stop in spans:
        while words[start][1].negated:
            start -= 1
        chosen.update(range(start, stop))
    phrases: list[str] = []
    for place in sorted(chosen):
        clause, word = words[place]
        if place - 1 in chosen and words[place - 1][0] == clause:
            phrases[-1] += f" {word.written}"
        else:
            phrases.append(word.written)
    return tuple(dict.fromkeys(phrases))
