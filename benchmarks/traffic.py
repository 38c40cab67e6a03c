"""Sends a steady stream of submissions through the fake Slack, and times what comes back."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import count, cycle
from pathlib import Path

import psutil

from benchmarks.common import as_message, percentile, walks
from tests.fake_slack import ids
from tests.fake_slack.workspace import Workspace, escaped
from tests.running import Served
from tests.waiting import wait_for

_people = count()


@dataclass
class Timings:
    acks: list[float]
    replies: list[float]

    def __str__(self) -> str:
        return (
            f"{len(self.replies):,} replies, median {percentile(self.replies, 0.5):.0f} ms, "
            f"99th percentile {percentile(self.replies, 0.99):.0f} ms, "
            f"slowest ack {max(self.acks):.0f} ms"
        )


@contextmanager
def serving(
    db: Path, command: Sequence[str] = Served.command, **environment: str
) -> Iterator[Served]:
    slack = Workspace()
    with closing(slack.wire):
        bot = Served(slack, db)
        bot.command = command
        try:
            yield bot.start(**environment)
        finally:
            bot.kill()


def megabytes(pid: int) -> float:
    return psutil.Process(pid).memory_info().rss / 1e6


def send(slack: Workspace, rate: float, going: Callable[[float], bool], flood: int = 0) -> Timings:
    """Each is from another person, and comes with `flood` more from one who is not timed."""
    envelopes, sent = [], {}
    slack.deliver = lambda body: envelopes.append(slack.wire.send(body))
    first_call, start = len(slack.wire.calls), time.monotonic()
    for number, walk in enumerate(cycle(walks())):
        time.sleep(max(0, start + number / rate - time.monotonic()))
        if not going(time.monotonic() - start):
            break
        user, text, now = f"U{next(_people):09}", escaped(as_message(walk)), time.monotonic()
        slack.say(user, text)
        sent[ids.dm(user)] = (now, envelopes[-1])
        for _ in range(flood):
            slack.say(ids.MIRA, text)

    def replies() -> dict[str, float]:
        posts = (c for c in slack.wire.calls[first_call:] if c.method == "chat.postMessage")
        return {call.arguments["channel"]: call.at for call in posts}

    wait_for(lambda: sent.keys() <= replies().keys() and envelopes[-1] in slack.wire.acks, 300)
    replied = replies()
    return Timings(
        [1000 * (slack.wire.acks[envelope][0] - at) for at, envelope in sent.values()],
        [1000 * (replied[channel] - at) for channel, (at, _) in sent.items()],
    )
