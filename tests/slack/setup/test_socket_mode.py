"""What the bot relies on Bolt's Socket Mode handler for."""

import logging
import threading

import pytest
from slack_bolt import App, BoltResponse

from bot.slack.api import new_client
from bot.slack.setup.serving import socket_handler
from tests.fake_slack.ids import APP_TOKEN, BOT_TOKEN, MIRA
from tests.fake_slack.workspace import payload
from tests.waiting import wait_for


@pytest.fixture
def app(slack):
    app = App(client=new_client(BOT_TOKEN, slack.environment["SLACK_API_URL"]))
    app.event("message")(lambda: None)
    return app


@pytest.fixture
def handler(app, caplog):
    caplog.set_level(logging.INFO, "bear_test")
    handler = socket_handler(app, APP_TOKEN, ping_interval=0.24)
    yield handler
    # Closing takes seconds, but stops it from connecting again at once.
    threading.Thread(target=handler.close, daemon=True).start()
    wait_for(lambda: not handler.client.auto_reconnect_enabled)


@pytest.fixture
def connected(slack, handler, caplog):
    handler.connect()
    wait_for(lambda: "Connected to Slack" in caplog.text and slack.wire.socket)


@pytest.mark.parametrize("trouble", ["silence_socket", "drop_socket", "ask_to_reconnect"])
def test_a_socket_in_trouble_is_replaced(slack, connected, caplog, trouble):
    caplog.clear()
    getattr(slack.wire, trouble)()
    slack.say(MIRA, "Returns once it is acknowledged")

    wait_for(lambda: "Connected to Slack" in caplog.text)
    assert slack.wire.connections >= 2
    assert "other connections" not in caplog.text


def test_a_quiet_socket_that_answers_pings_is_kept(slack, connected):
    wait_for(lambda: slack.wire.socket.pings >= 7)

    assert slack.wire.connections == 1


def test_a_blocked_socket_is_tried_until_it_opens(slack, handler, caplog):
    slack.wire.blocks_sockets = True
    handler.connect()
    wait_for(lambda: len(slack.calls("apps.connections.open")) >= 3)
    slack.wire.blocks_sockets = False

    wait_for(lambda: "Connected to Slack" in caplog.text)
    assert [record for record in caplog.records if record.name.startswith("slack_sdk")] == []


def test_a_commands_answer_goes_with_its_ack(slack, app, connected):
    app.command("/bear")(lambda ack: ack("Here"))

    assert slack.deliver(payload(15)) == {"text": "Here"}


def test_an_event_that_fails_is_not_acknowledged_and_stops_no_other(slack, app, connected, caplog):
    refused = threading.Event()

    @app.use
    def refuse_reactions(body, next):
        if body["event"]["type"] != "reaction_added":
            return next()
        refused.set()
        return BoltResponse(status=503, body="")

    failed = {slack.wire.send(payload(12)), slack.wire.send({"event": 5, "authorizations": 5})}
    wait_for(lambda: refused.is_set() and "Failed to run" in caplog.text)
    slack.say(MIRA, "A dark forest, déjà vu 🐻" * 30_000)

    assert failed & slack.wire.acks.keys() == set()
