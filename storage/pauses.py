"""Which of a queue's lanes this process is leaving alone for now. None of it is stored."""

import math
import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass, field

# Long enough for the lane that was let through to find out whether the limit still holds.
_SECONDS_BETWEEN_TURNS = 0.05


@dataclass
class _Line:
    """The lanes that wait for one limit. They go one by one, so that waiting costs no work."""

    opens_at: float = 0
    places: dict[str, int] = field(default_factory=dict)
    """By lane. The lowest goes first."""


class Pauses:
    def __init__(self) -> None:
        self._ends: dict[str, float] = {}
        self._lines: dict[Hashable, _Line] = {}
        self._lock = threading.Lock()

    def pause(self, lane: str, seconds: float) -> None:
        with self._lock:
            self._ends[lane] = max(self._ends.get(lane, 0), time.monotonic() + seconds)

    def join_line(self, limit: Hashable, lane: str, place: int, seconds: float) -> None:
        """The whole line then waits for that long."""
        with self._lock:
            line = self._lines.setdefault(limit, _Line())
            line.opens_at = max(line.opens_at, time.monotonic() + seconds)
            line.places[lane] = place

    def leave_line(self, lane: str) -> None:
        with self._lock:
            for line in self._lines.values():
                line.places.pop(lane, None)

    def closed_lanes(self) -> list[str]:
        """Asking lets the first of each line through, if its time has come."""
        with self._lock:
            now = time.monotonic()
            self._ends = {lane: end for lane, end in self._ends.items() if end > now}
            for line in self._lines.values():
                if line.places and line.opens_at <= now:
                    del line.places[min(line.places, key=line.places.__getitem__)]
                    line.opens_at = now + _SECONDS_BETWEEN_TURNS
            return [*self._ends, *(lane for line in self._lines.values() for lane in line.places)]

    def seconds_until_one_ends(self) -> float:
        with self._lock:
            openings = [line.opens_at for line in self._lines.values() if line.places]
            return min([*self._ends.values(), *openings], default=math.inf) - time.monotonic()
