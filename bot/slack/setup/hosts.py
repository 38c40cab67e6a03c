"""Runs the bot as a process of its own, in Socket Mode or over HTTP."""

import gc
import logging
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any

from slack_bolt import App
from slack_bolt.authorization import AuthorizeResult

from bot.plugin import attach
from bot.slack.client.api import Api
from bot.slack.setup import credentials

log = logging.getLogger("bear_test")

# With Bolt's five, a few slow forms would make a command miss its ack.
_LISTENER_THREADS = 16
# Stopping takes five seconds at most: these for the last acks, four for the service, and the exit.
_SECONDS_FOR_ACKS = 0.4
_SECONDS_UNTIL_EXIT = 4.6
# After every SQL statement a thread may wait out another's turn, which Python makes 5 ms.
_SECONDS_IN_A_THREADS_TURN = 0.001


def serve(api_url: str | None, http: str | None, settings: dict[str, Any]) -> None:
    """Run until SIGTERM or Ctrl-C, then finish the work in hand."""
    api = credentials.bot_api(api_url)
    secret = credentials.secret(credentials.SIGNING_SECRET if http else credentials.APP_TOKEN)
    app = _app(api, secret if http else None)
    with ExitStack() as stack:
        service = attach(app, **settings)
        stack.callback(service.stop)
        _keep_pauses_short()
        stopping = _watch_for_signals()
        if http:
            from bot.slack.setup.http_mode import HttpMode

            server = HttpMode(app, service.is_healthy, http)
            server.start()
            stack.callback(server.stop, _SECONDS_FOR_ACKS)
        else:
            from bot.slack.setup.socket_mode import SocketMode, SocketTimings

            sockets = SocketMode(app, api, secret, SocketTimings())
            sockets.start(credentials.prove_app_token(api)["url"])
            stack.callback(sockets.stop, _SECONDS_FOR_ACKS)
        stopping.wait()
        log.info("Stopping.")


def _keep_pauses_short() -> None:
    """These hold for the whole process, so they are not for `attach` to set."""
    # A full collection stops every thread, so it is spared what lasts until the end.
    gc.freeze()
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


def _app(api: Api, signing_secret: str | None) -> App:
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
        listener_executor=ThreadPoolExecutor(_LISTENER_THREADS),
        logger=quiet,
    )
