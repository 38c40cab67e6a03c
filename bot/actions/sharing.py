"""What people put in a channel or take out of one, and readers' notes to a result's owner."""

from dataclasses import dataclass, replace

from bot.actions.forgetting import Forgetting
from bot.jobs import commands, notices
from bot.jobs.outbox import Outbox
from bot.reports.outcomes import picture_key, postcard_key
from storage.pieces import Audience
from storage.store import Store


@dataclass
class Sharing:
    store: Store
    forgetting: Forgetting
    outbox: Outbox

    def share(self, command: commands.Share) -> None:
        consent, id = command.consent, command.consent.submission_id
        if not self.store.submissions.get(id):
            self.store.note_erasure()
            return
        copy = self.outbox.post(
            notices.SharedCopy(), command.channel, submission_id=id, user=command.user
        )
        self.store.consents.add(consent, message_id=copy.id)
        self.forgetting.prune_consents(id)
        if previewed := self.store.pictures.of(id).get(postcard_key(consent.postcard)):
            self.store.pictures.save(replace(previewed, viewer=picture_key(copy.id)))
        self.store.pictures.note_change(id)

    def take_down(self, command: commands.TakeDown) -> None:
        if copy := self.store.messages.get(command.message_id):
            self.outbox.withdraw(copy, command.user)
            self.store.pictures.note_change(copy.submission_id or 0)

    def open_in_private(self, command: commands.OpenInPrivate) -> None:
        if self.store.submissions.get(command.submission_id):
            self.outbox.copy_in_private(command.submission_id, command.user, afresh=True)
            self.store.pictures.note_change(command.submission_id)

    def show_all(self, command: commands.ShowAll) -> None:
        """It covers the words that are there now, and none that an edit or a move brings later."""
        id = command.submission_id
        audience = Audience.CHANNEL if command.allowed else Audience.FORWARDED
        pieces = [
            replace(piece, audience=audience) if piece.audience.is_in_a_channel else piece
            for piece in self.store.pieces.of(id)
        ]
        self.store.pieces.replace(id, pieces)
        self.outbox.submission_changed(id, at_once=True)
        if not command.allowed:
            self.outbox.taken_out_of_channels(id, command.user)

    def take_down_forward(self, command: commands.TakeDownForward) -> None:
        if submission := self.store.submissions.get(command.submission_id):
            self.forgetting.forget(submission, command.user)
            self.outbox.post(notices.TakenDown(), command.user)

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
