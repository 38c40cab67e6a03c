"""How much of each method's rate limit has been spent. The limits are the whole workspace's."""

import time
from collections import defaultdict, deque

from bot.core.jobs import RateLimited

# Slack allows 50 rewrites a minute, and 50 deletions. The other ten are enough to take a player
# out of a round's portrait, its six riddles and its scores.
_MOST_THAT_CAN_WAIT = 40


class Allowance:
    def __init__(self) -> None:
        self._held_until: dict[str, float] = {}
        self._latest: dict[str, deque[float]] = defaultdict(
            lambda: deque(maxlen=_MOST_THAT_CAN_WAIT)
        )

    def hold(self, method: str, seconds: float) -> None:
        """Slack has said to wait."""
        self._held_until[method] = time.monotonic() + seconds

    def spend(self, method: str) -> None:
        if (wait := self._held_until.get(method, 0) - time.monotonic()) > 0:
            raise RateLimited(method, wait)
        self._latest[method].append(time.monotonic())

    def leave_room_for_the_urgent(self, method: str, period: float) -> None:
        """For a call that can wait. Once Slack says to wait, even a withdrawal would have to."""
        latest = self._latest[method]
        if len(latest) == latest.maxlen and (wait := latest[0] + period - time.monotonic()) > 0:
            raise RateLimited(method, wait)
