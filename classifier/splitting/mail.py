"""Tells what the sender wrote from what they quoted or forwarded."""

from itertools import groupby, pairwise
from typing import NamedTuple

from classifier.splitting import english, patterns


class Span(NamedTuple):
    start: int
    stop: int


class Mail(NamedTuple):
    own: Span
    quotations: list[Span]
    """Runs of lines that start with ">", inside the sender's own text."""
    older: list[Span]
    """The messages below it, without the lines that announce them."""


class _Row(NamedTuple):
    text: str
    span: Span

    def is_quoted(self) -> bool:
        return self.text.startswith(">")


def parts_of(text: str) -> Mail:
    rows = _rows(text)
    filled = [row for row in rows if row.text]
    markers = [row.span for row, after in pairwise(filled) if _starts_older_mail(row, after)]
    markers.append(Span(len(text), len(text)))
    own = Span(0, markers[0].start)
    quotations = []
    for quoted, run in groupby(rows, _Row.is_quoted):
        spans = [row.span for row in run]
        if quoted and spans[0].start < own.stop:
            quotations.append(Span(spans[0].start, spans[-1].stop))
    return Mail(own, quotations, [Span(a.stop, b.start) for a, b in pairwise(markers)])


def unquoted(text: str) -> str:
    """The text with spaces for its quotation marks, so that everything keeps its place."""
    return "".join(line.lstrip("> ").rjust(len(line)) for line in text.splitlines(keepends=True))


def _rows(text: str) -> list[_Row]:
    rows, start = [], 0
    for line in text.splitlines(keepends=True):
        rows.append(_Row(line.strip(), Span(start, start + len(line))))
        start += len(line)
    return rows


def _starts_older_mail(row: _Row, after: _Row) -> bool:
    if row.is_quoted():
        return False
    if english.is_attribution(row.text):
        return not after.is_quoted()
    if row.text.startswith("From:") and after.text.startswith(("Sent:", "Date:", "To:")):
        return True
    return bool(patterns.OLDER_MAIL.fullmatch(row.text))
