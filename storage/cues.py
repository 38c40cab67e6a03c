"""Words and phrases that readers have taught."""

from classifier.games.samples import TaughtCue
from storage.connection import Connection
from storage.facts import Facts

_VERSION = "cues_version"


class Cues:
    def __init__(self, db: Connection, facts: Facts) -> None:
        self._db = db
        self._facts = facts

    def version(self) -> str | None:
        """Changes whenever the taught words do."""
        return self._facts.get(_VERSION)

    def _change(self, sql: str, *values: object) -> bool:
        with self._db.transaction():
            changed = bool(self._db.write(sql, *values))
            if changed:
                self._facts.mark_changed(_VERSION)
        return changed

    def add(self, cue: TaughtCue, submission_id: int | None = None) -> bool:
        """False if it is known already. A cue that quotes a submission is forgotten with it."""
        sql = """INSERT INTO cues (scene, facet, category, phrase, submission_id)
            VALUES (?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET category = excluded.category
            WHERE category != excluded.category"""
        return self._change(sql, cue.scene, cue.facet, cue.category, cue.phrase, submission_id)

    def remove(self, id: int) -> bool:
        return self._change("DELETE FROM cues WHERE id = ?", id)

    def remove_quoted_from(self, submission_id: int) -> None:
        self._change("DELETE FROM cues WHERE submission_id = ?", submission_id)

    def any_quoted_from(self, submission_id: int) -> bool:
        return bool(self._db.value("SELECT 1 FROM cues WHERE submission_id = ?", submission_id))

    def by_id(self) -> dict[int, TaughtCue]:
        rows = self._db.rows("SELECT id, scene, facet, category, phrase FROM cues ORDER BY id")
        return {id: TaughtCue(*cue) for id, *cue in rows}
