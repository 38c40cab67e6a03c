"""The running bot: its listeners and its threads."""

import logging
import threading
import time
from contextlib import ExitStack, suppress

from slack_bolt import App

from bot.settings import Settings
from bot.slack import interactions, listeners
from bot.slack.client.api import Api, new_client
from bot.slack.client.people import People
from bot.slack.sender import Sender
from bot.slack.upkeep import keep_up
from bot.slack.worker import Worker
from bot.wiring import Purpose, open_core
from storage.connection import StoreError

log = logging.getLogger("bear_test")

_DRAINING_TIME = 5
_DUE_SOON = 1.5


class Service:
    def __init__(self, app: App, settings: Settings) -> None:
        self._stack = ExitStack()
        self._core = core = self._stack.enter_context(open_core(settings, Purpose.SERVE))
        if settings.review_channel and not settings.readers:
            log.warning("The review channel gets no cards until BEAR_TEST_READERS is set.")
        client = new_client(app.client.token, app.client.base_url, app.client.proxy)
        client.ssl = app.client.ssl or client.ssl
        api = Api(client)
        people = People(api)
        # The last run may have died between forgetting something and emptying the log.
        core.store.note_erasure()
        listeners.register_events(app, core)
        listeners.register_commands(app, core, api)
        interactions.register(app, core, api)
        for runner in (Sender(core, api, people).runner, Worker(core, api, people).runner):
            runner.start()
            self._stack.callback(runner.stop)
        self._stopping = threading.Event()
        upkeep = threading.Thread(target=keep_up, args=(core, self._stopping), daemon=True)
        upkeep.start()
        self._stack.callback(upkeep.join)

    def is_healthy(self) -> bool:
        try:
            self._core.store.prove_writable()
        except StoreError:
            return False
        return True

    def stop(self) -> None:
        """Finish the work in hand, for up to five seconds. The rest is kept for the next start."""
        if self._stopping.is_set():
            return
        self._stopping.set()
        store, deadline = self._core.store, time.monotonic() + _DRAINING_TIME
        with self._stack, suppress(StoreError):
            while time.monotonic() < deadline and any(
                queue.has_urgent_work(_DUE_SOON) for queue in (store.inbox, store.outbox)
            ):
                time.sleep(0.05)
