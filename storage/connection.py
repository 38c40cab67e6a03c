"""One SQLite connection that threads share, with transactions and readable errors."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from classifier.errors import BearTestError
from storage.migrations import MIGRATION_SET, STEPS, migrate

OWNER_ONLY = 0o600
# Room for the counts of a new store.
_CACHE_KILOBYTES = 12_000
_Record = TypeVar("_Record")
_ADVICE = {
    "SQLITE_BUSY": "Another program holds it locked. Try again when that has finished.",
    "SQLITE_FULL": "Free some disk space.",
    "SQLITE_NOTADB": "Point BEAR_TEST_DB at a Bear Test store, or at a new file.",
    "SQLITE_CORRUPT": "Restore it from a backup.",
}
_GENERAL_ADVICE = "Make it and its folder writable, or choose another place with BEAR_TEST_DB."


class StoreError(BearTestError):
    """The store cannot be read or written at the moment."""


class Connection:
    """SQLite has one writer at a time anyway, and a lock hands over faster than its busy wait."""

    def __init__(self, path: Path, patience: float) -> None:
        self.path = path
        self._patience = patience
        self._lock = threading.RLock()
        with self._turn():
            _create_private(path)
            self._sqlite = sqlite3.connect(
                path, timeout=patience, check_same_thread=False, isolation_level=None
            )
            try:
                self._prepare()
            except BaseException:
                self._sqlite.close()
                raise

    def _prepare(self) -> None:
        applied = self._applied_migrations()
        known = {step.__name__ for step in STEPS}
        if applied - known:
            raise StoreError(
                f"{self.path} was written by a newer version of the bot, and has been left "
                "untouched. Upgrade bear-test-analyzer."
            )
        self.rows("PRAGMA journal_mode = WAL")
        # secure_delete overwrites what is forgotten; FULL makes an ack outlive a power cut.
        for pragma in ("foreign_keys = ON", "secure_delete = ON", "synchronous = FULL"):
            self.rows(f"PRAGMA {pragma}")
        self.rows(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        if applied != known:
            self.path.chmod(OWNER_ONLY)
            with self.transaction():
                migrate(self._sqlite)

    def _applied_migrations(self) -> set[str]:
        tables = self.column("SELECT name FROM sqlite_master WHERE type = 'table'")
        applied = set()
        if "_sqlite_migrations" in tables:
            query = "SELECT name FROM _sqlite_migrations WHERE migration_set = ?"
            applied = set(self.column(query, MIGRATION_SET))
        if tables and not applied:
            raise StoreError(f"{self.path} is another program's. {_ADVICE['SQLITE_NOTADB']}")
        return applied

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
                raise
            except sqlite3.DatabaseError as error:
                advice = _ADVICE.get(getattr(error, "sqlite_errorname", ""), _GENERAL_ADVICE)
                raise StoreError(f"Cannot use the store {self.path}: {error}. {advice}") from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. An inner transaction is part of the outer one."""
        with self._turn():
            if self._sqlite.in_transaction:
                yield
                return
            # A deferred transaction that reads and then writes fails at once on a busy store.
            self._sqlite.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._sqlite.commit()
            except BaseException:
                self._sqlite.rollback()
                raise

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Read the store as it is now, whatever another process writes meanwhile."""
        with self._turn():
            self._sqlite.execute("BEGIN")
            try:
                yield
            finally:
                self._sqlite.rollback()

    def rows(self, sql: str, *values: Any) -> list[Any]:
        with self._turn():
            return self._sqlite.execute(sql, values).fetchall()

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        return next(iter(self.column(sql, *values)), None)

    def records(self, record: Callable[..., _Record], sql: str, *values: Any) -> list[_Record]:
        """Rows as records whose fields are in the order of the selected columns."""
        return [record(*row) for row in self.rows(sql, *values)]

    def record(self, record: Callable[..., _Record], sql: str, *values: Any) -> _Record | None:
        return next(iter(self.records(record, sql, *values)), None)

    def write(self, sql: str, *values: Any) -> int:
        """Run one change, and return how many rows it touched."""
        with self.transaction():
            return self._sqlite.execute(sql, values).rowcount

    def write_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.transaction():
            self._sqlite.executemany(sql, rows)

    def insert(self, table: str, **columns: Any) -> int:
        sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        with self.transaction():
            return self._sqlite.execute(sql, tuple(columns.values())).lastrowid or 0

    def empty_log(self, wait: bool) -> bool:
        """Empty the write-ahead log, where deleted text lingers. False if it is being read."""
        with self._turn():
            self._sqlite.execute(f"PRAGMA busy_timeout = {int(wait * self._patience * 1000)}")
            try:
                return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                self._sqlite.execute(f"PRAGMA busy_timeout = {int(self._patience * 1000)}")

    def copy_to(self, path: Path) -> None:
        with self._turn():
            _create_private(path)
            with closing(sqlite3.connect(path)) as copy:
                self._sqlite.backup(copy)

    def close(self) -> None:
        with self._turn():
            self._sqlite.close()


def _create_private(path: Path) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=OWNER_ONLY)
    except OSError as error:
        raise StoreError(f"Cannot create {path}: {error.strerror}. {_GENERAL_ADVICE}") from error
