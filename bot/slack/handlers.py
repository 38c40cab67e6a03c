"""How a feature plugs into Slack. It decorates its functions with the registries at the bottom."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from bot.core.game import Bot, Game
from bot.core.jobs import Command, Step
from bot.core.notices import Notice
from bot.core.outbox import SlackJob
from bot.core.outcomes import Outcome, shown_in
from bot.core.permissions import GONE, Refusal, on_offer, require_correctable
from bot.core.results import Result
from bot.slack.api import Api
from bot.slack.markup import Json
from classifier.text_files import tidy
from storage.messages import Message
from storage.queues import Job

IN_OUR_DM = "I'll answer in our direct messages."


@dataclass(frozen=True)
class Response:
    """What a button, form or subcommand asks to have done."""

    command: Command | None = None
    """It is committed to the inbox before Slack is answered."""
    view: Json | None = None
    """A modal to open, or to show in place of the one that is open."""
    whisper: str = ""
    """Plain text for the person alone, in the channel where they pressed the button."""
    reply: Json | None = None
    """The ephemeral answer to a subcommand. A button's takes the place of that answer."""
    redraws: bool = False
    """Whether the message that holds the button is then drawn again."""


def number(text: str) -> int:
    """An id that has been to Slack and back."""
    if not text.isdecimal() or len(text) > 18:
        raise Refusal(GONE)
    return int(text)


def game_called(bot: Bot, name: str) -> Game:
    """From a button or a form. One that names no game means the default."""
    return on_offer(bot.game_named(name) if name.strip("-") else bot.default_game)


def readable_outcome(bot: Bot, user: str, submission_id: int) -> Outcome:
    on_offer(bot.game_of_submission(submission_id))
    outcome = shown_in(bot, user, submission_id)
    if outcome is None or not outcome.readable:
        raise Refusal(GONE)
    return outcome


@dataclass(frozen=True)
class Press:
    user: str
    button: str
    value: str
    view: Json
    """The modal or Home tab that holds the button, or nothing."""

    @property
    def id(self) -> int:
        """The number that its value begins with."""
        return number(self.parts[0])

    @property
    def parts(self) -> list[str]:
        return self.value.split(" ")


class Typed(NamedTuple):
    """A use of the slash command."""

    user: str
    channel: str
    words: str
    """Plain, in lower case and with single spaces."""
    payload: Json
    bot_user: str
    game: Game
    """The one that it named, which is then not among its `words`, or else the default."""


class SubmittedForm:
    def __init__(self, user: str, view: Json) -> None:
        self.user = user
        self.source = f"form:{view['id']}"
        self.subject: list[str] = view.get("private_metadata", "").split(" ")
        self.blocks = {block.get("block_id"): block for block in view.get("blocks", [])}
        self._values: Json = view["state"]["values"]
        self.fields = list(self._values)

    @property
    def id(self) -> int:
        """The number that its subject begins with."""
        return number(self.subject[0])

    def _state(self, field: str) -> Json:
        return next(iter(self._values.get(field, {}).values()), {})

    def __getitem__(self, field: str) -> str:
        """What was typed or chosen, or nothing."""
        state = self._state(field)
        chosen = (state.get("selected_option") or {}).get("value")
        return tidy(chosen or state.get("value") or state.get("selected_conversation") or "")

    def ticked(self, field: str) -> list[str]:
        return [option["value"] for option in self._state(field).get("selected_options") or []]

    def changes(self) -> dict[str, str]:
        """The fields that hold something other than what they were opened with."""
        return {f: self[f] for f in self.fields if self[f] not in ("", self._initial(f))}

    def _initial(self, field: str) -> str:
        element = self.blocks.get(field, {}).get("element", {})
        return str(element.get("initial_option", {}).get("value", ""))


class FieldError(Exception):
    def __init__(
        self, field: str, problem: str = "That answer has changed. Close this and open it again."
    ) -> None:
        super().__init__(problem)
        self.field = field


def facet_named(bot: Bot, name: str, results: list[Result], field: str) -> tuple[Result, str]:
    """From a name such as "12.light", if it can still be corrected. An error shows at `field`."""
    id, _, facet = name.partition(".")
    for result in results:
        if id == str(result.answer_id) and facet in result.scene.facets:
            require_correctable(bot, result.answer_id)
            return result, facet
    raise FieldError(field)


class ResultButton(NamedTuple):
    """A button under a result, whose value is the submission's id."""

    place: int
    label: str
    id: str


Key = TypeVar("Key")
Handler = TypeVar("Handler")


class Registry(dict[Key, Handler]):
    """A table of handlers, which is also the decorator that adds to it."""

    def __call__(self, *keys: Key) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.update(dict.fromkeys(keys, handler))
            return handler

        return register


on_button = Registry[str, Callable[[Bot, Press], Response]]()
on_form = Registry[str, Callable[[Bot, SubmittedForm], Response]]()
on_subcommand = Registry[str, Callable[[Bot, Typed], Response | None]]()
"""By the words after the command. "round *" takes more words, and "*" takes whatever is left."""
on_event = Registry[str, Callable[[Bot, Json, str], None]]()
"""Given the event or shortcut, and the bot's own user id. It runs before the ack."""
on_slack_job = Registry[type[SlackJob], Callable[[Bot, Api, Any, Job], Step | None]]()

draws = Registry[type[Notice], Callable[[Game, Any, Message], Json | None]]()
"""A notice's message, from the store as it is when that is sent. None if what it showed is gone."""
under_a_result = Registry[ResultButton, Callable[[Game, Outcome], bool]]()
"""Whether the button is offered."""
on_home = Registry[int, Callable[[Bot, str], list[Json]]]()
"""By its place on the Home tab, a part of that tab for a user."""
