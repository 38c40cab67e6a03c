import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from storage.queues import Priority
from storage.store import Store
from storage.store_file import StoreError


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
            store.inbox.push("kind", "lane", "payload")
            store.facts.set("key", "value")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert (store.inbox.waiting(), store.facts.get("key")) == (0, None)


def test_a_job_that_is_queued_again_while_it_runs_runs_again(store):
    store.outbox.push("sync", "lane", "1", key="one")
    running = store.outbox.next_due([])
    store.outbox.push("sync", "lane", "1", key="one")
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


def test_a_read_does_not_wait_for_a_write_and_sees_none_of_it(store):
    store.facts.set("key", "before")
    with ThreadPoolExecutor(1) as other_thread, store.transaction():
        store.facts.set("key", "after")
        assert other_thread.submit(store.facts.get, "key").result(timeout=10) == "before"


def test_a_job_that_waits_to_be_retried_holds_back_its_own_lane_only(store):
    for lane, payload in (("a", "first"), ("a", "second"), ("b", "other")):
        store.inbox.push("kind", lane, payload)
    store.inbox.postpone(store.inbox.next_due([]), 60)

    assert store.inbox.next_due([]).payload == "other"
    assert store.inbox.next_due(["b"]) is None


def test_a_delay_holds_for_a_job_that_is_queued_just_after_the_clock_is_read(tmp_path):
    times = iter([1000.001, 1000.0])
    with closing(Store(tmp_path / "store.db", clock=lambda: next(times))) as store:
        store.outbox.push("sync", "lane", "1", delay=5)

        assert store.outbox.next_due([]) is None


def test_a_job_that_becomes_urgent_as_it_meets_a_limit_does_not_wait_in_line(db):
    with closing(Store(db)) as store:
        store.outbox.push("sync", "sync:1", "{}", key="sync:1")
        running = store.outbox.next_due()
        store.outbox.push("sync", "sync:1", "{}", key="sync:1", priority=Priority.URGENT)
        store.outbox.wait_in_line(running, "chat.update", seconds=3600)

        assert store.outbox.next_due().priority == Priority.URGENT
