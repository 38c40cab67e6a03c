"""25 whole submissions a second, beside a bare Bolt app. The argument is the long run's minutes."""

import gc
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import filled_store, percentile
from benchmarks.traffic import Timings, megabytes, send, serving
from storage.store import Store
from tests.fake_slack import ids
from tests.running import Served

RATE = 25
ECHO = [sys.executable, "-m", "benchmarks.echo_app"]


def measure(
    name: str, bot: Served, floor: Timings | None, seconds: int = 40, flood: int = 0
) -> Timings:
    timings = send(bot.slack, RATE, lambda elapsed: elapsed < seconds, flood)
    floor = floor or timings
    median, tail = (
        percentile(timings.replies, x) / percentile(floor.replies, x) for x in (0.5, 0.99)
    )
    memory = megabytes(bot.process.pid)
    print(
        f"{name}: {timings}, {memory:.0f} MB ({median:.1f} and {tail:.1f} times the echo)",
        flush=True,
    )
    return timings


def main(minutes: int = 10) -> None:
    # The fake lives in this process, and its pauses would be counted against the bot.
    gc.disable()
    readers = {"BEAR_TEST_READERS": ids.READER, "BEAR_TEST_REVIEW_CHANNEL": ids.REVIEW}
    with TemporaryDirectory() as name:
        folder = Path(name)
        large = filled_store(folder, 100_000)
        with serving(folder / "none.db", ECHO, PYTHONPATH=str(Path(__file__).parents[1])) as echo:
            floor = measure("Echo", echo, None)
        with serving(folder / "new.db", **readers) as bot:
            measure("New store", bot, floor)
            measure("With one person flooding at 25 a second too", bot, floor, flood=1)
        with serving(large, **readers) as bot, closing(Store(large)) as store:
            for minute in range(1, minutes + 1):
                measure(f"100,000 samples, minute {minute}", bot, floor, 60)
                print(f"  inbox {store.inbox.waiting()}, outbox {store.outbox.waiting()}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
