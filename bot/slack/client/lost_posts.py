"""Slack has no idempotency key, so a post whose fate is unknown is looked for by its metadata."""

from collections.abc import Iterator

from bot.slack.client.api import Api, Refused
from bot.slack.markup import Json
from storage.messages import Message

_PAGE = 200
# How far this machine's clock may be from Slack's.
_CLOCK_SKEW = 600


def metadata_of(message: Message) -> Json:
    """Any member can read metadata, so it holds a random token and nothing else."""
    return {"event_type": "bear_test_message", "event_payload": {"token": message.token}}


def find_post(api: Api, message: Message) -> tuple[str, str] | None:
    """The channel and timestamp of the message, if it went through."""
    channel = message.destination
    try:
        if channel.startswith(("U", "W")):
            channel = api.call("conversations.open", users=channel)["channel"]["id"]
        for posted in _posts_since_attempt(api, channel, message):
            if posted.get("metadata", {}).get("event_payload", {}).get("token") == message.token:
                return channel, posted["ts"]
    except Refused as refusal:
        if refusal.code not in ("thread_not_found", "channel_not_found", "not_in_channel"):
            raise
    return None


def _posts_since_attempt(api: Api, channel: str, message: Message) -> Iterator[Json]:
    method = "conversations.replies" if message.thread_ts else "conversations.history"
    where = {"channel": channel, **({"ts": message.thread_ts} if message.thread_ts else {})}
    earliest = (message.attempted_at or 0) - _CLOCK_SKEW
    cursor = None
    while True:
        page = api.call(method, include_all_metadata=True, limit=_PAGE, cursor=cursor, **where)
        yield from page["messages"]
        cursor = (page.get("response_metadata") or {}).get("next_cursor")
        # History runs newest first, and replies oldest first.
        too_old = not message.thread_ts and any(float(m["ts"]) < earliest for m in page["messages"])
        if not cursor or too_old:
            return
