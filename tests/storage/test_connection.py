from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from storage import connection


@pytest.mark.parametrize(("queued_seconds", "milliseconds_left"), [(0, 2000), (1.5, 500), (5, 0)])
def test_time_behind_other_threads_comes_off_the_wait_for_a_locked_store(
    tmp_path, monkeypatch, queued_seconds, milliseconds_left
):
    with closing(connection.Connection(tmp_path / "store.db", timeout=2)) as db:
        times = iter([0, queued_seconds])
        monkeypatch.setattr(connection, "time", SimpleNamespace(monotonic=lambda: next(times)))
        with db.transaction():
            assert db.value("PRAGMA busy_timeout") == milliseconds_left


def test_a_write_gives_up_on_another_thread_as_it_does_on_another_program(tmp_path):
    with closing(connection.Connection(tmp_path / "store.db", timeout=0.01)) as db:
        with ThreadPoolExecutor(1) as pool, db.transaction():
            error = pool.submit(db.write, "DELETE FROM facts").exception(timeout=30)

        assert isinstance(error, connection.StoreError)
