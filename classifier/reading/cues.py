"""Finds cues: words and phrases that are known to point to a category. A hint is a weak cue."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache

from classifier import english
from classifier.games.questionnaire import UNSTATED, Scene
from classifier.words import WORDS_CACHED, Clause, Word, common_nouns, first_stem, phrase

_REPEATS = re.compile(r"(.)\1+")
_VOWELS = frozenset("aeiou")
# Shorter words are too often one slip away from another real word.
_SHORTEST_TYPO = 4
_SHORTEST_WITH_A_WRONG_VOWEL = 7


class Cue:
    def __init__(self, facet: str, label: str, words: Clause | str, is_hint: bool = False) -> None:
        self.facet, self.label, self.is_hint = facet, label, is_hint
        self.written = words if isinstance(words, str) else " ".join(x.written for x in words)

    @cached_property
    def words(self) -> Clause:
        """Cut up on first use, for a game has thousands of cues and an answer reaches few."""
        return phrase(self.written)


def cues_of(scene: Scene) -> list[Cue]:
    """A decoy ("light brown") is a cue for `unstated`, which hides the shorter cue inside it."""
    cues = []
    for facet in scene.facets.values():
        for category in facet.categories.values():
            cues += [Cue(facet.id, category.id, cue) for cue in category.cues]
        for category in facet.categories.values():
            hints = [*category.hints, f":{category.emoji}:"] if category.emoji else category.hints
            cues += [Cue(facet.id, category.id, hint, is_hint=True) for hint in hints]
        cues += [Cue(facet.id, UNSTATED, decoy) for decoy in facet.decoys]
    return cues


class _Branch:
    """The cues that share their first few words. It is sorted out only if an answer reaches it."""

    def __init__(self, cues: list[Cue], depth: int) -> None:
        self._cues, self._depth = cues, depth

    @cached_property
    def ending(self) -> dict[str, list[Cue]]:
        """The cues that have no more words, by facet."""
        by_facet = defaultdict(list)
        for cue in self._cues:
            if len(cue.words) == self._depth:
                by_facet[cue.facet].append(cue)
        return dict(by_facet)

    @cached_property
    def following(self) -> dict[str, "_Branch"]:
        """The others, by the stem of their next word."""
        by_stem = defaultdict(list)
        for cue in self._cues:
            if len(cue.words) > self._depth:
                by_stem[cue.words[self._depth].stem].append(cue)
        return {stem: _Branch(cues, self._depth + 1) for stem, cues in by_stem.items()}


class CueFinder:
    def __init__(self, cues: Iterable[Cue], names: Iterable[str] = ()) -> None:
        """The "it" of a cue also matches these names: "put it back" finds "put the cup back"."""
        by_stem = defaultdict(list)
        for cue in cues:
            by_stem[first_stem(cue.written)].append(cue)
        self._first = {stem: _Branch(own, depth=1) for stem, own in by_stem.items()}
        self._names = last_stems(names)
        self._it = self._names | english.IT

    def find(self, clause: Clause) -> list[tuple[Cue, int, int]]:
        """Cues with their starts and stops. For each facet: the longest first, with no overlap."""
        found = []
        free_from: dict[str, int] = {}
        for start, word in enumerate(clause):
            if word.stem not in self._first:
                continue
            for facet, (cues, stop) in self._longest(clause, start).items():
                if start < free_from.get(facet, 0):
                    continue
                cue = cues[0] if len(cues) == 1 else _closest(cues, clause[start:stop])
                if len(cue.words) > 1 or not _is_another_word(word, cue):
                    found.append((cue, start, stop))
                    free_from[facet] = stop
        return found

    def _longest(self, clause: Clause, start: int) -> dict[str, tuple[list[Cue], int]]:
        """For each facet, its longest cues that begin here, and where they stop."""
        longest = {}
        following, may_skip = self._first, True
        for place in range(start, len(clause)):
            stem = clause[place].stem
            branch = following.get(stem) or (following.get("it") if stem in self._it else None)
            if branch:
                for facet, cues in branch.ending.items():
                    longest[facet] = cues, place + 1
                following = branch.following
            elif may_skip and following and self._may_interrupt(clause, place, following):
                may_skip = False
            else:
                break
        return longest

    def _may_interrupt(self, clause: Clause, place: int, following: dict[str, _Branch]) -> bool:
        """One word may: "walk slowly around", and "throw the old cup out" for "throw it out"."""
        written = clause[place].written
        if written in english.DEGREES or written.endswith("ly"):
            return written not in english.NEGATORS
        if "it" not in following or written in english.FUNCTION_WORDS:
            return False
        return place + 1 < len(clause) and clause[place + 1].stem in self._names


def last_stems(nouns: Iterable[str]) -> set[str]:
    """The last word of a name says what it is: a "living room" is a room."""
    return {word.stem for noun in nouns for word in phrase(noun)[-1:]}


def _closest(cues: list[Cue], words: Clause) -> Cue:
    """Of cues with the same stems, such as "terrified" and "terrifying", the one spelt so."""
    written = {word.written for word in words}
    return max(cues, key=lambda cue: sum(word.written in written for word in cue.words))


def _is_another_word(word: Word, cue: Cue) -> bool:
    """The stemmer makes one word of "dead" and "deadly", and of "logs" and "logging"."""
    cued = cue.words[0].written
    if word.written == cued or word.written in english.SAME_WORD:
        return False
    if word.stem in common_nouns() and word.is_participle != cue.words[0].is_participle:
        return True
    # A hint is weak already, so it keeps its ending: "steps" is no reason to read "step".
    keeps_its_ending = cue.is_hint or cued.endswith(english.NEW_MEANINGS)
    return keeps_its_ending and not word.written.startswith(cued.rstrip("ey"))


class Speller:
    """Finds the cue that a typo was meant to be: "hueg", "prety", "daaark", "comfortible"."""

    def __init__(self, cues: list[Cue]) -> None:
        self._cues = cues
        self._by_outline = defaultdict(list)
        for written in (cue.written.lower() for cue in cues if cue.written.isalpha()):
            self._by_outline[_outline(written)].append(written)
        self.meant = lru_cache(WORDS_CACHED // 10)(self._look_up)

    @cached_property
    def _real_stems(self) -> frozenset[str]:
        in_cues = set(" ".join(cue.written for cue in self._cues).split())
        return common_nouns().union(word.stem for word in phrase(" ".join(in_cues)))

    def _look_up(self, word: Word) -> Word | None:
        typed = word.written
        if (
            len(typed) < _SHORTEST_TYPO
            or typed in english.FUNCTION_WORDS
            or typed in english.DEGREES
        ):
            return None
        alike = self._by_outline.get(_outline(typed), [])
        meant = None if typed in alike else next((x for x in alike if _is_typo(typed, x)), None)
        if meant is None or word.stem in self._real_stems:
            return None
        return next((cue._replace(negated=word.negated) for cue in phrase(meant)), None)


def _outline(word: str) -> tuple[str, frozenset[str]]:
    """What none of the slips below can change: the first letter, and which consonants there are."""
    return word[0], frozenset(word) - _VOWELS


def _is_typo(typed: str, cue: str) -> bool:
    """Whether letters are doubled or undoubled, two have changed places, or a vowel is wrong."""
    single, single_cue = _REPEATS.sub(r"\1", typed), _REPEATS.sub(r"\1", cue)
    if single == single_cue:
        return len(cue) >= _SHORTEST_TYPO
    if cue in _swaps(typed):
        return True
    is_long = min(len(typed), len(cue)) >= _SHORTEST_WITH_A_WRONG_VOWEL
    same_consonants = _consonants(single) == _consonants(single_cue)
    return is_long and same_consonants and abs(len(typed) - len(cue)) <= 1


def _consonants(word: str) -> list[str]:
    return [letter for letter in word if letter not in _VOWELS]


def _swaps(word: str) -> list[str]:
    """Each pair of neighbouring letters changed round, but for the first."""
    return [word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(1, len(word) - 1)]
