"""The label that each answer's votes add up to."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from classifier.games.samples import Sample
from storage.answers import Answer, text_key
from storage.connection import Connection

_PAGE = 2000


class Label(NamedTuple):
    category: str
    newest_vote: int
    voters: tuple[str, ...] = ()
    """Those whose votes for it count."""
    by_reader: bool = False
    corrects: bool = False
    """Whether it differs from the bot's original reading."""


_COLUMNS = "category, newest_vote, voters, by_reader, corrects"


def _columns(label: Label) -> tuple[object, ...]:
    voters = " ".join(label.voters)
    return (label.category, label.newest_vote, voters, label.by_reader, label.corrects)


def _label(category: str, newest_vote: int, voters: str, by_reader: int, corrects: int) -> Label:
    return Label(category, newest_vote, tuple(voters.split()), bool(by_reader), bool(corrects))


class Labels:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def of(self, answer_id: int) -> dict[str, str]:
        sql = "SELECT facet, category FROM labels WHERE answer_id = ?"
        return dict(self._db.rows(sql, answer_id))

    def in_full(self, answer_id: int) -> dict[str, Label]:
        rows = self._db.rows(f"SELECT facet, {_COLUMNS} FROM labels WHERE answer_id = ?", answer_id)
        return {facet: _label(*columns) for facet, *columns in rows}

    def replace(self, answer: Answer, labels: Mapping[str, Label]) -> None:
        key = text_key(answer.scene, answer.text)
        self._db.write("DELETE FROM labels WHERE answer_id = ?", answer.id)
        self._db.write_many(
            f"""INSERT INTO labels (answer_id, facet, text_key, {_COLUMNS})
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
            [(answer.id, facet, key, *_columns(label)) for facet, label in labels.items()],
        )

    def for_text(self, scene: str, text: str, other_than: int = 0) -> dict[str, list[Label]]:
        """By facet, the labels of the answers with this text, newest first."""
        sql = f"""SELECT facet, {_COLUMNS} FROM labels WHERE text_key = ? AND answer_id != ?
            ORDER BY newest_vote DESC"""
        labels: dict[str, list[Label]] = {}
        for facet, *columns in self._db.rows(sql, text_key(scene, text), other_than):
            labels.setdefault(facet, []).append(_label(*columns))
        return labels

    def count_for_text(self, scene: str, text: str) -> Counter[tuple[str, str]]:
        """How many answers with exactly this text have, or were imported with, each label."""
        sql = """WITH same AS (
                SELECT answer_id, facet, category FROM labels JOIN answers a ON a.id = answer_id
                WHERE text_key = ? AND text = ?
            ) SELECT facet, category FROM (SELECT answer_id, facet, category FROM same UNION
                SELECT answer_id, facet, v.category FROM same JOIN votes v USING (answer_id, facet)
                WHERE voter = '')"""
        return Counter(self._db.rows(sql, text_key(scene, text), text))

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
