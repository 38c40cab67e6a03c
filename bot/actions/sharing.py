"""Copies of a result that its owner posts in a channel, and readers' notes to that owner."""

from dataclasses import dataclass

from bot.jobs import commands, notices
from bot.jobs.outbox import Outbox
from storage.store import Store


@dataclass
class Sharing:
    store: Store
    outbox: Outbox

    def share(self, command: commands.Share) -> None:
        """The copy holds only the owner's choices, so it follows later corrections."""
        if self.store.submissions.get(command.submission_id):
            copy = notices.SharedCopy(command.scenes, command.quotes)
            self.outbox.post(
                copy, command.channel, submission_id=command.submission_id, user=command.user
            )

    def take_down(self, command: commands.TakeDown) -> None:
        if copy := self.store.messages.get(command.message_id):
            self.outbox.withdraw(copy)

    def write_note(self, command: commands.WriteNote) -> None:
        """Each reader has a note of their own, which goes to the owner's DM."""
        submission = self.store.submissions.get(command.submission_id)
        self.store.note_erasure()
        if submission is None or submission.owner is None:
            return
        self.store.notes.set(submission.id, command.user, command.text)
        self.outbox.submission_changed(submission.id)
        notice = notices.NoteWritten(command.user)
        sent = map(notices.notice_in, self.outbox.messages_of(notices.NoteWritten, submission.id))
        if command.text and notice not in sent:
            self.outbox.post(notice, submission.owner, submission_id=submission.id)
