"""Finds a table's header, and never takes someone's answers for it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, repeat, zip_longest

from bot.tables.rows import Layout, Record, Row, numbered, plain_name
from classifier.errors import BearTestError

_HEADER_WITHIN = 30
_QUALTRICS_IDS = '{"ImportId"'
_QUALTRICS_COLUMNS = {
    ("startdate", "start date"),
    ("responseid", "response id"),
    ("v1", "responseid"),
}
_SURVEYMONKEY_KINDS = {"open ended response", "response"}


@dataclass(frozen=True)
class Table:
    header: list[str]
    skipped: int
    """Titles above the header, and its extra rows."""
    body: Iterable[Record]


def find_table(records: Iterable[Record], layout: Layout) -> Table | None:
    filled = (record for record in records if any(record[1]))
    top = list(islice(filled, _HEADER_WITHIN))
    widest_above = 0
    for position in range(len(top)):
        header, depth = _header_from([cells for _, cells in top[position : position + 3]], layout)
        # Under a row as wide as itself, it may be an answer that happens to say "Text".
        may_be_data = widest_above >= max(_width(header), 2)
        if _fits(header, layout) and (not may_be_data or _is_unmistakable(header, layout)):
            return Table(header, position + depth - 1, chain(top[position + depth :], filled))
        widest_above = max(widest_above, _width(header))
    return None


def _width(cells: list[str]) -> int:
    return max((position for position, cell in enumerate(cells, 1) if cell), default=0)


def _fits(header: list[str], layout: Layout) -> bool:
    headings = numbered(header)
    return not layout.roles.missing_from(headings) and layout.fits(headings)


def _is_unmistakable(header: list[str], layout: Layout) -> bool:
    known = layout.known.intersection(map(layout.roles.of, header))
    return bool(layout.roles.named) or len(known) > 1 or layout.is_unmistakable(header)


def _header_from(rows: list[list[str]], layout: Layout) -> tuple[list[str], int]:
    """The header that starts with these rows, and how many of them it takes up."""
    first, second, third = [*rows, [], []][:3]
    pairs = set(zip(map(plain_name, first), map(plain_name, second), strict=False))
    if _is_qualtrics_ids(second):
        return first, 2
    if _is_qualtrics_ids(third) or pairs & _QUALTRICS_COLUMNS:
        # Codes, then questions, then ids, which its workbooks leave out.
        return second if _fits(second, layout) else first, 3 if _is_qualtrics_ids(third) else 2
    if "open ended response" in map(plain_name, second) or (
        ("respondent id", "") in pairs and ("" in first or "Response" in second)
    ):
        return _with_options(first, second), 2
    return first, 1


def _is_qualtrics_ids(cells: list[str]) -> bool:
    return any(cell.startswith(_QUALTRICS_IDS) for cell in cells)


def _with_options(questions: list[str], options: list[str]) -> list[str]:
    """SurveyMonkey writes a question once, above the first of its options' columns."""
    header, question = [], ""
    for heading, option in zip_longest(questions, options, fillvalue=""):
        question = heading or question
        if option and plain_name(option) not in _SURVEYMONKEY_KINDS:
            header.append(f"{question} - {option}")
        else:
            header.append(heading)
    return header


def rows_of(table: Table, name: str, layout: Layout) -> Iterator[Row]:
    header, headings = table.header, numbered(table.header)
    _refuse_repeats(header, name, layout)
    if table.skipped:
        layout.remark(f"Rows skipped as titles or as part of the header: {table.skipped}.")
    for place, cells in table.body:
        if any(cells[len(header) :]):
            fault = "It has more cells than the header. Put text that holds a separator in quotes."
            yield Row(place, fault=fault)
        elif cells != header:
            padded = zip(headings, header, chain(cells, repeat("")), strict=False)
            yield Row(place, {heading: cell for heading, given, cell in padded if given or cell})


def _refuse_repeats(header: list[str], name: str, layout: Layout) -> None:
    unnamed = [
        heading
        for heading, distinct in zip(header, numbered(header), strict=True)
        if layout.roles.of(heading) in layout.known and not layout.roles.given(distinct)
    ]
    for heading, times in Counter(map(plain_name, unnamed)).items():
        if times > 1:
            raise BearTestError(f"{name} has two columns called '{heading}'. Rename one of them.")
