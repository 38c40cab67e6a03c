"""Calls Slack's Web API once, and sorts failures by what to do about them."""

import socket
import ssl
import time
from http.client import HTTPException
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.web import SlackResponse

from bot.jobs import Later
from classifier.errors import BearTestError

TIMEOUT = 10
_PASSING_ERRORS = frozenset(
    ["internal_error", "fatal_error", "service_unavailable", "request_timeout"]
)
_DEFAULT_RETRY_AFTER = 30


class Refused(BearTestError):
    """Slack said no, and would again."""

    def __init__(self, method: str, code: str) -> None:
        super().__init__(f"Slack refused {method}: {code}")
        self.code = code


class InDoubt(Later):
    """Slack may or may not have done it."""


def new_client(token: str | None, base_url: str, proxy: str | None = None) -> WebClient:
    # The SDK's own retry can post a message twice.
    return WebClient(
        token,
        base_url.rstrip("/") + "/",
        timeout=TIMEOUT,
        ssl=ssl.create_default_context(),
        proxy=proxy,
        retry_handlers=[],
    )


class Api:
    def __init__(self, client: WebClient) -> None:
        self.client = client
        self._limited_until: dict[str, float] = {}

    def call(self, method: str, **arguments: Any) -> SlackResponse:
        if (wait := self._limited_until.get(method, 0) - time.monotonic()) > 0:
            raise Later(f"{method} is rate limited", wait)
        try:
            response: SlackResponse = getattr(self.client, method.replace(".", "_"))(**arguments)
        except SlackApiError as error:
            raise self._sorted(method, error.response) from None
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            unsent = isinstance(cause, ConnectionRefusedError | socket.gaierror)
            raise (Later if unsent else InDoubt)(f"{method} got no answer: {cause}") from None
        return response

    def _sorted(self, method: str, response: SlackResponse) -> Exception:
        code = str(response.get("error"))
        if response.status_code == 429 or code == "ratelimited":
            wait = str(header(response, "retry-after"))
            seconds = int(wait) if wait.isdigit() else _DEFAULT_RETRY_AFTER
            # Posts are limited for each channel, so the channel's lane does that waiting.
            if method != "chat.postMessage":
                self._limited_until[method] = time.monotonic() + seconds
            return Later(f"{method} is rate limited", seconds)
        if response.status_code >= 500 or code in _PASSING_ERRORS:
            return InDoubt(f"{method} met trouble at Slack (HTTP {response.status_code})")
        return Refused(method, code if code.isidentifier() else f"HTTP {response.status_code}")


def header(response: SlackResponse, name: str) -> str | None:
    return next((str(v) for key, v in response.headers.items() if key.lower() == name), None)
