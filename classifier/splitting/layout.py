"""Reads a text's layout: what is quoted or forwarded, and its lines, list markers and labels."""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

from classifier.splitting.mentions import PHRASE_WORDS
from classifier.splitting.wording import HABIT, Wording, is_about_the_game, words_of

MOST_SEGMENTS = 400
"""Bounds the work on text that is no real submission. Past it, text is kept but not examined."""
# Mail programs wrap at 60 to 80 columns, and a long word can leave a line well short of that.
_WRAPPED_WIDTHS = range(40, 101)
_RULE_CHARACTERS = "-=_*~─— "

# mail-parser-reply is not used: it misses forwards, and takes a line of answers for a header.
_OLDER_MAIL = re.compile(
    r"^(?![ \t]*+>)[-_* \t]*+(?:(?:original|forwarded) message[-_ ]*+|begin forwarded message:"
    r"|from:(?:.{0,200}@.{0,100}|.*(?=\n(?:sent|date|to):))"
    r"|.{0,200}(?<!\bi)(?<!\byou) (?:wrote|writes):(?!\s*+>))[ \t\r]*+$",
    re.IGNORECASE | re.MULTILINE,
)
_QUOTATION = re.compile(r"(?:^[ \t]*+>.*\n?)+", re.MULTILINE)

_NUMBERING = r"(?P<number>\d{1,2})(?:[.):\]/]{1,2}(?!\d)| ?[-–—] |\ufe0f?\u20e3|(?<=#\d) )"
# What may stand before a line's text: a bullet, a number, and "Q:" or "A:".
_MARKERS = re.compile(
    r"(?P<bullet>[•◦▪‣·●] ?|[-*–—+] |\(?(?-i:[a-h])\) )?"
    rf"(?:(?:#{{1,6}} )?[*_]{{0,2}}(?:[(#\[]|no\. ?|(?:scene|part|step|question) |q)?"
    rf"{_NUMBERING}[*_]{{0,2}} ?)?"
    r"(?:[*_]{0,2}(?:(?P<question>q|question)|(?P<answer>a|ans|answer|my answer|me))"
    r"(?: ?\d{1,2})?[*_]{0,2}"
    r"(?:[:)]|\. | - )[*_]{0,2} ?|(?:→|->|=>|↳|➡\ufe0f?) ?)?",
    re.IGNORECASE,
)
# "Room:", "*The key* (career) -" or "## FOREST", after any emoji.
_LABEL = re.compile(
    r"(?P<ornament>(?::[a-z0-9_+-]{1,40}:|[^\w\"“'(]|_){0,40}+)"
    r"(?P<label>[^\W_][^:=*_\]\n.!?,(]{0,48}?)(?P<aside>\([^()]{0,200}\))?"
    r"(?: :[a-z0-9_+-]{1,40}:(?=[*_]{0,2} ?[:–—-]))?"
    r"(?P<mark>[*_\]]{0,2} ?(?::(?!//|[a-z_]+:)|=>?(?![= ]*$)|->|→|➡\ufe0f?|—|–|-(?= ))"
    r"|[*_\]]{1,2}(?= )|(?:\.{1,3}|…)(?= )|[ *_#=~\]-]{0,40}$)"
)
_INLINE_NUMBER = re.compile(rf"(?<!\S)[(#\[]?{_NUMBERING}")
_INLINE_BREAK = re.compile(r" (?:[|/]{1,2} |(?=• ))")
_INLINE_ANSWER = re.compile(r" (?=[QA][:.] )")
_INLINE_LABEL = re.compile(
    r"(?<![\w*:])(?<! a )(?<! (?:of|in|on|to|by) )\*?(?:the |body of )?(?P<name>\w++)\*?"
    r" ?(?P<mark>[:=](?![a-z_]+:)|[-–—](?= ))",
    re.IGNORECASE,
)


class Span(NamedTuple):
    start: int
    stop: int


class Mail(NamedTuple):
    own: str
    """The text down to the first older message."""
    quotations: list[Span]
    """Runs of lines that start with ">", inside the sender's own text."""
    older: list[Span]
    """The messages below it, without the lines that announce them."""


def mail_of(text: str) -> Mail:
    edges = [*(match.span() for match in _OLDER_MAIL.finditer(text)), (len(text), len(text))]
    own = text[: edges[0][0]]
    quotations = [Span(*match.span()) for match in _QUOTATION.finditer(own)]
    return Mail(own, quotations, [Span(above[1], below[0]) for above, below in pairwise(edges)])


def unquoted(text: str) -> str:
    """The text with spaces for its quotation marks, so that everything keeps its place."""
    return "".join(line.lstrip("> ").rjust(len(line)) for line in text.splitlines(keepends=True))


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
    alone: bool = False

    @property
    def is_marked(self) -> bool:
        return self.mark not in ("", ".") or bool(self.emphasis)


@dataclass
class Line:
    text: str
    gap: Gap
    quoted: bool = False
    is_indented: bool = False
    number: int | None = None
    is_question: bool = False
    is_answer: bool = False
    """Whether it is marked as one, by "A:" or "Me:"."""
    label: str = ""
    rest: str = ""
    """The text after the label."""
    style: Style = field(default_factory=Style)


def lines_of(text: str, wording: Wording) -> list[Line]:
    lines: list[Line] = []
    gap = Gap.PARAGRAPH
    for raw in text.splitlines():
        body = " ".join(raw.split())
        quoted, body = body.startswith(">"), body.lstrip("> ")
        if not body.strip(_RULE_CHARACTERS):
            gap = Gap.PARAGRAPH
        elif len(lines) <= MOST_SEGMENTS or ":" in body:
            for piece in _pieces(body, wording):
                lines.append(_line(piece, gap, quoted, raw.startswith(("  ", "\t"))))
                gap = Gap.LINE
        elif lines[-1].label:
            lines.append(Line(body, Gap.LINE))
        else:
            lines[-1].text += f"\n{body}"
    items = [line for line in lines if line.gap == Gap.ITEM]
    if sum(not item.is_indented for item in items) > 1:
        # An indented item is one more line of the item above.
        for item in (item for item in items if item.is_indented):
            item.gap, item.number = Gap.LINE, None
    for line, after in pairwise(lines):
        # In a pasted chat, "Jo: now a forest" is a question if "Me:" answers it.
        if after.is_answer and (line.number or line.style.mark == ":"):
            line.is_question = line.is_question or not wording.scene_of_label(line.label)
    return _unwrapped(lines)


def _pieces(line: str, wording: Wording) -> list[str]:
    """A slash command may put a whole list on one line."""
    if line.startswith(("Q:", "Q.")):
        return _INLINE_ANSWER.split(line)
    starts = _inline_numbers(line) or _inline_labels(line, wording)
    if not starts and line.count("; ") >= PHRASE_WORDS and ":" not in line:
        return line.split("; ")
    if not starts:
        return _INLINE_BREAK.split(line) if _is_divided(line, wording) else [line]
    pieces = (line[start:stop].strip(" ;|/,") for start, stop in pairwise([0, *starts, len(line)]))
    return list(filter(None, pieces))


def _is_divided(line: str, wording: Wording) -> bool:
    """Whether slashes or bars part answers, and not the words of one: "cold / bare / dark"."""
    breaks = len(_INLINE_BREAK.findall(line))
    if breaks <= 1 or _INLINE_LABEL.match(line):
        return False
    return breaks >= PHRASE_WORDS or len(wording.things_named(line)) > 1


def _inline_numbers(line: str) -> list[int]:
    found = list(_INLINE_NUMBER.finditer(line)) if "2" in line else []
    rising = all(int(a["number"]) < int(b["number"]) for a, b in pairwise(found))
    return [match.start() for match in found] if rising and _is_a_list(found) else []


def _inline_labels(line: str, wording: Wording) -> list[int]:
    # Counting the marks is far quicker than looking at every word.
    if sum(map(line.count, (":", "=", "- ", "–", "—"))) < 2:
        return []
    found = [match for match in _INLINE_LABEL.finditer(line) if wording.things_named(match["name"])]
    if not _is_a_list(found) or len(wording.scenes_named(" ".join(m["name"] for m in found))) < 2:
        return []
    # "Room: a map on the wall - very old" has one label, for its marks differ.
    usual = mode(match["mark"] for match in found)
    return [match.start() for match in found if match["mark"] == usual]


def _is_a_list(markers: list[re.Match[str]]) -> bool:
    return len(markers) >= HABIT or (len(markers) > 1 and markers[0].start() == 0)


def _line(text: str, gap: Gap, quoted: bool, is_indented: bool) -> Line:
    line = Line(text, gap, quoted, is_indented)
    if markers := _MARKERS.match(text):
        line.text = text[markers.end() :]
        line.is_question, line.is_answer = bool(markers["question"]), bool(markers["answer"])
        if markers["number"]:
            line.number = int(markers["number"])
        if markers["number"] or markers["bullet"]:
            line.gap = Gap.ITEM
    label = _LABEL.match(line.text)
    if label and len(label["label"].split()) <= PHRASE_WORDS:
        line.label = (label["label"] + (label["aside"] or "")).strip()
        line.rest = line.text[label.end() :].lstrip("*_ ")
        emphasis = "".join(sorted(set(label["ornament"]) & set("*_#=")))
        line.style = Style(label["mark"].strip(" *_#"), emphasis, alone=not line.rest)
    return line


def _unwrapped(lines: list[Line]) -> list[Line]:
    """Joins what an email program has wrapped: full lines that run on to a full stop."""
    joined: list[Line] = []
    for line in reversed(lines):
        if joined and _runs_on(line, joined[-1]):
            tail = f" {joined.pop().text}"
            line.text, line.rest = line.text + tail, line.rest + tail
        joined.append(line)
    return joined[::-1]


def _runs_on(line: Line, after: Line) -> bool:
    stops = (".", "!", "?", ":", ")")
    return (
        len(line.text) in _WRAPPED_WIDTHS
        and after.text.endswith(stops)
        and not line.text.endswith(stops)
        and (after.gap, after.quoted) == (Gap.LINE, line.quoted)
        and not after.style.is_marked
        and not is_about_the_game(words_of(after.text))
        and (after.text[:1].islower() or after.text.startswith(("I ", "I'")))
    )
