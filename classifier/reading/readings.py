"""What one answer says about one facet, and which readings are worth asking the player about."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from classifier.games.questionnaire import UNSTATED

SURE = 0.81
"""The least confidence at which sure readings of real text are nine in ten right."""
MOST_WHEN_UNSURE = 0.8
"""The most confidence for text that may be off the subject, or for a label with few answers."""
# Most facets of most answers are unstated, so only a close call is worth a reader's time.
_DOUBTFUL_SILENCE = 0.6

MOST_IN_A_SCENE = 2
MOST_IN_A_WALK = 8
MOST_OF_A_WHOLE = 4
# In mistakes mended. About the least that keeps a walk of brief answers under four taps, in
# benchmarks/asking.py.
_GAIN_WORTH_A_TAP = 0.35
# No tap is saved for later in place of one that gains this much.
_GAIN_ALWAYS_WORTH_A_TAP = 0.7


class Scores(NamedTuple):
    """What a model makes of an answer, with a value for each label of each facet."""

    log_odds: list[float]
    """Up to a constant for each facet."""
    answers: list[float]
    """How many answers each label has been learned from."""
    deciding_words: Callable[[int, int], tuple[str, ...]]
    """The words that most favoured one label over another, from the same weights."""


def probabilities(log_odds: Sequence[float]) -> list[float]:
    """Softmax. When every label has been ruled out, none has any probability."""
    highest = max(log_odds)
    if highest == -math.inf:
        return [0.0] * len(log_odds)
    odds = [math.exp(value - highest) for value in log_odds]
    total = sum(odds)
    return [value / total for value in odds]


class Basis(StrEnum):
    WORDS = "words"
    TAUGHT = "taught"
    """From a word that this workspace's corrections, or one of its readers, have taught."""
    PICKED = "picked"
    """Chosen from the form's multiple choice."""
    RECALLED = "recalled"
    """The same text has been labelled before."""


@dataclass(frozen=True)
class Reading:
    category: str
    confidence: float
    sure: bool
    basis: Basis = Basis.WORDS
    rivals: tuple[str, ...] = ()
    """The other labels, likeliest first."""
    words: tuple[str, ...] = ()
    """The words that decided it, when they were asked for."""

    @property
    def claimed(self) -> bool:
        return self.category != UNSTATED

    @property
    def is_from_its_words(self) -> bool:
        return self.basis in (Basis.WORDS, Basis.TAUGHT)

    @property
    def doubtful(self) -> bool:
        return not self.sure and (self.claimed or self.confidence < _DOUBTFUL_SILENCE)


def ask_in_walk(
    readings: Mapping[str, Reading], asked_so_far: int, scenes_left: int, asked_here: int = 0
) -> list[str]:
    """The facets of the scene just answered to ask about, best first.

    `scenes_left` counts the scenes after this one. The fewer taps there are to spare for each of
    them, the more a tap must gain.
    """
    nothing_read = not any(reading.claimed for reading in readings.values())
    asked: list[str] = []
    for facet in _open_questions(readings)[: MOST_IN_A_SCENE - asked_here]:
        taps_left = MOST_IN_A_WALK - asked_so_far - len(asked)
        if taps_left <= 0:
            break
        # A scene that has no paragraph yet is always worth one.
        is_owed = nothing_read and not asked
        if is_owed or _gain(readings[facet]) >= _gain_needed(taps_left, scenes_left):
            asked.append(facet)
    return asked


def ask_of_whole(readings_by_scene: Mapping[str, Mapping[str, Reading]]) -> list[tuple[str, str]]:
    """The scenes and facets of a result that was sent whole to ask about, best first."""
    gains = {
        (scene, facet): _gain(readings[facet])
        for scene, readings in readings_by_scene.items()
        for facet in _open_questions(readings)
    }
    return sorted(gains, key=gains.__getitem__, reverse=True)[:MOST_OF_A_WHOLE]


def _open_questions(readings: Mapping[str, Reading]) -> list[str]:
    """The scene's doubtful and silent facets that are likeliest to be mistakes."""
    facets = [
        facet
        for facet, reading in readings.items()
        if not reading.sure or (reading.is_from_its_words and not reading.claimed)
    ]
    return sorted(facets, key=lambda facet: -_gain(readings[facet]))[:MOST_IN_A_SCENE]


def _gain(reading: Reading) -> float:
    """How many mistakes a tap is expected to mend, as measured on real text.

    A wrong claim is often two, since the right category is missed as well. Silence is seldom
    wrong unless it is a close call.
    """
    doubt = 1 - reading.confidence
    return 1.7 * doubt if reading.claimed else 3 * doubt**2


def _gain_needed(taps_left: int, scenes_left: int) -> float:
    shortage = max(scenes_left / taps_left, 1)
    return min(_GAIN_WORTH_A_TAP * shortage, _GAIN_ALWAYS_WORTH_A_TAP)
