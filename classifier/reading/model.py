"""What every model does for one scene, and the arithmetic that they share."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from classifier.games.samples import TaughtCue
from classifier.reading.counts import Columns, Counts, KeptCounts, Matrix, Tally
from classifier.words import Text


class Scores(NamedTuple):
    log_odds: Matrix
    """One for each column, up to a constant for each facet."""
    deciding_words: Callable[[int, int], tuple[str, ...]]
    """The words that most favoured one column over another, from the same weights."""


class SceneModel(Protocol):
    columns: Columns

    def learn(self, tally: Tally, text: Text, labels: Mapping[str, str], sign: int) -> None:
        """Add a labelled answer, or with a sign of -1 take exactly that away."""

    def score(self, counts: KeptCounts, text: Text, taught: Sequence[TaughtCue] = ()) -> Scores: ...

    def word_weights(self, counts: Counts, words: Sequence[str]) -> Matrix:
        """How strongly each single word points to each column."""


def probabilities(log_odds: Sequence[float]) -> list[float]:
    """Softmax. When every label has been ruled out, none has any probability."""
    highest = max(log_odds)
    if highest == -math.inf:
        return [0.0] * len(log_odds)
    odds = [math.exp(value - highest) for value in log_odds]
    total = sum(odds)
    return [value / total for value in odds]
