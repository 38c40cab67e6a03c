"""The wire: HTTP for the Web API and files, a WebSocket for Socket Mode, and their faults."""

import json
import socket
import threading
import time
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.fake_slack import ids
from tests.fake_slack.web_api import WebApi

HANG_UP = "hang up"


@dataclass
class Fault:
    method: str
    answer: object
    """An error code, an HTTP status, HANG_UP, or an event to wait for before going on as usual."""
    times: float = 1
    after_doing_it: bool = False
    when: Callable = lambda arguments: True


@dataclass
class Call:
    method: str
    arguments: dict
    at: float


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def _send(self, status, body, **headers):
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content_Length": len(body), **headers}.items():
                self.send_header(name.replace("_", "-"), str(value))
            self.end_headers()
            self.wfile.write(body)

    def do_GET(self):
        wire = self.server.wire
        wire.calls.append(Call("download", {"path": self.path}, time.monotonic()))
        allowed = self._token() == ids.BOT_TOKEN and "files:read" in wire.api.scopes
        file = wire.api.files.get(self.path.split("/")[-1])
        if self.path == "/sign-in":
            self._send(200, b"<html>Sign in</html>", Content_Type="text/html")
        elif not allowed:
            self._send(302, b"", Location="/sign-in")
        elif file:
            self._send(200, file[1], Content_Type=file[0].get("served_as", "text/plain"))
        else:
            self._send(404, b"")

    def _token(self):
        return self.headers.get("Authorization", "").removeprefix("Bearer ")

    def do_POST(self):
        wire, url = self.server.wire, urlsplit(self.path)
        length = int(self.headers.get("Content-Length", 0))
        if len(body := self.rfile.read(length)) < length:
            return
        is_json = "json" in self.headers.get("Content-Type", "") and body
        arguments = json.loads(body) if is_json else dict(parse_qsl(body.decode() or url.query))
        method, token = url.path.removeprefix("/api/"), arguments.pop("token", self._token())
        fault = wire.meet_fault(method, arguments)
        if fault and isinstance(fault.answer, threading.Event):
            fault.answer.wait(60)
            fault = None
        result = {"ok": False, "error": fault and fault.answer}
        if not fault or fault.after_doing_it:
            done = wire.api.call(method, token, arguments)
            result = result if fault else done
        if fault and fault.answer == HANG_UP:
            return
        status = fault.answer if fault and isinstance(fault.answer, int) else 200
        headers = {"Retry_After": 1} if status == 429 else {}
        headers |= {"Content_Type": "application/json", "X_OAuth_Scopes": ",".join(wire.api.scopes)}
        self._send(status, json.dumps(result).encode(), **headers)


class _Http(ThreadingHTTPServer):
    request_queue_size = 128


class Wire:
    def __init__(self):
        self.api = WebApi()
        self.calls = []
        self.faults = []
        self.acks = {}
        """By envelope: when it came, and its payload."""
        self.connections = 0
        self.socket = None
        self._unacknowledged = {}
        self._envelopes = count()
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.wire = self
        self._sockets = serve(self._converse, "127.0.0.1", 0, compression=None, close_timeout=0.1)
        self.origin = f"http://127.0.0.1:{self._http.server_port}"
        self.api.socket_url = f"ws://127.0.0.1:{self._sockets.socket.getsockname()[1]}/link"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        threading.Thread(target=self._sockets.serve_forever, daemon=True).start()

    def close(self):
        self.drop_socket()
        self._http.shutdown()
        self._http.server_close()
        self._sockets.shutdown()

    def meet_fault(self, method, arguments):
        with self.api.lock:
            self.calls.append(Call(method, arguments, time.monotonic()))
            for fault in self.faults:
                if fault.times > 0 and fault.method in (method, "*") and fault.when(arguments):
                    fault.times -= 1
                    return fault
        return None

    @contextmanager
    def unreachable(self):
        self.faults.append(outage := Fault("*", HANG_UP, float("inf")))
        self.drop_socket()
        yield
        outage.times = 0

    def _converse(self, connection):
        with suppress(ConnectionClosed):
            connection.send(json.dumps({"type": "hello", "num_connections": 1}))
            self.socket = connection
            self.connections += 1
            self.retry()
            for frame in connection:
                ack = json.loads(frame)
                self._unacknowledged.pop(ack["envelope_id"], None)
                self.acks[ack["envelope_id"]] = (time.monotonic(), ack.get("payload") or {})
        if self.socket is connection:
            self.socket = None

    def send(self, body):
        """Returns the envelope's id. Only events are sent again."""
        kind = "events_api" if "event" in body else "interactive"
        kind = "slash_commands" if "command" in body else kind
        envelope = {"envelope_id": str(next(self._envelopes)), "type": kind, "payload": body}
        if kind == "events_api":
            self._unacknowledged[envelope["envelope_id"]] = envelope
        self._transmit({**envelope, "retry_attempt": 0, "retry_reason": ""})
        return envelope["envelope_id"]

    def retry(self):
        for envelope in list(self._unacknowledged.values()):
            self._transmit({**envelope, "retry_attempt": 1, "retry_reason": "timeout"})

    def _transmit(self, frame):
        if connection := self.socket:
            with suppress(ConnectionClosed):
                connection.send(json.dumps(frame))

    def ask_to_reconnect(self):
        self._transmit({"type": "disconnect", "reason": "refresh_requested"})

    def drop_socket(self):
        if connection := self.socket:
            with suppress(OSError):
                connection.socket.shutdown(socket.SHUT_RDWR)
