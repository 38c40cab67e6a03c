"""`bear-test serve` as a real process, in Socket Mode."""

import os
import stat
import subprocess
import threading

import pytest

from tests.answers import DARK_FOREST, IMPERSONAL, NO_WALL
from tests.fake_slack.ids import BEARS, BOT_TOKEN, MIRA, OTTO
from tests.fake_slack.workspace import payload
from tests.players import Player
from tests.running import BEAR_TEST
from tests.waiting import wait_for


def test_it_answers_learns_remembers_and_unlearns(served, slack, analyzer):
    served.db.unlink()
    served.start()
    for number in (1, 2, 3, 4, 10, 11, 15, 16):
        slack.deliver(payload(number))
    served.settle()
    shown = sorted(post.headers for post in slack.posts() if post.headers)
    assert shown == [IMPERSONAL, *[NO_WALL] * 7]

    reply = slack.posts(BEARS)[0]
    slack.react(OTTO, reply, "new_moon")
    assert served.labels() == [{"light": "dark"}]
    assert served.stop() == 0

    served.start()
    slack.say(OTTO, "Forest: Birch trees, lots of light")
    assert "*Dark* (labelled before)" in Player(served, OTTO).last.text
    slack.unreact(OTTO, reply, "new_moon")
    assert served.labels() == []
    with served.game() as game:
        assert game.counts.equals(analyzer.counts)

    assert [secret for secret in ("Birch", "kitchen", BOT_TOKEN) if secret in served.log] == []
    assert all(line[:2] == "20" for line in served.log.splitlines())
    assert {stat.S_IMODE(f.stat().st_mode) for f in served.db.parent.glob("store.db*")} == {0o600}


def test_sigterm_finishes_the_work_in_hand(served, slack):
    served.start()
    for _ in range(3):
        slack.say(MIRA, DARK_FOREST)

    assert served.stop() == 0
    assert len(slack.posts(MIRA)) == 3


def test_sigterm_keeps_to_five_seconds_though_slack_hangs(served, slack):
    served.start()
    never = threading.Event()
    slack.fail("chat.postMessage", never)
    slack.fail("views.open", never)
    slack.say(MIRA, DARK_FOREST)
    slack.command(OTTO)
    wait_for(lambda: slack.calls("chat.postMessage") and slack.calls("views.open"))

    served.process.terminate()
    assert served.process.wait(timeout=5) == 0
    assert "got no answer" not in served.log, "It waited for the calls to time out."


def test_a_second_bot_on_the_same_store_refuses_to_start(served, slack):
    served.start()
    second = subprocess.run(
        [BEAR_TEST, "serve"],
        env={**os.environ, **slack.environment},
        capture_output=True,
        text=True,
        check=False,
    )

    assert (second.returncode, "already serving" in second.stderr) == (1, True)
    assert slack.wire.connections == 1


@pytest.mark.parametrize(
    ("environment", "explanation"),
    [
        ({"SLACK_BOT_TOKEN": ""}, "SLACK_BOT_TOKEN is not set"),
        ({"SLACK_APP_TOKEN": BOT_TOKEN}, "SLACK_APP_TOKEN should start with xapp-"),
        ({"SLACK_BOT_TOKEN": "xoxb-wrong"}, "SLACK_BOT_TOKEN was refused by Slack (invalid_auth)"),
        ({"SLACK_APP_TOKEN": "xapp-wrong"}, "SLACK_APP_TOKEN was refused by Slack"),
        ({"BEAR_TEST_READERS": "@mira"}, "takes Slack ids"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_setting_is_named_in_one_line(served, environment, explanation):
    served.launch(**environment)

    assert served.process.wait(30) == 1
    (line,) = served.log.splitlines()
    assert explanation in line
