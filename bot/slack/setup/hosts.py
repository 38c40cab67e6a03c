"""The two ways that `serve` hears from Slack: Socket Mode and HTTP."""

import logging
import signal
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from slack_bolt import App
from slack_bolt.authorization import AuthorizeResult

from bot.plugin import attach
from bot.slack.client.api import Api
from bot.slack.service import Service
from bot.slack.setup import credentials
from bot.slack.setup.manifest import EVENTS_PATH
from classifier.errors import BearTestError

log = logging.getLogger("bear_test")

MAX_BODY_BYTES = 2_000_000
# With Bolt's five, a few slow forms would make a command miss its ack.
_LISTENER_THREADS = 16
_PING_INTERVAL = 5


def serve(api_url: str | None, http: str | None, settings: dict[str, Any]) -> None:
    """Run until SIGTERM or Ctrl-C, then finish the work in hand."""
    api = credentials.bot_api(api_url)
    secret = credentials.secret(credentials.SIGNING_SECRET if http else credentials.APP_TOKEN)
    app = _app(api, secret if http else None)
    stopping = threading.Event()
    with ExitStack() as stack:
        service = attach(app, **settings)
        stack.callback(service.stop)
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: stopping.set())
        stack.callback(_listen(app, service, http) if http else _connect(app, api, secret))
        stopping.wait()
        log.info("Stopping.")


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


def _connect(app: App, api: Api, app_token: str) -> Callable[[], None]:
    from slack_bolt.adapter.socket_mode.websocket_client import SocketModeHandler

    handler = SocketModeHandler(app, app_token, ping_interval=_PING_INTERVAL)
    handler.client.on_open_listeners.append(lambda _: log.info("Connected to Slack."))
    try:
        handler.client.wss_uri = credentials.prove_app_token(api)["url"]
    except BearTestError:
        handler.client.close()
        raise
    handler.client.connect()
    return handler.client.close


def _listen(app: App, service: Service, address: str) -> Callable[[], object]:
    from slack_bolt.adapter.wsgi import SlackRequestHandler
    from waitress.server import create_server

    slack = SlackRequestHandler(app, EVENTS_PATH)

    def application(environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] == "/healthz":
            status = "200 OK" if service.is_healthy() else "503 Service Unavailable"
        else:
            try:
                return slack(environ, respond)
            except (ValueError, TypeError, AttributeError):
                # Bolt parses a body before it checks the signature.
                status = "400 Bad Request"
        respond(status, [("Content-Type", "text/plain")])
        return [status.encode()]

    try:
        server = create_server(
            application,
            listen=address,
            threads=_LISTENER_THREADS,
            max_request_body_size=MAX_BODY_BYTES,
        )
    except (OSError, ValueError) as error:
        raise BearTestError(
            f"Cannot listen on {address}: {error}. Give a free HOST:PORT."
        ) from None
    threading.Thread(target=server.run, daemon=True).start()
    server.print_listen(f"Listening on http://{{}}:{{}}{EVENTS_PATH}")
    return server.task_dispatcher.shutdown
