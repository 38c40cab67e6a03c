"""Reads a text's layout: its lines, with their quoting, list markers and labels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from classifier.splitting.wording import Wording


class Gap(IntEnum):
    """What separates a piece of text from the one before, weakest first."""

    CLAUSE = 0
    SENTENCE = 1
    LINE = 2
    PARAGRAPH = 3
    ITEM = 4


@dataclass
class Line:
    text: str
    gap: Gap
    quoted: bool = False
    number: int | None = None
    is_question: bool = False
    label: str = ""
    rest: str = ""
    """The text after the label."""
    style: str = ""
    """How the label is written, which tells a scene's label from a sub-heading."""


_QUOTE = re.compile(r"(?:> ?)+")
_RULE = re.compile(r"[-=_*~─—]{3,}")
_BULLET = re.compile(r"[•◦▪‣·●]\s*|[-*–—+]\s+")
_NUMBER = re.compile(
    r"(?:#{1,6} )?[*_]{0,2}(?:[(#\[]|no\. ?|(?:scene|part|step) )?(\d{1,2})"
    r"(?:[.):\]/]{1,2}(?!\d)| ?[-–—] |\ufe0f?\u20e3"
    r"|(?<=#\d) )[*_]{0,2}\s*",
    re.IGNORECASE,
)
_INLINE_NUMBER = re.compile(
    r"(?<!\S)[(#\[]?(\d{1,2})(?:[.):\]/](?!\d)| ?[-–—] |\ufe0f?\u20e3|(?<=#\d) )"
)
_INLINE_BREAK = re.compile(r" (?:[|/]{1,2} |(?=• ))")
_SPEAKER = re.compile(
    r"[*_]{0,2}(?:(q|question)|a|ans|answer|me) ?\d{0,2}[*_]{0,2}(?:[:)]|\. | - )[*_]{0,2}\s*"
    r"|(?:→|->|=>|↳|➡\ufe0f?)\s*",
    re.IGNORECASE,
)
_ORNAMENT = re.compile(r"(?::[a-z0-9_+-]{1,40}:|[^\w\"“'(\[]|_){0,40}")
_LABEL = re.compile(
    r"(?P<label>[^\W_][^:=*_\]\n.!?,]{0,48}?)"
    r"(?P<mark>[*_\]]{0,2} ?(?::(?!//)|=>?|->|→|—|[-–](?= ))"
    r"|[*_\]]{1,2}(?= )|\.{1,3}(?= )|[ *_#=~\]-]*$)"
)
_MID_SENTENCE = re.compile(r"[a-z0-9]|I\b")
_LEFT_HANGING = re.compile(r"(?:,|\b(?:a|an|the|of|in|to|and|with|like|my|from))$")
_MOST_LABEL_WORDS = 6
_WRAPPED_WIDTH = range(40, 101)


def lines_of(text: str, wording: Wording) -> list[Line]:
    lines = []
    gap = Gap.PARAGRAPH
    for raw in wording.without_interpretations(text).splitlines():
        raw = " ".join(raw.split())
        quote = _QUOTE.match(raw)
        body = raw[quote.end() :] if quote else raw
        if not body or _RULE.fullmatch(body):
            gap = Gap.PARAGRAPH
            continue
        for piece in _pieces(body, wording):
            lines.append(_line(piece, gap, quoted=bool(quote)))
            gap = Gap.LINE
    return _unwrapped(lines)


def _pieces(line: str, wording: Wording) -> Iterator[str]:
    """A slash command may put a whole list on one line."""
    labels = list(wording.inline_label.finditer(line))
    numbers = list(_INLINE_NUMBER.finditer(line))
    starts = []
    if len(numbers) > 1 and all(int(a[1]) < int(b[1]) for a, b in pairwise(numbers)):
        starts = [match.start() for match in numbers]
    elif (
        len({match[1].casefold() for match in labels}) + bool(labels and not labels[0].start()) > 2
    ):
        starts = [match.start() for match in labels]
    divided = len(_INLINE_BREAK.findall(line)) > 1
    for start, stop in pairwise([0, *starts, len(line)]):
        part = line[start:stop].strip(" ;|/," if starts else " ")
        yield from filter(None, _INLINE_BREAK.split(part) if divided else [part])


def _line(text: str, gap: Gap, quoted: bool) -> Line:
    line = Line(text, gap, quoted)
    if bullet := _BULLET.match(line.text):
        line.text, line.gap = line.text[bullet.end() :], Gap.ITEM
    if number := _NUMBER.match(line.text):
        line.text, line.gap, line.number = line.text[number.end() :], Gap.ITEM, int(number[1])
    if speaker := _SPEAKER.match(line.text):
        line.text, line.is_question = line.text[speaker.end() :], bool(speaker[1])
    ornament = _ORNAMENT.match(line.text)
    start = ornament.end() if ornament else 0
    start += line.text.startswith("[", start)
    label = _LABEL.match(line.text, start)
    if label and len(label["label"].split()) <= _MOST_LABEL_WORDS:
        line.label = label["label"].strip()
        line.rest = line.text[label.end() :].lstrip("*_ ")
        emphasis = "".join(sorted(set(line.text[:start]) & set("*_#=")))
        capitals = "A" * (line.label.isupper() and not line.rest)
        line.style = f"{emphasis}{capitals}{label['mark'].strip(' *_#')}{'…' * bool(line.rest)}"
    return line


def _unwrapped(lines: list[Line]) -> list[Line]:
    """Joins what an email program has wrapped: full lines that run on to a full stop."""
    joined: list[list[Line]] = []
    runs_to_stop = False
    for line in reversed(lines):
        after = joined[-1][-1] if joined else None
        ends = line.text.endswith((".", "!", "?", ":", ")"))
        if (
            after
            and runs_to_stop
            and not ends
            and len(line.text) in _WRAPPED_WIDTH
            and (after.gap, after.quoted) == (Gap.LINE, line.quoted)
            and not (after.label and after.rest and after.style[0] != ".")
            and (_MID_SENTENCE.match(after.text) or _LEFT_HANGING.search(line.text))
        ):
            joined[-1].append(line)
        else:
            joined.append([line])
            runs_to_stop = ends
    for *later, first in joined:
        tail = "".join(f" {line.text}" for line in reversed(later))
        first.text += tail
        first.rest += tail
    return [group[-1] for group in reversed(joined)]
