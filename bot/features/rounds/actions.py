"""A round's course: its start, the reveal, the guessing and the scores."""

from collections import Counter
from datetime import datetime
from enum import StrEnum
from functools import partial

from bot.core import outbox
from bot.core.game import Game
from bot.core.jobs import CONSENT_LANE, Command, Step
from bot.core.runner import EVERY_TICK, chore
from bot.core.timings import DAY
from bot.features.rounds import players
from bot.features.rounds.channel import (
    Invitation,
    Riddle,
    Scores,
    TeamPortrait,
    cancel,
    round_changed,
)
from bot.features.rounds.players import RoundOffer, counted_in
from bot.features.rounds.reveal_time import reveal_time
from classifier.games.questionnaire import steady_number
from storage.queues import Job, Priority
from storage.rounds import Guess, Player, Round, Score, Stage

FEWEST_PLAYERS = 2
MOST_RIDDLES = 6
# Of two, each knows that the answer which is not theirs is the other's.
_FEWEST_TO_GUESS = 3
_FEWEST_SUSPECTS = 5
# After this long without a reveal, a host who is away no longer holds the channel.
_ABANDONED_AFTER = 7 * DAY


def round_in_the_way(game: Game, channel: str, user: str) -> Round | None:
    """One that a new round would cut short. Only its host may end its guessing that way."""
    round = game.store.rounds.one(channel=channel, closed=False, scored=False)
    if round is None:
        return None
    if round.revealed:
        return None if user == round.host else round
    is_abandoned = game.clock() >= (round.reveal_at or round.created_at) + _ABANDONED_AFTER
    return None if is_abandoned or not round.host else round


def moment_meant(game: Game, host: str, typed: str, now: float) -> float | None:
    moment = reveal_time(typed, datetime.fromtimestamp(now, game.workspace.timezone(host)))
    return moment.timestamp() if moment else None


class StartRound(Command, frozen=True, tag="start_round"):
    user: str
    channel: str
    when: str
    """The time of the reveal, as it was typed."""

    def prepare(self, game: Game, job: Job) -> Step:
        reveal_at = moment_meant(game, self.user, self.when, job.created_at) if self.when else None
        return partial(self._start, game, reveal_at)

    def _start(self, game: Game, reveal_at: float | None) -> None:
        if round_in_the_way(game, self.channel, self.user):
            return
        earlier_rounds = game.store.rounds.where(channel=self.channel)
        round = game.store.rounds.add(Round(self.channel, self.user, game.clock(), reveal_at))
        for earlier in earlier_rounds:
            if not earlier.closed:
                _close(game, earlier)
            players.move_walkers(game, earlier, round)
        outbox.post(game, Invitation(), self.channel, round_id=round.id, user=self.user)


class HostMove(StrEnum):
    REVEAL = "reveal"
    SHOW_ANSWERS = "show_answers"
    CLOSE = "close"
    CANCEL = "cancel"


class Host(Command, frozen=True, tag="host"):
    lane = CONSENT_LANE

    user: str
    round_id: int
    move: HostMove

    def run(self, game: Game) -> None:
        if not (round := game.store.rounds.one(id=self.round_id, cancelled=False)):
            return
        match self.move:
            case HostMove.REVEAL:
                _reveal(game, round)
            case HostMove.SHOW_ANSWERS:
                _show_answers(game, round)
            case HostMove.CLOSE:
                _close(game, round)
            case HostMove.CANCEL:
                cancel(game, round.id, self.user)


@chore(every=EVERY_TICK)
def keep_time(game: Game) -> None:
    """A reveal whose time has come waits until there are two players to show."""
    for round in game.store.rounds.due(game.clock()):
        if round.revealed or has_enough_players(game, round):
            move = HostMove.SHOW_ANSWERS if round.revealed else HostMove.REVEAL
            with game.store.transaction():
                Host(round.host, round.id, move).run(game)


def has_enough_players(game: Game, round: Round) -> bool:
    return len(counted_in(game, round.id)) >= FEWEST_PLAYERS


def _reveal(game: Game, round: Round) -> None:
    if round.revealed or not has_enough_players(game, round):
        return
    playing = counted_in(game, round.id)
    quotable = [x for x in playing if players.riddle_in(game, players.agreed_by(game, x))]
    # In a random order, or the first to finish would be the first to be guessed.
    quoted = game.chance.sample(quotable, min(len(quotable), MOST_RIDDLES))
    has_riddles = bool(quoted) and len(playing) >= _FEWEST_TO_GUESS
    answers_at = game.clock() + game.timings.guessing if has_riddles else None
    game.store.rounds.update(round.id, revealed=True, answers_at=answers_at, scored=not has_riddles)
    post = partial(outbox.post, game, to=round.channel, round_id=round.id)
    portrait = post(TeamPortrait(), user=round.host or None)
    for player in quoted:
        game.store.players.update(player.id, quoted=True)
        if has_riddles:
            post(Riddle(player.id), parent_id=portrait.id)
    if not has_riddles:
        post(Scores())
    round_changed(game, round.id, at_once=True)


class MakeGuess(Command, frozen=True, tag="guess"):
    """A later guess replaces an earlier one."""

    user: str
    quoted_player: int
    guessed_player: int

    def run(self, game: Game) -> None:
        if round := being_guessed(game, self.quoted_player):
            is_right = self.guessed_player == self.quoted_player
            game.store.guesses.put(Guess(self.quoted_player, self.user, is_right))
            if _everyone_has_guessed(game, round):
                _show_answers(game, round)


def line_up(game: Game, round: Round) -> list[Player]:
    """While the guessing lasts, everyone whom a riddle may be about, in order of name."""
    if round.scored:
        return []
    playing = counted_in(game, round.id)
    playing.sort(key=lambda player: (not player.quoted, steady_number(str(round.id), player.user)))
    quoted = sum(player.quoted for player in playing)
    suspects = playing[: max(quoted, _FEWEST_SUSPECTS)] if quoted else []
    return sorted(suspects, key=lambda player: (player.name, player.user))


def being_guessed(game: Game, player_id: int) -> Round | None:
    """Their round, while their words are a riddle in it."""
    player = game.store.players.one(id=player_id, quoted=True)
    return game.store.rounds.one(id=player.round_id, scored=False) if player else None


def _everyone_has_guessed(game: Game, round: Round) -> bool:
    playing = counted_in(game, round.id)
    wanted = {(q.id, p.user) for q in playing if q.quoted for p in playing if p != q}
    return wanted <= {(g.quoted_player, g.guesser) for g in game.store.rounds.guesses(round.id)}


def _show_answers(game: Game, round: Round) -> None:
    if round.revealed and not round.scored:
        game.store.rounds.update(round.id, scored=True)
        _fix_the_scores(game, round)
        outbox.post(game, Scores(), round.channel, round_id=round.id)
        round_changed(game, round.id, at_once=True)


def _fix_the_scores(game: Game, round: Round) -> None:
    """A player who kept theirs private is not named, and so is told in private."""
    store, guesses = game.store, game.store.rounds.guesses(round.id)
    points = Counter(guess.guesser for guess in guesses if guess.correct)
    for user, made in Counter(guess.guesser for guess in guesses).items():
        store.scores.put(score := Score(round.id, user, points[user], made))
        player = store.players.one(round_id=round.id, user=user)
        if player and player.stage != Stage.COUNTED_IN and not game.is_stopped_for(user):
            outbox.tell(game, user, f"The round in <#{round.channel}> is over. {told(score)}")


def told(score: Score) -> str:
    return f"You guessed {score.points} of {score.guesses} right."


def _close(game: Game, round: Round) -> None:
    _show_answers(game, round)
    game.store.rounds.update(round.id, closed=True)
    round_changed(game, round.id, at_once=True)
    # A press on an offer says that the round is over, so these can wait.
    for offer in outbox.messages_of(game, RoundOffer, round_id=round.id):
        outbox.sync(game, offer, priority=Priority.BACKGROUND)
