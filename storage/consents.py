"""What someone saw and agreed to show, when they shared a result or joined a round."""

from dataclasses import asdict, dataclass
from enum import StrEnum

import msgspec

from storage.table import Table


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


@dataclass(frozen=True)
class StoredConsent:
    """It belongs to a shared copy's message or to a round's player, and goes with that."""

    agreed: str
    id: int

    @property
    def consent(self) -> Consent:
        return msgspec.json.decode(self.agreed, type=Consent)


class Consents(Table[StoredConsent]):
    def give(self, consent: Consent, **holder: int) -> None:
        row = {"submission_id": consent.submission_id, "agreed": asdict(consent)}
        self._db.insert("consents", row | holder)

    def revise(self, id: int, consent: Consent) -> None:
        self.update(id, agreed=msgspec.json.encode(consent).decode())

    def held_by(self, **holder: int) -> Consent | None:
        stored = self.one(**holder)
        return stored.consent if stored else None
