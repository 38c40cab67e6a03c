"""What the model has learned: its counts, and the words that readers have taught.

The classifier keeps both in memory, and each one's `version` tells it when that is out of date.
"""

from collections.abc import Sequence
from uuid import uuid4

import msgspec
import numpy as np

from classifier.games.samples import TaughtCue
from classifier.reading.counts import COUNT, Matrix, Tally
from storage.connection import Connection
from storage.table import Table

_SET_A_COUNT = "INSERT OR REPLACE INTO counts (game_id, scope, feature, tally) VALUES (?, ?, ?, ?)"
_DELETE_A_COUNT = "DELETE FROM counts WHERE game_id = ? AND scope = ? AND feature = ?"
_QUOTES_JUNK = """EXISTS (SELECT 1 FROM answers
    WHERE submission_id = cues.submission_id AND scene = cues.scene AND junk)"""


class Facts:
    """Single values that describe the store."""

    def __init__(self, db: Connection) -> None:
        self._db = db

    def get(self, key: str) -> str | None:
        value: str | None = self._db.value("SELECT value FROM facts WHERE key = ?", key)
        return value

    def set(self, key: str, value: str) -> None:
        self._db.insert("facts", {"key": key, "value": value}, replace=True)

    def mark_changed(self, key: str) -> None:
        """Random and not counted up, so that a change that was rolled back is never met again."""
        self.set(key, uuid4().hex)


class StoredCounts:
    """One game's. A row for each feature holds its count in every category."""

    def __init__(self, db: Connection, game_id: int) -> None:
        self._db, self._facts, self._game_id = db, Facts(db), game_id
        self._version_key = f"counts_version {game_id}"

    def version(self) -> str | None:
        return self._facts.get(self._version_key)

    def rows(self, scope: str, features: Sequence[str], width: int) -> Matrix:
        sql = """SELECT key, tally FROM json_each(?)
            CROSS JOIN counts ON game_id = ? AND scope = ? AND feature = value"""
        wanted = msgspec.json.encode(features).decode()
        blobs = [bytes(width * COUNT.itemsize)] * len(features)
        for position, blob in self._db.rows(sql, wanted, self._game_id, scope):
            blobs[position] = blob
        return np.frombuffer(b"".join(blobs), COUNT).reshape(-1, width)

    def features(self, scope: str) -> list[str]:
        sql = "SELECT feature FROM counts WHERE game_id = ? AND scope = ?"
        return self._db.column(sql, self._game_id, scope)

    def add(self, change: Tally) -> None:
        """A feature whose counts all reach zero is deleted, so an undone lesson leaves no trace."""
        with self._db.transaction():
            self._facts.mark_changed(self._version_key)
            for scope, features, amounts in change.matrices():
                totals = (self.rows(scope, features, amounts.shape[1]) + amounts).astype(COUNT)
                kept, emptied = [], []
                used = np.count_nonzero(totals, axis=1)
                for feature, row, is_used in zip(features, totals, used, strict=True):
                    if is_used:
                        kept.append((self._game_id, scope, feature, row.tobytes()))
                    else:
                        emptied.append((self._game_id, scope, feature))
                # Plain SQL, since sqlite-utils takes twice as long over rows this small.
                self._db.write_many(_SET_A_COUNT, kept)
                self._db.write_many(_DELETE_A_COUNT, emptied)

    def replace(self, counts: Tally) -> None:
        with self._db.transaction():
            self._db.write("DELETE FROM counts WHERE game_id = ?", self._game_id)
            self.add(counts)

    def equals(self, counts: Tally) -> bool:
        size = 0
        for scope, features, expected in counts.matrices():
            size += int(expected.any(axis=1).sum())
            if not np.array_equal(self.rows(scope, features, expected.shape[1]), expected):
                return False
        stored = self._db.value("SELECT count(*) FROM counts WHERE game_id = ?", self._game_id)
        return bool(size == stored)


class Cues(Table[TaughtCue]):
    def version(self) -> str | None:
        return Facts(self._db).get("cues_version")

    def by_id(self, game_id: int) -> dict[int, TaughtCue]:
        """Those that count. One that quotes an answer is set aside while that is junk."""
        sql = f"""SELECT id, scene, facet, category, phrase FROM cues
            WHERE game_id = ? AND NOT {_QUOTES_JUNK} ORDER BY id"""
        return {id: TaughtCue(*cue) for id, *cue in self._db.rows(sql, game_id)}

    def teach(self, game_id: int, cue: TaughtCue, submission_id: int | None = None) -> bool:
        """False if it is known already. A cue that quotes a submission is forgotten with it."""
        # One that is set aside is taught afresh, or it would stay tied to the junk.
        set_aside = f"""DELETE FROM cues
            WHERE game_id = ? AND scene = ? AND facet = ? AND phrase = ? AND {_QUOTES_JUNK}"""
        sql = """INSERT INTO cues (game_id, scene, facet, category, phrase, submission_id)
            VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET category = excluded.category,
                submission_id = coalesce(excluded.submission_id, submission_id)
            WHERE category != excluded.category"""
        with self._db.transaction():
            self._db.write(set_aside, game_id, cue.scene, cue.facet, cue.phrase)
            values = (game_id, cue.scene, cue.facet, cue.category, cue.phrase, submission_id)
            return bool(self._changed(self._db.write(sql, *values)))

    def delete(self, **equal: object) -> int:
        with self._db.transaction():
            return self._changed(super().delete(**equal))

    def mark_changed(self) -> None:
        Facts(self._db).mark_changed("cues_version")

    def _changed(self, rows: int) -> int:
        if rows:
            self.mark_changed()
        return rows
