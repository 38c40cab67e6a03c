"""Counts, the only state that any model has.

A scope is a scene (or the topic model). In it each feature has a row of whole numbers, one for
every label of every facet, so one look-up serves all of a scene's facets and undoing is exact.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from classifier.games.questionnaire import Scene
from classifier.reading.numbers import BYTES_KEPT

Matrix = NDArray[Any]
COUNT = np.dtype("<i4")
TOTAL = "#total"
"""The row that sums what has been learned in each column."""
ANSWERS = "#answers"
"""The row that counts the answers with each label."""


class Counts(Protocol):
    def rows(self, scope: str, features: Sequence[str], width: int) -> Matrix:
        """One row for each feature, of zeros if it is unknown."""

    def features(self, scope: str) -> list[str]: ...

    def version(self) -> Hashable:
        """Changes whenever the counts may have."""


class Columns:
    """Where each facet's labels sit in a scene's rows."""

    def __init__(self, scene: Scene) -> None:
        self.spans: dict[str, slice] = {}
        self.index: dict[tuple[str, str], int] = {}
        for facet in scene.facets.values():
            start = len(self.index)
            self.spans[facet.id] = slice(start, start + len(facet.labels))
            self.index.update({(facet.id, x): start + i for i, x in enumerate(facet.labels)})
        self.labels = list(self.index)
        self.width = len(self.index)
        spans = [self.spans[facet] for facet, _ in self.index]
        self.unstated = np.array([span.stop - 1 for span in spans])
        self._same_facet = (self.unstated[:, None] == self.unstated).astype(float)

    def facet_sums(self, values: Matrix) -> Matrix:
        """Each column replaced by the sum over its facet."""
        sums: Matrix = values @ self._same_facet
        return sums


class Tally:
    """Counts in memory: a whole model, or a change to one."""

    def __init__(self) -> None:
        self._positions: dict[str, dict[str, int]] = {}
        self._matrices: dict[str, Matrix] = {}
        self._changes = 0

    def add(self, scope: str, features: Sequence[str], amounts: Matrix) -> None:
        """Add a row of `amounts` to each of these distinct features."""
        positions = self._positions.setdefault(scope, {})
        # Row 0 stays empty and stands for every unknown feature.
        rows = [positions.setdefault(feature, len(positions) + 1) for feature in features]
        matrix = self._matrices.get(scope, np.zeros((0, amounts.shape[-1]), COUNT))
        if len(matrix) <= len(positions):
            room = np.zeros((2 * len(positions) + 1 - len(matrix), matrix.shape[1]), COUNT)
            matrix = self._matrices[scope] = np.concatenate([matrix, room])
        matrix[rows] += amounts
        self._changes += 1

    def rows(self, scope: str, features: Sequence[str], width: int) -> Matrix:
        if scope not in self._matrices:
            return np.zeros((len(features), width), COUNT)
        positions = self._positions[scope]
        return self._matrices[scope][[positions.get(feature, 0) for feature in features]]

    def features(self, scope: str) -> list[str]:
        return list(self._positions.get(scope, ()))

    def version(self) -> Hashable:
        return self._changes

    def matrices(self, most: int = 5000) -> Iterator[tuple[str, list[str], Matrix]]:
        """Everything, in pieces of at most so many features. Sorted, as a store prefers."""
        for scope, matrix in self._matrices.items():
            features = sorted(self.features(scope))
            for start in range(0, len(features), most):
                piece = features[start : start + most]
                yield scope, piece, self.rows(scope, piece, matrix.shape[1])


class Adjusted:
    """Counts as they would be after a change, without making it."""

    def __init__(self, counts: Counts, change: Tally) -> None:
        self._counts = counts
        self._change = change

    def rows(self, scope: str, features: Sequence[str], width: int) -> Matrix:
        rows: Matrix = self._counts.rows(scope, features, width)
        return rows + self._change.rows(scope, features, width)

    def features(self, scope: str) -> list[str]:
        return list({*self._counts.features(scope), *self._change.features(scope)})

    def version(self) -> Hashable:
        return self._counts.version(), self._change, self._change.version()


_Key = TypeVar("_Key", bound=Hashable)
# A key and its place in a dict, beside the row itself.
_BYTES_OF_OVERHEAD = 250


class KeptCounts:
    """One version of the counts. Rows are fetched on first use, so a lesson reloads only those.

    Threads share it with no lock: a table is only ever added to, or dropped as a whole.
    """

    def __init__(self, counts: Counts) -> None:
        self._counts = counts
        self._version = counts.version()
        self._tables: dict[Hashable, dict[Hashable, bytes]] = {}
        self._size = 0

    def is_current(self, counts: Counts) -> bool:
        return counts is self._counts and counts.version() == self._version

    def rows(self, scope: str, features: Sequence[str], width: int) -> Matrix:
        def fetch(missing: list[str]) -> Matrix:
            return self._counts.rows(scope, missing, width)

        return self.table(scope, features, fetch).reshape(-1, width)

    def table(
        self, name: Hashable, keys: Sequence[_Key], work_out: Callable[[list[_Key]], Matrix]
    ) -> Matrix:
        """The keys' rows, end to end. `work_out` gives those of the keys that are new."""
        kept = self._tables.setdefault(name, {})
        try:
            return np.frombuffer(b"".join(map(kept.__getitem__, keys)))
        except KeyError:
            missing = [key for key in dict.fromkeys(keys) if key not in kept]
        if missing:
            self._keep(kept, missing, work_out(missing))
        return np.frombuffer(b"".join(map(kept.__getitem__, keys)))

    def _keep(self, kept: dict[Hashable, bytes], keys: Iterable[Hashable], rows: Matrix) -> None:
        packed = rows.astype(float).tobytes()
        size = len(packed) // len(rows)
        pieces = [packed[start : start + size] for start in range(0, len(packed), size)]
        kept.update(zip(keys, pieces, strict=True))
        self._size += len(packed) + len(rows) * _BYTES_OF_OVERHEAD
        if self._size > BYTES_KEPT:
            self._tables, self._size = {}, 0

    def unkept(self) -> Counts:
        """For working out rows that are themselves kept."""
        return self._counts

    def features(self, scope: str) -> list[str]:
        return self._counts.features(scope)

    def version(self) -> Hashable:
        return self._version
