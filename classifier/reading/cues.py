"""Finds cues: words and phrases that are known to point to a category. A hint is a weak cue."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from classifier import english
from classifier.games.questionnaire import UNSTATED, Scene
from classifier.words import Clause, Word, common_nouns, first_stem, phrase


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
