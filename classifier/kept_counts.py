"""Keeps the rows that reading has used in memory, for as long as the counts are unchanged."""

from collections.abc import Hashable, Sequence

import numpy as np

from classifier.counts import COUNT, Counts, Matrix
from classifier.numbers import COUNT_BYTES_KEPT

# A feature's name and its place in a dict, beside the row itself.
_BYTES_OF_OVERHEAD = 180


class KeptCounts:
    """One version of the counts. Rows are fetched on first use, so a lesson reloads only those.

    Threads share it with no lock: a scope's rows are only ever added to, or dropped as a whole.
    """

    def __init__(self, counts: Counts, version: Hashable) -> None:
        self._counts = counts
        self._version = version
        self._scopes: dict[str, dict[str, bytes]] = {}
        self._size = 0

    def rows(self, scope: str, features: Sequence[str], width: int) -> Matrix:
        kept = self._scopes.setdefault(scope, {})
        try:
            joined = b"".join(map(kept.__getitem__, features))
        except KeyError:
            self._fetch(kept, scope, [f for f in features if f not in kept], width)
            joined = b"".join(map(kept.__getitem__, features))
        return np.frombuffer(joined, COUNT).reshape(-1, width)

    def _fetch(self, kept: dict[str, bytes], scope: str, missing: list[str], width: int) -> None:
        fetched = self._counts.rows(scope, missing, width).astype(COUNT).tobytes()
        size = width * COUNT.itemsize
        for number, feature in enumerate(missing):
            kept[feature] = fetched[number * size : (number + 1) * size]
        self._size += len(fetched) + len(missing) * _BYTES_OF_OVERHEAD
        if self._size > COUNT_BYTES_KEPT:
            self._scopes, self._size = {}, 0

    def features(self, scope: str) -> list[str]:
        return self._counts.features(scope)

    def version(self) -> Hashable:
        return self._version
