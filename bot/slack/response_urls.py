"""Each press comes with an address that can rewrite its message, outside Slack's rate limits.

They are kept only in memory: an address is a secret, and `chat.update` does without one.
"""

import threading
from dataclasses import dataclass
from http.client import HTTPException

from cachetools import TTLCache
from slack_sdk import WebClient, WebhookClient

from bot.core.timings import MINUTE
from bot.slack.hosts import is_slacks
from bot.slack.markup import Json

_USES = 5
# Slack gives thirty.
_LASTS = 29 * MINUTE
_MOST_KEPT = 10_000


@dataclass
class _Address:
    url: str
    uses_left: int


class ResponseUrls:
    def __init__(self, client: WebClient) -> None:
        self._client = client
        self._by_message: TTLCache[tuple[str, str], _Address] = TTLCache(_MOST_KEPT, _LASTS)
        self._lock = threading.Lock()

    def keep(self, channel: str, ts: str, url: str) -> None:
        """One use is left over for a private word to whoever pressed."""
        with self._lock:
            self._by_message[channel, ts] = _Address(url, _USES - 1)

    def rewrite(self, channel: str, ts: str, content: Json) -> bool:
        """False if the message has no address that still works."""
        with self._lock:
            address = self._by_message.get((channel, ts))
            if address is None or not address.uses_left:
                return False
            address.uses_left -= 1
        if self.send(address.url, {**content, "replace_original": True}):
            return True
        address.uses_left = 0
        return False

    def send(self, url: str, body: Json) -> bool:
        client = self._client
        if not is_slacks(url, ["hooks"], client.base_url):
            return False
        webhook = WebhookClient(
            url, client.timeout, client.ssl, client.proxy, logger=client.logger, retry_handlers=[]
        )
        try:
            response = webhook.send_dict(body)
        except (OSError, HTTPException, UnicodeDecodeError):
            return False
        return response.status_code == 200 and "error" not in response.body
