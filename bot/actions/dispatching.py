"""Hands each command to the action that carries it out."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial

from bot.actions.amending import Amending
from bot.actions.asking import Asking
from bot.actions.cards import Cards
from bot.actions.caring import Caring
from bot.actions.forgetting import Forgetting
from bot.actions.gentle_questions import GentleQuestions
from bot.actions.listening import Listening
from bot.actions.reveal_time import reveal_time
from bot.actions.rounds import Rounds
from bot.actions.sharing import Sharing
from bot.actions.submitting import Origin, Submitting
from bot.actions.understanding import AnswerSet, Understanding
from bot.actions.voting import Voting
from bot.actions.walking import Walking
from bot.jobs import Later, Step, commands, nothing, notices
from bot.jobs.outbox import Outbox
from bot.reports.their_data import TheirData
from bot.roles import Directory, Roles
from classifier.games.emoji import with_primary_name
from storage.messages import Reaction
from storage.pieces import Care
from storage.queues import Job
from storage.store import Clock, Store

_LONGEST_DOUBT = 300


@dataclass
class Dispatcher:
    store: Store
    roles: Roles
    directory: Directory
    listening: Listening
    submitting: Submitting
    amending: Amending
    walking: Walking
    asking: Asking
    voting: Voting
    cards: Cards
    sharing: Sharing
    rounds: Rounds
    caring: Caring
    gentle_questions: GentleQuestions
    their_data: TheirData
    forgetting: Forgetting
    outbox: Outbox
    clock: Clock

    def perform(self, command: commands.Command) -> None:
        """At once, without the inbox."""
        step = self.prepare(command)
        with self.store.transaction():
            step()

    def prepare(self, command: commands.Command, job: Job | None = None) -> Step:
        """Reading text and looking people up happen here, before the transaction."""
        asked_at = job.created_at if job else self.clock()
        match command:
            case commands.Steer(move=commands.WalkMove.CARRY_ON):
                return partial(self.walking.carry_on, command.user)
            case commands.Steer() | commands.Play() | commands.SubmitForm() if (
                self.store.stops.holds(command.user)
            ):
                return partial(self.caring.say, command.user, notices.StillHere())
            case commands.SayIfReal():
                return self.gentle_questions.answer(command)
            case commands.SendTheirData():
                return partial(self._send_pages, command.user, self.their_data.pages(command.user))
            case commands.SubmitForm():
                return self._submit_form(command, asked_at)
            case commands.AnswerAgain():
                return self._answer_again(command)
            case commands.Place():
                return self.amending.place(command)
            case commands.MoveAnswers():
                return self.amending.move(command)
            case commands.ForgetSource():
                return self.listening.deleted(command.deleted)
            case commands.Forget():
                return partial(self._forget, command.user, job)
            case commands.React():
                return self._react(command, asked_at)
            case commands.Correct():
                is_member = self.directory.is_member(command.user)
                return partial(self.voting.correct, command) if is_member else nothing
            case commands.Tap():
                teaches = self.roles.teaches(command.user) and self.directory.is_member(
                    command.user
                )
                return partial(self._tap, command, teaches)
            case commands.StartRound():
                now = datetime.fromtimestamp(asked_at, self.directory.timezone(command.user))
                moment = reveal_time(command.when, now)
                reveal_at = moment.timestamp() if moment else None
                return partial(self.rounds.start, command.user, command.channel, reveal_at)
            case commands.Decide():
                name = self.directory.name_of(command.user) if command.consent else ""
                return partial(self.rounds.decide, command, name)
        return partial(self._carry_out, command)

    def _carry_out(self, command: commands.Command) -> None:
        """The commands that have nothing slow to do."""
        match command:
            case commands.Steer():
                self.walking.steer(command)
            case commands.ReadNextSet():
                self.submitting.read_next_set(command.submission_id)
            case commands.Approve():
                self.voting.approve(command)
            case commands.SetJunk():
                self.voting.set_junk(command)
            case commands.Dispute():
                self.voting.dispute(command)
            case commands.WithdrawDispute():
                self.voting.withdraw_dispute(command)
            case commands.NextCard():
                self.cards.send_next(command.user)
            case commands.ShowStatistics():
                self.outbox.post(notices.Statistics(), command.user)
            case commands.WriteNote():
                self.sharing.write_note(command)
            case commands.Share():
                self.sharing.share(command)
            case commands.TakeDown():
                self.sharing.take_down(command)
            case commands.OpenInPrivate():
                self.sharing.open_in_private(command)
            case commands.ShowAll():
                self.sharing.show_all(command)
            case commands.TakeDownForward():
                self.sharing.take_down_forward(command)
            case commands.PutBack():
                self.voting.put_back(command)
            case commands.Play():
                if self.rounds.play(command):
                    self.walking.steer(commands.Steer(command.user, commands.WalkMove.START))
            case commands.Host():
                self.rounds.host(command)
            case commands.MakeGuess():
                self.rounds.guess(command)
            case commands.KeepForgetting():
                self.forgetting.keep_forgetting(command.user)
            case _:
                raise TypeError(f"No action takes {type(command).__name__}.")

    def _submit_form(self, form: commands.SubmitForm, asked_at: float) -> Step:
        origin = Origin(form.source, form.user, form.user, asked_at)
        if self.submitting.is_a_flood(origin):
            return partial(self.submitting.refuse_flood, origin)
        # A scene may have been retired while the form was in the queue.
        scenes = self.voting.questionnaire.scenes
        answers = {scene: text for scene, text in form.answers.items() if scene in scenes}
        return self.submitting.prepare(origin, Understanding([AnswerSet(answers, form.picks)]))

    def _answer_again(self, command: commands.AnswerAgain) -> Step:
        """Putting a grave answer another way is also a choice to carry on."""
        user, pieces = command.user, self.store.pieces.of(command.submission_id)
        was_grave = any(p.scene == command.scene and p.withheld == Care.GRAVE for p in pieces)
        if self.store.stops.holds(user) and not was_grave:
            return partial(self.caring.say, user, notices.StillHere())
        amend = self.amending.answer_again(command)

        def amend_and_go_on() -> None:
            self.store.stops.remove(user)
            amend()
            self.walking.take_up(command.submission_id, [command.scene])

        return amend_and_go_on

    def _send_pages(self, user: str, pages: list[str]) -> None:
        for number, text in enumerate(pages, 1):
            self.outbox.post(notices.TheirData(text, number, len(pages)), user)

    def _react(self, command: commands.React, asked_at: float) -> Step:
        if not self.voting.has_meaning(command.emoji):
            return nothing
        # Asked first: a post that stops being in doubt in between is then found below.
        in_doubt = self.store.messages.any_in_doubt(lanes=(command.channel, command.user))
        message = self.store.messages.at(command.channel, command.ts)
        if not message and in_doubt and self.clock() - asked_at < _LONGEST_DOUBT:
            raise Later("its message may not have been recorded yet", 2 * self.outbox.timings.poll)
        if not message or not notices.takes_votes(message):
            return nothing
        if command.standing and not self.directory.is_member(command.user):
            return nothing
        emoji = with_primary_name(command.emoji)
        reaction = Reaction(message.id, command.user, emoji, command.at, command.standing)
        return partial(self.voting.react, reaction)

    def _tap(self, command: commands.Tap, teaches: bool) -> None:
        if answer := self.asking.tap(command, teaches):
            self.walking.after_tap(command.user, answer)

    def _forget(self, user: str, request: Job | None) -> None:
        self.forgetting.begin_forgetting(user, request)
        self.forgetting.keep_forgetting(user)
