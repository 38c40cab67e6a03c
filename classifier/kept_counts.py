"""Keeps what reading has worked out from the counts, for as long as they are unchanged."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np

from classifier.counts import Counts, Matrix
from classifier.numbers import BYTES_KEPT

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
