"""Nothing lost and nothing answered twice, against the real process."""

import random
import resource
import sqlite3
import sys
import threading
from contextlib import closing
from itertools import pairwise

import pytest

from tests.answers import DARK_FOREST, WHOLE_WALK
from tests.fake_slack.ids import BEARS, MIRA, OTTO
from tests.fake_slack.workspace import text_of
from tests.waiting import wait_for


@pytest.fixture
def bot(served):
    return served.start()


def without_waiting(slack):
    """From now on, sending does not wait for the ack. Returns the envelopes' ids, as they go."""
    sent = []
    slack.deliver = lambda body: sent.append(slack.wire.send(body)) or {}
    return sent


@pytest.mark.parametrize("seed", range(2))
def test_kill_9_in_a_burst_loses_nothing_and_doubles_nothing(bot, slack, seed):
    chance, sent = random.Random(seed), without_waiting(slack)
    typed, commanded, voted = [], {}, 0
    for burst in range(3):
        for post in slack.posts()[voted:]:
            slack.react(OTTO, post, "sunny")
            voted += 1
        calls = len(slack.wire.calls)
        for n in range(8):
            typed.append(slack.say(f"U0TYPED{burst}{n}", WHOLE_WALK)["user"])
            slack.command(f"U0COMMAND{burst}{n}", WHOLE_WALK)
            commanded[f"U0COMMAND{burst}{n}"] = sent[-1]
        moment = calls + chance.randint(1, 12)
        wait_for(lambda moment=moment: len(slack.wire.calls) >= moment)
        bot.kill()
        bot.start()
    wait_for(lambda: set(sent) - set(commanded.values()) <= slack.wire.acks.keys())

    assert bot.labels() == [{"light": "bright"}] * voted
    assert {len(slack.posts(user)) for user in typed} == {1}
    for user, envelope in commanded.items():
        assert len(slack.posts(user)) in ([1] if envelope in slack.wire.acks else [0, 1])
    assert bot.counts_equal_a_rebuild()


def test_a_channel_that_hangs_holds_up_no_other(bot, slack):
    slack.fail("chat.postMessage", later := threading.Event(), when=lambda a: a["channel"] == BEARS)
    slack.forward(MIRA, DARK_FOREST, BEARS)
    wait_for(lambda: slack.calls("chat.postMessage"))
    slack.say(OTTO, DARK_FOREST)
    wait_for(lambda: slack.posts(OTTO))
    assert "got no answer" not in bot.log

    later.set()
    assert bot.reply(BEARS).headers == ["Forest"]


def test_posts_are_paced_and_quick_corrections_become_one_update(bot, slack):
    for _ in range(3):
        slack.say(MIRA, DARK_FOREST)
    bot.settle()
    times = [call.at for call in slack.calls("chat.postMessage")]
    assert [later - earlier >= 1 for earlier, later in pairwise(times)] == [True, True]

    reply = slack.posts(MIRA)[0]
    without_waiting(slack)
    for emoji in ("sunny", "seedling", "partly_sunny"):
        slack.react(MIRA, reply, emoji)
    wait_for(lambda: bot.labels() == [{"light": "dim", "trees": "small"}])
    assert reply.updates == 1


def test_it_comes_back_from_a_refresh_a_dropped_socket_and_an_outage(bot, slack):
    without_waiting(slack)
    for n, trouble in enumerate([slack.wire.ask_to_reconnect, slack.wire.drop_socket], 2):
        trouble()
        slack.say(f"U0PERSON{n}", DARK_FOREST)
        wait_for(lambda n=n: slack.wire.connections == n and slack.posts(f"U0PERSON{n}"))

    for _ in range(3):
        slack.say(MIRA, DARK_FOREST)
    wait_for(lambda: slack.posts(MIRA))
    with slack.wire.unreachable():
        slack.say(OTTO, DARK_FOREST)
        wait_for(lambda: bot.log.count("got no answer") >= 2)
    wait_for(lambda: slack.posts(OTTO))
    bot.settle()
    assert len(slack.posts()) == 6


def test_a_locked_store_gives_no_ack_so_that_slack_sends_it_again(bot, slack):
    with closing(sqlite3.connect(bot.db)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "very tall trees" in text_of(slack.command(OTTO, DARK_FOREST))
        sent = without_waiting(slack)
        slack.say(MIRA, DARK_FOREST)
        wait_for(lambda: "not acknowledged" in bot.log)
        assert sent[0] not in slack.wire.acks
    slack.wire.retry()

    wait_for(lambda: slack.posts(MIRA))
    assert bot.reply().headers == ["Forest"]


@pytest.mark.skipif(sys.platform != "linux", reason="It limits another process's files.")
def test_a_full_disk_gives_no_ack_and_the_bot_recovers(bot, slack):
    sent, unlimited = without_waiting(slack), resource.RLIM_INFINITY
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (4000, unlimited))
    slack.say(MIRA, DARK_FOREST)
    wait_for(lambda: "not acknowledged" in bot.log)
    assert sent[0] not in slack.wire.acks

    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    slack.wire.retry()
    wait_for(lambda: slack.posts(MIRA))
    assert bot.counts_equal_a_rebuild()
