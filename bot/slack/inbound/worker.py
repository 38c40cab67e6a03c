"""Works through the inbox."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from bot.actions.submitting import Origin
from bot.actions.understanding import Contents
from bot.game import Actions
from bot.jobs import Later, Step, commands, notices
from bot.jobs.outbox import Outbox
from bot.slack.client import files
from bot.slack.client.api import Api
from bot.slack.client.people import People
from bot.slack.inbound.contents import contents_of
from bot.slack.markup import Json
from classifier.errors import BearTestError
from storage.queues import Job

# Their later messages wait behind it, so it is not tried for long.
_DOWNLOAD_ATTEMPTS = 8
_CHARACTERS_IN_A_LONG_ONE = 5000


@dataclass
class Worker:
    actions: Actions
    outbox: Outbox
    api: Api
    people: People
    _reading_a_short_one: threading.Lock = field(default_factory=threading.Lock)
    _reading_a_long_one: threading.Lock = field(default_factory=threading.Lock)

    def prepare(self, job: Job, rest: Callable[[float], None]) -> Step:
        command = commands.command_in(job)
        if isinstance(command, commands.ReadMessage):
            return self._read(command, job, rest)
        if isinstance(command, commands.KeepForgetting):
            # Each piece may change the counts, after which reading is slower for a moment.
            rest(self.outbox.timings.upkeep_tick)
        return self.actions.dispatcher.prepare(command, job)

    def _read(self, command: commands.ReadMessage, job: Job, rest: Callable[[float], None]) -> Step:
        origin = Origin(
            command.source,
            command.user,
            command.channel,
            job.created_at,
            command.private,
            command.addressed,
            command.thread_ts,
            ts=command.message.get("ts") if command.version else None,
            version=command.version,
        )
        through_an_app = origin.ts and command.message.get("bot_id")
        if command.user and through_an_app and not self.people.is_member(command.user):
            return self.outbox.store.note_erasure
        # A flood is refused unread, and paced until then, so that it costs others little.
        if self.actions.submitting.is_a_flood(origin):
            return partial(self.actions.submitting.refuse_flood, origin)
        rest(self.outbox.timings.between_messages)
        read_file = partial(self._read_file, job.attempts)
        contents = contents_of(command.message, command.user, command.bot_user, read_file)
        if not command.reads_typed:
            contents.comment = ""
        return self._hear_in_turn(origin, contents)

    def _hear_in_turn(self, origin: Origin, contents: Contents) -> Step:
        """Threads that read at once spend more on passing Python's lock round than on reading.

        Long messages have a queue of their own, so that no short one waits behind them.
        """
        is_long = contents.length > _CHARACTERS_IN_A_LONG_ONE
        with self._reading_a_long_one if is_long else self._reading_a_short_one:
            return self.actions.listening.hear(origin, contents)

    def _read_file(self, attempts: int, file: Json) -> str:
        try:
            return files.text_of(self.api, file)
        except Later:
            if attempts < _DOWNLOAD_ATTEMPTS:
                raise
            raise BearTestError("Slack would not send me that file. Try again.") from None

    def on_failure(self, job: Job, error: Exception) -> None:
        command = commands.command_in(job)
        user = getattr(command, "user", None)
        if user and getattr(command, "addressed", True):
            self.outbox.post(notices.Apology(), user)
