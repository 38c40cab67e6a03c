"""Readers' personal notes: at most one from each reader on a submission."""

from storage.connection import Connection


class Notes:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def on(self, submission_id: int) -> dict[str, str]:
        """By author."""
        sql = "SELECT author, text FROM notes WHERE submission_id = ? ORDER BY rowid"
        return dict(self._db.rows(sql, submission_id))

    def set(self, submission_id: int, author: str, text: str) -> None:
        self._db.delete("notes", "submission_id = ? AND author = ?", submission_id, author)
        if text:
            self._db.insert("notes", submission_id=submission_id, author=author, text=text)

    def submissions_noted_by(self, author: str) -> list[int]:
        return self._db.column("SELECT submission_id FROM notes WHERE author = ?", author)
