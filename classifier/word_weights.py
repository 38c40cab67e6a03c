"""Naive Bayes on an answer's words: how far each points to each label."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain

import numpy as np

from classifier import features, numbers
from classifier.counts import TOTAL, Columns, Counts, Matrix
from classifier.kept_counts import KeptCounts
from classifier.words import Clause, Word


class WordWeights:
    def __init__(self, scope: str, columns: Columns, smoothing: float) -> None:
        self._scope = scope
        self._columns = columns
        self._smoothing = smoothing

    def of_features(self, counts: Counts, names: Sequence[str]) -> Matrix:
        return self._ratios(counts.rows(self._scope, [TOTAL, *names], self._columns.width))

    def of_answer(self, counts: KeptCounts, clauses: list[Clause]) -> tuple[Matrix, Matrix]:
        """A row of weights for each word, and for each label its most loyal word's loyalty.

        A word or pair that is repeated counts once, at its last place.
        """
        keys: list[Word | str] = [*chain.from_iterable(clauses), *features.pairs(clauses)]
        last_places = dict(zip(keys, range(len(keys)), strict=True))
        once: list[Word | str] = [features.NONE] * len(keys)
        for key, place in last_places.items():
            once[place] = key
        rows = counts.table((self._scope, "words"), once, partial(self._work_out, counts.unkept()))
        width = self._columns.width
        words, pairs = rows.reshape(2, len(keys) // 2, 2 * width)
        return words[:, :width] + pairs[:, :width], np.maximum.reduce(words[:, width:], initial=0)

    def _work_out(self, counts: Counts, keys: list[Word | str]) -> Matrix:
        """For each word, with its beginning, or pair: its weights and then its loyalties."""
        words = {i: key for i, key in enumerate(keys) if isinstance(key, Word)}
        names = [features.itself(key) if isinstance(key, Word) else key for key in keys]
        beginnings = map(features.beginning, words.values())
        rows = counts.rows(self._scope, [TOTAL, *names, *beginnings], self._columns.width)
        ratios = self._ratios(rows)
        weights = numbers.WORD_OR_PAIR_SHARE * ratios[: len(keys)]
        weights[list(words)] += numbers.BEGINNING_SHARE * ratios[len(keys) :]
        return np.hstack([weights, self._loyalties(rows[1 : len(keys) + 1])])

    def _ratios(self, rows: Matrix) -> Matrix:
        """Each feature's log likelihood ratio of each label to `unstated`. Unseen ones weigh 0.

        The first row holds the totals.
        """
        totals = rows[0] + numbers.EMPTY_COLUMN
        sums = self._columns.facet_sums
        rates = rows[1:] * (sums(totals) / totals) + self._smoothing
        # A feature that is spread over many labels says less: +.02 accuracy with 77 of them.
        focus = np.sqrt(sums(rates * rates)) / sums(rates)
        ratios: Matrix = focus * np.log(rates / rates[:, self._columns.unstated])
        return ratios

    def _loyalties(self, rows: Matrix) -> Matrix:
        """A word is loyal to a label if it has been seen with no other, as a new word is."""
        only = np.where(rows == self._columns.facet_sums(rows), rows, 0)
        loyalties: Matrix = np.log1p(np.clip(only, 0, numbers.HINT_ANSWERS))
        return loyalties


def strongest_clause_and_whole(clauses: list[Clause], by_word: Matrix) -> tuple[Matrix, Matrix]:
    """Sums of word weights, damped by length because words are not independent."""
    lengths = [len(clause) for clause in clauses]
    sums = np.add.reduceat(by_word, [0, *accumulate(lengths[:-1])])
    damping = np.array([length**0.25 for length in lengths])
    strongest = np.maximum.reduce(sums / damping[:, None])
    return strongest, np.add.reduce(sums) / math.sqrt(len(by_word))
