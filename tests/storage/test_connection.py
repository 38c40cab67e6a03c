from contextlib import closing
from types import SimpleNamespace

import pytest

from storage import connection


@pytest.mark.parametrize(("queued_seconds", "milliseconds_left"), [(0, 2000), (1.5, 500), (5, 0)])
def test_time_behind_other_threads_comes_off_the_wait_for_a_locked_store(
    tmp_path, monkeypatch, queued_seconds, milliseconds_left
):
    with closing(connection.Connection(tmp_path / "store.db", patience=2)) as db:
        times = iter([0, queued_seconds])
        monkeypatch.setattr(connection, "time", SimpleNamespace(monotonic=lambda: next(times)))
        with db.transaction():
            assert db.value("PRAGMA busy_timeout") == milliseconds_left
