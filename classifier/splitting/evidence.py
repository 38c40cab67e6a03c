"""What the topic model makes of a text's segments. Each word is looked up once."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from classifier.reading.counts import Counts, Matrix
from classifier.reading.topics import Topics
from classifier.splitting import english
from classifier.splitting.tuning import Bar
from classifier.words import stem

_FUNCTION_STEMS = frozenset(map(stem, english.FUNCTION_WORDS))


class Weight(NamedTuple):
    log_odds: float
    words: int

    def reaches(self, bar: Bar) -> bool:
        return self.log_odds >= max(bar.in_all, bar.per_word * self.words)


class Evidence:
    def __init__(self, topics: Topics, counts: Counts, segments: Sequence[set[str]]) -> None:
        """`segments` holds each segment's stems."""
        rows = {root: row for row, root in enumerate(sorted(set().union(*segments)))}
        self._rows = [sorted(map(rows.__getitem__, stems)) for stems in segments]
        self._row_of = rows
        self._odds = topics.of_stems(counts, list(rows))
        self._is_content = np.array([word not in _FUNCTION_STEMS for word in rows], bool)

    def by_segment(self) -> Matrix:
        """How far each segment's words point to each scene, and last to other talk.

        Each is set against all the rest, because a word that any story might use ("suddenly") has
        good odds for every scene against other talk.
        """
        odds = np.column_stack([self._odds, np.zeros(len(self._odds))])
        chances = np.exp(odds)
        rest = (chances.sum(axis=1, keepdims=True) - chances) / self._odds.shape[1]
        telling = np.where(self._is_content[:, None], odds - np.log(rest), 0)
        # One running total serves every segment, which is far quicker than a sum for each.
        totals = np.cumsum(telling[[row for rows in self._rows for row in rows]], axis=0)
        totals = np.vstack([np.zeros(odds.shape[1]), totals])
        return np.diff(totals[[0, *accumulate(map(len, self._rows))]], axis=0)

    def odds(self, segments: Sequence[int]) -> Matrix:
        """The log odds for each scene of these segments, taken as one text."""
        odds: Matrix = self._odds[self._distinct(segments)].sum(axis=0)
        return odds

    def weight(self, answers: Mapping[int, Sequence[int]]) -> Weight:
        """`answers` has the positions of each scene's segments, by the scene's position."""
        cells = [(row, scene) for scene, each in answers.items() for row in self._distinct(each)]
        rows, scenes = [row for row, _ in cells], [scene for _, scene in cells]
        return Weight(float(self._odds[rows, scenes].sum()), len(cells))

    def odds_of_stem(self, root: str, scene: int) -> float:
        return float(self._odds[self._row_of[root], scene]) if root in self._row_of else 0.0

    def _distinct(self, segments: Sequence[int]) -> list[int]:
        return sorted({row for i in segments for row in self._rows[i]})
