"""The person who pressed a button or sent a form, and what they may reach."""

from dataclasses import dataclass

from bot.core import Core
from bot.slack.commands import refusal_for_non_reader
from storage.answers import Answer
from storage.submissions import Submission

_GONE = "That result no longer exists."
_NOT_YOURS = "Sorry, only the person whose result this is can do that."


class Refusal(Exception):
    pass


class FieldError(Exception):
    def __init__(self, field: str, problem: str) -> None:
        super().__init__(problem)
        self.field = field


@dataclass(frozen=True)
class Actor:
    """Every id that comes back from Slack goes through one of these checks."""

    core: Core
    user: str

    def must_be_reader(self) -> None:
        if not self.core.is_reader(self.user):
            raise Refusal(refusal_for_non_reader(self.core))

    def _submission(self, id: str) -> Submission:
        submission = self.core.store.submissions.get(int(id)) if id.isdecimal() else None
        if submission is None:
            raise Refusal(_GONE)
        return submission

    def seen(self, id: str) -> Submission:
        submission = self._submission(id)
        if submission.private and self.user != submission.owner:
            raise Refusal(_NOT_YOURS)
        return submission

    def owned(self, id: str) -> Submission:
        """Results of emails and workflows belong to the readers."""
        submission = self._submission(id)
        if submission.owner is None:
            self.must_be_reader()
        elif submission.owner != self.user:
            raise Refusal(_NOT_YOURS)
        return submission

    def about_them(self, id: str) -> Submission:
        """Nobody knows who wrote an email or a workflow post, so anyone who sees it may have."""
        submission = self.seen(id)
        authors = self.core.store.submissions.authors(submission.id)
        if submission.owner not in (self.user, None) and self.user not in authors:
            raise Refusal(_NOT_YOURS)
        return submission

    def as_reader(self, id: str) -> Submission:
        self.must_be_reader()
        return self._submission(id)

    def answer_as_reader(self, id: str) -> Answer:
        self.must_be_reader()
        answer = self.core.store.answers.get(int(id)) if id.isdecimal() else None
        if answer is None:
            raise Refusal(_GONE)
        return answer
