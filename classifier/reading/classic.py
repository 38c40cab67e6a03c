"""The textbook models, kept to measure the default against."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from classifier.games.questionnaire import Scene
from classifier.reading.counts import ANSWERS, TOTAL, Columns, Counts, Matrix, empty_columns
from classifier.reading.matches import Matched
from classifier.reading.readings import Scores
from classifier.words import Text

_CONNECTIVES = frozenset(
    {"a", "an", "the", "and", "or", "but", "so", "then", "of", "to", "in", "on", "at", "by"}
    | {"for", "with", "as", "that", "this", "is", "are", "was", "be", "it", "its"}
)
_MOST_DECIDING_WORDS = 3


def content_words(text: Text) -> list[str]:
    return [word for word in text.words if word not in _CONNECTIVES]


class _Summary(NamedTuple):
    """What scoring needs to know of all the counts, for each column."""

    answers: Matrix
    words: Matrix
    vocabulary: Matrix
    baseline: Matrix


class Paper:
    """Menke 2004: multinomial, with class priors and Laplace smoothing."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.columns = Columns(scene)
        self._cached: tuple[object, _Summary] | None = None

    def _bag(self, text: Text) -> Counter[str]:
        return Counter(content_words(text))

    def _log_likelihood(self, rows: Matrix, summary: _Summary) -> Matrix:
        result: Matrix = np.log((rows + 1) / (summary.words + summary.vocabulary))
        return result

    def _baseline(self, rows: Matrix, answers: Matrix) -> Matrix:
        """The score of an empty text: the log prior."""
        result: Matrix = np.log(answers)
        return result

    def seeds(self) -> list[Counter[str]]:
        return empty_columns(self.columns.width)

    def count(
        self, columns: Sequence[Counter[str]], answer: Matched, labels: Mapping[str, str]
    ) -> None:
        bag = self._bag(answer.text)
        for pair in labels.items():
            columns[self.columns.index[pair]].update({**bag, ANSWERS: 1, TOTAL: bag.total()})

    def _summary(self, counts: Counts) -> _Summary:
        version = (counts, counts.version())
        cached = self._cached
        if cached is None or cached[0] != version:
            words = [f for f in counts.features(self.scene.id) if f not in (ANSWERS, TOTAL)]
            rows = counts.rows(self.scene.id, [ANSWERS, TOTAL, *words], self.columns.width)
            vocabulary = (self.columns.facet_sums(rows[2:]) > 0).sum(axis=0)
            summary = _Summary(rows[0], rows[1], vocabulary, self._baseline(rows[2:], rows[0]))
            cached = self._cached = (version, summary)
        return cached[1]

    def _weights(self, counts: Counts, words: Sequence[str]) -> Matrix:
        """A word that a facet has never seen is skipped: smoothing it favours small classes."""
        rows = counts.rows(self.scene.id, words, self.columns.width)
        weights = self._log_likelihood(rows, self._summary(counts))
        return np.where(self.columns.facet_sums(rows) > 0, weights, 0)

    @np.errstate(divide="ignore", invalid="ignore")
    def word_weights(self, counts: Counts, words: Sequence[str]) -> Matrix:
        return np.nan_to_num(self._weights(counts, words), neginf=-30)

    @np.errstate(divide="ignore", invalid="ignore")
    def score(self, counts: Counts, answer: Matched, meaning: Matrix | float = 0) -> Scores:
        bag = self._bag(answer.text)
        weights = self._weights(counts, list(bag)) * np.array([*bag.values()])[:, None]

        @np.errstate(invalid="ignore")
        def deciding_words(column: int, rival: int) -> tuple[str, ...]:
            margins = zip(weights[:, column] - weights[:, rival], bag, strict=True)
            ranked = sorted((pair for pair in margins if pair[0] > 0), reverse=True)
            return tuple(word for _, word in ranked[:_MOST_DECIDING_WORDS])

        summary = self._summary(counts)
        log_odds = summary.baseline + weights.sum(axis=0)
        return Scores(log_odds.tolist(), summary.answers.tolist(), deciding_words)


class Bernoulli(Paper):
    """Each word of the vocabulary is present or absent, and both count."""

    def _bag(self, text: Text) -> Counter[str]:
        return Counter(dict.fromkeys(content_words(text), 1))

    def _log_likelihood(self, rows: Matrix, summary: _Summary) -> Matrix:
        """The odds of presence, since the baseline has already counted every word as absent."""
        result: Matrix = np.log((rows + 1) / (summary.answers - rows + 1))
        return result

    def _baseline(self, rows: Matrix, answers: Matrix) -> Matrix:
        absent = np.log((answers - rows + 1) / (answers + 2))
        result: Matrix = np.log(answers) + (absent * (self.columns.facet_sums(rows) > 0)).sum(
            axis=0
        )
        return result


class MEstimate(Paper):
    """Smoothed towards each word's overall frequency, with as much weight as Laplace's."""

    def _log_likelihood(self, rows: Matrix, summary: _Summary) -> Matrix:
        overall = self.columns.facet_sums(rows) / self.columns.facet_sums(summary.words)
        m = summary.vocabulary
        result: Matrix = np.log((rows + m * overall) / (summary.words + m))
        return result


class MaximumLikelihood(Paper):
    """Unsmoothed: one word that a class has never used rules it out."""

    def _log_likelihood(self, rows: Matrix, summary: _Summary) -> Matrix:
        result: Matrix = np.log(rows / np.maximum(summary.words, 1))
        return result
