"""Matches what people type in a table to the questionnaire's scenes, facets and categories."""

import re
from collections.abc import Iterable

from bot.tables.rows import BadRow, plain_name
from classifier.errors import suggestion
from classifier.games.questionnaire import UNSTATED, Facet, Questionnaire, Scene
from classifier.splitting import MAX_CHARACTERS

_SHOWN = 40
_BETWEEN_LABELS = re.compile(r"[#,;|\n]")


class UnknownLabel(BadRow):
    def __init__(self, labels: list[str], within: str, valid: Iterable[str]) -> None:
        self.labels = [label[:_SHOWN] for label in labels]
        super().__init__(_no_such("category", labels[0], f" in {within}", valid))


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
    for scene in scenes.values():
        if scene.prompt and plain_name(scene.prompt) == plain_name(name):
            return scene
    raise BadRow(_no_such("scene", name, "", scenes))


def facet_names(scene: Scene) -> dict[str, Facet]:
    """Each facet by its id or title, with or without the scene's in front."""
    return {
        plain_name(f"{prefix} {name}"): facet
        for facet in scene.facets.values()
        for name in (facet.title, facet.id)
        for prefix in ("", scene.title, scene.id)
    }


def labels_in(scene: Scene, facet_name: str, cell: str) -> list[tuple[str, str]]:
    """Facets and their labels. With no facet named, a cell may hold several: "dark, tall"."""
    if facet_name:
        facet = _facet_of(scene, facet_name)
        if label := _label(facet, cell):
            return [(facet.id, label)]
        raise UnknownLabel([cell], f"{scene.id}.{facet.id}", facet.labels)
    parts = [cell] if _meanings(scene, cell) else _BETWEEN_LABELS.split(cell)
    meanings = {part.strip(): _meanings(scene, part) for part in parts if part.strip()}
    if unknown := [part for part, found in meanings.items() if not found]:
        valid = (category for facet in scene.facets.values() for category in facet.categories)
        raise UnknownLabel(unknown, scene.id, dict.fromkeys(valid))
    for part, found in meanings.items():
        if len(found) > 1:
            raise BadRow(f"It names no facet, and several in {scene.id} have '{part[:_SHOWN]}'.")
    return [found[0] for found in meanings.values()]


def _facet_of(scene: Scene, name: str) -> Facet:
    if facet := scene.facets.get(name) or facet_names(scene).get(plain_name(name)):
        return facet
    raise BadRow(_no_such("facet", name, f" in {scene.id}", scene.facets))


def _meanings(scene: Scene, name: str) -> list[tuple[str, str]]:
    """A label may stand alone, or follow its facet, as in "light: dark"."""
    name = plain_name(name)
    if alone := [(f.id, label) for f in scene.facets.values() if (label := _label(f, name))]:
        return alone
    for prefix, facet in facet_names(scene).items():
        if name.startswith(f"{prefix} ") and (label := _label(facet, name.removeprefix(prefix))):
            return [(facet.id, label)]
    return []


def _label(facet: Facet, name: str) -> str | None:
    if name in facet.labels:
        return name
    ids = {plain_name(id): c.id for c in facet.categories.values() for id in (*c.was, c.id)}
    return (ids | {UNSTATED: UNSTATED}).get(plain_name(name))


def _no_such(kind: str, name: str, within: str, valid: Iterable[str]) -> str:
    fault = f"There is no {kind} '{name[:_SHOWN]}'{within}." if name else f"It names no {kind}."
    return f"{fault} {suggestion(name, valid)}"
