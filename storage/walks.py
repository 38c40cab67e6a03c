"""Where each person has got to in the guided walk. A walk's row goes when it is finished."""

from dataclasses import asdict, dataclass

from storage.connection import Connection


@dataclass(frozen=True)
class Walk:
    submission_id: int
    user: str
    scene: str
    step: int = 0
    """Counts the messages that have told a scene. Only the newest one's buttons work."""
    asked: int = 0
    paused: bool = False


class Walks:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def of_user(self, user: str) -> Walk | None:
        return self._db.quick_record(Walk, "SELECT * FROM walks WHERE user = ?", user)

    def of_submission(self, id: int | None) -> Walk | None:
        return self._db.quick_record(Walk, "SELECT * FROM walks WHERE submission_id = ?", id)

    def save(self, walk: Walk) -> None:
        with self._db.transaction():
            self.end(walk)
            self._db.insert("walks", **asdict(walk))

    def end(self, walk: Walk) -> None:
        self._db.delete("walks", "submission_id = ?", walk.submission_id)
