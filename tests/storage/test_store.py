import sqlite3
from contextlib import closing

import pytest

from storage.connection import StoreError
from storage.store import Store


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "store.db")) as store:
        yield store


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(sql)


def test_a_transaction_is_all_or_nothing(store):
    def interrupted():
        with store.transaction():
            store.inbox.put("kind", "lane", "payload")
            store.facts.set("key", "value")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert (store.inbox.waiting(), store.facts.get("key")) == (0, None)


def test_a_job_that_is_queued_again_while_it_runs_runs_again(store):
    store.outbox.put("sync", "lane", "1", key="one")
    running = store.outbox.next_due([])
    store.outbox.put("sync", "lane", "1", key="one")
    store.outbox.finish(running)

    assert store.outbox.waiting() == 1
    store.outbox.finish(store.outbox.next_due([]))
    assert store.outbox.waiting() == 0


def newer(path):
    Store(path).close()
    run_sql(path, "UPDATE _sqlite_migrations SET name = 'm999_from_the_future' WHERE rowid = 1")


@pytest.mark.parametrize(
    ("make", "explanation"),
    [
        (newer, "newer version"),
        (lambda path: run_sql(path, "CREATE TABLE recipes (name)"), "another program's"),
        (lambda path: path.write_text("Dear diary, " * 50), "not a database"),
    ],
)
def test_a_file_that_is_not_ours_to_open_is_refused_untouched(tmp_path, make, explanation):
    make(path := tmp_path / "other.db")
    before = path.read_bytes()

    with pytest.raises(StoreError, match=explanation):
        Store(path)
    assert path.read_bytes() == before
