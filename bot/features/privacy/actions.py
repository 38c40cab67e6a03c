"""Forgets a person who asks, and answers that have outlived the retention period."""

import time
from functools import partial

from bot.core import erasure, hooks, outbox
from bot.core.game import Bot
from bot.core.jobs import Command, Step, enqueue, steps
from bot.core.notices import Notice
from bot.core.outbox import ClearDm
from bot.core.runner import EVERY_TICK, chore
from bot.core.timings import DAY, MINUTE
from bot.features.privacy import their_data
from storage.messages import Message
from storage.queues import Job
from storage.submissions import Submission

# Nothing else can be written meanwhile, so a long erasure is done in pieces.
_SUBMISSIONS_AT_ONCE = 4
# Each in a transaction of its own. They come in bursts, so that one scrub does for them all.
_EXPIRED_IN_A_TURN = 8
# Another process gets the store only if it finds it free, so the command line leaves gaps.
_SECONDS_BETWEEN_PIECES = 0.02
_FAILURES_KEPT_DAYS = 30


class Forgotten(Notice, frozen=True, tag="forgotten"):
    confirms_erasure = True

    def was_posted(self, bot: Bot, message: Message) -> None:
        user, posted_at = message.destination, float(message.ts or 0)
        # Slack's own time, in case this machine's clock is ahead of it.
        asked_at = bot.store.sources.forgotten_at(user) or posted_at
        bot.store.sources.set_forgotten_at(user, min(asked_at, posted_at))
        outbox.enqueue(bot, ClearDm(str(message.channel), before=posted_at), "clear_dm")


class TheirData(Notice, frozen=True, tag="their_data"):
    text: str
    page: int
    pages: int


class SendTheirData(Command, frozen=True, tag="send_their_data"):
    user: str

    def prepare(self, bot: Bot, job: Job) -> Step:
        texts = their_data.pages(bot, self.user)
        pages = [TheirData(text, number, len(texts)) for number, text in enumerate(texts, 1)]
        return steps(*(partial(outbox.post, bot, page, self.user) for page in pages))


class Forget(Command, frozen=True, tag="forget"):
    is_urgent = True
    survives_forgetting = True

    user: str

    def prepare(self, bot: Bot, job: Job) -> Step:
        begin = partial(_begin_forgetting, bot, self.user, job)
        return steps(begin, partial(KeepForgetting(self.user).run, bot))


class KeepForgetting(Command, frozen=True, tag="keep_forgetting"):
    is_urgent = True
    survives_forgetting = True

    user: str

    def prepare(self, bot: Bot, job: Job) -> Step:
        # Each turn may change the counts, after which reading is slower for a moment.
        bot.store.inbox.pauses.pause(job.lane, bot.timings.upkeep_tick)
        return partial(self.run, bot)

    def run(self, bot: Bot) -> None:
        if _forget_some(bot, self.user):
            enqueue(bot, self)
        else:
            outbox.post(bot, Forgotten(), self.user)


def forget_at_once(bot: Bot, user: str) -> int:
    """Without the inbox. Returns how many submissions that was."""
    with bot.store.transaction():
        _begin_forgetting(bot, user)
    forgotten = 0
    while True:
        with bot.store.transaction():
            some = _forget_some(bot, user)
        if not some:
            outbox.enqueue(bot, ClearDm(user, before=bot.clock()), "clear_dm")
            return forgotten
        forgotten += some
        time.sleep(_SECONDS_BETWEEN_PIECES)


def _begin_forgetting(bot: Bot, user: str, request: Job | None = None) -> None:
    """Everything but their submissions. What they queued after the request is left alone."""
    store = bot.store
    store.sources.set_forgotten_at(user, request.created_at if request else bot.clock())
    queued = store.inbox.sent_or_written_by(user)
    erasure.cancel_jobs(bot, [job for job in queued if request is None or job.id < request.id])
    hooks.person_forgotten(bot, user)
    store.stops.delete(user=user)


def _forget_some(bot: Bot, user: str) -> int:
    """A few of the submissions that they sent or wrote. Returns how many, and 0 when done."""
    store = bot.store
    submissions = store.submissions.sent_or_written_by(user, _SUBMISSIONS_AT_ONCE)
    for submission in submissions:
        erasure.forget_submission(bot, submission, user)
    if not submissions:
        for message in store.messages.standing(lane=user):
            outbox.withdraw(bot, message, user)
        for job in store.outbox.failed():
            if user in job.lane:
                store.outbox.delete(id=job.id)
        store.home_visitors.delete(user=user)
        store.messages.forget_user(user)
    return len(submissions)


def keep_only_lessons_of(bot: Bot, user: str) -> None:
    """What a visitor to the terminal labelled stays, as nobody's, and the rest is forgotten."""
    store = bot.store
    with store.transaction():
        for submission in store.submissions.sent_or_written_by(user):
            for answer in store.answers.where(submission_id=submission.id):
                if store.answers.labels(answer.id):
                    store.answers.update(answer.id, submission_id=None)
            erasure.forget_submission(bot, submission, user)
        store.messages.delete(lane=user)
        store.stops.delete(user=user)


@chore(every=10 * MINUTE, is_slow=True)
def expire_some(bot: Bot) -> bool:
    """Forget a few answers that have outlived the retention period. True if there are more."""
    if not (days := bot.settings.retention_days):
        return False
    before, done = bot.clock() - days * DAY, bot.scratch.get("expired up to", 0)
    expired = bot.store.submissions.expired(before, done, _EXPIRED_IN_A_TURN)
    for submission in expired:
        with bot.store.transaction(durable=False):
            _keep_only_lessons(bot, submission)
    bot.scratch["expired up to"] = expired[-1].id if expired else 0
    return bool(expired)


def _keep_only_lessons(bot: Bot, submission: Submission) -> None:
    """Forget all of it but the answers that have labels."""
    store, id = bot.store, submission.id
    answers = store.answers.where(submission_id=id)
    kept = {answer.scene for answer in answers if store.answers.labels(answer.id)}
    store.sources.mark_forgotten(submission.source)
    if not kept:
        erasure.erase_submission(bot, submission, asked_by=None)
        return
    for answer in answers:
        if answer.scene not in kept:
            erasure.erase_answer(bot, answer)
    store.submissions.set_pieces(id, [p for p in store.submissions.pieces(id) if p.scene in kept])
    erasure.prune_consents(bot, id)
    outbox.submission_changed(bot, id)


@chore(every=10 * MINUTE)
def discard_old_failures(bot: Bot) -> None:
    """A failed event still holds its text."""
    days = min(bot.settings.retention_days or _FAILURES_KEPT_DAYS, _FAILURES_KEPT_DAYS)
    if bot.store.inbox.discard_failed(before=bot.clock() - days * DAY):
        bot.store.note_erasure()


@chore(every=EVERY_TICK)
def scrub_the_log(bot: Bot) -> None:
    bot.store.scrub()
