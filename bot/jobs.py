"""Runs a queue: one job at a time in each lane, and many lanes at once."""

import logging
import random
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from classifier.errors import BearTestError
from storage.connection import StoreError
from storage.queues import Job, Queue
from storage.store import Store

log = logging.getLogger("bear_test")

Step = Callable[[], object]
"""What a job changes in the store. It is committed together with the job's end."""

GIVE_UP_AFTER = 24 * 3600
_LONGEST_BACKOFF = 15
# Jobs also come due with time, and from the command line.
_POLL = 0.1
_STORE_REST = 1.0


class Later(Exception):
    """The job may succeed another time."""

    def __init__(self, cause: str, seconds: float | None = None) -> None:
        super().__init__(cause)
        self.seconds = seconds
        self.whole_lane = False


def nothing() -> None:
    """The step of a job that changes nothing."""


class Runner:
    def __init__(
        self,
        store: Store,
        queue: Queue,
        threads: int,
        prepare: Callable[[Job], Step],
        on_failure: Callable[[Job, Exception], None],
    ) -> None:
        """`prepare` does a job's slow work, outside any transaction."""
        self._store, self._queue, self._threads = store, queue, threads
        self._prepare, self._on_failure = prepare, on_failure
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix=queue.name)
        self._dispatcher = threading.Thread(target=self._dispatch, name=queue.name, daemon=True)
        self._wake = queue.stirred
        self._stopping = False
        self._lock = threading.Lock()
        self._busy: set[str] = set()
        self._resting: dict[str, float] = {}

    def start(self) -> None:
        self._dispatcher.start()

    def stop(self) -> None:
        """Jobs that have begun are finished. The rest stay queued."""
        self._stopping = True
        self._wake.set()
        self._dispatcher.join()
        self._pool.shutdown()

    def rest(self, lane: str, seconds: float) -> None:
        with self._lock:
            self._resting[lane] = max(self._resting.get(lane, 0), time.monotonic() + seconds)

    def _dispatch(self) -> None:
        while not self._stopping:
            self._wake.clear()
            try:
                while not self._stopping and (job := self._claim()):
                    self._pool.submit(self._run, job)
            except StoreError as error:
                log.error("%s: %s", self._queue.name, error)
                time.sleep(_STORE_REST)
            self._wake.wait(_POLL)

    def _claim(self) -> Job | None:
        now = time.monotonic()
        with self._lock:
            self._resting = {lane: end for lane, end in self._resting.items() if end > now}
            if len(self._busy) >= self._threads:
                return None
            closed = self._busy | self._resting.keys()
        if job := self._queue.next_due(closed):
            with self._lock:
                self._busy.add(job.lane)
        return job

    def _run(self, job: Job) -> None:
        try:
            self._attempt(job)
        except StoreError as error:
            self._report(logging.ERROR, job, f"waits: {error}")
            self.rest(job.lane, _STORE_REST)
        finally:
            with self._lock:
                self._busy.discard(job.lane)
            self._wake.set()

    def _attempt(self, job: Job) -> None:
        try:
            step = self._prepare(job)
            with self._store.transaction():
                # Forgetting may have cancelled it meanwhile.
                if self._queue.holds(job):
                    step()
                    self._queue.finish(job)
            self._report(logging.INFO, job, "done")
        except StoreError:
            raise
        except Exception as error:
            if isinstance(error, Later) and time.time() - job.created_at < GIVE_UP_AFTER:
                self._postpone(job, error)
            else:
                self._fail(job, error)

    def _postpone(self, job: Job, later: Later) -> None:
        backoff = min(2 ** min(job.attempts, 10), _LONGEST_BACKOFF) * random.uniform(0.75, 1)
        seconds = backoff if later.seconds is None else later.seconds
        self._queue.postpone(job, seconds)
        if later.whole_lane:
            self.rest(job.lane, seconds)
        self._report(logging.WARNING, job, f"waits {seconds:.1f} s: {later}")

    def _fail(self, job: Job, error: Exception) -> None:
        cause = describe(error)
        self._report(logging.ERROR, job, f"failed: {cause}")
        try:
            with self._store.transaction():
                self._queue.fail(job, cause)
                self._on_failure(job, error)
        except Exception:
            # Even if nobody can be told, the job must not run for ever.
            self._queue.fail(job, cause)

    def _report(self, level: int, job: Job, outcome: str) -> None:
        log.log(level, "%s %d %s in %s %s", self._queue.name, job.id, job.kind, job.lane, outcome)


def describe(error: Exception) -> str:
    """An unexpected error's message may quote an answer, so only its kind and place are given."""
    if isinstance(error, BearTestError | Later):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
