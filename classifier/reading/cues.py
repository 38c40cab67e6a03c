"""Finds cues: words and phrases that are known to point to a category."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from classifier import english
from classifier.games.questionnaire import UNSTATED, Scene
from classifier.words import WORDS_KEPT, Clause, Word, common_nouns, phrase


class Cue(NamedTuple):
    facet: str
    label: str
    words: Clause
    is_hint: bool = False


class Match(NamedTuple):
    cue: Cue
    start: int
    stop: int


def cues_of(scene: Scene) -> list[Cue]:
    """A decoy ("light brown") is a cue for `unstated`, which hides the shorter cue inside it."""
    cues = []
    for facet in scene.facets.values():
        for category in facet.categories.values():
            cues += [Cue(facet.id, category.id, phrase(cue)) for cue in category.cues]
        for category in facet.categories.values():
            hints = [*category.hints, f":{category.emoji}:"] if category.emoji else category.hints
            cues += [Cue(facet.id, category.id, phrase(hint), is_hint=True) for hint in hints]
        cues += [Cue(facet.id, UNSTATED, phrase(decoy)) for decoy in facet.decoys]
    return [cue for cue in cues if cue.words]


@dataclass(slots=True)
class _Branch:
    """The cues that end at a word, by facet, and the words that may follow it."""

    cues: dict[str, list[Cue]] = field(default_factory=dict)
    following: dict[str, "_Branch"] = field(default_factory=dict)


class CueFinder:
    def __init__(self, cues: Iterable[Cue], names: Iterable[str] = ()) -> None:
        """The "it" of a cue also matches these names: "put it back" finds "put the cup back"."""
        self._first: dict[str, _Branch] = {}
        self._names = {word.stem for name in names for word in phrase(name)[-1:]}
        self._it = self._names | english.IT
        for cue in cues:
            following = self._first
            for word in cue.words:
                branch = following.get(word.stem) or following.setdefault(word.stem, _Branch())
                following = branch.following
            if cue.words:
                branch.cues.setdefault(cue.facet, []).append(cue)

    def find(self, clause: Clause) -> list[Match]:
        """For each facet: left to right, the longest first, and without overlap."""
        matches = []
        free_from: dict[str, int] = {}
        for start, word in enumerate(clause):
            if word.stem not in self._first:
                continue
            for facet, (cues, stop) in self._longest(clause, start).items():
                if start < free_from.get(facet, 0):
                    continue
                cue = cues[0] if len(cues) == 1 else _closest(cues, clause[start:stop])
                if len(cue.words) > 1 or not _is_another_word(word, cue):
                    matches.append(Match(cue, start, stop))
                    free_from[facet] = stop
        return matches

    def _longest(self, clause: Clause, start: int) -> dict[str, tuple[list[Cue], int]]:
        """For each facet, its longest cues that begin here, and where they stop."""
        longest = {}
        following, may_skip = self._first, True
        for place in range(start, len(clause)):
            stem = clause[place].stem
            branch = following.get(stem) or (following.get("it") if stem in self._it else None)
            if branch:
                for facet, cues in branch.cues.items():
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


_REPEATS = re.compile(r"(.)\1+")
_LATER_VOWELS = re.compile(r"(?<=.)[aeiou]")
# Shorter words are too often one slip away from another real word.
_SHORTEST = 4
_SHORTEST_WITH_A_WRONG_VOWEL = 7


class Speller:
    def __init__(self, cues: Iterable[Cue]) -> None:
        cues = list(cues)
        self._stems = {word.stem for cue in cues for word in cue.words}
        self._spelt = {cue.words[0].written: cue.words[0] for cue in cues if len(cue.words) == 1}
        self._meant: dict[str, Word] = {}
        for cue in cues:
            if len(cue.words) == 1 and len(cue.words[0].written) >= _SHORTEST:
                for outline in _outlines(cue.words[0].written):
                    self._meant.setdefault(outline, cue.words[0])
        self.meant = lru_cache(maxsize=WORDS_KEPT // 10)(self._look_up)

    def _look_up(self, word: Word) -> Word | None:
        written = word.written
        if len(written) < _SHORTEST or word.stem in self._stems or word.stem in common_nouns():
            return None
        if written in english.FUNCTION_WORDS or written in english.DEGREES:
            return None
        swapped = (self._spelt[swap] for swap in _swaps(written) if swap in self._spelt)
        for outline in _outlines(written):
            meant = self._meant.get(outline)
            if meant and _is_close(written, meant.written):
                return meant._replace(negated=word.negated)
        return next((meant._replace(negated=word.negated) for meant in swapped), None)


def _is_close(typo: str, meant: str) -> bool:
    """One slip at most, apart from a stretched letter."""
    return len(typo) - len(meant) in (-1, 0, 1) or _single_letters(typo) == _single_letters(meant)


def _single_letters(word: str) -> str:
    return _REPEATS.sub(r"\1", word)


def _outlines(word: str) -> list[str]:
    """What is left of a word when doubled letters, and in a long one vowels, make no difference."""
    single = _single_letters(word)
    if len(word) < _SHORTEST_WITH_A_WRONG_VOWEL:
        return [single]
    return [single, _LATER_VOWELS.sub("", single).upper()]


def _swaps(word: str) -> list[str]:
    """Each pair of neighbouring letters changed round, but for the first."""
    return [word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(1, len(word) - 1)]
