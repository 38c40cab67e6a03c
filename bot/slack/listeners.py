"""Events, the slash command and the shortcut. Nothing is acknowledged until it is committed."""

import logging
import threading
from collections.abc import Callable

from slack_bolt import Ack, App, BoltContext, BoltResponse

from bot import outgoing
from bot.core import Core
from bot.jobs import describe
from bot.slack import commands, inbox
from bot.slack.client.api import Api
from bot.slack.interactions import CANNOT_SAVE, open_view
from bot.slack.markup import Json, clip, from_markup
from bot.slack.views import blocks, forms
from bot.slack.views.names import COMMAND, SHORTCUT
from storage.connection import StoreError

log = logging.getLogger("bear_test")


def register_events(app: App, core: Core) -> None:
    first_request = threading.Lock()
    fallbacks = list(inbox.EVENTS)

    @app.use
    def commit_event(
        body: Json, context: BoltContext, next: Callable[[], None]
    ) -> BoltResponse | None:
        """Bolt acks before a listener runs, so only middleware can hold the ack back."""
        # Bolt runs only the first listener that matches, and acks only if one does. Adding these
        # now puts them behind all of the host's.
        with first_request:
            while fallbacks:
                app.event(fallbacks.pop())(lambda: None)
        try:
            _admit(core, body.get("event") or {}, context.bot_user_id or "")
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            # It would be just as malformed on every retry.
            log.warning("event %s is malformed: %s", body.get("event_id"), describe(error))
        except StoreError as error:
            log.error("event %s not acknowledged: %s", body.get("event_id"), error)
            return BoltResponse(status=503, body="The store is unavailable.")
        next()
        return None


def register_commands(app: App, core: Core, api: Api) -> None:
    @app.command(COMMAND)
    def on_command(ack: Ack, command: Json, context: BoltContext) -> None:
        if not command.get("text", "").strip():
            ack()
            open_view(api, command, forms.test_form(core.questionnaire))
            return
        try:
            ack(**commands.run(core, command, context.bot_user_id or ""))
        except StoreError as error:
            log.error("command refused: %s", error)
            typed = blocks.plain_section(clip(from_markup(command["text"]), 3000))
            ack(text=CANNOT_SAVE, blocks=[blocks.section(f"{CANNOT_SAVE} You sent:"), typed])

    @app.shortcut({"type": "message_action", "callback_id": SHORTCUT})
    def on_shortcut(ack: Ack, body: Json, context: BoltContext) -> None:
        source = f"{body['channel']['id']}:{body['message_ts']}/{body['trigger_id']}"
        try:
            user, bot_user = body["user"]["id"], context.bot_user_id or ""
            inbox.enqueue_private(core, user, source, body["message"], bot_user)
            ack()
        except StoreError as error:
            log.error("shortcut refused: %s", error)
            ack()
            open_view(api, body, blocks.notice(CANNOT_SAVE))


def _admit(core: Core, event: Json, bot_user: str) -> None:
    match event.get("type"):
        case "message" | "app_mention":
            inbox.admit_message(core, event, bot_user)
        case "reaction_added" | "reaction_removed":
            inbox.admit_reaction(core, event, bot_user)
        case "app_home_opened" if event.get("tab") == "home":
            outgoing.publish_home(core, event["user"])
