"""Reads a questionnaire from TOML, and names the place of any mistake."""

import re
import tomllib
from dataclasses import fields, replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from classifier.errors import BearTestError, suggestion
from classifier.games.emoji import CONFIRM_EMOJI, UNSTATED_EMOJI, primary_name
from classifier.games.files import (
    DATA,
    DEFAULT_GAME,
    GAMES,
    WORDS_FILE,
    Mistake,
    add_cues,
    id_of,
    part_named,
    words_file,
)
from classifier.games.questionnaire import (
    BLANK,
    BLANK_NAMES,
    MAX_OPTION,
    UNSTATED,
    Category,
    Facet,
    PlayerType,
    Questionnaire,
    Scene,
    Wordings,
)
from classifier.text_files import read_text

BUILT_IN = GAMES / DEFAULT_GAME / WORDS_FILE

# Slack allows a message 50 blocks, a form 100 and a menu 100 options.
MAX_SCENES = 12
MAX_FACETS = 6
MAX_CATEGORIES = 90
MAX_TYPES = 40
MAX_LINES = 3
# These keep a paragraph or a headline within a section's 3,000 characters.
MAX_PROSE = 300
_LONGEST = {
    "title": 40,
    "name": 40,
    "option": MAX_OPTION,
    "maybe": 60,
    "clue": 60,
    "trait": 60,
    "retold": 60,
    "summary": 100,
    "story": 600,
}

_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
_WHAT_AN_ID_IS = "An id is up to 40 of a-z, 0-9, '_' and '-'."
_EMOJI = re.compile(r"[a-z0-9_+'-]+")
_Part = TypeVar("_Part", Questionnaire, Scene, Facet, Category, PlayerType)


def load_questionnaire(path: Path | None = None) -> Questionnaire:
    """The questionnaire in this file or folder, a built-in one by its id, or the Bear Test."""
    path = words_file(path) if path else BUILT_IN
    if path.is_relative_to(GAMES):
        return _built_in(path)
    try:
        return _with_plain_emoji(_questionnaire(path))
    except Mistake as mistake:
        raise BearTestError(f"{path}: {mistake}") from None
    except OSError as error:
        raise BearTestError(f"{path}: cannot use {error.filename}: {error.strerror}.") from None


@cache
def _built_in(path: Path) -> Questionnaire:
    """The tests check its emoji, which spares every command the loading of their table."""
    return _questionnaire(path)


def _parse(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except ValueError as error:
        raise Mistake("", str(error)) from None
    except RecursionError:
        raise Mistake("", "Its lists or tables are nested too deeply.") from None


def _part(table: dict[str, Any], key: str, folder: Path) -> Path | None:
    """The file or folder that a key at the top names, if any."""
    name = _value(key, table.pop(key, ""), str, "")
    if not name:
        return None
    path = part_named(key, name, folder)
    if key == "pictures":
        kind, is_there = "folder", path.is_dir()
    else:
        # Starter answers can also be a folder of files.
        kind, is_there = "file", path.exists() if key == "starter" else path.is_file()
    if not is_there:
        raise Mistake("", f"'{key}' names {name}, which is not a {kind} in {folder}.")
    return path


def _take_in_the_cues(table: dict[str, Any], path: Path) -> None:
    """Built-in ones may name what a copy of the game has dropped."""
    try:
        strays = list(add_cues(table, _parse(path)))
    except Mistake as mistake:
        raise Mistake("", f"In {path.name}: {mistake}") from None
    if strays and not path.is_relative_to(DATA):
        raise Mistake(strays[0], f"{path.name} has this table, but the game does not.")


def _starter_files(path: Path | None) -> tuple[Path, ...]:
    if path and path.is_dir():
        if not (files := tuple(sorted(path.glob("*.jsonl")))):
            raise Mistake("", f"'starter' names {path.name}, which holds no .jsonl file.")
        return files
    return (path,) if path else ()


def _questionnaire(file: Path) -> Questionnaire:
    table, folder = {"id": id_of(file), **_parse(file)}, file.parent
    starter, other_talk = _part(table, "starter", folder), _part(table, "other_talk", folder)
    if cues := _part(table, "cues", folder):
        _take_in_the_cues(table, cues)
    scenes = {child[0]: _scene(*child) for child in _children(table, "scenes", "", MAX_SCENES)}
    types = _children(table, "types", "", MAX_TYPES) if "types" in table else []
    given = {
        "types": {},
        "scenes": scenes,
        "words_file": file,
        "starter_files": _starter_files(starter),
        "other_talk_files": (other_talk,) if other_talk else (),
        "picture_folder": _part(table, "pictures", folder),
    }
    questionnaire = _build(Questionnaire, table, "", given, ["title"])
    if not _ID.fullmatch(questionnaire.id):
        raise Mistake("", f"'id' is '{questionnaire.id}'. {_WHAT_AN_ID_IS}")
    for path in ((s.id, f.id, c.id) for s, f, c in questionnaire.categories()):
        if questionnaire.is_retired(*path):
            raise Mistake("", f"{'.'.join(path)} is retired, but still in the file. Delete it.")
    if questionnaire.scenes_for_type < 1:
        raise Mistake("", "'scenes_for_type' must be 1 or more.")
    possible = filter(None, [_player_type(questionnaire, *child) for child in types])
    return replace(questionnaire, types={kind.id: kind for kind in possible})


def _scene(id: str, table: dict[str, Any], place: str) -> Scene:
    children = _children(table, "facets", place, MAX_FACETS)
    facets = {child[0]: _facet(*child) for child in children}
    given = {"id": id, "facets": facets}
    scene = _build(Scene, {"title": id.title(), **table}, place, given, ["prompt"])
    if scene.sensitive and (scene.in_rounds or scene.riddle):
        raise Mistake(place, "A round cannot show a sensitive scene. Drop one of those keys.")
    return scene


def _facet(id: str, table: dict[str, Any], place: str) -> Facet:
    categories: dict[str, Category] = {}
    children = _children(table, "categories", place, MAX_CATEGORIES)
    taken = {UNSTATED, *(child[0] for child in children)}
    for name, body, where in children:
        if name == UNSTATED:
            raise Mistake(where, "Every facet has 'unstated' already. Choose another id.")
        categories[name] = _build(Category, body, where, {"id": name}, ["emoji", "sentence"])
        if clash := taken.intersection(categories[name].was):
            raise Mistake(where, f"'was' lists '{min(clash)}', which this facet still uses.")
        taken.update(categories[name].was)
    given = {"id": id, "categories": categories}
    return _build(Facet, {"title": id.title(), **table}, place, given, [])


def _player_type(
    questionnaire: Questionnaire, id: str, table: dict[str, Any], place: str
) -> PlayerType | None:
    """The type with its rules in today's ids, or None if all that it needs is retired."""
    lines = _lines(table.pop("lines", None), place)
    written = _build(PlayerType, table, place, {"id": id, "lines": lines}, ["name"])
    today = {
        reading: current
        for reading in (*written.needs, *written.unless, *written.points)
        if (current := _current_reading(questionnaire, reading, place))
    }
    needs = tuple(today[reading] for reading in written.needs if reading in today)
    if written.needs and not needs:
        return None
    unless = tuple(today[reading] for reading in written.unless if reading in today)
    points = {today[reading]: n for reading, n in written.points.items() if reading in today}
    return replace(written, needs=needs, unless=unless, points=points)


def _lines(lines: object, place: str) -> tuple[Wordings, ...]:
    if not isinstance(lines, list) or not 1 <= len(lines) <= MAX_LINES:
        raise Mistake(place, f"'lines' must be a list of 1 to {MAX_LINES} lines.")
    checked = tuple(_value("lines", line, Wordings, place) for line in lines)
    if not all(checked):
        raise Mistake(place, "'lines' has an empty line.")
    for wording in chain.from_iterable(checked):
        blanks = BLANK.findall(wording)
        for name in blanks:
            if name not in BLANK_NAMES:
                raise Mistake(place, f"'lines' has {{{name}}}. {suggestion(name, BLANK_NAMES)}")
            if blanks.count(name) > 1:
                raise Mistake(place, f"'lines' has {{{name}}} twice in one wording.")
    return checked


def _current_reading(questionnaire: Questionnaire, reading: str, place: str) -> str | None:
    """What `scene.facet.category` is called after any rename, or None if it is retired."""
    if reading.count(".") == 2:
        scene, facet, category = reading.split(".")
        if category != UNSTATED and questionnaire.is_live(scene, facet, category):
            return f"{scene}.{facet}.{questionnaire.current_id(scene, facet, category)}"
        if questionnaire.is_retired(scene, facet, category):
            return None
    known = [f"{s.id}.{f.id}.{c.id}" for s, f, c in questionnaire.categories()]
    advice = f"{suggestion(reading, known)} If you deleted it, list it in 'retired'."
    raise Mistake(place, f"'{reading}' is not a category. {advice}")


def _children(
    table: dict[str, Any], key: str, place: str, most: int
) -> list[tuple[str, dict[str, Any], str]]:
    prefix = f"{place}.{key}".lstrip(".")
    children = table.pop(key, None)
    if not isinstance(children, dict) or not children:
        raise Mistake(place, f"No {key} here. Add a table such as [{prefix}.example].")
    if len(children) > most:
        raise Mistake(place, f"There are {len(children)} {key}, and Slack has room for {most}.")
    for id, body in children.items():
        if not _ID.fullmatch(id):
            raise Mistake(f"{prefix}.{id}", _WHAT_AN_ID_IS)
        if not isinstance(body, dict):
            raise Mistake(f"{prefix}.{id}", "This must be a table.")
    return [(id, body, f"{prefix}.{id}") for id, body in children.items()]


def _build(
    part: type[_Part], table: dict[str, Any], place: str, given: dict[str, Any], required: list[str]
) -> _Part:
    kinds = {f.name: f.type for f in fields(part) if f.name not in given}
    values: dict[str, Any] = {}
    for key, value in table.items():
        if key not in kinds:
            raise Mistake(place, f"Unknown key '{key}'. {suggestion(key, kinds)}")
        values[key] = _value(key, value, kinds[key], place)
    for key in [*required, "title"] if "title" in values else required:
        if not "".join(values.get(key, "")).strip():
            raise Mistake(place, f"'{key}' is missing or empty.")
    return part(**values, **given)


def _value(key: str, written: object, kind: Any, place: str) -> Any:
    try:
        value = msgspec.convert(written, str | list[str] if kind is Wordings else kind)
    except msgspec.ValidationError as error:
        raise Mistake(place, f"'{key}': {error}.") from None
    if isinstance(value, str):
        _check_length(key, value, place)
    return _wordings(key, value, place) if kind is Wordings else value


def _wordings(key: str, written: str | list[str], place: str) -> Wordings:
    if isinstance(written, str):
        return Wordings([written] if written.strip() else [])
    for wording in written:
        if not wording.strip():
            raise Mistake(place, f"'{key}' has an empty wording.")
        _check_length(key, wording, place)
    return Wordings(written)


def _check_length(key: str, text: str, place: str) -> None:
    longest = _LONGEST.get(key, MAX_PROSE)
    if len(text) > longest:
        raise Mistake(place, f"'{key}' is over {longest} characters. Shorten \"{text[:20]}…\".")


def _with_plain_emoji(questionnaire: Questionnaire) -> Questionnaire:
    """Gives each emoji its primary name. One that is a vote can have no other use."""
    votes = {CONFIRM_EMOJI: "confirming a reading", UNSTATED_EMOJI: "'unstated' on review cards"}
    scenes = {id: _with_vote_emoji(scene, votes) for id, scene in questionnaire.scenes.items()}
    for id, scene in scenes.items():
        if scene.emoji:
            scenes[id] = replace(scene, emoji=_free_emoji(scene.emoji, votes, f"scenes.{id}"))
    types = dict(questionnaire.types)
    for id, kind in types.items():
        if kind.emoji:
            types[id] = replace(kind, emoji=_free_emoji(kind.emoji, votes, f"types.{id}"))
    return replace(questionnaire, scenes=scenes, types=types)


def _with_vote_emoji(scene: Scene, votes: dict[str, str]) -> Scene:
    facets = {}
    for facet in scene.facets.values():
        categories = {}
        for id, category in facet.categories.items():
            place = f"scenes.{scene.id}.facets.{facet.id}.categories.{id}"
            categories[id] = replace(category, emoji=_free_emoji(category.emoji, votes, place))
            votes[categories[id].emoji] = place
        facets[facet.id] = replace(facet, categories=categories)
    return replace(scene, facets=facets)


def _free_emoji(written: str, votes: dict[str, str], place: str) -> str:
    name = primary_name(written)
    if not _EMOJI.fullmatch(name):
        raise Mistake(place, "'emoji' takes Slack's name for it, such as \"seedling\".")
    if name in votes:
        raise Mistake(place, f":{name}: is already used for {votes[name]}. Choose another.")
    return name
