"""Slack's rate limits, at their strictest: no minute ever holds more than a method's share."""

import math
import time
from collections import defaultdict, deque

_A_MINUTE = {
    20: ["reactions.remove", "emoji.list"],
    50: [
        *("chat.update", "chat.delete", "reactions.add", "reactions.get", "views.publish"),
        *("conversations.open", "conversations.history", "conversations.replies", "files.delete"),
    ],
    100: [
        *("chat.postEphemeral", "views.open", "views.update", "views.push", "users.info"),
        *("files.info", "files.getUploadURLExternal", "files.completeUploadExternal"),
    ],
    # Slack says "several hundred".
    300: ["chat.postMessage", "chat.getPermalink", "auth.test"],
}
LIMITS = {method: most for most, methods in _A_MINUTE.items() for method in methods}
# A channel takes one post a second, and a short burst.
_BURST = 3


class Tiers:
    def __init__(self, minute=60.0):
        """A test passes a shorter minute."""
        self._minute = minute
        self._calls = defaultdict(deque)
        self.refused = []

    def seconds_to_wait(self, method, channel):
        """Zero if the call goes through, which is then counted."""
        now, limits = time.monotonic(), [(method, LIMITS.get(method, math.inf), self._minute)]
        if method == "chat.postMessage":
            limits.append((channel, _BURST, _BURST * self._minute / 60))
        for name, most, period in limits:
            calls = self._calls[name]
            while calls and calls[0] <= now - period:
                calls.popleft()
            if len(calls) >= most:
                self.refused.append(method)
                return math.ceil(calls[0] + period - now)
        for name, *_ in limits:
            self._calls[name].append(now)
        return 0
