"""Does chores on a timer, in a thread of its own."""

import logging
import math
import threading
import time
from collections.abc import Callable, Mapping

from bot.jobs import Later, describe

log = logging.getLogger("bear_test")

EVERY_TICK = 0.0
ONCE = math.inf
_AFTER_TROUBLE = 20
"""In ticks."""

Chore = Callable[[], bool | None]
"""A long chore does a little, and returns True to be called again at the next tick."""


class Upkeep:
    def __init__(self, chores: Mapping[Chore, float], tick: float) -> None:
        """Each chore comes with the seconds between its turns."""
        self._chores, self._tick = chores, tick
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep_up, name="upkeep", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self, deadline: float) -> None:
        self._stopping.set()
        self._thread.join(max(0, deadline - time.monotonic()))

    def _keep_up(self) -> None:
        due = dict.fromkeys(self._chores, 0.0)
        while not self._stopping.is_set():
            for chore, interval in self._chores.items():
                if time.monotonic() < due[chore] or self._stopping.is_set():
                    continue
                try:
                    if not chore():
                        due[chore] = time.monotonic() + interval
                except Exception as error:
                    log.error("upkeep %s waits: %s", chore.__name__, describe(error))
                    asked = error.seconds if isinstance(error, Later) else None
                    due[chore] = time.monotonic() + (asked or _AFTER_TROUBLE * self._tick)
            self._stopping.wait(self._tick)
