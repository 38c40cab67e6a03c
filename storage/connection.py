"""The store's SQLite connections: one that writes, and others that read without waiting for it."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from sqlite_utils import Database
from sqlite_utils.db import Table

from storage.migrations import MIGRATION_SET, STEPS, migrate
from storage.store_file import MAKE_IT_WRITABLE, OWNER_ONLY, StoreError, create_private, is_served

# Long enough for this process's own short reads to end. Nothing can be written meanwhile.
_CHECKPOINT_TIMEOUT = 0.02
_CLOSING_TIMEOUT = 0.3
# There may be dozens of readers, and every write empties their caches anyway.
_PAGES_KEPT_BY_A_READER = 50
_ADVICE = {
    "SQLITE_BUSY": "Another program holds it locked. Try again when that has finished.",
    "SQLITE_FULL": "Free some disk space.",
    "SQLITE_NOTADB": "Point BEAR_TEST_DB at a Bear Test store, or at a new file.",
    "SQLITE_CORRUPT": "Restore it from a backup.",
}


class _ThreadState(threading.local):
    db: Database | None = None
    """Set during a transaction or a snapshot, so that all its statements share a connection."""


class Connection:
    def __init__(self, path: Path, timeout: float) -> None:
        self.path = path
        self._timeout = timeout
        # SQLite has one writer at a time anyway, and a lock hands over faster than its busy wait.
        self._write_lock = threading.RLock()
        self._idle_readers: list[Database] = []
        self._thread = _ThreadState()
        self._after_commit: list[Callable[[], None]] = []
        self._closed = False
        with self._readable_errors():
            create_private(path)
            self._writer = self._connect()
            try:
                self._prepare()
            except BaseException:
                self.close()
                raise

    def _connect(self) -> Database:
        """Threads take turns with each connection."""
        link = sqlite3.connect(
            self.path, timeout=self._timeout, check_same_thread=False, isolation_level=None
        )
        return Database(link, execute_plugins=False, recursive_triggers=False)

    def _prepare(self) -> None:
        applied, known = self._applied_migrations(), {step.__name__ for step in STEPS}
        if applied - known:
            raise StoreError(
                f"{self.path} was written by a newer version of the bot, and has been left "
                "untouched. Upgrade bear-test-analyzer."
            )
        if applied and applied != known and is_served(self.path):
            # That bot could not go on using the store once it was migrated.
            raise StoreError(
                f"An older version of the bot is serving from {self.path}. Stop it first."
            )
        # secure_delete overwrites what is forgotten.
        for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
            self._writer.execute(f"PRAGMA {pragma}").fetchall()
        if applied != known:
            self.path.chmod(OWNER_ONLY)
            with self.transaction():
                migrate(self._writer.conn)

    def _applied_migrations(self) -> set[str]:
        log = self._writer.table("_sqlite_migrations")
        applied = {row["name"] for row in log.rows_where("migration_set = ?", [MIGRATION_SET])}
        if self._writer.table_names() and not applied:
            raise StoreError(f"{self.path} is another program's. {_ADVICE['SQLITE_NOTADB']}")
        return applied

    @contextmanager
    def _readable_errors(self) -> Iterator[None]:
        if self._closed:
            raise StoreError(f"The store {self.path} has been closed.")
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            advice = _ADVICE.get(getattr(error, "sqlite_errorname", ""), MAKE_IT_WRITABLE)
            raise StoreError(f"Cannot use the store {self.path}: {error}. {advice}") from error

    def transaction(self, durable: bool = True) -> AbstractContextManager[Database]:
        """All or nothing. An inner transaction is part of the outer one.

        One that is not durable does not wait for the disk. It outlives a crash, but a power cut
        before the next durable one may undo it, so it is for work that would then be done again.
        """
        if self._thread.db is self._writer:
            return nullcontext(self._writer)
        return self._outermost_transaction(durable)

    @contextmanager
    def _outermost_transaction(self, durable: bool) -> Iterator[Database]:
        deadline, writer = time.monotonic() + self._timeout, self._writer
        with self._turn_to_write(), self._readable_errors():
            # Time spent behind other threads counts, or their waits would add up past an ack's 3 s.
            self._set_timeout(max(deadline - time.monotonic(), 0))
            writer.execute(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
            # A deferred transaction that reads and then writes fails at once on a busy store.
            writer.execute("BEGIN IMMEDIATE")
            outer, self._thread.db = self._thread.db, writer
            callbacks: list[Callable[[], None]] = []
            self._after_commit = callbacks
            try:
                yield writer
                writer.conn.commit()
            except BaseException:
                writer.conn.rollback()
                raise
            finally:
                self._thread.db = outer
        for callback in callbacks:
            callback()

    @contextmanager
    def _turn_to_write(self) -> Iterator[None]:
        """The lock is not fair, so threads that came later could keep this one waiting."""
        if not self._write_lock.acquire(timeout=self._timeout):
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
        if self._thread.db:
            yield
            return
        with self._reader() as db:
            db.execute("BEGIN")
            self._thread.db = db
            try:
                yield
            finally:
                self._thread.db = None
                db.conn.rollback()

    def _reader(self) -> AbstractContextManager[Database]:
        db = self._thread.db
        return nullcontext(db) if db else self._borrowed_reader()

    @contextmanager
    def _borrowed_reader(self) -> Iterator[Database]:
        with self._readable_errors():
            try:
                db = self._idle_readers.pop()
            except IndexError:
                db = self._connect()
                db.execute(f"PRAGMA cache_size = {_PAGES_KEPT_BY_A_READER}")
            try:
                yield db
            finally:
                self._idle_readers.append(db)

    def query(self, sql: str, *values: Any) -> list[dict[str, Any]]:
        """Each row by column name."""
        with self._reader() as db:
            # `db.query` would add a savepoint, which makes three statements of every one.
            cursor = db.execute(sql, values)
            names = [name for name, *_ in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def rows(self, sql: str, *values: Any) -> list[Any]:
        """Each row as a tuple."""
        with self._reader() as db:
            return db.execute(sql, values).fetchall()

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        return next(iter(self.column(sql, *values)), None)

    def insert(self, table: str, *rows: dict[str, Any], replace: bool = False) -> int:
        """Returns the id of the new row, if there is just one."""
        if not rows:
            return 0
        with self.transaction() as db:
            return Table(db, table).insert_all(rows, replace=replace).last_rowid or 0

    def write(self, sql: str, *values: Any) -> int:
        """Run one change, and return how many rows it touched."""
        with self.transaction() as db:
            return db.execute(sql, values).rowcount

    def write_many(self, sql: str, rows: Iterable[tuple[Any, ...]]) -> None:
        """Run one change for each row of values."""
        with self.transaction() as db:
            db.conn.executemany(sql, rows)

    @contextmanager
    def between_transactions(self) -> Iterator[None]:
        with self._write_lock, self._readable_errors():
            yield

    def empty_log(self, wait: bool) -> bool:
        """Empty the write-ahead log, where deleted text lingers. False if it is being read."""
        with self.between_transactions():
            self._set_timeout(self._timeout if wait else _CHECKPOINT_TIMEOUT)
            busy, *_ = self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            return not busy

    def _set_timeout(self, seconds: float) -> None:
        self._writer.execute(f"PRAGMA busy_timeout = {int(seconds * 1000)}")

    def copy_to(self, path: Path) -> None:
        with self._reader() as db:
            create_private(path)
            with closing(sqlite3.connect(path)) as copy:
                db.conn.backup(copy)

    def close(self) -> None:
        """A connection that a stuck thread is still using is left to close itself."""
        self._closed = True
        readers, self._idle_readers = self._idle_readers, []
        for db in readers:
            db.close()
        if self._write_lock.acquire(timeout=_CLOSING_TIMEOUT):
            self._writer.close()
            self._write_lock.release()
