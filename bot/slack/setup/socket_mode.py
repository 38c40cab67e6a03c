"""Keeps a WebSocket to Slack open, and hands what comes over it to Bolt.

The SDK's own client never notices a socket that has gone silent, and retries a blocked one
several times a second.
"""

import json
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass

from slack_bolt import App, BoltRequest, BoltResponse
from websocket import (
    ABNF,
    WebSocket,
    WebSocketBadStatusException,
    WebSocketException,
    WebSocketTimeoutException,
    create_connection,
)

from bot.core.jobs import RetryLater, describe
from bot.slack.client.api import TIMEOUT, Api
from bot.slack.markup import Json

log = logging.getLogger("bear_test")

_THREADS = 16


@dataclass(frozen=True)
class SocketTimings:
    """In seconds."""

    silence: float = 10
    """After this long with nothing heard, ping. After as long again, the socket is dead."""
    first_pause: float = 0.5
    longest_pause: float = 30
    overlap: float = 3
    """How long a replaced socket stays open, for the acks that are still owed on it."""


def open_socket(url: str) -> WebSocket:
    """Raises `RetryLater` with the cause, and never the address, which is a secret."""
    try:
        # Decoding checks the UTF-8 anyway, and far faster than the library does.
        return create_connection(url, TIMEOUT, skip_utf8_validation=True)
    except WebSocketBadStatusException as error:
        raise RetryLater(f"the WebSocket was refused with HTTP {error.status_code}") from None
    except (WebSocketException, OSError, ValueError) as error:
        raise RetryLater(f"the WebSocket would not open ({type(error).__name__})") from None


class _Connection:
    """One socket, with a thread that reads it."""

    def __init__(self, socket: WebSocket, receive: Callable[[WebSocket, Json], None]) -> None:
        self._socket, self._receive = socket, receive
        self._closing = False
        self.needs_replacing = threading.Event()
        threading.Thread(target=self._read, name="socket", daemon=True).start()

    def close(self) -> None:
        """Its thread ends when Slack replies, or at the next silence."""
        self._closing = True
        self.needs_replacing.set()
        with suppress(WebSocketException, OSError):
            self._socket.send_close()

    def _read(self) -> None:
        try:
            while True:
                message = self._next_message()
                if message.get("type") == "disconnect":
                    log.info("Slack asked for a new connection (%s).", message.get("reason"))
                    self.needs_replacing.set()
                elif "envelope_id" in message:
                    self._receive(self._socket, message)
        except RetryLater as cause:
            if not self._closing and not self.needs_replacing.is_set():
                log.warning("Lost the connection to Slack: %s.", cause)
        finally:
            self.needs_replacing.set()
            self._socket.shutdown()  # type: ignore[no-untyped-call]

    def _next_message(self) -> Json:
        try:
            while True:
                opcode, data = self._next_frame()
                if opcode == ABNF.OPCODE_CLOSE:
                    raise RetryLater("Slack closed it")
                if opcode == ABNF.OPCODE_TEXT and data.startswith(b"{"):
                    message: Json = json.loads(data)
                    return message
        except WebSocketTimeoutException:
            raise RetryLater("it went silent") from None
        except (WebSocketException, OSError, ValueError) as error:
            raise RetryLater(f"it broke ({type(error).__name__})") from None

    def _next_frame(self) -> tuple[int, bytes]:
        try:
            return self._socket.recv_data(control_frame=True)
        except WebSocketTimeoutException:
            self._socket.ping()
            return self._socket.recv_data(control_frame=True)


class SocketMode:
    def __init__(self, app: App, api: Api, app_token: str, timings: SocketTimings) -> None:
        self._app, self._api, self._app_token, self._timings = app, api, app_token, timings
        self._pool = ThreadPoolExecutor(_THREADS, thread_name_prefix="envelope")
        self._unanswered: set[Future[None]] = set()
        self._connection: _Connection | None = None
        self._stopping = threading.Event()

    def start(self, first_url: str | None = None) -> None:
        threading.Thread(target=self._stay_connected, args=(first_url,), daemon=True).start()

    def stop(self, patience: float) -> None:
        """Take nothing more, and give what has come this long to be acknowledged."""
        self._stopping.set()
        wait(self._unanswered.copy(), patience)
        if self._connection:
            self._connection.close()

    def _stay_connected(self, url: str | None) -> None:
        timings, pause = self._timings, 0.0
        while not self._stopping.is_set():
            try:
                lifetime = self._use_a_connection(url or self._new_url())
                if lifetime > timings.longest_pause:
                    pause = 0
            except Exception as error:
                # Whatever went wrong, giving up would leave the bot deaf.
                if isinstance(error, RetryLater) and error.seconds:
                    pause = max(pause, error.seconds)
                log.warning(
                    "Cannot connect to Slack: %s. Trying again in %.1f s.", describe(error), pause
                )
            # An address works only once.
            url = None
            self._stopping.wait(pause)
            pause = min(max(2 * pause, timings.first_pause), timings.longest_pause)

    def _new_url(self) -> str:
        return str(self._api.call("apps.connections.open", app_token=self._app_token)["url"])

    def _use_a_connection(self, url: str) -> float:
        """Returns how long it lasted. The one before it is closed only once this is open."""
        socket = open_socket(url)
        socket.settimeout(self._timings.silence)
        opened = time.monotonic()
        if self._connection:
            closing = threading.Timer(self._timings.overlap, self._connection.close)
            closing.daemon = True
            closing.start()
        self._connection = connection = _Connection(socket, self._receive)
        log.info("Connected to Slack.")
        if self._stopping.is_set():
            connection.close()
        connection.needs_replacing.wait()
        return time.monotonic() - opened

    def _receive(self, socket: WebSocket, envelope: Json) -> None:
        if not self._stopping.is_set():
            answering = self._pool.submit(self._answer, socket, envelope)
            self._unanswered.add(answering)
            answering.add_done_callback(self._unanswered.discard)

    def _answer(self, socket: WebSocket, envelope: Json) -> None:
        """Slack sends an event again if it gets no ack."""
        try:
            response = self._app.dispatch(BoltRequest(mode="socket_mode", body=envelope["payload"]))
            if response.status == 200:
                socket.send(json.dumps(_ack(envelope, response)))
        except Exception as error:
            log.error("envelope %s not acknowledged: %s", envelope["envelope_id"], describe(error))


def _ack(envelope: Json, response: BoltResponse) -> Json:
    ack = {"envelope_id": envelope["envelope_id"]}
    if response.first_headers().get("content-type", "").startswith("application/json"):
        ack["payload"] = json.loads(response.body)
    elif response.body:
        ack["payload"] = {"text": response.body}
    return ack
