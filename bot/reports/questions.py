"""The questions that are put to the player, and where their walk has got to."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.jobs import notices
from bot.reports.results import Result, Results
from classifier.games.questionnaire import Category, Facet, Questionnaire, Scene
from storage.messages import Message
from storage.questions import Question
from storage.store import Store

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


@dataclass(frozen=True)
class Asked:
    """What a message of questions shows."""

    question: OpenQuestion | None
    tapped: list[tuple[Facet, str]]
    other_language: bool


@dataclass(frozen=True)
class Stop:
    """One scene of a walk, as its message tells it."""

    scene: Scene
    number: int
    total: int
    notice: notices.SceneTold
    place: tuple[int, int] | None
    """The submission and step for its buttons, or None once the walk has moved on."""
    earlier: Result | None
    """What they have said of it already."""
    reviewable: bool = False
    after_withheld: bool = False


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


@dataclass
class WalkReports:
    store: Store
    questionnaire: Questionnaire
    results: Results

    def asked(self, message: Message) -> Asked | None:
        if message.submission_id:
            results = self.results.of_submission(message.submission_id)
            questions = self.store.questions.of_submission(message.submission_id)
        elif result := self.results.of_answer(self.store.answers.get(message.answer_id)):
            results = [result]
            questions = [
                q for q in self.store.questions.of_answer(result.answer_id) if not q.on_result
            ]
        else:
            return None
        question = first_open(questions, results)
        tapped = [(r.scene.facets[f], label) for r in results for f, label in r.taps.items()]
        if not question and not tapped:
            return None
        return Asked(question, tapped, any(result.other_language for result in results))

    def place(self, message: Message, step: int) -> tuple[int, int] | None:
        walk = self.store.walks.of_submission(message.submission_id)
        return (walk.submission_id, step) if walk and walk.step == step else None

    def stop(self, message: Message, notice: notices.SceneTold) -> Stop | None:
        scenes = self.questionnaire.scenes
        if notice.scene not in scenes or message.submission_id is None:
            return None
        place = self.place(message, notice.step)
        answers = self.store.answers.of_submission(message.submission_id) if place else []
        earlier = next((a for a in answers if a.scene == notice.scene), None)
        number = list(scenes).index(notice.scene) + 1
        submission = self.store.submissions.get(message.submission_id)
        pieces = self.store.pieces.of(message.submission_id) if place else []
        withheld = {piece.scene for piece in pieces if piece.withheld}
        return Stop(
            scenes[notice.scene],
            number,
            len(scenes),
            notice,
            place,
            self.results.of_answer(earlier),
            reviewable=bool(submission and submission.reviewable),
            after_withheld=number > 1 and list(scenes)[number - 2] in withheld,
        )
