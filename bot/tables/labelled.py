"""Labelled answers in a file: long, with a column for each facet, or as JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from unicodedata import normalize

from bot.tables import names
from bot.tables.files import read_rows
from bot.tables.rows import BadRow, Faults, Layout, Roles, Row, plain_name
from bot.tables.spreadsheet_text import as_csv
from classifier.errors import BearTestError
from classifier.games.questionnaire import UNSTATED, Category, Facet, Questionnaire, Scene
from classifier.games.samples import Sample

_LONG = ("scene", "text", "facet", "category")
_NEEDS = (
    "the columns scene, text, facet and category, or scene, text and one for each facet. "
    'To name one yourself, add --column "text=HEADING"'
)
_PLAIN = "label"
# Other marks tell labels apart, as in "C" and "C++", or "1" and "-1".
_IDLE_MARKS = re.compile(r"(?<=\w)[\s_./-]+(?=\w)|[\s.,;:!?'\"“”]+")


@dataclass
class Archive:
    samples: list[Sample] = field(default_factory=list)
    faults: Faults = field(default_factory=Faults)
    unknown_labels: Counter[str] = field(default_factory=Counter)
    unlabelled: int = 0
    remarks: list[str] = field(default_factory=list)


class LabelledTables:
    def __init__(self, questionnaire: Questionnaire, roles: Roles) -> None:
        self._questionnaire, self._roles = questionnaire, roles
        self._facets = {id: names.facet_names(s) for id, s in questionnaire.scenes.items()}
        self._known = frozenset(_LONG).union(*self._facets.values())
        roles.allow_only(sorted(self._known))

    def rows(self, path: Path, remark: Callable[[str], None]) -> Iterator[Row]:
        return read_rows(path, Layout(self._is_header, _NEEDS, remark, self._roles, self._known))

    def _is_header(self, headings: Sequence[str]) -> bool:
        return "text" in map(self._roles.of, headings) and len(headings) > 1

    def archive(self, rows: Iterable[Row]) -> Archive:
        archive = Archive()
        ignored: dict[str, None] = {}
        misplaced: Counter[str] = Counter()
        joinable: dict[tuple[str, str], _Joinable] = {}
        for row in rows:
            try:
                cells = self._roles.cells(row, self._known)
                ignored |= dict.fromkeys(cells.keys() - self._known)
                sample = self._sample(row, cells)
            except BadRow as fault:
                archive.faults.add(row, fault)
                if isinstance(fault, names.UnknownLabel):
                    archive.unknown_labels.update(fault.labels)
                continue
            misplaced.update(self._of_other_scenes(sample.scene, cells))
            if not sample.labels:
                archive.unlabelled += 1
            elif len(sample.labels) == 1 and cells.get("category"):
                joinable.setdefault((sample.scene, sample.text), _Joinable()).add(archive, sample)
            else:
                archive.samples.append(sample)
        archive.remarks = list(map(self._ignored, sorted(ignored)))
        for column, count in misplaced.items():
            archive.remarks.append(
                f"Rows whose scene has no '{column}', which I ignored: {count:,}."
            )
        return archive

    def _sample(self, row: Row, cells: dict[str, str]) -> Sample:
        if row.nested and "text" not in cells:
            raise row.lack_of_text("Give each answer a line, with its text and labels.")
        if "scene" not in cells and len(self._facets) > 1:
            raise BadRow('It names no scene. If a column does, add --column "scene=HEADING".')
        scene = names.scene_of(self._questionnaire, cells.get("scene", ""))
        text = names.checked_text(cells.get("text", ""))
        facets = self._facets[scene.id]
        given = [
            *((name, cell) for name, cell in cells.items() if name in facets),
            *row.labels.items(),
            *((name if plain_name(name) in facets else "", x) for name, x in row.choices),
            (cells.get("facet", ""), cells.get("category", "")),
        ]
        labels = _labels(scene, given)
        if labels and not text:
            raise BadRow("It has labels but no text.")
        return Sample(scene.id, text, labels)

    def _of_other_scenes(self, scene: str, cells: dict[str, str]) -> list[str]:
        filled = (name for name, cell in cells.items() if cell and name in self._known)
        return [name for name in filled if name not in _LONG and name not in self._facets[scene]]

    def _ignored(self, column: str) -> str:
        near = get_close_matches(column[:80], self._known, n=1, cutoff=0.75)
        return f"Ignored the column '{column}'." + "".join(f" Did you mean '{x}'?" for x in near)

    def is_plain(self, rows: Sequence[Row]) -> bool:
        """Whether this is a table of text and label, with nothing to do with the questionnaire."""
        columns = {self._roles.of(heading) for row in rows for heading in row.cells}
        labelled = "category" in columns or any(row.choices for row in rows)
        return labelled and "scene" not in columns

    def plain_archives(self, tables: Iterable[Iterable[Row]]) -> list[Archive]:
        """Texts may be empty, and of any length. A label has one spelling throughout."""
        archives = [self._plain_archive(rows) for rows in tables]
        labels = {sample.labels[_PLAIN] for archive in archives for sample in archive.samples}
        shortest: dict[str, str] = {}
        spelling = {}
        for label in sorted(labels, key=lambda label: (len(label), label)):
            key = _IDLE_MARKS.sub(" ", normalize("NFKC", label)).strip() or label
            spelling[label] = shortest.setdefault(key, label)
            if spelling[label] != label:
                archives[0].remarks.append(f"Read the label '{label}' as '{spelling[label]}'.")
        for archive in archives:
            archive.samples = [
                replace(sample, labels={_PLAIN: spelling[sample.labels[_PLAIN]]})
                for sample in archive.samples
            ]
        return archives

    def _plain_archive(self, rows: Iterable[Row]) -> Archive:
        archive = Archive()
        for row in rows:
            try:
                cells = self._roles.cells(row, _LONG)
                labels = {cells.get("category", ""), *(choice for _, choice in row.choices)} - {""}
                if len(labels) != 1:
                    raise BadRow("It has several labels." if labels else "It has no label.")
                label = labels.pop().casefold()
                archive.samples.append(Sample("text", cells.get("text", ""), {_PLAIN: label}))
            except BadRow as fault:
                archive.faults.add(row, fault)
        return archive


class _Joinable:
    """The long form gives an answer one row for each facet. A facet that repeats starts another."""

    __slots__ = ("_answers", "_seen")

    def __init__(self) -> None:
        self._answers: list[dict[str, str]] = []
        self._seen: dict[str, int] = {}

    def add(self, archive: Archive, sample: Sample) -> None:
        (facet,) = labels = dict(sample.labels)
        position = self._seen[facet] = self._seen.get(facet, -1) + 1
        if position < len(self._answers):
            self._answers[position].update(labels)
        else:
            self._answers.append(labels)
            archive.samples.append(Sample(sample.scene, sample.text, labels))


def _labels(scene: Scene, given: list[tuple[str, str]]) -> dict[str, str]:
    labels: dict[str, str] = {}
    for name, cell in given:
        for facet, label in names.labels_in(scene, name, cell) if cell else ():
            if labels.setdefault(facet, label) != label:
                raise BadRow(f"It gives {facet} two labels: {labels[facet]} and {label}.")
    return labels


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
