"""Answers to be read: a table of scene and text, or a form tool's export with a row a person."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from bot.tables import names
from bot.tables.names import BadRow, column_name
from bot.tables.rows import Layout, Row, plain_name, read_rows
from classifier.analyzer import Analyzer
from classifier.questionnaire import Scene
from classifier.splitting.wording import Wording

_NEEDS = "the columns scene and text, or one column for each scene"
_SHORT_HEADING = 3


@dataclass(frozen=True)
class Entry:
    scene: str
    text: str
    other_cells: dict[str, str]
    person: int | None = None
    """In a form's export, the number of the row that it shares with that person's others."""


class AnswerTable:
    def __init__(self, analyzer: Analyzer, path: Path) -> None:
        self._analyzer = analyzer
        self._wording = Wording(analyzer.questionnaire)
        self._scene_columns = lru_cache(maxsize=64)(self._find_scene_columns)
        self.entries: list[Entry] = []
        self.faults: list[str] = []
        for number, row in enumerate(read_rows(path, Layout(self._is_header, _NEEDS)), 1):
            try:
                self.entries += list(self._entries(row, number))
            except BadRow as fault:
                self.faults.append(f"{row.place}: {fault}")

    def _is_header(self, cells: Sequence[str]) -> bool:
        scenes = set(self._scene_columns(tuple(cells)).values())
        return "text" in map(column_name, cells) or len(scenes) > 1

    def _entries(self, row: Row, number: int) -> Iterator[Entry]:
        cells = names.named_cells(row)
        if "text" in cells:
            text = names.checked_text(cells["text"])
            others = {k: v for k, v in row.cells.items() if column_name(k) not in ("scene", "text")}
            yield Entry(self._scene(cells.get("scene", ""), text), text, others)
            return
        if not (columns := self._scene_columns(tuple(row.cells))):
            raise BadRow(f"It needs {_NEEDS}.")
        others = {heading: cell for heading, cell in row.cells.items() if heading not in columns}
        for scene in dict.fromkeys(columns.values()):
            parts = [row.cells[heading] for heading in columns if columns[heading] == scene]
            if text := names.checked_text("\n".join(filter(None, parts))):
                yield Entry(scene, text, others, number)

    def _scene(self, name: str, text: str) -> str:
        questionnaire = self._analyzer.questionnaire
        if name or not text:
            return names.scene_of(questionnaire, name).id
        return list(questionnaire.scenes)[int(self._analyzer.topic(text).log_odds.argmax())]

    def _find_scene_columns(self, header: tuple[str, ...]) -> dict[str, str]:
        """A follow-up question that names no scene belongs to the scene before it."""
        scenes = self._analyzer.questionnaire.scenes
        columns: dict[str, str] = {}
        follow_ups: list[str] = []
        last = None
        for heading in header:
            if scene := self._scene_of_heading(heading[:500], set(columns.values())):
                columns |= dict.fromkeys(follow_ups, last or scene) | {heading: scene}
                follow_ups, last = [], scene
            elif last and _asks_about(scenes[last], heading):
                columns[heading] = last
            elif last and self._wording.is_prompt(heading[:500]):
                # Only if another scene follows: a form's last questions are about other things.
                follow_ups.append(heading)
        return columns

    def _scene_of_heading(self, heading: str, taken: set[str]) -> str | None:
        wording, scenes = self._wording, self._analyzer.questionnaire.scenes.values()
        sentences = re.split(r"(?<=[.?!:]) | [-–—] ", heading)
        if labelled := wording.scene_of_label(sentences[0]):
            return labelled
        if prompted := [s.id for s in scenes if plain_name(s.prompt) in plain_name(heading)]:
            return prompted[0]
        brief = len(heading.split()) <= _SHORT_HEADING
        if wording.names_the_test(heading) or not (brief or any(map(wording.is_prompt, sentences))):
            return None
        named = wording.scenes_named(heading)
        return next(iter([scene for scene in named if scene not in taken] or named), None)


def _asks_about(scene: Scene, heading: str) -> bool:
    wordings = [text for facet in scene.facets.values() for text in (facet.title, facet.choice)]
    return plain_name(heading) in filter(None, map(plain_name, [*wordings, *scene.questions]))
