"""What people say about a reading: reactions, picks, disputes, junk and taught words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.actions.caring import Caring
from bot.actions.counting import Counting
from bot.actions.feedback import Feedback
from bot.actions.reviewing import Reviewing
from bot.election import standing_picks, time_after
from bot.jobs import commands, notices
from bot.jobs.outbox import Outbox
from bot.reports.cards import is_quoted_in
from bot.reports.outcomes import Outcomes
from bot.reports.results import Result, Results
from bot.roles import Roles
from classifier.games.emoji import CONFIRM_EMOJI, UNSTATED_EMOJI, plain_name, primary_name
from classifier.games.questionnaire import UNSTATED, Questionnaire
from classifier.games.samples import TaughtCue
from classifier.reading.readings import Basis
from storage.answers import Answer
from storage.messages import Message, Reaction
from storage.store import Store
from storage.submissions import Submission
from storage.votes import BY_APPROVAL, BY_FORM, BY_OBJECTION, BY_TAP, Role, Vote, VoteKind

_DISAPPROVAL = ("-1", "x")

Meaning = tuple[str, str, VoteKind]
"""A facet, a label, and the kind of vote for it."""


@dataclass
class Voting:
    store: Store
    questionnaire: Questionnaire
    roles: Roles
    results: Results
    outcomes: Outcomes
    counting: Counting
    reviewing: Reviewing
    caring: Caring
    feedback: Feedback
    outbox: Outbox

    def has_meaning(self, emoji: str) -> bool:
        return bool(self._as_vote(emoji)) or plain_name(emoji) in _DISAPPROVAL

    def _as_vote(self, emoji: str) -> str | None:
        """The voting emoji that this one is, or is a man's or a woman's form of."""
        known = {category.emoji for *_, category in self.questionnaire.categories()}
        known |= {CONFIRM_EMOJI, UNSTATED_EMOJI}
        return next((x for x in (primary_name(emoji), plain_name(emoji)) if x in known), None)

    def react(self, reaction: Reaction) -> None:
        """Apply a reaction, or its removal, to a reply or a card."""
        message = self.store.messages.get(reaction.message_id)
        if message is None or not notices.takes_votes(message):
            return
        on_card = notices.Card.is_in(message)
        if on_card and reaction.standing and not self.roles.is_reader(reaction.user):
            return
        if not self.store.messages.note_reaction(reaction):
            return
        if not (emoji := self._as_vote(reaction.emoji)):
            self._offer_to_correct(message, reaction)
            return
        via = f"{message.id}:{reaction.emoji}"
        shown = {result.answer_id for result in self._shown_in(message)}
        for result in self._about(message):
            # Nobody votes on a scene that the message keeps from them, but any vote can be undone.
            votes = reaction.standing and result.answer_id in shown
            meanings = self._meanings(result, reaction.user, emoji, on_card) if votes else []
            self._replace_votes(result, reaction.user, via, meanings, reaction.at)

    def _about(self, message: Message) -> list[Result]:
        if message.submission_id:
            return self.results.of_submission(message.submission_id)
        result = self._result(message.answer_id)
        return [result] if result else []

    def _shown_in(self, message: Message) -> list[Result]:
        if not message.submission_id:
            return self._about(message)
        outcome = self.outcomes.in_message(message)
        return outcome.readable if outcome else []

    def _result(self, answer_id: int | None) -> Result | None:
        return self.results.of_answer(self.store.answers.get(answer_id))

    def _offer_to_correct(self, message: Message, reaction: Reaction) -> None:
        if not reaction.standing or not message.submission_id or not self._shown_in(message):
            return
        offers = self.outbox.messages_of(notices.OfferToCorrect, message.submission_id)
        if all(offer.destination != reaction.user for offer in offers):
            offer = notices.OfferToCorrect()
            self.outbox.post(offer, reaction.user, submission_id=message.submission_id)

    def _meanings(self, result: Result, user: str, emoji: str, on_card: bool) -> list[Meaning]:
        if emoji == CONFIRM_EMOJI:
            approvals = self._approvals(result) if on_card else []
            return self._confirmations(result, user) + approvals
        if emoji == UNSTATED_EMOJI:
            facets = self._facets_on_card(result) if on_card else []
            return [(facet, UNSTATED, VoteKind.LABEL) for facet in facets]
        return [
            meaning
            for facet in result.scene.facets.values()
            for category in facet.categories.values()
            if category.emoji == emoji
            for meaning in self._opinion(result, user, facet.id, category.id)
        ]

    def _opinion(self, result: Result, user: str, facet: str, label: str) -> list[Meaning]:
        if self.roles.teaches(user):
            return [(facet, label, VoteKind.LABEL)]
        agrees = label == result.category(facet)
        return [] if agrees else [(facet, label, VoteKind.DISPUTE)]

    def _confirmations(self, result: Result, user: str) -> list[Meaning]:
        """A bystander cannot know what the writer meant, and may only be saying "seen"."""
        submission = self._submission_of(result)
        role = self.roles.role_of(user, submission)
        is_a_bystander = role == Role.MEMBER and submission and submission.owner not in (None, user)
        if is_a_bystander or not self.roles.teaches(user):
            return []
        meanings = []
        for facet, reading in result.readings.items():
            said = result.taps.get(facet) or result.typed.get(facet) or reading.category
            if reading.claimed and reading.basis != Basis.PICKED and said == reading.category:
                meanings.append((facet, reading.category, VoteKind.CONFIRMATION))
            elif role == Role.WRITER:
                meanings.append((facet, said, VoteKind.APPROVAL))
        return meanings

    def _submission_of(self, result: Result) -> Submission | None:
        answer = self.store.answers.get(result.answer_id)
        return self.store.submissions.get(answer.submission_id) if answer else None

    def _approvals(self, result: Result) -> list[Meaning]:
        facets = self._facets_on_card(result)
        return [(facet, result.category(facet), VoteKind.APPROVAL) for facet in facets]

    def _facets_on_card(self, result: Result) -> list[str]:
        """Those that are still open, or all of them once none is."""
        reviews = self.store.reviews.of_answer(result.answer_id)
        asked = [review for review in reviews if not review.settled] or reviews
        return [facet for facet in result.scene.facets if any(r.facet == facet for r in asked)]

    def approve(self, command: commands.Approve) -> None:
        """A reader's "all right" on a card. Like junk, any reader can undo it."""
        if not (result := self._result(command.answer_id)):
            return
        if command.standing:
            meanings = self._meanings(result, command.user, CONFIRM_EMOJI, on_card=True)
            votes = self._votes(result, command.user, BY_APPROVAL, meanings, self._now(result))
            self.apply_votes(result, command.user, votes, [])
        else:
            votes = [v for v in self.store.votes.on(result.answer_id) if v.is_by(BY_APPROVAL)]
            self.apply_votes(result, command.user, [], votes)

    def correct(self, command: commands.Correct) -> None:
        for answer_id, picks in command.picks.items():
            if result := self._result(answer_id):
                self.pick(result, command.user, picks)
        if command.cue:
            self._teach(command.cue)

    def pick(self, result: Result, user: str, picks: Mapping[str, str]) -> None:
        """For each facet a label, or WITHDRAW. A pick that stands already is left as it is."""
        votes, at = self.store.votes.on(result.answer_id), self._now(result)
        standing = standing_picks(votes, user)
        withdrawn, meanings = [], []
        for facet, label in picks.items():
            if standing.get(facet) == label:
                continue
            withdrawn += [v for v in votes if (v.facet, v.voter, v.via) == (facet, user, BY_FORM)]
            if self.questionnaire.is_live(result.scene.id, facet, label):
                meanings += self._opinion(result, user, facet, label)
        self.apply_votes(result, user, self._votes(result, user, BY_FORM, meanings, at), withdrawn)

    def tap(self, result: Result, command: commands.Tap, facet: str, is_a_label: bool) -> None:
        if self.questionnaire.is_live(result.scene.id, facet, command.label):
            meaning = (facet, command.label, VoteKind.LABEL if is_a_label else VoteKind.OWN_WORD)
            self._cast(result, command.user, BY_TAP, meaning)

    def put_back(self, command: commands.PutBack) -> None:
        """The writer overrules whatever other members have changed."""
        if outcome := self.outcomes.shown_in(command.user, command.submission_id):
            kind = VoteKind.LABEL if self.roles.teaches(command.user) else VoteKind.OWN_WORD
            for result, facet, before in self.outcomes.changed_by_members(outcome):
                self._cast(result, command.user, BY_FORM, (facet, before, kind))

    def _cast(self, result: Result, user: str, via: str, meaning: Meaning) -> None:
        self.apply_votes(
            result, user, self._votes(result, user, via, [meaning], self._now(result)), []
        )

    def _now(self, result: Result) -> float:
        return time_after(self.store.votes.on(result.answer_id))

    def dispute(self, command: commands.Dispute) -> None:
        """The subject says that a sentence is not them, without saying what is."""
        if not (result := self._result(command.answer_id)):
            return
        user, via = command.user, f"{BY_OBJECTION} {command.source}"
        comment = self.caring.screen_comment(
            user, notices.HeldComment(result.answer_id, via, command.comment)
        )
        (vote,) = self._votes(result, user, via, [(command.facet, "", VoteKind.DISPUTE)], at=0)
        self.apply_votes(result, user, [replace(vote, comment=comment)], [])

    def withdraw_dispute(self, command: commands.WithdrawDispute) -> None:
        if result := self._result(command.answer_id):
            votes = self.store.votes.on(command.answer_id)
            own = [v for v in votes if v.id == command.vote_id and v.voter == command.user]
            self.apply_votes(result, command.user, [], own)
            self.store.note_erasure()

    def set_junk(self, command: commands.SetJunk) -> None:
        if answer := self.store.answers.get(command.answer_id):
            self.store.answers.update(answer.id, junk=command.junk)
            self.follow_votes(replace(answer, junk=command.junk))

    def set_revoked(self, user: str, revoked: bool) -> int:
        """Take back all of a person's votes, or restore them. Returns how many that was."""
        changed = 0
        for answer_id in self.store.votes.answers_voted_on_by(user):
            with self.store.transaction():
                changed += self.store.votes.set_revoked(answer_id, user, revoked)
                if answer := self.store.answers.get(answer_id):
                    self.follow_votes(answer)
        return changed

    def _teach(self, word: commands.Word) -> None:
        """A word that quotes the answer is part of it, and is forgotten with its submission."""
        if answer := self.store.answers.get(word.answer):
            cue = TaughtCue(answer.scene, word.facet, word.category, word.phrase)
            quoted = is_quoted_in(cue, answer.text)
            self.store.cues.add(cue, answer.submission_id if quoted else None)
            self.outbox.answer_changed(answer.id)

    def _replace_votes(
        self, result: Result, user: str, via: str, meanings: Sequence[Meaning], at: float
    ) -> None:
        earlier = self.store.votes.cast_by(result.answer_id, user, via)
        self.apply_votes(result, user, self._votes(result, user, via, meanings, at), earlier)

    def _votes(
        self, result: Result, user: str, via: str, meanings: Sequence[Meaning], at: float
    ) -> list[Vote]:
        role = self.roles.role_of(user, self._submission_of(result)) if meanings else Role.MEMBER
        return [Vote(result.answer_id, *meaning, user, role, via, at) for meaning in meanings]

    def apply_votes(
        self, before: Result, user: str, cast: Sequence[Vote], withdrawn: Sequence[Vote]
    ) -> None:
        answer = self.store.answers.get(before.answer_id)
        if answer is None or not (cast or withdrawn):
            return
        if answer.junk and any(vote.kind in (VoteKind.LABEL, VoteKind.DISPUTE) for vote in cast):
            # It is kept all the same: its emoji stands, and counts if the answer is not junk.
            self.outbox.post(notices.SetAside(), user)
        for vote in withdrawn:
            self.store.votes.withdraw(vote)
        for vote in cast:
            self.store.votes.cast(vote)
        self.follow_votes(answer)
        self.feedback.after_votes(answer, before, user)

    def follow_votes(self, answer: Answer) -> None:
        """Labels, counts, reviews and messages all follow the votes, in the same transaction."""
        self.counting.relabel(answer)
        self.reviewing.reconcile(answer, self.results.of_answer(answer))
        if answer.submission_id:
            self.outbox.submission_changed(answer.submission_id)
        else:
            self.outbox.answer_changed(answer.id)
