"""A table whose rows are dataclasses. It is the one way that records come and go."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any, Generic, TypeVar, cast

import msgspec

from storage.connection import Connection

Record = TypeVar("Record")


def as_records(kind: type[Record], rows: list[dict[str, Any]]) -> list[Record]:
    """Columns are matched to fields by name, and any others are ignored."""
    return [msgspec.convert(row, kind, strict=False) for row in rows]


class Table(Generic[Record]):
    """Keyword arguments name columns: `store.questions.where(answer_id=3)`."""

    def __init__(self, db: Connection, name: str, kind: type[Record]) -> None:
        self._db, self.name, self._kind = db, name, kind
        self._has_id = "id" in [field.name for field in fields(cast(Any, kind))]

    def where(self, **equal: object) -> list[Record]:
        """The oldest first, in a table that has ids."""
        order = " ORDER BY id" if self._has_id else ""
        return self._matching(_all_equal(equal) + order, *equal.values())

    def one(self, **equal: object) -> Record | None:
        return next(iter(self.where(**equal)), None)

    def get(self, id: int | None) -> Record | None:
        return None if id is None else self.one(id=id)

    def newest_id(self) -> int:
        """0 while the table is empty."""
        return int(self._db.value(f"SELECT coalesce(max(id), 0) FROM {self.name}"))

    def _matching(self, condition: str, *values: object) -> list[Record]:
        rows = self._db.query(f"SELECT * FROM {self.name} WHERE {condition}", *values)
        return as_records(self._kind, rows)

    def add(self, record: Record) -> Record:
        """Returns it with the id that it was given."""
        id = self._db.insert(self.name, vars(record) | {"id": None})
        return cast(Record, replace(cast(Any, record), id=id))

    def add_all(self, records: Sequence[Record]) -> list[Record]:
        """Like `add`, and several times as quick for many."""
        with self._db.transaction():
            self._db.insert(self.name, *(vars(record) | {"id": None} for record in records))
            return self._matching("TRUE ORDER BY id DESC LIMIT ?", len(records))[::-1]

    def put(self, record: Record) -> None:
        """For a table with no ids. It takes the place of any row with the same key."""
        self._db.insert(self.name, vars(record), replace=True)

    def update(self, id: int, **columns: object) -> None:
        """A row that has gone is no error, since anything can be forgotten at any time."""
        changes = ", ".join(f"{name} = ?" for name in columns)
        self._db.write(f"UPDATE {self.name} SET {changes} WHERE id = ?", *columns.values(), id)

    def delete(self, **equal: object) -> int:
        """Returns how many rows that was."""
        return self._db.write(f"DELETE FROM {self.name} WHERE {_all_equal(equal)}", *equal.values())


def _all_equal(columns: dict[str, object]) -> str:
    return " AND ".join(f"{name} = ?" for name in columns) or "TRUE"
