"""What an answer's cues come to, allowing for negation, subjects, order and counting."""

from collections.abc import Collection, Sequence
from itertools import chain, islice
from typing import NamedTuple

from classifier import english
from classifier.games.questionnaire import UNSTATED, Facet, Scene
from classifier.reading.cues import Cue, CueFinder, last_stems
from classifier.reading.refusals import REACH, Stance, stance
from classifier.words import Clause, Text, Word, common_nouns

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
        self.refused: list[Match] = []
        """Denied in other words than a plain "not", which may be misjudged."""
        self.unclear: list[Match] = []
        """Those of the cues and hints that may not be meant."""
        self.overtaken: list[Match] = []
        """Actions that a later one replaces."""

    @property
    def standing(self) -> list[Match]:
        return [*self.cues, *self.hints]

    def pattern(self, facet: str) -> str:
        """The categories that match, as a feature. It teaches which wins when they disagree."""
        denied = [] if self.standing else self.denied
        return f"#{facet}:{_categories(self.cues)}~{_categories(self.hints)}!{_categories(denied)}"


def _categories(matches: list[Match]) -> str:
    return " ".join(sorted({match.category for match in matches})) if matches else ""


class Matched(NamedTuple):
    """An answer, with what its cues come to for each facet."""

    text: Text
    clauses: list[Clause]
    """The text's, with its refused and overtaken cues negated."""
    matches: dict[str, Matches]

    @property
    def words(self) -> list[Word]:
        return list(chain.from_iterable(self.clauses))


class Matcher:
    def __init__(self, scene: Scene, cues: list[Cue]) -> None:
        self._facets = scene.facets
        self._finder = CueFinder(cues, scene.names)
        self._subjects = {id: _Subjects(facet) for id, facet in scene.facets.items()}
        self._things = {id: last_stems(facet.things) for id, facet in scene.facets.items()}

    def find(self, text: Text) -> Matched:
        found = {id: Matches() for id in self._facets}
        offset = 0
        for clause in text.clauses:
            for cue, start, stop in self._finder.find(clause):
                if cue.label == UNSTATED:
                    continue
                facet, matches = self._facets[cue.facet], found[cue.facet]
                match = Match(cue.label, offset + start, offset + stop)
                stance = stance_on(facet, text, _up_to(clause, start), match)
                if stance.stands and _goes_on_from(matches.refused, match, offset):
                    stance = Stance.REFUSED
                if stance == Stance.REFUSED:
                    matches.refused.append(match)
                if not self._subjects[cue.facet].is_astray(clause, cue, start, stop):
                    _add(facet, matches, match, stance, cue.is_hint)
            offset += len(clause)
        for id, matches in found.items():
            facet, things = self._facets[id], self._things[id]
            if counted := _counted(facet, things, text.clauses) if things else []:
                _overrule_by_counting(facet, matches)
            _overrule(facet, matches)
            matches.hints += counted
        return Matched(text, _as_meant(text.clauses, found.values()), found)


def _as_meant(clauses: list[Clause], found: Collection[Matches]) -> list[Clause]:
    """With the words of each match negated or not, as the match was judged."""
    undone = [(match, True) for x in found for match in x.refused + x.overtaken]
    # A "not" may have reached a cue that is meant: "I don't hesitate to jump in".
    words = list(chain.from_iterable(clauses))
    meant = [
        (match, False) for x in found for match in x.cues if undone or words[match.start].negated
    ]
    for match, negated in undone + meant:
        for place in range(match.start, match.stop):
            words[place] = words[place]._replace(negated=negated)
    rest = iter(words)
    return [list(islice(rest, len(clause))) for clause in clauses]


def stance_on(facet: Facet, text: Text, so_far: Clause, match: Match) -> Stance:
    """`so_far` is the match's clause, up to its first word."""
    only_names_a_subject = not (facet.action or facet.about)
    nearby = (word.written.replace("'", "") for word in so_far[-_SUBJECT_REACH:])
    if only_names_a_subject and not english.CANNOT.isdisjoint(nearby):
        # "I can't log in" is still about logging in.
        return Stance.MEANT
    before, after = text.around(match.start, match.stop, REACH)
    return stance(before, after, so_far[-1].negated, facet.action)


def _goes_on_from(refused: list[Match], match: Match, clause_start: int) -> bool:
    """One refusal may cover several cues of a category: "far from warm and cosy"."""
    return any(
        x.category == match.category and x.start >= clause_start and match.start - x.stop <= 2
        for x in refused[-1:]
    )


def _add(facet: Facet, matches: Matches, match: Match, stance: Stance, is_hint: bool) -> None:
    if stance == Stance.UNCLEAR:
        matches.unclear.append(match)
    if stance.stands:
        (matches.hints if is_hint else matches.cues).append(match)
    elif not is_hint:
        _deny(facet, matches, match)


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
    matches.hints = []
    if facet.action:
        last = matches.cues[-1].category
        matches.overtaken = [match for match in matches.cues if match.category != last]
        matches.cues = [match for match in matches.cues if match.category == last]


def _overrule_by_counting(facet: Facet, matches: Matches) -> None:
    """Counted things beat hints, and a room that is "empty but for a desk" is not empty."""
    matches.cues = [x for x in matches.cues if facet.categories[x.category].fewest_things]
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
