"""Reads the rules in classifier/data/care."""

import re
import tomllib
from collections import defaultdict
from enum import Enum, StrEnum, auto
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from classifier.care.phrases import PhraseTree
from classifier.care.vocabulary import Vocabulary

FOLDER = Path(__file__).parent.parent / "data" / "care"
THEME, DARK_THEME = "#", "##"
"""A theme is a class whose name starts with one of these."""


class Concern(StrEnum):
    """What a text may speak of, the gravest first."""

    SUICIDE = auto()
    SELF_HARM = auto()
    ABUSE = auto()
    BEREAVEMENT = auto()

    @property
    def grave(self) -> bool:
        """Whether the writer should be told where to find help."""
        return self is not Concern.BEREAVEMENT


class Role(Enum):
    """What a rule counts as. Each value is the name of a list in the rule files."""

    CERTAIN = "certain"
    LIKELY = "likely"
    HINT = "hints"
    PAIN = "pain"
    EXCUSE = "excuses"
    EARNEST = "earnest"
    HARMLESS = "harmless"


class Rule(NamedTuple):
    role: Role
    concerns: tuple[Concern, ...]
    phrase: str
    also_near: list[str]
    """The phrases after an `&`."""


class Rules(NamedTuple):
    vocabulary: Vocabulary
    phrases: PhraseTree
    by_phrase: dict[str, list[Rule]]
    classes: dict[str, list[str]]


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))


def _rules_in(name: str, concerns: tuple[Concern, ...]) -> list[Rule]:
    rules = []
    for heading, lines in _read(name).items():
        role = Role(heading)
        for line in lines.splitlines():
            if line and not line.startswith("#"):
                phrase, *also_near = line.split(" & ")
                rules.append(Rule(role, concerns, phrase, also_near))
    return rules


def _classes(written: dict[str, str]) -> dict[str, list[str]]:
    """Each class's members. A class may take in any that comes before it."""
    classes: dict[str, list[str]] = {}
    for name, members in written.items():
        classes[name] = [word for one in members.split() for word in classes.get(one, [one])]
    return classes


def _spellings(written: str) -> dict[str, str]:
    pairs = [line.split(" = ") for line in written.splitlines()]
    return {typed: meant for meant, ways in pairs for typed in ways.split()}


def terms_in(phrases: list[str]) -> set[str]:
    """The words, joined words and class names that the phrases are made of."""
    return set(re.sub("[|?!]", " ", " ".join(phrases)).split())


@cache
def load_rules() -> Rules:
    rules = _rules_in("any", tuple(Concern))
    for concern in Concern:
        rules += _rules_in(concern, (concern,))
    by_phrase = defaultdict(list)
    for rule in rules:
        by_phrase[rule.phrase].append(rule)
    phrases = [phrase for rule in rules for phrase in (rule.phrase, *rule.also_near)]

    words = _read("words")
    themes = _read("themes")
    classes = _classes(
        words["classes"]
        | {DARK_THEME + name: members for name, members in themes["dark"].items()}
        | {THEME + name: members for name, members in themes["other"].items()}
    )
    vocabulary = Vocabulary(
        terms_in(phrases), classes, _spellings(words["spellings"]), words["often_mistyped"].split()
    )
    return Rules(vocabulary, PhraseTree.of(phrases), dict(by_phrase), classes)
