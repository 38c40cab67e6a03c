"""The address that comes with each press: five uses in half an hour, which no tier counts."""

import time
from dataclasses import dataclass

from tests.fake_slack import block_kit
from tests.fake_slack.web_api import Posted, SlackError


@dataclass
class ResponseUrl:
    user: str
    post: Posted | None
    """None for a button on a message that only its presser can see."""
    expires_at: float
    uses_left: int = 5


class ResponseUrls:
    def __init__(self, api, origin):
        self._api, self._origin = api, origin
        self.by_id = {}

    def new(self, user, post):
        id = self._api.new_ts()
        self.by_id[id] = ResponseUrl(user, post, time.monotonic() + 30 * 60)
        return f"{self._origin}/response/{id}"

    def respond(self, id, message):
        """Returns Slack's error, if there is one."""
        with self._api.lock:
            url = self.by_id.get(id)
            if url is None or time.monotonic() > url.expires_at:
                return "expired_url"
            if url.uses_left == 0:
                return "used_url"
            url.uses_left -= 1
            try:
                self._show(url, **message)
            except SlackError as error:
                return str(error)
            except (block_kit.Invalid, TypeError) as error:
                self._api.violations.append(f"response_url: {error!r}")
                return "invalid_blocks"
        return None

    def _show(self, url, text, replace_original, blocks=(), response_type=None, thread_ts=None):
        if url.post is None:
            self._api.content(text, blocks)
        elif replace_original:
            self._api.chat_update(url.post.channel, url.post.ts, text, blocks)
        elif response_type == "ephemeral":
            self._api.chat_postEphemeral(url.post.channel, url.user, text, blocks, thread_ts)
        else:
            raise block_kit.Invalid("a press must not post for all to see")
