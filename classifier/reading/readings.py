"""What one answer says about one facet, and which readings are worth asking the player about."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from classifier.games.questionnaire import UNSTATED
from classifier.reading import numbers
from classifier.reading.numbers import DOUBTFUL_SILENCE


class Basis(StrEnum):
    WORDS = "words"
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
    def doubtful(self) -> bool:
        return not self.sure and (self.claimed or self.confidence < DOUBTFUL_SILENCE)


MOST_IN_A_SCENE = 2
MOST_IN_A_WALK = 8
MOST_OF_A_WHOLE = 4


def ask_in_walk(readings: Mapping[str, Reading], asked_so_far: int, scenes_left: int) -> list[str]:
    """The facets of the scene just answered to ask about, best first.

    `scenes_left` counts the scenes after this one. The fewer taps there are to spare for each of
    them, the more doubt a facet needs to get one.
    """
    nothing_read = not any(reading.claimed for reading in readings.values())
    asked: list[str] = []
    for facet in _open_questions(readings):
        taps_left = MOST_IN_A_WALK - asked_so_far - len(asked)
        if taps_left <= 0:
            break
        # Silence alone is worth one tap in a walk, and one in a scene that has no paragraph yet.
        is_owed = not asked and (nothing_read or asked_so_far == 0) and not readings[facet].claimed
        if is_owed or 1 - readings[facet].confidence >= _doubt_needed(taps_left, scenes_left):
            asked.append(facet)
    return asked


def ask_of_whole(readings_by_scene: Mapping[str, Mapping[str, Reading]]) -> list[tuple[str, str]]:
    """The scenes and facets of a result that was sent whole to ask about, best first."""
    confidences = {
        (scene, facet): readings[facet].confidence
        for scene, readings in readings_by_scene.items()
        for facet in _open_questions(readings)
    }
    return sorted(confidences, key=confidences.__getitem__)[:MOST_OF_A_WHOLE]


def _open_questions(readings: Mapping[str, Reading]) -> list[str]:
    """The scene's doubtful and silent facets that are likeliest to be mistakes."""
    facets = [
        facet
        for facet, reading in readings.items()
        if not reading.sure or (reading.basis is Basis.WORDS and not reading.claimed)
    ]
    return sorted(facets, key=lambda facet: readings[facet].confidence)[:MOST_IN_A_SCENE]


def _doubt_needed(taps_left: int, scenes_left: int) -> float:
    shortage = max(scenes_left / taps_left, 1)
    return min(numbers.DOUBT_WORTH_A_TAP * shortage, numbers.DOUBT_ALWAYS_WORTH_A_TAP)
