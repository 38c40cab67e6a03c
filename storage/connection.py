"""The store's SQLite connections: one that writes, and others that read without waiting for it."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from classifier.errors import BearTestError
from storage.migrations import MIGRATION_SET, STEPS, migrate

if TYPE_CHECKING:
    from sqlite_utils import Database

OWNER_ONLY = 0o600
# Long enough for this process's own short reads to end. Nothing can be written meanwhile.
_CHECKPOINT_PATIENCE = 0.02
_CLOSING_PATIENCE = 0.3
# There may be dozens of readers, and every write empties their caches anyway.
_PAGES_KEPT_BY_A_READER = 50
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


def _connect(path: Path, patience: float) -> sqlite3.Connection:
    """One thread uses it at a time."""
    return sqlite3.connect(path, timeout=patience, check_same_thread=False, isolation_level=None)


def _utils(link: sqlite3.Connection) -> "Database":
    # Imported on use: it is slow to load, and `analyze` reads no records.
    from sqlite_utils import Database

    return Database(link, execute_plugins=False, recursive_triggers=False)


class _ThreadState(threading.local):
    link: sqlite3.Connection | None = None
    """Set during a transaction or a snapshot, so that all its statements share a connection."""


class Connection:
    """Records go through sqlite-utils, by column name.

    What every submission does is plain SQL, since that is about a hundred statements: `rows`,
    `write` and the `quick_` methods. Measured, an insert then takes 13 µs in place of 127, and a
    query 10 in place of 18.
    """

    def __init__(self, path: Path, patience: float) -> None:
        self.path = path
        self._patience = patience
        # SQLite has one writer at a time anyway, and a lock hands over faster than its busy wait.
        self._write_lock = threading.RLock()
        self._idle_readers: list[sqlite3.Connection] = []
        self._thread = _ThreadState()
        self._after_commit: list[Callable[[], None]] = []
        self._closed = False
        self._waits_for_disk = True
        with self._readable_errors():
            _create_private(path)
            self._writer = _connect(path, patience)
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
            self._writer.execute(f"PRAGMA {pragma}").fetchall()
        if applied != known:
            self.path.chmod(OWNER_ONLY)
            with self.transaction():
                migrate(self._writer)

    def _refuse_if_served(self) -> None:
        """An older bot could not go on using the store once it was migrated."""
        # Imported on use: it is slow to load, and it imports this module.
        from storage.lock import is_served

        if is_served(self.path):
            raise StoreError(
                f"An older version of the bot is serving from {self.path}. Stop it first."
            )

    def _applied_migrations(self) -> set[str]:
        execute = self._writer.execute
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

    def transaction(self, durable: bool = True) -> AbstractContextManager[None]:
        """All or nothing. An inner transaction is part of the outer one.

        One that is not durable does not wait for the disk. It outlives a crash, but a power cut
        before the next durable one may undo it, so it is for work that would then be done again.
        """
        if self._thread.link is self._writer:
            return nullcontext()
        return self._outermost_transaction(durable)

    @contextmanager
    def _outermost_transaction(self, durable: bool) -> Iterator[None]:
        deadline = time.monotonic() + self._patience
        with self._turn_to_write(), self._readable_errors():
            self._refuse_if_closed()
            # Time spent behind other threads counts, or their waits would add up past an ack's 3 s.
            self._set_patience(max(deadline - time.monotonic(), 0))
            if durable != self._waits_for_disk:
                self._writer.execute(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
                self._waits_for_disk = durable
            # A deferred transaction that reads and then writes fails at once on a busy store.
            self._writer.execute("BEGIN IMMEDIATE")
            outer, self._thread.link = self._thread.link, self._writer
            callbacks: list[Callable[[], None]] = []
            self._after_commit = callbacks
            try:
                yield
                self._writer.commit()
            except BaseException:
                self._writer.rollback()
                raise
            finally:
                self._thread.link = outer
        for callback in callbacks:
            callback()

    @contextmanager
    def _turn_to_write(self) -> Iterator[None]:
        """The lock is not fair, so threads that came later could keep this one waiting."""
        if not self._write_lock.acquire(timeout=self._patience):
            raise StoreError(f"Cannot use the store {self.path}. {_ADVICE['SQLITE_BUSY']}")
        try:
            yield
        finally:
            self._write_lock.release()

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
            link.execute("BEGIN")
            self._thread.link = link
            try:
                yield
            finally:
                self._thread.link = None
                link.rollback()

    def _reader(self) -> AbstractContextManager[sqlite3.Connection]:
        link = self._thread.link
        return nullcontext(link) if link else self._borrowed_reader()

    @contextmanager
    def _borrowed_reader(self) -> Iterator[sqlite3.Connection]:
        self._refuse_if_closed()
        with self._readable_errors():
            try:
                link = self._idle_readers.pop()
            except IndexError:
                link = _connect(self.path, self._patience)
                link.execute(f"PRAGMA cache_size = {_PAGES_KEPT_BY_A_READER}")
            try:
                yield link
            finally:
                self._idle_readers.append(link)

    def records(self, kind: type[_Record], sql: str, *values: Any) -> list[_Record]:
        """Columns are matched to fields by name, and any others are ignored."""
        with self._reader() as link:
            rows = list(_utils(link).query(sql, values))
        return [msgspec.convert(row, kind, strict=False) for row in rows]

    def record(self, kind: type[_Record], sql: str, *values: Any) -> _Record | None:
        return next(iter(self.records(kind, sql, *values)), None)

    def quick_records(self, kind: type[_Record], sql: str, *values: Any) -> list[_Record]:
        with self._reader() as link:
            cursor = link.execute(sql, values)
            names = [name for name, *_ in cursor.description]
            rows = [dict(zip(names, row, strict=True)) for row in cursor]
        return [msgspec.convert(row, kind, strict=False) for row in rows]

    def quick_record(self, kind: type[_Record], sql: str, *values: Any) -> _Record | None:
        return next(iter(self.quick_records(kind, sql, *values)), None)

    def insert(self, table: str, **columns: Any) -> int:
        """Returns the new row's id."""
        with self.transaction():
            return int(_utils(self._writer).table(table).insert(columns).last_rowid or 0)

    def quick_insert(self, table: str, **columns: Any) -> int:
        names, marks = ", ".join(columns), ", ".join("?" for _ in columns)
        sql = f"INSERT INTO {table} ({names}) VALUES ({marks})"
        with self.transaction():
            return self._writer.execute(sql, [*columns.values()]).lastrowid or 0

    def update(self, table: str, id: int, **columns: Any) -> None:
        """A row that has gone is no error, since anything can be forgotten at any time."""
        changes = ", ".join(f"{name} = ?" for name in columns)
        self.write(f"UPDATE {table} SET {changes} WHERE rowid = ?", *columns.values(), id)

    def delete(self, table: str, where: str, *values: Any) -> None:
        with self.transaction():
            _utils(self._writer).table(table).delete_where(where, values)

    def rows(self, sql: str, *values: Any) -> list[Any]:
        with self._reader() as link:
            return link.execute(sql, values).fetchall()

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def write(self, sql: str, *values: Any) -> int:
        """Run one change, and return how many rows it touched."""
        with self.transaction():
            return self._writer.execute(sql, values).rowcount

    def write_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.transaction():
            self._writer.executemany(sql, rows)

    @contextmanager
    def between_transactions(self) -> Iterator[None]:
        with self._write_lock, self._readable_errors():
            self._refuse_if_closed()
            yield

    def empty_log(self, wait: bool) -> bool:
        """Empty the write-ahead log, where deleted text lingers. False if it is being read."""
        with self.between_transactions():
            self._set_patience(self._patience if wait else _CHECKPOINT_PATIENCE)
            busy, *_ = self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            return not busy

    def _set_patience(self, seconds: float) -> None:
        self._writer.execute(f"PRAGMA busy_timeout = {int(seconds * 1000)}")

    def copy_to(self, path: Path) -> None:
        with self._reader() as link:
            _create_private(path)
            with closing(sqlite3.connect(path)) as copy:
                link.backup(copy)

    def close(self) -> None:
        """A connection that a stuck thread is still using is left to close itself."""
        self._closed = True
        readers, self._idle_readers = self._idle_readers, []
        for link in readers:
            link.close()
        if self._write_lock.acquire(timeout=_CLOSING_PATIENCE):
            self._writer.close()
            self._write_lock.release()


def _create_private(path: Path) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=OWNER_ONLY)
    except OSError as error:
        raise StoreError(f"Cannot create {path}: {error.strerror}. {_GENERAL_ADVICE}") from error
