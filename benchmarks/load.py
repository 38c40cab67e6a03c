"""40 whole submissions a second to the real process, on a large store that is busy with much else.

The arguments are the run's seconds and another rate. The store is built on the first run, and kept
in the temporary folder. Delete it there after a change to the store's format.
"""

import gc
import shutil
import sys
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import psutil

from benchmarks import played_store
from benchmarks.common import percentile
from benchmarks.played_store import HEAVY_USER, PLAYERS, READERS
from benchmarks.traffic import Timings, megabytes, peak_megabytes, send, serving
from bot.core.timings import DAY
from storage.store import Store
from tests.fake_slack import ids
from tests.fake_slack.workspace import Workspace
from tests.running import Served

ECHO = [sys.executable, "-m", "benchmarks.echo_app"]
KEPT_STORE = Path(gettempdir()) / "bear-test-100000-answers.db"
PAST_RETENTION = 3500
"""How many submissions are too old when the run starts."""
# Unicode's normalisation makes 18 characters of each of these.
SWELLING_MESSAGE = "\ufdfa" * 40_000


class Bystanders:
    """Everything else that people do during a run."""

    def __init__(self, slack: Workspace, seconds: int) -> None:
        self._slack, self._seconds, self._next_second = slack, seconds, 0
        self._events = {
            seconds * 1 // 5: lambda: self._open_homes(READERS),
            seconds * 2 // 5: lambda: slack.command(HEAVY_USER, "forget yes"),
            seconds * 3 // 5: lambda: slack.say(ids.OTTO, SWELLING_MESSAGE),
            seconds * 4 // 5: lambda: self._open_homes(READERS),
        }

    def carry_on(self, elapsed: float) -> bool:
        """A player opens Home every second. False when the run is over."""
        if elapsed >= self._next_second:
            self._open_homes([PLAYERS[self._next_second % len(PLAYERS)]])
            if event := self._events.get(self._next_second):
                event()
            self._next_second += 1
        return elapsed < self._seconds

    def _open_homes(self, users: list[str]) -> None:
        for user in users:
            self._slack.event(type="app_home_opened", user=user, channel=ids.dm(user), tab="home")


class PaintersMemory:
    """Watches the bot's child processes for as long as it lives."""

    def __init__(self, bot: psutil.Process) -> None:
        self._bot, self.megabytes = bot, 0.0
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while self._bot.is_running():
            with suppress(psutil.Error):
                for child in self._bot.children():
                    # Until a child has started its own program, it shows the bot's memory.
                    if "serve" not in child.cmdline():
                        self.megabytes = max(self.megabytes, megabytes(child.pid))
            time.sleep(0.1)


def measure_echo(folder: Path, seconds: int, rate: int) -> Timings:
    with serving(folder / "none.db", ECHO, PYTHONPATH=str(Path(__file__).parents[1])) as echo:
        timings = send(echo.slack, rate, lambda elapsed: elapsed < seconds)
        print(f"Echo: {timings}, {peak_megabytes(echo.process.pid):.0f} MB", flush=True)
        return timings


def measure_bot(folder: Path, seconds: int, rate: int, echo: Timings) -> None:
    db = Path(shutil.copy(KEPT_STORE, folder / "store.db"))
    with closing(Store(db)) as store:
        cut_off = store.submissions.get(PAST_RETENTION).created_at
    settings = {
        "BEAR_TEST_READERS": ",".join(READERS),
        "BEAR_TEST_REVIEW_CHANNEL": ids.REVIEW,
        "BEAR_TEST_RETENTION_DAYS": f"{(time.time() - cut_off) / DAY:f}",
    }
    with serving(db, prepare=partial(played_store.show_in, db), **settings) as bot:
        process = psutil.Process(bot.process.pid)
        cpu_before = sum(process.cpu_times()[:2])
        painters = PaintersMemory(process)
        timings = send(bot.slack, rate, Bystanders(bot.slack, seconds).carry_on)
        cpu = 1000 * (sum(process.cpu_times()[:2]) - cpu_before) / len(timings.replies)
        ratio = percentile(timings.replies, 0.5) / percentile(echo.replies, 0.5)
        print(f"Bot: {timings}, {peak_megabytes(process.pid):.0f} MB")
        print(
            f"  The median is {ratio:.1f} times the echo's, and a reply takes {cpu:.1f} ms of CPU."
        )
        print(f"  A process that draws a picture takes up to {painters.megabytes:.0f} MB more.")
        report_the_rest(bot)


def report_the_rest(bot: Served) -> None:
    """Shows that the work in the background was really done."""
    with closing(Store(bot.db)) as store:
        old = filter(None, map(store.submissions.get, range(1, PAST_RETENTION)))
        whole = [s for s in old if len(store.answers.where(submission_id=s.id)) > 1]
        left = store.submissions.sent_or_written_by(HEAVY_USER, played_store.SUBMISSIONS)
        waiting = f"inbox {store.inbox.waiting():,}, outbox {store.outbox.waiting():,}"
    calls = Counter(call.method for call in bot.slack.wire.calls)
    print(f"  Of {PAST_RETENTION:,} submissions past retention, {len(whole):,} are left.")
    print(f"  Of the heavy user's, {len(left)} are left. Waiting: {waiting}.")
    print(f"  The huge message got {len(bot.slack.posts(ids.OTTO))} reply.")
    print(f"  Calls: {dict(calls)}. Failures: {bot.failures() + bot.slack.api.violations}")


def main(seconds: int = 60, rate: int = 40) -> None:
    if not KEPT_STORE.exists():
        print(f"Building {KEPT_STORE}.", flush=True)
        played_store.build(KEPT_STORE)
    played_store.bring_up_to_date(KEPT_STORE)
    # The fake lives in this process, and its pauses would be counted against the bot.
    gc.disable()
    with TemporaryDirectory() as name:
        echo = measure_echo(Path(name), max(seconds // 6, 1), rate)
        measure_bot(Path(name), seconds, rate, echo)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
