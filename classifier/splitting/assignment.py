"""Chooses a scene, or none, for every segment at once: a beam search over the whole text."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

from classifier.splitting.lines import Gap
from classifier.splitting.segments import NO_SCENE, Segment

# All of these are log odds, on the scale of a segment's evidence.
_CHANGE = {Gap.CLAUSE: -3.5, Gap.SENTENCE: -2.0, Gap.LINE: -1.0, Gap.PARAGRAPH: -0.3, Gap.ITEM: 0}
_BREAK_OFF = {
    Gap.CLAUSE: -6.0,
    Gap.SENTENCE: -3.5,
    Gap.LINE: -1.0,
    Gap.PARAGRAPH: 0,
    Gap.ITEM: -1.0,
}
_CARRY_ON = {Gap.CLAUSE: 0, Gap.SENTENCE: 0, Gap.LINE: 0, Gap.PARAGRAPH: -1.5, Gap.ITEM: -0.7}
_IN_ORDER = {Gap.CLAUSE: 0.7, Gap.SENTENCE: 0.7, Gap.LINE: 1.5, Gap.PARAGRAPH: 1.0, Gap.ITEM: 2.0}
_NAMED = 1.5
_UNDER_HEADING = 2.5
_OUTSIDE_THE_LIST = 3.0
_SECOND_SCENE = -2.0
_RETURN = -4.0
_HEADED_ELSEWHERE = -2.5
# Someone who names nearly every scene is unlikely to start one without naming it.
_HABIT = 0.75
_UNNAMED = -2.0
_BEAM = 20
# No real submission has this many segments, so for one that does, speed comes first.
_LONG, _NARROW_BEAM = 500, 3


class _State(NamedTuple):
    current: int | None
    last: int
    used: frozenset[int]


class _Path(NamedTuple):
    score: float
    scene: int | None
    before: "_Path | None"


def assign(
    segments: Sequence[Segment], evidence: Sequence[Sequence[float]], scenes: Sequence[str]
) -> list[str]:
    """`evidence` is each segment's log odds for each scene, against none."""
    openers = [segment for segment in segments if segment.gap >= Gap.LINE and not segment.bound]
    naming = sum(bool(segment.names) for segment in openers) / (len(openers) or 1)
    unnamed = _UNNAMED if naming >= _HABIT and len(openers) > 2 else 0.0
    headed = {segment.under for segment in segments if segment.bound}
    width = _BEAM if len(segments) <= _LONG else _NARROW_BEAM
    beam = {_State(None, -1, frozenset()): _Path(0.0, None, None)}
    for segment, odds in zip(segments, evidence, strict=True):
        options = list(_options(segment, odds, scenes, headed))
        paths: dict[_State, _Path] = {}
        for state, path in beam.items():
            for scene, fit in options:
                score = path.score + fit + _transition(state, scene, segment)
                if not segment.names and scene not in (None, state.current):
                    score += unnamed
                after = _after(state, scene)
                if after not in paths or score > paths[after].score:
                    paths[after] = _Path(score, scene, path)
        beam = dict(nlargest(width, paths.items(), key=lambda item: item[1].score))
    chosen = []
    best = next(iter(beam.values()))
    while best.before:
        chosen.append(NO_SCENE if best.scene is None else scenes[best.scene])
        best = best.before
    return chosen[::-1]


def _options(
    segment: Segment, odds: Sequence[float], scenes: Sequence[str], headed: set[str | None]
) -> Iterator[tuple[int | None, float]]:
    if segment.bound:
        yield (scenes.index(segment.under) if segment.under else None), 0.0
        return
    yield None, _OUTSIDE_THE_LIST * (segment.under == NO_SCENE)
    for i, scene in enumerate(scenes):
        heading = (
            _UNDER_HEADING if segment.under == scene else _HEADED_ELSEWHERE * (scene in headed)
        )
        yield i, odds[i] + heading + _NAMED * (scene in segment.names)


def _after(state: _State, scene: int | None) -> _State:
    if scene is None:
        return _State(None, state.last, state.used)
    return _State(scene, scene, state.used if scene in state.used else state.used | {scene})


def _transition(state: _State, scene: int | None, segment: Segment) -> float:
    gap = segment.gap
    if segment.bound:
        return 0.0
    if scene is None:
        return 0.0 if state.current is None and gap != Gap.ITEM else _BREAK_OFF[gap]
    if scene == state.current:
        return _CARRY_ON[gap]
    if scene in state.used:
        return _CHANGE[gap] + (_CARRY_ON[gap] if scene == state.last else _RETURN)
    # A text's first line says little about order: it may be a lone answer to any scene.
    in_order = scene == state.last + segment.step and (state.used or gap == Gap.ITEM)
    second = len(state.used) == 1 and gap <= Gap.SENTENCE
    return _CHANGE[gap] + _IN_ORDER[gap] * bool(in_order) + _SECOND_SCENE * second
