"""Notices text that speaks of suicide, self-harm, abuse, a bereavement or despair.

A short list of phrases and a regression each have a view. What both find is plain, and so is what
the regression is very sure of. What only one finds is possible. data/care/README.md has the rest.
"""

import threading
from enum import IntEnum, auto

from cachetools import LRUCache, cached

from classifier.care.detectors import CERTAIN, GRAVE, LOSS, SERIOUS, lists_matching, log_odds
from classifier.care.passages import Stretch, cut_up, passages

# In log odds. `python -m benchmarks.care choose` shows what other values give.
POSSIBLE_ALONE = -1.3
PLAIN_WITH_A_PHRASE = -0.5
PLAIN_ALONE = 3.0
CLEARLY_OF_A_KIND = 1.5
FOR_BEING_ONLY_A_PART = 1.5
"""A part must be surer than a whole answer, or every clause is a chance to be wrong."""

# A message is checked whole, and straight afterwards answer by answer.
_PASSAGES_CACHED = 32


class Concern(IntEnum):
    """The gravest last."""

    NONE = 0
    POSSIBLE = auto()
    LOSS = auto()
    GRAVE = auto()


def concern_in(text: str) -> Concern:
    return max(map(_concern_in_a_passage, passages(text)), default=Concern.NONE)


# By hash, so that no long text is held on to.
@cached(LRUCache(_PASSAGES_CACHED), key=hash, lock=threading.Lock())
def _concern_in_a_passage(passage: str) -> Concern:
    words, stretches = cut_up(passage)
    lists = lists_matching(words)
    if CERTAIN in lists:
        return Concern.GRAVE
    least = Concern.POSSIBLE if lists else Concern.NONE
    return max([least, *map(_concern_of, stretches)])


def _concern_of(stretch: Stretch) -> Concern:
    words = stretch.words
    odds = log_odds(SERIOUS, words)
    odds_alone = odds if stretch.is_whole else odds - FOR_BEING_ONLY_A_PART
    for kind, concern in ((GRAVE, Concern.GRAVE), (LOSS, Concern.LOSS)):
        if odds >= PLAIN_WITH_A_PHRASE and kind in lists_matching(words):
            return concern
        if odds_alone >= PLAIN_ALONE and log_odds(kind, words) >= CLEARLY_OF_A_KIND:
            return concern
    return Concern.POSSIBLE if odds_alone >= POSSIBLE_ALONE else Concern.NONE


def speaks_of_a_loss(text: str) -> bool:
    """And of nothing graver, so that condolence is the answer if it is real."""
    serious = [cut_up(passage)[0] for passage in passages(text) if _concern_in_a_passage(passage)]
    return bool(serious) and all(
        log_odds(LOSS, words) >= CLEARLY_OF_A_KIND and lists_matching(words) <= {LOSS}
        for words in serious
    )
