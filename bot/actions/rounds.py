"""A team's round: the invitation, who is counted in, the reveal and the guessing."""

import random
from dataclasses import dataclass

from bot.actions.forgetting import Forgetting
from bot.jobs import commands, notices
from bot.jobs.commands import HostMove
from bot.jobs.outbox import Outbox
from bot.reports.rounds import FEWEST_PLAYERS, RoundReports
from bot.timings import DAY
from storage.rounds import Guess, Player, Round, Stage
from storage.store import Clock, Store
from storage.submissions import Submission

MOST_RIDDLES = 6
# After this long without a reveal, a host who is away no longer holds the channel.
_ABANDONED_AFTER = 7 * DAY
_RESULTS_LOOKED_AT = 10


@dataclass
class Rounds:
    store: Store
    reports: RoundReports
    forgetting: Forgetting
    outbox: Outbox
    clock: Clock
    chance: random.Random

    def is_running_in(self, channel: str) -> bool:
        """Whether the channel is waiting for a reveal, and so has no room for another round."""
        round = self.store.rounds.open_in(channel)
        if round is None or round.revealed or not round.host:
            return False
        return self.clock() < (round.reveal_at or round.created_at) + _ABANDONED_AFTER

    def start(self, host: str, channel: str, reveal_at: float | None) -> None:
        if self.is_running_in(channel):
            return
        if earlier := self.store.rounds.open_in(channel):
            self._close(earlier)
        id = self.store.rounds.add(channel, host, self.clock(), reveal_at)
        self.outbox.post(notices.Invitation(), channel, round_id=id, user=host)

    def play(self, command: commands.Play) -> bool:
        """Offer them a result that they have. True if they are to walk instead."""
        rounds, user = self.store.rounds, command.user
        round = rounds.get(command.round_id)
        if round is None or round.closed:
            return False
        player = next((p for p in rounds.played_by(user) if p.round_id == round.id), None)
        player = player or rounds.player(rounds.add_player(round.id, user))
        assert player
        if command.new_walk or self.store.walks.of_user(user):
            result = None
        elif player.stage in (Stage.FINISHED, Stage.COUNTED_IN):
            self._offer(player, player.submission_id, player.stage)
            return False
        else:
            result = self._newest_usable_result(user)
        if result:
            stage = Stage.PRIVATE if player.stage == Stage.PRIVATE else Stage.OFFERED
            self._offer(player, result.id, stage)
            return False
        if command.new_walk or player.stage != Stage.COUNTED_IN:
            self._take_out(player, stage=Stage.WALKING, submission_id=None)
        return True

    def _newest_usable_result(self, user: str) -> Submission | None:
        results = self.store.submissions.newest_results(user, _RESULTS_LOOKED_AT)
        return next(
            (r for r in results if r.own_words and self.reports.is_a_whole_walk(r.id)), None
        )

    def walk_finished(self, user: str, submission: Submission) -> None:
        """After something grave they count as finished, and are left in peace."""
        for player in self.store.rounds.played_by(user):
            round = self.store.rounds.get(player.round_id)
            if player.stage != Stage.WALKING or round is None or round.closed:
                continue
            if self.reports.on_offer(submission.id):
                self._offer(player, submission.id, Stage.FINISHED)
            else:
                self._set(player, stage=Stage.PRIVATE, submission_id=submission.id)

    def offer_if_awaited(self, submission: Submission) -> None:
        """There is no offer while its writer is being asked whether something is real."""
        offered = self.outbox.messages_of(notices.RoundOffer, submission.id)
        for player in self.store.rounds.using(submission.id):
            round = self.store.rounds.get(player.round_id)
            if round is None or round.closed or any(m.round_id == round.id for m in offered):
                continue
            if self.reports.on_offer(submission.id):
                self._offer(player, submission.id, Stage.FINISHED)

    def _offer(self, player: Player, submission_id: int | None, stage: Stage) -> None:
        offer = notices.RoundOffer(player.id)
        for message in self.store.messages.about_round(player.round_id):
            if notices.notice_in(message) == offer:
                self.outbox.withdraw(message)
        self._set(player, stage=stage, submission_id=submission_id)
        self.outbox.post(offer, player.user, round_id=player.round_id, submission_id=submission_id)

    def _set(self, player: Player, **columns: object) -> None:
        self.store.rounds.update_player(player.id, **columns)
        self.outbox.round_changed(player.round_id)
        if player.submission_id:
            self.outbox.submission_changed(player.submission_id, at_once=True)

    def _take_out(self, player: Player, **columns: object) -> None:
        self.store.consents.remove_of_player(player.id)
        self._set(player, name="", quoted=False, **columns)
        self.outbox.taken_out_of_round(player)

    def decide(self, command: commands.Decide, name: str) -> None:
        """They can always withdraw, even once the round is closed."""
        player = self.store.rounds.player(command.player_id)
        round = self.store.rounds.get(player.round_id) if player else None
        if not player or not round or not player.submission_id:
            return
        consent, id = command.consent, player.submission_id
        may_join = not round.closed and player.stage != Stage.COUNTED_IN
        if consent is None:
            self._take_out(player, stage=Stage.PRIVATE)
        elif may_join and consent.submission_id == id and self.reports.on_offer(id):
            self.store.consents.add(consent, player_id=player.id)
            self.forgetting.prune_consents(id)
            self._set(player, stage=Stage.COUNTED_IN, name=name)

    def host(self, command: commands.Host) -> None:
        round = self.store.rounds.get(command.round_id)
        if round is None or round.cancelled:
            return
        match command.move:
            case HostMove.REVEAL:
                self._reveal(round)
            case HostMove.SHOW_ANSWERS:
                self._show_answers(round)
            case HostMove.CLOSE:
                self._close(round)
            case HostMove.CANCEL:
                self.cancel(round.id, command.user)

    def keep_time(self) -> None:
        """A reveal whose time has come waits until there are two players to show."""
        for round in self.store.rounds.due(self.clock()):
            if round.revealed or self.reports.count_in(round.id) >= FEWEST_PLAYERS:
                with self.store.transaction():
                    move = HostMove.SHOW_ANSWERS if round.revealed else HostMove.REVEAL
                    self.host(commands.Host(round.host, round.id, move))

    def _reveal(self, round: Round) -> None:
        if round.revealed or self.reports.count_in(round.id) < FEWEST_PLAYERS:
            return
        quotable = self.reports.quotable(round.id)
        # In a random order, or the first to finish would be the first to be guessed.
        quoted = self.chance.sample(quotable, min(len(quotable), MOST_RIDDLES))
        answers_at = self.clock() + self.outbox.timings.guessing if quoted else None
        self.store.rounds.update(round.id, revealed=True, answers_at=answers_at, scored=not quoted)
        self.outbox.round_changed(round.id)
        portrait = self.outbox.post(
            notices.TeamPortrait(), round.channel, round_id=round.id, user=round.host or None
        )
        for player in quoted:
            self.store.rounds.update_player(player.id, quoted=True)
            riddle = notices.Riddle(player.id)
            self.outbox.post(riddle, round.channel, round_id=round.id, parent_id=portrait.id)

    def guess(self, command: commands.MakeGuess) -> None:
        """A later guess replaces an earlier one."""
        rounds = self.store.rounds
        quoted = rounds.player(command.quoted_player)
        round = rounds.get(quoted.round_id) if quoted else None
        if quoted and quoted.quoted and round and not round.scored:
            rounds.guess(Guess(quoted.id, command.user, command.guessed_player == quoted.id))
            if self._everyone_has_guessed(round):
                self._show_answers(round)

    def _everyone_has_guessed(self, round: Round) -> bool:
        players = [p for p in self.store.rounds.players(round.id) if p.stage == Stage.COUNTED_IN]
        wanted = {(q.id, p.user) for q in players if q.quoted for p in players if p != q}
        return wanted <= {(g.quoted_player, g.guesser) for g in self.store.rounds.guesses(round.id)}

    def _show_answers(self, round: Round) -> None:
        if not round.revealed or round.scored:
            return
        self.store.rounds.update(round.id, scored=True)
        self.outbox.round_changed(round.id)
        for message in filter(
            notices.TeamPortrait.is_in, self.store.messages.about_round(round.id)
        ):
            self.outbox.post(
                notices.Scores(), round.channel, round_id=round.id, parent_id=message.id
            )

    def _close(self, round: Round) -> None:
        self._show_answers(round)
        self.store.rounds.update(round.id, closed=True)
        for message in self.store.messages.about_round(round.id):
            self.outbox.redraw(message)

    def cancel(self, id: int, asked_by: str | None = None) -> None:
        """Everything but the invitation is deleted, and that says so."""
        self.store.rounds.update(id, closed=True, cancelled=True)
        for player in self.store.rounds.players(id):
            self.store.rounds.remove_player(player.id)
        for message in reversed(self.store.messages.about_round(id)):
            if notices.Invitation.is_in(message) and message.ts:
                self.outbox.redraw(message, at_once=True)
            else:
                self.outbox.withdraw(message, asked_by if message.is_in_a_channel else None)
