"""Each result's pictures, as files in Slack, and which results need theirs looked at."""

from dataclasses import asdict, dataclass

from storage.connection import Connection


@dataclass(frozen=True)
class Picture:
    submission_id: int
    viewer: str
    """Who it was drawn for. Viewers who may see the same share one file."""
    layers: str
    """The names of those that the file shows, one to a line."""
    file_id: str | None
    """None if it could not be drawn."""
    alt_text: str


@dataclass(frozen=True)
class Due:
    submission_id: int
    changes: int
    """How often the result has changed since it was last looked at."""


class Pictures:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def of(self, submission_id: int) -> dict[str, Picture]:
        """By viewer."""
        sql = "SELECT * FROM pictures WHERE submission_id = ?"
        return {p.viewer: p for p in self._db.quick_records(Picture, sql, submission_id)}

    def save(self, picture: Picture) -> None:
        with self._db.transaction():
            self.delete(picture)
            self._db.insert("pictures", **asdict(picture))

    def delete(self, picture: Picture) -> None:
        which = (picture.submission_id, picture.viewer)
        self._db.delete("pictures", "submission_id = ? AND viewer = ?", *which)

    def is_in_use(self, file_id: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM pictures WHERE file_id = ?", file_id))

    def note_change(self, submission_id: int) -> None:
        sql = """INSERT INTO pictures_due (submission_id, changes) SELECT id, 1 FROM submissions
            WHERE id = ? ON CONFLICT DO UPDATE SET changes = changes + 1"""
        self._db.write(sql, submission_id)

    def next_due(self) -> Due | None:
        """Everyone's first picture comes before anyone's second, and the newest first in a rush."""
        sql = "SELECT * FROM pictures_due ORDER BY turns, submission_id DESC LIMIT 1"
        return self._db.quick_record(Due, sql)

    def note_turn(self, due: Due) -> None:
        sql = "UPDATE pictures_due SET turns = turns + 1 WHERE submission_id = ?"
        self._db.write(sql, due.submission_id)

    def is_due(self, submission_id: int) -> bool:
        sql = "SELECT 1 FROM pictures_due WHERE submission_id = ?"
        return bool(self._db.value(sql, submission_id))

    def note_done(self, due: Due) -> bool:
        """False if it has changed again meanwhile, and so is still due."""
        sql = "DELETE FROM pictures_due WHERE submission_id = ? AND changes = ?"
        return bool(self._db.write(sql, due.submission_id, due.changes))
