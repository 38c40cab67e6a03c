"""What the cues in an answer come to, once negation, ties, order and counting are allowed for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from classifier import english
from classifier.cues import CueFinder, Match, cues_of
from classifier.questionnaire import UNSTATED, Facet, Scene
from classifier.ties import Ties
from classifier.words import Clause, Word, phrase


class Sign(NamedTuple):
    """Words that point to a category, by their positions in the whole answer."""

    category: str
    start: int
    stop: int


class Pattern(NamedTuple):
    """The categories that have signs. Counting these teaches which wins when they disagree."""

    facet: str
    cues: tuple[str, ...]
    hints: tuple[str, ...]
    denied: tuple[str, ...]

    def feature(self) -> str:
        return f"#{self.facet}:{' '.join(self.cues)}~{' '.join(self.hints)}!{' '.join(self.denied)}"


@dataclass(slots=True)
class Signs:
    """For one facet."""

    cues: list[Sign] = field(default_factory=list)
    hints: list[Sign] = field(default_factory=list)
    denied: list[Sign] = field(default_factory=list)
    overruled: list[Sign] = field(default_factory=list)
    """A stronger or later sign has the say."""
    astray: list[Sign] = field(default_factory=list)
    """They describe something else, or someone else does them."""

    def pattern(self, facet: str) -> Pattern:
        denied = [] if self.cues or self.hints else self.denied
        return Pattern(facet, _categories(self.cues), _categories(self.hints), _categories(denied))


def _categories(signs: list[Sign]) -> tuple[str, ...]:
    return tuple(sorted({sign.category for sign in signs})) if signs else ()


class SignFinder:
    def __init__(self, scene: Scene) -> None:
        self.cues = cues_of(scene)
        self._facets = scene.facets
        self._finder = CueFinder(self.cues, scene.names)
        self._ties = {id: Ties(facet) for id, facet in scene.facets.items()}
        self._things = {
            id: {word.stem for thing in facet.things for word in phrase(thing)[-1:]}
            for id, facet in scene.facets.items()
        }

    def find(self, clauses: Sequence[Clause]) -> dict[str, Signs]:
        found = {id: Signs() for id in self._facets}
        offset = 0
        for clause in clauses:
            for match in self._finder.find(clause):
                if match.cue.label != UNSTATED:
                    self._sort(found[match.cue.facet], clause, match, offset)
            offset += len(clause)
        for id, signs in found.items():
            facet, things = self._facets[id], self._things[id]
            counted = _counted(facet, things, clauses) if things else []
            if counted:
                _overrule_by_counting(facet, signs)
            _overrule(facet, signs)
            signs.hints += counted
        return found

    def _sort(self, signs: Signs, clause: Clause, match: Match, offset: int) -> None:
        cue, facet = match.cue, self._facets[match.cue.facet]
        sign = Sign(cue.label, offset + match.start, offset + match.stop)
        if self._ties[facet.id].is_astray(clause, match):
            signs.astray.append(sign)
        elif not self.is_denied(clause, facet.id, match.start):
            (signs.hints if cue.is_hint else signs.cues).append(sign)
        elif not cue.is_hint:
            signs.denied.append(sign)
            if len(facet.categories) == 2:
                # "Not very wide" suggests narrow.
                opposite = next(id for id in facet.categories if id != cue.label)
                signs.hints.append(sign._replace(category=opposite))

    def is_denied(self, clause: Clause, facet: str, start: int) -> bool:
        """Where a facet only names the subject, "I can't log in" is still about logging in."""
        if not clause[start].negated:
            return False
        if self._facets[facet].action or self._facets[facet].about:
            return True
        negator = next(clause[i] for i in reversed(range(start)) if not clause[i].negated)
        return negator.written.replace("'", "") not in english.CANNOT


def _overrule(facet: Facet, signs: Signs) -> None:
    """A cue beats a hint ("a fast stream"), and the last action beats the ones before it."""
    if not signs.cues:
        return
    losers = signs.hints
    if facet.action:
        last = signs.cues[-1].category
        losers = losers + signs.cues
        signs.cues = [sign for sign in signs.cues if sign.category == last]
    winners = {sign.category for sign in signs.cues}
    signs.overruled += [sign for sign in losers if sign.category not in winners]
    signs.hints = []


def _overrule_by_counting(facet: Facet, signs: Signs) -> None:
    """Counted things beat hints, and a room that is "empty but for a desk" is not empty."""
    empty = [sign for sign in signs.cues if not facet.categories[sign.category].fewest_things]
    signs.overruled += empty + signs.hints
    signs.cues = [sign for sign in signs.cues if facet.categories[sign.category].fewest_things]
    signs.hints = []


def _counted(facet: Facet, things: set[str], clauses: Sequence[Clause]) -> list[Sign]:
    """The things named, as hints of the category for that many."""
    words = [word for clause in clauses for word in clause]
    places = {
        word.stem: place
        for place, word in enumerate(words)
        if word.stem in things and not word.negated and not _is_past_tense(word)
    }
    number = len(places)
    if any(words[place].written.endswith("s") for place in places.values()):
        number += 1
    reached = [c for c in facet.categories.values() if 0 < c.fewest_things <= number]
    if not reached:
        return []
    category = max(reached, key=lambda category: category.fewest_things)
    return [Sign(category.id, place, place + 1) for place in sorted(places.values())]


def _is_past_tense(word: Word) -> bool:
    """A wall that is "painted" is no painting."""
    return word.is_participle and word.written.endswith("ed")
