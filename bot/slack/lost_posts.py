"""Finds the bot's posts in Slack by their metadata, since Slack has no idempotency key."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.core import outbox
from bot.core.game import Bot
from bot.core.outbox import ClearDm, SlackJob
from bot.slack.api import Api, Refused
from bot.slack.handlers import on_slack_job
from bot.slack.markup import Json
from storage.messages import Message
from storage.queues import Job, Priority

_PAGE = 200
_EVENT_TYPE = "bear_test_message"
_NOWHERE_TO_LOOK = ("thread_not_found", "channel_not_found", "not_in_channel", "user_not_found")
# How far this machine's clock may be from Slack's.
_CLOCK_SKEW = 600


class Post(NamedTuple):
    channel: str
    ts: str
    token: str | None


class RemoveTwins(SlackJob, frozen=True, tag="remove_twins"):
    """Delete the copy that an earlier try left, if that went through after all."""

    channel: str
    thread_ts: str | None
    token: str
    since: float
    keep_ts: str


def metadata_of(message: Message) -> Json:
    """Any member can read metadata, so it holds a random token and nothing else."""
    return {"event_type": _EVENT_TYPE, "event_payload": {"token": message.token}}


def find(api: Api, destination: str, thread_ts: str | None, token: str, since: float) -> list[Post]:
    posts = _our_posts(api, destination, thread_ts, since - _CLOCK_SKEW)
    return [post for post in posts if post.token == token]


def look_for_twins_later(bot: Bot, message: Message, channel: str, keep_ts: str) -> None:
    """A try that was given up for lost may yet land."""
    if message.doubted_at is not None:
        job = RemoveTwins(channel, message.thread_ts, message.token, message.doubted_at, keep_ts)
        for delay in (bot.timings.late_post_settles, bot.timings.last_look_for_twins):
            outbox.enqueue(bot, job, "twins", delay=delay, priority=Priority.BACKGROUND)


@on_slack_job(RemoveTwins)
def _remove_twins(bot: Bot, api: Api, twins: RemoveTwins, job: Job) -> None:
    for post in find(api, twins.channel, twins.thread_ts, twins.token, twins.since):
        if post.ts != twins.keep_ts:
            delete(api, post.channel, post.ts)


@on_slack_job(ClearDm)
def _clear_dm(bot: Bot, api: Api, dm: ClearDm, job: Job) -> None:
    for channel, ts, _ in _our_posts(api, dm.destination, None, earliest=0):
        if float(ts) < dm.before and not bot.store.messages.one(channel=channel, ts=ts):
            delete(api, channel, ts)


def delete(api: Api, channel: str, ts: str) -> None:
    try:
        api.call("chat.delete", channel=channel, ts=ts)
    except Refused as refusal:
        if refusal.code != "message_not_found":
            raise


def _our_posts(api: Api, destination: str, thread_ts: str | None, earliest: float) -> list[Post]:
    """Without a host app's own posts, which lack our metadata."""
    channel = destination
    try:
        if channel.startswith(("U", "W")):
            channel = api.call("conversations.open", users=channel)["channel"]["id"]
        return [
            Post(channel, posted["ts"], posted["metadata"].get("event_payload", {}).get("token"))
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
