"""Takes a submission in, and follows it through edits."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from cachetools import TTLCache

from bot.actions.answering import Answering, Draft, Sender
from bot.actions.asking import Asking
from bot.actions.caring import Caring
from bot.actions.forgetting import Forgetting
from bot.actions.placing import pieces_of
from bot.actions.reviewing import Reviewing
from bot.actions.understanding import AnswerSet, Understanding
from bot.jobs import Later, Step, notices
from bot.jobs.outbox import Outbox
from bot.roles import Roles
from bot.timings import MINUTE
from storage.pieces import Audience, Care
from storage.queues import Priority
from storage.sources import Source
from storage.store import Store
from storage.submissions import Problem, Submission

MOST_A_MINUTE = 60


@dataclass(frozen=True)
class Origin:
    source: str
    owner: str | None
    channel: str
    received_at: float
    private: bool = True
    addressed: bool = True
    thread_ts: str | None = None
    ts: str | None = None
    """Set for a message of the sender's own, but not for a command, form or shortcut."""
    version: float = 0
    """Slack's time for this state of the message. Only a later one replaces it."""

    @property
    def public_channel(self) -> str:
        """Where others can see the message, if they can."""
        return "" if self.private else self.channel


@dataclass
class Submitting:
    store: Store
    roles: Roles
    answering: Answering
    asking: Asking
    reviewing: Reviewing
    caring: Caring
    forgetting: Forgetting
    outbox: Outbox
    _warned: TTLCache[str, bool] = field(default_factory=lambda: TTLCache(10_000, ttl=MINUTE))

    def is_a_flood(self, origin: Origin) -> bool:
        """Edits do not count towards the limit."""
        submissions, now = self.store.submissions, origin.received_at
        if (
            not origin.owner
            or submissions.count_between(origin.owner, now - MINUTE, now) < MOST_A_MINUTE
        ):
            return False
        return not submissions.from_source(origin.source)

    def refuse_flood(self, origin: Origin) -> None:
        self.store.note_erasure()
        if origin.owner and origin.addressed and origin.owner not in self._warned:
            self._warned[origin.owner] = True
            self.outbox.post(notices.TooMany(MOST_A_MINUTE), origin.owner, priority=Priority.URGENT)

    def prepare(self, origin: Origin, understood: Understanding) -> Step:
        """Safe to repeat, and to call in any order for the versions of one source."""
        understood = self._without_the_forgotten(origin, understood)
        existing = self.store.submissions.from_source(origin.source)
        drafts = []
        for part, found in enumerate(understood.sets):
            earlier = next((x for x in existing if x.part == part and _goes_on_in(found, x)), None)
            before = self.store.pieces.of(earlier.id) if earlier else []
            audience = _audience_of(found, origin)
            pieces = pieces_of(found, audience, before, earlier.moves if earlier else "[]")
            sender = Sender(origin.owner, found.is_by(origin.owner))
            drafts.append(self.answering.draft(sender, before, pieces, found.picks))
        return partial(self._submit, origin, understood, drafts)

    def _without_the_forgotten(self, origin: Origin, understood: Understanding) -> Understanding:
        def is_wanted(found: AnswerSet) -> bool:
            late = partial(self.forgetting.was_forgotten_since, sent_at=float(origin.ts or 0))
            return not any(map(late, found.authors))

        has_authors = any(found.authors for found in understood.sets)
        if origin.ts is None or not has_authors or self.store.sources.get(origin.source):
            return understood
        return replace(understood, sets=list(filter(is_wanted, understood.sets)))

    def _submit(self, origin: Origin, understood: Understanding, drafts: Sequence[Draft]) -> None:
        store = self.store
        if self._without_the_forgotten(origin, understood) != understood:
            raise Later("one of its authors was forgotten while it was being read", 0)
        known = store.sources.get(origin.source)
        existing = store.submissions.from_source(origin.source)
        if known and known.forgotten and origin.version > known.version:
            self.keep_only(origin.source, understood)
            self._heed_an_edit(origin, understood.senders_care)
        if known and not _is_news(origin, known, understood, existing):
            store.note_erasure()
            return
        store.sources.note(origin.source, origin.version)
        if not drafts or understood.problem == Problem.OTHER_LANGUAGE:
            store.note_erasure()
        for old in existing:
            if old.part >= len(drafts) or not _goes_on_in(understood.sets[old.part], old):
                self.forgetting.empty(old, origin.owner)
        left = {old.part: old for old in store.submissions.from_source(origin.source)}
        for part, draft in enumerate(drafts):
            submission = left.get(part) or self.begin(origin, part)
            self._record(submission, understood, draft, is_new=part not in left)
        is_beside_a_forward = bool(drafts and understood.sets[0].authors)
        if origin.owner and understood.senders_care and is_beside_a_forward:
            self.caring.respond_to_person(
                origin.owner, understood.senders_care, origin.public_channel
            )

    def begin(self, origin: Origin, part: int = 0) -> Submission:
        return self.store.submissions.add(
            Submission(
                origin.source,
                part,
                origin.owner,
                origin.channel,
                origin.thread_ts,
                origin.private,
                origin.received_at,
                reviewable=bool(self.roles.readers),
                own_words=origin.owner is not None,
                writer=origin.owner,
            )
        )

    def _record(
        self, submission: Submission, understood: Understanding, draft: Draft, is_new: bool
    ) -> None:
        submission = self._describe(submission, understood, draft)
        results = self.answering.save(submission, draft)
        self.asking.ask_of_whole(submission, results)
        self.reviewing.queue(submission.id, results)
        if not is_new:
            self.outbox.submission_changed(submission.id)
        if submission.part == 0:
            awaited = submission.problem == Problem.AWAITING_LINK
            self.outbox.reply(submission, self.outbox.timings.link_patience if awaited else 0)

    def _describe(
        self, submission: Submission, understood: Understanding, draft: Draft
    ) -> Submission:
        found, owner = understood.sets[submission.part], submission.owner
        # Text that the sender has placed is no longer a problem.
        solved = bool(understood.problem) and any(piece.scene for piece in draft.pieces)
        columns: dict[str, Any] = {
            "problem": Problem.NONE if solved else understood.problem,
            "remark": "" if solved else understood.remark,
            "own_words": found.is_by(owner),
            "writer": _writer_of(found, owner),
        }
        described = replace(submission, **columns)
        if described != submission:
            self.store.submissions.update(submission.id, **columns)
        if found.authors or draft.before:
            self.store.submissions.set_authors(submission.id, filter(None, found.authors))
        return described

    def keep_only(self, source: str, understood: Understanding, typed: str = "") -> None:
        """For an edit that may take words away, but add none."""
        store = self.store
        found = [x for one in understood.sets for x in (*one.answers.values(), *one.left_out)]
        text = "\n".join([typed, *found])
        added_to = store.submissions.get(store.pieces.submission_added_to_by(source))
        for submission in filter(None, [*store.submissions.from_source(source), added_to]):
            before = store.pieces.of(submission.id)
            kept = [
                piece
                for piece in before
                if (piece.added_by or submission.source) != source
                or _is_in(text, piece.text or piece.held)
            ]
            self.answering.save(
                submission, self.answering.draft(Sender.of(submission), before, kept)
            )
            self.outbox.submission_changed(submission.id)

    def _heed_an_edit(self, origin: Origin, care: Care) -> None:
        """A message that is no longer read can still be edited to say something serious."""
        if care and origin.owner and origin.ts and origin.version > float(origin.ts):
            self.store.sources.note(origin.source, origin.version)
            self.store.sources.mark_forgotten(origin.source)
            self.caring.respond_to_person(origin.owner, care, origin.public_channel)

    def read_next_set(self, submission_id: int) -> None:
        if submission := self.store.submissions.get(submission_id):
            self.outbox.reply(submission)
            first, *_ = self.store.submissions.from_source(submission.source)
            self.outbox.submission_changed(first.id)


def _is_news(
    origin: Origin, known: Source, understood: Understanding, existing: Sequence[Submission]
) -> bool:
    if known.forgotten:
        return False
    if origin.version == known.version:
        # A mention arrives twice with one timestamp, and only one of the two may hold the forward.
        return not understood.problem and all(submission.problem for submission in existing)
    return origin.version > known.version


def _goes_on_in(found: AnswerSet, earlier: Submission) -> bool:
    """An edit can put one person's answers in the place of another's, who chose what was shown."""
    is_anyones = bool(earlier.problem) or earlier.writer is None
    return is_anyones or earlier.writer == _writer_of(found, earlier.owner)


def _is_in(text: str, words: str) -> bool:
    return all(line in text for line in words.splitlines())


def _audience_of(found: AnswerSet, origin: Origin) -> Audience:
    if origin.private:
        return Audience.PRIVATE
    return Audience.FORWARDED if found.colleagues(origin.owner) else Audience.CHANNEL


def _writer_of(found: AnswerSet, sender: str | None) -> str | None:
    if colleagues := found.colleagues(sender):
        return (colleagues.pop() or None) if len(colleagues) == 1 else None
    return None if any(passage.is_automatic for passage in found.passages) else sender
