"""Who hears about a vote: the result's owner, and the reader who might teach a word."""

from dataclasses import dataclass

from bot.jobs import notices
from bot.jobs.outbox import Outbox
from bot.reports.results import Result, Results
from bot.roles import Roles
from storage.answers import Answer
from storage.store import Store
from storage.votes import Role


@dataclass
class Feedback:
    store: Store
    roles: Roles
    results: Results
    outbox: Outbox

    def after_votes(self, answer: Answer, before: Result, voter: str) -> None:
        if not self.roles.teaches(voter) and answer.submission_id:
            # Whoever asks for a second opinion hears of it, even if they were told before.
            self.store.submissions.update(answer.submission_id, owner_told=False)
        after = self.results.of_answer(answer)
        corrected = after and after.changed_by_votes() and after.categories != before.categories
        if corrected and self.roles.is_reader(voter):
            self._tell_owner(answer, voter)
            self._suggest_a_word(answer, voter)
        elif corrected:
            self._tell_writer(answer, voter)

    def _tell_writer(self, answer: Answer, voter: str) -> None:
        """Once. The notice names whatever other members have changed, and is kept up to date."""
        submission = self.store.submissions.get(answer.submission_id)
        if not submission or submission.private or not submission.writer:
            return
        told = self.outbox.messages_of(notices.MemberChanged, submission.id)
        if not told and self.roles.role_of(voter, submission) == Role.MEMBER:
            self.outbox.post(
                notices.MemberChanged(), submission.writer, submission_id=submission.id
            )

    def _tell_owner(self, answer: Answer, reader: str) -> None:
        """One notice names every scene that readers have changed, and is kept up to date."""
        submission = self.store.submissions.get(answer.submission_id)
        if not submission or not submission.owner or submission.owner == reader:
            return
        earlier = self.outbox.messages_of(notices.ReaderChanged, submission.id)
        if (earlier and submission.owner_told) or not self.outbox.reply_to(submission.id):
            return
        for message in earlier:
            self.outbox.withdraw(message)
        self.store.submissions.update(submission.id, owner_told=True)
        self.outbox.post(notices.ReaderChanged(), submission.owner, submission_id=submission.id)

    def _suggest_a_word(self, answer: Answer, reader: str) -> None:
        """A card makes the suggestion itself, so this is for a reader who can see none."""
        submission = self.store.submissions.get(answer.submission_id)
        if not submission or (submission.private and not submission.reviewable):
            return
        for message in self.store.messages.about_answer(answer.id):
            is_in_anothers_dm = message.destination in self.roles.readers - {reader}
            suggests = notices.Card.is_in(message) or notices.WordSuggested.is_in(message)
            if suggests and not is_in_anothers_dm:
                return
        self.outbox.post(notices.WordSuggested(), reader, answer_id=answer.id)
