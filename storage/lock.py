"""Locks on a store, which die with the process that holds them."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from storage.connection import OWNER_ONLY, StoreError


def lock_for_serving(store: Path, wait: float = 0.5) -> BaseFileLock:
    """The short wait outlasts another command's look through `is_served`."""
    lock = FileLock(f"{store.resolve()}.lock", mode=OWNER_ONLY, thread_local=False)
    try:
        lock.acquire(timeout=wait)
    except Timeout:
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
        lock_for_serving(store, wait=0).release()
    except StoreError:
        return True
    return False


def lock_for_importing(store: Path) -> BaseFileLock:
    """Imports take turns, or two of one file would each find it new."""
    return FileLock(f"{store.resolve()}.import.lock", mode=OWNER_ONLY)
