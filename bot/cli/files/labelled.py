"""Labelled answers and taught words: a table's names, matched to the questionnaire's."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches

from bot.cli.files.formats import KEEP_AS_IS, Row, as_csv
from bot.cli.files.table import Table, Wanted, plain_name
from bot.cli.output import json_line
from classifier.errors import BearTestError, suggestion
from classifier.games.questionnaire import UNSTATED, Category, Facet, Questionnaire, Scene
from classifier.games.samples import Sample, TaughtCue
from classifier.reading.teaching import cue_phrase
from classifier.splitting import MAX_CHARACTERS
from classifier.text_files import mend
from classifier.words import normalize

CUE_COLUMNS = ("scene", "facet", "category", "phrase")
_COLUMNS = ("scene", "text", "facet", "category")
_NEEDS = (
    "the columns scene, text, facet and category, or scene, text and one for each facet. "
    'To name one yourself, add --column "text=HEADING"'
)
_PLAIN_FACET = "label"
# Other marks tell labels apart, as in "C" and "C++", or "1" and "-1".
_IDLE_MARKS = re.compile(r"(?<=\w)[\s_./-]+(?=\w)|[\s.,;:!?'\"“”]+")
_LONGEST_SHOWN = 40


class Archive:
    def __init__(self, samples: Iterable[Sample] = ()) -> None:
        self.samples = list(samples)
        self.unknown_labels: Counter[str] = Counter()
        self.unlabelled = 0
        self.bad_rows = 0
        self._parts_seen: Counter[tuple[str, ...]] = Counter()
        self._joined: dict[tuple[str, str, int], dict[str, str]] = {}

    def add(self, scene: str, text: str, labels: dict[str, str], is_part: bool) -> None:
        """An answer may come in parts, a row for each facet. A repeated facet starts another."""
        if not labels:
            self.unlabelled += 1
            return
        if not text:
            raise BearTestError("It has labels but no text.")
        if is_part:
            self._parts_seen[scene, text, *labels] += 1
            answer = (scene, text, self._parts_seen[scene, text, *labels])
            if answer in self._joined:
                self._joined[answer].update(labels)
                return
            self._joined[answer] = labels
        self.samples.append(Sample(scene, text, labels))


class _UnknownLabel(BearTestError):
    def __init__(self, labels: list[str], within: str, valid: Iterable[str]) -> None:
        self.labels = [label[:_LONGEST_SHOWN] for label in labels]
        super().__init__(_no_such("category", labels[0], f" in {within}", valid))


def labelled_rows(questionnaire: Questionnaire, table: Table) -> Iterator[Row]:
    def fits(headings: Sequence[str]) -> bool:
        return "text" in map(table.role, headings) and len(headings) > 1

    roles = _roles(questionnaire)
    table.check_given_roles(sorted(roles))
    return table.rows(Wanted(_NEEDS, roles, fits))


def _roles(questionnaire: Questionnaire) -> set[str]:
    return set(_COLUMNS).union(*map(_facet_names, questionnaire.scenes.values()))


def read_archive(questionnaire: Questionnaire, table: Table, rows: Iterable[Row]) -> Archive:
    archive, roles = Archive(), _roles(questionnaire)
    facets = {id: _facet_names(scene) for id, scene in questionnaire.scenes.items()}
    columns: set[str] = set()
    misplaced: Counter[str] = Counter()
    for row in rows:
        with table.checking(row):
            cells = table.cells_by_role(row, roles)
            columns.update(cells)
            scene = _scene_of(questionnaire, row, cells)
            try:
                labels = _labels_of(row, cells, scene, facets[scene.id])
            except _UnknownLabel as fault:
                archive.unknown_labels.update(fault.labels)
                raise
            is_part = len(labels) == 1 and bool(cells.get("category"))
            archive.add(scene.id, checked_text(cells.get("text", "")), labels, is_part)
            filled = {role for role, cell in cells.items() if cell and role in roles}
            misplaced.update(sorted(filled.difference(_COLUMNS, facets[scene.id])))
    for column in sorted(columns - roles):
        near = get_close_matches(column[:80], roles, n=1, cutoff=0.75)
        hint = f" Did you mean '{near[0]}'?" if near else ""
        table.remark(f"Ignored the column '{column}'.{hint}")
    for column, count in misplaced.items():
        table.remark(f"Rows whose scene has no '{column}', which I ignored: {count:,}.")
    archive.bad_rows = table.bad_rows
    return archive


def _scene_of(questionnaire: Questionnaire, row: Row, cells: dict[str, str]) -> Scene:
    if row.nested and "text" not in cells:
        raise row.lacks_text("Give each answer a line, with its text and labels.")
    if "scene" not in cells and len(questionnaire.scenes) > 1:
        raise BearTestError('It names no scene. If a column does, add --column "scene=HEADING".')
    return scene_named(questionnaire, cells.get("scene", ""))


def _labels_of(
    row: Row, cells: dict[str, str], scene: Scene, facets: dict[str, Facet]
) -> dict[str, str]:
    given = [
        *((name, cell) for name, cell in cells.items() if name in facets),
        *row.labels.items(),
        *((name if plain_name(name) in facets else "", cell) for name, cell in row.choices),
        (cells.get("facet", ""), cells.get("category", "")),
    ]
    labels: dict[str, str] = {}
    for name, cell in given:
        for facet, label in _labels_in(scene, name, cell) if cell else ():
            if labels.setdefault(facet, label) != label:
                raise BearTestError(f"It gives {facet} two labels: {labels[facet]} and {label}.")
    return labels


def read_cues(questionnaire: Questionnaire, table: Table) -> list[TaughtCue]:
    needs = f"the columns {', '.join(CUE_COLUMNS)}"
    wanted = Wanted(needs, CUE_COLUMNS, lambda headings: "phrase" in map(table.role, headings))
    cues = []
    for row in table.rows(wanted):
        with table.checking(row):
            cells = dict.fromkeys(CUE_COLUMNS, "") | table.cells_by_role(row, CUE_COLUMNS)
            scene = scene_named(questionnaire, cells["scene"])
            labels = _labels_in(scene, cells["facet"], cells["category"])
            if len(labels) != 1 or labels[0][1] == UNSTATED:
                raise BearTestError("A cue points to one category, and 'unstated' is none.")
            cues.append(TaughtCue(scene.id, *labels[0], cue_phrase(cells["phrase"])))
    return cues


def is_plain(table: Table, rows: Sequence[Row]) -> bool:
    """Whether this is a table of text and label, with nothing to do with the questionnaire."""
    roles = {table.role(heading) for row in rows for heading in row.cells}
    return "scene" not in roles and ("category" in roles or any(row.choices for row in rows))


def read_plain(tables: dict[Table, list[Row]]) -> list[Archive]:
    """Texts may be empty, and of any length. A label has one spelling in all the tables."""
    read = [list(_texts_and_labels(table, rows)) for table, rows in tables.items()]
    labels = {label for pairs in read for _, label in pairs}
    shortest: dict[str, str] = {}
    spelling = {}
    for label in sorted(labels, key=lambda label: (len(label), label)):
        key = _IDLE_MARKS.sub(" ", normalize("NFKC", label)).strip() or label
        spelling[label] = shortest.setdefault(key, label)
        if spelling[label] != label:
            next(iter(tables)).remark(f"Read the label '{label}' as '{spelling[label]}'.")
    return [
        Archive(Sample("text", text, {_PLAIN_FACET: spelling[label]}) for text, label in pairs)
        for pairs in read
    ]


def _texts_and_labels(table: Table, rows: list[Row]) -> Iterator[tuple[str, str]]:
    for row in rows:
        with table.checking(row):
            cells = table.cells_by_role(row, _COLUMNS)
            labels = {cells.get("category", ""), *(choice for _, choice in row.choices)} - {""}
            if len(labels) != 1:
                raise BearTestError("It has several labels." if labels else "It has no label.")
            yield cells.get("text", ""), labels.pop().casefold()


def plain_questionnaire(samples: Iterable[Sample]) -> Questionnaire:
    labels = sorted({sample.labels[_PLAIN_FACET] for sample in samples} - {UNSTATED})
    if not labels:
        raise BearTestError("The table has no labels to learn.")
    facet = Facet(_PLAIN_FACET, "Label", {label: Category(label) for label in labels})
    return Questionnaire("Plain table", {"text": Scene("text", "Text", {_PLAIN_FACET: facet})})


def to_json_lines(samples: Iterable[Sample]) -> str:
    return "".join(
        json_line(
            {"scene": sample.scene, "text": sample.text, "labels": sample.labels}
            | ({KEEP_AS_IS: True} if _looks_garbled(sample) else {})
        )
        for sample in samples
    )


def to_csv(questionnaire: Questionnaire, samples: Iterable[Sample]) -> str:
    """One row for each answer. The scene in each heading keeps it clear of `text` and the like."""
    rows = [
        {"scene": sample.scene, "text": sample.text}
        | {f"{sample.scene}.{facet}": label for facet, label in sample.labels.items()}
        | ({KEEP_AS_IS: "true"} if _looks_garbled(sample) else {})
        for sample in samples
    ]
    header = ["scene", "text", *facet_columns(questionnaire)]
    if any(KEEP_AS_IS in row for row in rows):
        header.append(KEEP_AS_IS)
    return as_csv(header, ([row.get(heading, "") for heading in header] for row in rows))


def facet_columns(questionnaire: Questionnaire) -> list[str]:
    return [f"{id}.{facet}" for id, scene in questionnaire.scenes.items() for facet in scene.facets]


def _looks_garbled(sample: Sample) -> bool:
    return mend(sample.text) != sample.text


def checked_text(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise BearTestError(f"The text is over the limit of {MAX_CHARACTERS:,} characters.")
    return text


def scene_named(questionnaire: Questionnaire, name: str) -> Scene:
    """The scene with this id, title, synonym or prompt."""
    scenes = questionnaire.scenes
    if not name and len(scenes) == 1:
        return next(iter(scenes.values()))
    if scene := questionnaire.scene_named(name) or questionnaire.scene_named(plain_name(name)):
        return scene
    for scene in scenes.values():
        if scene.prompt and plain_name(scene.prompt) == plain_name(name):
            return scene
    raise BearTestError(_no_such("scene", name, "", scenes))


def _facet_names(scene: Scene) -> dict[str, Facet]:
    """Each facet by its id or title, with or without the scene's in front."""
    return {
        plain_name(f"{prefix} {name}"): facet
        for facet in scene.facets.values()
        for name in (facet.title, facet.id)
        for prefix in ("", scene.title, scene.id)
    }


def _labels_in(scene: Scene, facet_name: str, cell: str) -> list[tuple[str, str]]:
    """Facets and their labels. With no facet named, a cell may hold several: "dark, tall"."""
    if facet_name:
        facet = scene.facets.get(facet_name) or _facet_names(scene).get(plain_name(facet_name))
        if not facet:
            raise BearTestError(_no_such("facet", facet_name, f" in {scene.id}", scene.facets))
        if label := _label(facet, cell):
            return [(facet.id, label)]
        raise _UnknownLabel([cell], f"{scene.id}.{facet.id}", facet.labels)
    parts = [cell] if _meanings(scene, cell) else re.split(r"[#,;|\n]", cell)
    meanings = {part.strip(): _meanings(scene, part) for part in parts if part.strip()}
    if unknown := [part for part, found in meanings.items() if not found]:
        valid = (category for facet in scene.facets.values() for category in facet.categories)
        raise _UnknownLabel(unknown, scene.id, dict.fromkeys(valid))
    for part, found in meanings.items():
        if len(found) > 1:
            shown = part[:_LONGEST_SHOWN]
            raise BearTestError(f"It names no facet, and several in {scene.id} have '{shown}'.")
    return [found[0] for found in meanings.values()]


def _meanings(scene: Scene, name: str) -> list[tuple[str, str]]:
    """A label may stand alone, or follow its facet, as in "light: dark"."""
    name = plain_name(name)
    if alone := [(f.id, label) for f in scene.facets.values() if (label := _label(f, name))]:
        return alone
    for prefix, facet in _facet_names(scene).items():
        if name.startswith(f"{prefix} ") and (label := _label(facet, name.removeprefix(prefix))):
            return [(facet.id, label)]
    return []


def _label(facet: Facet, name: str) -> str | None:
    if name in facet.labels:
        return name
    ids = {plain_name(id): c.id for c in facet.categories.values() for id in (*c.was, c.id)}
    return (ids | {UNSTATED: UNSTATED}).get(plain_name(name))


def _no_such(kind: str, name: str, within: str, valid: Iterable[str]) -> str:
    if not name:
        return f"It names no {kind}. {suggestion(name, valid)}"
    return f"There is no {kind} '{name[:_LONGEST_SHOWN]}'{within}. {suggestion(name, valid)}"
