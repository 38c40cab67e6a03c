"""Finds phrases such as `PERSON ... hit|beat me` in a passage, all of them in one pass."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from classifier.care.spelling import Passage

GAP, CLAUSE_BREAK, ANY_WORD = "...", "/", "*"
_LONGEST_GAP = 5
_ENDS_A_GAP = "NOT_IN_A_GAP"

Terms = dict[str, int]
"""The words, joined words and classes that start at one position, and where each one ends."""


class Found(NamedTuple):
    start: int
    end: int
    phrase: str

    def overlaps(self, other: "Found") -> bool:
        return self.start < other.end and other.start < self.end


class _Node:
    """A place in the tree of phrases. Phrases that begin alike share their first nodes."""

    __slots__ = ("after_term", "by_step", "others", "phrase")

    def __init__(self) -> None:
        self.by_step: dict[str, _Node] = {}
        self.after_term: dict[str, list[_Node]] = {}
        self.others: list[tuple[str, _Node]] = []
        """The steps that may be taken without reading a word."""
        self.phrase = ""

    def child(self, step: str) -> "_Node":
        if step not in self.by_step:
            child = self.by_step[step] = _Node()
            if step in (GAP, CLAUSE_BREAK) or step.startswith("!") or step.endswith("?"):
                self.others.append((step, child))
            if not step.startswith("!"):
                for term in step.removesuffix("?").split("|"):
                    self.after_term.setdefault(term, []).append(child)
        return self.by_step[step]


class Finder:
    def __init__(self, phrases: Iterable[str], classes: Mapping[str, Iterable[str]]) -> None:
        self._root = _Node()
        self._classes_of: dict[str, list[str]] = defaultdict(list)
        for name, members in classes.items():
            for member in members:
                self._classes_of[member].append(name)
        self.terms = set(self._classes_of)
        for phrase in phrases:
            node = self._root
            for step in phrase.split():
                node = node.child(step)
                self.terms.update(step.strip("!?").split("|"))
            node.phrase = phrase
        self._beginnings = {
            term.rsplit("_", dropped)[0]
            for term in self.terms
            for dropped in range(1, term.count("_") + 1)
        }

    def find(self, passage: Passage) -> list[Found]:
        """Every phrase in the passage, in the order of their first words."""
        terms = [self._terms_at(passage, start) for start in range(len(passage.words))]
        terms.append({})
        found: set[Found] = set()
        for start in range(len(passage.words)):
            waiting = [(self._root, start)]
            while waiting:
                node, at = waiting.pop()
                if node.phrase:
                    found.add(Found(start, at, node.phrase))
                if at == start or at not in passage.sentence_breaks:
                    for term in terms[at].keys() & node.after_term.keys():
                        waiting += [(child, terms[at][term]) for child in node.after_term[term]]
                for step, child in node.others:
                    waiting += [(child, end) for end in _ends_of(step, at, passage, terms)]
        return sorted(found)

    def _terms_at(self, passage: Passage, start: int) -> Terms:
        terms: Terms = {ANY_WORD: start + 1}
        term, end = passage.words[start], start + 1
        while True:
            terms[term] = end
            for name in self._classes_of.get(term, ()):
                terms[name] = end
            if term not in self._beginnings or end in passage.clause_breaks:
                return terms
            term, end = f"{term}_{passage.words[end]}", end + 1


def _ends_of(step: str, at: int, passage: Passage, terms: list[Terms]) -> Iterable[int]:
    """Where a gap, a break, a `!word` or a left-out `word?` can end, if it starts at `at`."""
    if step == GAP:
        end, furthest = at, min(at + _LONGEST_GAP, len(passage.words))
        while end < furthest and end not in passage.sentence_breaks:
            if _ENDS_A_GAP in terms[end]:
                break
            end += 1
        return range(at, end + 1)
    if step == CLAUSE_BREAK:
        return [at] if at in passage.clause_breaks or "CLAUSE_ENDER" in terms[at] else []
    if step.startswith("!") and at not in passage.clause_breaks:
        return [at] if terms[at].keys().isdisjoint(step[1:].split("|")) else []
    return [at]
