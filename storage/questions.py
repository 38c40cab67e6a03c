"""The questions put to whoever wrote an answer, and what they tapped."""

from dataclasses import dataclass

from storage.connection import Connection


@dataclass(frozen=True)
class Question:
    id: int
    answer_id: int
    facet: str
    on_result: bool
    """False if it was asked during a walk, in a message of its own."""
    tap: str | None
    """What they chose. Its effect on their result is a vote."""


class Questions:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, answer_id: int, facet: str, on_result: bool) -> None:
        sql = "INSERT OR IGNORE INTO questions (answer_id, facet, on_result) VALUES (?, ?, ?)"
        self._db.write(sql, answer_id, facet, on_result)

    def get(self, id: int) -> Question | None:
        return self._db.quick_record(Question, "SELECT * FROM questions WHERE id = ?", id)

    def of_answer(self, answer_id: int) -> list[Question]:
        sql = "SELECT * FROM questions WHERE answer_id = ? ORDER BY id"
        return self._db.quick_records(Question, sql, answer_id)

    def of_submission(self, submission_id: int) -> list[Question]:
        sql = """SELECT q.* FROM answers a JOIN questions q ON answer_id = a.id
            WHERE submission_id = ? ORDER BY q.id"""
        return self._db.quick_records(Question, sql, submission_id)

    def set_tap(self, id: int, label: str) -> None:
        self._db.update("questions", id, tap=label)

    def delete(self, id: int) -> None:
        self._db.delete("questions", "id = ?", id)
