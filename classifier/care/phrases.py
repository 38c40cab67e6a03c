"""Finds the phrases of data/care/phrases.toml, such as `PERSON ... hit|beat me`."""

import re
import tomllib
from functools import cache

from classifier.care.words import FOLDER, groups

_GAP = "..."
# Up to three words, none of which turns the sense round.
_WORDS_IN_A_GAP = r"(?:(?!not |never )\S+ ){0,3}"


def has_phrase(name: str, words: list[str]) -> bool:
    """Whether the words hold any phrase of the list with this name, with no "not" before it."""
    return bool(_finder(name).search(f" {' '.join(words)} "))


@cache
def phrase_lists() -> dict[str, list[str]]:
    written = tomllib.loads((FOLDER / "phrases.toml").read_text("utf-8"))
    return {name: lines.splitlines() for name, lines in written.items()}


@cache
def _finder(name: str) -> re.Pattern[str]:
    return re.compile(f"(?<! not) (?:{'|'.join(map(pattern_of, phrase_lists()[name]))})")


def pattern_of(phrase: str) -> str:
    """A regular expression for words that each have a space after them."""
    return "".join(_WORDS_IN_A_GAP if step == _GAP else _choice(step) for step in phrase.split())


def _choice(step: str) -> str:
    options = step.removesuffix("?").split("|")
    words = [word for one in options for word in groups().get(one, [one.replace("_", " ")])]
    optional = "?" if step.endswith("?") else ""
    return f"(?:(?:{'|'.join(map(re.escape, words))}) ){optional}"
