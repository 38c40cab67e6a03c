"""A submission as it is shown: in its reply, on Home, in a shared copy and in a round."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from bot.election import standing_picks
from bot.jobs import notices
from bot.reports.consent import Shown, Viewer, consent_to, shown_to, viewer_in
from bot.reports.questions import OpenQuestion, first_open
from bot.reports.results import (
    Result,
    Results,
    categories_by_scene,
    gravest,
    headline,
    without_words,
)
from bot.roles import Roles
from classifier.games.questionnaire import Questionnaire
from classifier.portrait import Portrait
from classifier.portrait.picture import layers_of
from storage.consents import Consent, Postcard
from storage.messages import Message
from storage.pictures import Picture
from storage.pieces import Audience, Care, Piece
from storage.reviews import Reason
from storage.store import Store
from storage.submissions import Submission
from storage.votes import BY_OBJECTION, Vote

_RESULTS_ON_HOME = 10


@dataclass(frozen=True)
class Outcome:
    submission: Submission
    results: Sequence[Result]
    """For its sender, those that were withheld too."""
    viewer: Viewer = Viewer.SENDER
    pieces: Sequence[Piece] = ()
    care: Care = Care.NONE
    portrait: Portrait | None = None
    layers: tuple[str, ...] = ()
    """Those of the picture that it should have."""
    picture: Picture | None = None
    notes: Sequence[str] = ()
    question: OpenQuestion | None = None
    with_a_reader: set[tuple[int, str]] = field(default_factory=set)
    """The answers and facets that have been disputed."""
    unread_sets: Sequence[int] = ()
    """The other submissions from the same message that have no reply yet."""
    has_more: bool = False
    """Whether it has words that this viewer may not see."""
    awaits_its_writer: bool = False
    """Whether a colleague put it in a channel, and its writer has not allowed all of it there."""
    ticked: Collection[str] = ()
    """The scenes that a shared copy tells."""

    @property
    def readable(self) -> list[Result]:
        return [result for result in self.results if not result.withheld]

    @property
    def left_out(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.is_left_out]

    @property
    def quotes(self) -> dict[str, str]:
        """By scene, in a share or a round."""
        return {piece.scene: piece.text for piece in self.pieces if piece.scene}

    @property
    def is_sober(self) -> bool:
        """After a grave answer, or one that may be, there is no type, picture or banter."""
        return self.care.may_be_grave

    @property
    def can_be_shared(self) -> bool:
        submission = self.submission
        return submission.private and submission.own_words and not self.is_sober


@dataclass(frozen=True)
class Copy:
    message_id: int
    channel: str


def postcard_key(postcard: Postcard) -> str:
    """That of the picture which a preview shows."""
    return Viewer.SENDER if postcard == Postcard.WHOLE else postcard


def picture_key(message_id: int) -> str:
    """A shared copy's picture is its own, since no two need agree to the same."""
    return f"copy {message_id}"


@dataclass
class Outcomes:
    store: Store
    questionnaire: Questionnaire
    roles: Roles
    results: Results

    def shown_in(self, place: str, submission_id: int | None) -> Outcome | None:
        """As a channel or a person may see it."""
        submission = self.store.submissions.get(submission_id)
        if submission is None:
            return None
        return self.seen_by(viewer_in(place, submission, self.roles.readers), submission)

    def in_reply(self, submission_id: int | None) -> Outcome | None:
        submission = self.store.submissions.get(submission_id)
        if submission is None:
            return None
        return self.seen_by(Viewer.SENDER if submission.private else Viewer.CHANNEL, submission)

    def in_message(self, message: Message) -> Outcome | None:
        """As the place that the message goes to may see it."""
        place = message.destination if message.is_in_a_channel else message.lane
        return self.shown_in(place, message.submission_id)

    def seen_by(self, viewer: Viewer, submission: Submission) -> Outcome:
        whole = self._whole(submission.id)
        results, pieces = shown_to(viewer, submission, whole, self.questionnaire)
        forwarded = any(piece.audience == Audience.FORWARDED for piece in whole.pieces)
        outcome = Outcome(
            submission,
            results,
            viewer,
            pieces,
            care=gravest(piece.withheld for piece in whole.pieces),
            with_a_reader=self._disputed(submission),
            unread_sets=self._unread_sets(submission),
            has_more=len(results) < len(whole.results)
            or any(piece.text and piece not in pieces for piece in whole.pieces),
            awaits_its_writer=forwarded,
        )
        if viewer == Viewer.SENDER:
            outcome = self._with_what_is_private(outcome)
        if outcome.is_sober:
            return replace(outcome, results=[replace(r, is_sober=True) for r in outcome.results])
        return self._illustrated(outcome, viewer, plainly=forwarded and viewer == Viewer.CHANNEL)

    def _whole(self, submission_id: int, with_members: bool = True) -> Shown:
        results = self.results.of_submission(submission_id, with_members)
        return Shown(results, self.store.pieces.of(submission_id))

    def _with_what_is_private(self, outcome: Outcome) -> Outcome:
        id, answered = outcome.submission.id, {r.scene.id: r for r in outcome.results}
        results = []
        for scene in self.questionnaire.scenes.values():
            care = gravest(piece.withheld for piece in outcome.pieces if piece.scene == scene.id)
            if scene.id in answered or care:
                results.append(answered.get(scene.id) or without_words(scene, care))
        questions = [q for q in self.store.questions.of_submission(id) if q.on_result]
        return replace(
            outcome,
            results=results,
            notes=list(self.store.notes.on(id).values()),
            question=None if outcome.is_sober else first_open(questions, results),
        )

    def _illustrated(self, outcome: Outcome, key: str, plainly: bool) -> Outcome:
        """With its type and picture. `plainly` draws the sensitive scenes as everyone's are."""
        questionnaire, results = self.questionnaire, outcome.readable
        labels = categories_by_scene(results)
        if plainly:
            labels |= {id: {} for id in questionnaire.sensitive_scenes}
        drawn = [result for result in results if labels[result.scene.id]]
        has_picture = is_worth_a_picture(questionnaire, drawn)
        layers = layers_of(questionnaire, labels) if has_picture else ()
        picture = self.store.pictures.of(outcome.submission.id).get(key)
        # While a new one is being drawn the old one will do, but never in front of others.
        is_true = picture is not None and picture.layers == "\n".join(layers)
        will_do = picture and picture.file_id and layers and (is_true or key == Viewer.SENDER)
        portrait = headline(questionnaire, results)
        return replace(
            outcome, portrait=portrait, layers=layers, picture=picture if will_do else None
        )

    def consent_now(
        self,
        submission_id: int,
        ticked: Collection[str] = (),
        quoted: Collection[str] = (),
        postcard: Postcard = Postcard.NONE,
    ) -> Consent:
        """What its owner would be agreeing to at this moment."""
        all_are_ticked = all(id in ticked for id in self.questionnaire.sensitive_scenes)
        if postcard == Postcard.WHOLE and not all_are_ticked:
            postcard = Postcard.PLAIN
        whole = self._whole(submission_id, with_members=False)
        return consent_to(submission_id, whole, ticked, quoted, postcard)

    def as_agreed(self, consent: Consent | None, key: str = "") -> Outcome | None:
        """For a share or a round. Another member's vote changes neither."""
        submission = self.store.submissions.get(consent.submission_id) if consent else None
        if consent is None or submission is None:
            return None
        whole = self._whole(submission.id, with_members=False)
        results, pieces = shown_to(consent, submission, whole, self.questionnaire)
        ticked = [agreed.scene for agreed in consent.scenes if agreed.ticked]
        outcome = Outcome(submission, results, Viewer.CHANNEL, pieces, ticked=ticked)
        if any(piece.withheld == Care.GRAVE for piece in whole.pieces):
            return replace(outcome, care=Care.GRAVE)
        outcome = self._illustrated(outcome, key, consent.postcard != Postcard.WHOLE)
        return outcome if consent.postcard else replace(outcome, layers=(), picture=None)

    def preview(
        self, submission_id: int, ticked: Collection[str], quoted: Collection[str]
    ) -> tuple[Consent, Outcome | None]:
        """What Share would post now, with the fullest of the pictures at hand that it may have."""
        for postcard in (Postcard.WHOLE, Postcard.PLAIN, Postcard.NONE):
            consent = self.consent_now(submission_id, ticked, quoted, postcard)
            shown = self.as_agreed(consent, postcard_key(consent.postcard))
            if shown and shown.picture and shown.picture.layers == "\n".join(shown.layers):
                break
        return consent, shown

    def pictures_wanted(self, submission_id: int) -> dict[str, tuple[str, ...]]:
        """By key, the layers of every picture that it needs, the most pressing first."""
        reply = self.in_reply(submission_id)
        if reply is None:
            return {}
        submission = reply.submission
        shown: dict[str, Outcome | None] = {reply.viewer: reply}
        if submission.owner and not submission.private:
            shown[Viewer.SENDER] = self.seen_by(Viewer.SENDER, submission)
        for message in self.store.messages.about_submission(submission_id):
            if notices.SharedCopy.is_in(message):
                consent = self.store.consents.of_message(message.id)
                shown[picture_key(message.id)] = self.as_agreed(consent)
            elif notices.PrivateCopy.is_in(message) and message.destination != submission.owner:
                shown[Viewer.INSIDER] = self.seen_by(Viewer.INSIDER, submission)
        if reply.can_be_shared:
            plain = self.consent_now(submission_id, postcard=Postcard.PLAIN)
            shown[postcard_key(Postcard.PLAIN)] = self.as_agreed(plain)
        return {key: outcome.layers for key, outcome in shown.items() if outcome and outcome.layers}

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

    def newest_of(self, user: str) -> list[Outcome]:
        submissions = self.store.submissions.newest_results(user, _RESULTS_ON_HOME)
        outcomes = [self.seen_by(Viewer.SENDER, submission) for submission in submissions]
        return [outcome for outcome in outcomes if outcome.readable]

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

    def changed_by_members(self, outcome: Outcome) -> list[tuple[Result, str, str]]:
        """The answers and facets that other members have changed, and what each was before."""
        own = self.results.of_submission(outcome.submission.id, with_members=False)
        before = {result.answer_id: result.categories for result in own}
        return [
            (result, facet, before[result.answer_id][facet])
            for result in outcome.readable
            for facet, category in result.categories.items()
            if category != before[result.answer_id][facet]
        ]


def is_worth_a_picture(questionnaire: Questionnaire, results: Sequence[Result]) -> bool:
    """A picture of a scene or two would be mostly our own invention."""
    enough = min(questionnaire.scenes_for_type, len(questionnaire.scenes))
    return len([result for result in results if result.says_something]) >= enough
