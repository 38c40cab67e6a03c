"""The games that a store holds, and the edits that readers have made to their words."""

from dataclasses import dataclass

from storage.table import Table


@dataclass(frozen=True)
class StoredGame:
    name: str
    """Its questionnaire's id. Empty for the store's first game, until a questionnaire claims it."""
    fingerprint: str = ""
    """What its counts were built from. Empty while it has none."""
    model: str = ""
    on_offer: bool = True
    """Whether the bot offered it when it last started."""
    id: int = 0


@dataclass(frozen=True)
class Edit:
    """It is never changed or deleted, since older results are worded by it."""

    game_id: int
    scene: str
    place: str
    text: str
    """The wordings, one to a line. Empty to put back the questionnaire's own."""
    id: int = 0


class Games(Table[StoredGame]):
    def scenes_in_use(self, id: int) -> set[str]:
        """Those that have an answer, a walker, a taught word or an edit."""
        tables = ("answers", "walks", "cues", "edits")
        sql = " UNION ".join(f"SELECT scene FROM {table} WHERE game_id = ?1" for table in tables)
        return set(self._db.column(sql, id))


class Edits(Table[Edit]):
    def of_game(self, game_id: int, up_to: int | None) -> list[Edit]:
        """The oldest first, as far as the edit with that id."""
        return self._matching("game_id = ? AND id <= coalesce(?, id) ORDER BY id", game_id, up_to)
