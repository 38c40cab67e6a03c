"""Notices text that speaks of suicide, self-harm, abuse or a bereavement.

What it looks for is data: classifier/data/care/README.md explains the rules and the weights.
"""

from classifier.care.rules import Concern, load_rules
from classifier.care.signs import verdict_on
from classifier.care.weights import concerns_by_weight

__all__ = ["Concern", "concern_in"]


def concern_in(text: str) -> Concern | None:
    """The gravest thing that the text speaks of, if it speaks of any."""
    rules = load_rules()
    concerns: set[Concern] = set()
    for passage in rules.vocabulary.passages(text):
        verdict = verdict_on(passage, rules)
        concerns.update(verdict.concerns or concerns_by_weight(passage, verdict))
    return next((concern for concern in Concern if concern in concerns), None)
