"""The one-tap questions that are put to whoever wrote an answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.core import outbox
from bot.core.game import Bot
from bot.core.notices import Ask
from bot.core.results import Result
from classifier.games.questionnaire import Category, Facet
from classifier.reading.readings import MOST_IN_A_SCENE, MOST_OF_A_WHOLE, ask_of_whole
from storage.answers import Question
from storage.submissions import Submission

_MOST_OPTIONS = 9


@dataclass(frozen=True)
class OpenQuestion:
    id: int
    result: Result
    facet: Facet
    remaining: int
    """Counting this one."""

    @property
    def options(self) -> list[Category]:
        """The likeliest few, in the questionnaire's order so that they give no hint."""
        return self.result.likeliest(self.facet, _MOST_OPTIONS)


def first_open(questions: Sequence[Question], results: Sequence[Result]) -> OpenQuestion | None:
    by_id = {result.answer_id: result for result in results}
    waiting = [
        (question, result)
        for question in questions
        if not question.tap and (result := by_id.get(question.answer_id))
        if question.facet in result.scene.facets and not result.is_settled(question.facet)
    ]
    if not waiting:
        return None
    question, result = waiting[0]
    return OpenQuestion(question.id, result, result.scene.facets[question.facet], len(waiting))


def ask(bot: Bot, result: Result, facets: Iterable[str], on_result: bool = False) -> None:
    """A facet is asked about only once."""
    for facet in facets:
        if not bot.store.questions.one(answer_id=result.answer_id, facet=facet):
            bot.store.questions.add(Question(result.answer_id, facet, on_result))


def is_sober(bot: Bot, submission_id: int) -> bool:
    """No question is shown after a grave answer, or one that may be."""
    pieces = bot.store.submissions.pieces(submission_id)
    return any(piece.withheld.may_be_grave for piece in pieces)


def ask_about_a_whole(bot: Bot, submission: Submission, results: Sequence[Result]) -> None:
    """The limits hold for the submission, however often it is edited."""
    if not submission.own_words or not results:
        return
    id, by_scene = submission.id, {result.scene.id: result for result in results}
    asked = bot.store.questions.of_submission(id)
    for scene, facet in ask_of_whole({x: result.readings for x, result in by_scene.items()}):
        answer_id = by_scene[scene].answer_id
        in_scene = [question.facet for question in asked if question.answer_id == answer_id]
        has_room = len(asked) < MOST_OF_A_WHOLE and len(in_scene) < MOST_IN_A_SCENE
        if has_room and facet not in in_scene:
            asked.append(bot.store.questions.add(Question(answer_id, facet, on_result=True)))
    ask_in_private(bot, submission)


def ask_in_private(bot: Bot, submission: Submission) -> None:
    """A channel's reply shows no questions, so they get a message once that reply is there."""
    id, owner = submission.id, submission.owner
    if submission.private or not owner or outbox.messages_of(bot, Ask, submission_id=id):
        return
    reply = outbox.reply_to(bot, id)
    if reply and reply.ts and bot.store.questions.of_submission(id) and not is_sober(bot, id):
        outbox.post(bot, Ask(), owner, submission_id=id)
