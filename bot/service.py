"""The running bot: its games, its listeners and its threads."""

import logging
import threading
import time
from contextlib import ExitStack, suppress
from typing import Any

from slack_bolt import App

from bot.app import Purpose, load_features, open_game
from bot.core import outbox
from bot.core.catalogue import why_it_waits
from bot.core.game import Bot, Game
from bot.core.jobs import Command, Step, nothing
from bot.core.outbox import SlackJob, Sync
from bot.core.runner import CHORES, EVERY_TICK, Chore, Runner, Upkeep
from bot.settings import Settings
from bot.slack import syncing
from bot.slack.api import Api, Refused, new_client
from bot.slack.handlers import on_slack_job
from bot.slack.listeners import Listeners
from bot.slack.painting import Painter
from bot.slack.people import People
from classifier.portrait.picture import check_layers
from storage.queues import Job
from storage.store_file import StoreError

log = logging.getLogger("bear_test")

_INBOX_THREADS = 8
_OUTBOX_THREADS = 24
# After the queues have drained, for the jobs that are still running.
_LAST_MOMENT = 0.5
_DUE_SOON = 1.5
_APOLOGY = (
    "Something went wrong on my side, and I could not finish what you just sent. "
    "Nothing is lost: whoever runs me can retry it with `bear-test failed --retry`."
)


def _check(game: Game) -> None:
    """The tests check the built-in pictures."""
    if note := why_it_waits(game):
        log.warning("%s", note)
    elif game.settings.questionnaire or game.settings.games:
        check_layers(game.questionnaire)


class Service:
    def __init__(self, app: App, settings: Settings, **for_tests: Any) -> None:
        """`for_tests` are the clock, timings and chance of `open_game`."""
        load_features("slack")
        client = new_client(app.client.token, app.client.base_url, app.client.proxy)
        client.ssl = app.client.ssl or client.ssl
        self._api = Api(client)
        with ExitStack() as stack:
            opening = open_game(settings, Purpose.SERVE, People(self._api), **for_tests)
            self._bot = bot = stack.enter_context(opening)
            for game in bot.games.values():
                _check(game)
            self._resources = stack.pop_all()
        if settings.review_channel and not settings.readers:
            log.warning("The review channel gets no cards until BEAR_TEST_READERS is set.")
        # The last run may have died between forgetting something and emptying the log.
        bot.store.note_erasure()
        self._stopping = threading.Lock()
        self._listeners = Listeners(app, bot, self._api)
        self._threads = self._start_threads(bot)

    def _start_threads(self, bot: Bot) -> list[Runner | Upkeep]:
        store, tick = bot.store, bot.timings.upkeep_tick
        quick = [chore for chore in CHORES if not chore.is_slow]
        painting = Chore(Painter(self._api).paint_one, EVERY_TICK)
        return [
            Runner(bot, store.inbox, self._prepare_command, self._apologise, _INBOX_THREADS),
            Runner(bot, store.outbox, self._call_slack, self._give_up, _OUTBOX_THREADS),
            Upkeep(bot, quick, tick),
            *(Upkeep(bot, [chore], tick) for chore in CHORES if chore.is_slow),
            Upkeep(bot, [painting], bot.timings.between_pictures),
        ]

    def _prepare_command(self, job: Job) -> Step:
        return Command.from_json(job.kind, job.payload).prepare(self._bot, job)

    def _apologise(self, job: Job, error: Exception) -> None:
        command = Command.from_json(job.kind, job.payload)
        user = getattr(command, "user", None)
        if user and getattr(command, "addressed", True):
            outbox.tell(self._bot, user, _APOLOGY)

    def _call_slack(self, job: Job) -> Step:
        wanted = SlackJob.from_json(job.kind, job.payload)
        return on_slack_job[type(wanted)](self._bot, self._api, wanted, job) or nothing

    def _give_up(self, job: Job, error: Exception) -> None:
        if isinstance(wanted := SlackJob.from_json(job.kind, job.payload), Sync):
            code = error.code if isinstance(error, Refused) else None
            syncing.give_up(self._bot, wanted.message_id, code)

    def is_healthy(self) -> bool:
        try:
            self._bot.store.prove_writable()
        except StoreError:
            return False
        return True

    def stop(self) -> None:
        """Finish the work in hand, within four seconds. The rest is kept for the next start."""
        if not self._stopping.acquire(blocking=False):
            return
        self._listeners.stop()
        store, timings = self._bot.store, self._bot.timings
        deadline = time.monotonic() + timings.draining
        with self._resources:
            with suppress(StoreError):
                while time.monotonic() < deadline and any(
                    queue.has_urgent_work(_DUE_SOON) for queue in (store.inbox, store.outbox)
                ):
                    time.sleep(timings.short_wait / 2)
            for part in self._threads:
                part.stop(deadline + _LAST_MOMENT)
