"""The Web API: channels, messages and reactions, behind the manifest's scopes."""

import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from tests.fake_slack import block_kit, ids

MANIFEST = yaml.safe_load((Path(__file__).parents[2] / "manifest.yml").read_text())
_SCOPES = {
    "chat.": "chat:write",
    "reactions.add": "reactions:write",
    "reactions.get": "reactions:read",
    "users.info": "users:read",
    "files.info": "files:read",
    "conversations.open": "im:write",
}


class SlackError(Exception):
    pass


@dataclass
class Posted:
    channel: str
    ts: str
    thread_ts: str | None
    content: dict
    metadata: dict | None
    reactions: dict = field(default_factory=dict)
    updates: int = 0

    @property
    def text(self):
        return "\n".join([self.content["text"], *block_kit.texts_in(self.content.get("blocks"))])

    @property
    def headers(self):
        blocks = self.content["blocks"]
        return [
            block["text"]["text"].split(":")[0] for block in blocks if block["type"] == "header"
        ]


class WebApi:
    def __init__(self):
        self.lock = threading.RLock()
        self.scopes = set(MANIFEST["oauth_config"]["scopes"]["bot"])
        self.channels = {ids.BEARS, ids.REVIEW}
        """Those that the bot is in."""
        self.knows_charts = True
        self.posts = {}
        self.homes = {}
        self.modals = {}
        self.triggers = {}
        self.files = {}
        self.violations = []
        self.socket_url = ""
        self._last_ts = 0

    def new_ts(self):
        with self.lock:
            self._last_ts = max(self._last_ts + 1, time.time_ns() // 1000)
            return f"{self._last_ts // 10**6}.{self._last_ts % 10**6:06d}"

    def call(self, method, token, arguments):
        with self.lock:
            try:
                self._authorise(method, token, arguments)
                return {"ok": True, **getattr(self, method.replace(".", "_"))(**arguments)}
            except SlackError as error:
                return {"ok": False, "error": str(error)}
            except (block_kit.Invalid, KeyError, TypeError, AttributeError) as error:
                self.violations.append(f"{method}: {error!r}")
                return {"ok": False, "error": "invalid_blocks"}

    def _authorise(self, method, token, arguments):
        if token != (ids.APP_TOKEN if method == "apps.connections.open" else ids.BOT_TOKEN):
            raise SlackError("invalid_auth")
        needed = [scope for prefix, scope in _SCOPES.items() if method.startswith(prefix)]
        if method in ("conversations.history", "conversations.replies"):
            needed = ["im:history" if arguments["channel"][0] == "D" else "channels:history"]
        if not self.scopes.issuperset(needed):
            raise SlackError("missing_scope")

    def _joined(self, channel):
        if channel[0] != "D" and channel not in self.channels:
            raise SlackError("not_in_channel" if channel[0] == "C" else "channel_not_found")
        return channel

    def _post(self, channel, ts):
        if (self._joined(channel), ts) not in self.posts:
            raise SlackError("message_not_found")
        return self.posts[channel, ts]

    def _content(self, text, blocks):
        if len(text) > 4000:
            raise block_kit.Invalid("msg_too_long")
        self._refuse_charts(blocks, "invalid_blocks")
        block_kit.check_blocks(blocks, "message")
        return {"text": text, "blocks": blocks}

    def _refuse_charts(self, blocks, code):
        if not self.knows_charts and any(block["type"].startswith("data_") for block in blocks):
            raise SlackError(code)

    def auth_test(self):
        bot = {"user_id": ids.BOT_USER, "bot_id": ids.BOT_ID, "user": "bear-test"}
        return {**bot, "team_id": ids.TEAM, "team": "Example Den"}

    def apps_connections_open(self):
        return {"url": self.socket_url}

    def chat_postMessage(self, channel, text, blocks=(), thread_ts=None, metadata=None, **unfurl):
        if unfurl != {"unfurl_links": False, "unfurl_media": False}:
            raise block_kit.Invalid("links would unfurl")
        channel = ids.dm(channel) if channel[0] == "U" else self._joined(channel)
        post = Posted(channel, self.new_ts(), thread_ts, self._content(text, blocks), metadata)
        self.posts[channel, post.ts] = post
        return {"channel": channel, "ts": post.ts}

    def chat_update(self, channel, ts, text, blocks=()):
        post = self._post(channel, ts)
        post.content = self._content(text, blocks)
        post.updates += 1
        return {"channel": channel, "ts": ts}

    def chat_delete(self, channel, ts):
        del self.posts[self._post(channel, ts).channel, ts]
        return {}

    def reactions_add(self, channel, timestamp, name):
        users = self._post(channel, timestamp).reactions.setdefault(name, [])
        if ids.BOT_USER in users:
            raise SlackError("already_reacted")
        users.append(ids.BOT_USER)
        return {}

    def reactions_get(self, channel, timestamp, full=None):
        reactions = self._post(channel, timestamp).reactions.items()
        listed = [{"name": x, "users": list(users), "count": len(users)} for x, users in reactions]
        return {"message": {"reactions": [reaction for reaction in listed if reaction["count"]]}}

    def users_info(self, user):
        if "NOBODY" in user:
            raise SlackError("user_not_found")
        team = "T0ELSEWHERE" if user == ids.OUTSIDER else ids.TEAM
        return {"user": {"id": user, "team_id": team, "is_bot": user == ids.OTHER_BOT}}

    def files_info(self, file):
        if file not in self.files:
            raise SlackError("file_not_found")
        return {"file": self.files[file][0]}

    def conversations_open(self, users):
        return {"channel": {"id": ids.dm(users)}}

    def conversations_history(self, channel, **paging):
        return self._page(reversed(self._thread(channel, None)), **paging)

    def conversations_replies(self, channel, ts, **paging):
        return self._page(self._thread(channel, ts), **paging)

    def _thread(self, channel, ts):
        place = (self._joined(channel), ts)
        return [post for post in self.posts.values() if (post.channel, post.thread_ts) == place]

    def _page(self, posts, limit=100, cursor=0, include_all_metadata="0"):
        posts, start = list(posts), int(cursor)
        stop = start + min(int(limit), 15)
        shown = include_all_metadata in ("1", True)
        page = [
            {"ts": p.ts, **({"metadata": p.metadata} if shown else {})} for p in posts[start:stop]
        ]
        next_cursor = str(stop) if stop < len(posts) else ""
        return {"messages": page, "response_metadata": {"next_cursor": next_cursor}}

    def views_open(self, trigger_id, view):
        if time.monotonic() - self.triggers.pop(trigger_id, -1e9) > 3:
            raise SlackError("expired_trigger_id")
        block_kit.check_view(view)
        self.modals[trigger_id] = {"id": f"V{self.new_ts()}", **view}
        return {"view": self.modals[trigger_id]}

    def views_publish(self, user_id, view):
        self._refuse_charts(view["blocks"], "invalid_arguments")
        block_kit.check_view(view)
        self.homes[user_id] = view
        return {}
