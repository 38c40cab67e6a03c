"""Works through the outbox: makes Slack show what the store says it should."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from slack_sdk.web import SlackResponse

from bot import outgoing
from bot.core import Core
from bot.jobs import Later, Runner, Step, nothing
from bot.slack import catch_up
from bot.slack.client.api import Api, InDoubt, Refused
from bot.slack.client.lost_posts import find_post, metadata_of
from bot.slack.client.people import People
from bot.slack.markup import Json
from bot.slack.views import card, home
from bot.slack.views.drawing import draw
from storage.messages import Kind, Message
from storage.queues import Job

POST_INTERVAL = 1.0
"""Slack takes about one post a second in each channel."""

_SEED = "seed"
_THREADS = 24
# A post that timed out may still be on its way through Slack.
_SETTLING_TIME = 2.0
_CATCH_UP_INTERVAL = 1.5
_SCRUB_AGAIN = 0.25
_GONE = ("message_not_found", "channel_not_found")


class Sender:
    def __init__(self, core: Core, api: Api, people: People) -> None:
        self._core, self._api, self._people = core, api, people
        self._messages = core.store.messages
        self.runner = Runner(core.store, core.store.outbox, _THREADS, self._prepare, self._explain)

    def _prepare(self, job: Job) -> Step:
        if job.kind == outgoing.HOME:
            publish = partial(self._api.call, "views.publish", user_id=job.payload)
            _with_fallback(lambda charts: publish(view=home.view(self._core, job.payload, charts)))
            return nothing
        id, _, emoji = job.payload.partition(" ")
        message = self._messages.get(int(id))
        if message is None:
            return nothing
        if job.kind == outgoing.SYNC:
            return self._sync(message)
        with _holding_the_lane():
            if job.kind == _SEED:
                return self._seed(message, emoji)
            self.runner.rest(job.lane, _CATCH_UP_INTERVAL)
            return catch_up.look(self._core, self._api, self._people, message)

    def _sync(self, message: Message) -> Step:
        if message.ts is None and message.attempted_at is not None:
            return self._resolve_doubt(message)
        # Whoever is told, or sees, that something is forgotten must find it gone from the files.
        if (message.withdrawn or message.kind == Kind.NOTICE) and not self._core.store.scrub():
            raise Later("erased text is still in the write-ahead log", _SCRUB_AGAIN)
        content = None if message.withdrawn else draw(self._core, message)
        if content is None:
            if message.ts:
                self._change("chat.delete", message)
            return partial(self._messages.delete, message.id)
        if message.ts is None:
            return self._post(message, content)
        if self._change("chat.update", message, **content):
            return nothing
        return partial(self._messages.delete, message.id)

    def _resolve_doubt(self, message: Message) -> Step:
        with _holding_the_lane():
            place = find_post(self._api, message)

        def record_and_go_again() -> None:
            if place:
                self._record_post(message, *place)
            else:
                self._messages.set_attempted(message.id, None)
            outgoing.sync(self._core, message)

        return record_and_go_again

    def _post(self, message: Message, content: Json) -> Step:
        self._messages.set_attempted(message.id, time.time())
        post = partial(
            self._api.call,
            "chat.postMessage",
            channel=message.destination,
            thread_ts=message.thread_ts,
            metadata=metadata_of(message),
            unfurl_links=False,
            unfurl_media=False,
        )
        try:
            with _holding_the_lane():
                response = _with_fallback(
                    lambda charts: post(
                        **(content if charts else draw(self._core, message, False) or content)
                    )
                )
        except InDoubt:
            self.runner.rest(message.destination, _SETTLING_TIME)
            raise
        except (Later, Refused):
            self._messages.set_attempted(message.id, None)
            raise
        self.runner.rest(message.destination, POST_INTERVAL)
        return partial(self._record_post, message, response["channel"], response["ts"])

    def _record_post(self, message: Message, channel: str, ts: str) -> None:
        self._messages.set_posted(message.id, channel, ts)
        if message.kind in (Kind.NOTICE, Kind.STATISTICS) and message.submission_id is None:
            self._messages.delete(message.id)
        for emoji in card.candidate_emoji(self._core, message):
            payload = f"{message.id} {emoji}"
            self._core.store.outbox.put(_SEED, _SEED, payload, priority=outgoing.BACKGROUND)

    def _change(self, method: str, message: Message, **content: object) -> bool:
        """False if someone has deleted the message."""
        try:
            self._api.call(method, channel=message.channel, ts=message.ts, **content)
        except Refused as refusal:
            if refusal.code != "message_not_found":
                raise
            return False
        return True

    def _seed(self, card_message: Message, emoji: str) -> Step:
        try:
            if emoji in card.candidate_emoji(self._core, card_message):
                where = {"channel": card_message.channel, "timestamp": card_message.ts}
                self._api.call("reactions.add", name=emoji, **where)
        except Refused as refusal:
            if refusal.code not in ("already_reacted", *_GONE):
                raise
        return nothing

    def _explain(self, job: Job, error: Exception) -> None:
        message = self._messages.get(int(job.payload)) if job.kind == outgoing.SYNC else None
        if message is None or message.withdrawn:
            return
        code = error.code if isinstance(error, Refused) else "an error on my side"
        if message.kind == Kind.SHARED_COPY:
            self._messages.delete(message.id)
        if message.user and message.ts is None:
            outgoing.tell(self._core, message.user, _undelivered(self._core, message, code))


@contextmanager
def _holding_the_lane() -> Iterator[None]:
    """What is behind this job would meet the same trouble, so it waits its turn."""
    try:
        yield
    except Later as later:
        later.whole_lane = True
        raise


def _undelivered(core: Core, message: Message, code: str) -> str:
    submission = core.store.submissions.get(message.submission_id)
    where = f"in <#{message.destination}>"
    if message.kind == Kind.SHARED_COPY:
        return f"I could not post {where} ({code}). Invite me there, then share it again."
    where = "here" if submission and submission.private else where
    return f"I could not post your result {where} ({code}). You will find it on my Home tab."


def _with_fallback(send: Callable[[bool], SlackResponse]) -> SlackResponse:
    """Charts and tables are recent, so where Slack rejects them the figures go as text."""
    try:
        return send(True)
    except Refused as refusal:
        # views.publish has its own name for bad blocks.
        if refusal.code not in ("invalid_blocks", "invalid_arguments"):
            raise
        return send(False)
