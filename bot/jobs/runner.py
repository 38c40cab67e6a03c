"""Runs a queue: one job at a time in each lane, and many lanes at once."""

import logging
import random
import threading
import time
from collections.abc import Callable
from typing import Protocol

from bot.jobs import Later, Step, describe
from bot.timings import Timings
from storage.connection import StoreError
from storage.queues import Job, Queue
from storage.store import Clock, Store

log = logging.getLogger("bear_test")

_STORE_REST = 1.0


class Handler(Protocol):
    def prepare(self, job: Job, rest: Callable[[float], None]) -> Step:
        """Do the job's slow work, outside any transaction. `rest` pauses the job's lane."""

    def on_failure(self, job: Job, error: Exception) -> None: ...


class Runner:
    def __init__(
        self,
        store: Store,
        queue: Queue,
        handler: Handler,
        threads: int,
        timings: Timings,
        clock: Clock,
    ) -> None:
        self._store, self._queue, self._handler = store, queue, handler
        self._timings, self._clock = timings, clock
        # Daemons, so that one that is stuck on Slack cannot keep the process from ending.
        self._threads = [
            threading.Thread(target=self._work, name=queue.name, daemon=True)
            for _ in range(threads)
        ]
        self._stopping = threading.Event()
        self._turn_to_look = threading.Lock()
        self._lanes_lock = threading.Lock()
        self._busy: set[str] = set()
        self._resting: dict[str, float] = {}
        self._next_background_look = 0.0

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self, deadline: float) -> None:
        """Jobs that have begun get until this monotonic time. The rest stay queued."""
        self._stopping.set()
        self._queue.has_news.set()
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _work(self) -> None:
        while job := self._wait_for_a_job():
            try:
                self._attempt(job)
            except StoreError as error:
                self._report(logging.ERROR, job, f"waits: {error}")
                self._rest(job.lane, _STORE_REST)
            finally:
                with self._lanes_lock:
                    self._busy.discard(job.lane)
                self._queue.has_news.set()

    def _wait_for_a_job(self) -> Job | None:
        """One thread at a time watches the queue. None when it is time to stop."""
        with self._turn_to_look:
            while not self._stopping.is_set():
                self._queue.has_news.clear()
                try:
                    if job := self._claim():
                        return job
                except StoreError as error:
                    log.error("%s: %s", self._queue.name, error)
                    self._stopping.wait(_STORE_REST)
                self._queue.has_news.wait(self._timings.poll)
        return None

    def _claim(self) -> Job | None:
        now = time.monotonic()
        with self._lanes_lock:
            self._resting = {lane: end for lane, end in self._resting.items() if end > now}
            closed = self._busy | self._resting.keys()
        job = self._queue.next_due(closed)
        # A long backlog is slow to look through, so that is not done after every job.
        if job is None and now >= self._next_background_look:
            self._next_background_look = now + self._timings.poll
            job = self._queue.next_due(closed, background=True)
        if job:
            with self._lanes_lock:
                self._busy.add(job.lane)
        return job

    def _rest(self, lane: str, seconds: float) -> None:
        with self._lanes_lock:
            self._resting[lane] = max(self._resting.get(lane, 0), time.monotonic() + seconds)

    def _attempt(self, job: Job) -> None:
        try:
            step = self._handler.prepare(job, lambda seconds: self._rest(job.lane, seconds))
            # If a power cut undoes this, the job is still in the queue.
            with self._store.transaction(durable=False):
                # Forgetting may have cancelled it meanwhile.
                if self._queue.holds(job):
                    step()
                    self._queue.finish(job)
            self._report(logging.INFO, job, "done")
        except StoreError:
            raise
        except Exception as error:
            age = self._clock() - job.created_at
            if isinstance(error, Later) and age < self._timings.give_up_after:
                self._postpone(job, error)
            else:
                self._fail(job, error)

    def _postpone(self, job: Job, later: Later) -> None:
        seconds = later.seconds
        if seconds is None:
            doubling = 2 ** min(job.attempts, 10)
            seconds = min(doubling, self._timings.longest_backoff) * random.uniform(0.75, 1)
        self._queue.postpone(job, seconds)
        self._report(logging.WARNING, job, f"waits {seconds:.1f} s: {later}")

    def _fail(self, job: Job, error: Exception) -> None:
        cause = describe(error)
        self._report(logging.ERROR, job, f"failed: {cause}")
        try:
            with self._store.transaction():
                if self._queue.fail(job, cause):
                    self._handler.on_failure(job, error)
        except Exception:
            # Even if nobody can be told, the job must not run for ever.
            self._queue.fail(job, cause)

    def _report(self, level: int, job: Job, outcome: str) -> None:
        """With no lane: that names a person, and beside a job's kind it would say too much."""
        log.log(level, "%s %d %s %s", self._queue.name, job.id, job.kind, outcome)
