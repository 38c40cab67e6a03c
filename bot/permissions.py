"""Who may do what to a result."""

from bot.core import Core
from storage.submissions import Submission


def may_see(core: Core, user: str, submission: Submission) -> bool:
    return not submission.private or user == submission.owner


def owns(core: Core, user: str, submission: Submission) -> bool:
    """Results of emails and workflows belong to the readers."""
    return user == submission.owner if submission.owner else core.is_reader(user)


def is_subject(core: Core, user: str, submission: Submission) -> bool:
    """Nobody knows who wrote an email or a workflow post, so anyone who sees it may be."""
    authors = core.store.submissions.authors(submission.id)
    known = submission.owner in (user, None) or user in authors
    return known and may_see(core, user, submission)


def is_reader(core: Core, user: str, submission: Submission) -> bool:
    return core.is_reader(user)
