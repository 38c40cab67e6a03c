"""Answers, with the bot's original reading of each and the label that its votes add up to."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import msgspec

from classifier.games.samples import Sample
from classifier.reading.readings import Basis, Reading
from classifier.words import clauses, first_stem
from storage.table import Table

_PAGE = 2000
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


@dataclass(frozen=True)
class Label:
    category: str
    newest_vote: int
    voters: tuple[str, ...] = ()
    """Those whose votes for it count."""
    by_reader: bool = False
    corrects: bool = False
    """Whether it differs from the bot's original reading."""


@dataclass(frozen=True)
class Question:
    """Put to whoever wrote the answer."""

    answer_id: int
    facet: str
    on_result: bool
    """False if it was asked during a walk, in a message of its own."""
    tap: str | None = None
    """What they chose. Its effect on their result is a vote."""
    id: int = 0


def text_key(scene: str, text: str) -> int:
    """Equal for texts that differ only in letter case and spacing."""
    digest = blake2b(f"{scene} {' '.join(text.casefold().split())}".encode(), digest_size=8)
    return int.from_bytes(digest.digest(), signed=True)


class Answers(Table[Answer]):
    def readings(self, *ids: int) -> dict[int, dict[str, Reading]]:
        """By answer, and then by facet."""
        sql = "SELECT * FROM readings WHERE answer_id IN (SELECT value FROM json_each(?))"
        readings: dict[int, dict[str, Reading]] = {id: {} for id in ids}
        for row in self._db.query(sql, json.dumps(ids)):
            readings[row["answer_id"]][row["facet"]] = _reading(row)
        return readings

    def set_readings(self, readings: Mapping[Answer, Mapping[str, Reading]]) -> None:
        rows = [
            _reading_row(answer, facet, reading)
            for answer, by_facet in readings.items()
            for facet, reading in by_facet.items()
        ]
        self._db.insert("readings", *rows, replace=True)

    def recalled_from(self, labelled: Answer) -> list[Answer]:
        """The others with a reading that may rest on its labels, by its text or by a word of it."""
        parts = [labelled.text, *(word.stem for x in clauses(labelled.text) for word in x)]
        keys = json.dumps([text_key(labelled.scene, part) for part in set(parts)])
        condition = """id != ? AND id IN (SELECT answer_id FROM readings
            WHERE recalled_key IN (SELECT value FROM json_each(?)))"""
        return self._matching(condition, labelled.id, keys)

    def labels(self, id: int) -> dict[str, Label]:
        rows = self._db.query("SELECT * FROM labels WHERE answer_id = ?", id)
        return {row["facet"]: _label(row) for row in rows}

    def set_labels(self, labels: Mapping[Answer, Mapping[str, Label]]) -> None:
        """By answer, and then by facet. They take the place of all that those answers had."""
        rows = [
            _label_row(answer, facet, label)
            for answer, by_facet in labels.items()
            for facet, label in by_facet.items()
        ]
        ids = [(answer.id,) for answer in labels]
        self._db.write_many("DELETE FROM labels WHERE answer_id = ?", ids)
        self._db.insert("labels", *rows)

    def labels_of_text(self, scene: str, text: str, other_than: int = 0) -> dict[str, list[Label]]:
        """By facet, the labels of the answers with this text, newest first."""
        sql = "SELECT * FROM labels WHERE text_key = ? AND answer_id != ? ORDER BY newest_vote DESC"
        labels: dict[str, list[Label]] = {}
        for row in self._db.query(sql, text_key(scene, text), other_than):
            labels.setdefault(row["facet"], []).append(_label(row))
        return labels

    def count_labels_of_text(self, scene: str, text: str) -> Counter[tuple[str, str]]:
        """How many answers with exactly this text have, or were imported with, each label."""
        sql = """WITH same AS (
                SELECT answer_id, facet, category FROM labels JOIN answers a ON a.id = answer_id
                WHERE text_key = ? AND text = ?
            ) SELECT facet, category FROM (SELECT answer_id, facet, category FROM same UNION
                SELECT answer_id, facet, v.category FROM same JOIN votes v USING (answer_id, facet)
                WHERE voter = '')"""
        return Counter(self._db.rows(sql, text_key(scene, text), text))

    def count_labels(self) -> Counter[tuple[str, str, str]]:
        """By scene, facet and category."""
        rows = self._db.rows("""SELECT scene, facet, category, count(*)
            FROM labels JOIN answers a ON a.id = answer_id GROUP BY 1, 2, 3""")
        return Counter({(scene, facet, category): n for scene, facet, category, n in rows})

    def samples(self) -> Iterator[Sample]:
        """Every labelled answer, oldest first, a page at a time so that others get their turn."""
        sql = """SELECT answer_id, scene, text, json_group_object(facet, category)
            FROM labels JOIN answers a ON a.id = answer_id
            WHERE answer_id > ? AND text != '' GROUP BY answer_id ORDER BY answer_id LIMIT ?"""
        last = 0
        while page := self._db.rows(sql, last, _PAGE):
            last = page[-1][0]
            yield from (Sample(scene, text, json.loads(labels)) for _, scene, text, labels in page)

    def voted_on(self, after_id: int, most: int) -> list[Answer]:
        voted = "SELECT DISTINCT answer_id FROM votes WHERE answer_id > ? ORDER BY 1 LIMIT ?"
        return self._matching(f"id IN ({voted}) ORDER BY id", after_id, most)

    def count_voted_on(self) -> int:
        return int(self._db.value("SELECT count(DISTINCT answer_id) FROM votes"))

    def unchecked(self, most: int) -> list[Answer]:
        """Those whose labels have not been compared with the model's view since they changed."""
        unchecked = "SELECT DISTINCT answer_id FROM labels WHERE NOT checked LIMIT ?"
        return self._matching(f"id IN ({unchecked})", most)

    def mark_checked(self, id: int) -> None:
        self._db.write("UPDATE labels SET checked = 1 WHERE answer_id = ?", id)


class Questions(Table[Question]):
    def of_submission(self, id: int) -> list[Question]:
        answers = "SELECT id FROM answers WHERE submission_id = ?"
        return self._matching(f"answer_id IN ({answers}) ORDER BY id", id)


def _reading_row(answer: Answer, facet: str, reading: Reading) -> dict[str, Any]:
    rests_on = answer.text if reading.basis == Basis.RECALLED else ""
    if reading.basis == Basis.TAUGHT:
        rests_on = first_stem(reading.words[0])
    return {
        "answer_id": answer.id,
        "facet": facet,
        "category": reading.category,
        "confidence": reading.confidence,
        "sure": reading.sure,
        "doubtful": reading.doubtful,
        "basis": reading.basis,
        "rivals": msgspec.json.encode(reading.rivals).decode(),
        "words": msgspec.json.encode(reading.words).decode(),
        "recalled_key": text_key(answer.scene, rests_on) if rests_on else None,
    }


def _reading(row: dict[str, Any]) -> Reading:
    rivals, words = _STRINGS.decode(row["rivals"]), _STRINGS.decode(row["words"])
    sure, basis = bool(row["sure"]), Basis(row["basis"])
    return Reading(row["category"], row["confidence"], sure, basis, rivals, words)


def _label_row(answer: Answer, facet: str, label: Label) -> dict[str, Any]:
    return vars(label) | {
        "answer_id": answer.id,
        "text_key": text_key(answer.scene, answer.text),
        "facet": facet,
        "voters": " ".join(label.voters),
    }


def _label(row: dict[str, Any]) -> Label:
    return msgspec.convert(row | {"voters": row["voters"].split()}, Label, strict=False)
