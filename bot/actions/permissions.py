"""Who may do what. Every id that comes back from a button or a form goes through here."""

from dataclasses import dataclass

from bot.reports.consent import Viewer, viewer_in
from bot.reports.refusals import Refusal, Why
from bot.roles import Roles
from storage.answers import Answer
from storage.messages import Message
from storage.questions import Question
from storage.rounds import Player, Round, Stage
from storage.store import Store
from storage.submissions import Submission


@dataclass
class Permissions:
    store: Store
    roles: Roles

    def must_be_reader(self, user: str) -> None:
        if not self.roles.is_reader(user):
            raise Refusal(Why.READERS_ONLY if self.roles.readers else Why.NO_READERS)

    def _submission(self, id: int | None) -> Submission:
        submission = self.store.submissions.get(id)
        if submission is None:
            raise Refusal(Why.GONE)
        return submission

    def seen(self, user: str, id: int | None) -> Submission:
        submission = self._submission(id)
        if submission.private and user != submission.owner:
            raise Refusal(Why.NOT_YOURS)
        return submission

    def owned(self, user: str, id: int | None) -> Submission:
        """Results of emails and workflows belong to the readers."""
        submission = self._submission(id)
        if submission.owner is None:
            self.must_be_reader(user)
        elif submission.owner != user:
            raise Refusal(Why.NOT_YOURS)
        return submission

    def about_them(self, user: str, id: int | None) -> Submission:
        """Nobody knows who wrote an email or a workflow post, so anyone who sees it may have."""
        submission = self.seen(user, id)
        authors = self.store.submissions.authors(submission.id)
        if submission.owner not in (user, None) and user not in authors:
            raise Refusal(Why.NOT_YOURS)
        return submission

    def to_open_in_private(self, user: str, id: int) -> Submission:
        submission = self.seen(user, id)
        if viewer_in(user, submission, self.roles.readers) == Viewer.CHANNEL:
            raise Refusal(Why.NOT_FOR_YOU)
        return submission

    def written_by(self, user: str, id: int) -> Submission:
        submission = self.seen(user, id)
        if submission.writer != user:
            raise Refusal(Why.NOT_YOURS)
        return submission

    def to_share(self, user: str, id: int) -> Submission:
        submission = self.owned(user, id)
        if not submission.own_words:
            raise Refusal(Why.NOT_YOUR_WORDS)
        return submission

    def to_write_a_note_on(self, user: str, id: int) -> Submission:
        self.must_be_reader(user)
        submission = self._submission(id)
        if submission.owner is None:
            raise Refusal(Why.NO_OWNER)
        return submission

    def answer_as_reader(self, user: str, id: int) -> Answer:
        self.must_be_reader(user)
        answer = self.store.answers.get(id)
        if answer is None:
            raise Refusal(Why.GONE)
        return answer

    def must_be_correctable(self, answer_id: int) -> None:
        answer = self.store.answers.get(answer_id)
        if answer and answer.junk:
            raise Refusal(Why.SET_ASIDE)

    def question(self, user: str, id: int) -> Question:
        question = self.store.questions.get(id)
        answer = self.store.answers.get(question.answer_id) if question else None
        if question is None or answer is None:
            raise Refusal(Why.STALE_QUESTION)
        self.owned(user, answer.submission_id)
        return question

    def own_copy(self, user: str, message_id: int) -> Message:
        copy = self.store.messages.get(message_id)
        if copy is None or copy.withdrawn:
            raise Refusal(Why.GONE)
        self.owned(user, copy.submission_id)
        return copy

    def open_round(self, id: int) -> Round:
        round = self.store.rounds.get(id)
        if round is None or round.closed:
            raise Refusal(Why.ROUND_CLOSED)
        return round

    def hosted(self, user: str, id: int) -> Round:
        round = self.store.rounds.get(id)
        if round is None or round.cancelled:
            raise Refusal(Why.ROUND_CLOSED)
        # Once its host has been forgotten, anyone who is counted in can see it through.
        players = [] if round.host else self.store.rounds.players(id)
        hosts = [round.host, *(p.user for p in players if p.stage == Stage.COUNTED_IN)]
        if user not in hosts:
            raise Refusal(Why.HOST_ONLY)
        return round

    def own_place(self, user: str, player_id: int) -> Player:
        player = self.store.rounds.player(player_id)
        if player is None:
            raise Refusal(Why.GONE)
        if player.user != user:
            raise Refusal(Why.NOT_YOURS)
        return player

    def to_guess(self, user: str, quoted_player: int) -> Round:
        player = self.store.rounds.player(quoted_player)
        round = self.store.rounds.get(player.round_id) if player and player.quoted else None
        if player is None or round is None or round.scored:
            raise Refusal(Why.GUESSING_OVER)
        if player.user == user:
            raise Refusal(Why.OWN_RIDDLE)
        return round
