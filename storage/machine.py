"""What the store needs of the machine. `check` asks before it opens the store."""

import shutil
from contextlib import suppress
from pathlib import Path
from sqlite3 import sqlite_version_info

from classifier.errors import BearTestError

_OLDEST_SQLITE = (3, 35)
# Room for a new store and its write-ahead log.
_LEAST_FREE_MEGABYTES = 50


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
