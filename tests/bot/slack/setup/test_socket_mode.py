import logging
import re
import threading

import pytest
from slack_bolt import App

from bot.slack.client.api import Api, new_client
from bot.slack.setup.socket_mode import SocketMode, SocketTimings
from tests.fake_slack.ids import APP_TOKEN, BOT_TOKEN, MIRA
from tests.fake_slack.workspace import payload
from tests.waiting import wait_for

QUICK = SocketTimings(silence=0.4, first_pause=0.1, longest_pause=0.4, overlap=30)


@pytest.fixture
def app(slack):
    app = App(client=new_client(BOT_TOKEN, slack.environment["SLACK_API_URL"]))
    app.event("message")(lambda: None)
    return app


@pytest.fixture
def sockets(app, caplog):
    caplog.set_level(logging.INFO, "bear_test")
    sockets = SocketMode(app, Api(app.client), APP_TOKEN, QUICK)
    yield sockets
    sockets.stop(patience=0)


@pytest.fixture
def connected(slack, sockets):
    sockets.start()
    wait_for(lambda: slack.wire.connections)
    return sockets


@pytest.mark.parametrize(
    ("trouble", "logged"),
    [
        ("silence_socket", "Lost the connection to Slack: it went silent"),
        ("drop_socket", "Lost the connection to Slack: it broke"),
        ("ask_to_reconnect", "Slack asked for a new connection"),
    ],
)
def test_a_socket_in_trouble_is_replaced_and_logged(slack, connected, caplog, trouble, logged):
    getattr(slack.wire, trouble)()
    slack.say(MIRA, "Returns once it is acknowledged")

    wait_for(lambda: slack.wire.connections == 2)
    assert logged in caplog.text


def test_a_quiet_socket_that_answers_pings_is_kept(slack, connected):
    wait_for(lambda: slack.wire.socket.pings >= 3)

    assert slack.wire.connections == 1


def test_a_blocked_socket_is_tried_less_and_less_often_until_it_opens(slack, sockets, caplog):
    slack.wire.blocks_sockets = True
    sockets.start()
    wait_for(lambda: caplog.text.count("refused with HTTP 403") >= 5)
    slack.wire.blocks_sockets = False
    wait_for(lambda: slack.wire.connections)

    assert re.findall(r"again in ([\d.]+) s", caplog.text)[:5] == [
        "0.0",
        "0.1",
        "0.2",
        "0.4",
        "0.4",
    ]
    calls = slack.calls("apps.connections.open")
    assert calls[4].at - calls[0].at >= 0.7


def test_a_rate_limit_on_connecting_is_waited_out(slack, sockets, caplog):
    slack.fail("apps.connections.open", 429)
    sockets.start()
    wait_for(lambda: slack.wire.connections)

    assert re.findall(r"again in ([\d.]+) s", caplog.text)[0] == "1.0"


def test_a_command_is_answered_even_if_its_socket_is_replaced_meanwhile(slack, app, connected):
    replaced = threading.Event()

    @app.command("/bear")
    def answer_late(ack):
        replaced.wait(30)
        ack("Here")

    envelope = slack.wire.send(payload(15))
    slack.wire.ask_to_reconnect()
    wait_for(lambda: slack.wire.connections == 2)
    replaced.set()

    assert wait_for(lambda: slack.wire.acks.get(envelope))[1] == {"text": "Here"}


def test_an_event_that_fails_is_not_acknowledged_and_stops_no_other(slack, connected, caplog):
    broken = slack.wire.send({"event": 5, "authorizations": 5})
    wait_for(lambda: "not acknowledged" in caplog.text)
    slack.say(MIRA, "A dark forest, déjà vu 🐻" * 5000)

    assert broken not in slack.wire.acks
    assert slack.wire.connections == 1


def test_stopping_closes_the_socket(slack, connected):
    connected.stop(patience=1)

    wait_for(lambda: slack.wire.socket is None)
    assert slack.wire.connections == 1
