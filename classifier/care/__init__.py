"""Notices text that speaks of suicide, self-harm, abuse or a bereavement.

What it looks for is data: classifier/data/care/README.md explains the rules and the weights.
"""

import threading

from cachetools import LRUCache, cached

from classifier.care.rules import Concern, load_rules
from classifier.care.signs import verdict_on
from classifier.care.vocabulary import parts_of
from classifier.care.weights import concerns_by_weight

__all__ = ["Concern", "concern_in"]

# A message is checked whole, and straight afterwards answer by answer.
_PASSAGES_KEPT = 32


def concern_in(text: str) -> Concern | None:
    """The gravest thing that the text speaks of, if it speaks of any."""
    concerns = {concern for part in parts_of(text) for concern in _concerns_in_a_passage(part)}
    return next((concern for concern in Concern if concern in concerns), None)


# By hash, so that no text is held on to.
@cached(LRUCache(_PASSAGES_KEPT), key=hash, lock=threading.Lock())
def _concerns_in_a_passage(text: str) -> frozenset[Concern]:
    rules = load_rules()
    passage = rules.vocabulary.passage(text)
    verdict = verdict_on(passage, rules)
    return frozenset(verdict.concerns or concerns_by_weight(passage, verdict))
