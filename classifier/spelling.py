"""Finds the cue that a typo was meant to be: "hueg", "prety", "daaark", "comfortible"."""

import re
from collections.abc import Iterable
from functools import lru_cache

from classifier import english
from classifier.cues import Cue
from classifier.numbers import WORDS_KEPT
from classifier.words import Word, common_nouns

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
