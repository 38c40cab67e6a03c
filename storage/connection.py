"""The store's SQLite connections: one that writes, and others that read without waiting for it."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from classifier.errors import BearTestError
from storage.migrations import MIGRATION_SET, STEPS, migrate

if TYPE_CHECKING:
    from sqlite_utils import Database

OWNER_ONLY = 0o600
# Long enough for this process's own short reads to end.
_CHECKPOINT_PATIENCE = 0.05
_CLOSING_PATIENCE = 0.3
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


class _Link:
    """One connection, which one thread uses at a time."""

    def __init__(self, path: Path, patience: float) -> None:
        self.sqlite = sqlite3.connect(
            path, timeout=patience, check_same_thread=False, isolation_level=None
        )

    @cached_property
    def utils(self) -> "Database":
        # Imported on use: it is slow to load, and `analyze` reads no records.
        from sqlite_utils import Database

        return Database(self.sqlite, execute_plugins=False, recursive_triggers=False)


class _ThreadState(threading.local):
    link: _Link | None = None
    """Set during a transaction or a snapshot, so that all its statements share a connection."""


class Connection:
    """Records go through sqlite-utils, by column name.

    `rows`, `write` and `write_many` take raw SQL. They are for sums, for changes to many rows, and
    for what every submission does many times, where they take a fifth of the time or less.
    """

    def __init__(self, path: Path, patience: float) -> None:
        self.path = path
        self._patience = patience
        # SQLite has one writer at a time anyway, and a lock hands over faster than its busy wait.
        self._write_lock = threading.RLock()
        self._idle_readers: list[_Link] = []
        self._thread = _ThreadState()
        self._after_commit: list[Callable[[], None]] = []
        self._closed = False
        with self._readable_errors():
            _create_private(path)
            self._writer = _Link(path, patience)
            try:
                self._prepare()
            except BaseException:
                self.close()
                raise

    def _prepare(self) -> None:
        applied = self._applied_migrations()
        known = {step.__name__ for step in STEPS}
        if applied - known:
            raise StoreError(
                f"{self.path} was written by a newer version of the bot, and has been left "
                "untouched. Upgrade bear-test-analyzer."
            )
        if applied and applied != known:
            self._refuse_if_served()
        # secure_delete overwrites what is forgotten; FULL makes an ack outlive a power cut.
        pragmas = ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON", "synchronous=FULL")
        for pragma in pragmas:
            self._writer.sqlite.execute(f"PRAGMA {pragma}").fetchall()
        if applied != known:
            self.path.chmod(OWNER_ONLY)
            with self.transaction():
                migrate(self._writer.sqlite)

    def _refuse_if_served(self) -> None:
        """An older bot could not go on using the store once it was migrated."""
        # Imported on use: it is slow to load, and it imports this module.
        from storage.lock import is_served

        if is_served(self.path):
            raise StoreError(
                f"An older version of the bot is serving from {self.path}. Stop it first."
            )

    def _applied_migrations(self) -> set[str]:
        execute = self._writer.sqlite.execute
        tables = {name for (name,) in execute("SELECT name FROM sqlite_master")}
        applied = set()
        if "_sqlite_migrations" in tables:
            query = "SELECT name FROM _sqlite_migrations WHERE migration_set = ?"
            applied = {name for (name,) in execute(query, [MIGRATION_SET])}
        if tables and not applied:
            raise StoreError(f"{self.path} is another program's. {_ADVICE['SQLITE_NOTADB']}")
        return applied

    @contextmanager
    def _readable_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            advice = _ADVICE.get(getattr(error, "sqlite_errorname", ""), _GENERAL_ADVICE)
            raise StoreError(f"Cannot use the store {self.path}: {error}. {advice}") from error

    def _refuse_if_closed(self) -> None:
        if self._closed:
            raise StoreError(f"The store {self.path} has been closed.")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. An inner transaction is part of the outer one."""
        if self._thread.link is self._writer:
            yield
            return
        with self._write_lock, self._readable_errors():
            self._refuse_if_closed()
            # A deferred transaction that reads and then writes fails at once on a busy store.
            self._writer.sqlite.execute("BEGIN IMMEDIATE")
            outer, self._thread.link = self._thread.link, self._writer
            callbacks: list[Callable[[], None]] = []
            self._after_commit = callbacks
            try:
                yield
                self._writer.sqlite.commit()
            except BaseException:
                self._writer.sqlite.rollback()
                raise
            finally:
                self._thread.link = outer
        for callback in callbacks:
            callback()

    def after_commit(self, callback: Callable[[], None]) -> None:
        """Call it once other threads can see what this transaction has written."""
        self._after_commit.append(callback)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Read the store as it is now, whatever is written meanwhile."""
        if self._thread.link:
            yield
            return
        with self._reader() as link:
            link.sqlite.execute("BEGIN")
            self._thread.link = link
            try:
                yield
            finally:
                self._thread.link = None
                link.sqlite.rollback()

    @contextmanager
    def _reader(self) -> Iterator[_Link]:
        if self._thread.link:
            yield self._thread.link
            return
        self._refuse_if_closed()
        with self._readable_errors():
            try:
                link = self._idle_readers.pop()
            except IndexError:
                link = _Link(self.path, self._patience)
            try:
                yield link
            finally:
                self._idle_readers.append(link)

    def records(self, kind: type[_Record], sql: str, *values: Any) -> list[_Record]:
        """Columns are matched to fields by name, and any others are ignored."""
        with self._reader() as link:
            rows = list(link.utils.query(sql, values))
        return [msgspec.convert(row, kind, strict=False) for row in rows]

    def record(self, kind: type[_Record], sql: str, *values: Any) -> _Record | None:
        return next(iter(self.records(kind, sql, *values)), None)

    def insert(self, table: str, **columns: Any) -> int:
        """Returns the new row's id."""
        with self.transaction():
            return int(self._writer.utils.table(table).insert(columns).last_rowid or 0)

    def update(self, table: str, id: int, **columns: Any) -> None:
        """A row that has gone is no error, since anything can be forgotten at any time."""
        changes = ", ".join(f"{name} = ?" for name in columns)
        self.write(f"UPDATE {table} SET {changes} WHERE rowid = ?", *columns.values(), id)

    def delete(self, table: str, where: str, *values: Any) -> None:
        with self.transaction():
            self._writer.utils.table(table).delete_where(where, values)

    def rows(self, sql: str, *values: Any) -> list[Any]:
        with self._reader() as link:
            return link.sqlite.execute(sql, values).fetchall()

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        return next(iter(self.column(sql, *values)), None)

    def write(self, sql: str, *values: Any) -> int:
        """Run one change, and return how many rows it touched."""
        with self.transaction():
            return self._writer.sqlite.execute(sql, values).rowcount

    def write_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.transaction():
            self._writer.sqlite.executemany(sql, rows)

    @contextmanager
    def between_transactions(self) -> Iterator[None]:
        with self._write_lock, self._readable_errors():
            self._refuse_if_closed()
            yield

    def empty_log(self, wait: bool) -> bool:
        """Empty the write-ahead log, where deleted text lingers. False if it is being read."""
        with self.between_transactions():
            self._set_patience(self._patience if wait else _CHECKPOINT_PATIENCE)
            try:
                checkpoint = self._writer.sqlite.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                busy, *_ = checkpoint.fetchone()
                return not busy
            finally:
                self._set_patience(self._patience)

    def _set_patience(self, seconds: float) -> None:
        self._writer.sqlite.execute(f"PRAGMA busy_timeout = {int(seconds * 1000)}")

    def copy_to(self, path: Path) -> None:
        with self._reader() as link:
            _create_private(path)
            with closing(sqlite3.connect(path)) as copy:
                link.sqlite.backup(copy)

    def close(self) -> None:
        """A connection that a stuck thread is still using is left to close itself."""
        self._closed = True
        readers, self._idle_readers = self._idle_readers, []
        for link in readers:
            link.sqlite.close()
        if self._write_lock.acquire(timeout=_CLOSING_PATIENCE):
            self._writer.sqlite.close()
            self._write_lock.release()


def _create_private(path: Path) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=OWNER_ONLY)
    except OSError as error:
        raise StoreError(f"Cannot create {path}: {error.strerror}. {_GENERAL_ADVICE}") from error
