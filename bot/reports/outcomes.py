"""A submission as it is shown: in its reply, on Home, and in a shared copy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bot.election import standing_picks
from bot.jobs import notices
from bot.reports.questions import OpenQuestion, first_open
from bot.reports.results import Result, Results, categories_by_scene, gravest, headline
from bot.roles import Roles
from classifier.picture import layers_of
from classifier.portrait import Portrait
from classifier.questionnaire import Questionnaire
from storage.answers import Care
from storage.pictures import Picture
from storage.pieces import Piece
from storage.reviews import Reason
from storage.store import Store
from storage.submissions import Submission
from storage.votes import BY_OBJECTION, Vote

_RESULTS_ON_HOME = 10


@dataclass(frozen=True)
class Outcome:
    submission: Submission
    results: Sequence[Result]
    """Those that were withheld too."""
    care: Care = Care.NONE
    portrait: Portrait | None = None
    picture: Picture | None = None
    notes: Sequence[str] = ()
    left_out: Sequence[Piece] = ()
    question: OpenQuestion | None = None
    with_a_reader: set[tuple[int, str]] = field(default_factory=set)
    """The answers and facets that have been disputed."""
    unread_sets: Sequence[int] = ()
    """The other submissions from the same message that have no reply yet."""

    quotes: Mapping[str, str] = field(default_factory=dict)
    """By scene, the words that may be shown to others: never what was added in private later."""

    @property
    def readable(self) -> list[Result]:
        return [result for result in self.results if not result.withheld]

    @property
    def is_grave(self) -> bool:
        """After suicide, self-harm or abuse there is no type, picture or banter."""
        return self.care == Care.GRAVE


@dataclass(frozen=True)
class Copy:
    message_id: int
    channel: str


@dataclass
class Outcomes:
    store: Store
    questionnaire: Questionnaire
    roles: Roles
    results: Results

    def of(self, submission_id: int | None) -> Outcome | None:
        submission = self.store.submissions.get(submission_id)
        if submission is None:
            return None
        results, pieces = (
            self.results.of_submission(submission.id),
            self.store.pieces.of(submission.id),
        )
        unplaced = [piece for piece in pieces if piece.scene is None]
        care = gravest(
            [submission.care, *(r.withheld for r in results), *(p.withheld for p in unplaced)]
        )
        grave = care == Care.GRAVE
        picture = self.store.pictures.of(submission.id)
        questions = [q for q in self.store.questions.of_submission(submission.id) if q.on_result]
        return Outcome(
            submission,
            results,
            care,
            portrait=None if grave else headline(self.questionnaire, results),
            picture=picture if picture and picture.file_id and not grave else None,
            notes=list(self.store.notes.on(submission.id).values()),
            left_out=[piece for piece in unplaced if piece.text],
            question=None if grave else first_open(questions, results),
            with_a_reader=self._disputed(submission),
            unread_sets=self._unread_sets(submission),
            quotes=_first_words(pieces),
        )

    def _disputed(self, submission: Submission) -> set[tuple[int, str]]:
        reviews = self.store.reviews.of_submission(submission.id) if self.roles.readers else []
        return {
            (r.answer_id, r.facet) for r in reviews if r.reason == Reason.DISPUTED and not r.settled
        }

    def _unread_sets(self, submission: Submission) -> list[int]:
        """One emoji cannot mean two people's forests, so each set needs a reply of its own."""
        first, *others = self.store.submissions.from_source(submission.source)
        return [
            other.id
            for other in others
            if first.id == submission.id and not other.problem
            if not any(map(notices.Reply.is_in, self.store.messages.about_submission(other.id)))
        ]

    def layers(self, outcome: Outcome) -> tuple[str, ...]:
        """Its picture's, or none if it is to have no picture."""
        if outcome.is_grave or not is_worth_a_picture(self.questionnaire, outcome.readable):
            return ()
        return layers_of(self.questionnaire, categories_by_scene(outcome.results))

    def newest_of(self, user: str) -> list[Outcome]:
        submissions = self.store.submissions.newest_results(user, _RESULTS_ON_HOME)
        outcomes = [self.of(submission.id) for submission in submissions]
        return [outcome for outcome in outcomes if outcome and outcome.readable]

    def type_of(self, user: str) -> Outcome | None:
        """Their newest result that they wrote themselves, and that has a type."""
        return next(
            (o for o in self.newest_of(user) if o.portrait and o.submission.own_words), None
        )

    def copies(self, submission_id: int) -> list[Copy]:
        return [
            Copy(message.id, message.destination)
            for message in self.store.messages.about_submission(submission_id)
            if notices.SharedCopy.is_in(message) or notices.FixedCopy.is_in(message)
        ]

    def picks(self, answer_id: int, user: str) -> dict[str, str]:
        return standing_picks(self.store.votes.on(answer_id), user)

    def objections(self, outcome: Outcome, user: str) -> list[Vote]:
        """Their "That's not me"s on it."""
        votes = [v for result in outcome.results for v in self.store.votes.on(result.answer_id)]
        return [v for v in votes if v.voter == user and v.via.startswith(BY_OBJECTION)]

    def changed_by_readers(self, outcome: Outcome) -> list[tuple[Result, str]]:
        """The answers and facets that show the label of a reader other than their owner."""
        readers = self.roles.readers - {outcome.submission.owner}
        return [
            (result, facet)
            for result in outcome.readable
            for facet in result.changed_by_votes()
            if any(
                v.facet == facet and v.voter in readers
                for v in self.store.votes.on(result.answer_id)
            )
        ]


def _first_words(pieces: Sequence[Piece]) -> dict[str, str]:
    firsts: dict[str, str] = {}
    for piece in pieces:
        if piece.scene:
            firsts.setdefault(piece.scene, piece.text)
    return firsts


def is_worth_a_picture(questionnaire: Questionnaire, results: Sequence[Result]) -> bool:
    """A picture of a scene or two would be mostly our own invention."""
    enough = min(questionnaire.scenes_for_type, len(questionnaire.scenes))
    return len([result for result in results if result.says_something]) >= enough
