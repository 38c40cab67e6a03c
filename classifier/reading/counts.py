"""Counts, the only state that any model has.

A scope is a scene (or the topic model). In it each feature has a row of whole numbers, one for
every label of every facet, so one look-up serves all of a scene's facets and undoing is exact.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, Protocol

import numpy as np

from classifier.games.questionnaire import Scene

Matrix = np.ndarray[Any, Any]
COUNT = np.dtype("<i4")
TOTAL = "#total"
"""The row that sums what has been learned in each column."""
ANSWERS = "#answers"
"""The row that counts the answers with each label."""
# The features of several hundred walks, in about 10 MB.
_ROWS_CACHED = 50_000
# With many labels a row is long, and then this limit is reached first.
_BYTES_CACHED = 5_000_000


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
        sums: Matrix = values.dot(self._same_facet)
        return sums


class Tally:
    """Counts in memory: a whole model, or a change to one."""

    def __init__(self) -> None:
        self._positions: dict[str, dict[str, int]] = {}
        self._matrices: dict[str, Matrix] = {}
        self._changes = 0

    def add(self, scope: str, columns: Sequence[Counter[str]], sign: int = 1) -> None:
        """Add each column's counts of features, or take them away with a sign of -1."""
        for column, counted in enumerate(columns):
            places = self._places(scope, counted, width=len(columns))
            self._matrices[scope][places, column] += sign * np.fromiter(counted.values(), COUNT)
        self._changes += 1

    def add_rows(self, scope: str, features: Sequence[str], rows: Matrix) -> None:
        """A feature may be named more than once."""
        places = self._places(scope, features, width=rows.shape[1])
        np.add.at(self._matrices[scope], places, rows)
        self._changes += 1

    def _places(self, scope: str, features: Iterable[str], width: int) -> list[int]:
        """The features' rows, after making room for any that are new."""
        positions = self._positions.setdefault(scope, {})
        # Row 0 stays empty and stands for every unknown feature.
        places = [positions.setdefault(name, len(positions) + 1) for name in features]
        matrix = self._matrices.get(scope, np.zeros((0, width), COUNT))
        if len(matrix) <= len(positions):
            room = np.zeros((2 * len(positions) + 1 - len(matrix), width), COUNT)
            self._matrices[scope] = np.concatenate([matrix, room])
        return places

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


class CachedCounts:
    """One version of the counts. Rows are fetched on first use, so a lesson reloads only those.

    Threads share it with no lock: a table is only ever added to, or dropped as a whole.
    """

    def __init__(self, counts: Counts) -> None:
        self._counts = counts
        self._version = counts.version()
        self._tables: dict[str, dict[str, bytes]] = {}
        self._rows = self._bytes = 0

    def is_current(self, counts: Counts) -> bool:
        return counts is self._counts and counts.version() == self._version

    def rows(self, scope: str, features: Sequence[str], width: int) -> Matrix:
        table = self._tables.setdefault(scope, {})
        if missing := list(set(features).difference(table)):
            fetched = np.ascontiguousarray(self._counts.rows(scope, missing, width), COUNT)
            # Rows are held as bytes, which are far smaller than arrays and quicker to join.
            as_bytes = fetched.view(f"V{width * COUNT.itemsize}").ravel().tolist()
            table.update(zip(missing, as_bytes, strict=True))
            self._rows, self._bytes = self._rows + len(missing), self._bytes + fetched.nbytes
            if self._rows > _ROWS_CACHED or self._bytes > _BYTES_CACHED:
                self._tables, self._rows, self._bytes = {}, 0, 0
        return np.frombuffer(b"".join(map(table.__getitem__, features)), COUNT).reshape(-1, width)

    def features(self, scope: str) -> list[str]:
        return self._counts.features(scope)

    def version(self) -> Hashable:
        return self._version


def empty_columns(width: int) -> list[Counter[str]]:
    return [Counter() for _ in range(width)]
