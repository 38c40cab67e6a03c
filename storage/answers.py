"""Answers, and the bot's original reading of each."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from classifier.readings import Basis, Reading
from storage.connection import Connection


@dataclass(frozen=True)
class Answer:
    id: int
    submission_id: int | None
    """None for an answer that came from a file or the terminal."""
    scene: str
    text: str
    junk: bool = False


class Answers:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, submission_id: int | None, scene: str, text: str) -> Answer:
        id = self._db.insert("answers", submission_id=submission_id, scene=scene, text=text)
        return Answer(id, submission_id, scene, text)

    def get(self, id: int) -> Answer | None:
        return self._db.record(Answer, "SELECT * FROM answers WHERE id = ?", id)

    def of_submission(self, submission_id: int) -> list[Answer]:
        sql = "SELECT * FROM answers WHERE submission_id = ? ORDER BY id"
        return self._db.records(Answer, sql, submission_id)

    def delete(self, id: int) -> None:
        self._db.write("DELETE FROM answers WHERE id = ?", id)

    def set_junk(self, id: int, junk: bool) -> None:
        self._db.write("UPDATE answers SET junk = ? WHERE id = ?", junk, id)

    def set_readings(self, id: int, readings: Mapping[str, Reading]) -> None:
        rows = [
            (
                *(id, facet, r.category, r.confidence, r.sure, r.doubtful, r.basis),
                json.dumps(r.rivals),
                json.dumps(r.words, ensure_ascii=False),
            )
            for facet, r in readings.items()
        ]
        self._db.write_many("INSERT INTO readings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def readings(self, id: int) -> dict[str, Reading]:
        sql = """SELECT facet, category, confidence, sure, basis, rivals, words
            FROM readings WHERE answer_id = ?"""
        return {
            facet: Reading(
                category,
                confidence,
                bool(sure),
                Basis(basis),
                tuple(json.loads(rivals)),
                tuple(json.loads(words)),
            )
            for facet, category, confidence, sure, basis, rivals, words in self._db.rows(sql, id)
        }
