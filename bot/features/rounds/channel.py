"""What a round shows in its channel, and keeping that true."""

from bot.core import outbox
from bot.core.game import Game
from bot.core.notices import Notice
from bot.core.outbox import SlackJob
from storage.messages import Message


class Invitation(Notice, frozen=True, tag="invitation"):
    """The round's first message, which names its host and no player."""

    def was_not_posted(self, game: Game, message: Message) -> None:
        cancel(game, message.round_id or 0)


class TeamPortrait(Notice, frozen=True, tag="team_portrait"):
    pass


class Riddle(Notice, frozen=True, tag="riddle"):
    player_id: int


class Scores(Notice, frozen=True, tag="scores"):
    """The round's finish."""


class PaintTeam(SlackJob, frozen=True, tag="paint_team"):
    round_id: int


def round_changed(game: Game, id: int, at_once: bool = False) -> None:
    """Without each player's private offer, which shows nothing of the others."""
    delay = 0 if at_once else game.timings.between_refreshes
    for message in _messages(game, id):
        outbox.sync(game, message, delay)
        if TeamPortrait.is_in(message):
            key = f"paint team:{id}"
            outbox.enqueue(game, PaintTeam(id), key, key=key, delay=delay)


def take_out(game: Game, round_id: int, user: str) -> None:
    """What the channel shows of a player must leave it, before any other work."""
    drop_picture(game, round_id)
    outbox.take_out_of(
        game, [x for x in _messages(game, round_id) if not Invitation.is_in(x)], user
    )


def drop_picture(game: Game, round_id: int) -> None:
    for picture in game.store.team_pictures.where(round_id=round_id):
        game.store.team_pictures.delete(round_id=round_id)
        outbox.delete_picture(game, picture.file_id)


def _messages(game: Game, round_id: int) -> list[Message]:
    round = game.store.rounds.get(round_id)
    return game.store.messages.standing(round_id=round_id, destination=round and round.channel)


def cancel(game: Game, round_id: int, asked_by: str | None = None) -> None:
    """Everything but the invitation is deleted, and that says so."""
    game.store.rounds.update(round_id, closed=True, cancelled=True)
    game.store.players.delete(round_id=round_id)
    game.store.scores.delete(round_id=round_id)
    drop_picture(game, round_id)
    for message in reversed(game.store.messages.standing(round_id=round_id)):
        if Invitation.is_in(message) and message.ts:
            outbox.redraw(game, message, at_once=True)
        else:
            outbox.withdraw(game, message, asked_by if message.is_in_a_channel else None)
