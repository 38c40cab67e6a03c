"""What several of a round's messages are made of."""

from collections.abc import Iterable
from datetime import UTC, datetime

from bot.core.game import Bot
from bot.core.permissions import existing
from bot.core.wording import listed
from bot.features.rounds.actions import HostMove
from bot.slack import blocks
from bot.slack.markup import Json
from storage.messages import Message
from storage.rounds import Round

HOST = "bear_host"
QUOTE_SHOWN = 500


def round_of(bot: Bot, message: Message) -> Round:
    return existing(bot.store.rounds.get(message.round_id))


def host_button(label: str, move: HostMove, round: Round) -> Json:
    return blocks.button(label, f"{HOST}:{move}", f"{move} {round.id}")


def when(seconds: float, form: str = "{date_long_pretty} at {time}") -> str:
    return blocks.date(seconds, form, f"{datetime.fromtimestamp(seconds, UTC):%a %d %b, %H:%M} UTC")


def mentions(users: Iterable[str]) -> str:
    return listed([f"<@{user}>" for user in users])
