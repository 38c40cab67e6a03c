"""The threads that work through a queue, and those that do chores on a timer."""

import logging
import math
import random
import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from bot.core.game import Bot
from bot.core.jobs import RateLimited, RetryLater, Step, describe
from bot.core.timings import MINUTE
from classifier.meaning.encoder import NotEncoded, without_encoding
from storage.queues import Job, Queue
from storage.store_file import StoreError

log = logging.getLogger("bear_test")

EVERY_TICK = 0.0
ONCE = math.inf
_MOST_BREAKS_TO_ENCODE = 100
_SECONDS_AFTER_A_STORE_ERROR = 1.0
_TICKS_AFTER_A_FAILED_CHORE = 20


class Runner:
    """Runs one job at a time in each lane, and many lanes at once."""

    def __init__(
        self,
        bot: Bot,
        queue: Queue,
        prepare: Callable[[Job], Step],
        on_failure: Callable[[Job, Exception], None],
        threads: int,
    ) -> None:
        """`prepare` does a job's slow work, outside any transaction."""
        self._bot, self._queue = bot, queue
        self._prepare, self._on_failure = prepare, on_failure
        self._stopping = threading.Event()
        self._turn_to_look = threading.Lock()
        self._busy_lanes: set[str] = set()
        self._next_background_look = 0.0
        self._warned_at: dict[str, float] = {}
        # Daemons, so that one that is stuck on Slack cannot keep the process from ending.
        self._threads = [
            threading.Thread(target=self._work, name=queue.name, daemon=True)
            for _ in range(threads)
        ]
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
                self._queue.pauses.pause(job.lane, _SECONDS_AFTER_A_STORE_ERROR)
            finally:
                self._busy_lanes.discard(job.lane)
                self._queue.has_news.set()

    def _wait_for_a_job(self) -> Job | None:
        """One thread at a time watches the queue. None when it is time to stop."""
        with self._turn_to_look:
            while not self._stopping.is_set():
                self._queue.has_news.clear()
                try:
                    if job := self._next_job():
                        self._busy_lanes.add(job.lane)
                        return job
                except StoreError as error:
                    log.error("%s: %s", self._queue.name, error)
                    self._stopping.wait(_SECONDS_AFTER_A_STORE_ERROR)
        return None

    def _next_job(self) -> Job | None:
        """If there is none, it first sleeps until there may be one."""
        queue, timings = self._queue, self._bot.timings
        busy, now = self._busy_lanes.copy(), time.monotonic()
        if job := queue.next_due(busy):
            return job
        # A long backlog is slow to look through, so that is not done after every job.
        if now < self._next_background_look:
            longest = self._next_background_look - now
        else:
            self._next_background_look, longest = now + timings.short_wait, timings.poll
            if job := queue.next_due(busy, background=True):
                return job
        queue.has_news.wait(min(longest, queue.seconds_until_more_is_due()))
        return None

    def _attempt(self, job: Job) -> None:
        try:
            self._commit(job, self._prepare(job))
            self._report(logging.INFO, job, "done")
        except StoreError:
            raise
        except Exception as error:
            age = self._bot.clock() - job.created_at
            if not isinstance(error, RetryLater) or age >= self._bot.timings.give_up_after:
                self._fail(job, error)
            elif isinstance(error, RateLimited):
                self._wait_in_line(job, error)
            else:
                self._postpone(job, error)

    def _commit(self, job: Job, step: Step) -> None:
        """Acks wait for the store, so a step is undone while any text it needs is encoded."""
        for _ in range(_MOST_BREAKS_TO_ENCODE):
            try:
                with without_encoding():
                    return self._in_a_transaction(job, step)
            except NotEncoded as missing:
                missing.encode()
        return self._in_a_transaction(job, step)

    def _in_a_transaction(self, job: Job, step: Step) -> None:
        # If a power cut undoes this, the job is still in the queue.
        with self._bot.store.transaction(durable=False):
            # Forgetting may have cancelled it meanwhile.
            if self._queue.get(job.id):
                step()
                self._queue.finish(job)

    def _wait_in_line(self, job: Job, limit: RateLimited) -> None:
        self._queue.wait_in_line(job, limit.method, limit.seconds)
        if time.monotonic() - self._warned_at.get(limit.method, -math.inf) > MINUTE:
            self._warned_at[limit.method] = time.monotonic()
            log.warning("%s, so its jobs wait their turn", limit)

    def _postpone(self, job: Job, retry: RetryLater) -> None:
        seconds = retry.seconds
        if seconds is None:
            doubling = 2 ** min(job.attempts, 10)
            seconds = min(doubling, self._bot.timings.longest_backoff) * random.uniform(0.75, 1)
        self._queue.postpone(job, seconds)
        self._report(logging.WARNING, job, f"waits {seconds:.1f} s: {retry}")

    def _fail(self, job: Job, error: Exception) -> None:
        cause = describe(error)
        self._report(logging.ERROR, job, f"failed: {cause}")
        try:
            with self._bot.store.transaction():
                if self._queue.fail(job, cause):
                    self._on_failure(job, error)
        except Exception:
            # Even if nobody can be told, the job must not run for ever.
            self._queue.fail(job, cause)

    def _report(self, level: int, job: Job, outcome: str) -> None:
        """With no lane: that names a person, and beside a job's kind it would say too much."""
        log.log(level, "%s %d %s %s", self._queue.name, job.id, job.kind, outcome)


Work = Callable[[Bot], bool | None]
"""Long work does a little, and returns True to be called again at the next tick."""


class Chore(NamedTuple):
    work: Work
    every: float
    """In seconds."""
    is_slow: bool = False
    """Whether it needs a thread of its own, so as to hold up no other."""


CHORES: list[Chore] = []


def chore(every: float, is_slow: bool = False) -> Callable[[Work], Work]:
    """The running bot calls the decorated function on a timer."""

    def register(work: Work) -> Work:
        CHORES.append(Chore(work, every, is_slow))
        return work

    return register


class Upkeep:
    """One thread that takes turns among some chores."""

    def __init__(self, bot: Bot, chores: Sequence[Chore], tick: float) -> None:
        self._bot, self._chores, self._tick = bot, chores, tick
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep_up, name="upkeep", daemon=True)
        self._thread.start()

    def stop(self, deadline: float) -> None:
        self._stopping.set()
        self._thread.join(max(0, deadline - time.monotonic()))

    def _keep_up(self) -> None:
        due = dict.fromkeys(self._chores, 0.0)
        while not self._stopping.is_set():
            for chore in self._chores:
                if time.monotonic() >= due[chore] and not self._stopping.is_set():
                    due[chore] = self._do(chore) + time.monotonic()
            self._stopping.wait(self._tick)

    def _do(self, chore: Chore) -> float:
        """Returns the seconds until its next turn."""
        try:
            return EVERY_TICK if chore.work(self._bot) else chore.every
        except Exception as error:
            log.error("upkeep %s waits: %s", chore.work.__name__, describe(error))
            asked = error.seconds if isinstance(error, RetryLater) else None
            return asked or _TICKS_AFTER_A_FAILED_CHORE * self._tick
