"""What readers do at the desk, and who hears of it."""

from dataclasses import replace

from bot.core import hooks, outbox, voting
from bot.core.game import Bot
from bot.core.jobs import VOTES_LANE, Command
from bot.core.notices import Notice, notice_in
from bot.core.results import Result, result_of
from bot.features.desk import disputes, queue  # noqa: F401  (`disputes` listens for votes.)
from bot.features.desk.cards import Card, newest_in
from storage.reviews import Note
from storage.submissions import Submission
from storage.votes import BY_APPROVAL


class ReaderChanged(Notice, frozen=True, tag="reader_changed"):
    """Names every scene that readers have changed, and is kept up to date."""


class NoteWritten(Notice, frozen=True, tag="note_written"):
    author: str


class Statistics(Notice, frozen=True, tag="statistics"):
    game: str = ""


class Approve(Command, frozen=True, tag="approve"):
    """A reader's "all right" on a card. Like junk, any reader can undo it."""

    lane = VOTES_LANE

    user: str
    answer_id: int
    standing: bool

    def run(self, bot: Bot) -> None:
        result = result_of(bot, self.answer_id)
        if result and self.standing:
            opinions = voting.approval_of_a_card(bot, result, self.user)
            voting.vote(bot, result, self.user, BY_APPROVAL, opinions)
        elif result:
            votes = [vote for vote in bot.store.votes.on(self.answer_id) if vote.is_by(BY_APPROVAL)]
            voting.vote(bot, result, self.user, BY_APPROVAL, [], withdrawn=votes)


class SetJunk(Command, frozen=True, tag="junk"):
    user: str
    answer_id: int
    junk: bool

    def run(self, bot: Bot) -> None:
        if answer := bot.store.answers.get(self.answer_id):
            bot.store.answers.update(answer.id, junk=self.junk)
            # The words that were taught from it stop counting, or count again.
            bot.store.cues.mark_changed()
            voting.follow_votes(bot, replace(answer, junk=self.junk))


class NextCard(Command, frozen=True, tag="next_card"):
    user: str

    def run(self, bot: Bot) -> None:
        review = bot.store.reviews.next_for(self.user, bot.clock())
        answer_id = review.answer_id if review else queue.queue_one_more(bot)
        if answer_id:
            # An earlier card for it gives way to this one.
            outbox.answer_changed(bot, answer_id)
            if previous := newest_in(bot, self.user):
                # Once settled, only the newest card keeps its Next card button.
                outbox.redraw(bot, previous)
            outbox.post(bot, Card(), self.user, answer_id=answer_id)
        elif bot.store.reviews.answers_waiting():
            outbox.tell(bot, self.user, "Everything that is waiting is on the open cards above.")
        else:
            outbox.tell(bot, self.user, "Nothing is waiting for a reader.")


class ShowStatistics(Command, frozen=True, tag="statistics"):
    user: str
    game: str = ""

    def run(self, bot: Bot) -> None:
        outbox.post(bot, Statistics(self.game), self.user)


class WriteNote(Command, frozen=True, tag="note"):
    """Each reader has a note of their own, which goes to the owner's DM."""

    user: str
    source: str
    submission_id: int
    text: str

    def run(self, bot: Bot) -> None:
        id, submission = self.submission_id, bot.store.submissions.get(self.submission_id)
        bot.store.note_erasure()
        if submission is None or submission.owner is None:
            return
        bot.store.notes.delete(submission_id=id, author=self.user)
        outbox.submission_changed(bot, id)
        if self.text:
            bot.store.notes.put(Note(id, self.user, self.text))
            sent = map(notice_in, outbox.messages_of(bot, NoteWritten, submission_id=id))
            if NoteWritten(self.user) not in sent:
                outbox.post(bot, NoteWritten(self.user), submission.owner, submission_id=id)


@hooks.vote_cast.listen
def _after_a_vote(bot: Bot, submission: Submission, voter: str, corrected: Result | None) -> None:
    if not bot.teaches(voter):
        # Whoever asks for a second opinion hears of it, even if they were told before.
        bot.store.submissions.update(submission.id, owner_told=False)
    if corrected and voter in bot.readers:
        _tell_the_owner(bot, submission, voter)


def _tell_the_owner(bot: Bot, submission: Submission, reader: str) -> None:
    id, owner = submission.id, submission.owner
    earlier = outbox.messages_of(bot, ReaderChanged, submission_id=id)
    has_been_told = earlier and submission.owner_told
    if owner and owner != reader and not has_been_told and outbox.reply_to(bot, id):
        for message in earlier:
            outbox.withdraw(bot, message)
        bot.store.submissions.update(id, owner_told=True)
        outbox.post(bot, ReaderChanged(), owner, submission_id=id)


@hooks.person_forgotten.listen
def _forget_notes_and_comments(bot: Bot, user: str) -> None:
    for note in bot.store.notes.where(author=user):
        outbox.submission_changed(bot, note.submission_id)
    bot.store.notes.delete(author=user)
    for vote in bot.store.votes.with_comments_by(user):
        bot.store.votes.update(vote.id, comment="")
        outbox.answer_changed(bot, vote.answer_id)
