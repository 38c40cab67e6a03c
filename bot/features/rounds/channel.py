"""What a round shows in its channel, and keeping that true."""

from bot.core import outbox
from bot.core.game import Bot
from bot.core.notices import Notice
from bot.core.outbox import SlackJob
from storage.messages import Message


class Invitation(Notice, frozen=True, tag="invitation"):
    """The round's first message, which names its host and no player."""

    def was_not_posted(self, bot: Bot, message: Message) -> None:
        cancel(bot, message.round_id or 0)


class TeamPortrait(Notice, frozen=True, tag="team_portrait"):
    pass


class Riddle(Notice, frozen=True, tag="riddle"):
    player_id: int


class Scores(Notice, frozen=True, tag="scores"):
    """The round's finish."""


class PaintTeam(SlackJob, frozen=True, tag="paint_team"):
    round_id: int


def round_changed(bot: Bot, id: int, at_once: bool = False) -> None:
    """Without each player's private offer, which shows nothing of the others."""
    delay = 0 if at_once else bot.timings.between_refreshes
    for message in _messages(bot, id):
        outbox.sync(bot, message, delay)
        if TeamPortrait.is_in(message):
            key = f"paint team:{id}"
            outbox.enqueue(bot, PaintTeam(id), key, key=key, delay=delay)


def take_out(bot: Bot, round_id: int, user: str) -> None:
    """What the channel shows of a player must leave it, before any other work."""
    drop_picture(bot, round_id)
    outbox.take_out_of(bot, [x for x in _messages(bot, round_id) if not Invitation.is_in(x)], user)


def drop_picture(bot: Bot, round_id: int) -> None:
    for picture in bot.store.team_pictures.where(round_id=round_id):
        bot.store.team_pictures.delete(round_id=round_id)
        outbox.delete_picture(bot, picture.file_id)


def _messages(bot: Bot, round_id: int) -> list[Message]:
    round = bot.store.rounds.get(round_id)
    return bot.store.messages.standing(round_id=round_id, destination=round and round.channel)


def cancel(bot: Bot, round_id: int, asked_by: str | None = None) -> None:
    """Everything but the invitation is deleted, and that says so."""
    bot.store.rounds.update(round_id, closed=True, cancelled=True)
    bot.store.players.delete(round_id=round_id)
    bot.store.scores.delete(round_id=round_id)
    drop_picture(bot, round_id)
    for message in reversed(bot.store.messages.standing(round_id=round_id)):
        if Invitation.is_in(message) and message.ts:
            outbox.redraw(bot, message, at_once=True)
        else:
            outbox.withdraw(bot, message, asked_by if message.is_in_a_channel else None)
