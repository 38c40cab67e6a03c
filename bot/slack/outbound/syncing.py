"""Posts, rewrites or deletes one of the bot's messages, and posts it only once."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from hashlib import sha256

import msgspec
from slack_sdk.web import SlackResponse

from bot.actions.rounds import Rounds
from bot.jobs import Later, Step, errands, nothing, notices
from bot.jobs.outbox import Outbox
from bot.slack.client.api import Api, InDoubt, Refused
from bot.slack.client.lost_posts import find_posts, metadata_of, our_posts
from bot.slack.markup import Json
from bot.slack.outbound.drawing import Drawing
from bot.slack.outbound.fallback import has_picture, send_or_simplify
from storage.messages import Message
from storage.queues import Priority
from storage.store import Clock, Store

# Slack takes a few seconds to process a new picture, and refuses it until then.
_TRIES_WITH_A_PICTURE = 6


@dataclass
class Syncing:
    store: Store
    api: Api
    drawing: Drawing
    outbox: Outbox
    rounds: Rounds
    clock: Clock

    def sync(self, message_id: int, attempts: int, rest: Callable[[float], None]) -> Step:
        message = self.store.messages.get(message_id)
        if message is None:
            return nothing
        if message.ts is None and message.attempted_at is not None:
            return self._resolve_doubt(message)
        self._scrub_before_showing(message)
        # Asked before it is drawn, since the drawing covers these removals and no later one.
        waiting = self.store.messages.removals_for(message.id)
        step = self._show(message, attempts, rest)

        def record() -> None:
            step()
            for user in waiting:
                self.store.messages.end_removal(message.id, user)

        return record

    def _show(self, message: Message, attempts: int, rest: Callable[[float], None]) -> Step:
        content = None if message.withdrawn else self.drawing.message(message)
        if content is None:
            if message.ts:
                self._delete(str(message.channel), message.ts)
            return partial(self._drop, message)
        if message.ts is None:
            return self._post(message, content, rest)
        return self._update(message, content, attempts)

    def _drop(self, message: Message) -> None:
        if message.ts is None:
            self._look_for_twins_later(message, message.destination, keep_ts="")
        self.store.messages.delete(message.id)

    def _scrub_before_showing(self, message: Message) -> None:
        """Whoever learns that their words have gone must find them gone from the files."""
        if message.withdrawn or notices.Forgotten.is_in(message):
            if not self.store.scrub():
                raise Later("erased text is still in the write-ahead log", self.outbox.timings.poll)
        elif notices.offers_help(message):
            # A word of support never waits. If the log is busy, upkeep clears it in a moment.
            self.store.scrub()

    def _post(self, message: Message, content: Json, rest: Callable[[float], None]) -> Step:
        thread_ts = self._thread_of(message)
        if message.parent_id and thread_ts is None:
            return partial(self._drop, message)
        self.store.messages.update(message.id, attempted_at=self.clock(), thread_ts=thread_ts)
        began, timings = time.monotonic(), self.outbox.timings
        try:
            plain = partial(self.drawing.message, message, charts=False)
            response, sent = send_or_simplify(
                partial(self._send, message, thread_ts), content, plain
            )
        except InDoubt:
            hung = time.monotonic() - began > timings.post_settles
            rest(timings.late_post_settles if hung else timings.post_settles)
            raise
        except (Later, Refused) as error:
            if isinstance(error, Later) and error.seconds:
                # The limit is the channel's, and holds even if this job is brought forward.
                rest(error.seconds)
            self.store.messages.update(message.id, attempted_at=None)
            raise
        rest(timings.between_posts)

        def record() -> None:
            self._record_post(message, response["channel"], response["ts"], _digest(sent))
            if has_picture(content) and not has_picture(sent):
                self.outbox.redraw(message)

        return record

    def _send(self, message: Message, thread_ts: str | None, content: Json) -> SlackResponse:
        return self.api.call(
            "chat.postMessage",
            channel=message.destination,
            thread_ts=thread_ts,
            metadata=metadata_of(message.token),
            unfurl_links=False,
            unfurl_media=False,
            **content,
        )

    def _thread_of(self, message: Message) -> str | None:
        parent = self.store.messages.get(message.parent_id) if message.parent_id else None
        return parent.ts if parent else message.thread_ts

    def _record_post(self, message: Message, channel: str, ts: str, shown: str) -> None:
        store = self.store
        store.messages.update(message.id, channel=channel, ts=ts, shown=shown)
        self._look_for_twins_later(message, channel, keep_ts=ts)
        if notices.takes_votes(message) and message.submission_id:
            store.pictures.note_change(message.submission_id)
        if notices.Forgotten.is_in(message):
            # Slack's own time, in case this machine's clock is ahead of it.
            store.sources.forgotten_no_later_than(message.destination, float(ts))
            self.outbox.clear_dm(channel, before=float(ts))
        links = (message.submission_id, message.answer_id, message.round_id, message.fleeting_since)
        if not any(links) and not message.withdrawn:
            store.messages.delete(message.id)
        for emoji in self.emoji_for(message):
            self.outbox.send(errands.Seed(message.id, emoji), "seed", priority=Priority.BACKGROUND)

    def emoji_for(self, message: Message) -> list[str]:
        """What to put under it, if it is an open card."""
        card = self.drawing.reports.cards.card(message) if notices.Card.is_in(message) else None
        return card.emoji if card else []

    def _resolve_doubt(self, message: Message) -> Step:
        since = message.attempted_at or 0
        found = find_posts(self.api, message.destination, message.thread_ts, message.token, since)

        def record_and_go_again() -> None:
            if found:
                self._record_post(message, *found[0], shown="")
            else:
                doubted_at = message.doubted_at or since
                self.store.messages.update(message.id, attempted_at=None, doubted_at=doubted_at)
            self.outbox.sync(message)

        return record_and_go_again

    def _look_for_twins_later(self, message: Message, channel: str, keep_ts: str) -> None:
        """A try that was given up for lost may yet land."""
        if (since := message.doubted_at) is None:
            return
        thread_ts = self._thread_of(message) or message.thread_ts
        errand = errands.RemoveTwins(channel, thread_ts, message.token, since, keep_ts)
        timings = self.outbox.timings
        for delay in (timings.late_post_settles, timings.last_look_for_twins):
            self.outbox.send(errand, "twins", delay=delay, priority=Priority.BACKGROUND)

    def remove_twins(self, errand: errands.RemoveTwins) -> None:
        posts = find_posts(self.api, errand.channel, errand.thread_ts, errand.token, errand.since)
        for channel, ts in posts:
            if ts != errand.keep_ts:
                self._delete(channel, ts)

    def clear_dm(self, errand: errands.ClearDm) -> None:
        for channel, ts, _ in our_posts(self.api, errand.destination, None, earliest=0):
            if float(ts) < errand.before and not self.store.messages.is_tracked(channel, ts):
                self._delete(channel, ts)

    def _update(self, message: Message, content: Json, attempts: int) -> Step:
        if _digest(content) == message.shown:
            return nothing
        # Until this is known to have gone through, nobody knows what Slack shows.
        self.store.messages.update(message.id, shown="")
        update = partial(self.api.call, "chat.update", channel=message.channel, ts=message.ts)
        try:
            _, sent = send_or_simplify(lambda shown: update(**shown), content)
        except Refused as refusal:
            if refusal.code != "message_not_found":
                raise
            return partial(self.store.messages.delete, message.id)
        if has_picture(content) and not has_picture(sent) and attempts < _TRIES_WITH_A_PICTURE:
            raise Later("Slack is not ready to show its picture")
        return partial(self.store.messages.update, message.id, shown=_digest(sent))

    def _delete(self, channel: str, ts: str) -> None:
        try:
            self.api.call("chat.delete", channel=channel, ts=ts)
        except Refused as refusal:
            if refusal.code != "message_not_found":
                raise

    def give_up(self, message_id: int, code: str | None) -> None:
        """Tell whoever was waiting for a message to be posted, or for their words to leave it."""
        message = self.store.messages.get(message_id)
        for user in self.store.messages.removals_for(message_id):
            self.store.messages.end_removal(message_id, user)
            if message and message.channel and message.ts:
                self.outbox.post(notices.NotRemoved(message.channel, message.ts, code), user)
        if message is None or message.withdrawn or message.ts or not message.user:
            return
        if notices.Invitation.is_in(message) and message.round_id:
            self.rounds.cancel(message.round_id)
        if notices.SharedCopy.is_in(message) or notices.FixedCopy.is_in(message):
            self.store.messages.delete(message.id)
        channel = None if message.lane == message.user else message.destination
        self.outbox.post(notices.Undelivered(message.kind, channel, code), message.user)


def _digest(content: Json) -> str:
    return sha256(msgspec.json.encode(content)).hexdigest()
