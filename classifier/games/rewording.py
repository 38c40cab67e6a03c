"""The sentences of a scene that can be changed while the bot runs, and changing them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from classifier.errors import BearTestError
from classifier.games.loading import MAX_PROSE
from classifier.games.questionnaire import Questionnaire, Scene, Wordings
from classifier.text_files import read_text

OPENING, MORE_DETAIL = "opening", "more_detail"

Changes = Mapping[str, Wordings]
"""By place in one scene. A place is one of the two above, or a category such as "light.dark"."""


def wordings_in(scene: Scene) -> dict[str, Wordings]:
    """By place."""
    sentences = {
        f"{facet.id}.{category.id}": category.sentence
        for facet in scene.facets.values()
        for category in facet.categories.values()
    }
    return {OPENING: scene.opening, MORE_DETAIL: scene.more_detail, **sentences}


def current_place(scene: Scene, place: str) -> str | None:
    """What it is called after any rename, or None if it has been retired."""
    facet, _, category = place.partition(".")
    if facet in scene.facets and category:
        place = f"{facet}.{scene.facets[facet].current_id(category)}"
    return place if place in wordings_in(scene) else None


def reworded(scene: Scene, changes: Changes) -> Scene:
    wordings = wordings_in(scene) | dict(changes)
    facets = {}
    for facet in scene.facets.values():
        categories = {
            id: replace(category, sentence=wordings[f"{facet.id}.{id}"])
            for id, category in facet.categories.items()
        }
        facets[facet.id] = replace(facet, categories=categories)
    return replace(
        scene, opening=wordings[OPENING], more_detail=wordings[MORE_DETAIL], facets=facets
    )


def wordings_typed(text: str) -> Wordings:
    """One to a line. They keep to a file's limits, so that they can be written out as one."""
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    if not lines:
        raise BearTestError("Write at least one sentence.")
    for line in lines:
        if len(line) > MAX_PROSE:
            raise BearTestError(
                f"The line that begins “{line[:20]}” has {len(line):,} characters, "
                f"and the limit is {MAX_PROSE}."
            )
    return Wordings(dict.fromkeys(lines))


def words_as_toml(questionnaire: Questionnaire, changes: Mapping[str, Changes]) -> str:
    """The game's words file, with its comments and layout. `changes` are by scene."""
    # Imported on use, to keep every command's start quick.
    import tomlkit

    assert questionnaire.words_file, "Every game on offer was loaded from a file."
    document: Any = tomlkit.parse(read_text(questionnaire.words_file))
    for scene, by_place in changes.items():
        for place, wordings in by_place.items():
            table, key = document["scenes"][scene], place
            if place not in (OPENING, MORE_DETAIL):
                facet, category = place.split(".")
                table, key = table["facets"][facet]["categories"][category], "sentence"
            lines = tomlkit.array()
            lines.extend(wordings)
            table[key] = lines.multiline(True)
    return tomlkit.dumps(document)
