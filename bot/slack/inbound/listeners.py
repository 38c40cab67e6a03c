"""Connects the bot to Bolt. Nothing is acknowledged until it is committed."""

import logging
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from slack_bolt import Ack, App, BoltContext, BoltResponse, Respond

from bot.jobs import Later, commands, describe, notices
from bot.jobs.outbox import Outbox
from bot.reports.refusals import Refusal
from bot.slack.client.api import Api, Refused
from bot.slack.inbound.buttons import Buttons, Press
from bot.slack.inbound.events import EVENTS, Events, submit
from bot.slack.inbound.responses import Response
from bot.slack.inbound.slash import Slash
from bot.slack.inbound.submitted_forms import FieldError, Forms, ShowAgain, SubmittedForm
from bot.slack.markup import Json, clip, from_markup
from bot.slack.outbound.fallback import send_or_simplify
from bot.slack.views import blocks, forms
from bot.slack.views.names import COMMAND, SHORTCUT, Button, Form
from bot.slack.views.refusals import CANNOT_SAVE, WORDS
from storage.connection import StoreError
from storage.store import Store

log = logging.getLogger("bear_test")

_ECHOED_BACK = 3000


@dataclass
class Listeners:
    store: Store
    outbox: Outbox
    api: Api
    events: Events
    slash: Slash
    buttons: Buttons
    forms: Forms
    _stopped: threading.Event = field(default_factory=threading.Event)

    def register(self, app: App) -> None:
        # Bolt cannot remove a listener, so after `stop` these match nothing.
        running: list[Callable[..., bool]] = [lambda: not self._stopped.is_set()]
        app.command(COMMAND, matchers=running)(self._on_command)
        shortcut = {"type": "message_action", "callback_id": SHORTCUT}
        app.shortcut(dict(shortcut), matchers=running)(self._on_shortcut)
        app.action(re.compile(f"^({'|'.join(Button)})(:|$)"), matchers=running)(self._on_button)
        app.view(re.compile(f"^({'|'.join(Form)})$"), matchers=running)(self._on_form)
        first_request, unclaimed = threading.Lock(), list(EVENTS)

        @app.use
        def commit_event(
            body: Json, context: BoltContext, next: Callable[[], None]
        ) -> BoltResponse | None:
            """Bolt acks before a listener runs, so only middleware can hold the ack back."""
            # Bolt runs only the first listener that matches, and acks only if one does. Adding
            # these now puts them behind all of the host's.
            with first_request:
                while unclaimed:
                    app.event(unclaimed.pop(), matchers=running)(lambda: None)
            if not self._stopped.is_set() and not self._commit(body, context.bot_user_id or ""):
                return BoltResponse(status=503, body="The store is unavailable.")
            next()
            return None

    def stop(self) -> None:
        self._stopped.set()

    def _commit(self, body: Json, bot_user: str) -> bool:
        try:
            self.events.admit(body.get("event") or {}, bot_user)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            # It would be just as malformed on every retry.
            log.warning("event %s is malformed: %s", body.get("event_id"), describe(error))
        except StoreError as error:
            log.error("event %s not acknowledged: %s", body.get("event_id"), error)
            return False
        return True

    def _on_command(self, ack: Ack, command: Json, context: BoltContext) -> None:
        if not command.get("text", "").strip():
            ack()
            form = forms.test_form(self.slash.reports.installation)
            self._show(command["user_id"], command, form)
            return
        try:
            reply, wanted = self.slash.answer(command, context.bot_user_id or "")
            if wanted:
                submit(self.store, wanted)
            ack(**reply)
        except Refusal as refusal:
            ack(text=WORDS[refusal.why])
        except StoreError as error:
            log.error("command refused: %s", error)
            typed = blocks.plain_section(clip(from_markup(command["text"]), _ECHOED_BACK))
            ack(text=CANNOT_SAVE, blocks=[blocks.section(f"{CANNOT_SAVE} You sent:"), typed])

    def _on_shortcut(self, ack: Ack, body: Json, context: BoltContext) -> None:
        user, bot_user = body["user"]["id"], context.bot_user_id or ""
        source = f"{body['channel']['id']}:{body['message_ts']}/{body['trigger_id']}"
        try:
            submit(self.store, commands.ReadMessage(user, source, body["message"], bot_user, user))
            ack()
        except StoreError as error:
            log.error("shortcut refused: %s", error)
            ack()
            self._show(user, body, blocks.notice(CANNOT_SAVE))

    def _on_button(self, ack: Ack, body: Json, action: Json, respond: Respond) -> None:
        user = body["user"]["id"]
        value = action.get("value") or (action.get("selected_option") or {}).get("value", "")
        handler = self.buttons.handlers()[Button(action["action_id"].partition(":")[0])]
        try:
            response = handler(Press(user, value, body.get("view") or {}))
            if response.command:
                submit(self.store, response.command)
        except Refusal as refusal:
            response = Response(view=blocks.notice(WORDS[refusal.why]))
        except StoreError as error:
            log.error("button refused: %s", error)
            response = Response(view=blocks.notice(CANNOT_SAVE))
        ack()
        if response.view:
            self._show(user, body, response.view)
        if response.whisper:
            self._whisper(user, body, response.whisper)
        if response.replacement and body.get("response_url"):
            respond(**response.replacement, replace_original=True)

    def _on_form(self, ack: Ack, body: Json, view: Json) -> None:
        form = SubmittedForm(view)
        try:
            if command := self.forms.handlers()[Form(view["callback_id"])](
                body["user"]["id"], form
            ):
                submit(self.store, command)
            ack()
        except Refusal as refusal:
            ack(response_action="update", view=blocks.notice(WORDS[refusal.why]))
        except ShowAgain as again:
            ack(response_action="update", view=again.view)
        except FieldError as error:
            ack(response_action="errors", errors={error.field: str(error)})
        except StoreError as error:
            log.error("form refused: %s", error)
            ack(response_action="errors", errors={form.first_field: CANNOT_SAVE})

    def _show(self, user: str, body: Json, view: Json) -> None:
        """A trigger lasts three seconds, so this cannot wait in the outbox."""
        open_view = body.get("view") or {}
        if open_view.get("type") == "modal":
            method, where = "views.update", {"view_id": open_view["id"]}
        else:
            method, where = "views.open", {"trigger_id": body["trigger_id"]}
        try:
            send_or_simplify(lambda shown: self.api.call(method, view=shown, **where), view)
        except (Later, Refused) as error:
            log.warning("a form did not open: %s", error)
            with suppress(StoreError), self.store.transaction():
                self.outbox.post(notices.FormDidNotOpen(), user)

    def _whisper(self, user: str, body: Json, text: str) -> None:
        channel = (body.get("channel") or {}).get("id", "")
        if channel and not channel.startswith("D"):
            message = body.get("message") or {}
            in_thread = message.get("thread_ts") not in (None, message.get("ts"))
            thread_ts = message["thread_ts"] if in_thread else None
            # It is only a courtesy, and is not worth a retry.
            with suppress(Later, Refused):
                self.api.call(
                    "chat.postEphemeral", channel=channel, user=user, text=text, thread_ts=thread_ts
                )
