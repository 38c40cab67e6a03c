"""Forgets a person who asks, and answers that have outlived the retention period."""

import time
from functools import partial

from bot.core import erasure, hooks, outbox
from bot.core.game import Game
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

    def was_posted(self, game: Game, message: Message) -> None:
        user, posted_at = message.destination, float(message.ts or 0)
        # Slack's own time, in case this machine's clock is ahead of it.
        asked_at = game.store.sources.forgotten_at(user) or posted_at
        game.store.sources.set_forgotten_at(user, min(asked_at, posted_at))
        outbox.enqueue(game, ClearDm(str(message.channel), before=posted_at), "clear_dm")


class TheirData(Notice, frozen=True, tag="their_data"):
    text: str
    page: int
    pages: int


class SendTheirData(Command, frozen=True, tag="send_their_data"):
    user: str

    def prepare(self, game: Game, job: Job) -> Step:
        texts = their_data.pages(game, self.user)
        pages = [TheirData(text, number, len(texts)) for number, text in enumerate(texts, 1)]
        return steps(*(partial(outbox.post, game, page, self.user) for page in pages))


class Forget(Command, frozen=True, tag="forget"):
    is_urgent = True
    survives_forgetting = True

    user: str

    def prepare(self, game: Game, job: Job) -> Step:
        begin = partial(_begin_forgetting, game, self.user, job)
        return steps(begin, partial(KeepForgetting(self.user).run, game))


class KeepForgetting(Command, frozen=True, tag="keep_forgetting"):
    is_urgent = True
    survives_forgetting = True

    user: str

    def prepare(self, game: Game, job: Job) -> Step:
        # Each turn may change the counts, after which reading is slower for a moment.
        game.store.inbox.pauses.pause(job.lane, game.timings.upkeep_tick)
        return partial(self.run, game)

    def run(self, game: Game) -> None:
        if _forget_some(game, self.user):
            enqueue(game, self)
        else:
            outbox.post(game, Forgotten(), self.user)


def forget_at_once(game: Game, user: str) -> int:
    """Without the inbox. Returns how many submissions that was."""
    with game.store.transaction():
        _begin_forgetting(game, user)
    forgotten = 0
    while True:
        with game.store.transaction():
            some = _forget_some(game, user)
        if not some:
            outbox.enqueue(game, ClearDm(user, before=game.clock()), "clear_dm")
            return forgotten
        forgotten += some
        time.sleep(_SECONDS_BETWEEN_PIECES)


def _begin_forgetting(game: Game, user: str, request: Job | None = None) -> None:
    """Everything but their submissions. What they queued after the request is left alone."""
    store = game.store
    store.sources.set_forgotten_at(user, request.created_at if request else game.clock())
    queued = store.inbox.sent_or_written_by(user)
    erasure.cancel_jobs(game, [job for job in queued if request is None or job.id < request.id])
    hooks.person_forgotten(game, user)
    store.stops.delete(user=user)


def _forget_some(game: Game, user: str) -> int:
    """A few of the submissions that they sent or wrote. Returns how many, and 0 when done."""
    store = game.store
    submissions = store.submissions.sent_or_written_by(user, _SUBMISSIONS_AT_ONCE)
    for submission in submissions:
        erasure.forget_submission(game, submission, user)
    if not submissions:
        for message in store.messages.standing(lane=user):
            outbox.withdraw(game, message, user)
        for job in store.outbox.failed():
            if user in job.lane:
                store.outbox.delete(id=job.id)
        store.home_visitors.delete(user=user)
        store.messages.forget_user(user)
    return len(submissions)


def keep_only_lessons_of(game: Game, user: str) -> None:
    """What a visitor to the terminal labelled stays, as nobody's, and the rest is forgotten."""
    store = game.store
    with store.transaction():
        for submission in store.submissions.sent_or_written_by(user):
            for answer in store.answers.where(submission_id=submission.id):
                if store.answers.labels(answer.id):
                    store.answers.update(answer.id, submission_id=None)
            erasure.forget_submission(game, submission, user)
        store.messages.delete(lane=user)
        store.stops.delete(user=user)


@chore(every=10 * MINUTE, is_slow=True)
def expire_some(game: Game) -> bool:
    """Forget a few answers that have outlived the retention period. True if there are more."""
    if not (days := game.settings.retention_days):
        return False
    before, done = game.clock() - days * DAY, game.scratch.get("expired up to", 0)
    expired = game.store.submissions.expired(before, done, _EXPIRED_IN_A_TURN)
    for submission in expired:
        with game.store.transaction(durable=False):
            _keep_only_lessons(game, submission)
    game.scratch["expired up to"] = expired[-1].id if expired else 0
    return bool(expired)


def _keep_only_lessons(game: Game, submission: Submission) -> None:
    """Forget all of it but the answers that have labels."""
    store, id = game.store, submission.id
    answers = store.answers.where(submission_id=id)
    kept = {answer.scene for answer in answers if store.answers.labels(answer.id)}
    store.sources.mark_forgotten(submission.source)
    if not kept:
        erasure.erase_submission(game, submission, asked_by=None)
        return
    for answer in answers:
        if answer.scene not in kept:
            erasure.erase_answer(game, answer)
    store.submissions.set_pieces(id, [p for p in store.submissions.pieces(id) if p.scene in kept])
    erasure.prune_consents(game, id)
    outbox.submission_changed(game, id)


@chore(every=10 * MINUTE)
def discard_old_failures(game: Game) -> None:
    """A failed event still holds its text."""
    days = min(game.settings.retention_days or _FAILURES_KEPT_DAYS, _FAILURES_KEPT_DAYS)
    if game.store.inbox.discard_failed(before=game.clock() - days * DAY):
        game.store.note_erasure()


@chore(every=EVERY_TICK)
def scrub_the_log(game: Game) -> None:
    game.store.scrub()
