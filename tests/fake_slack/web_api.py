"""The Web API: channels, messages and reactions, behind the manifest's scopes."""

import json
import threading
import time
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import yaml

from tests.fake_slack import block_kit, ids

MANIFEST = yaml.safe_load((Path(__file__).parents[2] / "manifest.yml").read_text())
_SCOPES = {
    "chat.post": "chat:write",
    "chat.update": "chat:write",
    "chat.delete": "chat:write",
    "reactions.add": "reactions:write",
    "reactions.get": "reactions:read",
    "users.info": "users:read",
    "files.info": "files:read",
    "files.getUploadURLExternal": "files:write",
    "files.completeUploadExternal": "files:write",
    "files.delete": "files:write",
    "conversations.open": "im:write",
}


class SlackError(Exception):
    """A refusal that a correct bot can meet, unlike a violation."""

    def __init__(self, code, **details):
        super().__init__(code)
        self.details = details


def _reason(message):
    return {"response_metadata": {"messages": [message]}}


@dataclass
class Ephemeral:
    channel: str
    user: str
    text: str
    blocks: list
    thread_ts: str | None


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
    def files(self):
        """The ids of the pictures that it shows."""
        return block_kit.files_in(self.content["blocks"])

    @property
    def headers(self):
        """The scenes that it shows. A type's header starts with an emoji, and is left out."""
        titles = [b["text"]["text"] for b in self.content["blocks"] if b["type"] == "header"]
        return [title.split(":")[0] for title in titles if not title.startswith(":")]


class WebApi:
    def __init__(self):
        self.lock = threading.RLock()
        self.scopes = set(MANIFEST["oauth_config"]["scopes"]["bot"])
        self.channels = {ids.BEARS, ids.REVIEW}
        """Those that the bot is in."""
        self.read_only = set()
        """Channels that take no posts."""
        self.without_file_sharing = set()
        """Slack Connect channels that take no post that shows a file."""
        self.enterprise = None
        """The organisation's id, if the workspace is on Enterprise Grid."""
        self.knows_charts = True
        self.validates_blocks = True
        self.tiers = None
        """Set it to `Tiers()` for Slack's rate limits to apply."""
        self.posts = {}
        self.ephemerals = []
        self.homes = {}
        self.modals = {}
        self.triggers = {}
        self.files = {}
        """What people shared, by id: its description and its bytes."""
        self.uploads = {}
        """The bytes of what the bot uploaded and has not deleted, by id."""
        self.unfinished_uploads = {}
        self.processing_refusals = 0
        """How many more uses of an upload are refused, as if it were still being processed."""
        self.timezones = {}
        """By user, such as "Asia/Tokyo". Everyone else is in UTC."""
        self.display_names = {}
        self.admins = {ids.ADMIN}
        self.violations = []
        self.upload_origin = ""
        self.new_socket_url = None
        self._last_ts = 0

    def new_ts(self):
        with self.lock:
            self._last_ts = max(self._last_ts + 1, time.time_ns() // 1000)
            return f"{self._last_ts // 10**6}.{self._last_ts % 10**6:06d}"

    def call(self, method, token, arguments):
        with self.lock:
            try:
                self._authorise(method, token, arguments)
                self._count(method, arguments.get("channel") or "")
                return {"ok": True, **getattr(self, method.replace(".", "_"))(**arguments)}
            except SlackError as error:
                return {"ok": False, "error": str(error), **error.details}
            except block_kit.Invalid as error:
                self.violations.append(f"{method}: {error.message}")
                code = "invalid_arguments" if method.startswith("views.") else error.code
                return {"ok": False, "error": code, **_reason(error.message)}
            except (KeyError, TypeError, AttributeError) as error:
                self.violations.append(f"{method}: {error!r}")
                return {"ok": False, "error": "invalid_blocks"}

    def _count(self, method, channel):
        channel = ids.dm(channel) if channel and ids.is_user(channel) else channel
        if self.tiers and (seconds := self.tiers.seconds_to_wait(method, channel)):
            raise SlackError("ratelimited", retry_after=seconds)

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

    def content(self, text, blocks):
        if len(text) > 4000:
            raise block_kit.Invalid("text is too long", "msg_too_long")
        self._refuse_charts(blocks, "invalid_blocks")
        block_kit.check_blocks(blocks, "message")
        self._refuse_unready_files(blocks, "invalid_blocks")
        return {"text": text, "blocks": blocks}

    def _refuse_charts(self, blocks, code):
        if not self.knows_charts and any(block["type"].startswith("data_") for block in blocks):
            raise SlackError(code, **_reason("[ERROR] unsupported type [json-pointer:/blocks]"))

    def _refuse_unready_files(self, blocks, code):
        for index, block in enumerate(blocks):
            files = block_kit.files_in(block)
            reason = _reason(f"[ERROR] invalid slack file [json-pointer:/blocks/{index}]")
            if any(file not in self.uploads for file in files):
                raise SlackError(code, **reason)
            if files and self.processing_refusals > 0:
                self.processing_refusals -= 1
                raise SlackError(code, **reason)

    def _refuse_shared_files(self, channel, blocks):
        if channel in self.without_file_sharing and block_kit.files_in(blocks):
            raise SlackError("slack_connect_file_link_sharing_blocked")

    def _check_view(self, view):
        self._refuse_charts(view["blocks"], "invalid_arguments")
        block_kit.check_view(view)
        self._refuse_unready_files(view["blocks"], "invalid_arguments")

    def auth_test(self):
        bot = {"user_id": ids.BOT_USER, "bot_id": ids.BOT_ID, "user": "bear-test"}
        grid = {"enterprise_id": self.enterprise} if self.enterprise else {}
        return {**bot, **grid, "team_id": ids.TEAM, "team": "Example Den"}

    def apps_connections_open(self):
        return {"url": self.new_socket_url()}

    def chat_postMessage(self, channel, text, blocks=(), thread_ts=None, metadata=None, **unfurl):
        if unfurl != {"unfurl_links": False, "unfurl_media": False}:
            raise block_kit.Invalid("links would unfurl")
        channel = ids.dm(channel) if ids.is_user(channel) else self._joined(channel)
        if channel in self.read_only:
            raise SlackError("restricted_action_read_only_channel")
        self._refuse_shared_files(channel, blocks)
        post = Posted(channel, self.new_ts(), thread_ts, self.content(text, blocks), metadata)
        self.posts[channel, post.ts] = post
        return {"channel": channel, "ts": post.ts}

    def chat_update(self, channel, ts, text, blocks=()):
        post = self._post(channel, ts)
        if len(text.encode()) > 4000:
            raise block_kit.Invalid("text is over 4,000 bytes", "msg_too_long")
        self._refuse_shared_files(channel, blocks)
        post.content = self.content(text, blocks)
        post.updates += 1
        return {"channel": channel, "ts": ts}

    def chat_delete(self, channel, ts):
        del self.posts[self._post(channel, ts).channel, ts]
        return {}

    def chat_postEphemeral(self, channel, user, text, blocks=(), thread_ts=None):
        self.content(text, blocks)
        self.ephemerals.append(Ephemeral(self._joined(channel), user, text, blocks, thread_ts))
        return {"message_ts": self.new_ts()}

    def chat_getPermalink(self, channel, message_ts):
        path = f"archives/{self._joined(channel)}/p{message_ts.replace('.', '')}"
        return {"channel": channel, "permalink": f"https://example-den.slack.com/{path}"}

    def blocks_validate(self, message=None, view=None):
        if not self.validates_blocks:
            raise SlackError("unknown_method")
        if message and not json.loads(message).keys() <= {"blocks", "attachments"}:
            raise SlackError("invalid_arguments")
        try:
            if view:
                self._check_view(json.loads(view))
            else:
                self.content("", json.loads(message)["blocks"])
        except block_kit.Invalid as error:
            errors = [{"message": str(error), "pointer": error.pointer}]
            raise SlackError("invalid_view" if view else "invalid_message", errors=errors) from None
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

    def users_info(self, user, include_locale=None):
        if "NOBODY" in user:
            raise SlackError("user_not_found")
        team = ids.team_of(user)
        zone = self.timezones.get(user, "UTC")
        offset = int(datetime.now(ZoneInfo(zone)).utcoffset().total_seconds())
        # Slack's own system users are not marked as bots.
        info = {"id": user, "team_id": team, "is_bot": user in (ids.OTHER_BOT, ids.BOT_USER)}
        info["is_admin"] = user in self.admins
        info["profile"] = {"display_name": self.display_names.get(user, "")}
        if user[0] == "W":
            enterprise = "E0ELSEWHERE" if user == ids.WILMA else ids.ENTERPRISE
            info["enterprise_user"] = {"id": user, "enterprise_id": enterprise, "teams": [team]}
        return {"user": {**info, "real_name": user[2:].title(), "tz": zone, "tz_offset": offset}}

    def files_info(self, file):
        if file in self.uploads:
            return {"file": {"id": file, "mimetype": "image/png"}}
        if file not in self.files:
            raise SlackError("file_not_found")
        return {"file": self.files[file][0]}

    def files_getUploadURLExternal(self, filename, length):
        id = f"F0UPLOAD{self.new_ts().replace('.', '')}"
        self.unfinished_uploads[id] = None
        return {"file_id": id, "upload_url": f"{self.upload_origin}/upload/{id}"}

    def files_completeUploadExternal(self, files):
        (file,) = json.loads(files)
        if not (data := self.unfinished_uploads.pop(file["id"], None)):
            raise SlackError("file_not_found")
        self.uploads[file["id"]] = data
        return {"files": [file]}

    def files_delete(self, file):
        if self.uploads.pop(file, None) is None:
            raise SlackError("file_deleted" if file.startswith("F0UPLOAD") else "file_not_found")
        return {}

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
        self._check_view(view)
        self.modals[trigger_id] = {"id": f"V{self.new_ts()}", **view}
        return {"view": self.modals[trigger_id]}

    def views_push(self, trigger_id, view):
        return self.views_open(trigger_id, view)

    def views_update(self, view_id, view, hash=None):
        self._check_view(view)
        for trigger_id, modal in self.modals.items():
            if modal["id"] == view_id:
                self.modals[trigger_id] = {"id": view_id, **view}
                return {"view": self.modals[trigger_id]}
        raise SlackError("not_found")

    def views_publish(self, user_id, view):
        self._check_view(view)
        self.homes[user_id] = view
        return {}
