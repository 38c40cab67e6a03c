"""A reading: what one answer says about one facet."""

from dataclasses import dataclass
from enum import StrEnum

from classifier.numbers import DOUBTFUL_SILENCE
from classifier.questionnaire import UNSTATED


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
