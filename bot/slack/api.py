"""Calls Slack's Web API once, and sorts failures by what to do about them."""

import logging
import re
import socket
import ssl
from collections.abc import Sequence
from functools import cache
from http.client import HTTPException
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.web import SlackResponse

from bot.core.jobs import RateLimited, RetryLater
from bot.slack.allowance import Allowance
from bot.slack.markup import Json
from bot.slack.response_urls import ResponseUrls
from classifier.errors import BearTestError

TIMEOUT = 10
# After these, Slack may have done part or all of the work.
_DOUBTFUL_ERRORS = frozenset(
    ["internal_error", "fatal_error", "service_unavailable", "request_timeout"]
)
_TEMPORARY_ERRORS = frozenset(["org_login_required", "team_added_to_org", "update_failed"])
_RATE_LIMIT_ERRORS = frozenset(["ratelimited", "rate_limited"])
_DEFAULT_RETRY_AFTER = 30

_MOST_REASONS = 3
# Slack states the rule, and may then quote the value, which can be part of an answer. So the
# rule is kept up to its first punctuation, with the name of a field or type if one follows.
_RULE = re.compile(r"(?:\[[A-Z]+\] )?([\w ]*(?:field|property|type): \w+|[\w ]*)")
_POINTER = re.compile(r"\[json-pointer:(/[\w/]*)\]$")

SILENT_LOG = logging.Logger("slack_sdk", logging.CRITICAL)
"""For the SDK, which logs any body that it cannot parse. A body may quote an answer."""


class Refused(BearTestError):
    """Slack said no, and would again."""

    def __init__(self, method: str, code: str, reasons: Sequence[str] = ()) -> None:
        self.code = code
        self.explanation = f"{code} ({'; '.join(reasons)})" if reasons else code
        super().__init__(f"Slack refused {method}: {self.explanation}")


class InDoubt(RetryLater):
    """Slack may or may not have done it."""


def new_client(token: str | None, base_url: str, proxy: str | None = None) -> WebClient:
    return WebClient(
        token,
        base_url.rstrip("/") + "/",
        timeout=TIMEOUT,
        ssl=_ssl_context(),
        proxy=proxy,
        logger=SILENT_LOG,
        # The SDK's own retry can post a message twice.
        retry_handlers=[],
    )


@cache
def _ssl_context() -> ssl.SSLContext:
    """Shared, because loading the certificates costs as much as dozens of calls."""
    return ssl.create_default_context()


class Api:
    def __init__(self, client: WebClient) -> None:
        self.client = client
        self.allowance = Allowance()
        self.response_urls = ResponseUrls(client)

    def call(self, method: str, **arguments: Any) -> SlackResponse:
        """Raises `Refused`, `InDoubt`, or a plain `RetryLater` if Slack surely did nothing."""
        self.allowance.spend(method)
        try:
            response: SlackResponse = getattr(self.client, method.replace(".", "_"))(**arguments)
        except SlackApiError as error:
            raise self._failure(method, error.response) from None
        except UnicodeDecodeError:
            raise InDoubt(f"{method} got a broken answer") from None
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, ConnectionRefusedError | socket.gaierror):
                raise RetryLater(f"{method} could not connect: {cause}") from None
            raise InDoubt(f"{method} got no answer: {cause}") from None
        return response

    def _failure(self, method: str, response: SlackResponse) -> Exception:
        status = response.status_code
        body = response.data if isinstance(response.data, dict) else {}
        code = str(body.get("error", ""))
        if status == 429 or code in _RATE_LIMIT_ERRORS:
            return self._rate_limited(method, response)
        if status == 408 or status >= 500:
            return InDoubt(f"{method} met trouble at Slack (HTTP {status})")
        if code in _DOUBTFUL_ERRORS:
            return InDoubt(f"{method} met trouble at Slack ({code})")
        if code in _TEMPORARY_ERRORS:
            return RetryLater(f"{method} met trouble at Slack ({code})")
        # For a body that is not JSON, the SDK puts a sentence where the code would be.
        if code.isidentifier():
            return Refused(method, code, reasons_in(body))
        if status == 200:
            return InDoubt(f"{method} got a broken answer")
        return Refused(method, f"HTTP {status}")

    def _rate_limited(self, method: str, response: SlackResponse) -> RetryLater:
        wait = str(header(response, "retry-after"))
        seconds = int(wait) if wait.isdecimal() else _DEFAULT_RETRY_AFTER
        # Posts are limited for each channel, so the channel's lane does that waiting.
        if method != "chat.postMessage":
            self.allowance.hold(method, seconds)
        return RateLimited(method, seconds)


def header(response: SlackResponse, name: str) -> str | None:
    return next((str(v) for key, v in response.headers.items() if key.lower() == name), None)


def reasons_in(body: Json) -> list[str]:
    """Why Slack refused a block, in words that are safe to log.

    For example: "must be less than 3001 characters at /blocks/2/text/text".
    """
    messages = list((body.get("response_metadata") or {}).get("messages") or [])
    for error in body.get("errors") or []:
        # blocks.validate lists its findings in parts.
        if isinstance(error, dict):
            messages.append(f"{error.get('message', '')} [json-pointer:{error.get('pointer')}]")
    return [reason for message in messages[:_MOST_REASONS] if (reason := _reason(str(message)))]


def _reason(message: str) -> str:
    parts = (_RULE.match(message), _POINTER.search(message))
    return " at ".join(part[1].strip() for part in parts if part and part[1].strip())
