"""The guided walk: one scene at a time, ending in an ordinary submission."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from uuid import uuid4

from bot.actions.answering import Answering, Draft, Sender
from bot.actions.asking import Asking
from bot.actions.forgetting import Forgetting
from bot.actions.reviewing import Reviewing
from bot.actions.rounds import Rounds
from bot.actions.submitting import Origin, Submitting
from bot.jobs import Step, commands, notices
from bot.jobs.commands import WalkMove
from bot.jobs.outbox import Outbox
from bot.reports.results import Result, Results, gravest, without_words
from classifier.games.questionnaire import Questionnaire
from classifier.reading.readings import ask_in_walk
from storage.answers import Answer
from storage.pieces import Care, Piece
from storage.store import Clock, Store
from storage.submissions import Submission
from storage.walks import Walk


@dataclass
class Walking:
    store: Store
    questionnaire: Questionnaire
    results: Results
    submitting: Submitting
    answering: Answering
    asking: Asking
    reviewing: Reviewing
    forgetting: Forgetting
    rounds: Rounds
    outbox: Outbox
    clock: Clock

    def under_way(self, user: str) -> Walk | None:
        """Their walk, if it is waiting for an answer."""
        walk = self._walk_of(user)
        return walk if walk and not walk.paused else None

    def _walk_of(self, user: str) -> Walk | None:
        walk = self.store.walks.of_user(user)
        if walk and walk.scene not in self.questionnaire.scenes:
            return replace(walk, scene=self._scenes[0])
        return walk

    @property
    def _scenes(self) -> list[str]:
        return list(self.questionnaire.scenes)

    def steer(self, command: commands.Steer) -> None:
        walk = self._walk_of(command.user)
        if command.place and (walk is None or command.place != (walk.submission_id, walk.step)):
            return
        if walk and command.move == WalkMove.START_AGAIN:
            self.forgetting.forget(self._submission(walk), command.user)
            walk = None
        if walk:
            self._move(walk, command.move)
        elif command.move in (WalkMove.START, WalkMove.START_AGAIN):
            origin = Origin(f"walk:{uuid4().hex}", command.user, command.user, self.clock())
            first = self._scenes[0]
            self._tell(Walk(self.submitting.begin(origin).id, command.user, first), first)

    def carry_on(self, user: str) -> None:
        """After a grave answer. They are not made to face its scene again."""
        self.store.stops.remove(user)
        walk = self._walk_of(user)
        if walk is None:
            self.outbox.post(notices.CarriedOn(), user)
        elif walk.paused and self._care_in_hand(walk):
            self._go_on(walk)
        elif walk.paused:
            self._tell(walk, walk.scene)

    def _care_in_hand(self, walk: Walk) -> Care:
        pieces = self.store.pieces.of(walk.submission_id)
        return gravest(piece.withheld for piece in pieces if piece.scene == walk.scene)

    def _move(self, walk: Walk, move: WalkMove) -> None:
        match move:
            case WalkMove.START:
                self._tell(walk, walk.scene)
            case WalkMove.SKIP:
                self._go_on(walk)
            case WalkMove.BACK:
                self._tell(walk, self._scenes[max(self._scenes.index(walk.scene) - 1, 0)])
            case WalkMove.STOP:
                paused = replace(walk, step=walk.step + 1, paused=True)
                # Fleeting, so that this stop cannot be told from one after a grave answer.
                self._announce(paused, notices.WalkPaused(paused.step), self.clock())
            case WalkMove.FINISH:
                self._finish(walk)
            case WalkMove.TAP_INSTEAD:
                self._answer_by_taps(walk)

    def answer(self, walk: Walk, source: str, text: str) -> Step:
        """The text answers the scene that was told last, whatever else it mentions."""
        return partial(self._take_answer, walk, self._draft(walk, Piece(walk.scene, text, source)))

    def _draft(self, walk: Walk, piece: Piece) -> Draft:
        before = self.store.pieces.of(walk.submission_id)
        others = [other for other in before if other.scene != walk.scene]
        return self.answering.draft(Sender(walk.user, wrote_it=True), before, [*others, piece])

    def _take_answer(self, walk: Walk, draft: Draft) -> None:
        if self._walk_of(walk.user) != walk:
            self.store.note_erasure()
            return
        self.answering.save(self._submission(walk), draft)
        self._after_an_answer(walk)

    def take_up(self, submission_id: int, scenes: Collection[str | None]) -> None:
        """These scenes had been withheld, and their writer has now settled them."""
        walk = self.store.walks.of_submission(submission_id)
        submission = self.store.submissions.get(submission_id)
        if walk and walk.scene in scenes and not self.store.stops.holds(walk.user):
            self._after_an_answer(walk)
        elif submission and not walk:
            self.rounds.offer_if_awaited(submission)

    def _after_an_answer(self, walk: Walk) -> None:
        if self._care_in_hand(walk).may_be_grave:
            return
        results = self.results.of_submission(walk.submission_id)
        result = next((result for result in results if result.scene.id == walk.scene), None)
        if result and result.other_language:
            self._offer_taps(walk, result)
        else:
            self._go_on(self._ask_about(walk, result) if result else walk)

    def _offer_taps(self, walk: Walk, result: Result) -> None:
        self.asking.ask(walk.user, result, list(result.scene.facets), on_result=False)
        self.outbox.submission_changed(walk.submission_id, at_once=True)

    def _ask_about(self, walk: Walk, result: Result) -> Walk:
        """The next scene never waits for the taps. The last scene's are asked on the result."""
        scenes_left = len(self._scenes) - 1 - self._scenes.index(walk.scene)
        can_wait = scenes_left == 0 or self.asking.is_sober(self._submission(walk))
        facets = ask_in_walk(result.readings, walk.asked, scenes_left)
        self.asking.ask(walk.user, result, facets, on_result=can_wait)
        return replace(walk, asked=walk.asked + len(facets))

    def _answer_by_taps(self, walk: Walk) -> None:
        draft = self._draft(walk, Piece(walk.scene, ""))
        submission = self._submission(walk)
        for answer in self.store.answers.of_submission(submission.id):
            if answer.scene != walk.scene:
                continue
            if not answer.text and any(
                not q.tap for q in self.store.questions.of_answer(answer.id)
            ):
                return  # They are tapping already.
            self.forgetting.erase_answer(answer, walk.user)
        draft.changed[walk.scene] = without_words(self.questionnaire.scenes[walk.scene])
        (result,) = self.answering.save(submission, draft)
        self._offer_taps(walk, result)

    def after_tap(self, user: str, answer: Answer) -> None:
        """A scene that is done by taps alone ends with its last tap."""
        walk = self.under_way(user)
        if walk and (walk.submission_id, walk.scene) == (answer.submission_id, answer.scene):
            questions = self.store.questions.of_answer(answer.id)
            if not answer.text and all(question.tap for question in questions):
                self._go_on(walk)

    def _go_on(self, walk: Walk) -> None:
        later = self._scenes[self._scenes.index(walk.scene) + 1 :]
        if later:
            self._tell(walk, later[0])
        else:
            self._finish(walk)

    def _tell(self, walk: Walk, scene: str) -> None:
        notice = notices.SceneTold(scene, walk.step + 1, first=walk.step == 0)
        self._announce(replace(walk, scene=scene, step=notice.step, paused=False), notice)

    def _announce(
        self, walk: Walk, notice: notices.Notice, fleeting_since: float | None = None
    ) -> None:
        id = walk.submission_id
        self.store.walks.save(walk)
        self.outbox.submission_changed(id, at_once=True)
        self.outbox.post(notice, walk.user, submission_id=id, fleeting_since=fleeting_since)

    def _finish(self, walk: Walk) -> None:
        submission, results = self._submission(walk), self.results.of_submission(walk.submission_id)
        if not self.store.pieces.of(submission.id):
            self.forgetting.forget(submission, walk.user)
            self.outbox.post(notices.NothingAnswered(), walk.user)
            return
        self.store.walks.end(walk)
        self.store.submissions.update(submission.id, created_at=self.clock())
        self.reviewing.queue(submission.id, results)
        self.outbox.submission_changed(submission.id, at_once=True)
        if results:
            self.outbox.reply(submission)
        else:
            self.outbox.post(notices.CarriedOn(), walk.user)
        self.rounds.walk_finished(walk.user, submission)

    def _submission(self, walk: Walk) -> Submission:
        submission = self.store.submissions.get(walk.submission_id)
        assert submission, "A walk's row is deleted with its submission."
        return submission
