"""Words and phrases that readers have taught."""

from classifier.samples import TaughtCue
from storage.connection import Connection


class Cues:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, cue: TaughtCue, answer_id: int | None = None) -> bool:
        """False if it is known already. A cue taken from an answer is forgotten with it."""
        return bool(
            self._db.write(
                """INSERT INTO cues (scene, facet, category, phrase, answer_id)
                VALUES (?, ?, ?, ?, ?)
                ON CONFLICT DO UPDATE SET category = excluded.category
                WHERE category != excluded.category""",
                *(cue.scene, cue.facet, cue.category, cue.phrase, answer_id),
            )
        )

    def remove(self, id: int) -> bool:
        return bool(self._db.write("DELETE FROM cues WHERE id = ?", id))

    def remove_taken_from(self, answer_id: int) -> None:
        self._db.write("DELETE FROM cues WHERE answer_id = ?", answer_id)

    def any_taken_from(self, answer_id: int) -> bool:
        return bool(self._db.value("SELECT 1 FROM cues WHERE answer_id = ?", answer_id))

    def by_id(self) -> dict[int, TaughtCue]:
        rows = self._db.rows("SELECT id, scene, facet, category, phrase FROM cues ORDER BY id")
        return {row[0]: TaughtCue(*row[1:]) for row in rows}

    def of_scene(self, scene: str) -> tuple[TaughtCue, ...]:
        sql = "SELECT scene, facet, category, phrase FROM cues WHERE scene = ?"
        return tuple(self._db.records(TaughtCue, sql, scene))
