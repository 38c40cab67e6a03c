"""Taught cues in a file."""

from collections.abc import Callable
from pathlib import Path

from bot.tables import names
from bot.tables.files import read_rows
from bot.tables.rows import BadRow, Faults, Layout, Roles, Row, plain_name
from classifier.errors import BearTestError
from classifier.games.questionnaire import UNSTATED, Questionnaire
from classifier.games.samples import TaughtCue
from classifier.reading.teaching import cue_phrase

COLUMNS = ["scene", "facet", "category", "phrase"]
_NEEDS = f"the columns {', '.join(COLUMNS)}"


def read_cues(
    questionnaire: Questionnaire, path: Path, remark: Callable[[str], None]
) -> tuple[list[TaughtCue], Faults]:
    layout = Layout(
        lambda header: "phrase" in map(plain_name, header), _NEEDS, remark, known=frozenset(COLUMNS)
    )
    cues, faults = [], Faults()
    for row in read_rows(path, layout):
        try:
            cues.append(_cue(questionnaire, row))
        except BearTestError as fault:
            faults.add(row, fault)
    return cues, faults


def _cue(questionnaire: Questionnaire, row: Row) -> TaughtCue:
    cells = dict.fromkeys(COLUMNS, "") | Roles().cells(row, COLUMNS)
    scene = names.scene_of(questionnaire, cells["scene"])
    labels = names.labels_in(scene, cells["facet"], cells["category"])
    if len(labels) != 1:
        raise BadRow("A cue points to one category.")
    facet, category = labels[0]
    if category == UNSTATED:
        raise BadRow("A cue points to a category, and 'unstated' is none.")
    return TaughtCue(scene.id, facet, category, cue_phrase(cells["phrase"]))
