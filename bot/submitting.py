"""Takes a submission in, and follows it through edits and moves."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256

from cachetools import TTLCache

from bot import forgetting, outgoing, reviewing
from bot.core import Core
from bot.results import NOTHING_READ, results_of
from bot.understanding import AWAITING_LINK, Understanding, Walk
from classifier.readings import Basis, Reading
from storage.submissions import Submission

MOST_A_MINUTE = 60
TOO_MANY = (
    f"That is over the limit of {MOST_A_MINUTE} submissions a minute, so I am skipping the rest. "
    "Wait a minute, then send again any that got no reply."
)
LINK_PATIENCE = 5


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
            if origin.version > known.version:
                _keep_only(core, existing, understood)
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
        for moves in json.loads(submission.moves):
            walk = _moved(walk, moves)
        _set_answers(core, submission, walk)
        if part:
            outgoing.refresh_reply(core, submission.id)
        else:
            outgoing.reply(core, submission, LINK_PATIENCE * (understood.problem == AWAITING_LINK))


def _keep_only(core: Core, existing: list[Submission], understood: Understanding) -> None:
    """Once part of a message has been forgotten, an edit can take answers away but add none."""
    text = "\n".join(answer for walk in understood.walks for answer in walk.answers.values())
    for submission in existing:
        for answer in core.store.answers.of_submission(submission.id):
            if not all(line in text for line in answer.text.splitlines()):
                forgetting.erase_answer(core, answer)
                outgoing.refresh_reply(core, submission.id)


def _add(core: Core, origin: Origin, part: int) -> Submission:
    return core.store.submissions.add(
        source=origin.source,
        part=part,
        owner=origin.owner,
        channel=origin.channel,
        thread_ts=origin.thread_ts,
        private=origin.private,
        created_at=origin.received_at,
        reviewable=bool(core.settings.readers),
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
    # In the order in which an edit will have them, so that the joins come out the same.
    answers = results_of(core, submission.id)
    by_text = {_key(a.scene.id, a.text): moves.get(a.answer_id, a.scene.id) for a in answers}
    picks = {
        a.scene.id: {
            facet: r.category for facet, r in a.readings.items() if r.basis == Basis.PICKED
        }
        for a in answers
    }
    _set_answers(
        core, submission, _moved(Walk({a.scene.id: a.text for a in answers}, picks), by_text)
    )
    history = [*json.loads(submission.moves), by_text]
    core.store.submissions.set_moves(submission.id, json.dumps(history))
    outgoing.reply(core, submission)


def _key(scene: str, text: str) -> str:
    return sha256(f"{scene} {text}".encode()).hexdigest()[:16]


def _moved(walk: Walk, moves: Mapping[str, str | None]) -> Walk:
    texts: dict[str, list[str]] = {}
    picks = {}
    for scene, text in walk.answers.items():
        if (target := moves.get(_key(scene, text), scene)) is not None:
            # An answer that is only picks would mean nothing in another scene.
            texts.setdefault(target if text else scene, []).append(text)
            if target == scene or not text:
                picks[scene] = walk.picks.get(scene, {})
    return Walk({scene: "\n".join(filter(None, parts)) for scene, parts in texts.items()}, picks)
