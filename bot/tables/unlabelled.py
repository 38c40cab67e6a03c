"""Answers to be read: a table of scene and text, or a form tool's export with a row a person."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.core import Core
from bot.tables import names
from bot.tables.form_columns import FormColumns
from bot.tables.names import BadRow, column_name
from bot.tables.rows import Layout, Row, read_rows

_NEEDS = "the columns scene and text, or a column each for two or more scenes"


@dataclass(frozen=True)
class Entry:
    scene: str
    text: str
    other_cells: dict[str, str]
    person: int | None = None
    """Where a row holds several answers, its number."""


class AnswerTable:
    def __init__(self, core: Core, path: Path, remark: Callable[[str], None]) -> None:
        self._core, self._remark = core, remark
        self._form = FormColumns(core.questionnaire)
        self._layouts: dict[tuple[str, ...], dict[str, str]] = {}
        self.entries: list[Entry] = []
        self.faults: list[str] = []
        for number, row in enumerate(read_rows(path, Layout(self._is_header, _NEEDS, remark)), 1):
            try:
                self.entries += list(self._entries(row, number))
            except BadRow as fault:
                self.faults.append(f"{row.place}: {fault}")

    def _is_header(self, cells: Sequence[str]) -> bool:
        return "text" in map(column_name, cells) or len({*self._form.scenes_of(cells).values()}) > 1

    def _scene_columns(self, header: tuple[str, ...]) -> dict[str, str]:
        """Empty unless this is a form's export. They are a guess, so they are said aloud."""
        if header not in self._layouts:
            columns, given = self._form.scenes_of(header), set(map(column_name, header))
            if "text" in given and ("scene" in given or len({*columns.values()}) < 2):
                columns = {}
            self._layouts[header] = columns
            for heading in header if columns else ():
                self._remark(f"Column '{heading}': {columns.get(heading, 'not read')}")
        return self._layouts[header]

    def _entries(self, row: Row, number: int) -> Iterator[Entry]:
        cells = names.named_cells(row)
        if columns := self._scene_columns(tuple(row.cells)):
            others = {name: cell for name, cell in row.cells.items() if name not in columns}
            for scene in dict.fromkeys(columns.values()):
                parts = [row.cells[heading] for heading in columns if columns[heading] == scene]
                if text := names.checked_text("\n".join(filter(None, parts))):
                    yield Entry(scene, text, others, number)
        elif "text" in cells:
            others = {k: v for k, v in row.cells.items() if column_name(k) not in ("scene", "text")}
            answers = self._answers(cells.get("scene", ""), names.checked_text(cells["text"]))
            for scene, text in answers.items():
                yield Entry(scene, text, others, number if len(answers) > 1 else None)
        else:
            raise BadRow(f"It needs {_NEEDS}.")

    def _answers(self, scene: str, text: str) -> dict[str, str]:
        """With no scene given, the cell may be a whole submission."""
        questionnaire = self._core.questionnaire
        if scene or not text:
            return {names.scene_of(questionnaire, scene).id: text}
        if (split := self._core.splitter.split(text)).labelled or len(split.answers) > 2:
            return split.answers
        likeliest = int(self._core.analyzer.topic(text).log_odds.argmax())
        return {list(questionnaire.scenes)[likeliest]: text}
