"""The stretches of text that a submission is made of. An answer is its scene's pieces, joined."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import StrEnum

from storage.connection import Connection


class Care(StrEnum):
    """Why a piece was withheld, the gravest last. The store keeps it for less than a day."""

    NONE = ""
    POSSIBLE = "possible"
    """It may be serious, and its writer cannot be asked."""
    LOSS = "loss"
    ASKED = "asked"
    """It may be serious, and its writer has yet to say."""
    GRAVE = "grave"

    @property
    def may_be_grave(self) -> bool:
        """It is, or its writer may yet say so."""
        return self in (Care.ASKED, Care.GRAVE)


class Audience(StrEnum):
    """Where a piece was put. `bot.reports.consent` says what follows from that."""

    CHANNEL = "channel"
    """Its writer put it in the submission's channel, or has allowed it there."""
    FORWARDED = "forwarded"
    """Someone other than its writer put it in that channel."""
    PRIVATE = "private"
    """It was sent to the bot alone."""
    SEALED = "sealed"
    """It is kept from the readers too."""

    @property
    def is_in_a_channel(self) -> bool:
        return self in (Audience.CHANNEL, Audience.FORWARDED)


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
    audience: Audience = Audience.PRIVATE
    withheld: Care = Care.NONE
    held: str = ""
    """Its words, while their writer is being asked whether they are just the story."""
    other_language: bool = False
    """Whether its words were not kept because the bot cannot read them."""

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
        names = [field.name for field in fields(Piece)]
        self._db.write_many(
            f"""INSERT INTO pieces (submission_id, position, {", ".join(names)})
            VALUES (?, ?, {", ".join("?" for _ in names)})""",
            [
                (submission_id, position, *(getattr(piece, name) for name in names))
                for position, piece in enumerate(pieces)
            ],
        )

    def submission_added_to_by(self, source: str) -> int | None:
        # The second condition lets SQLite use the index, which leaves out most pieces.
        sql = "SELECT submission_id FROM pieces WHERE added_by = ? AND added_by != ''"
        id: int | None = self._db.value(sql, source)
        return id
