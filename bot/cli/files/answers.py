"""Answers to classify: a table of scene and text, or a form tool's export."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from bot.cli.files.formats import Row
from bot.cli.files.forms import Form
from bot.cli.files.labelled import checked_text, scene_named
from bot.cli.files.table import Table, Wanted, numbered
from classifier.games.questionnaire import Questionnaire
from classifier.splitting import Splitter

_ROLES = ("scene", "text")
_NEEDS = (
    "the columns scene and text, or a column each for two or more scenes. "
    'To name one yourself, add --column "text=HEADING" or --column "SCENE=HEADING"'
)


@dataclass(frozen=True)
class Entry:
    scene: str | None
    """None if the table does not say."""
    text: str
    other_cells: dict[str, str]
    person: int | None = None
    """Where a row holds several answers, its number."""


class AnswerReader:
    def __init__(self, questionnaire: Questionnaire, splitter: Splitter, table: Table) -> None:
        self._questionnaire, self._splitter, self._table = questionnaire, splitter, table
        self._form = Form(questionnaire, table)

    def read(self) -> list[Entry]:
        table = self._table
        table.check_given_roles([*_ROLES, *self._questionnaire.scenes])
        wanted = Wanted(_NEEDS, _ROLES, self._is_header, self._form.asks_about_several_scenes)
        rows = self._with_a_row_a_person(list(table.rows(wanted)))
        columns = self._scene_columns(rows)
        is_form = any(columns.values())
        entries, blank = [], 0
        for number, row in enumerate(rows, 1):
            with table.checking(row):
                found = list(self._entries(row, number, columns[tuple(row.cells)]))
                if not found and not is_form and not self._text_column(row.cells):
                    raise row.lacks_text(f"It needs {_NEEDS}.")
                entries += found
                blank += 0 if found else 1
        if blank:
            table.remark(f"Rows skipped as they hold no answers: {blank:,}.")
        return entries

    def _is_header(self, headings: Sequence[str]) -> bool:
        if self._text_column(headings):
            return True
        columns = self._form.scenes_of(headings)
        certain = any(self._table.given_role(h) or self._form.quotes_a_prompt(h) for h in columns)
        return certain or len(set(columns.values())) > 1

    def _text_column(self, headings: Iterable[str]) -> str | None:
        by_role = {self._table.role(heading): heading for heading in headings}
        return by_role.get("text") or by_role.get("response")

    def _scene_columns(self, rows: list[Row]) -> dict[tuple[str, ...], dict[str, str]]:
        """For each header, the scene of each column. They are a guess, so the user is told."""
        filled: defaultdict[str, set[str]] = defaultdict(set)
        for row in rows:
            for heading, cell in row.cells.items():
                filled[heading].update([cell] if cell else [])
        headers = dict.fromkeys(tuple(row.cells) for row in rows)
        by_header = {header: self._form_columns(header, filled) for header in headers}
        unread = []
        for header, columns in by_header.items():
            for heading in header if columns else ():
                self._table.remark(f"Column '{heading}': {columns.get(heading, 'not read')}")
                if heading not in columns:
                    unread.append(heading)
        if any(map(self._form.is_question, unread)):
            self._table.remark(
                'To change that, add --column "SCENE=HEADING" or --column "skip=HEADING".'
            )
        return by_header

    def _form_columns(self, header: Sequence[str], filled: dict[str, set[str]]) -> dict[str, str]:
        """Empty unless the header is a form's."""
        table, text = self._table, self._text_column(header)
        if text and (table.given_role(text) or "scene" in map(table.role, header)):
            return {}
        columns = self._form.scenes_of(header, filled)
        is_form = not text or any(map(table.given_role, columns)) or len(set(columns.values())) > 1
        return columns if is_form else {}

    def _with_a_row_a_person(self, rows: list[Row]) -> list[Row]:
        """Some tools give each question a row of its own."""
        table, header = self._table, list(rows[0].cells) if rows else []
        text = self._text_column(header)
        has_scenes = "scene" in map(table.role, header) or len(self._questionnaire.scenes) == 1
        if not text or has_scenes or any(row.cells.keys() != set(header) for row in rows):
            return rows
        for heading in header:
            if heading == text or table.given_role(heading):
                continue
            asked = {row.cells[heading] for row in rows}
            if re.search("question|prompt", table.role(heading)):
                prompts = {question for question in asked if self._form.scenes_of([question])}
            else:
                prompts = set(filter(self._form.quotes_a_prompt, asked))
            if prompts:
                table.remark(f"Read '{text}' as the answer to the question in '{heading}'.")
                people = _by_person(rows, heading, text, prompts)
                return [_as_one_row(person, heading, text) for person in people]
        return rows

    def _entries(self, row: Row, number: int, columns: dict[str, str]) -> Iterator[Entry]:
        cells = self._table.cells_by_role(row, _ROLES)
        if columns:
            others = {name: cell for name, cell in row.cells.items() if name not in columns}
            for scene in dict.fromkeys(columns.values()):
                parts = [row.cells[heading] for heading in columns if columns[heading] == scene]
                if text := checked_text("\n".join(filter(None, parts))):
                    yield Entry(scene, text, others, number)
        elif column := self._text_column(row.cells):
            others = {
                heading: cell
                for heading, cell in row.cells.items()
                if heading != column and self._table.role(heading) not in _ROLES
            }
            answers = self._answers(cells.get("scene", ""), checked_text(row.cells[column]))
            for named, text in answers:
                yield Entry(named, text, others, number if len(answers) > 1 else None)

    def _answers(self, scene: str, text: str) -> list[tuple[str | None, str]]:
        """With no scene given, the cell may be a whole submission."""
        if scene or len(self._questionnaire.scenes) == 1:
            return [(scene_named(self._questionnaire, scene).id, text)]
        if not text:
            return []
        if (split := self._splitter.split(text)).labelled or len(split.answers) > 2:
            return list(split.answers.items())
        return [(None, text)]


def _by_person(rows: list[Row], question: str, text: str, prompts: set[str]) -> list[list[Row]]:
    """The person's column is the first that groups the rows with no scene asked twice."""
    for heading in rows[0].cells:
        people: dict[str, list[Row]] = {}
        for row in rows:
            people.setdefault(row.cells[heading], []).append(row)
        asked = Counter((row.cells[heading], row.cells[question]) for row in rows)
        once = all(times == 1 for (_, asks), times in asked.items() if asks in prompts)
        if once and len(people) < len(rows) and heading not in (question, text):
            return list(people.values())
    return [[row] for row in rows]


def _as_one_row(rows: list[Row], question: str, text: str) -> Row:
    shared = [
        (heading, cell)
        for heading, cell in rows[0].cells.items()
        if heading not in (question, text) and all(row.cells[heading] == cell for row in rows)
    ]
    pairs = [*shared, *((row.cells[question], row.cells[text]) for row in rows)]
    headings = numbered(heading for heading, _ in pairs)
    return Row(rows[0].place, dict(zip(headings, (cell for _, cell in pairs), strict=True)))
