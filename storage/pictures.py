"""Each result's picture, as a file in Slack, and which pictures are out of date."""

from dataclasses import dataclass

from storage.connection import Connection


@dataclass(frozen=True)
class Picture:
    submission_id: int
    layers: str
    """The names of those that the file shows, one to a line."""
    file_id: str | None
    alt_text: str
    changes: int
    """How often the result has changed since it was last looked at."""


class Pictures:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def of(self, submission_id: int) -> Picture | None:
        sql = "SELECT * FROM pictures WHERE submission_id = ?"
        return self._db.quick_record(Picture, sql, submission_id)

    def note_change(self, submission_id: int) -> None:
        sql = """INSERT INTO pictures (submission_id, changes) SELECT id, 1 FROM submissions
            WHERE id = ? ON CONFLICT DO UPDATE SET changes = changes + 1"""
        self._db.write(sql, submission_id)

    def next_to_draw(self) -> Picture | None:
        """The newest, since in a rush that is the one that somebody is looking at."""
        sql = "SELECT * FROM pictures WHERE changes > 0 ORDER BY submission_id DESC LIMIT 1"
        return self._db.quick_record(Picture, sql)

    def save(self, picture: Picture) -> None:
        """Changes that were made while it was being drawn stay to be looked at."""
        sql = """UPDATE pictures SET layers = ?, file_id = ?, alt_text = ?, changes = changes - ?
            WHERE submission_id = ?"""
        shown = (picture.layers, picture.file_id, picture.alt_text)
        self._db.write(sql, *shown, picture.changes, picture.submission_id)
