"""Connects buttons and forms to Bolt."""

import logging
from collections.abc import Callable

from slack_bolt import Ack, App

from bot.core import Core
from bot.jobs import Later
from bot.slack.actor import Actor, FieldError, Refusal
from bot.slack.buttons import BUTTONS
from bot.slack.client.api import Api, Refused
from bot.slack.markup import Json
from bot.slack.submitted_forms import FORMS, SubmittedForm
from bot.slack.views import blocks
from storage.connection import StoreError

log = logging.getLogger("bear_test")

CANNOT_SAVE = "I can't save anything just now. Please try again in a minute."


def register(app: App, core: Core, api: Api) -> None:
    def on_button(ack: Ack, body: Json, action: Json) -> None:
        value = action.get("value") or (action.get("selected_option") or {}).get("value", "")
        try:
            with core.store.transaction():
                view = BUTTONS[action["action_id"]](Actor(core, body["user"]["id"]), value)
        except Refusal as refusal:
            view = blocks.notice(str(refusal))
        except StoreError as error:
            log.error("button refused: %s", error)
            view = blocks.notice(CANNOT_SAVE)
        ack()
        if view:
            open_view(api, body, view)

    def on_form(ack: Ack, body: Json, view: Json) -> None:
        form = SubmittedForm(view)
        try:
            with core.store.transaction():
                FORMS[view["callback_id"]](Actor(core, body["user"]["id"]), form)
            ack()
        except Refusal as refusal:
            ack(response_action="update", view=blocks.notice(str(refusal)))
        except FieldError as error:
            ack(response_action="errors", errors={error.field: str(error)})
        except StoreError as error:
            log.error("form refused: %s", error)
            ack(response_action="errors", errors={form.first_field: CANNOT_SAVE})

    listener: Callable[..., None]
    for names, attach, listener in ((BUTTONS, app.action, on_button), (FORMS, app.view, on_form)):
        for name in names:
            attach(str(name))(listener)


def open_view(api: Api, body: Json, view: Json) -> None:
    """A trigger lasts three seconds, so this cannot wait in the outbox."""
    try:
        api.call("views.open", trigger_id=body["trigger_id"], view=view)
    except (Later, Refused) as error:
        log.warning("a form did not open: %s", error)
