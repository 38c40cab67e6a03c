"""What happens when someone writes something serious, or something that may be."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.jobs import notices
from bot.jobs.outbox import Outbox
from bot.reports.results import care_for, is_plain
from classifier.care import speaks_of_a_loss
from classifier.games.questionnaire import Questionnaire
from storage.messages import Message
from storage.pieces import Care, Piece
from storage.rounds import Stage
from storage.store import Clock, Store
from storage.submissions import Submission


def withheld_as(piece: Piece, care: Care) -> Piece:
    """The key goes too, since a digest of the words could be matched by guessing."""
    return replace(piece, text="", held="", key="", withheld=care)


def care_if_real(text: str) -> Care:
    return Care.LOSS if speaks_of_a_loss(text) else Care.GRAVE


@dataclass
class Caring:
    store: Store
    questionnaire: Questionnaire
    outbox: Outbox
    clock: Clock

    def respond(self, submission: Submission, withheld: Sequence[Piece]) -> None:
        """To the pieces that have just been withheld."""
        if not withheld:
            return
        # The text came through the inbox, and lingers in the write-ahead log.
        self.store.note_erasure()
        if submission.withheld_at is None:
            self.store.submissions.update(submission.id, withheld_at=self.clock())
        cares, user = {piece.withheld for piece in withheld}, submission.owner
        if Care.GRAVE in cares:
            self._take_out_of_rounds(submission)
        if user is None:
            return
        is_public = any(piece.audience.is_in_a_channel for piece in withheld)
        written_in = submission.channel if is_public else ""
        if not (submission.own_words or any(piece.added_by for piece in withheld)):
            if not self.outbox.messages_of(notices.Support, submission.id):
                self.say(user, notices.Support(grave=True, own_words=False), submission.id)
        elif Care.GRAVE in cares:
            self.respond_to_person(user, Care.GRAVE, written_in, submission.id)
        else:
            if Care.LOSS in cares:
                self.respond_to_person(user, Care.LOSS, written_in, submission.id)
            if keys := tuple(piece.key for piece in withheld if piece.withheld == Care.ASKED):
                self.say(user, notices.GentleQuestion(keys, written_in=written_in), submission.id)

    def _take_out_of_rounds(self, submission: Submission) -> None:
        """To the channel it is as if they had withdrawn."""
        for player in self.store.rounds.using(submission.id):
            self.store.rounds.update_player(player.id, stage=Stage.PRIVATE, name="", quoted=False)
            self.store.consents.remove_of_player(player.id)
            self.outbox.taken_out_of_round(player)

    def respond_to_person(
        self, user: str, care: Care, written_in: str = "", submission_id: int | None = None
    ) -> None:
        """To their own words, which need belong to no submission."""
        self.store.note_erasure()
        if care == Care.GRAVE:
            self.stop_the_game(user)
        if is_plain(care):
            support = notices.Support(grave=care == Care.GRAVE, written_in=written_in)
            self.say(user, support, submission_id)
        elif care:
            self.say(user, notices.GentleQuestion(written_in=written_in))

    def stop_the_game(self, user: str) -> None:
        self.store.stops.add(user, self.clock())
        self._stop_asking(user)
        # The stop is erased within a day, and the walk must go on waiting after that.
        if walk := self.store.walks.of_user(user):
            self.store.walks.save(replace(walk, step=walk.step + 1, paused=True))
            self.outbox.submission_changed(walk.submission_id, at_once=True)

    def _stop_asking(self, user: str) -> None:
        """They have said that something is real, so none of their words go on being held."""
        for submission in self.store.submissions.withheld_before(math.inf):
            if submission.owner == user:
                pieces = [
                    withheld_as(piece, Care.POSSIBLE) if piece.withheld == Care.ASKED else piece
                    for piece in self.store.pieces.of(submission.id)
                ]
                self.store.pieces.replace(submission.id, pieces)
        for question in self.open_questions(user):
            self.close(question, real=True)

    def close(self, question: Message, real: bool) -> None:
        self.store.messages.update(question.id, notice=notices.GentleQuestion(real=real).to_json())
        self.store.note_erasure()
        sent = self.store.messages.fleeting_to(question.lane)
        for asking in (question, *filter(notices.StillAsking.is_in, sent)):
            self.outbox.redraw(asking, at_once=True)

    def say(self, user: str, notice: notices.Notice, submission_id: int | None = None) -> None:
        """The store soon loses track of such a message, since its kind alone would say too much."""
        self.store.note_erasure()
        self.outbox.post(notice, user, submission_id=submission_id, fleeting_since=self.clock())

    def screen_comment(self, user: str, comment: notices.HeldComment) -> str:
        """The comment, or nothing if it is not for a card, or not yet."""
        care = care_for(self.questionnaire, comment.text)
        if care == Care.POSSIBLE:
            self.say(user, notices.GentleQuestion(comment=comment))
        elif care:
            self.respond_to_person(user, care)
        return "" if care else comment.text

    def open_questions(self, user: str) -> list[Message]:
        return list(filter(notices.is_an_open_question, self.store.messages.fleeting_to(user)))

    def just_said_to(self, user: str) -> list[notices.Notice]:
        since = self.clock() - self.outbox.timings.straight_after
        sent = self.store.messages.fleeting_to(user)
        return [notices.notice_in(m) for m in sent if (m.fleeting_since or 0) > since]

    def held_for(self, message: Message) -> list[Piece]:
        question = notices.notice_in(message)
        if not isinstance(question, notices.GentleQuestion) or not message.submission_id:
            return []
        pieces = self.store.pieces.of(message.submission_id)
        return [p for p in pieces if p.withheld == Care.ASKED and p.key in question.keys]
