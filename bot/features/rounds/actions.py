"""A round's course: its start, the reveal, the guessing and the scores."""

from collections import Counter
from datetime import datetime
from enum import StrEnum
from functools import partial

from bot.core import outbox
from bot.core.game import Bot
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


def round_in_the_way(bot: Bot, channel: str, user: str) -> Round | None:
    """One that a new round would cut short. Only its host may end its guessing that way."""
    round = bot.store.rounds.one(channel=channel, closed=False, scored=False)
    if round is None or not bot.game_of(round).is_on_offer:
        return None
    if round.revealed:
        return None if user == round.host else round
    is_abandoned = bot.clock() >= (round.reveal_at or round.created_at) + _ABANDONED_AFTER
    return None if is_abandoned or not round.host else round


def moment_meant(bot: Bot, host: str, typed: str, now: float) -> float | None:
    moment = reveal_time(typed, datetime.fromtimestamp(now, bot.workspace.timezone(host)))
    return moment.timestamp() if moment else None


class StartRound(Command, frozen=True, tag="start_round"):
    user: str
    channel: str
    when: str
    """The time of the reveal, as it was typed."""
    game: str = ""

    def prepare(self, bot: Bot, job: Job) -> Step:
        reveal_at = moment_meant(bot, self.user, self.when, job.created_at) if self.when else None
        return partial(self._start, bot, reveal_at)

    def _start(self, bot: Bot, reveal_at: float | None) -> None:
        game = bot.game_for_a_job(self.game)
        if round_in_the_way(game, self.channel, self.user):
            return
        earlier_rounds = game.store.rounds.where(channel=self.channel)
        round = game.store.rounds.add(
            Round(game.id, self.channel, self.user, game.clock(), reveal_at)
        )
        for earlier in earlier_rounds:
            if not earlier.closed:
                _close(game, earlier)
            if earlier.game_id == game.id:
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

    def run(self, bot: Bot) -> None:
        if not (round := bot.store.rounds.one(id=self.round_id, cancelled=False)):
            return
        match self.move:
            case HostMove.REVEAL:
                _reveal(bot, round)
            case HostMove.SHOW_ANSWERS:
                _show_answers(bot, round)
            case HostMove.CLOSE:
                _close(bot, round)
            case HostMove.CANCEL:
                cancel(bot, round.id, self.user)


@chore(every=EVERY_TICK)
def keep_time(bot: Bot) -> None:
    """A reveal whose time has come waits until there are two players to show."""
    for round in bot.store.rounds.due(bot.clock()):
        is_ready = round.revealed or has_enough_players(bot, round)
        if is_ready and bot.game_of(round).is_on_offer:
            move = HostMove.SHOW_ANSWERS if round.revealed else HostMove.REVEAL
            with bot.store.transaction():
                Host(round.host, round.id, move).run(bot)


def has_enough_players(bot: Bot, round: Round) -> bool:
    return len(counted_in(bot, round.id)) >= FEWEST_PLAYERS


def _reveal(bot: Bot, round: Round) -> None:
    if round.revealed or not has_enough_players(bot, round):
        return
    playing = counted_in(bot, round.id)
    quotable = [x for x in playing if players.riddle_in(players.agreed_by(bot, x))]
    # In a random order, or the first to finish would be the first to be guessed.
    quoted = bot.chance.sample(quotable, min(len(quotable), MOST_RIDDLES))
    has_riddles = bool(quoted) and len(playing) >= _FEWEST_TO_GUESS
    answers_at = bot.clock() + bot.timings.guessing if has_riddles else None
    bot.store.rounds.update(round.id, revealed=True, answers_at=answers_at, scored=not has_riddles)
    post = partial(outbox.post, bot, to=round.channel, round_id=round.id)
    portrait = post(TeamPortrait(), user=round.host or None)
    for player in quoted:
        bot.store.players.update(player.id, quoted=True)
        if has_riddles:
            post(Riddle(player.id), parent_id=portrait.id)
    if not has_riddles:
        post(Scores())
    round_changed(bot, round.id, at_once=True)


class MakeGuess(Command, frozen=True, tag="guess"):
    """A later guess replaces an earlier one."""

    user: str
    quoted_player: int
    guessed_player: int

    def run(self, bot: Bot) -> None:
        if round := being_guessed(bot, self.quoted_player):
            is_right = self.guessed_player == self.quoted_player
            bot.store.guesses.put(Guess(self.quoted_player, self.user, is_right))
            if _everyone_has_guessed(bot, round):
                _show_answers(bot, round)


def line_up(bot: Bot, round: Round) -> list[Player]:
    """While the guessing lasts, everyone whom a riddle may be about, in order of name."""
    if round.scored:
        return []
    playing = counted_in(bot, round.id)
    playing.sort(key=lambda player: (not player.quoted, steady_number(str(round.id), player.user)))
    quoted = sum(player.quoted for player in playing)
    suspects = playing[: max(quoted, _FEWEST_SUSPECTS)] if quoted else []
    return sorted(suspects, key=lambda player: (player.name, player.user))


def being_guessed(bot: Bot, player_id: int) -> Round | None:
    """Their round, while their words are a riddle in it."""
    player = bot.store.players.one(id=player_id, quoted=True)
    return bot.store.rounds.one(id=player.round_id, scored=False) if player else None


def _everyone_has_guessed(bot: Bot, round: Round) -> bool:
    playing = counted_in(bot, round.id)
    wanted = {(q.id, p.user) for q in playing if q.quoted for p in playing if p != q}
    return wanted <= {(g.quoted_player, g.guesser) for g in bot.store.rounds.guesses(round.id)}


def _show_answers(bot: Bot, round: Round) -> None:
    if round.revealed and not round.scored:
        bot.store.rounds.update(round.id, scored=True)
        _fix_the_scores(bot, round)
        outbox.post(bot, Scores(), round.channel, round_id=round.id)
        round_changed(bot, round.id, at_once=True)


def _fix_the_scores(bot: Bot, round: Round) -> None:
    """A player who kept theirs private is not named, and so is told in private."""
    store, guesses = bot.store, bot.store.rounds.guesses(round.id)
    points = Counter(guess.guesser for guess in guesses if guess.correct)
    for user, made in Counter(guess.guesser for guess in guesses).items():
        store.scores.put(score := Score(round.id, user, points[user], made))
        player = store.players.one(round_id=round.id, user=user)
        if player and player.stage != Stage.COUNTED_IN and not bot.is_stopped_for(user):
            outbox.tell(bot, user, f"The round in <#{round.channel}> is over. {told(score)}")


def told(score: Score) -> str:
    return f"You guessed {score.points} of {score.guesses} right."


def _close(bot: Bot, round: Round) -> None:
    _show_answers(bot, round)
    bot.store.rounds.update(round.id, closed=True)
    round_changed(bot, round.id, at_once=True)
    # A press on an offer says that the round is over, so these can wait.
    for offer in outbox.messages_of(bot, RoundOffer, round_id=round.id):
        outbox.sync(bot, offer, priority=Priority.BACKGROUND)
