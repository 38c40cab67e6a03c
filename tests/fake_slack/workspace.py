"""What people do in the workspace, and what they see."""

import json
import math
import time
from pathlib import Path

from tests.fake_slack import block_kit, ids
from tests.fake_slack.server import Fault, Wire
from tests.fake_slack.web_api import MANIFEST, Posted
from tests.waiting import wait_for

PAYLOADS = Path(__file__).parents[1] / "payloads"


def payload(number):
    return json.loads(next(PAYLOADS.glob(f"{number:02d}_*.json")).read_text())


def escaped(text):
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def forward_of(text, author=ids.OTTO, **more):
    flags = {"is_share": True, "is_msg_unfurl": True}
    return {**flags, "author_id": author, "text": escaped(text), **more}


def content_of(surface):
    return getattr(surface, "content", surface)


def buttons_of(surface):
    items = block_kit.objects_in(content_of(surface))
    return [item["text"]["text"] for item in items if item.get("type") == "button"]


def text_of(view):
    return "\n".join([view.get("text", ""), *block_kit.texts_in(view.get("blocks"))])


class Workspace:
    def __init__(self):
        self.wire = Wire()
        self.api = self.wire.api
        self.deliver = self.deliver_by_socket
        """Hands the bot a body, and returns the payload of its ack."""

    @property
    def environment(self):
        tokens = {"SLACK_BOT_TOKEN": ids.BOT_TOKEN, "SLACK_APP_TOKEN": ids.APP_TOKEN}
        return {**tokens, "SLACK_API_URL": f"{self.wire.origin}/api/"}

    def deliver_by_socket(self, body):
        envelope = self.wire.send(body)
        return wait_for(lambda: self.wire.acks.get(envelope))[1]

    def fail(self, *args, **kwargs):
        self.wire.faults.append(fault := Fault(*args, **kwargs))
        return fault

    def refuse(self, method, code, channel=None):
        """The method answers with this error, in one channel or in all, until `lift()`."""
        return self.fail(
            method, code, math.inf, when=lambda given: channel in (None, given.get("channel"))
        )

    def remove_file(self, id):
        """As an admin or a retention rule does. The bot is not told."""
        with self.api.lock:
            del (self.api.uploads if id in self.api.uploads else self.api.files)[id]

    def calls(self, method):
        return [call for call in self.wire.calls if call.method == method]

    def posts(self, channel=None):
        channel = ids.dm(channel) if channel and ids.is_user(channel) else channel
        with self.api.lock:
            return [post for post in self.api.posts.values() if channel in (None, post.channel)]

    def event(self, **event):
        name = event["type"]
        if name == "message":
            name += ".im" if event["channel_type"] == "im" else ".channels"
        assert name in MANIFEST["settings"]["event_subscriptions"]["bot_events"]
        event.setdefault("event_ts", event.get("ts") or self.api.new_ts())
        where = {"team_id": ids.TEAM, "enterprise_id": self.api.enterprise}
        authorization = {**where, "user_id": ids.BOT_USER, "is_bot": True}
        envelope = {"type": "event_callback", **where, "authorizations": [authorization]}
        self.deliver({**envelope, "event_id": f"Ev{self.api.new_ts()}", "event": event})
        return event

    def _message(self, channel, **fields):
        kind = "im" if channel[0] == "D" else "channel"
        where = {"channel": channel, "channel_type": kind, "ts": self.api.new_ts()}
        return self.event(type="message", **where, **fields)

    def say(self, user, text, channel=None, **more):
        """The text is in Slack's markup. With no channel, it goes to the bot's DM."""
        author = {"user": user, "team": ids.team_of(user)}
        return self._message(channel or ids.dm(user), text=text, **(author | more))

    def forward(self, user, text, channel=None, author=ids.OTTO):
        return self.say(user, "", channel, attachments=[forward_of(text, author)])

    def edit(self, message, text, **more):
        new = {
            **message,
            **more,
            "text": text,
            "edited": {"user": message["user"], "ts": self.api.new_ts()},
        }
        changes = {"message": new, "previous_message": message}
        return self._message(message["channel"], subtype="message_changed", **changes)

    def delete(self, message):
        gone = {"deleted_ts": message["ts"], "previous_message": message}
        return self._message(message["channel"], subtype="message_deleted", **gone)

    def upload(self, data, **more):
        id = more.get("id", f"F{len(self.api.files)}")
        file = {"id": id, "mode": "hosted", "mimetype": "text/plain", "size": len(data)}
        file |= {"url_private_download": f"{self.wire.origin}/files/{id}", **more}
        self.api.files[id] = (file, data)
        return file

    def react(self, user, post, emoji, standing=True, delivered=True):
        with self.api.lock:
            users = post.reactions.setdefault(emoji, [])
            users[:] = [other for other in users if other != user] + [user] * standing
        item = {"type": "message", "channel": post.channel, "ts": post.ts}
        kind = "reaction_added" if standing else "reaction_removed"
        event = {"type": kind, "user": user, "reaction": emoji, "item": item}
        return self.event(**event, item_user=ids.BOT_USER) if delivered else event

    def unreact(self, user, post, emoji, delivered=True):
        return self.react(user, post, emoji, False, delivered)

    def open_home(self, user):
        self.api.homes.pop(user, None)
        self.event(type="app_home_opened", user=user, channel=ids.dm(user), tab="home")
        return wait_for(lambda: self.api.homes.get(user))

    def read_home(self, user):
        """All the text on their Home tab, and in each result that it opens."""
        home = self.open_home(user)
        buttons = [x for x in block_kit.objects_in(home) if x.get("action_id") == "bear_read_again"]
        results = [self.act(user, x["action_id"], home, value=x["value"]).modal() for x in buttons]
        return "\n".join(map(text_of, [home, *results]))

    def _interact(self, body):
        trigger = self.api.new_ts()
        self.api.triggers[trigger] = time.monotonic()
        self._trigger, self._calls_before = trigger, len(self.wire.calls)
        self._open_view = body.get("view", {}) if body.get("type") == "block_actions" else {}
        return self.deliver({**body, **self._organisation(body), "trigger_id": trigger})

    def _organisation(self, body):
        if not (id := self.api.enterprise):
            return {}
        return {"enterprise_id": id} if "command" in body else {"enterprise": {"id": id}}

    def modal(self):
        """The one that the last command or button opened, or put in place of its own."""
        if self._open_view.get("type") != "modal":
            return wait_for(lambda: self.api.modals.get(self._trigger))
        later = slice(self._calls_before, None)
        update = wait_for(lambda: [c for c in self.wire.calls[later] if c.method == "views.update"])
        return {"id": self._open_view["id"], **update[-1].arguments["view"]}

    def command(self, user, text="", channel=ids.BEARS):
        """Returns what only the sender sees."""
        response = self._interact(
            {**payload(15), "user_id": user, "channel_id": channel, "text": escaped(text)}
        )
        block_kit.check_blocks(response.get("blocks", []), "message")
        assert response.get("response_type") != "in_channel"
        return response

    def shortcut(self, user, message, channel=ids.BEARS):
        """Choose "Read as a Bear Test" on a message."""
        ts = self.api.new_ts()
        on = {"channel": {"id": channel}, "message_ts": ts, "message": {**message, "ts": ts}}
        self._interact({**payload(16), **_by(user), **on})

    def press(self, user, surface, label):
        """Press a button, or choose from a menu, on a message or a view."""
        for item in block_kit.objects_in(content_of(surface)):
            if item.get("type") == "button" and item["text"]["text"] == label:
                return self.act(user, item["action_id"], surface, value=item.get("value"))
            is_a_menu = item.get("type") in ("static_select", "overflow")
            for option in block_kit.options_of(item) if is_a_menu else ():
                if option["text"]["text"] == label:
                    return self.act(user, item["action_id"], surface, selected_option=option)
        raise AssertionError(f"Nothing to press is labelled {label!r}.")

    def act(self, user, action_id, surface=None, **action):
        actions = [{"action_id": action_id, "block_id": "b", **action}]
        where = self._on(user, surface)
        self._interact({"type": "block_actions", **_by(user), **where, "actions": actions})
        return self

    def _on(self, user, surface):
        """What Slack says of where a button was."""
        if isinstance(surface, Posted):
            message = {"ts": surface.ts, "thread_ts": surface.thread_ts}
            url = self.wire.response_urls.new(user, surface)
            return {"channel": {"id": surface.channel}, "message": message, "response_url": url}
        if surface and "type" in surface:
            return {"view": surface}
        return {"response_url": self.wire.response_urls.new(user, None)}

    def tick(self, user, view, filled):
        """Tick boxes in a form that reports each change. Returns the form as it is then."""
        block = next(b for b in view["blocks"] if b.get("dispatch_action"))
        return self.act(user, block["element"]["action_id"], _filled_in(view, filled)).modal()

    def correct(self, user, reply, scene):
        """Open the correction form for one scene of several."""
        return self.press(user, self.press(user, reply, "Correct").modal(), scene).modal()

    def submit(self, user, view, filled=()):
        """Fields are found by id or the start of their label, and options by a part of theirs."""
        sent = _filled_in(view, filled)
        response = self._interact({"type": "view_submission", **_by(user), "view": sent})
        assert set(response.get("errors", ())) <= set(sent["state"]["values"])
        return response


def _filled_in(view, filled):
    inputs = [block for block in view["blocks"] if block["type"] == "input"]
    given = {}
    for label, value in dict(filled).items():
        (block,) = [
            b for b in inputs if b["block_id"] == label or b["label"]["text"].startswith(label)
        ]
        given[block["block_id"]] = value
    values = {b["block_id"]: _state(b, given.get(b["block_id"])) for b in inputs}
    return {**view, "state": {"values": values}}


def _by(user):
    return {"user": {"id": user, "team_id": ids.team_of(user)}, "team": {"id": ids.TEAM}}


def _state(block, value):
    element = block["element"]
    assert value or block["optional"], f"{block['label']['text']} must be filled in."
    if element["type"] == "static_select":
        matching = (
            option
            for option in block_kit.options_of(element)
            if value and (value in option["text"]["text"] or value == option["value"])
        )
        state = {"selected_option": next(matching) if value else element.get("initial_option")}
    elif element["type"] == "checkboxes":
        ticked = [o for o in element["options"] if o["text"]["text"].startswith(tuple(value or ()))]
        state = {
            "selected_options": element.get("initial_options", []) if value is None else ticked
        }
    elif element["type"] == "conversations_select":
        state = {"selected_conversation": value}
    else:
        state = {"value": element.get("initial_value") if value is None else value or None}
    return {element["action_id"]: {"type": element["type"], **state}}
