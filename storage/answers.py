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
_VOTED_ON = "game_id = ? AND EXISTS (SELECT 1 FROM votes WHERE answer_id = answers.id)"
_STRINGS = msgspec.json.Decoder(tuple[str, ...])


@dataclass(frozen=True)
class Answer:
    game_id: int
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
        condition = """id != ? AND game_id = ? AND id IN (SELECT answer_id FROM readings
            WHERE recalled_key IN (SELECT value FROM json_each(?)))"""
        return self._matching(condition, labelled.id, labelled.game_id, keys)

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

    def labels_of_text(self, answer: Answer) -> dict[str, list[Label]]:
        """By facet, the labels of the other answers with its text, newest first."""
        sql = """SELECT labels.* FROM labels JOIN answers a ON a.id = answer_id
            WHERE text_key = ? AND game_id = ? AND answer_id != ? ORDER BY newest_vote DESC"""
        key = text_key(answer.scene, answer.text)
        labels: dict[str, list[Label]] = {}
        for row in self._db.query(sql, key, answer.game_id, answer.id):
            labels.setdefault(row["facet"], []).append(_label(row))
        return labels

    def count_labels_of_text(self, game_id: int, scene: str, text: str) -> Counter[tuple[str, str]]:
        """How many answers with exactly this text have, or were imported with, each label."""
        sql = """WITH same AS (
                SELECT answer_id, facet, category FROM labels JOIN answers a ON a.id = answer_id
                WHERE text_key = ? AND text = ? AND game_id = ?
            ) SELECT facet, category FROM (SELECT answer_id, facet, category FROM same UNION
                SELECT answer_id, facet, v.category FROM same JOIN votes v USING (answer_id, facet)
                WHERE voter = '')"""
        return Counter(self._db.rows(sql, text_key(scene, text), text, game_id))

    def count_labels(self, game_id: int) -> Counter[tuple[str, str, str]]:
        """By scene, facet and category."""
        sql = """SELECT scene, facet, category, count(*)
            FROM labels JOIN answers a ON a.id = answer_id WHERE game_id = ? GROUP BY 1, 2, 3"""
        rows = self._db.rows(sql, game_id)
        return Counter({(scene, facet, category): n for scene, facet, category, n in rows})

    def samples(self, game_id: int) -> Iterator[Sample]:
        """Every labelled answer, oldest first, a page at a time so that others get their turn."""
        sql = """SELECT answer_id, scene, text, json_group_object(facet, category)
            FROM labels JOIN answers a ON a.id = answer_id
            WHERE answer_id > ? AND game_id = ? AND text != ''
            GROUP BY answer_id ORDER BY answer_id LIMIT ?"""
        last = 0
        while page := self._db.rows(sql, last, game_id, _PAGE):
            last = page[-1][0]
            yield from (Sample(scene, text, json.loads(labels)) for _, scene, text, labels in page)

    def voted_on(self, game_id: int, after_id: int, most: int) -> list[Answer]:
        return self._matching(
            f"{_VOTED_ON} AND id > ? ORDER BY id LIMIT ?", game_id, after_id, most
        )

    def count_voted_on(self, game_id: int) -> int:
        return int(self._db.value(f"SELECT count(*) FROM answers WHERE {_VOTED_ON}", game_id))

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
