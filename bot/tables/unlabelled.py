"""Answers to be read: a table of scene and text, or a form tool's export."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bot.tables import names
from bot.tables.files import read_rows
from bot.tables.form_columns import FormColumns
from bot.tables.rows import BadRow, Faults, Layout, Roles, Row, numbered
from classifier.games.questionnaire import Questionnaire
from classifier.splitting import Splitter

_KNOWN = frozenset({"scene", "text"})
_NEEDS = (
    "the columns scene and text, or a column each for two or more scenes. "
    'To name one yourself, add --column "text=HEADING" or --column "SCENE=HEADING"'
)
_HOW_TO_NAME = 'To change that, add --column "SCENE=HEADING" or --column "skip=HEADING".'


@dataclass(frozen=True)
class Entry:
    scene: str | None
    """None if the table does not say."""
    text: str
    other_cells: dict[str, str]
    person: int | None = None
    """Where a row holds several answers, its number."""


@dataclass
class Answers:
    entries: list[Entry] = field(default_factory=list)
    faults: Faults = field(default_factory=Faults)
    remarks: dict[str, None] = field(default_factory=dict)
    """What was guessed and skipped, each said once."""

    def remark(self, text: str) -> None:
        self.remarks[text] = None


class AnswerTables:
    def __init__(self, questionnaire: Questionnaire, splitter: Splitter, roles: Roles) -> None:
        self._questionnaire, self._splitter, self._roles = questionnaire, splitter, roles
        self._form = FormColumns(questionnaire, roles)
        roles.allow_only(["text", "scene", *questionnaire.scenes])

    def read(self, path: Path) -> Answers:
        answers = Answers()
        layout = Layout(self._is_header, _NEEDS, answers.remark, self._roles, _KNOWN, self._asks)
        rows = self._with_a_row_a_person(list(read_rows(path, layout)), answers.remark)
        columns = self._scene_columns(rows, answers.remark)
        is_form = any(columns.values())
        blank = 0
        for number, row in enumerate(rows, 1):
            try:
                entries = list(self._entries(row, number, columns[tuple(row.cells)]))
                if not entries and not is_form and not self._text_column(row.cells):
                    raise row.lack_of_text(f"It needs {_NEEDS}.")
            except BadRow as fault:
                answers.faults.add(row, fault)
                continue
            answers.entries += entries
            if not entries:
                blank += 1
        if blank:
            answers.remark(f"Rows skipped as they hold no answers: {blank:,}.")
        return answers

    def _is_header(self, headings: Sequence[str]) -> bool:
        if self._text_column(headings):
            return True
        columns = self._form.scenes_of(headings)
        certain = any(self._roles.given(h) or self._form.quotes_a_prompt(h) for h in columns)
        return certain or len({*columns.values()}) > 1

    def _asks(self, headings: Sequence[str]) -> bool:
        """Answers may name scenes, but only a header asks about several."""
        columns = self._form.scenes_of(headings)
        return len({columns[heading] for heading in columns if self._form.is_question(heading)}) > 1

    def _text_column(self, headings: Iterable[str]) -> str | None:
        by_role = {self._roles.of(heading): heading for heading in headings}
        return by_role.get("text") or by_role.get("response")

    def _scene_columns(
        self, rows: list[Row], remark: Callable[[str], None]
    ) -> dict[tuple[str, ...], dict[str, str]]:
        """For each header: empty unless it is a form's. They are a guess, so they are said."""
        values: defaultdict[str, set[str]] = defaultdict(set)
        for row in rows:
            for heading, cell in row.cells.items():
                values[heading].update([cell] if cell else [])
        layouts, unsure = {}, False
        for header in dict.fromkeys(tuple(row.cells) for row in rows):
            layouts[header] = columns = self._form_columns(header, values)
            for heading in header if columns else ():
                remark(f"Column '{heading}': {columns.get(heading, 'not read')}")
                unsure = unsure or (heading not in columns and self._form.is_question(heading))
        if unsure:
            remark(_HOW_TO_NAME)
        return layouts

    def _form_columns(self, header: Sequence[str], values: dict[str, set[str]]) -> dict[str, str]:
        text = self._text_column(header)
        if text and (self._roles.given(text) or "scene" in map(self._roles.of, header)):
            return {}
        columns = self._form.scenes_of(header, values)
        named = any(map(self._roles.given, columns))
        return {} if text and not named and len({*columns.values()}) < 2 else columns

    def _with_a_row_a_person(self, rows: list[Row], remark: Callable[[str], None]) -> list[Row]:
        """Some tools give each question a row of its own."""
        header = list(rows[0].cells) if rows else []
        text = self._text_column(header)
        has_scenes = "scene" in map(self._roles.of, header) or len(self._questionnaire.scenes) == 1
        if not text or has_scenes or any(row.cells.keys() != set(header) for row in rows):
            return rows
        for heading in header:
            asked = {row.cells[heading] for row in rows} if heading != text else set()
            if re.search("question|prompt", self._roles.of(heading)):
                opening = {question for question in asked if self._form.scenes_of([question])}
            else:
                opening = set(filter(self._form.quotes_a_prompt, asked))
            if opening and self._roles.given(heading) is None:
                remark(f"Read '{text}' as the answer to the question in '{heading}'.")
                people = _by_person(rows, heading, text, opening)
                return [_joined(person, heading, text) for person in people]
        return rows

    def _entries(self, row: Row, number: int, columns: dict[str, str]) -> Iterator[Entry]:
        cells = self._roles.cells(row, _KNOWN)
        if columns:
            others = {name: cell for name, cell in row.cells.items() if name not in columns}
            for scene in dict.fromkeys(columns.values()):
                parts = [row.cells[heading] for heading in columns if columns[heading] == scene]
                if text := names.checked_text("\n".join(filter(None, parts))):
                    yield Entry(scene, text, others, number)
        elif column := self._text_column(row.cells):
            others = {
                heading: cell
                for heading, cell in row.cells.items()
                if heading != column and self._roles.of(heading) not in _KNOWN
            }
            answers = self._answers(cells.get("scene", ""), names.checked_text(row.cells[column]))
            for named, text in answers:
                yield Entry(named, text, others, number if len(answers) > 1 else None)

    def _answers(self, scene: str, text: str) -> list[tuple[str | None, str]]:
        """With no scene given, the cell may be a whole submission."""
        if scene or len(self._questionnaire.scenes) == 1:
            return [(names.scene_of(self._questionnaire, scene).id, text)]
        if not text:
            return []
        if (split := self._splitter.split(text)).labelled or len(split.answers) > 2:
            return list(split.answers.items())
        return [(None, text)]


def _by_person(rows: list[Row], question: str, text: str, opening: set[str]) -> list[list[Row]]:
    """The person's column is the first that groups the rows with no scene asked twice."""
    for heading in rows[0].cells:
        people: dict[str, list[Row]] = {}
        for row in rows:
            people.setdefault(row.cells[heading], []).append(row)
        asked = Counter((row.cells[heading], row.cells[question]) for row in rows)
        once = all(times == 1 for (_, asks), times in asked.items() if asks in opening)
        if once and len(people) < len(rows) and heading not in (question, text):
            return list(people.values())
    return [[row] for row in rows]


def _joined(rows: list[Row], question: str, text: str) -> Row:
    shared = [
        (heading, cell)
        for heading, cell in rows[0].cells.items()
        if heading not in (question, text) and all(row.cells[heading] == cell for row in rows)
    ]
    pairs = [*shared, *((row.cells[question], row.cells[text]) for row in rows)]
    headings = numbered(heading for heading, _ in pairs)
    return Row(rows[0].place, dict(zip(headings, (cell for _, cell in pairs), strict=True)))
