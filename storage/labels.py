"""The label that each answer's votes add up to."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from hashlib import blake2b
from typing import NamedTuple

from classifier.samples import Sample
from storage.answers import Answer
from storage.connection import Connection

_PAGE = 2000


class Label(NamedTuple):
    category: str
    newest_vote: int
    corrects: bool = False
    """Whether it differs from the bot's original reading."""


def _text_key(scene: str, text: str) -> int:
    """Equal for texts that differ only in letter case and spacing."""
    digest = blake2b(f"{scene} {' '.join(text.casefold().split())}".encode(), digest_size=8)
    return int.from_bytes(digest.digest(), signed=True)


class Labels:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def of(self, answer_id: int) -> dict[str, str]:
        sql = "SELECT facet, category FROM labels WHERE answer_id = ?"
        return dict(self._db.rows(sql, answer_id))

    def in_full(self, answer_id: int) -> dict[str, Label]:
        sql = "SELECT facet, category, newest_vote, corrects FROM labels WHERE answer_id = ?"
        return {facet: Label(*label) for facet, *label in self._db.rows(sql, answer_id)}

    def of_submission(self, submission_id: int) -> dict[int, dict[str, Label]]:
        """By answer, and then by facet. An answer with no label is left out."""
        sql = """SELECT answer_id, facet, category, newest_vote, corrects
            FROM answers JOIN labels ON answer_id = id WHERE submission_id = ?"""
        labels: dict[int, dict[str, Label]] = {}
        for id, facet, *label in self._db.rows(sql, submission_id):
            labels.setdefault(id, {})[facet] = Label(*label)
        return labels

    def replace(self, answer: Answer, labels: Mapping[str, Label]) -> None:
        key = _text_key(answer.scene, answer.text)
        self._db.write("DELETE FROM labels WHERE answer_id = ?", answer.id)
        self._db.write_many(
            """INSERT INTO labels (answer_id, facet, text_key, category, newest_vote, corrects)
            VALUES (?, ?, ?, ?, ?, ?)""",
            [(answer.id, facet, key, *label) for facet, label in labels.items()],
        )

    def newest_for_text(self, scene: str, text: str, facets: Iterable[str]) -> dict[str, str]:
        sql = """SELECT value, (SELECT category FROM labels WHERE text_key = ? AND facet = value
            ORDER BY newest_vote DESC LIMIT 1) FROM json_each(?)"""
        rows = self._db.rows(sql, _text_key(scene, text), json.dumps(list(facets)))
        return {facet: category for facet, category in rows if category}

    def count_for_text(self, scene: str, text: str) -> Counter[tuple[str, str]]:
        """How many answers with exactly this text have, or were imported with, each label."""
        sql = """WITH same AS (
                SELECT answer_id, facet, category FROM labels JOIN answers a ON a.id = answer_id
                WHERE text_key = ? AND text = ?
            ) SELECT facet, category FROM (SELECT answer_id, facet, category FROM same UNION
                SELECT answer_id, facet, v.category FROM same JOIN votes v USING (answer_id, facet)
                WHERE voter = '')"""
        return Counter(self._db.rows(sql, _text_key(scene, text), text))

    def samples(self) -> Iterator[Sample]:
        """Every labelled answer, oldest first, a page at a time so that others get their turn."""
        sql = """SELECT answer_id, scene, text, json_group_object(facet, category)
            FROM labels JOIN answers a ON a.id = answer_id
            WHERE answer_id > ? AND text != '' GROUP BY answer_id ORDER BY answer_id LIMIT ?"""
        last = 0
        while page := self._db.rows(sql, last, _PAGE):
            last = page[-1][0]
            yield from (Sample(scene, text, json.loads(labels)) for _, scene, text, labels in page)

    def count_by_category(self) -> Counter[tuple[str, str, str]]:
        rows = self._db.rows("""SELECT scene, facet, category, count(*)
            FROM labels JOIN answers a ON a.id = answer_id GROUP BY 1, 2, 3""")
        return Counter({(scene, facet, category): n for scene, facet, category, n in rows})

    def unchecked_answers(self, most: int) -> list[int]:
        """Answers whose labels have not been compared with the model's view since they changed."""
        sql = "SELECT DISTINCT answer_id FROM labels WHERE NOT checked LIMIT ?"
        return self._db.column(sql, most)

    def mark_checked(self, answer_id: int) -> None:
        self._db.write("UPDATE labels SET checked = 1 WHERE answer_id = ?", answer_id)
