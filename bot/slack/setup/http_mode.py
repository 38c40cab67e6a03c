"""Takes Slack's requests over HTTP, under waitress."""

import re
import threading
from collections.abc import Callable, Iterable
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIEnvironment

from slack_bolt import App, BoltRequest, BoltResponse
from slack_bolt.adapter.wsgi.http_request import WsgiHttpRequest
from waitress.server import create_server

from bot.slack.setup.manifest import EVENTS_PATH
from classifier.errors import BearTestError

MAX_BODY_BYTES = 2_000_000
_THREADS = 16
# Bolt raises on anything else in these, which would be a 500. If one is missing it answers 401.
_HEADER_FORMS = {
    "x-slack-request-timestamp": re.compile(r"[0-9]{1,12}"),
    "x-slack-signature": re.compile(r"[ -~]*"),
}


class HttpMode:
    def __init__(self, app: App, is_healthy: Callable[[], bool], address: str) -> None:
        self._app, self._is_healthy = app, is_healthy
        try:
            self._server = create_server(
                self._application,
                listen=address,
                threads=_THREADS,
                max_request_body_size=MAX_BODY_BYTES,
            )
        except (OSError, ValueError) as error:
            raise BearTestError(
                f"Cannot listen on {address}: {error}. Give a free HOST:PORT."
            ) from None

    def start(self) -> None:
        threading.Thread(target=self._server.run, daemon=True).start()
        self._server.print_listen(f"Listening on http://{{}}:{{}}{EVENTS_PATH}")

    def stop(self, patience: float) -> None:
        """Take nothing more, and give what has come this long to be answered."""
        self._server.task_dispatcher.shutdown(timeout=patience)  # type: ignore[arg-type]

    def _application(self, environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        response = self._response_to(WsgiHttpRequest(environ))
        status = HTTPStatus(response.status)
        respond(f"{status.value} {status.phrase}", list(response.first_headers().items()))
        return [response.body.encode()]

    def _response_to(self, request: WsgiHttpRequest) -> BoltResponse:
        if request.path == "/healthz":
            return _plain(HTTPStatus.OK if self._is_healthy() else HTTPStatus.SERVICE_UNAVAILABLE)
        if (request.method, request.path) != ("POST", EVENTS_PATH):
            return _plain(HTTPStatus.NOT_FOUND)
        try:
            parsed = BoltRequest(body=request.get_body(), headers=request.get_headers())
        except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
            # Bolt picks a body apart before it checks the signature, and trusts its shape.
            return _plain(HTTPStatus.BAD_REQUEST)
        if not _is_well_formed(parsed):
            return _plain(HTTPStatus.BAD_REQUEST)
        return self._app.dispatch(parsed)


def _is_well_formed(request: BoltRequest) -> bool:
    for name, form in _HEADER_FORMS.items():
        if not all(form.fullmatch(value) for value in request.headers.get(name, [])):
            return False
    match request.body:
        case {"type": "event_callback", "event": {"type": str()}}:
            return True
        case {"type": "url_verification", "challenge": str()}:
            return True
        case {"type": "event_callback" | "url_verification"}:
            return False
        case {"type": "block_actions", "actions": [{"action_id": str()}, *_]}:
            return True
        case {"type": "view_submission" | "view_closed", "view": {"callback_id": str()}}:
            return True
        case {"type": "block_actions" | "view_submission" | "view_closed"}:
            return False
        case {"type": str()} | {"command": str(), "user_id": str()} | {"ssl_check": "1"}:
            return True
    return False


def _plain(status: HTTPStatus) -> BoltResponse:
    return BoltResponse(status=status, body=f"{status.value} {status.phrase}")
