"""What the cues in an answer come to, once negation, ties, order and counting are allowed for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from classifier import english
from classifier.games.questionnaire import UNSTATED, Facet, Scene
from classifier.reading.cues import CueFinder, Match, cues_of
from classifier.reading.numbers import TIE_REACH
from classifier.words import Clause, Word, common_nouns, phrase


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


_WRITER = "i"
_SOMEONE_ELSE = "he"
_IT = "it"


class Ties:
    def __init__(self, facet: Facet) -> None:
        self._is_action = facet.action
        self._own = {word.stem for noun in facet.about for word in phrase(noun)[-1:]}
        self._nouns = common_nouns() | self._own

    def is_astray(self, clause: Clause, match: Match) -> bool:
        """Whether someone else does it, or it describes something that the facet is not about."""
        # Only the words nearby matter, which also keeps an endless clause quick to read.
        first = max(match.start - TIE_REACH, 0)
        clause = clause[first : match.stop + TIE_REACH]
        match = Match(match.cue, match.start - first, match.stop - first)
        if self._is_action:
            return self._is_done_by_another(clause, match)
        return bool(self._own) and self._describes_another(clause, match)

    def _is_done_by_another(self, clause: Clause, match: Match) -> bool:
        first, cued = clause[match.start].written, match.cue.words[0].written
        if cued == _IT or cued in english.PREPOSITIONS:
            # Such a cue says where things end up, whoever puts them there: "in my bag".
            return False
        if subject := self._subject(clause, match.start):
            return subject != _WRITER
        # With no subject, "run" is the writer and "runs" is not.
        return first.endswith("s") and not cued.endswith("s")

    def _describes_another(self, clause: Clause, match: Match) -> bool:
        stems = [word.stem for word in clause[match.start : match.stop]]
        if stems[-1] in self._nouns or not self._own.isdisjoint(stems):
            return False
        if nouns := self._nouns_from(clause, match.stop):
            return self._own.isdisjoint(nouns)
        subject = self._subject(clause, match.start)
        if subject in (None, _IT) or subject in self._own:
            return False
        return self._is_said_of_the_subject(clause, match.start)

    def _is_said_of_the_subject(self, clause: Clause, start: int) -> bool:
        """As in "the grass is tall" and "my dog growls", but not "I see something huge"."""
        before = [word for word in clause[:start] if word.written not in english.DEGREES]
        if any(word.stem in self._own for word in before[-3:]):
            return False
        is_verb = clause[start].is_participle or clause[start].written.endswith("s")
        return is_verb or any(word.stem in english.LINKING_VERBS for word in before[-2:])

    def _nouns_from(self, clause: Clause, start: int) -> list[str]:
        """After "narrow" in "narrow winding dirt path" they are "dirt" and "path"."""
        nouns: list[str] = []
        for word in clause[start : start + 3]:
            if _is_function_word(word):
                break
            if word.stem in self._nouns:
                nouns.append(word.stem)
            elif nouns:
                break
        return nouns

    def _subject(self, clause: Clause, verb: int) -> str | None:
        """The last pronoun or noun, up to this position, that stands where a subject would."""
        subject, expected = None, True
        for position, word in enumerate(clause[: verb + 1]):
            bare = word.written.replace("'", "")
            if bare in english.WRITER:
                subject, expected = _WRITER, False
            elif bare in english.OTHER_PEOPLE:
                subject, expected = _SOMEONE_ELSE, False
            elif bare in english.BEFORE_A_SUBJECT:
                expected = True
            elif expected and position < verb and (word.stem == _IT or word.stem in self._nouns):
                subject, expected = word.stem, False
            elif subject or bare in english.FUNCTION_WORDS:
                expected = False
        return subject


def _is_function_word(word: Word) -> bool:
    return word.written.replace("'", "") in english.FUNCTION_WORDS
