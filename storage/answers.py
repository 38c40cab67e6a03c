"""Answers, and the bot's original reading of each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from hashlib import blake2b

import msgspec

from classifier.reading.readings import Basis, Reading
from storage.connection import Connection

_STRINGS = msgspec.json.Decoder(tuple[str, ...])


@dataclass(frozen=True)
class Answer:
    submission_id: int | None
    """None for an answer that came from a file or the terminal."""
    scene: str
    text: str
    other_language: bool = False
    junk: bool = False
    id: int = 0


def text_key(scene: str, text: str) -> int:
    """Equal for texts that differ only in letter case and spacing."""
    digest = blake2b(f"{scene} {' '.join(text.casefold().split())}".encode(), digest_size=8)
    return int.from_bytes(digest.digest(), signed=True)


class Answers:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, answer: Answer) -> Answer:
        return replace(answer, id=self._db.quick_insert("answers", **vars(answer) | {"id": None}))

    def get(self, id: int | None) -> Answer | None:
        return self._db.quick_record(Answer, "SELECT * FROM answers WHERE id = ?", id)

    def of_submission(self, submission_id: int) -> list[Answer]:
        sql = "SELECT * FROM answers WHERE submission_id = ? ORDER BY id"
        return self._db.quick_records(Answer, sql, submission_id)

    def recalled_from(self, labelled: Answer) -> list[Answer]:
        """The others with the same text that have a reading which rests on a label."""
        sql = """SELECT * FROM answers WHERE id != ?
            AND id IN (SELECT answer_id FROM readings WHERE recalled_key = ?)"""
        return self._db.records(Answer, sql, labelled.id, text_key(labelled.scene, labelled.text))

    def update(self, id: int, **columns: object) -> None:
        self._db.update("answers", id, **columns)

    def delete(self, id: int) -> None:
        self._db.delete("answers", "id = ?", id)

    def set_readings(self, answer: Answer, readings: Mapping[str, Reading]) -> None:
        sql = """INSERT OR REPLACE INTO readings (answer_id, facet, recalled_key,
                category, confidence, sure, doubtful, basis, rivals, words)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""
        rows = []
        for facet, reading in readings.items():
            key = text_key(answer.scene, answer.text) if reading.basis == Basis.RECALLED else None
            rows.append((answer.id, facet, key, *_columns(reading)))
        self._db.write_many(sql, rows)

    def readings_of_submission(self, submission_id: int) -> dict[int, dict[str, Reading]]:
        """By answer, and then by facet."""
        sql = """SELECT answer_id, facet, category, confidence, sure, basis, rivals, words
            FROM answers JOIN readings ON answer_id = id WHERE submission_id = ?"""
        readings: dict[int, dict[str, Reading]] = {}
        for id, facet, *columns in self._db.rows(sql, submission_id):
            readings.setdefault(id, {})[facet] = _reading(*columns)
        return readings

    def readings(self, id: int) -> dict[str, Reading]:
        sql = """SELECT facet, category, confidence, sure, basis, rivals, words
            FROM readings WHERE answer_id = ?"""
        return {facet: _reading(*columns) for facet, *columns in self._db.rows(sql, id)}


def _columns(reading: Reading) -> tuple[object, ...]:
    rivals = msgspec.json.encode(reading.rivals).decode()
    words = msgspec.json.encode(reading.words).decode()
    trust = (reading.confidence, reading.sure, reading.doubtful)
    return (reading.category, *trust, reading.basis, rivals, words)


def _reading(
    category: str, confidence: float, sure: int, basis: str, rivals: str, words: str
) -> Reading:
    lists = (_STRINGS.decode(rivals), _STRINGS.decode(words))
    return Reading(category, confidence, bool(sure), Basis(basis), *lists)
