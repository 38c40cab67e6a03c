"""What someone saw and agreed to show, when they shared a result or joined a round."""

from dataclasses import dataclass
from enum import StrEnum

import msgspec

from storage.connection import Connection


@dataclass(frozen=True)
class AgreedScene:
    scene: str
    answer_id: int
    text: str
    """It chooses the wordings, and is never shown."""
    read_as: dict[str, str]
    """By facet, the bot's own reading, which comes back if a correction is undone."""
    shown_as: dict[str, str]
    hedged: tuple[str, ...] = ()
    ticked: bool = False
    quote: str = ""


class Postcard(StrEnum):
    NONE = ""
    PLAIN = "plain"
    """Its sensitive scenes are drawn the same for everyone."""
    WHOLE = "whole"


@dataclass(frozen=True)
class Consent:
    submission_id: int
    scenes: tuple[AgreedScene, ...]
    postcard: Postcard = Postcard.NONE


class Consents:
    """Each belongs to a shared copy's message or to a round's player, and goes with that."""

    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, consent: Consent, **holder: int) -> None:
        self._db.insert(
            "consents", submission_id=consent.submission_id, agreed=_json(consent), **holder
        )

    def replace(self, id: int, consent: Consent) -> None:
        self._db.update("consents", id, agreed=_json(consent))

    def remove_of_player(self, player_id: int) -> None:
        self._db.delete("consents", "player_id = ?", player_id)

    def _where(self, column: str, id: int) -> dict[int, Consent]:
        rows = self._db.rows(f"SELECT id, agreed FROM consents WHERE {column} = ?", id)
        return {id: msgspec.json.decode(agreed, type=Consent) for id, agreed in rows}

    def of_submission(self, id: int) -> dict[int, Consent]:
        """By id."""
        return self._where("submission_id", id)

    def of_message(self, id: int) -> Consent | None:
        return next(iter(self._where("message_id", id).values()), None)

    def of_player(self, id: int) -> Consent | None:
        return next(iter(self._where("player_id", id).values()), None)


def _json(consent: Consent) -> str:
    return msgspec.json.encode(consent).decode()
