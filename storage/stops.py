"""The people for whom the game has stopped, after a grave answer."""

from storage.connection import Connection


class Stops:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, user: str, at: float) -> None:
        self._db.write("INSERT OR REPLACE INTO stops (user, at) VALUES (?, ?)", user, at)

    def holds(self, user: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM stops WHERE user = ?", user))

    def remove(self, user: str) -> None:
        self._db.delete("stops", "user = ?", user)

    def made_before(self, moment: float) -> list[str]:
        return self._db.column("SELECT user FROM stops WHERE at < ?", moment)
