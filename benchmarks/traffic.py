"""Sends a steady stream of submissions through the fake Slack, and times what comes back."""

import random
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import psutil

from benchmarks.common import as_message, made_up_samples, percentile
from classifier.games.loading import load_questionnaire
from tests.fake_slack import ids
from tests.fake_slack.server import Call
from tests.fake_slack.workspace import Workspace, escaped
from tests.running import Served
from tests.waiting import wait_for

_people = count()
_seeds = count(1)
_ANSWERS_TO_CHOOSE_FROM = 20_000


@dataclass
class Timings:
    acks: list[float]
    replies: list[float]

    def __str__(self) -> str:
        return (
            f"{len(self.replies):,} replies, median {percentile(self.replies, 0.5):.1f} ms, "
            f"99th percentile {percentile(self.replies, 0.99):.0f} ms, "
            f"slowest ack {max(self.acks):.0f} ms"
        )


@contextmanager
def serving(
    db: Path,
    command: Sequence[str] = Served.command,
    prepare: Callable[[Workspace], None] | None = None,
    **environment: str,
) -> Iterator[Served]:
    slack = Workspace()
    if prepare:
        prepare(slack)
    with closing(slack.wire):
        bot = Served(slack, db)
        bot.command = command
        try:
            yield bot.start(**environment)
        finally:
            bot.kill()


def megabytes(pid: int) -> float:
    return psutil.Process(pid).memory_info().rss / 1e6


def peak_megabytes(pid: int) -> float:
    """The most that it has ever held, which only Linux tells."""
    status = Path(f"/proc/{pid}/status").read_text()
    kibibytes = int(re.search(r"VmHWM:\s*(\d+)", status)[1])
    return kibibytes * 1024 / 1e6


def made_up_messages(seed: int) -> Iterator[str]:
    """Whole submissions of about 900 characters, no two alike."""
    chance = random.Random(seed)
    by_scene: dict[str, list[str]] = {scene: [] for scene in load_questionnaire().scenes}
    for sample in made_up_samples(_ANSWERS_TO_CHOOSE_FROM):
        by_scene[sample.scene].append(sample.text)
    return (
        as_message({scene: chance.choice(texts) for scene, texts in by_scene.items()})
        for _ in count()
    )


def _conversation_of(post: Call) -> str:
    channel = post.arguments["channel"]
    return ids.dm(channel) if channel.startswith("U") else channel


def send(slack: Workspace, rate: float, going: Callable[[float], bool]) -> Timings:
    """Each is from another person. `going` is given the seconds so far, before each is sent."""
    envelopes, sent = {}, {}

    def deliver(body: dict) -> dict:
        """Without waiting for the ack."""
        now = time.monotonic()
        envelopes[slack.wire.send(body)] = now
        return {}

    slack.deliver = deliver
    messages = made_up_messages(next(_seeds))
    first_call, start = len(slack.wire.calls), time.monotonic()
    for number, text in enumerate(messages):
        time.sleep(max(0, start + number / rate - time.monotonic()))
        if not going(time.monotonic() - start):
            break
        user = f"U{next(_people):09}"
        sent[ids.dm(user)] = time.monotonic()
        slack.say(user, escaped(text))

    def replies() -> dict[str, float]:
        """When each first heard back. After a word of support, the result waits its second."""
        posts = [c for c in slack.wire.calls[first_call:] if c.method == "chat.postMessage"]
        return {_conversation_of(call): call.at for call in reversed(posts)}

    wait_for(lambda: envelopes.keys() <= slack.wire.acks.keys(), 300)
    wait_for(lambda: sent.keys() <= replies().keys(), 300)
    replied = replies()
    return Timings(
        [1000 * (slack.wire.acks[envelope][0] - at) for envelope, at in envelopes.items()],
        [1000 * (replied[channel] - at) for channel, at in sent.items()],
    )
