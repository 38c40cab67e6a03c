"""Finds a game's files, and lays the cues of one over the words of another."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from classifier.errors import BearTestError, suggestion

DATA = Path(__file__).parents[1] / "data"
GAMES = DATA / "games"
OTHER_TALK = DATA / "other-talk.txt"
DEFAULT_GAME = "bear"
WORDS_FILE = "game.toml"
_BUILT_IN_PARTS = {"cues": "cues.toml", "starter": "starter", "pictures": "pictures"}
_BUILT_IN = re.compile(r"builtin(?::(?P<game>.*))?")
_LEVELS = ("scenes", "facets", "categories")


class Mistake(Exception):
    def __init__(self, place: str, problem: str) -> None:
        super().__init__(f"[{place}] {problem}" if place else problem)


def built_in_games() -> list[str]:
    return sorted(path.parent.name for path in GAMES.glob(f"*/{WORDS_FILE}"))


def words_file(path: Path) -> Path:
    """From the file itself, its folder, or a built-in game's id."""
    if not path.exists() and re.fullmatch(r"\w+", name := str(path)):
        if name not in built_in_games():
            hint = suggestion(name, built_in_games())
            raise BearTestError(f"There is no file or built-in game called '{name}'. {hint}")
        path = GAMES / name
    return path / WORDS_FILE if (path / WORDS_FILE).is_file() else path


def id_of(words: Path) -> str:
    """For a game that gives none: the name of its file, or of the folder that holds a game.toml."""
    name = words.resolve().parent.name if words.name == WORDS_FILE else words.stem
    return "-".join(re.findall("[a-z0-9]+", name.lower()))[:40] or "game"


def part_named(key: str, name: str, folder: Path) -> Path:
    """`name` is beside the game's words, or is "builtin" (the Bear Test's) or "builtin:cube"."""
    if built_in := _BUILT_IN.fullmatch(name):
        if key == "other_talk":
            return OTHER_TALK
        game = built_in["game"] or DEFAULT_GAME
        if game not in built_in_games():
            raise Mistake(
                "", f"'{key}' names no built-in game. {suggestion(game, built_in_games())}"
            )
        return GAMES / game / _BUILT_IN_PARTS[key]
    return folder / name


def copy_game(game: str, words: str, target: Path) -> None:
    """A built-in one, with these words, which then point to the copies beside them."""
    shutil.copytree(GAMES / game, target)
    for key, name in _BUILT_IN_PARTS.items():
        words = re.sub(rf'(?m)^{key} = "builtin.*"$', f'{key} = "{name}"', words)
    (target / WORDS_FILE).write_text(words, "utf-8")


def add_cues(words: dict[str, Any], cues: dict[str, Any], place: str = "") -> Iterator[str]:
    """Add each key to the same table of the words, and yield the places that have no such table.

    Lists are joined, and a category also takes the cues of those that it `was`.
    """
    for key, value in cues.items():
        own, where = words.get(key), f"{place}.{key}".lstrip(".")
        if key in _LEVELS and isinstance(value, dict):
            for id, table in value.items():
                heir = _heir(own, id)
                if heir is None or not isinstance(table, dict):
                    yield f"{where}.{id}"
                else:
                    yield from add_cues(heir, table, f"{where}.{id}")
        elif isinstance(own, list) and isinstance(value, list):
            words[key] = own + value
        else:
            words.setdefault(key, value)


def _heir(tables: object, id: str) -> dict[str, Any] | None:
    """The table with this id, or that had it."""
    if not isinstance(tables, dict):
        return None
    for name, table in tables.items():
        if isinstance(table, dict):
            was = table.get("was")
            if name == id or (isinstance(was, list) and id in was):
                return table
    return None
