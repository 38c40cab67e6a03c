"""Removes people's words, and everything that came of them."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

from bot.actions.counting import Counting
from bot.jobs import commands, notices
from bot.jobs.outbox import Outbox
from bot.timings import DAY
from storage.answers import Answer
from storage.queues import Job, Priority
from storage.store import Clock, Store
from storage.submissions import Submission

# Nothing else can be written meanwhile, so a long erasure is done in pieces.
_SUBMISSIONS_AT_ONCE = 4
# Each in a transaction of its own. They come in bursts, so that one scrub does for them all.
_EXPIRED_IN_A_TURN = 8
# Another process gets the store only if it finds it free, so the command line leaves gaps.
_SECONDS_BETWEEN_PIECES = 0.02
_FAILURES_KEPT_DAYS = 30
_NEVER_CANCELLED = (
    commands.React,
    commands.Correct,
    commands.Forget,
    commands.KeepForgetting,
    commands.ForgetSource,
)


@dataclass
class Forgetting:
    store: Store
    counting: Counting
    outbox: Outbox
    retention_days: float | None
    clock: Clock
    _expired_up_to: int = 0

    def erase_answer(self, answer: Answer) -> None:
        """A word that was taught from it stays, until its submission is forgotten."""
        self.counting.unlearn(answer)
        for message in self.store.messages.about_answer(answer.id):
            self.outbox.withdraw(message)
        self.store.answers.delete(answer.id)
        self.store.note_erasure()

    def empty(self, submission: Submission, priority: Priority = Priority.NORMAL) -> None:
        """Erase it, but for the bare row that leads from its people to any word taught from it."""
        store = self.store
        for answer in store.answers.of_submission(submission.id):
            self.erase_answer(answer)
        for message in store.messages.about_submission(submission.id):
            self.outbox.withdraw(message, priority)
        for player in store.rounds.using(submission.id):
            store.rounds.remove_player(player.id)
            self.outbox.round_changed(player.round_id)
        if (picture := store.pictures.of(submission.id)) and picture.file_id:
            self.outbox.delete_picture(picture.file_id, priority)
        for piece in store.pieces.of(submission.id):
            if piece.added_by:
                store.sources.mark_forgotten(piece.added_by)
        self.outbox.submission_changed(submission.id)
        if store.cues.any_quoted_from(submission.id):
            store.submissions.strip(submission.id)
        else:
            store.submissions.delete(submission.id)
        store.note_erasure()

    def forget(self, submission: Submission) -> None:
        self.store.cues.remove_quoted_from(submission.id)
        self.empty(submission)
        self.store.sources.mark_forgotten(submission.source)
        if submission.owner and not submission.problem:
            self.outbox.publish_home(submission.owner, self.outbox.timings.before_redrawing)
        # The first of the message's other sets of answers has the button that leads to the rest.
        for first in self.store.submissions.from_source(submission.source)[:1]:
            self.outbox.reply(first)

    def forget_source(self, key: str) -> None:
        """A message has been deleted."""
        for submission in self.store.submissions.taken_from(key):
            self.forget(submission)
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
            store.rounds.remove_player(player.id)
            self.outbox.round_changed(player.round_id)

    def forget_some(self, user: str) -> int:
        """A few of the submissions that they sent or wrote. Returns how many, and 0 when done."""
        submissions = self.store.submissions.sent_or_written_by(user, _SUBMISSIONS_AT_ONCE)
        for submission in submissions:
            self.forget(submission)
        return len(submissions)

    def forget_person(self, user: str) -> int:
        """All at once, without the inbox. Returns how many submissions that was."""
        with self.store.transaction():
            self.begin_forgetting(user)
        forgotten = 0
        while True:
            with self.store.transaction():
                some = self.forget_some(user)
            if not some:
                return forgotten
            forgotten += some
            time.sleep(_SECONDS_BETWEEN_PIECES)

    def keep_forgetting(self, user: str) -> None:
        if self.forget_some(user):
            commands.enqueue(self.store.inbox, commands.KeepForgetting(user))
            return
        if self.store.messages.has_visited_home(user):
            self.outbox.publish_home(user)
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
        labelled = store.labels.of_submission(submission.id)
        kept = {answer.scene for answer in answers if answer.id in labelled}
        store.sources.mark_forgotten(submission.source)
        if not kept:
            self.empty(submission, Priority.BACKGROUND)
            return
        for answer in answers:
            if answer.scene not in kept:
                self.erase_answer(answer)
        pieces = store.pieces.of(submission.id)
        store.pieces.replace(submission.id, [piece for piece in pieces if piece.scene in kept])
        store.note_erasure()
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
                    self.forget(submission)

    def discard_old_failures(self) -> None:
        """A failed event still holds its text."""
        days = min(self.retention_days or _FAILURES_KEPT_DAYS, _FAILURES_KEPT_DAYS)
        if self.store.inbox.discard_failed(before=self.clock() - days * DAY):
            self.store.note_erasure()
