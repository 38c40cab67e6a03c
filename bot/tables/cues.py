"""Taught cues in a file."""

from collections.abc import Callable
from pathlib import Path

from bot.tables import names
from bot.tables.rows import Layout, Row, plain_name, read_rows
from bot.voting import cue_phrase
from classifier.errors import BearTestError
from classifier.questionnaire import UNSTATED, Questionnaire
from classifier.samples import TaughtCue

COLUMNS = ["scene", "facet", "category", "phrase"]
_NEEDS = f"the columns {', '.join(COLUMNS)}"


def read_cues(
    questionnaire: Questionnaire, path: Path, remark: Callable[[str], None]
) -> tuple[list[TaughtCue], list[str]]:
    """The cues, and what is wrong with each bad row."""
    cues, faults = [], []
    for row in read_rows(
        path, Layout(lambda row: "phrase" in map(plain_name, row), _NEEDS, remark)
    ):
        try:
            cues.append(_cue(questionnaire, row))
        except BearTestError as fault:
            faults.append(f"{row.place}: {fault}")
    return cues, faults


def _cue(questionnaire: Questionnaire, row: Row) -> TaughtCue:
    cells = dict.fromkeys(COLUMNS, "") | names.named_cells(row)
    scene = names.scene_of(questionnaire, cells["scene"])
    facet = names.facet_of(scene, cells["facet"], cells["category"])
    category = names.label_of(scene, facet, cells["category"])
    if category == UNSTATED:
        raise names.BadRow("A cue points to a category, and 'unstated' is none.")
    return TaughtCue(scene.id, facet.id, category, cue_phrase(cells["phrase"]))
