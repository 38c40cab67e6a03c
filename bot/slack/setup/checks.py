"""The Slack half of `check`. Each says what it found, or raises with how to mend it."""

from collections.abc import Mapping

from slack_sdk.socket_mode.builtin.connection import Connection

from bot.core.jobs import RetryLater
from bot.settings import Settings
from bot.slack.api import SILENT_LOG, Api, Refused, header
from bot.slack.markup import Json
from bot.slack.people import People
from bot.slack.setup import credentials
from bot.slack.setup.manifest import FEWEST_SCOPES, SCOPES
from classifier.errors import BearTestError

# Any other refusal from blocks.validate is of the call, and says nothing about the view.
_FAULTS_IN_A_VIEW = frozenset(
    [
        *("invalid_blocks", "invalid_blocks_format", "invalid_message", "invalid_view"),
        *("msg_blocks_too_long", "msg_too_long", "view_too_large"),
    ]
)


def bot_token(api_url: str | None) -> str:
    identity = credentials.prove_bot_token(credentials.bot_api(api_url))
    return f"accepted, for {identity.get('user')} in {identity.get('team')}"


def app_token(api_url: str | None) -> str:
    api = credentials.bot_api(api_url)
    errors: list[Exception] = []
    # Nothing is read or acknowledged, so Slack sends again any event that comes this way.
    socket = Connection(
        credentials.prove_app_token(api)["url"],
        SILENT_LOG,
        proxy=api.client.proxy,
        ssl_context=api.client.ssl,
        on_error_listener=errors.append,
    )
    socket.connect()
    if not socket.is_active():
        # An error's own message may hold the address, which is a secret.
        fault = f"would not open ({type(errors[0]).__name__})" if errors else "was refused"
        raise BearTestError(
            f"Slack accepts it, but the WebSocket {fault}. Let WebSockets to Slack through your "
            "firewall or proxy, or use `bear-test serve --http`."
        )
    socket.close()
    return "accepted, and the WebSocket opens"


def scopes(api_url: str | None) -> str:
    granted = header(credentials.prove_bot_token(credentials.bot_api(api_url)), "x-oauth-scopes")
    if granted is None:
        return "not checked, as Slack did not list them"
    missing = sorted(SCOPES.keys() - granted.replace(",", " ").split())
    if not missing:
        return f"all {len(SCOPES)} are granted"
    lacking = ", ".join(f"{scope} ({SCOPES[scope]})" for scope in missing)
    remedy = (
        "Paste the output of `bear-test manifest` into its App Manifest page, and reinstall it."
    )
    if set(SCOPES) - {*missing, "files:write"} == set(FEWEST_SCOPES):
        return f"it has the fewest that work, and goes without {lacking}"
    if missing == ["files:write"]:
        return f"the app works, but goes without {lacking}. {remedy}"
    raise BearTestError(f"The app lacks {lacking}. {remedy}")


def readers(api_url: str | None, settings: Settings) -> str:
    people = People(credentials.bot_api(api_url))
    try:
        strangers = sorted(user for user in settings.readers if not people.is_member(user))
    except RetryLater as later:
        raise BearTestError(f"Slack would not say who they are: {later}.") from None
    if strangers:
        raise BearTestError(
            f"No member of this workspace has the id {', '.join(strangers)}. "
            "Mend BEAR_TEST_READERS: a profile's menu has 'Copy member ID'."
        )
    return ", ".join(sorted(settings.readers)) or "none, so any member's correction teaches"


def review_channel(api_url: str | None, settings: Settings) -> str:
    if not (channel := settings.review_channel):
        return "none"
    if not settings.readers:
        raise BearTestError("It gets no cards until BEAR_TEST_READERS names a reader.")
    try:
        credentials.bot_api(api_url).call("conversations.history", channel=channel, limit=1)
    except (Refused, RetryLater) as error:
        raise BearTestError(
            f"The bot cannot read {channel} ({error}). Check BEAR_TEST_REVIEW_CHANNEL, "
            "and type `/invite @bear-test` in that channel."
        ) from None
    return f"the bot is in {channel}"


def views(api_url: str | None, samples: Mapping[str, Json]) -> str:
    """Each sample is a message's text and blocks, or a view, which has a type."""
    api = credentials.bot_api(api_url)
    refused: list[str] = []
    unchecked = ""
    try:
        for name, sample in samples.items():
            if fault := _fault_in(api, sample):
                refused.append(f"{name}: {fault}")
    except Refused as refusal:
        unchecked = f"not checked, as Slack would not run blocks.validate: {refusal.explanation}"
    except RetryLater as later:
        unchecked = f"not all checked, as {later}. Try again in a minute"
    if refused:
        raise BearTestError(
            f"Slack refuses {len(refused)} of {len(samples)}. {'. '.join(refused)}. "
            "If the cause is not in your own questionnaire, please report it."
        )
    return unchecked or f"Slack accepts all {len(samples)}"


def _fault_in(api: Api, sample: Json) -> str | None:
    # blocks.validate takes a message's blocks, but not its text.
    subject = {"view": sample} if "type" in sample else {"message": {"blocks": sample["blocks"]}}
    try:
        api.call("blocks.validate", **subject)
    except Refused as refusal:
        if refusal.code not in _FAULTS_IN_A_VIEW:
            raise
        return refusal.explanation
    return None
