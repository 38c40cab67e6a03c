"""Notices text that speaks of suicide, self-harm, abuse, a bereavement or despair.

A short list of phrases and a regression each have a view. What both find is plain, and so is what
the regression is very sure of. What only one finds is possible. data/care/README.md has the rest.
"""

from enum import IntEnum, auto

from classifier.care.phrases import has_phrase
from classifier.care.weights import GRAVE, LOSS, SERIOUS, log_odds
from classifier.care.words import Stretch, stretches

# In log odds. `python -m benchmarks.care choose` shows what other values give.
POSSIBLE_ALONE = -1.25
PLAIN_WITH_A_PHRASE = -0.5
PLAIN_ALONE = 3.0
CLEARLY_OF_A_KIND = 1.5
FOR_BEING_ONLY_A_PART = 1.5
"""A part must be surer than a whole answer, or every clause is a chance to be wrong."""


class Concern(IntEnum):
    """The gravest last."""

    NONE = 0
    POSSIBLE = auto()
    LOSS = auto()
    GRAVE = auto()


def concern_in(text: str) -> Concern:
    return max(map(_concern_of, stretches(text)), default=Concern.NONE)


def _concern_of(stretch: Stretch) -> Concern:
    words = stretch.words
    if has_phrase("certain", words):
        return Concern.GRAVE
    odds = log_odds(SERIOUS, words)
    odds_alone = odds if stretch.is_whole else odds - FOR_BEING_ONLY_A_PART
    for kind, concern in ((GRAVE, Concern.GRAVE), (LOSS, Concern.LOSS)):
        if odds >= PLAIN_WITH_A_PHRASE and has_phrase(kind, words):
            return concern
        if odds_alone >= PLAIN_ALONE and log_odds(kind, words) >= CLEARLY_OF_A_KIND:
            return concern
    if odds_alone >= POSSIBLE_ALONE or any(has_phrase(x, words) for x in (GRAVE, LOSS, "low")):
        return Concern.POSSIBLE
    return Concern.NONE


def speaks_of_a_loss(text: str) -> bool:
    """And of nothing graver, so that condolence is the answer if it is real."""
    serious = [stretch.words for stretch in stretches(text) if _concern_of(stretch)]
    return bool(serious) and all(log_odds(LOSS, words) >= CLEARLY_OF_A_KIND for words in serious)
