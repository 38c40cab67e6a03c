"""What a review card shows: one answer, with no name."""

from dataclasses import dataclass

from bot.jobs import notices
from bot.memory import StoredMemory
from bot.reports.consent import Shown, Viewer, shown_to
from bot.reports.results import Result, Results, care_for, is_plain
from bot.roles import Roles
from classifier.games.emoji import UNSTATED_EMOJI
from classifier.games.questionnaire import UNSTATED, Category, Facet
from classifier.games.samples import TaughtCue
from classifier.reading.analyzer import Analyzer
from classifier.reading.cues import Cue, CueFinder
from classifier.reading.teaching import deciding_word
from classifier.words import clauses, phrase
from storage.answers import Answer
from storage.messages import Message
from storage.reviews import Reason, Review
from storage.store import Store
from storage.votes import BY_APPROVAL, Vote

_MOST_CANDIDATES = 5


@dataclass(frozen=True)
class Doubt:
    facet: Facet
    reasons: list[Reason]
    votes: list[str]
    candidates: list[Category]


@dataclass(frozen=True)
class Words:
    """For an answer's corrections: what has been taught, and what could be."""

    answer_id: int
    taught: list[TaughtCue]
    suggested: list[TaughtCue]


@dataclass(frozen=True)
class Card:
    answer: Answer
    result: Result
    doubts: list[Doubt]
    """Empty once it is settled."""
    asked_about: list[Facet]
    comments: list[str]
    words: Words
    approved: bool
    takes_notes: bool
    in_dm: bool
    superseded: bool
    """Whether a newer card in the same place has reopened its answer."""

    @property
    def can_be_approved(self) -> bool:
        """Only a vote ends a disagreement."""
        return any(Reason.READERS_DISAGREE not in doubt.reasons for doubt in self.doubts)

    @property
    def emoji(self) -> list[str]:
        """What to put under it, ready to tap."""
        emoji = [category.emoji for doubt in self.doubts for category in doubt.candidates]
        return [*emoji, UNSTATED_EMOJI] if emoji else []


def is_quoted_in(cue: TaughtCue, text: str) -> bool:
    finder = CueFinder([Cue(cue.facet, cue.category, phrase(cue.phrase))])
    return any(map(finder.find, clauses(text)))


@dataclass
class CardReports:
    store: Store
    analyzer: Analyzer
    memory: StoredMemory
    roles: Roles
    results: Results
    review_channel: str | None

    def card(self, message: Message) -> Card | None:
        """None if its answer has gone, or it is no longer in a place for readers."""
        in_dm = self.roles.is_reader(message.destination)
        answer = self.store.answers.get(message.answer_id)
        result = self.on_the_desk(answer)
        if not answer or not result or not (in_dm or message.destination == self.review_channel):
            return None
        reviews, votes = self.store.reviews.of_answer(answer.id), self.store.votes.on(answer.id)
        superseded = self._is_superseded(message, answer)
        waiting = [r for r in reviews if not r.settled and (in_dm or r.dealt) and not superseded]
        facets = [f for f in result.scene.facets.values() if any(r.facet == f.id for r in reviews)]
        submission = self.store.submissions.get(answer.submission_id)
        return Card(
            answer,
            result,
            doubts=[d for facet in facets if (d := _doubt(result, facet, waiting, votes))],
            asked_about=facets,
            comments=self._comments(votes),
            words=self.words_for(result),
            approved=any(vote.is_by(BY_APPROVAL) for vote in votes),
            takes_notes=bool(submission and submission.owner),
            in_dm=in_dm,
            superseded=superseded,
        )

    def on_the_desk(self, answer: Answer | None) -> Result | None:
        """The answer as readers may see it, if they may."""
        result = self.results.of_answer(answer)
        submission = self.store.submissions.get(answer.submission_id) if answer else None
        if result is None or submission is None:
            return result
        whole = Shown([result], self.store.pieces.of(submission.id))
        shown = shown_to(Viewer.DESK, submission, whole, self.analyzer.questionnaire)
        return next(iter(shown.results), None)

    def _comments(self, votes: list[Vote]) -> list[str]:
        """A stored one may be from before comments were checked for anything serious."""
        comments = [vote.comment for vote in sorted(votes, key=lambda v: v.id) if vote.comment]
        return [x for x in comments if not is_plain(care_for(self.analyzer.questionnaire, x))]

    def _is_superseded(self, message: Message, answer: Answer) -> bool:
        cards = filter(notices.Card.is_in, self.store.messages.about_answer(answer.id))
        return any(c.destination == message.destination and c.id > message.id for c in cards)

    def words(self, message: Message) -> Words | None:
        result = self.on_the_desk(self.store.answers.get(message.answer_id))
        if not result or not self.roles.is_reader(message.destination):
            return None
        words = self.words_for(result)
        return words if words.taught or words.suggested else None

    def words_for(self, result: Result) -> Words:
        scene, words = result.scene, Words(result.answer_id, [], [])
        for facet, label in result.changed_by_votes().items():
            cues = [
                c for c in self.memory.taught_cues(scene) if (c.facet, c.category) == (facet, label)
            ]
            if taught := [cue for cue in cues if is_quoted_in(cue, result.text)]:
                words.taught.extend(taught)
            elif label != UNSTATED:
                word = deciding_word(self.analyzer, scene.id, result.text, facet, label)
                words.suggested.extend([TaughtCue(scene.id, facet, label, word)] if word else [])
        return words


def _doubt(result: Result, facet: Facet, waiting: list[Review], votes: list[Vote]) -> Doubt | None:
    reasons = list(dict.fromkeys(review.reason for review in waiting if review.facet == facet.id))
    if not reasons:
        return None
    cast = [facet.current_id(v.category) for v in votes if v.facet == facet.id and v.category]
    voted = list(dict.fromkeys(cast))
    return Doubt(facet, reasons, voted, result.likeliest(facet, _MOST_CANDIDATES, first=voted))
