"""What readers do at the desk, and who hears of it."""

from dataclasses import replace

from bot.core import hooks, outbox, voting
from bot.core.game import Game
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
    pass


class Approve(Command, frozen=True, tag="approve"):
    """A reader's "all right" on a card. Like junk, any reader can undo it."""

    lane = VOTES_LANE

    user: str
    answer_id: int
    standing: bool

    def run(self, game: Game) -> None:
        result = result_of(game, self.answer_id)
        if result and self.standing:
            opinions = voting.approval_of_a_card(game, result, self.user)
            voting.vote(game, result, self.user, BY_APPROVAL, opinions)
        elif result:
            votes = [
                vote for vote in game.store.votes.on(self.answer_id) if vote.is_by(BY_APPROVAL)
            ]
            voting.vote(game, result, self.user, BY_APPROVAL, [], withdrawn=votes)


class SetJunk(Command, frozen=True, tag="junk"):
    user: str
    answer_id: int
    junk: bool

    def run(self, game: Game) -> None:
        if answer := game.store.answers.get(self.answer_id):
            game.store.answers.update(answer.id, junk=self.junk)
            # The words that were taught from it stop counting, or count again.
            game.store.cues.mark_changed()
            voting.follow_votes(game, replace(answer, junk=self.junk))


class NextCard(Command, frozen=True, tag="next_card"):
    user: str

    def run(self, game: Game) -> None:
        review = game.store.reviews.next_for(self.user, game.clock())
        answer_id = review.answer_id if review else queue.queue_one_more(game)
        if answer_id:
            # An earlier card for it gives way to this one.
            outbox.answer_changed(game, answer_id)
            if previous := newest_in(game, self.user):
                # Once settled, only the newest card keeps its Next card button.
                outbox.redraw(game, previous)
            outbox.post(game, Card(), self.user, answer_id=answer_id)
        elif game.store.reviews.one(settled=False):
            outbox.tell(game, self.user, "Everything that is waiting is on the open cards above.")
        else:
            outbox.tell(game, self.user, "Nothing is waiting for a reader.")


class ShowStatistics(Command, frozen=True, tag="statistics"):
    user: str

    def run(self, game: Game) -> None:
        outbox.post(game, Statistics(), self.user)


class WriteNote(Command, frozen=True, tag="note"):
    """Each reader has a note of their own, which goes to the owner's DM."""

    user: str
    source: str
    submission_id: int
    text: str

    def run(self, game: Game) -> None:
        id, submission = self.submission_id, game.store.submissions.get(self.submission_id)
        game.store.note_erasure()
        if submission is None or submission.owner is None:
            return
        game.store.notes.delete(submission_id=id, author=self.user)
        outbox.submission_changed(game, id)
        if self.text:
            game.store.notes.put(Note(id, self.user, self.text))
            sent = map(notice_in, outbox.messages_of(game, NoteWritten, submission_id=id))
            if NoteWritten(self.user) not in sent:
                outbox.post(game, NoteWritten(self.user), submission.owner, submission_id=id)


@hooks.vote_cast.listen
def _after_a_vote(game: Game, submission: Submission, voter: str, corrected: Result | None) -> None:
    if not game.teaches(voter):
        # Whoever asks for a second opinion hears of it, even if they were told before.
        game.store.submissions.update(submission.id, owner_told=False)
    if corrected and voter in game.readers:
        _tell_the_owner(game, submission, voter)


def _tell_the_owner(game: Game, submission: Submission, reader: str) -> None:
    id, owner = submission.id, submission.owner
    earlier = outbox.messages_of(game, ReaderChanged, submission_id=id)
    has_been_told = earlier and submission.owner_told
    if owner and owner != reader and not has_been_told and outbox.reply_to(game, id):
        for message in earlier:
            outbox.withdraw(game, message)
        game.store.submissions.update(id, owner_told=True)
        outbox.post(game, ReaderChanged(), owner, submission_id=id)


@hooks.person_forgotten.listen
def _forget_notes_and_comments(game: Game, user: str) -> None:
    for note in game.store.notes.where(author=user):
        outbox.submission_changed(game, note.submission_id)
    game.store.notes.delete(author=user)
    for vote in game.store.votes.with_comments_by(user):
        game.store.votes.update(vote.id, comment="")
        outbox.answer_changed(game, vote.answer_id)
