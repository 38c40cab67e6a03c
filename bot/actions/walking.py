"""The guided walk: one scene at a time, ending in an ordinary submission."""

from dataclasses import dataclass, replace
from functools import partial
from uuid import uuid4

from bot.actions.answering import Answering, Draft
from bot.actions.asking import Asking
from bot.actions.forgetting import Forgetting
from bot.actions.reviewing import Reviewing
from bot.actions.rounds import Rounds
from bot.actions.submitting import Origin, Submitting
from bot.jobs import Step, commands, notices
from bot.jobs.commands import WalkMove
from bot.jobs.outbox import Outbox
from bot.reports.results import Result, Results, without_words
from classifier.asking import ask_in_walk
from classifier.questionnaire import Questionnaire
from storage.answers import Answer
from storage.pieces import Piece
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
            self.forgetting.forget(self._submission(walk))
            walk = None
        if walk:
            self._move(walk, command.move)
        elif command.move in (WalkMove.START, WalkMove.START_AGAIN):
            origin = Origin(f"walk:{uuid4().hex}", command.user, command.user, self.clock())
            first = self._scenes[0]
            self._tell(Walk(self.submitting.begin(origin).id, command.user, first), first)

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
                self._announce(paused, notices.WalkPaused(paused.step))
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
        return self.answering.draft(before, [*others, piece])

    def _take_answer(self, walk: Walk, draft: Draft) -> None:
        if self._walk_of(walk.user) != walk:
            self.store.note_erasure()
            return
        submission = self._submission(walk)
        for result in self.answering.save(submission, draft):
            walk = self._ask_about(walk, submission, result)
        self._go_on(walk, after_withheld=bool(draft.pieces[-1].withheld))

    def _ask_about(self, walk: Walk, submission: Submission, result: Result) -> Walk:
        """The next scene never waits for the taps. The last scene's are asked on the result."""
        scenes_left = len(self._scenes) - 1 - self._scenes.index(walk.scene)
        if result.other_language:
            self.asking.ask(walk.user, result, list(result.scene.facets), on_result=False)
            return walk
        if self.asking.is_grave(submission):
            return walk
        facets = ask_in_walk(result.readings, walk.asked, scenes_left)
        self.asking.ask(walk.user, result, facets, on_result=scenes_left == 0)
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
            self.forgetting.erase_answer(answer)
        draft.changed[walk.scene] = without_words(self.questionnaire.scenes[walk.scene])
        (result,) = self.answering.save(submission, draft)
        self.asking.ask(walk.user, result, list(result.scene.facets), on_result=False)
        self.outbox.submission_changed(submission.id, at_once=True)

    def after_tap(self, user: str, answer: Answer) -> None:
        """A scene that is done by taps alone ends with its last tap."""
        walk = self.under_way(user)
        if walk and (walk.submission_id, walk.scene) == (answer.submission_id, answer.scene):
            questions = self.store.questions.of_answer(answer.id)
            if not answer.text and all(question.tap for question in questions):
                self._go_on(walk)

    def _go_on(self, walk: Walk, after_withheld: bool = False) -> None:
        later = self._scenes[self._scenes.index(walk.scene) + 1 :]
        if later:
            self._tell(walk, later[0], after_withheld)
        else:
            self._finish(walk)

    def _tell(self, walk: Walk, scene: str, after_withheld: bool = False) -> None:
        notice = notices.SceneTold(scene, walk.step + 1, walk.step == 0, after_withheld)
        self._announce(replace(walk, scene=scene, step=notice.step, paused=False), notice)

    def _announce(self, walk: Walk, notice: notices.Notice) -> None:
        self.store.walks.save(walk)
        self.outbox.submission_changed(walk.submission_id, at_once=True)
        self.outbox.post(notice, walk.user, submission_id=walk.submission_id)

    def _finish(self, walk: Walk) -> None:
        submission, results = self._submission(walk), self.results.of_submission(walk.submission_id)
        if not results:
            self.forgetting.forget(submission)
            self.outbox.post(notices.NothingAnswered(), walk.user)
            return
        self.store.walks.end(walk)
        reviewable = bool(self.reviewing.roles.readers)
        self.store.submissions.update(submission.id, created_at=self.clock(), reviewable=reviewable)
        self.reviewing.queue(submission.id, results)
        self.outbox.submission_changed(submission.id, at_once=True)
        self.outbox.reply(submission)
        self.rounds.walk_finished(walk.user, submission)

    def _submission(self, walk: Walk) -> Submission:
        submission = self.store.submissions.get(walk.submission_id)
        assert submission, "A walk's row is deleted with its submission."
        return submission
