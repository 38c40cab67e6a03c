"""Slack has no idempotency key, so a post whose fate is unknown is looked for by its metadata."""

from collections.abc import Iterator

from bot.slack.client.api import Api, Refused
from bot.slack.markup import Json

_PAGE = 200
_EVENT_TYPE = "bear_test_message"
_NOWHERE_TO_LOOK = ("thread_not_found", "channel_not_found", "not_in_channel", "user_not_found")
# How far this machine's clock may be from Slack's.
_CLOCK_SKEW = 600


def metadata_of(token: str) -> Json:
    """Any member can read metadata, so it holds a random token and nothing else."""
    return {"event_type": _EVENT_TYPE, "event_payload": {"token": token}}


def find_posts(
    api: Api, destination: str, thread_ts: str | None, token: str, since: float
) -> list[tuple[str, str]]:
    """The channel and timestamp of each post with this token."""
    posts = our_posts(api, destination, thread_ts, since - _CLOCK_SKEW)
    return [(channel, ts) for channel, ts, its_token in posts if its_token == token]


def our_posts(
    api: Api, destination: str, thread_ts: str | None, earliest: float
) -> list[tuple[str, str, str]]:
    """The channel, timestamp and token of each. A host app's own posts have no token."""
    channel = destination
    try:
        if channel.startswith(("U", "W")):
            channel = api.call("conversations.open", users=channel)["channel"]["id"]
        return [
            (channel, posted["ts"], posted["metadata"].get("event_payload", {}).get("token"))
            for posted in _posts_since(api, channel, thread_ts, earliest)
            if (posted.get("metadata") or {}).get("event_type") == _EVENT_TYPE
        ]
    except Refused as refusal:
        if refusal.code not in _NOWHERE_TO_LOOK:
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
