"""Removes people's words, and everything that came of them."""

from collections.abc import Iterable

from bot.core import hooks, learning, outbox
from bot.core.consent import still_standing
from bot.core.game import Bot
from bot.core.jobs import Command
from bot.core.notices import kind_of
from storage.answers import Answer
from storage.queues import Job, Priority
from storage.submissions import Submission


def erase_answer(bot: Bot, answer: Answer, asked_by: str | None = None) -> None:
    """A word that was taught from it stays until its submission is forgotten, unless it is junk."""
    learning.unlearn(bot, answer)
    if answer.junk:
        bot.store.cues.delete(submission_id=answer.submission_id, scene=answer.scene)
    for message in bot.store.messages.standing(answer_id=answer.id):
        outbox.withdraw(bot, message, asked_by)
    bot.store.answers.delete(id=answer.id)
    bot.store.note_erasure()


def prune_consents(bot: Bot, submission_id: int) -> None:
    """Words that have been deleted leave whatever was agreed to."""
    store = bot.store
    texts = {
        answer.scene: answer.text for answer in store.answers.where(submission_id=submission_id)
    }
    for stored in store.consents.where(submission_id=submission_id):
        store.consents.revise(stored.id, still_standing(stored.consent, texts))
    store.note_erasure()


def erase_submission(bot: Bot, submission: Submission, asked_by: str | None) -> None:
    """All but the bare row that leads from its people to any word that was taught from it.

    If nobody asked for that, nobody is waiting for it.
    """
    store, id = bot.store, submission.id
    priority = Priority.NORMAL if asked_by else Priority.BACKGROUND
    for answer in store.answers.where(submission_id=id):
        erase_answer(bot, answer, asked_by)
    for message in store.messages.standing(submission_id=id):
        if not kind_of(message).offers_help:
            outbox.withdraw(bot, message, asked_by, priority)
    hooks.submission_erased(bot, submission)
    for file_id in {picture.file_id for picture in store.pictures.where(submission_id=id)}:
        outbox.delete_picture(bot, file_id, priority)
    for piece in store.submissions.pieces(id):
        if piece.added_by:
            store.sources.mark_forgotten(piece.added_by)
    outbox.submission_changed(bot, id)
    if store.cues.where(submission_id=id):
        store.submissions.strip(id)
    else:
        store.submissions.delete(id=id)
    store.note_erasure()


def forget_submission(bot: Bot, submission: Submission, asked_by: str | None) -> None:
    """With the words that were taught from it. Its message is never read again."""
    bot.store.cues.delete(submission_id=submission.id)
    erase_submission(bot, submission, asked_by)
    bot.store.sources.mark_forgotten(submission.source)
    if submission.owner and not submission.problem:
        outbox.publish_home(bot, submission.owner, bot.timings.before_redrawing)
    # The first of the message's other sets of answers has the button that leads to the rest.
    # In a channel, though, an erasure must never publish anything.
    for first in bot.store.submissions.from_source(submission.source)[:1]:
        if first.private:
            outbox.reply(bot, first)
        else:
            outbox.submission_changed(bot, first.id)


def cancel_jobs(bot: Bot, jobs: Iterable[Job]) -> None:
    """Jobs that are still in the inbox, waiting or failed, hold text too."""
    spared = [tag for tag, kind in Command.kinds().items() if kind.survives_forgetting]
    for job in jobs:
        if job.kind not in spared:
            bot.store.inbox.delete(id=job.id)
            if job.source:
                bot.store.sources.mark_forgotten(job.source)
    bot.store.note_erasure()


def was_forgotten_since(bot: Bot, user: str, sent_at: float) -> bool:
    """Whether a message was sent before they asked to be forgotten, and has come late."""
    asked_at = bot.store.sources.forgotten_at(user)
    # A request from the future was timed by a clock that has since been set back.
    return asked_at is not None and sent_at < asked_at <= bot.clock()
