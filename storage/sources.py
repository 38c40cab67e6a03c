"""Markers, with no text, that stop a late or repeated delivery from being taken twice."""

from dataclasses import dataclass

from storage.connection import Connection


@dataclass(frozen=True)
class Source:
    """What is known of one Slack message, command or form."""

    key: str
    version: float
    forgotten: bool


class Sources:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def get(self, key: str) -> Source | None:
        return self._db.quick_record(Source, "SELECT * FROM sources WHERE key = ?", key)

    def note(self, key: str, version: float) -> None:
        sql = "INSERT OR REPLACE INTO sources (key, version, forgotten) VALUES (?, ?, 0)"
        self._db.write(sql, key, version)

    def mark_forgotten(self, key: str) -> None:
        sql = """INSERT INTO sources (key, version, forgotten) VALUES (?, 0, 1)
            ON CONFLICT DO UPDATE SET forgotten = 1"""
        self._db.write(sql, key)

    def note_forgotten_person(self, user: str, at: float) -> None:
        self._db.write("INSERT OR REPLACE INTO forgotten_people (user, at) VALUES (?, ?)", user, at)

    def forgotten_no_later_than(self, user: str, at: float) -> None:
        self._db.write("UPDATE forgotten_people SET at = min(at, ?) WHERE user = ?", at, user)

    def forgotten_at(self, user: str) -> float | None:
        at: float | None = self._db.value("SELECT at FROM forgotten_people WHERE user = ?", user)
        return at
