"""Finds phrases such as `PERSON ... hit|beat me` in a passage, all of them in one pass."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from classifier.care.vocabulary import Passage

GAP, CLAUSE_BREAK = "...", "/"
_LONGEST_GAP = 5

Places = dict[str, list[range]]
"""Where each phrase that was found lies."""


class _Branches(NamedTuple):
    complete: list[str]
    """The phrases that end here."""
    by_term: dict[str, "PhraseTree"]
    wordless: list[tuple[str, "PhraseTree"]]
    """The steps that need no particular word: a gap, a break and `!word`."""


class PhraseTree:
    """Phrases that begin alike share a branch. Each grows when first reached, for a quick start."""

    def __init__(self, steps_left: list[tuple[str, str]]) -> None:
        self._steps_left = steps_left

    @classmethod
    def of(cls, phrases: Iterable[str]) -> "PhraseTree":
        return cls([(phrase, phrase) for phrase in phrases])

    @cached_property
    def _branches(self) -> _Branches:
        complete = []
        by_term, wordless = defaultdict(list), defaultdict(list)
        waiting = list(self._steps_left)
        while waiting:
            steps, phrase = waiting.pop()
            step, _, rest = steps.partition(" ")
            if not step:
                complete.append(phrase)
            elif step in (GAP, CLAUSE_BREAK) or step.startswith("!"):
                wordless[step].append((rest, phrase))
            else:
                for term in step.removesuffix("?").split("|"):
                    by_term[term].append((rest, phrase))
                if step.endswith("?"):
                    waiting.append((rest, phrase))
        return _Branches(
            complete,
            {term: PhraseTree(rests) for term, rests in by_term.items()},
            [(step, PhraseTree(rests)) for step, rests in wordless.items()],
        )

    def find(self, passage: Passage) -> Places:
        found: Places = defaultdict(list)
        # Taken from the end, so that each phrase's places come in the order of their first words.
        waiting = [(self, start, start) for start in reversed(range(len(passage.words)))]
        while waiting:
            tree, start, at = waiting.pop()
            complete, by_term, wordless = tree._branches
            for phrase in complete:
                found[phrase].append(range(start, at))
            if by_term and (at == start or at not in passage.sentence_breaks):
                for term, length in passage.terms[at].items():
                    if term in by_term:
                        waiting.append((by_term[term], start, at + length))
            for step, child in wordless:
                for end in _ends_of(step, at, passage):
                    waiting.append((child, start, end))
        return dict(found)


def _ends_of(step: str, at: int, passage: Passage) -> Iterable[int]:
    """Where a gap, a break or a `!word` can end, if it starts at `at`."""
    if step == GAP:
        end = at
        while end < at + _LONGEST_GAP and end not in passage.sentence_breaks:
            if "NOT_IN_A_GAP" in passage.terms[end]:
                break
            end += 1
        return range(at, end + 1)
    if at in passage.clause_breaks:
        return [at]
    if step == CLAUSE_BREAK:
        return [at] if "CLAUSE_ENDER" in passage.terms[at] else []
    unwanted = step.removeprefix("!").split("|")
    return [at] if passage.terms[at].keys().isdisjoint(unwanted) else []
