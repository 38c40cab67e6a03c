"""The model's counts: one row for each feature, holding its count in every category."""

from collections.abc import Hashable, Sequence

import msgspec
import numpy as np

from classifier.reading.counts import COUNT, Matrix, Tally
from storage.connection import Connection
from storage.facts import Facts

_VERSION = "counts_version"


class StoredCounts:
    """The classifier keeps rows in memory, and `version` tells it when they are out of date."""

    def __init__(self, db: Connection, facts: Facts) -> None:
        self._db = db
        self._facts = facts

    def rows(self, scope: str, features: Sequence[str], width: int) -> Matrix:
        found = self._db.rows(
            """SELECT key, tally FROM json_each(?) CROSS JOIN counts
            ON scope = ? AND feature = value""",
            msgspec.json.encode(features).decode(),
            scope,
        )
        blobs = [bytes(width * COUNT.itemsize)] * len(features)
        for position, blob in found:
            blobs[position] = blob
        return np.frombuffer(b"".join(blobs), COUNT).reshape(-1, width)

    def features(self, scope: str) -> list[str]:
        return self._db.column("SELECT feature FROM counts WHERE scope = ?", scope)

    def version(self) -> Hashable:
        return self._facts.get(_VERSION)

    def add(self, change: Tally) -> None:
        """A feature whose counts all reach zero is deleted, so an undone lesson leaves no trace."""
        with self._db.transaction():
            self._facts.mark_changed(_VERSION)
            for scope, features, amounts in change.matrices():
                totals = self.rows(scope, features, amounts.shape[1]) + amounts
                used = np.count_nonzero(totals, axis=1)
                rows = list(zip(features, totals.astype(COUNT), used, strict=True))
                self._db.write_many(
                    """INSERT INTO counts (scope, feature, tally) VALUES (?, ?, ?)
                    ON CONFLICT DO UPDATE SET tally = excluded.tally""",
                    [(scope, feature, row.tobytes()) for feature, row, kept in rows if kept],
                )
                self._db.write_many(
                    "DELETE FROM counts WHERE scope = ? AND feature = ?",
                    [(scope, feature) for feature, _, kept in rows if not kept],
                )

    def replace(self, counts: Tally) -> None:
        with self._db.transaction():
            self._db.write("DELETE FROM counts")
            self.add(counts)

    def equals(self, counts: Tally) -> bool:
        size = 0
        for scope, features, expected in counts.matrices():
            size += int(expected.any(axis=1).sum())
            if not np.array_equal(self.rows(scope, features, expected.shape[1]), expected):
                return False
        return bool(size == self._db.value("SELECT count(*) FROM counts"))
