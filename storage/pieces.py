"""The stretches of text that a submission is made of. An answer is its scene's pieces, joined."""

from collections.abc import Sequence
from dataclasses import dataclass

from storage.answers import Care
from storage.connection import Connection


@dataclass(frozen=True)
class Piece:
    scene: str | None
    """None if it was left out, or dropped."""
    text: str
    """Empty if it was dropped or withheld, or if the scene was answered without words."""
    added_by: str = ""
    """The source of the later message that added it. Empty if it came with the submission."""
    key: str = ""
    """A digest of the text as it was found, by which a move outlives an edit elsewhere."""
    placed: bool = False
    """Whether the sender chose its scene, or dropped it."""
    withheld: Care = Care.NONE

    @property
    def is_left_out(self) -> bool:
        return self.scene is None and bool(self.text)


class Pieces:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def of(self, submission_id: int) -> list[Piece]:
        sql = "SELECT * FROM pieces WHERE submission_id = ? ORDER BY position"
        return self._db.quick_records(Piece, sql, submission_id)

    def replace(self, submission_id: int, pieces: Sequence[Piece]) -> None:
        self._db.write("DELETE FROM pieces WHERE submission_id = ?", submission_id)
        self._db.write_many(
            """INSERT INTO pieces
            (submission_id, position, scene, text, added_by, key, placed, withheld)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
            [
                (submission_id, position, p.scene, p.text, p.added_by, p.key, p.placed, p.withheld)
                for position, p in enumerate(pieces)
            ],
        )

    def submission_added_to_by(self, source: str) -> int | None:
        # The second condition lets SQLite use the index, which leaves out most pieces.
        sql = "SELECT submission_id FROM pieces WHERE added_by = ? AND added_by != ''"
        id: int | None = self._db.value(sql, source)
        return id
