"""A file as rows under a header: what each column holds, and which rows are bad."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, zip_longest
from pathlib import Path

from bot.cli import terminal
from bot.cli.files import STANDARD_INPUT, formats, workbooks
from bot.cli.files.formats import KEEP_AS_IS, Record, Row, cell_text
from bot.core.wording import counted
from classifier.errors import BearTestError, suggestion
from classifier.text_files import read_bytes, read_within_limit, text_and_encoding
from classifier.words import normalize

_SKIP = "skip"
_SYNONYMS = {"answer": "text", "label": "category"}
_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30
_FAULTS_SHOWN = 50
_QUALTRICS_COLUMNS = {
    ("startdate", "start date"),
    ("responseid", "response id"),
    ("v1", "responseid"),
}


@dataclass(frozen=True)
class Wanted:
    """The header that a reader looks for."""

    description: str
    roles: Collection[str]
    fits: Callable[[Sequence[str]], bool]
    surely_fits: Callable[[Sequence[str]], bool] = lambda headings: False
    """Whether it cannot be a row of answers, though its headings name fewer than two roles."""


@dataclass(frozen=True)
class _Header:
    headings: list[str]
    depth: int
    """How many filled rows come before the first answer."""


class Table:
    def __init__(self, path: Path, columns: Mapping[str, str] | None = None) -> None:
        """`columns` has the roles that the user gave to some headings, such as "text"."""
        self.path = path
        self.name = "The input" if path == STANDARD_INPUT else str(path)
        self.remarks: set[str] = set()
        self.faults: dict[str, list[str]] = {}
        """The places of the bad rows, by what is wrong with them."""
        self._given = {_as_typed(heading): role for heading, role in (columns or {}).items()}
        self._taken = set(map(_role_named, self._given.values()))

    def remark(self, text: str) -> None:
        """Tells the user, once, of something that was guessed or left out."""
        if text not in self.remarks:
            self.remarks.add(text)
            terminal.remark(text)

    def given_role(self, heading: str) -> str | None:
        return self._given.get(_as_typed(heading)) if self._given else None

    def role(self, heading: str) -> str:
        """What a column holds: what the user said, or else what its heading says."""
        if role := self.given_role(heading):
            return _role_named(role)
        role = _role_named(heading)
        return _SKIP if role in self._taken else role

    def check_given_roles(self, valid: Collection[str]) -> None:
        for role in self._given.values():
            if _role_named(role) not in {*map(plain_name, valid), _SKIP}:
                raise BearTestError(f"A column cannot hold '{role}'. {suggestion(role, valid)}")

    def cells_by_role(self, row: Row, wanted: Collection[str]) -> dict[str, str]:
        if row.fault:
            raise BearTestError(row.fault)
        for key in row.nested:
            if self.role(key) in {"scene", "text", "category"}.intersection(wanted):
                raise BearTestError(f"Its '{key}' holds spans or other nested values, not text.")
        cells: dict[str, str] = {}
        for heading, cell in row.cells.items():
            role = self.role(heading)
            if cells.setdefault(role, cell) != cell and role in wanted:
                raise BearTestError(f"Two columns give its {role}. Rename '{heading}'.")
        cells.pop(_SKIP, None)
        return cells

    @contextmanager
    def checking(self, row: Row) -> Iterator[None]:
        """Notes what is wrong with a row and goes on, so that one run finds every bad row."""
        try:
            yield
        except BearTestError as fault:
            self.faults.setdefault(str(fault), []).append(row.place)

    @property
    def bad_rows(self) -> int:
        return sum(map(len, self.faults.values()))

    def report_faults(self, refusal: str | None) -> None:
        """Lists the bad rows. With a `refusal`, which says what was not done, stops there."""
        for fault, (first, *others) in islice(self.faults.items(), _FAULTS_SHOWN):
            more = f" and {len(others):,} more" if others else ""
            self.remark(f"{self.name}, {first}{more}: {fault}")
        if len(self.faults) > _FAULTS_SHOWN:
            self.remark(f"... and {len(self.faults) - _FAULTS_SHOWN:,} more.")
        if self.faults and refusal:
            raise BearTestError(f"{self.name} has {counted(self.bad_rows, 'bad row')}. {refusal}")

    def rows(self, wanted: Wanted) -> Iterator[Row]:
        if self.path == STANDARD_INPUT:
            data = read_within_limit(sys.stdin.buffer, self.name)
        else:
            data = read_bytes(self.path)
        data = formats.unzipped(data, self.name)
        if formats.is_workbook(data):
            return self._workbook_rows(data, wanted)
        text, encoding = text_and_encoding(data, self.name)
        if not encoding.startswith("utf"):
            self.remark(f"{self.name} is not UTF-8. If apostrophes look wrong, save it as UTF-8.")
        if formats.is_json(text):
            return self._json_rows(text)
        return self._csv_rows(text, wanted) if text.strip() else iter(())

    def _json_rows(self, text: str) -> Iterator[Row]:
        keys: set[str] = set()
        for row in formats.json_rows(text, self.name):
            keys.update(row.cells, row.nested)
            yield row
        if missing := self._missing_from(keys):
            raise BearTestError(f"{self.name} has no field '{missing}'.")

    def _workbook_rows(self, data: bytes, wanted: Wanted) -> Iterator[Row]:
        sheets = {}
        for sheet, rows in workbooks.read_sheets(data, self.name).items():
            if rows is None:
                self.remark(f"Skipped the sheet '{sheet}', which is hidden.")
            else:
                sheets[sheet] = [(f"sheet '{sheet}', row {n}", cells) for n, cells in rows]
        headers = {sheet: self._header(records, wanted) for sheet, records in sheets.items()}
        if not any(headers.values()):
            raise self._no_header(next(iter(sheets.values()), []), wanted)
        for sheet, header in headers.items():
            if header:
                yield from self._rows_under(header, sheets[sheet], wanted)
            else:
                self.remark(f"Skipped the sheet '{sheet}', which has no header that I know.")

    def _csv_rows(self, text: str, wanted: Wanted) -> Iterator[Row]:
        """The delimiter is the one that makes the widest header, whatever a title above it has."""
        headers = {
            delimiter: header
            for delimiter in _DELIMITERS
            if (header := self._header(formats.csv_records(text, delimiter, self.name), wanted))
        }
        if not headers:
            commonest = max(_DELIMITERS, key=text.count)
            raise self._no_header(formats.csv_records(text, commonest, self.name), wanted)
        best = max(headers, key=lambda delimiter: len(headers[delimiter].headings))
        records = formats.csv_records(text, best, self.name, strict=True)
        return self._rows_under(headers[best], records, wanted)

    def _header(self, records: Iterable[Record], wanted: Wanted) -> _Header | None:
        top, widest_above = _top(records), 0
        for position in range(len(top)):
            cells, depth = _header_at(top[position : position + 3], wanted)
            headings = numbered(cells)
            width = max((number for number, cell in enumerate(cells, 1) if cell), default=0)
            if not self._missing_from(headings) and wanted.fits(headings):
                # Under a row as wide as itself, it may be an answer that happens to say "Text".
                may_be_answers = widest_above >= max(width, 2)
                roles = {self.role(heading) for heading in cells}.intersection(wanted.roles)
                if not may_be_answers or self._given or len(roles) > 1 or wanted.surely_fits(cells):
                    return _Header(cells, position + depth)
            widest_above = max(widest_above, width)
        return None

    def _rows_under(
        self, header: _Header, records: Iterable[Record], wanted: Wanted
    ) -> Iterator[Row]:
        written, headings = header.headings, numbered(header.headings)
        self._refuse_repeats(written, wanted)
        if header.depth > 1:
            self.remark(f"Rows skipped as titles or as part of the header: {header.depth - 1}.")
        for place, cells in islice(_filled(records), header.depth, None):
            raw = dict(zip_longest(headings, cells[: len(headings)], fillvalue=""))
            as_is = bool(raw.get(KEEP_AS_IS))
            texts = [cell_text(cell, as_is) if cell else "" for cell in raw.values()]
            if "".join(cells[len(headings) :]).strip():
                advice = "Put text that holds a separator in quotes."
                yield Row(place, fault=f"It has more cells than the header. {advice}")
            elif texts != written:
                columns = zip(headings, written, texts, strict=True)
                kept = {name: text for name, title, text in columns if title or text}
                kept.pop(KEEP_AS_IS, None)
                yield Row(place, kept)

    def _refuse_repeats(self, headings: list[str], wanted: Wanted) -> None:
        names = Counter(
            plain_name(heading)
            for heading, distinct in zip(headings, numbered(headings), strict=True)
            if self.role(heading) in wanted.roles and not self.given_role(distinct)
        )
        for name, times in names.items():
            if times > 1:
                raise BearTestError(f"{self.name} has two columns called '{name}'. Rename one.")

    def _missing_from(self, headings: Iterable[str]) -> str | None:
        """A heading that the user gave a role to, and that is not among these."""
        return min(self._given.keys() - map(_as_typed, headings), default=None)

    def _no_header(self, records: Iterable[Record], wanted: Wanted) -> BearTestError:
        widest = max(([*filter(None, cells)] for cells in _top(records)[:5]), key=len, default=[])
        found = ", ".join(f"'{cell[:80]}'" for cell in widest[:20]) or "nothing"
        if missing := self._missing_from(numbered(widest)):
            return BearTestError(f"{self.name} has no column '{missing}'. It starts with {found}.")
        return BearTestError(
            f"{self.name} has no header row that I know. It starts with {found}.\n"
            f"It needs {wanted.description}."
        )


def _filled(records: Iterable[Record]) -> Iterator[Record]:
    return ((place, cells) for place, cells in records if "".join(cells).strip())


def _top(records: Iterable[Record]) -> list[list[str]]:
    return [[*map(cell_text, cells)] for _, cells in islice(_filled(records), _HEADER_WITHIN)]


def _header_at(rows: list[list[str]], wanted: Wanted) -> tuple[list[str], int]:
    """The header that starts at the first of these rows, and how many rows it takes up."""
    first, second, third = [*rows, [], []][:3]
    pairs = set(zip(map(plain_name, first), map(plain_name, second), strict=False))
    # Qualtrics writes codes, then questions, then ids, and may leave out either of the last two.
    if _is_qualtrics_ids(second):
        return first, 2
    if _is_qualtrics_ids(third) or pairs & _QUALTRICS_COLUMNS:
        headings = second if wanted.fits(numbered(second)) else first
        return headings, 3 if _is_qualtrics_ids(third) else 2
    if "open ended response" in map(plain_name, second) or (
        ("respondent id", "") in pairs and ("" in first or "Response" in second)
    ):
        return _surveymonkey_headings(first, second), 2
    return first, 1


def _is_qualtrics_ids(cells: list[str]) -> bool:
    return any(cell.startswith('{"ImportId"') for cell in cells)


def _surveymonkey_headings(questions: list[str], options: list[str]) -> list[str]:
    """SurveyMonkey writes a question once, above the first of its options' columns."""
    headings, question = [], ""
    for heading, option in zip_longest(questions, options, fillvalue=""):
        question = heading or question
        is_option = plain_name(option) not in ("", "open ended response", "response")
        headings.append(f"{question} - {option}" if is_option else heading)
    return headings


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """Letter case, spacing and the marks between words make no difference."""
    return " ".join(re.findall(r"[^\W_]+", normalize("NFKC", name).casefold()))


def _role_named(heading: str) -> str:
    name = plain_name(heading)
    return _SYNONYMS.get(name, name)


def _as_typed(heading: str) -> str:
    return " ".join(heading.casefold().split())


def numbered(headings: Iterable[str]) -> list[str]:
    """Tells apart the headings that a form repeats or leaves blank."""
    repeats: Counter[str] = Counter()
    distinct: dict[str, None] = {}
    for position, heading in enumerate(headings, 1):
        name = first = heading or f"column {position}"
        while name in distinct:
            repeats[first] += 1
            name = f"{first} ({repeats[first] + 1})"
        distinct[name] = None
    return list(distinct)
