"""What an answer's cues come to, allowing for negation, subjects, order and counting."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from classifier import english
from classifier.games.questionnaire import UNSTATED, Facet, Scene
from classifier.games.samples import TaughtCue
from classifier.reading.cues import Cue, CueFinder, last_stems
from classifier.words import Clause, Word, common_nouns

# In words. A subject is seldom further than this from what is said of it.
_SUBJECT_REACH = 15
_WRITER, _SOMEONE_ELSE, _IT = "i", "he", "it"


class Match(NamedTuple):
    """A cue that was found, by its position in the whole answer."""

    category: str
    start: int
    stop: int


class Matches:
    """For one facet."""

    def __init__(self) -> None:
        self.cues: list[Match] = []
        self.hints: list[Match] = []
        self.denied: list[Match] = []
        self.overruled: list[Match] = []
        """A stronger or later match has the say."""
        self.astray: list[Match] = []
        """They describe something else, or someone else does them."""

    def pattern(self, facet: str) -> str:
        """The categories that match, as a feature. It teaches which wins when they disagree."""
        denied = [] if self.cues or self.hints else self.denied
        return f"#{facet}:{_categories(self.cues)}~{_categories(self.hints)}!{_categories(denied)}"


def _categories(matches: list[Match]) -> str:
    return " ".join(sorted({match.category for match in matches})) if matches else ""


class Matcher:
    def __init__(self, scene: Scene, cues: list[Cue]) -> None:
        self._facets = scene.facets
        self._finder = CueFinder(cues, scene.names)
        self._subjects = {id: _Subjects(facet) for id, facet in scene.facets.items()}
        self._things = {id: last_stems(facet.things) for id, facet in scene.facets.items()}
        self._taught: tuple[Sequence[TaughtCue], CueFinder] = ((), CueFinder([]))

    def find(self, clauses: Sequence[Clause]) -> dict[str, Matches]:
        found = {id: Matches() for id in self._facets}
        offset = 0
        for clause in clauses:
            for cue, start, stop in self._finder.find(clause):
                if cue.label == UNSTATED:
                    continue
                matches, match = found[cue.facet], Match(cue.label, offset + start, offset + stop)
                if self._subjects[cue.facet].is_astray(clause, cue, start, stop):
                    matches.astray.append(match)
                elif not self._is_denied(clause, cue.facet, start):
                    (matches.hints if cue.is_hint else matches.cues).append(match)
                elif not cue.is_hint:
                    _deny(self._facets[cue.facet], matches, match)
            offset += len(clause)
        for id, matches in found.items():
            facet, things = self._facets[id], self._things[id]
            counted = _counted(facet, things, clauses) if things else []
            if counted:
                _overrule_by_counting(facet, matches)
            _overrule(facet, matches)
            matches.hints += counted
        return found

    def find_taught(
        self, clauses: Sequence[Clause], taught: Sequence[TaughtCue]
    ) -> dict[str, list[Match]]:
        """Taught cues act in reading alone, so adding or removing one changes no count."""
        if not taught:
            return {}
        known, finder = self._taught
        if taught is not known:
            finder = CueFinder(Cue(cue.facet, cue.category, cue.phrase) for cue in taught)
            self._taught = taught, finder
        found: dict[str, list[Match]] = {}
        offset = 0
        for clause in clauses:
            for cue, start, stop in finder.find(clause):
                if not self._is_denied(clause, cue.facet, start):
                    match = Match(cue.label, offset + start, offset + stop)
                    found.setdefault(cue.facet, []).append(match)
            offset += len(clause)
        return found

    def _is_denied(self, clause: Clause, facet: str, start: int) -> bool:
        """Where a facet only names the subject, "I can't log in" is still about logging in."""
        if not clause[start].negated:
            return False
        if self._facets[facet].action or self._facets[facet].about:
            return True
        negator = next(clause[i] for i in reversed(range(start)) if not clause[i].negated)
        return negator.written.replace("'", "") not in english.CANNOT


def _deny(facet: Facet, matches: Matches, match: Match) -> None:
    matches.denied.append(match)
    if len(facet.categories) == 2:
        # "Not very wide" suggests narrow.
        opposite = next(id for id in facet.categories if id != match.category)
        matches.hints.append(match._replace(category=opposite))


def _overrule(facet: Facet, matches: Matches) -> None:
    """A cue beats a hint ("a fast stream"), and the last action beats the ones before it."""
    if not matches.cues:
        return
    losers = matches.hints
    if facet.action:
        last = matches.cues[-1].category
        losers = losers + matches.cues
        matches.cues = [match for match in matches.cues if match.category == last]
    winners = {match.category for match in matches.cues}
    matches.overruled += [match for match in losers if match.category not in winners]
    matches.hints = []


def _overrule_by_counting(facet: Facet, matches: Matches) -> None:
    """Counted things beat hints, and a room that is "empty but for a desk" is not empty."""
    empty = [match for match in matches.cues if not facet.categories[match.category].fewest_things]
    matches.overruled += empty + matches.hints
    matches.cues = [
        match for match in matches.cues if facet.categories[match.category].fewest_things
    ]
    matches.hints = []


def _counted(facet: Facet, things: set[str], clauses: Sequence[Clause]) -> list[Match]:
    """The things named, as hints of the category for that many."""
    words = list(chain.from_iterable(clauses))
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
    return [Match(category.id, place, place + 1) for place in sorted(places.values())]


def _is_past_tense(word: Word) -> bool:
    """A wall that is "painted" is no painting."""
    return word.is_participle and word.written.endswith("ed")


class _Subjects:
    """Ties a cue to the noun that it describes, or to whoever does it, by word order alone."""

    def __init__(self, facet: Facet) -> None:
        self._is_action = facet.action
        self._own = last_stems(facet.about)
        self._nouns = common_nouns() | self._own

    def is_astray(self, clause: Clause, cue: Cue, start: int, stop: int) -> bool:
        """Whether someone else does it, or it describes something that the facet is not about."""
        if self._is_action:
            return self._is_done_by_another(clause, cue, start)
        return bool(self._own) and self._describes_another(clause, start, stop)

    def _is_done_by_another(self, clause: Clause, cue: Cue, start: int) -> bool:
        cued = cue.words[0].written
        if cued == _IT or cued in english.PREPOSITIONS:
            # Such a cue says where things end up, whoever puts them there: "in my bag".
            return False
        if subject := self._subject(clause, start):
            return subject != _WRITER
        # With no subject, "run" is the writer and "runs" is not.
        return clause[start].written.endswith("s") and not cued.endswith("s")

    def _describes_another(self, clause: Clause, start: int, stop: int) -> bool:
        stems = [word.stem for word in clause[start:stop]]
        if stems[-1] in self._nouns or not self._own.isdisjoint(stems):
            return False
        if nouns := self._nouns_from(clause, stop):
            return self._own.isdisjoint(nouns)
        subject = self._subject(clause, start)
        if subject in (None, _IT) or subject in self._own:
            return False
        return self._is_said_of_the_subject(clause, start)

    def _is_said_of_the_subject(self, clause: Clause, start: int) -> bool:
        """As in "the grass is tall" and "my dog growls", but not "I see something huge"."""
        before = [
            word for word in _up_to(clause, start)[:-1] if word.written not in english.DEGREES
        ]
        if any(word.stem in self._own for word in before[-3:]):
            return False
        is_verb = clause[start].is_participle or clause[start].written.endswith("s")
        return is_verb or any(word.stem in english.LINKING_VERBS for word in before[-2:])

    def _nouns_from(self, clause: Clause, start: int) -> list[str]:
        """After "narrow" in "narrow winding dirt path" they are "dirt" and "path"."""
        nouns: list[str] = []
        for word in clause[start : start + 3]:
            if word.written.replace("'", "") in english.FUNCTION_WORDS:
                break
            if word.stem in self._nouns:
                nouns.append(word.stem)
            elif nouns:
                break
        return nouns

    def _subject(self, clause: Clause, verb: int) -> str | None:
        """The last pronoun or noun, up to this position, that stands where a subject would."""
        subject, expected = None, True
        words = _up_to(clause, verb)
        for place, word in enumerate(words, 1):
            bare = word.written.replace("'", "")
            if bare in english.WRITER:
                subject, expected = _WRITER, False
            elif bare in english.OTHER_PEOPLE:
                subject, expected = _SOMEONE_ELSE, False
            elif bare in english.BEFORE_A_SUBJECT:
                expected = True
            elif expected and place < len(words) and (word.stem == _IT or word.stem in self._nouns):
                subject, expected = word.stem, False
            elif subject or bare in english.FUNCTION_WORDS:
                expected = False
        return subject


def _up_to(clause: Clause, place: int) -> Clause:
    """Only the words nearby matter, which also keeps an endless clause quick to read."""
    return clause[max(place - _SUBJECT_REACH, 0) : place + 1]
