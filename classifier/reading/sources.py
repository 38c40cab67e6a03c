"""Keeps a workspace's own counts apart from the starter's, and one member from outweighing both."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property

from classifier.games.samples import STARTER
from classifier.reading.counts import Counts, Matrix, Tally

MOST_AGAINST_A_CUE = 50
"""A member's labels count in full until so many go against a cue. At twice that, for a quarter."""
_MEMBERS = "#members"


def _own_scope(scope: str, member: str = "") -> str:
    return f"{scope}@{member}"


def scopes_for(scope: str, teacher: str) -> list[str]:
    """Where a teacher's counts go. A member's are also kept alone, so that they can weigh less."""
    if teacher == STARTER:
        return [scope]
    return [_own_scope(scope), _own_scope(scope, teacher)] if teacher else [_own_scope(scope)]


def count_against(tally: Tally, teacher: str, labels: int) -> None:
    """Note how many of a teacher's labels go against a cue."""
    if teacher not in (STARTER, ""):
        tally.add(_MEMBERS, [Counter({teacher: labels})])


class Sources:
    """One version of the scenes' counts: the starter's, with the workspace's own added."""

    def __init__(self, counts: Counts) -> None:
        self._counts = counts

    def rows(self, scope: str, features: Sequence[str], width: int) -> Matrix:
        starter = self._counts.rows(scope, features, width)
        rows: Matrix = starter + self.own_rows(scope, features, width)
        return rows

    def own_rows(self, scope: str, features: Sequence[str], width: int) -> Matrix:
        rows = self._counts.rows(_own_scope(scope), features, width)
        for member, weight in self._members_who_count_for_less.items():
            theirs = self._counts.rows(_own_scope(scope, member), features, width)
            rows = rows - (1 - weight) * theirs
        return rows

    def features(self, scope: str) -> list[str]:
        return list({*self._counts.features(scope), *self._counts.features(_own_scope(scope))})

    def version(self) -> Hashable:
        return self._counts.version()

    @cached_property
    def _members_who_count_for_less(self) -> dict[str, float]:
        members = self._counts.features(_MEMBERS)
        against_a_cue = self._counts.rows(_MEMBERS, members, width=1)[:, 0].tolist()
        return {
            member: (MOST_AGAINST_A_CUE / labels) ** 2
            for member, labels in zip(members, against_a_cue, strict=True)
            if labels > MOST_AGAINST_A_CUE
        }
