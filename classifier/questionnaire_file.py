"""Reads a questionnaire from TOML, and names the place of any mistake."""

import re
import tomllib
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from classifier.emoji import CONFIRM_EMOJI, UNSTATED_EMOJI, plain_name
from classifier.errors import BearTestError, suggestion
from classifier.questionnaire import UNSTATED, Category, Facet, Questionnaire, Scene
from classifier.text_files import read_text

DATA = Path(__file__).with_name("data")
BUILT_IN = DATA / "bear-test.toml"

# Slack allows a message 50 blocks, a form 100 and a menu 100 options.
MAX_SCENES = 12
MAX_FACETS = 6
MAX_CATEGORIES = 90
MAX_TITLE = 40
MAX_PROSE = 300

_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
_EMOJI = re.compile(r"[a-z0-9_+'-]+")
_Part = TypeVar("_Part", Questionnaire, Scene, Facet, Category)


class _Mistake(Exception):
    def __init__(self, place: str, problem: str) -> None:
        super().__init__(f"[{place}] {problem}" if place else problem)


def load_questionnaire(path: Path | None = None) -> Questionnaire:
    """The questionnaire in this file, or the built-in Bear Test."""
    source = path or BUILT_IN
    try:
        table = tomllib.loads(read_text(source))
        for part in sorted(DATA.glob("parts/*.toml")) if source == BUILT_IN else ():
            _merge(table, tomllib.loads(read_text(part)))
        questionnaire = _questionnaire(table, source.parent)
        # The tests check the built-in file, which spares every command the emoji table.
        return _with_plain_emoji(questionnaire) if path else questionnaire
    except (tomllib.TOMLDecodeError, _Mistake) as mistake:
        raise BearTestError(f"{source}: {mistake}") from None


def _merge(table: dict[str, Any], part: dict[str, Any]) -> None:
    for key, value in part.items():
        if isinstance(value, dict):
            _merge(table[key], value)
        else:
            table[key] = value


def _picture_folder(table: dict[str, Any], folder: Path) -> Path | None:
    name = str(table.pop("pictures", ""))
    if name == "builtin":
        return DATA / "pictures"
    if name and not (folder / name).is_dir():
        raise _Mistake("", f"'pictures' names {name}, which is not a folder in {folder}.")
    return folder / name if name else None


def _questionnaire(table: dict[str, Any], folder: Path) -> Questionnaire:
    starter = _files(table, "starter", folder, built_in="starter/*.jsonl")
    other_talk = _files(table, "other_talk", folder, built_in="other-talk.txt")
    scenes = {child[0]: _scene(*child) for child in _children(table, "scenes", "", MAX_SCENES)}
    given = {
        "scenes": scenes,
        "starter_files": starter,
        "other_talk_files": other_talk,
        "picture_folder": _picture_folder(table, folder),
    }
    questionnaire = _build(Questionnaire, table, "", given, ["title"])
    for path in ((s.id, f.id, c.id) for s, f, c in questionnaire.categories()):
        if questionnaire.is_retired(*path):
            raise _Mistake("", f"{'.'.join(path)} is retired, but still in the file. Delete it.")
    return questionnaire


def _files(table: dict[str, Any], key: str, folder: Path, built_in: str) -> tuple[Path, ...]:
    name = str(table.pop(key, ""))
    if name == "builtin":
        return tuple(sorted(DATA.glob(built_in)))
    if name and not (folder / name).is_file():
        raise _Mistake("", f"'{key}' names {name}, which is not a file in {folder}.")
    return (folder / name,) if name else ()


def _scene(id: str, table: dict[str, Any], place: str) -> Scene:
    children = _children(table, "facets", place, MAX_FACETS)
    facets = {child[0]: _facet(*child) for child in children}
    return _build(
        Scene, {"title": id.title(), **table}, place, {"id": id, "facets": facets}, ["prompt"]
    )


def _facet(id: str, table: dict[str, Any], place: str) -> Facet:
    categories: dict[str, Category] = {}
    children = _children(table, "categories", place, MAX_CATEGORIES)
    taken = {UNSTATED, *(child[0] for child in children)}
    for name, body, where in children:
        if name == UNSTATED:
            raise _Mistake(where, "Every facet has 'unstated' already. Choose another id.")
        categories[name] = _build(Category, body, where, {"id": name}, ["emoji", "sentence"])
        if clash := taken.intersection(categories[name].was):
            raise _Mistake(where, f"'was' lists '{min(clash)}', which this facet still uses.")
        taken.update(categories[name].was)
    given = {"id": id, "categories": categories}
    return _build(Facet, {"title": id.title(), **table}, place, given, [])


def _children(
    table: dict[str, Any], key: str, place: str, most: int
) -> list[tuple[str, dict[str, Any], str]]:
    prefix = f"{place}.{key}".lstrip(".")
    children = table.pop(key, None)
    if not isinstance(children, dict) or not children:
        raise _Mistake(place, f"No {key} here. Add a table such as [{prefix}.example].")
    if len(children) > most:
        raise _Mistake(place, f"There are {len(children)} {key}, and Slack has room for {most}.")
    for id, body in children.items():
        if not _ID.fullmatch(id):
            raise _Mistake(f"{prefix}.{id}", "An id is up to 40 of a-z, 0-9, '_' and '-'.")
        if not isinstance(body, dict):
            raise _Mistake(f"{prefix}.{id}", "This must be a table.")
    return [(id, body, f"{prefix}.{id}") for id, body in children.items()]


def _build(
    part: type[_Part], table: dict[str, Any], place: str, given: dict[str, Any], required: list[str]
) -> _Part:
    types = {f.name: f.type for f in fields(part) if f.name not in given}
    values: dict[str, Any] = {}
    for key, value in table.items():
        if key not in types:
            raise _Mistake(place, f"Unknown key '{key}'. {suggestion(key, types)}")
        try:
            values[key] = msgspec.convert(value, types[key])
        except msgspec.ValidationError as error:
            raise _Mistake(place, f"'{key}': {error}.") from None
        longest = MAX_TITLE if key == "title" else MAX_PROSE
        if isinstance(value, str) and len(value) > longest:
            raise _Mistake(place, f"'{key}' is over {longest} characters. Shorten it.")
    for key in {*required, *values} & {*required, "title"}:
        if not values.get(key, "").strip():
            raise _Mistake(place, f"'{key}' is missing or empty.")
    return part(**values, **given)


def _with_plain_emoji(questionnaire: Questionnaire) -> Questionnaire:
    users = {CONFIRM_EMOJI: "confirming a reading", UNSTATED_EMOJI: "'unstated' on review cards"}

    def plain(category: Category, place: str) -> Category:
        name = plain_name(category.emoji)
        if not _EMOJI.fullmatch(name):
            raise _Mistake(place, "'emoji' takes Slack's name for it, such as \"seedling\".")
        if name in users:
            raise _Mistake(place, f":{name}: is already used for {users[name]}. Choose another.")
        users[name] = place
        return replace(category, emoji=name)

    def of_facet(facet: Facet, place: str) -> Facet:
        categories = facet.categories.items()
        return replace(
            facet, categories={id: plain(c, f"{place}.categories.{id}") for id, c in categories}
        )

    def of_scene(scene: Scene) -> Scene:
        facets = scene.facets.items()
        return replace(
            scene, facets={id: of_facet(f, f"scenes.{scene.id}.facets.{id}") for id, f in facets}
        )

    scenes = {id: of_scene(scene) for id, scene in questionnaire.scenes.items()}
    return replace(questionnaire, scenes=scenes)
