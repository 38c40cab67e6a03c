"""Connects the features' handlers to Bolt. Nothing is acknowledged until it is committed."""

import logging
import re
import threading
from collections.abc import Callable
from contextlib import suppress

from slack_bolt import Ack, App, BoltContext, BoltResponse

from bot.core import outbox
from bot.core.game import Bot, Game
from bot.core.jobs import RetryLater, describe, enqueue
from bot.core.permissions import Refusal, on_offer
from bot.core.which_game import without_its_name
from bot.slack import blocks
from bot.slack.api import Api, Refused
from bot.slack.handlers import (
    FieldError,
    Press,
    Response,
    SubmittedForm,
    Typed,
    on_button,
    on_event,
    on_form,
    on_subcommand,
)
from bot.slack.markup import Json, clip, escape, from_markup
from bot.slack.names import COMMAND, SHORTCUT
from bot.slack.simplifying import send_or_simplify
from storage.store_file import StoreError

log = logging.getLogger("bear_test")

_CANNOT_SAVE = "I can't save anything just now. Please try again in a minute."
_ECHOED_BACK = 3000
_LONGEST_SUBCOMMAND = 50


class Listeners:
    def __init__(self, app: App, bot: Bot, api: Api) -> None:
        self._bot, self._api = bot, api
        self._is_running = True
        # Bolt cannot remove a listener, so after `stop` these match nothing.
        running: list[Callable[..., bool]] = [lambda: self._is_running]
        shortcut = {"type": "message_action", "callback_id": SHORTCUT}
        app.command(COMMAND, matchers=running)(self._on_command)
        app.shortcut(dict(shortcut), matchers=running)(self._on_shortcut)
        app.action(re.compile(f"^({'|'.join(on_button)})(:|$)"), matchers=running)(self._on_button)
        app.view(re.compile(f"^({'|'.join(on_form)})$"), matchers=running)(self._on_form)
        first_request, unclaimed = threading.Lock(), [x for x in on_event if x != SHORTCUT]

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
            if self._is_running and not self._commit(body, context.bot_user_id or ""):
                return BoltResponse(status=503, body="The store is unavailable.")
            next()
            return None

    def stop(self) -> None:
        self._is_running = False

    def _commit(self, body: Json, bot_user: str) -> bool:
        try:
            event = body.get("event") or {}
            if handler := on_event.get(event.get("type", "")):
                handler(self._bot, event, bot_user)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            # It would be just as malformed on every retry.
            log.warning("event %s is malformed: %s", body.get("event_id"), describe(error))
        except StoreError as error:
            log.error("event %s not acknowledged: %s", body.get("event_id"), error)
            return False
        return True

    def _committed(self, response: Response) -> Response:
        if response.command:
            enqueue(self._bot, response.command)
        return response

    def _on_command(self, ack: Ack, command: Json, context: BoltContext) -> None:
        text = from_markup(command.get("text", ""))
        words, game = self._without_its_game(" ".join(text.casefold().split()))
        bot_user = context.bot_user_id or ""
        typed = Typed(command["user_id"], command["channel_id"], words, command, bot_user, game)
        try:
            on_offer(game)
            response = self._committed(self._subcommand(typed))
        except Refusal as refusal:
            response = Response(reply={"text": str(refusal)})
        except StoreError as error:
            log.error("command refused: %s", error)
            echo = blocks.plain_section(clip(text, _ECHOED_BACK))
            body = [blocks.section(f"{_CANNOT_SAVE} You sent:"), echo]
            response = Response(reply=blocks.message(_CANNOT_SAVE, body))
        ack(**response.reply or {})
        if response.view:
            self._show(typed.user, command, response.view)

    def _without_its_game(self, words: str) -> tuple[str, Game]:
        """A game is named alone or beside a subcommand, as in "walk cube" or "round cube 4pm"."""
        named = [game for game in self._bot.games.values() if game.name]
        for game in named if len(words) <= _LONGEST_SUBCOMMAND else ():
            rest = without_its_name(game, words)
            first, _, more = rest.partition(" ")
            # So "forget cube yes" is not taken for "forget yes", which would erase every game.
            if rest != words and (f"{first} *" if more else first) in on_subcommand:
                return rest, game
        return words, self._bot.default_game

    def _subcommand(self, typed: Typed) -> Response:
        is_short = len(typed.words) <= _LONGEST_SUBCOMMAND
        names = [typed.words, f"{typed.words.partition(' ')[0]} *"] if is_short else []
        for name in [*names, "*"]:
            if name in on_subcommand and (response := on_subcommand[name](self._bot, typed)):
                return response
        return Response()

    def _on_shortcut(self, ack: Ack, body: Json, context: BoltContext) -> None:
        try:
            on_event[SHORTCUT](self._bot, body, context.bot_user_id or "")
            ack()
        except StoreError as error:
            log.error("shortcut refused: %s", error)
            ack()
            self._show(body["user"]["id"], body, blocks.notice(_CANNOT_SAVE))

    def _on_button(self, ack: Ack, body: Json, action: Json) -> None:
        value = action.get("value") or (action.get("selected_option") or {}).get("value", "")
        # Buttons that stand side by side have a colon and a suffix, as each needs its own id.
        button = action["action_id"].partition(":")[0]
        channel, url = (body.get("channel") or {}).get("id", ""), body.get("response_url", "")
        message = body.get("message") or {}
        if ts := message.get("ts"):
            self._api.response_urls.keep(channel, ts, url)
        press = Press(body["user"]["id"], button, value, body.get("view") or {})
        try:
            response = self._committed(on_button[button](self._bot, press))
            if response.redraws and ts:
                enqueue(self._bot, outbox.RedrawPressed(press.user, channel, ts))
        except Refusal as refusal:
            response = Response(view=blocks.notice(str(refusal)))
        except StoreError as error:
            log.error("button refused: %s", error)
            response = Response(view=blocks.notice(_CANNOT_SAVE))
        ack()
        if response.view:
            self._show(press.user, body, response.view)
        if response.whisper and message and not channel.startswith("D"):
            self._whisper(url, message, response.whisper)
        if response.reply:
            self._api.response_urls.send(url, {**response.reply, "replace_original": True})

    def _on_form(self, ack: Ack, body: Json, view: Json) -> None:
        form = SubmittedForm(body["user"]["id"], view)
        try:
            response = self._committed(on_form[view["callback_id"]](self._bot, form))
            if response.view:
                ack(response_action="update", view=response.view)
            else:
                ack()
        except Refusal as refusal:
            ack(response_action="update", view=blocks.notice(str(refusal)))
        except FieldError as error:
            ack(response_action="errors", errors={error.field: str(error)})
        except StoreError as error:
            log.error("form refused: %s", error)
            ack(response_action="errors", errors=dict.fromkeys(form.fields[:1], _CANNOT_SAVE))

    def _show(self, user: str, body: Json, view: Json) -> None:
        """A trigger lasts three seconds, so this cannot wait in the outbox."""
        open_view = body.get("view") or {}
        if open_view.get("type") == "modal":
            method, where = "views.update", {"view_id": open_view["id"]}
        else:
            method, where = "views.open", {"trigger_id": body["trigger_id"]}
        try:
            send_or_simplify(self._bot, self._api, method, view, **where)
        except (RetryLater, Refused) as error:
            log.warning("a form did not open: %s", error)
            sorry = "Sorry, Slack would not open that form. Please try again."
            with suppress(StoreError), self._bot.store.transaction():
                outbox.tell(self._bot, user, sorry)

    def _whisper(self, url: str, message: Json, text: str) -> None:
        """It is only a courtesy, and is not worth a retry."""
        content = blocks.message(escape(text), [blocks.plain_section(text)])
        content |= {"response_type": "ephemeral", "replace_original": False}
        if message.get("thread_ts") not in (None, message.get("ts")):
            content["thread_ts"] = message["thread_ts"]
        self._api.response_urls.send(url, content)
