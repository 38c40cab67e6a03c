"""Labelled answers in a file: long, with a column for each facet, or as JSON Lines."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from difflib import get_close_matches
from pathlib import Path

from bot.tables import names
from bot.tables.names import BadRow, column_name
from bot.tables.rows import Layout, Row, read_rows
from bot.tables.spreadsheet_text import as_csv
from classifier.errors import BearTestError
from classifier.questionnaire import UNSTATED, Category, Facet, Questionnaire, Scene
from classifier.samples import Sample

_LONG = ("scene", "text", "facet", "category")
_NEEDS = "the columns scene, text, facet and category, or scene, text and one for each facet"
_PLAIN = "label"


@dataclass
class Archive:
    samples: list[Sample] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    unlabelled: int = 0
    remarks: list[str] = field(default_factory=list)


def labelled_rows(path: Path, remark: Callable[[str], None]) -> Iterable[Row]:
    return read_rows(path, Layout(_is_header, _NEEDS, remark))


def _is_header(cells: Sequence[str]) -> bool:
    return "text" in map(column_name, cells) and sum(map(bool, cells)) > 1


def archive_of(questionnaire: Questionnaire, rows: Iterable[Row]) -> Archive:
    archive = Archive()
    facet_columns = {name for s in questionnaire.scenes.values() for name in names.facet_names(s)}
    other_columns: dict[str, None] = {}
    joinable: dict[tuple[str, str], _Joinable] = {}
    for row in rows:
        try:
            cells = names.named_cells(row)
            other_columns |= dict.fromkeys(cells.keys() - facet_columns - {*_LONG})
            scene = names.scene_of(questionnaire, cells.get("scene", ""))
            text = names.checked_text(cells.get("text", ""))
            wide = {name: cell for name, cell in cells.items() if name in facet_columns}
            labels = _labels(scene, cells, [*wide.items(), *row.labels.items()])
            if labels and not text:
                raise BadRow("It has labels but no text.")
        except BadRow as fault:
            archive.faults.append(f"{row.place}: {fault}")
            continue
        if not labels:
            archive.unlabelled += 1
        elif len(labels) == 1 and cells.get("category"):
            joinable.setdefault((scene.id, text), _Joinable()).add(archive, scene.id, text, labels)
        else:
            archive.samples.append(Sample(scene.id, text, labels))
    archive.remarks = [_ignored(column, facet_columns) for column in sorted(other_columns)]
    return archive


class _Joinable:
    """The long form gives an answer one row for each facet. A facet that repeats starts another."""

    __slots__ = ("_answers", "_seen")

    def __init__(self) -> None:
        self._answers: list[dict[str, str]] = []
        self._seen: dict[str, int] = {}

    def add(self, archive: Archive, scene: str, text: str, labels: dict[str, str]) -> None:
        (facet,) = labels
        position = self._seen[facet] = self._seen.get(facet, -1) + 1
        if position < len(self._answers):
            self._answers[position].update(labels)
        else:
            self._answers.append(labels)
            archive.samples.append(Sample(scene, text, labels))


def _labels(scene: Scene, cells: dict[str, str], pairs: list[tuple[str, str]]) -> dict[str, str]:
    given = [(name, category) for name, category in pairs if category]
    if cells.get("category"):
        given.append((cells.get("facet", ""), cells["category"]))
    labels: dict[str, str] = {}
    for name, category in given:
        facet = names.facet_of(scene, name, category)
        label = names.label_of(scene, facet, category)
        if labels.setdefault(facet.id, label) != label:
            raise BadRow(f"It gives {facet.id} two labels: {labels[facet.id]} and {label}.")
    return labels


def _ignored(column: str, facet_columns: set[str]) -> str:
    near = get_close_matches(column[:80], [*facet_columns, *_LONG], n=1, cutoff=0.75)
    return f"Ignored the column '{column}'." + "".join(f" Did you mean '{x}'?" for x in near)


def is_plain(rows: Sequence[Row]) -> bool:
    """Whether this is a table of text and label, which has nothing to do with the questionnaire."""
    columns = {column_name(heading) for row in rows for heading in row.cells}
    return "category" in columns and "scene" not in columns


def plain_archive(rows: Iterable[Row]) -> Archive:
    """Texts may be empty, and of any length."""
    archive = Archive()
    for row in rows:
        try:
            cells = names.named_cells(row)
            if not cells.get("category"):
                raise BadRow("It has no label.")
            archive.samples.append(
                Sample("text", cells.get("text", ""), {_PLAIN: cells["category"].casefold()})
            )
        except BadRow as fault:
            archive.faults.append(f"{row.place}: {fault}")
    return archive


def plain_questionnaire(samples: Iterable[Sample]) -> Questionnaire:
    labels = sorted({sample.labels[_PLAIN] for sample in samples} - {UNSTATED})
    if not labels:
        raise BearTestError("The table has no labels to learn.")
    facet = Facet(_PLAIN, "Label", {label: Category(label) for label in labels})
    return Questionnaire("Plain table", {"text": Scene("text", "Text", {_PLAIN: facet})})


def to_json_lines(samples: Iterable[Sample]) -> str:
    return "".join(json.dumps(asdict(sample), ensure_ascii=False) + "\n" for sample in samples)


def to_csv(questionnaire: Questionnaire, samples: Iterable[Sample]) -> str:
    """One row for each answer. The scene in each heading keeps it clear of `text` and the like."""
    columns = [(s.id, facet) for s in questionnaire.scenes.values() for facet in s.facets]
    rows = (
        [
            s.scene,
            s.text,
            *(s.labels.get(f, "") if scene == s.scene else "" for scene, f in columns),
        ]
        for s in samples
    )
    return as_csv([["scene", "text", *map(".".join, columns)], *rows])
