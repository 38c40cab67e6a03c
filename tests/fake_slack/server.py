"""The wire: HTTP for the Web API and files, a WebSocket for Socket Mode, and their faults."""

import json
import socket
import threading
import time
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.frames import Opcode
from websockets.sync.server import ServerConnection, serve

from tests.fake_slack import ids
from tests.fake_slack.response_urls import ResponseUrls
from tests.fake_slack.web_api import WebApi

HANG_UP = "hang up"
EMPTY_BODY = "a 200 with no body"
CUT_OFF = "a 200 with half a body"
LANDS_LATER = "hang up, and do it when the test calls land()"


@dataclass
class Fault:
    method: str
    """A Web API method, "response_url", "upload" or "download" for a file, or "*" for all."""
    answer: object
    """An error code, an HTTP status, one of the above, or an event to wait for before going on."""
    times: float = 1
    after_doing_it: bool = False
    when: Callable = lambda arguments: True
    held: list = field(default_factory=list)
    """The calls that have yet to land."""

    def lift(self):
        self.times = 0

    def land(self):
        while self.held:
            self.held.pop(0)()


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
                if value is not None:
                    self.send_header(name.replace("_", "-"), str(value))
            self.end_headers()
            self.wfile.write(body)

    def do_GET(self):
        wire = self.server.wire
        fault = wire.meet_fault("download", {"path": self.path, "token": self._token()})
        allowed = self._token() == ids.BOT_TOKEN and "files:read" in wire.api.scopes
        file = wire.api.files.get(self.path.split("/")[-1])
        if fault:
            self._fail(fault.answer, b"Half a file")
        elif self.path in wire.redirects:
            self._send(302, b"", Location=wire.redirects[self.path])
        elif self.path == "/sign-in":
            self._send(200, b"<html>Sign in</html>", Content_Type="text/html")
        elif not allowed:
            # As in Slack, the sign-in page goes by another host name than the files do.
            self._send(302, b"", Location=f"http://localhost:{self.server.server_port}/sign-in")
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
        if url.path.startswith("/upload/"):
            self._take_upload(url.path.removeprefix("/upload/"), body)
            return
        if url.path.startswith("/response/"):
            self._take_response(url.path.removeprefix("/response/"), json.loads(body))
            return
        is_json = "json" in self.headers.get("Content-Type", "") and body
        arguments = json.loads(body) if is_json else dict(parse_qsl(body.decode() or url.query))
        method, token = url.path.removeprefix("/api/"), arguments.pop("token", self._token())
        do_it = partial(wire.api.call, method, token, arguments)
        fault = wire.meet_fault(method, arguments)
        if not fault:
            result = do_it()
            self._send_json(429 if "retry_after" in result else 200, result)
            return
        if fault.answer == LANDS_LATER:
            fault.held.append(do_it)
        elif fault.after_doing_it:
            do_it()
        self._fail(fault.answer, json.dumps({"ok": True, "message": arguments}).encode())

    def _take_response(self, id, message):
        wire = self.server.wire
        url = wire.response_urls.by_id.get(id)
        rewritten = url.post if url and message.get("replace_original") else None
        where = {"channel": rewritten.channel, "ts": rewritten.ts} if rewritten else {}
        if fault := wire.meet_fault("response_url", message | where):
            self._fail(fault.answer, b"ok")
        elif error := wire.response_urls.respond(id, message):
            self._send(404 if error.endswith("_url") else 500, error.encode())
        else:
            self._send(200, b"ok")

    def _take_upload(self, id, data):
        wire = self.server.wire
        if fault := wire.meet_fault("upload", {"file": id, "token": self._token()}):
            self._fail(fault.answer, b"OK")
        elif id in wire.api.unfinished_uploads:
            wire.api.unfinished_uploads[id] = data
            self._send(200, f"OK - {len(data)}".encode())
        else:
            self._send(404, b"")

    def _fail(self, answer, whole_body):
        if answer == EMPTY_BODY:
            self._send(200, b"", Content_Type="application/json")
        elif answer == CUT_OFF:
            self._send(200, whole_body[: len(whole_body) // 2], Content_Length=None)
        elif answer not in (HANG_UP, LANDS_LATER):
            status = answer if isinstance(answer, int) else 200
            code = "ratelimited" if answer == 429 else answer
            self._send_json(status, {"ok": False, "error": code})

    def _send_json(self, status, result):
        self._send(
            status,
            json.dumps(result).encode(),
            Content_Type="application/json",
            X_OAuth_Scopes=",".join(self.server.wire.api.scopes),
            Retry_After=result.get("retry_after", 1) if status == 429 else None,
        )


class _Http(ThreadingHTTPServer):
    request_queue_size = 128
    _closing = False

    def serve_until_closed(self):
        """Unlike `serve_forever`, it does not poll."""
        while not self._closing:
            self.handle_request()
        self.server_close()

    def close(self):
        self._closing = True
        # A last connection wakes it, unless a request has just done so.
        with suppress(OSError):
            socket.create_connection(self.server_address).close()


class _CountingPings(ServerConnection):
    pings = 0

    def process_event(self, event):
        if getattr(event, "opcode", None) == Opcode.PING:
            self.pings += 1
        super().process_event(event)


class Wire:
    def __init__(self):
        self.api = WebApi()
        self.calls = []
        self.faults = []
        self.redirects = {}
        """Where a download is sent on to, by its path."""
        self.acks = {}
        """By envelope: when it came, and its payload."""
        self.connections = 0
        self.other_connections = 0
        """Those of other copies of the bot, which Slack's hello counts too."""
        self.socket = None
        self.blocks_sockets = False
        """Whether a WebSocket's handshake is refused, as by a proxy."""
        self._unacknowledged = {}
        self._envelopes = count()
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.wire = self
        self._sockets = None
        self.origin = f"http://127.0.0.1:{self._http.server_port}"
        self.api.upload_origin = self.origin
        self.response_urls = ResponseUrls(self.api, self.origin)
        self.api.new_socket_url = self._socket_url
        threading.Thread(target=self._http.serve_until_closed, daemon=True).start()

    def _socket_url(self):
        """Most tests need no WebSocket, so its server starts when it is first asked for."""
        if not self._sockets:
            self._sockets = serve(
                self._converse,
                "127.0.0.1",
                0,
                create_connection=_CountingPings,
                process_request=self._admit,
                compression=None,
                close_timeout=0.1,
            )
            threading.Thread(target=self._sockets.serve_forever, daemon=True).start()
        return f"ws://127.0.0.1:{self._sockets.socket.getsockname()[1]}/link?ticket=made-up"

    def close(self):
        self.drop_socket()
        self._http.close()
        if self._sockets:
            # It polls until its connections have ended, which no test needs to wait for.
            threading.Thread(target=self._sockets.shutdown, daemon=True).start()

    def meet_fault(self, method, arguments):
        """Records the call, and returns the fault that it meets, if any."""
        fault = self._fault_for(method, arguments)
        if fault and isinstance(fault.answer, threading.Event):
            fault.answer.wait(60)
            return None
        return fault

    def _fault_for(self, method, arguments):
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
        outage.lift()

    def _admit(self, connection, request):
        return connection.respond(403, "Blocked") if self.blocks_sockets else None

    def _converse(self, connection):
        with suppress(ConnectionClosed):
            ours = 2 if self.socket else 1
            connection.send(
                json.dumps({"type": "hello", "num_connections": ours + self.other_connections})
            )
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

    def silence_socket(self):
        """It stays open, but nothing more comes down it, not even a pong."""
        connection, self.socket = self.socket, None
        connection.protocol.data_to_send = list

    def drop_socket(self):
        if connection := self.socket:
            with suppress(OSError):
                connection.socket.shutdown(socket.SHUT_RDWR)
