"""Notices text that speaks of suicide, self-harm, abuse or a bereavement.

What it looks for is data: classifier/data/care/README.md explains the rules.
"""

from classifier.care.rules import Concern, load_rules
from classifier.care.weighing import concerns_among

__all__ = ["Concern", "concern_in"]


def concern_in(text: str) -> Concern | None:
    """The gravest thing that the text speaks of, if it speaks of any."""
    rules = load_rules()
    concerns: set[Concern] = set()
    for passage in rules.vocabulary.passages(text):
        concerns |= concerns_among(rules.phrases.find(passage), rules)
    return next((concern for concern in Concern if concern in concerns), None)
