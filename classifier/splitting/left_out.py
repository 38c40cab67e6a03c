"""Finds the passages that were put in no scene, as the sender wrote them."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from classifier.splitting.lines import Gap
from classifier.splitting.mail import Span
from classifier.splitting.mentions import OTHER_THING, Role
from classifier.splitting.outline import Segment, Tie
from classifier.splitting.signs import TALK
from classifier.splitting.tuning import HABIT


def left_out_spans(text: str, segments: Sequence[Segment], places: Sequence[str]) -> list[Span]:
    wanted = [
        passage
        for passage in _unplaced(segments, places)
        if places[passage[0]] == OTHER_THING or not _is_small_talk(passage, segments)
    ]
    if not wanted:
        return []
    spans = _located(text, segments)
    return [Span(spans[passage[0]].start, spans[passage[-1]].stop) for passage in wanted]


def _unplaced(segments: Sequence[Segment], places: Sequence[str]) -> Iterator[list[int]]:
    """The segments' positions, a passage at a time. Each new line that names a thing starts one."""
    for place, run in groupby(range(len(places)), places.__getitem__):
        if place not in (TALK, OTHER_THING):
            continue
        passage: list[int] = []
        for i in run:
            if passage and _starts_afresh(segments[i]):
                yield passage
                passage = []
            passage.append(i)
        yield passage


def _starts_afresh(segment: Segment) -> bool:
    named = any(mention.role >= Role.SUBJECT for mention in segment.mentions)
    return segment.opens_section or (named and segment.gap >= Gap.LINE)


def _is_small_talk(passage: list[int], segments: Sequence[Segment]) -> bool:
    """Whether it is an opening remark, a word about the game, or a name at the foot."""
    words = [word for i in passage for word in segments[i].words]
    if segments[passage[0]].tie == Tie.AFTER_SIGN_OFF:
        return True
    if segments[passage[0]].under and segments[passage[0]].gap <= Gap.LINE:
        return False  # It stands right below a label, so the sender may have meant it there.
    if any(m.role >= Role.INTRODUCED for i in passage for m in segments[i].mentions):
        return False
    if passage[0] > 0 and passage[-1] < len(segments) - 1 and segments[passage[0]].gap < Gap.LINE:
        return False  # It is in the middle of a story.
    if passage[0] == 0 or any(segments[i].is_about_the_game for i in passage):
        return True
    is_a_name = len(words) <= HABIT and segments[passage[-1]].text.istitle()
    return not words or (is_a_name and passage[-1] == len(segments) - 1)


def _located(text: str, segments: Sequence[Segment]) -> list[Span]:
    """Where each segment is in the text, which may space, wrap and quote it differently."""
    kept = [i for i, character in enumerate(text) if _is_ink(character)]
    ink = "".join(text[i] for i in kept)
    spans, cursor = [], 0
    for segment in segments:
        wanted = "".join(filter(_is_ink, segment.text))
        start = ink.find(wanted, cursor)
        if wanted and start >= 0:
            cursor = start + len(wanted)
            spans.append(Span(kept[start], kept[cursor - 1] + 1))
        else:
            here = kept[cursor - 1] + 1 if cursor else 0
            spans.append(Span(here, here))
    return spans


def _is_ink(character: str) -> bool:
    return not character.isspace() and character != ">"
