"""Asks whoever wrote an answer what they meant, and takes their tap."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.actions.reviewing import Reviewing
from bot.actions.voting import Voting
from bot.jobs import commands, notices
from bot.jobs.outbox import Outbox
from bot.reports.results import Result, Results
from classifier.reading.readings import MOST_IN_A_SCENE, MOST_OF_A_WHOLE, ask_of_whole
from storage.answers import Answer
from storage.store import Store
from storage.submissions import Submission


@dataclass
class Asking:
    store: Store
    results: Results
    voting: Voting
    reviewing: Reviewing
    outbox: Outbox

    def is_sober(self, submission: Submission) -> bool:
        """No question is shown after a grave answer, or one that may be."""
        return any(piece.withheld.may_be_grave for piece in self.store.pieces.of(submission.id))

    def ask_of_whole(self, submission: Submission, results: Sequence[Result]) -> None:
        """The limits hold for the submission, however often it is edited."""
        if not submission.own_words or not results:
            return
        by_scene = {result.scene.id: result for result in results}
        asked = [(q.answer_id, q.facet) for q in self.store.questions.of_submission(submission.id)]
        for scene, facet in ask_of_whole({id: r.readings for id, r in by_scene.items()}):
            answer_id = by_scene[scene].answer_id
            in_scene = [asked_facet for id, asked_facet in asked if id == answer_id]
            has_room = len(asked) < MOST_OF_A_WHOLE and len(in_scene) < MOST_IN_A_SCENE
            if has_room and facet not in in_scene:
                self.store.questions.add(answer_id, facet, on_result=True)
                asked.append((answer_id, facet))
        if asked and not submission.private and not self.is_sober(submission):
            self._ask_in_private(submission)

    def _ask_in_private(self, submission: Submission) -> None:
        if submission.owner and not self.outbox.messages_of(notices.Ask, submission.id):
            self.outbox.post(notices.Ask(), submission.owner, submission_id=submission.id)

    def ask(self, user: str, result: Result, facets: Sequence[str], on_result: bool) -> None:
        """Unless they are to be on the result, the questions get a message of their own."""
        for facet in facets:
            self.store.questions.add(result.answer_id, facet, on_result)
        if facets and not on_result:
            self.outbox.post(notices.Ask(), user, answer_id=result.answer_id)

    def tap(self, command: commands.Tap, teaches: bool) -> Answer | None:
        """Returns the answer that it was about, or None if the button is stale."""
        question = self.store.questions.get(command.question_id)
        answer = self.store.answers.get(question.answer_id) if question else None
        result = self.results.of_answer(answer)
        if not question or question.tap or not answer or not result:
            return None
        facet = question.facet
        if facet not in result.scene.facets:
            return None
        # Where the text said nothing, the tap is no label for it.
        is_a_label = teaches and result.readings[facet].claimed and not answer.junk
        self.voting.tap(result, command, facet, is_a_label)
        self.store.questions.set_tap(question.id, command.label)
        self.reviewing.settled_by_writer(answer.id, facet)
        self.outbox.submission_changed(answer.submission_id or 0, at_once=True)
        return answer
