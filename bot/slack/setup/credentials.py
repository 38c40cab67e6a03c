"""Slack's secrets, which come from the environment only, and what to say when one is wrong."""

import os

from slack_sdk import WebClient
from slack_sdk.web import SlackResponse

from bot.core.jobs import RetryLater
from bot.slack.api import Api, Refused, new_client
from classifier.errors import BearTestError

BOT_TOKEN, APP_TOKEN, SIGNING_SECRET = "SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "SLACK_SIGNING_SECRET"
_PREFIX_AND_PLACE = {
    BOT_TOKEN: ("xoxb-", "OAuth & Permissions > Bot User OAuth Token"),
    APP_TOKEN: ("xapp-", "Basic Information > App-Level Tokens (scope connections:write)"),
    SIGNING_SECRET: ("", "Basic Information > Signing Secret"),
}


def secret(name: str) -> str:
    value = os.environ.get(name, "").strip()
    prefix = _PREFIX_AND_PLACE[name][0]
    if not value:
        raise _mend(name, "is not set")
    if not value.startswith(prefix):
        raise _mend(name, f"should start with {prefix}")
    if not (value.isascii() and value.isprintable()):
        raise _mend(name, "has a stray character in it")
    return value


def bot_api(api_url: str | None) -> Api:
    url = api_url or WebClient.BASE_URL
    if not url.startswith(("https://", "http://")):
        raise BearTestError(f"SLACK_API_URL should look like {WebClient.BASE_URL}, not '{url}'.")
    return Api(new_client(secret(BOT_TOKEN), url))


def prove_bot_token(api: Api) -> SlackResponse:
    return _prove(api, BOT_TOKEN, "auth.test")


def prove_app_token(api: Api) -> SlackResponse:
    return _prove(api, APP_TOKEN, "apps.connections.open", app_token=secret(APP_TOKEN))


def _prove(api: Api, name: str, method: str, **arguments: str) -> SlackResponse:
    try:
        return api.call(method, **arguments)
    except Refused as refusal:
        raise _mend(name, f"was refused by Slack ({refusal.code})") from None
    except RetryLater as later:
        raise BearTestError(
            f"Cannot reach Slack at {api.client.base_url}: {later}. "
            "Check the network and SLACK_API_URL, then try again."
        ) from None


def _mend(name: str, fault: str) -> BearTestError:
    place = _PREFIX_AND_PLACE[name][1]
    return BearTestError(f"{name} {fault}. Copy it from the Slack app's page: {place}.")
