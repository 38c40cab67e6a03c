"""What every file format is read as: rows of cells under headings."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from unicodedata import normalize

from classifier.errors import BearTestError, suggestion

SKIP = "skip"
_SYNONYMS = {"answer": "text", "label": "category"}

Record = tuple[str, list[str]]
"""A row's place in its file, and its cells."""


class BadRow(BearTestError):
    pass


@dataclass(frozen=True)
class Row:
    place: str
    cells: dict[str, str] = field(default_factory=dict)
    """By heading, as it was written."""
    labels: dict[str, str] = field(default_factory=dict)
    """By facet, from the `labels` object of a JSON line."""
    choices: Sequence[tuple[str, str]] = ()
    """From Label Studio: the name of a control, which may be a facet's, and what was chosen."""
    nested: Sequence[str] = ()
    """The JSON fields that hold more than a cell can."""
    fault: str = ""

    def lack_of_text(self, advice: str) -> BadRow:
        if self.nested:
            return BadRow(f"I don't read what is nested in '{self.nested[0][:40]}'. {advice}")
        return BadRow(advice)


class Roles:
    """What each column holds: what the user said, or else what its heading says."""

    def __init__(self, named: Mapping[str, str] | None = None) -> None:
        """`named` gives a role to each of some headings."""
        self.named = {_as_typed(name): role for name, role in (named or {}).items()}
        self._taken = set(map(column_name, self.named.values()))

    def given(self, heading: str) -> str | None:
        return self.named.get(_as_typed(heading)) if self.named else None

    def of(self, heading: str) -> str:
        if role := self.given(heading):
            return column_name(role)
        name = column_name(heading)
        return SKIP if name in self._taken else name

    def allow_only(self, valid: Collection[str]) -> None:
        for role in self.named.values():
            if column_name(role) not in {*map(plain_name, valid), SKIP}:
                raise BearTestError(f"A column cannot hold '{role}'. {suggestion(role, valid)}")

    def missing_from(self, headings: Iterable[str]) -> list[str]:
        return sorted(self.named.keys() - set(map(_as_typed, headings)))

    def cells(self, row: Row, known: Container[str]) -> dict[str, str]:
        if row.fault:
            raise BadRow(row.fault)
        for key in row.nested:
            if self.of(key) in ("scene", "text", "category") and self.of(key) in known:
                raise BadRow(f"Its '{key}' holds spans or other nested values, not plain text.")
        cells: dict[str, str] = {}
        for heading, cell in row.cells.items():
            role = self.of(heading)
            if cells.setdefault(role, cell) != cell and role in known:
                raise BadRow(f"Two columns give its {role}. Rename '{heading}'.")
        cells.pop(SKIP, None)
        return cells


@dataclass(frozen=True)
class Layout:
    """The header to look for."""

    fits: Callable[[Sequence[str]], bool]
    description: str
    remark: Callable[[str], None]
    """Hears of anything that was left out."""
    roles: Roles = field(default_factory=Roles)
    known: frozenset[str] = frozenset()
    """The roles that are read. Each may have only one column."""
    is_unmistakable: Callable[[Sequence[str]], bool] = lambda _: False
    """Whether a header with few known roles could still be no row of answers."""


class Faults:
    """A file's bad rows. Those with the same fault are told together."""

    def __init__(self) -> None:
        self._places: dict[str, list[str]] = {}

    def add(self, row: Row, fault: BearTestError) -> None:
        self._places.setdefault(str(fault), []).append(row.place)

    def __len__(self) -> int:
        return sum(map(len, self._places.values()))

    def lines(self) -> list[str]:
        return [
            f"{first} and {len(others):,} more: {fault}" if others else f"{first}: {fault}"
            for fault, (first, *others) in self._places.items()
        ]


@lru_cache(maxsize=1024)
def plain_name(heading: str) -> str:
    """Letter case, spacing and the marks between words make no difference."""
    return " ".join(re.findall(r"[^\W_]+", normalize("NFKC", heading).casefold()))


def column_name(heading: str) -> str:
    name = plain_name(heading)
    return _SYNONYMS.get(name, name)


def _as_typed(heading: str) -> str:
    return " ".join(heading.casefold().split())


def numbered(headings: Iterable[str]) -> list[str]:
    """A form may repeat a heading, or leave one blank."""
    seen: Counter[str] = Counter()
    distinct: dict[str, None] = {}
    for position, heading in enumerate(headings, 1):
        name = first = heading or f"column {position}"
        while name in distinct:
            seen[first] += 1
            name = f"{first} ({seen[first] + 1})"
        distinct[name] = None
    return list(distinct)
