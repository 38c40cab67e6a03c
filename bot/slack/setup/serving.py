"""Runs the bot as a process of its own, in Socket Mode or over HTTP."""

import gc
import json
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import Protocol
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_bolt.authorization import AuthorizeResult

from bot.slack.api import Api
from bot.slack.markup import Json
from bot.slack.setup import credentials
from bot.slack.setup.manifest import EVENTS_PATH
from classifier.errors import BearTestError

log = logging.getLogger("bear_test")

MAX_BODY_BYTES = 2_000_000
# With Bolt's five, a few slow forms would make a command miss its ack.
_THREADS = 16
# The SDK replaces a dead socket only after five pings, and presses are lost until it does.
_SECONDS_BETWEEN_PINGS = 1
# The SDK recurses once for each buffer of a message, so its own 1 kB fails on a large one.
_SOCKET_BUFFER_BYTES = 65_536
# Stopping takes five seconds at most: these for the last acks, four for the service, and the exit.
_SECONDS_FOR_ACKS = 0.4
_SECONDS_UNTIL_EXIT = 4.6
# After every SQL statement a thread may wait out another's turn, which Python makes 5 ms.
_SECONDS_IN_A_THREADS_TURN = 0.001
# A submission makes thousands of objects that die by themselves, and Python looks after each 700.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


class Service(Protocol):
    def is_healthy(self) -> bool: ...

    def stop(self) -> None: ...


def serve(api_url: str | None, http: str | None, start: Callable[[App], Service]) -> None:
    """Run until SIGTERM or Ctrl-C, then finish the work in hand."""
    api = credentials.bot_api(api_url)
    secret = credentials.secret(credentials.SIGNING_SECRET if http else credentials.APP_TOKEN)
    app = _new_app(api, secret if http else None)
    service = start(app)
    try:
        _keep_pauses_short()
        stopping = _watch_for_signals()
        if http:
            _serve_http(_wsgi_app(app, service), http, stopping)
        else:
            _serve_socket(app, secret, credentials.prove_app_token(api)["url"], stopping)
        log.info("Stopping.")
    finally:
        service.stop()


def _new_app(api: Api, signing_secret: str | None) -> App:
    identity = AuthorizeResult.from_auth_test_response(
        bot_token=api.client.token, auth_test_response=credentials.prove_bot_token(api)
    )
    quiet = logging.getLogger("slack_bolt")
    # Bolt warns that `client` overrides SLACK_BOT_TOKEN, which here is the same token.
    quiet.setLevel(logging.ERROR)
    return App(
        client=api.client,
        authorize=lambda: identity,
        signing_secret=signing_secret,
        request_verification_enabled=bool(signing_secret),
        listener_executor=ThreadPoolExecutor(_THREADS),
        logger=quiet,
    )


def _serve_socket(app: App, app_token: str, url: str, stopping: threading.Event) -> None:
    """The socket is left to close with the process, as the SDK's `close` takes up to four seconds.

    A stopped service acknowledges nothing, so Slack sends again any event that comes meanwhile.
    """
    handler = socket_handler(app, app_token)
    handler.client.wss_uri = url
    handler.client.connect()
    was_connected = True
    while not stopping.wait(_SECONDS_BETWEEN_PINGS):
        is_connected = handler.client.is_connected()
        if was_connected and not is_connected:
            log.warning("No connection to Slack. Trying again. `bear-test check` may say why.")
        was_connected = is_connected


def socket_handler(
    app: App, app_token: str, ping_interval: float = _SECONDS_BETWEEN_PINGS
) -> SocketModeHandler:
    sdk_log = logging.getLogger("slack_sdk.socket_mode")
    # The SDK's other lines may quote a frame, and come every second during an outage.
    sdk_log.addFilter(lambda record: bool(record.exc_info))
    handler = SocketModeHandler(
        app,
        app_token,
        logger=sdk_log,
        ping_interval=ping_interval,
        receive_buffer_size=_SOCKET_BUFFER_BYTES,
        concurrency=_THREADS,
    )
    hellos = count()

    def log_hello(client: object, message: Json, raw_message: str | None) -> None:
        if message.get("type") == "hello":
            # After the first, Slack may still be counting the socket that this one replaces.
            ours = 2 if next(hellos) else 1
            _log_connection(others=message.get("num_connections", 1) - ours)

    def let_go_quickly(raw_message: str) -> None:
        """The SDK reads no new socket until its read of the old one times out, after 3 s.

        That is all the time that a command has for its ack.
        """
        old = handler.client.current_session
        if old and old.sock and json.loads(raw_message).get("type") == "disconnect":
            old.sock.settimeout(0.2)

    handler.client.message_listeners.append(log_hello)
    handler.client.on_message_listeners.append(let_go_quickly)
    return handler


def _log_connection(others: int) -> None:
    if others > 0:
        log.warning(
            "Slack counts other connections for this app (%d), and sends them some of its events "
            "and button presses. Stop any other copy of the bot.",
            others,
        )
    log.info("Connected to Slack.")


def _serve_http(application: WSGIApplication, address: str, stopping: threading.Event) -> None:
    # Imported on use: Socket Mode does not need it.
    from waitress.server import create_server

    try:
        server = create_server(
            application, listen=address, threads=_THREADS, max_request_body_size=MAX_BODY_BYTES
        )
    except (OSError, ValueError) as error:
        raise BearTestError(
            f"Cannot listen on {address}: {error}. Give a free HOST:PORT."
        ) from None
    threading.Thread(target=server.run, daemon=True).start()
    server.print_listen(f"Listening on http://{{}}:{{}}{EVENTS_PATH}")
    stopping.wait()
    server.task_dispatcher.shutdown(timeout=_SECONDS_FOR_ACKS)  # type: ignore[arg-type]


def _wsgi_app(app: App, service: Service) -> WSGIApplication:
    bolt = SlackRequestHandler(app, EVENTS_PATH)

    def application(environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] != "/healthz":
            return bolt(environ, respond)
        status = "200 OK" if service.is_healthy() else "503 Service Unavailable"
        respond(status, [("Content-Type", "text/plain")])
        return [status.encode()]

    return application


def _keep_pauses_short() -> None:
    """These hold for the whole process, so they are not for `attach` to set."""
    # A full collection stops every thread, so it is spared what lasts until the end.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    sys.setswitchinterval(_SECONDS_IN_A_THREADS_TURN)


def _watch_for_signals() -> threading.Event:
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    threading.Thread(target=_exit_in_time, args=(stopping,), daemon=True).start()
    return stopping


def _exit_in_time(stopping: threading.Event) -> None:
    """Python waits for every pool's threads at exit, and one may be waiting for Slack.

    Leaving without them is safe: a job stays in the store until it is done.
    """
    stopping.wait()
    time.sleep(_SECONDS_UNTIL_EXIT)
    log.warning("Stopped with work in hand, which the next start takes up.")
    os._exit(0)
