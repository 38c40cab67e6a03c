"""Keeps a workspace's own counts apart from the starter's, and one member from outweighing both."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property

from classifier.games.samples import STARTER
from classifier.reading.counts import Counts, Matrix, Tally

MOST_AGAINST_A_CUE = 50
"""A member's labels count in full until so many go against a cue. At twice that, for a quarter."""
_MEMBERS = "#members"


def _own_scope(scene: str, member: str = "") -> str:
    return f"{scene}@{member}"


def add(
    tally: Tally,
    scene: str,
    teacher: str,
    columns: Sequence[Counter[str]],
    against_a_cue: int,
    sign: int,
) -> None:
    """A member's counts are also kept by themselves, so that they can be given less weight."""
    tally.add(scene if teacher == STARTER else _own_scope(scene), columns, sign)
    if teacher not in (STARTER, ""):
        tally.add(_own_scope(scene, teacher), columns, sign)
        tally.add(_MEMBERS, [Counter({teacher: against_a_cue})], sign)


class Sources:
    """One version of the scenes' counts: the starter's, with the workspace's own added."""

    def __init__(self, counts: Counts) -> None:
        self._counts = counts

    def rows(self, scope: str, features: Sequence[str], width: int) -> Matrix:
        starter = self._counts.rows(scope, features, width)
        rows: Matrix = starter + self.own_rows(scope, features, width)
        return rows

    def own_rows(self, scene: str, features: Sequence[str], width: int) -> Matrix:
        rows = self._counts.rows(_own_scope(scene), features, width)
        for member, weight in self._members_who_count_for_less.items():
            theirs = self._counts.rows(_own_scope(scene, member), features, width)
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
