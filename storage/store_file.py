"""The store as a file: its permissions, its locks, and what it needs of the machine."""

import shutil
from contextlib import suppress
from pathlib import Path
from sqlite3 import sqlite_version_info
from typing import TYPE_CHECKING

from classifier.errors import BearTestError

if TYPE_CHECKING:
    from filelock import BaseFileLock

OWNER_ONLY = 0o600
MAKE_IT_WRITABLE = "Make it and its folder writable, or choose another place with BEAR_TEST_DB."
_OLDEST_SQLITE = (3, 35)
# Room for a new store and its write-ahead log.
_LEAST_FREE_MEGABYTES = 50


class StoreError(BearTestError):
    """The store cannot be read or written at the moment."""


def create_private(path: Path) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=OWNER_ONLY)
    except OSError as error:
        raise StoreError(f"Cannot create {path}: {error.strerror}. {MAKE_IT_WRITABLE}") from error


def _lock(store: Path, suffix: str) -> "BaseFileLock":
    """A lock that dies with the process that holds it."""
    # Imported on use: it is slow to load, and most commands need no lock.
    from filelock import FileLock

    return FileLock(f"{store.resolve()}{suffix}", mode=OWNER_ONLY, thread_local=False)


def lock_for_serving(store: Path, timeout: float = 0.5) -> "BaseFileLock":
    """The short timeout outlasts another command's look through `is_served`."""
    lock = _lock(store, ".lock")
    try:
        lock.acquire(timeout=timeout)
    except TimeoutError:
        raise StoreError(
            f"Another bot is already serving from {store}. Stop it first, or give this one "
            "its own store with BEAR_TEST_DB."
        ) from None
    except OSError as error:
        raise StoreError(
            f"Cannot lock {store}: {error.strerror}. Make its folder writable."
        ) from None
    return lock


def is_served(store: Path) -> bool:
    try:
        lock_for_serving(store, timeout=0).release()
    except StoreError:
        return True
    return False


def lock_for_importing(store: Path) -> "BaseFileLock":
    """Imports take turns, or two of one file would each find it new."""
    return _lock(store, ".import.lock")


def require_sqlite(version: tuple[int, ...] = sqlite_version_info) -> None:
    if version < _OLDEST_SQLITE:
        raise BearTestError(
            f"This Python has SQLite {_dotted(version)}, and the store needs "
            f"{_dotted(_OLDEST_SQLITE)} or later. Upgrade SQLite, or use a newer build of Python."
        )


def require_room(db: Path, megabytes: int = _LEAST_FREE_MEGABYTES) -> None:
    """A small write can succeed on a full disk, in pages that the store already has."""
    free = _free_megabytes(db)
    if free is not None and free < megabytes:
        raise BearTestError(
            f"The disk that holds {db} is full, or nearly: {free:,} MB is free. "
            f"Free at least {megabytes:,} MB, or choose another place with BEAR_TEST_DB."
        )


def _free_megabytes(db: Path) -> int | None:
    """The store's own folder may not exist yet, or may be closed to us."""
    for folder in db.resolve().parents:
        with suppress(OSError):
            return shutil.disk_usage(folder).free // 1_000_000
    return None


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
