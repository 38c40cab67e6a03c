"""The running bot: the game, with its listeners and its threads."""

import logging
import threading
import time
from contextlib import ExitStack, suppress

from slack_bolt import App

from bot.game import Game
from bot.jobs.runner import Runner
from bot.jobs.upkeep import EVERY_TICK, ONCE, Chore, Upkeep
from bot.settings import Settings
from bot.slack.client.api import Api, new_client
from bot.slack.client.people import People
from bot.slack.inbound.buttons import Buttons
from bot.slack.inbound.events import Events
from bot.slack.inbound.listeners import Listeners
from bot.slack.inbound.slash import Slash
from bot.slack.inbound.submitted_forms import Forms
from bot.slack.inbound.worker import Worker
from bot.slack.outbound.catch_up import CatchUp
from bot.slack.outbound.drawing import Drawing
from bot.slack.outbound.painting import Painting
from bot.slack.outbound.sender import Sender
from bot.slack.outbound.syncing import Syncing
from bot.timings import HOUR, MINUTE
from bot.wiring import Purpose, Surroundings, open_game
from classifier.portrait.picture import check_layers
from storage.connection import StoreError

log = logging.getLogger("bear_test")

_WORKER_THREADS = 8
_SENDER_THREADS = 24
# After the queues have drained, for the jobs that are still running.
_LAST_MOMENT = 0.5
_DUE_SOON = 1.5


class Service:
    def __init__(self, app: App, settings: Settings, around: Surroundings | None = None) -> None:
        self._around = around = around or Surroundings()
        api = _api_like(app)
        people = People(api)
        with ExitStack() as stack:
            self._game = game = stack.enter_context(
                open_game(settings, Purpose.SERVE, around, people)
            )
            if settings.questionnaire:
                check_layers(game.questionnaire)
            self._resources = stack.pop_all()
        if settings.review_channel and not settings.readers:
            log.warning("The review channel gets no cards until BEAR_TEST_READERS is set.")
        # The last run may have died between forgetting something and emptying the log.
        game.store.note_erasure()
        self._stopping = threading.Lock()
        self._listeners = _listeners(game, api)
        self._listeners.register(app)
        self._threads = _threads(game, api, people, around)
        for part in self._threads:
            part.start()

    def is_healthy(self) -> bool:
        try:
            self._game.store.prove_writable()
        except StoreError:
            return False
        return True

    def stop(self) -> None:
        """Finish the work in hand, within four seconds. The rest is kept for the next start."""
        if not self._stopping.acquire(blocking=False):
            return
        self._listeners.stop()
        store, timings = self._game.store, self._around.timings
        deadline = time.monotonic() + timings.draining
        with self._resources:
            with suppress(StoreError):
                while time.monotonic() < deadline and any(
                    queue.has_urgent_work(_DUE_SOON) for queue in (store.inbox, store.outbox)
                ):
                    time.sleep(timings.poll / 2)
            for part in self._threads:
                part.stop(deadline + _LAST_MOMENT)


def _api_like(app: App) -> Api:
    client = new_client(app.client.token, app.client.base_url, app.client.proxy)
    client.ssl = app.client.ssl or client.ssl
    return Api(client)


def _listeners(game: Game, api: Api) -> Listeners:
    store, actions, reports = game.store, game.actions, game.reports
    return Listeners(
        store,
        game.outbox,
        api,
        Events(store, actions.listening, game.outbox),
        Slash(actions.permissions, actions.rounds, reports, game.splitter),
        Buttons(store, actions.permissions, reports),
        Forms(actions.permissions, reports),
    )


def _threads(game: Game, api: Api, people: People, around: Surroundings) -> list[Runner | Upkeep]:
    store, actions, outbox = game.store, game.actions, game.outbox
    timings, clock = around.timings, around.clock
    drawing = Drawing(store, game.reports, outbox, people)
    catch_up = CatchUp(store, api, people, actions.voting, outbox, clock)
    syncing = Syncing(store, api, drawing, outbox, actions.rounds, clock)
    painting = Painting(store, api, game.reports.outcomes, outbox)
    sender = Sender(store, api, drawing, syncing, catch_up, painting)

    def scrub() -> None:
        store.scrub()

    chores: dict[Chore, float] = {
        actions.reviewing.take_second_looks: EVERY_TICK,
        actions.cards.renew: HOUR,
        actions.cards.top_up: EVERY_TICK,
        actions.cards.redraw_disputed: ONCE,
        actions.rounds.keep_time: EVERY_TICK,
        actions.forgetting.discard_old_failures: 10 * MINUTE,
        actions.forgetting.erase_old_traces_of_care: EVERY_TICK,
        catch_up.schedule: HOUR,
        scrub: EVERY_TICK,
    }
    return [
        Runner(
            store,
            store.inbox,
            Worker(actions, outbox, api, people),
            _WORKER_THREADS,
            timings,
            clock,
        ),
        Runner(store, store.outbox, sender, _SENDER_THREADS, timings, clock),
        Upkeep(chores, timings.upkeep_tick),
        Upkeep({actions.forgetting.expire_some: 10 * MINUTE}, timings.upkeep_tick),
        Upkeep({painting.paint_one: EVERY_TICK}, timings.between_pictures),
    ]
