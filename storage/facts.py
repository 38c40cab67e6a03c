"""Single values that describe the store."""

from uuid import uuid4

from storage.connection import Connection


class Facts:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def get(self, key: str) -> str | None:
        value: str | None = self._db.value("SELECT value FROM facts WHERE key = ?", key)
        return value

    def set(self, key: str, value: str) -> None:
        self._db.write("INSERT OR REPLACE INTO facts (key, value) VALUES (?, ?)", key, value)

    def remove(self, key: str) -> None:
        self._db.delete("facts", "key = ?", key)

    def mark_changed(self, key: str) -> None:
        """Random and not counted up, so that a change that was rolled back is never met again."""
        self.set(key, uuid4().hex)
