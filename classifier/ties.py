"""Ties a cue to the noun that it describes, or to whoever does it, by word order alone."""

from classifier import english
from classifier.cues import Match
from classifier.numbers import TIE_REACH
from classifier.questionnaire import Facet
from classifier.words import Clause, Word, common_nouns, phrase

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
