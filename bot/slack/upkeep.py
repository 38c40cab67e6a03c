"""What the bot does on a timer."""

import logging
import threading
import time
from collections.abc import Callable

from bot import forgetting, reviewing
from bot.core import Core
from bot.jobs import describe
from bot.slack import catch_up

log = logging.getLogger("bear_test")

FAILURES_KEPT_DAYS = 30
_TICK = 0.5


def _discard_old_failures(core: Core) -> None:
    """A failed event still holds its text."""
    days = min(core.settings.retention_days or FAILURES_KEPT_DAYS, FAILURES_KEPT_DAYS)
    if core.store.inbox.discard_failed(before=time.time() - days * forgetting.DAY):
        core.store.note_erasure()


_SECONDS_BETWEEN: dict[Callable[[Core], object], float] = {
    reviewing.take_second_looks: 0,
    reviewing.renew_cards: 3600,
    reviewing.deal: 0,
    forgetting.expire: 600,
    _discard_old_failures: 600,
    catch_up.schedule: 3600,
    lambda core: core.store.scrub(): 0,
}


def keep_up(core: Core, stopping: threading.Event) -> None:
    due = dict.fromkeys(_SECONDS_BETWEEN, 0.0)
    while not stopping.is_set():
        for chore, interval in _SECONDS_BETWEEN.items():
            if time.monotonic() >= due[chore]:
                try:
                    chore(core)
                    due[chore] = time.monotonic() + interval
                except Exception as error:
                    log.error("upkeep %s waits: %s", chore.__name__, describe(error))
                    due[chore] = time.monotonic() + 10
        stopping.wait(_TICK)
