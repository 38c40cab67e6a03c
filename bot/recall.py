"""Reads a text as its label, when the very same text has been labelled before."""

from collections.abc import Sequence
from dataclasses import replace

from classifier.games.questionnaire import Facet
from classifier.reading.readings import MOST_WHEN_UNSURE, Basis, Reading
from storage.labels import Label

_PEOPLE_WHO_SETTLE_IT = 2


def recalled(facet: Facet, read: Reading, labels: Sequence[Label], person: str | None) -> Reading:
    """The reading for this person, given the text's labels with the newest first."""
    current = [label._replace(category=facet.current_id(label.category)) for label in labels]
    live = [label for label in current if label.category in facet.labels]
    if settled := _settled(live, person):
        return Reading(settled, 1.0, True, Basis.RECALLED, _rivals(read, settled))
    if live and read.confidence < MOST_WHEN_UNSURE and live[0].category != read.category:
        # One stranger's vote beats real doubt, but it is a guess too, and can be asked about.
        lean = live[0].category
        return replace(
            read, category=lean, basis=Basis.RECALLED, rivals=_rivals(read, lean), words=()
        )
    return read


def _settled(labels: Sequence[Label], person: str | None) -> str | None:
    """Their own label, or else a reader's, or else the one that most people agree on."""
    own = [label for label in labels if person in label.voters]
    readers = [label for label in labels if label.by_reader]
    if own or readers:
        return (own or readers)[0].category
    voters: dict[str, set[str]] = {}
    for label in labels:
        voters.setdefault(label.category, set()).update(label.voters)
    agreed = [category for category in voters if len(voters[category]) >= _PEOPLE_WHO_SETTLE_IT]
    return max(agreed, key=lambda category: len(voters[category]), default=None)


def _rivals(read: Reading, label: str) -> tuple[str, ...]:
    return tuple(other for other in (read.category, *read.rivals) if other != label)
