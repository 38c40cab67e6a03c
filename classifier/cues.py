"""Finds cues: words and phrases that are known to point to a category."""

from collections.abc import Iterable
from typing import NamedTuple

from classifier.questionnaire import UNSTATED, Scene
from classifier.words import Clause, phrase


class Cue(NamedTuple):
    facet: str
    label: str
    words: Clause


class Match(NamedTuple):
    facet: str
    label: str
    start: int
    stop: int
    negated: bool


def cues_of(scene: Scene) -> list[Cue]:
    """A decoy ("light brown") is a cue for `unstated`, which hides the shorter cue inside it."""
    cues = []
    for facet in scene.facets.values():
        cues += [Cue(facet.id, UNSTATED, phrase(decoy)) for decoy in facet.decoys]
        for category in facet.categories.values():
            cues += [Cue(facet.id, category.id, phrase(cue)) for cue in category.cues]
    return [cue for cue in cues if cue.words]


class CueFinder:
    def __init__(self, cues: Iterable[Cue]) -> None:
        self._labels: dict[tuple[str, ...], dict[str, str]] = {}
        for facet, label, words in cues:
            stems = tuple([word.stem for word in words])
            for length in range(1, len(stems)):
                self._labels.setdefault(stems[:length], {})
            self._labels.setdefault(stems, {})[facet] = label

    def find(self, clause: Clause) -> list[Match]:
        """For each facet: left to right, the longest first, and without overlap."""
        stems = tuple([word.stem for word in clause])
        matches = []
        free_from: dict[str, int] = {}
        for start in range(len(stems)):
            if stems[start : start + 1] not in self._labels:
                continue
            longest = {}
            for stop in range(start + 1, len(stems) + 1):
                labels = self._labels.get(stems[start:stop])
                if labels is None:
                    break
                for facet, label in labels.items():
                    longest[facet] = (label, stop)
            for facet, (label, stop) in longest.items():
                if start >= free_from.get(facet, 0):
                    matches.append(Match(facet, label, start, stop, clause[start].negated))
                    free_from[facet] = stop
        return matches
