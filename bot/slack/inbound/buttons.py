"""What each button does: it checks who may press it, and gives a command or a view."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.actions.permissions import Permissions
from bot.game import Reports
from bot.jobs import commands
from bot.jobs.commands import HostMove, WalkMove
from bot.reports.consent import fingerprint
from bot.reports.outcomes import Outcome
from bot.reports.refusals import Refusal, Why
from bot.reports.results import Result
from bot.reports.rounds import FEWEST_PLAYERS
from bot.slack.inbound.responses import Response, number
from bot.slack.inbound.slash import FORGETTING
from bot.slack.inbound.submitted_forms import SubmittedForm, share_choice, share_form
from bot.slack.markup import Json, escape
from bot.slack.views import blocks, correction_form, forms, guides, share
from bot.slack.views.names import Button, Form
from storage.store import Store
from storage.submissions import Submission

_IN_OUR_DM = "I've written to you in our direct messages."


@dataclass(frozen=True)
class Press:
    user: str
    value: str
    view: Json
    """The modal or Home tab that holds the button, or nothing."""

    @property
    def id(self) -> int:
        return number(self.value)

    @property
    def parts(self) -> list[str]:
        return self.value.split(" ")


@dataclass
class Buttons:
    store: Store
    may: Permissions
    reports: Reports

    def handlers(self) -> dict[Button, Callable[[Press], Response]]:
        return {
            Button.TAKE_TEST: self._open_form,
            Button.WALK: self._start_walk,
            Button.STEER: self._steer,
            Button.TAP: self._tap,
            Button.ANSWER_AGAIN: self._answer_again,
            Button.CORRECT: self._correct,
            Button.CORRECT_SCENE: self._correct_scene,
            Button.WHY: self._why,
            Button.NOT_ME: self._not_me,
            Button.WITHDRAW_OBJECTION: self._withdraw_objection,
            Button.MOVE: self._move,
            Button.PLACE: self._place,
            Button.READ_NEXT_SET: self._read_next_set,
            Button.SHARE: self._share,
            Button.SHARE_CHOICE: self._preview_share,
            Button.TAKE_DOWN: self._take_down,
            Button.OPEN_IN_PRIVATE: self._open_in_private,
            Button.SHOW_ALL: lambda press: self._show_all(press, True),
            Button.HIDE_AGAIN: lambda press: self._show_all(press, False),
            Button.TAKE_DOWN_FORWARD: self._take_down_forward,
            Button.PUT_BACK: self._put_back,
            Button.JUST_THE_STORY: lambda press: self._say_if_real(press, False),
            Button.ITS_REAL: lambda press: self._say_if_real(press, True),
            Button.CARRY_ON: self._carry_on,
            Button.SEND_DATA: self._send_data,
            Button.FORGET: self._forget,
            Button.CORRECT_CARD: self._correct_card,
            Button.APPROVE: lambda press: self._approve(press, True),
            Button.UNDO_APPROVAL: lambda press: self._approve(press, False),
            Button.JUNK: lambda press: self._set_junk(press, True),
            Button.NOT_JUNK: lambda press: self._set_junk(press, False),
            Button.NOTE: self._note,
            Button.NEXT_CARD: self._next_card,
            Button.TEACH: self._teach,
            Button.REMOVE_CUE: self._remove_cue,
            Button.PLAY: lambda press: self._play(press, new_walk=False),
            Button.PLAY_AFRESH: lambda press: self._play(press, new_walk=True),
            Button.COUNT_IN: self._count_in,
            Button.KEEP_PRIVATE: self._keep_private,
            Button.HOST: self._host,
            Button.GUESS: self._guess,
        }

    def _outcome(self, user: str, submission: Submission) -> Outcome:
        outcome = self.reports.outcomes.shown_in(user, submission.id)
        if outcome is None or not outcome.readable:
            raise Refusal(Why.GONE)
        return outcome

    def _open_form(self, press: Press) -> Response:
        return Response(view=forms.test_form(self.reports.installation))

    def _start_walk(self, press: Press) -> Response:
        return Response(commands.Steer(press.user, WalkMove.START), whisper=_IN_OUR_DM)

    def _steer(self, press: Press) -> Response:
        move, id, step = press.parts
        submission = self.may.owned(press.user, number(id))
        return Response(commands.Steer(press.user, WalkMove(move), (submission.id, number(step))))

    def _tap(self, press: Press) -> Response:
        id, label = press.parts
        return Response(
            commands.Tap(press.user, self.may.question(press.user, number(id)).id, label)
        )

    def _answer_again(self, press: Press) -> Response:
        id, scene_id = press.parts
        submission = self.may.owned(press.user, number(id))
        if not (scene := self.reports.installation.questionnaire.scenes.get(scene_id)):
            raise Refusal(Why.GONE)
        return Response(view=forms.answer_again(scene, submission.id))

    def _correct(self, press: Press) -> Response:
        results = self._outcome(press.user, self.may.seen(press.user, press.id)).readable
        if len(results) > 1:
            return Response(view=correction_form.choose_scene(results, press.id))
        return self._correction_form(press.user, results[0], Form.CORRECT, press.id)

    def _correct_scene(self, press: Press) -> Response:
        id, answer_id = map(number, press.parts)
        results = self._outcome(press.user, self.may.seen(press.user, id)).readable
        result = next((result for result in results if result.answer_id == answer_id), None)
        return self._correction_form(press.user, result, Form.CORRECT, id)

    def _correct_card(self, press: Press) -> Response:
        result = self.reports.cards.on_the_desk(self.may.answer_as_reader(press.user, press.id))
        return self._correction_form(press.user, result, Form.CORRECT_CARD, press.id)

    def _correction_form(self, user: str, result: Result | None, form: Form, id: int) -> Response:
        if result is None:
            raise Refusal(Why.GONE)
        self.may.must_be_correctable(result.answer_id)
        picks = self.reports.outcomes.picks(result.answer_id, user)
        is_reader = self.reports.roles.is_reader(user)
        return Response(view=correction_form.view(result, picks, is_reader, form, id))

    def _why(self, press: Press) -> Response:
        return Response(
            view=guides.why(self._outcome(press.user, self.may.seen(press.user, press.id)).readable)
        )

    def _not_me(self, press: Press) -> Response:
        outcome = self._outcome(press.user, self.may.about_them(press.user, press.id))
        earlier = self.reports.outcomes.objections(outcome, press.user)
        return Response(view=forms.not_me(outcome.readable, earlier, press.value))

    def _withdraw_objection(self, press: Press) -> Response:
        id, answer_id, vote_id = map(number, press.parts)
        self.may.about_them(press.user, id)
        command = commands.WithdrawDispute(press.user, answer_id, vote_id)
        return Response(command, blocks.notice("That is withdrawn."))

    def _move(self, press: Press) -> Response:
        results = self._outcome(press.user, self.may.owned(press.user, press.id)).readable
        questionnaire = self.reports.installation.questionnaire
        return Response(view=forms.move(questionnaire, results, press.value))

    def _place(self, press: Press) -> Response:
        id, scene, *key = press.parts
        submission = self.may.owned(press.user, number(id))
        return Response(commands.Place(press.user, submission.id, scene, *key[:1]))

    def _read_next_set(self, press: Press) -> Response:
        return Response(commands.ReadNextSet(press.user, self.may.owned(press.user, press.id).id))

    def _share(self, press: Press) -> Response:
        outcome = self._outcome(press.user, self.may.to_share(press.user, press.id))
        if not any(result.says_something for result in outcome.readable):
            raise Refusal(Why.NOTHING_TO_SHARE)
        return Response(
            view=share_form(self.reports.outcomes, outcome, share.usual_choice(outcome))
        )

    def _preview_share(self, press: Press) -> Response:
        form = SubmittedForm(press.view)
        submission = self.may.to_share(press.user, number(form.subject.partition(" ")[0]))
        outcome = self._outcome(press.user, submission)
        return Response(view=share_form(self.reports.outcomes, outcome, share_choice(form)))

    def _take_down(self, press: Press) -> Response:
        command = commands.TakeDown(press.user, self.may.own_copy(press.user, press.id).id)
        return Response(command, blocks.notice("I'm taking it down.") if press.view else None)

    def _open_in_private(self, press: Press) -> Response:
        submission = self.may.to_open_in_private(press.user, press.id)
        return Response(commands.OpenInPrivate(press.user, submission.id), whisper=_IN_OUR_DM)

    def _show_all(self, press: Press, allowed: bool) -> Response:
        id, _, seen = press.value.partition(" ")
        submission = self.may.written_by(press.user, number(id))
        if allowed and seen != fingerprint(self._outcome(press.user, submission).results):
            raise Refusal(Why.CHANGED)
        return Response(commands.ShowAll(press.user, submission.id, allowed))

    def _take_down_forward(self, press: Press) -> Response:
        submission = self.may.written_by(press.user, press.id)
        return Response(commands.TakeDownForward(press.user, submission.id))

    def _put_back(self, press: Press) -> Response:
        return Response(commands.PutBack(press.user, self.may.written_by(press.user, press.id).id))

    def _say_if_real(self, press: Press, real: bool) -> Response:
        return Response(commands.SayIfReal(press.user, press.id, real))

    def _carry_on(self, press: Press) -> Response:
        return Response(commands.Steer(press.user, WalkMove.CARRY_ON))

    def _send_data(self, press: Press) -> Response:
        return Response(commands.SendTheirData(press.user), whisper=_IN_OUR_DM)

    def _forget(self, press: Press) -> Response:
        if press.value != press.user:
            raise Refusal(Why.ONLY_YOUR_OWN)
        return Response(commands.Forget(press.user), blocks.notice(FORGETTING))

    def _approve(self, press: Press, standing: bool) -> Response:
        answer = self.may.answer_as_reader(press.user, press.id)
        return Response(commands.Approve(press.user, answer.id, standing))

    def _set_junk(self, press: Press, junk: bool) -> Response:
        answer = self.may.answer_as_reader(press.user, press.id)
        return Response(commands.SetJunk(press.user, answer.id, junk))

    def _note(self, press: Press) -> Response:
        submission = self.may.to_write_a_note_on(press.user, press.id)
        own = self.store.notes.on(submission.id).get(press.user, "")
        return Response(view=forms.note(own, press.value))

    def _next_card(self, press: Press) -> Response:
        self.may.must_be_reader(press.user)
        return Response(commands.NextCard(press.user))

    def _teach(self, press: Press) -> Response:
        id, facet, category, phrase = press.value.split(" ", 3)
        answer = self.may.answer_as_reader(press.user, number(id))
        if not self.reports.installation.questionnaire.is_live(answer.scene, facet, category):
            raise Refusal(Why.GONE)
        word = commands.Word(answer.id, facet, category, phrase)
        return Response(commands.Correct(press.user, {}, word))

    def _remove_cue(self, press: Press) -> Response:
        """At once, because an ephemeral list can be rewritten only in answer to its button."""
        self.may.must_be_reader(press.user)
        self.store.cues.remove(press.id)
        return Response(replacement=guides.taught_cues(self.reports.memory.cues_by_id()))

    def _play(self, press: Press, new_walk: bool) -> Response:
        command = commands.Play(press.user, self.may.open_round(press.id).id, new_walk)
        return Response(command, whisper=_IN_OUR_DM)

    def _count_in(self, press: Press) -> Response:
        id, _, seen = press.value.partition(" ")
        player, rounds = self.may.own_place(press.user, number(id)), self.reports.rounds
        self.may.open_round(player.round_id)
        if player.submission_id is None:
            raise Refusal(Why.GONE)
        with self.store.snapshot():
            if seen and seen != rounds.fingerprint(player.submission_id):
                raise Refusal(Why.CHANGED)
            consent = rounds.consent_now(player.submission_id)
        return Response(commands.Decide(press.user, player.id, consent))

    def _keep_private(self, press: Press) -> Response:
        return Response(commands.Decide(press.user, self.may.own_place(press.user, press.id).id))

    def _host(self, press: Press) -> Response:
        move, id = press.parts
        round = self.may.hosted(press.user, number(id))
        if move == HostMove.REVEAL and self.reports.rounds.count_in(round.id) < FEWEST_PLAYERS:
            raise Refusal(Why.TOO_FEW_PLAYERS)
        return Response(commands.Host(press.user, round.id, HostMove(move)))

    def _guess(self, press: Press) -> Response:
        quoted, guessed = map(number, press.parts)
        self.may.to_guess(press.user, quoted)
        suspect = self.store.rounds.player(guessed)
        whisper = (
            f"Your guess is {escape(suspect.name)}. Press another to change it." if suspect else ""
        )
        return Response(commands.MakeGuess(press.user, quoted, guessed), whisper=whisper)
