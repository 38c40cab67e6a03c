"""Slack has no idempotency key, so a post whose fate is unknown is looked for by its metadata."""

from collections.abc import Iterator

from bot.slack.client.api import Api, Refused
from bot.slack.markup import Json

_PAGE = 200
# How far this machine's clock may be from Slack's.
_CLOCK_SKEW = 600


def metadata_of(token: str) -> Json:
    """Any member can read metadata, so it holds a random token and nothing else."""
    return {"event_type": "bear_test_message", "event_payload": {"token": token}}


def find_posts(
    api: Api, destination: str, thread_ts: str | None, token: str, since: float
) -> list[tuple[str, str]]:
    """The channel and timestamp of each post with this token."""
    channel = destination
    try:
        if channel.startswith(("U", "W")):
            channel = api.call("conversations.open", users=channel)["channel"]["id"]
        return [
            (channel, posted["ts"])
            for posted in _posts_since(api, channel, thread_ts, since - _CLOCK_SKEW)
            if posted.get("metadata", {}).get("event_payload", {}).get("token") == token
        ]
    except Refused as refusal:
        if refusal.code not in ("thread_not_found", "channel_not_found", "not_in_channel"):
            raise
    return []


def _posts_since(api: Api, channel: str, thread_ts: str | None, earliest: float) -> Iterator[Json]:
    method = "conversations.replies" if thread_ts else "conversations.history"
    where = {"channel": channel, **({"ts": thread_ts} if thread_ts else {})}
    cursor = None
    while True:
        page = api.call(method, include_all_metadata=True, limit=_PAGE, cursor=cursor, **where)
        yield from page["messages"]
        cursor = (page.get("response_metadata") or {}).get("next_cursor")
        # History runs newest first, and replies oldest first.
        too_old = not thread_ts and any(float(m["ts"]) < earliest for m in page["messages"])
        if not cursor or too_old:
            return
