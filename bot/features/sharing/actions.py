"""Posts and takes down a shared copy, and gives a forward's writer their say."""

from dataclasses import replace

from bot.core import erasure, outbox
from bot.core.game import Bot
from bot.core.jobs import CONSENT_LANE, Command
from bot.core.notices import Notice
from bot.core.outcomes import picture_key, postcard_key
from storage.consents import Consent
from storage.messages import Message
from storage.submissions import Audience

_TAKEN_DOWN = (
    "I've erased those answers, and am deleting my reply. The forwarded message itself is for "
    "its sender, or a workspace admin, to delete."
)


class SharedCopy(Notice, frozen=True, tag="shared_copy"):
    def was_not_posted(self, bot: Bot, message: Message) -> None:
        bot.store.messages.delete(id=message.id)


class Share(Command, frozen=True, tag="share"):
    lane = CONSENT_LANE

    user: str
    channel: str
    consent: Consent

    def run(self, bot: Bot) -> None:
        store, id = bot.store, self.consent.submission_id
        if not store.submissions.get(id):
            store.note_erasure()
            return
        copy = outbox.post(bot, SharedCopy(), self.channel, submission_id=id, user=self.user)
        store.consents.give(self.consent, message_id=copy.id)
        erasure.prune_consents(bot, id)
        key = postcard_key(self.consent.postcard)
        if previewed := store.pictures.one(submission_id=id, viewer=key):
            store.pictures.put(replace(previewed, viewer=picture_key(copy.id)))
        store.pictures.note_change(id)


class TakeDown(Command, frozen=True, tag="take_down"):
    lane = CONSENT_LANE

    user: str
    message_id: int

    def run(self, bot: Bot) -> None:
        if copy := bot.store.messages.get(self.message_id):
            outbox.withdraw(bot, copy, self.user)
            bot.store.pictures.note_change(copy.submission_id)


class OpenInPrivate(Command, frozen=True, tag="open_in_private"):
    user: str
    submission_id: int

    def run(self, bot: Bot) -> None:
        if bot.store.submissions.get(self.submission_id):
            outbox.copy_in_private(bot, self.submission_id, self.user, afresh=True)
            bot.store.pictures.note_change(self.submission_id)


class ShowAll(Command, frozen=True, tag="show_all"):
    """The writer allows a colleague's forward to be shown whole, or takes that back.

    It covers the words that are there now, and none that an edit or a move brings later.
    """

    lane = CONSENT_LANE

    user: str
    submission_id: int
    allowed: bool

    def run(self, bot: Bot) -> None:
        id, audience = self.submission_id, Audience.CHANNEL if self.allowed else Audience.FORWARDED
        pieces = [
            replace(piece, audience=audience) if piece.audience.is_in_a_channel else piece
            for piece in bot.store.submissions.pieces(id)
        ]
        bot.store.submissions.set_pieces(id, pieces)
        outbox.submission_changed(bot, id, at_once=True)
        if not self.allowed:
            outbox.words_withdrawn(bot, id, self.user)


class TakeDownForward(Command, frozen=True, tag="take_down_forward"):
    lane = CONSENT_LANE
    survives_forgetting = True

    user: str
    submission_id: int

    def run(self, bot: Bot) -> None:
        if submission := bot.store.submissions.get(self.submission_id):
            erasure.forget_submission(bot, submission, self.user)
            outbox.tell(bot, self.user, _TAKEN_DOWN)
