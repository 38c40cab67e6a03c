"""Matches what people type in a table to the questionnaire's scenes, facets and categories."""

from collections.abc import Mapping

from bot.tables.rows import Row, plain_name
from classifier.errors import BearTestError, suggestion
from classifier.questionnaire import UNSTATED, Facet, Questionnaire, Scene
from classifier.splitting import MAX_CHARACTERS

_SYNONYMS = {"answer": "text", "label": "category"}
_SHOWN = 40


class BadRow(BearTestError):
    pass


def column_name(heading: str) -> str:
    name = plain_name(heading)
    return _SYNONYMS.get(name, name)


def named_cells(row: Row) -> dict[str, str]:
    if row.fault:
        raise BadRow(row.fault)
    cells: dict[str, str] = {}
    for heading, cell in row.cells.items():
        if cells.setdefault(column_name(heading), cell) != cell:
            raise BadRow(f"Two columns give its {column_name(heading)}. Rename '{heading}'.")
    return cells


def checked_text(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise BadRow(f"The text is over the limit of {MAX_CHARACTERS:,} characters.")
    return text


def scene_of(questionnaire: Questionnaire, name: str) -> Scene:
    scenes = questionnaire.scenes
    if not name and len(scenes) == 1:
        return next(iter(scenes.values()))
    if scene := questionnaire.scene_named(name) or questionnaire.scene_named(plain_name(name)):
        return scene
    raise _unknown("scene", name, "", scenes)


def facet_names(scene: Scene) -> dict[str, Facet]:
    """Each facet by its id or title, with or without the scene's in front."""
    return {
        plain_name(f"{prefix} {name}"): facet
        for facet in scene.facets.values()
        for name in (facet.title, facet.id)
        for prefix in ("", scene.title, scene.id)
    }


def facet_of(scene: Scene, name: str, category: str = "") -> Facet:
    """A facet that is left out is the one that has the category."""
    if name in scene.facets:
        return scene.facets[name]
    if facet := facet_names(scene).get(plain_name(name)):
        return facet
    having = [f for f in scene.facets.values() if _label(f, category) or len(scene.facets) == 1]
    if not name and len(having) == 1:
        return having[0]
    raise _unknown("facet", name, f" in {scene.id}", scene.facets)


def label_of(scene: Scene, facet: Facet, name: str) -> str:
    if label := _label(facet, name):
        return label
    raise _unknown("category", name, f" in {scene.id}.{facet.id}", dict.fromkeys(facet.labels))


def _label(facet: Facet, name: str) -> str | None:
    if name in facet.labels:
        return name
    ids = {plain_name(id): c.id for c in facet.categories.values() for id in (*c.was, c.id)}
    return (ids | {UNSTATED: UNSTATED}).get(plain_name(name))


def _unknown(kind: str, name: str, within: str, valid: Mapping[str, object]) -> BadRow:
    fault = f"There is no {kind} '{name[:_SHOWN]}'{within}." if name else f"It names no {kind}."
    return BadRow(f"{fault} {suggestion(name, valid)}")
