"""Removes people's words, and everything that came of them."""

import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass

from bot.actions.counting import Counting
from bot.jobs import commands, notices
from bot.jobs.outbox import Outbox
from bot.reports.consent import still_standing
from bot.timings import DAY, MINUTE
from storage.answers import Answer
from storage.queues import Job, Priority
from storage.rounds import Player
from storage.store import Clock, Store
from storage.submissions import Submission

# Nothing else can be written meanwhile, so a long erasure is done in pieces.
_SUBMISSIONS_AT_ONCE = 4
# Each in a transaction of its own. They come in bursts, so that one scrub does for them all.
_EXPIRED_IN_A_TURN = 8
# Another process gets the store only if it finds it free, so the command line leaves gaps.
_SECONDS_BETWEEN_PIECES = 0.02
_FAILURES_KEPT_DAYS = 30
# Just short of a day, so that a busy bot still keeps to one.
_CARE_KEPT_FOR = DAY - MINUTE
_NEVER_CANCELLED = (
    commands.React,
    commands.Correct,
    commands.Forget,
    commands.KeepForgetting,
    commands.ForgetSource,
    commands.TakeDownForward,
)


@dataclass
class Forgetting:
    store: Store
    counting: Counting
    outbox: Outbox
    retention_days: float | None
    clock: Clock
    _expired_up_to: int = 0

    def erase_answer(self, answer: Answer, asked_by: str | None = None) -> None:
        """A word that was taught from it stays, until its submission is forgotten."""
        self.counting.unlearn(answer)
        for message in self.store.messages.about_answer(answer.id):
            self.outbox.withdraw(message, asked_by)
        self.store.answers.delete(answer.id)
        self.store.note_erasure()

    def words_deleted(self, submission: Submission) -> None:
        """They leave whatever was agreed to, and every channel."""
        self.prune_consents(submission.id)
        self.outbox.taken_out_of_channels(submission.id, submission.owner)

    def prune_consents(self, submission_id: int) -> None:
        texts = {a.scene: a.text for a in self.store.answers.of_submission(submission_id)}
        for id, consent in self.store.consents.of_submission(submission_id).items():
            self.store.consents.replace(id, still_standing(consent, texts))
        self.store.note_erasure()

    def empty(self, submission: Submission, asked_by: str | None) -> None:
        """Erase it, but for the bare row that leads from its people to any word taught from it.

        If nobody asked for that, nobody is waiting for it.
        """
        store = self.store
        priority = Priority.NORMAL if asked_by else Priority.BACKGROUND
        for answer in store.answers.of_submission(submission.id):
            self.erase_answer(answer, asked_by)
        for message in store.messages.about_submission(submission.id):
            if not notices.offers_help(message):
                self.outbox.withdraw(message, asked_by, priority)
        for player in store.rounds.using(submission.id):
            self._remove_player(player)
        for file_id in {picture.file_id for picture in store.pictures.of(submission.id).values()}:
            if file_id:
                self.outbox.delete_picture(file_id, priority)
        for piece in store.pieces.of(submission.id):
            if piece.added_by:
                store.sources.mark_forgotten(piece.added_by)
        self.outbox.submission_changed(submission.id)
        if store.cues.any_quoted_from(submission.id):
            store.submissions.strip(submission.id)
        else:
            store.submissions.delete(submission.id)
        store.note_erasure()

    def _remove_player(self, player: Player) -> None:
        self.store.rounds.remove_player(player.id)
        self.outbox.taken_out_of_round(player)

    def forget(self, submission: Submission, asked_by: str | None) -> None:
        self.store.cues.remove_quoted_from(submission.id)
        self.empty(submission, asked_by)
        self.store.sources.mark_forgotten(submission.source)
        if submission.owner and not submission.problem:
            self.outbox.publish_home(submission.owner, self.outbox.timings.before_redrawing)
        # The first of the message's other sets of answers has the button that leads to the rest.
        # In a channel, though, an erasure must never publish anything.
        for first in self.store.submissions.from_source(submission.source)[:1]:
            if first.private:
                self.outbox.reply(first)
            else:
                self.outbox.submission_changed(first.id)

    def forget_source(self, key: str) -> None:
        """A message has been deleted."""
        for submission in self.store.submissions.taken_from(key):
            self.forget(submission, submission.owner)
        self.store.sources.mark_forgotten(key)
        self._cancel(self.store.inbox.taken_from(key))

    def _cancel(self, jobs: Iterable[Job]) -> None:
        """Jobs that are still in the inbox, waiting or failed, hold text too."""
        for job in jobs:
            if not isinstance(commands.command_in(job), _NEVER_CANCELLED):
                self.store.inbox.discard(job)
                if job.source:
                    self.store.sources.mark_forgotten(job.source)
        self.store.note_erasure()

    def begin_forgetting(self, user: str, request: Job | None = None) -> None:
        """Everything but their submissions. What they queued after the request is left alone."""
        store = self.store
        store.sources.note_forgotten_person(user, request.created_at if request else self.clock())
        queued = store.inbox.sent_or_written_by(user)
        self._cancel(job for job in queued if request is None or job.id < request.id)
        for noted in store.notes.submissions_noted_by(user):
            store.notes.set(noted, user, "")
            self.outbox.submission_changed(noted)
        for commented in store.votes.erase_comments_by(user):
            self.outbox.answer_changed(commented)
        for round_id in store.rounds.remove_guesses_by(user):
            self.outbox.round_changed(round_id)
        for player in store.rounds.played_by(user):
            self._remove_player(player)
        for round in store.rounds.hosted_by(user):
            store.rounds.update(round.id, host="")
        store.stops.remove(user)

    def forget_some(self, user: str) -> int:
        """A few of the submissions that they sent or wrote. Returns how many, and 0 when done."""
        submissions = self.store.submissions.sent_or_written_by(user, _SUBMISSIONS_AT_ONCE)
        for submission in submissions:
            self.forget(submission, user)
        if not submissions:
            self._forget_the_rest(user)
        return len(submissions)

    def _forget_the_rest(self, user: str) -> None:
        for message in self.store.messages.sent_to(user):
            self.outbox.withdraw(message, user)
        for job in self.store.outbox.failed():
            if user in job.lane:
                self.store.outbox.discard(job)
        self.store.messages.forget_user(user)

    def forget_person(self, user: str) -> int:
        """All at once, without the inbox. Returns how many submissions that was."""
        with self.store.transaction():
            self.begin_forgetting(user)
        forgotten = 0
        while True:
            with self.store.transaction():
                some = self.forget_some(user)
            if not some:
                self.outbox.clear_dm(user, before=self.clock())
                return forgotten
            forgotten += some
            time.sleep(_SECONDS_BETWEEN_PIECES)

    def keep_forgetting(self, user: str) -> None:
        if self.forget_some(user):
            commands.enqueue(self.store.inbox, commands.KeepForgetting(user))
            return
        self.outbox.post(notices.Forgotten(), user)

    def was_forgotten_since(self, user: str, sent_at: float) -> bool:
        """Whether a message was sent before they asked to be forgotten, and has come late."""
        asked_at = self.store.sources.forgotten_at(user)
        # A request from the future was timed by a clock that has since been set back.
        return asked_at is not None and sent_at < asked_at <= self.clock()

    def expire_some(self) -> bool:
        """Forget a few answers that have outlived the retention period. True if there are more."""
        if not self.retention_days:
            return False
        before = self.clock() - self.retention_days * DAY
        expired = self.store.submissions.expired(before, self._expired_up_to, _EXPIRED_IN_A_TURN)
        for submission in expired:
            with self.store.transaction(durable=False):
                self.keep_only_lessons(submission)
        self._expired_up_to = expired[-1].id if expired else 0
        return bool(expired)

    def keep_only_lessons(self, submission: Submission) -> None:
        """Forget all of it but the answers that have labels."""
        store = self.store
        answers = store.answers.of_submission(submission.id)
        kept = {answer.scene for answer in answers if store.labels.of(answer.id)}
        store.sources.mark_forgotten(submission.source)
        if not kept:
            self.empty(submission, asked_by=None)
            return
        for answer in answers:
            if answer.scene not in kept:
                self.erase_answer(answer)
        pieces = store.pieces.of(submission.id)
        store.pieces.replace(submission.id, [piece for piece in pieces if piece.scene in kept])
        self.prune_consents(submission.id)
        self.outbox.submission_changed(submission.id)

    def keep_only_lessons_of(self, user: str) -> None:
        """What a visitor to the terminal labelled stays, as nobody's, and the rest is forgotten."""
        store = self.store
        with store.transaction():
            while submissions := store.submissions.sent_or_written_by(user, _SUBMISSIONS_AT_ONCE):
                for submission in submissions:
                    for answer in store.answers.of_submission(submission.id):
                        if store.labels.of(answer.id):
                            store.answers.update(answer.id, submission_id=None)
                    self.forget(submission, user)
            for message in store.messages.sent_to(user):
                self.outbox.withdraw(message)
            store.stops.remove(user)

    def erase_old_traces_of_care(self) -> None:
        self.erase_traces_of_care(before=self.clock() - _CARE_KEPT_FOR)

    def erase_traces_of_care(self, before: float) -> None:
        """Afterwards the store cannot tell a scene that was withheld from one that was skipped."""
        store = self.store
        for message in store.messages.fleeting_before(before):
            store.messages.delete(message.id)
            store.note_erasure()
        for user in store.stops.made_before(before):
            store.stops.remove(user)
            store.note_erasure()
        for submission in store.submissions.withheld_before(before):
            with store.transaction():
                self._skip_what_was_withheld(submission)
            store.note_erasure()

    def _skip_what_was_withheld(self, submission: Submission) -> None:
        store, pieces = self.store, self.store.pieces.of(submission.id)
        kept = [piece for piece in pieces if not piece.withheld]
        for source in {piece.added_by for piece in pieces} - {"", *(p.added_by for p in kept)}:
            # As a typed "skip" is marked.
            store.sources.note(source, version=0)
            store.sources.mark_forgotten(source)
        store.pieces.replace(submission.id, kept)
        store.submissions.update(submission.id, withheld_at=None)
        if kept or store.walks.of_submission(submission.id):
            # It is not redrawn, which would bring them jokes. Its digests could be matched, though.
            for message in store.messages.about_submission(submission.id):
                store.messages.update(message.id, shown=secrets.token_hex(32))
        else:
            store.sources.mark_forgotten(submission.source)
            self.empty(submission, asked_by=None)

    def discard_old_failures(self) -> None:
        """A failed event still holds its text."""
        days = min(self.retention_days or _FAILURES_KEPT_DAYS, _FAILURES_KEPT_DAYS)
        if self.store.inbox.discard_failed(before=self.clock() - days * DAY):
            self.store.note_erasure()
