"""Reads a text's layout: its lines, with their quoting, list markers and labels."""

import re
import string
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

from classifier.splitting import english, patterns
from classifier.splitting.tuning import HABIT, MOST_SEGMENTS, PHRASE_WORDS, WRAPPED_WIDTHS
from classifier.splitting.wording import Wording


class Gap(IntEnum):
    """What separates a piece of text from the one before, weakest first."""

    CLAUSE = 0
    SENTENCE = 1
    LINE = 2
    PARAGRAPH = 3
    ITEM = 4


class Style(NamedTuple):
    """How a label is written, which tells a scene's label from a sub-heading."""

    mark: str = ""
    emphasis: str = ""
    capitals: bool = False
    alone: bool = False


@dataclass
class Line:
    text: str
    gap: Gap
    quoted: bool = False
    number: int | None = None
    indent: int = 0
    is_question: bool = False
    is_answer: bool = False
    """Whether it is marked as one, by "A:" or "Me:"."""
    label: str = ""
    rest: str = ""
    """The text after the label."""
    style: Style = field(default_factory=Style)


_DIGITS = frozenset(string.digits)
_RULE_CHARACTERS = "-=_*~─— "


def lines_of(text: str, wording: Wording) -> list[Line]:
    lines: list[Line] = []
    gap = Gap.PARAGRAPH
    for raw in _with_numbers_marked(text).splitlines():
        body = " ".join(raw.split())
        quoted = body.startswith(">")
        body = body.lstrip("> ")
        if not body.strip(_RULE_CHARACTERS) and body != "--":
            gap = Gap.PARAGRAPH
            continue
        if len(lines) > MOST_SEGMENTS and ":" not in body:
            _add_unexamined(lines, body)
            continue
        for piece in _pieces(body, wording):
            lines.append(_line(piece, gap, quoted, indent=len(raw) - len(raw.lstrip())))
            gap = Gap.LINE
    _flatten_sublists(lines)
    _mark_interviewer(lines, wording)
    return _unwrapped(lines)


def _flatten_sublists(lines: list[Line]) -> None:
    """An indented item is one more line of the item above."""
    items = [line for line in lines if line.gap == Gap.ITEM]
    inner = [item for item in items if item.indent > items[0].indent + 1]
    if len(items) - len(inner) > 1:
        for item in inner:
            item.gap, item.number = Gap.LINE, None


def _mark_interviewer(lines: list[Line], wording: Wording) -> None:
    """In a pasted chat, "Jo: now a forest" is a question if "Me:" answers it."""
    for line, after in pairwise(lines):
        if after.is_answer and (line.number or line.style.mark == ":"):
            line.is_question = line.is_question or not wording.scene_of_label(line.label)


def _add_unexamined(lines: list[Line], text: str) -> None:
    if lines[-1].label:
        lines.append(Line(text, Gap.LINE))
    else:
        lines[-1].text += f"\n{text}"


def _with_numbers_marked(text: str) -> str:
    """Lines that start 1, 2, 3 are a list, even with nothing after the numbers."""
    numbers = [int(number) for number in patterns.BARE_NUMBER.findall(text)]
    is_list = len(numbers) >= HABIT and numbers == list(range(1, len(numbers) + 1))
    return patterns.BARE_NUMBER.sub(r"\1. ", text) if is_list else text


def _pieces(line: str, wording: Wording) -> Iterator[str]:
    """A slash command may put a whole list on one line."""
    if line.startswith("Q") and patterns.INLINE_ANSWER.search(line):
        yield from patterns.INLINE_ANSWER.split(line)
        return
    starts = _inline_numbers(line) or _inline_labels(line, wording) or _inline_semicolons(line)
    divided = _is_divided(line, wording)
    for start, stop in pairwise([0, *starts, len(line)]):
        part = line[start:stop].strip(" ;|/," if starts else " ")
        yield from filter(None, patterns.INLINE_BREAK.split(part) if divided else [part])


def _is_divided(line: str, wording: Wording) -> bool:
    """Whether slashes or bars part answers, and not the words of one: "cold / bare / dark"."""
    breaks = len(patterns.INLINE_BREAK.findall(line))
    if breaks <= 1 or [match.start() for match in wording.inline_label.finditer(line)] == [0]:
        return False
    return breaks >= PHRASE_WORDS or len(wording.things_named(line)) > 1


def _inline_numbers(line: str) -> list[int]:
    if _DIGITS.isdisjoint(line):
        return []
    found = list(patterns.INLINE_NUMBER.finditer(line))
    rising = all(int(a["number"]) < int(b["number"]) for a, b in pairwise(found))
    is_list = len(found) > 1 and rising and (len(found) >= HABIT or found[0].start() == 0)
    return [match.start() for match in found] if is_list else []


def _inline_semicolons(line: str) -> list[int]:
    """So many of them part answers, unless they follow a label."""
    if line.count("; ") < PHRASE_WORDS or ":" in line:
        return []
    return [i for i in range(len(line)) if line.startswith("; ", i)]


def _inline_labels(line: str, wording: Wording) -> list[int]:
    # Counting the marks is far quicker than looking for every name.
    if sum(map(line.count, (":", "=", "- ", "–", "—"))) < 2:
        return []
    found = [m for m in wording.inline_label.finditer(line) if not _is_in_a_phrase(m)]
    things = {scene for match in found for scene in wording.scenes_named(match[1])}
    is_list = len(things) >= HABIT or (len(things) > 1 and found[0].start() == 0)
    if not is_list:
        return []
    # "Room: a map on the wall - very old" has one label, for its marks differ.
    marks = [match[0].strip()[-1] for match in found]
    usual = marks[0] if found[0].start() == 0 else mode(marks)
    return [match.start() for match, mark in zip(found, marks, strict=True) if mark == usual]


def _is_in_a_phrase(label: re.Match[str]) -> bool:
    """As in "a view of the forest: lovely"."""
    start = label.start()
    return label.string.endswith((" a ", " of ", " in ", " on ", " to ", " by "), 0, start)


def _line(text: str, gap: Gap, quoted: bool, indent: int) -> Line:
    line = Line(text, gap, quoted, indent=indent)
    if markers := patterns.MARKERS.match(text):
        line.text, line.is_question = text[markers.end() :], bool(markers["question"])
        line.is_answer = bool(markers["answer"])
        if markers["number"]:
            line.number = int(markers["number"])
        if markers["number"] or markers["bullet"]:
            line.gap = Gap.ITEM
    label = patterns.LABEL.match(line.text)
    if label and len(label["label"].split()) <= PHRASE_WORDS:
        line.label = (label["label"] + (label["aside"] or "")).strip()
        line.rest = line.text[label.end() :].lstrip("*_ ")
        line.style = Style(
            mark=label["mark"].strip(" *_#"),
            emphasis="".join(sorted(set(label["ornament"]) & set("*_#="))),
            capitals=line.label.isupper() and not line.rest,
            alone=not line.rest,
        )
    return line


def _unwrapped(lines: list[Line]) -> list[Line]:
    """Joins what an email program has wrapped: full lines that run on to a full stop."""
    groups: list[list[Line]] = []
    runs_to_stop = False
    for line in reversed(lines):
        stops = line.text.endswith((".", "!", "?", ":", ")"))
        if runs_to_stop and not stops and _runs_on(line, groups[-1][-1]):
            groups[-1].append(line)
        else:
            groups.append([line])
            runs_to_stop = stops
    for *later, first in groups:
        tail = "".join(f" {line.text}" for line in reversed(later))
        first.text += tail
        first.rest += tail
    return [group[-1] for group in reversed(groups)]


def _runs_on(line: Line, after: Line) -> bool:
    if len(line.text) not in WRAPPED_WIDTHS or (after.gap, after.quoted) != (Gap.LINE, line.quoted):
        return False
    if after.label and after.style.mark not in ("", ".") and after.rest:
        return False
    last_word = line.text.split()[-1]
    left_hanging = last_word.endswith(",") or last_word in english.HANGING
    return left_hanging or after.text[:1].islower() or after.text.startswith(("I ", "I'"))
