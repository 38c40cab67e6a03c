"""Removes people's words, and everything that came of them."""

import json
import time

from bot import counting, outgoing
from bot.core import Core
from storage.answers import Answer
from storage.submissions import Submission

DAY = 86_400
_EXPIRED_AT_ONCE = 50


def erase_answer(core: Core, answer: Answer) -> None:
    counting.unlearn(core, answer)
    for card in core.store.messages.cards_for_answer(answer.id):
        outgoing.withdraw(core, card)
    core.store.answers.delete(answer.id)
    core.store.note_erasure()


def erase(core: Core, submission: Submission) -> None:
    for answer in core.store.answers.of_submission(submission.id):
        erase_answer(core, answer)
    for message in core.store.messages.about_submission(submission.id):
        outgoing.withdraw(core, message)
    core.store.submissions.delete(submission.id)
    core.store.note_erasure()


def _forget(core: Core, submission: Submission) -> None:
    erase(core, submission)
    core.store.submissions.mark_forgotten(submission.source)
    if submission.owner and not submission.problem:
        outgoing.publish_home(core, submission.owner)
    # The first of the message's other sets of answers carries the button that leads to the rest.
    for first in core.store.submissions.from_source(submission.source)[:1]:
        outgoing.reply(core, first)


def forget_source(core: Core, key: str) -> None:
    """A message has been deleted in Slack."""
    for submission in core.store.submissions.taken_from(key):
        _forget(core, submission)
    core.store.submissions.mark_forgotten(key)
    _cancel_queued(core, f'"source": "{key}')


def forget_person(core: Core, user: str, asked_at: float) -> int:
    """Remove what they sent or wrote, and return how many submissions that was."""
    store = core.store
    with store.transaction():
        submissions = store.submissions.sent_or_written_by(user)
        for submission in submissions:
            _forget(core, submission)
        for noted in store.submissions.noted_by(user):
            store.submissions.set_note(noted, user, "")
            outgoing.refresh_reply(core, noted)
        for commented in store.votes.erase_comments_by(user):
            for card in store.messages.cards_for_answer(commented):
                outgoing.refresh(core, card)
        for field in ("user", "author_id"):
            _cancel_queued(core, f'"{field}": "{user}"', before=asked_at)
        store.note_erasure()
    return len(submissions)


def _cancel_queued(core: Core, fragment: str, before: float = float("inf")) -> None:
    """Submissions that are still in the inbox, waiting or failed, hold text too."""
    for job in core.store.inbox.mentioning(fragment):
        if job.created_at <= before and (source := json.loads(job.payload).get("source")):
            core.store.submissions.mark_forgotten(source)
            core.store.inbox.discard(job)
            core.store.note_erasure()


def expire(core: Core) -> None:
    """Forget answers that have outlived the retention period without being labelled."""
    store, days = core.store, core.settings.retention_days
    if not days:
        return
    while expired := store.submissions.expired(time.time() - days * DAY, _EXPIRED_AT_ONCE):
        with store.transaction():
            for submission in expired:
                _expire(core, submission)


def _expire(core: Core, submission: Submission) -> None:
    answers = core.store.answers.of_submission(submission.id)
    labels, cues = core.store.labels, core.store.cues
    unlabelled = [a for a in answers if not labels.of(a.id) and not cues.any_taken_from(a.id)]
    if len(unlabelled) == len(answers):
        _forget(core, submission)
        return
    for answer in unlabelled:
        erase_answer(core, answer)
    core.store.submissions.mark_forgotten(submission.source)
    outgoing.refresh_reply(core, submission.id)
