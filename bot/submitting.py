"""Takes a submission in, and follows it through edits and moves."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256

from cachetools import TTLCache

from bot import forgetting, outgoing, reviewing
from bot.core import Core
from bot.results import NOTHING_READ
from bot.understanding import AWAITING_LINK, Understanding, Walk
from classifier.readings import Basis, Reading
from storage.submissions import Submission

MOST_A_MINUTE = 60
TOO_MANY = (
    f"That is over the limit of {MOST_A_MINUTE} submissions a minute, so I am skipping the rest. "
    "Wait a minute, then send again any that got no reply."
)
LINK_PATIENCE = 5
ALL_DROPPED = "Every answer here has been dropped."


@dataclass(frozen=True)
class Origin:
    source: str
    version: float
    """Slack's time for this state of the message. Only a later one replaces it."""
    owner: str | None
    channel: str
    thread_ts: str | None
    private: bool
    received_at: float


class Submitter:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._flooding: TTLCache[str, bool] = TTLCache(10_000, ttl=60)

    def submit(self, origin: Origin, understood: Understanding) -> None:
        """Safe to repeat, and to call in any order for the versions of one source."""
        core, submissions = self._core, self._core.store.submissions
        known, existing = submissions.source(origin.source), submissions.from_source(origin.source)
        digest = sha256(repr(understood).encode()).hexdigest()
        # A mention arrives twice with one timestamp, and only one twin may have the forward.
        fuller_twin = bool(understood.walks) and all(s.problem for s in existing)
        if known and (known.forgotten or origin.version < known.version):
            core.store.note_erasure()
            return
        if known and origin.version == known.version and not fuller_twin:
            return
        submissions.note_source(origin.source, origin.version, digest)
        if known and digest == known.digest:
            return
        speaks = bool(understood.walks or understood.problem)
        if not speaks or self._refuse_flood(origin):
            for submission in existing:
                forgetting.erase(core, submission)
            core.store.note_erasure()
        else:
            _record(core, origin, understood, existing)

    def is_over_the_limit(self, origin: Origin) -> bool:
        """An edit is no new submission, and never is."""
        submissions = self._core.store.submissions
        if not origin.owner or submissions.from_source(origin.source):
            return False
        return submissions.count_since(origin.owner, origin.received_at - 60) >= MOST_A_MINUTE

    def _refuse_flood(self, origin: Origin) -> bool:
        if not origin.owner or not self.is_over_the_limit(origin):
            return False
        if origin.owner not in self._flooding:
            outgoing.tell(self._core, origin.owner, TOO_MANY, priority=outgoing.URGENT)
        self._flooding[origin.owner] = True
        return True


def _record(
    core: Core, origin: Origin, understood: Understanding, existing: list[Submission]
) -> None:
    submissions = core.store.submissions
    walks = understood.walks or [Walk({}, authors=understood.unplaced.authors)]
    for surplus in existing[len(walks) :]:
        forgetting.erase(core, surplus)
    for part, walk in enumerate(walks):
        submission = existing[part] if part < len(existing) else _add(core, origin, part)
        unplaced = understood.unplaced.text
        submissions.set_outcome(submission.id, understood.problem, understood.remark, unplaced)
        submissions.set_authors(submission.id, walk.authors)
        _set_answers(core, submission, walk)
        if part:
            outgoing.refresh_reply(core, submission.id)
        else:
            outgoing.reply(core, submission, LINK_PATIENCE * (understood.problem == AWAITING_LINK))


def _add(core: Core, origin: Origin, part: int) -> Submission:
    return core.store.submissions.add(
        source=origin.source,
        part=part,
        owner=origin.owner,
        channel=origin.channel,
        thread_ts=origin.thread_ts,
        private=origin.private,
        created_at=origin.received_at,
    )


def _set_answers(core: Core, submission: Submission, walk: Walk) -> None:
    """An answer whose text is unchanged keeps its readings and its votes."""
    wanted = dict(walk.answers)
    for answer in core.store.answers.of_submission(submission.id):
        if wanted.get(answer.scene) == answer.text:
            del wanted[answer.scene]
        else:
            forgetting.erase_answer(core, answer)
    for scene, text in wanted.items():
        if text:
            readings = core.analyzer.read(scene, text, explain=True)
        else:
            readings = dict.fromkeys(core.questionnaire.scenes[scene].facets, NOTHING_READ)
        for facet, category in walk.picks.get(scene, {}).items():
            readings[facet] = Reading(category, 1.0, True, Basis.PICKED)
        answer = core.store.answers.add(submission.id, scene, text)
        core.store.answers.set_readings(answer.id, readings)
        reviewing.queue_new(core, answer, readings)


def place(core: Core, submission: Submission, scene: str) -> None:
    """The sender has said which scene their text describes."""
    if submission.unplaced and scene in core.questionnaire.scenes:
        core.store.submissions.set_outcome(submission.id)
        _set_answers(core, submission, Walk({scene: submission.unplaced.strip()}))
        outgoing.reply(core, submission)


def move(core: Core, submission: Submission, moves: Mapping[int, str | None]) -> None:
    """Send answers, by id, to other scenes or (None) to none. Two in one scene are joined."""
    texts: dict[str, list[str]] = {}
    picks: dict[str, dict[str, str]] = {}
    for answer in core.store.answers.of_submission(submission.id):
        scene = moves.get(answer.id, answer.scene)
        if scene == answer.scene:
            readings = core.store.answers.readings(answer.id).items()
            picks[scene] = {f: r.category for f, r in readings if r.basis == Basis.PICKED}
        if scene is not None and (answer.text or scene == answer.scene):
            texts.setdefault(scene, []).append(answer.text)
    answers = {scene: "\n".join(filter(None, parts)) for scene, parts in texts.items()}
    _set_answers(core, submission, Walk(answers, picks))
    core.store.submissions.set_outcome(submission.id, "" if answers else ALL_DROPPED)
    outgoing.reply(core, submission)
