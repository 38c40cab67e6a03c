"""Reads the rules in classifier/data/care."""

import tomllib
from collections import defaultdict
from enum import Enum, StrEnum, auto
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from classifier.care.phrases import Finder
from classifier.care.spelling import Speller

FOLDER = Path(__file__).parent.parent / "data" / "care"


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
    also_near: tuple[str, ...]
    """The phrases after an `&`."""


class Rules(NamedTuple):
    speller: Speller
    finder: Finder
    by_phrase: dict[str, list[Rule]]
    classes: dict[str, list[str]]


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))


def _rules_in(name: str, concerns: tuple[Concern, ...]) -> list[Rule]:
    rules = []
    for role, lines in _read(name).items():
        for line in map(str.strip, lines.splitlines()):
            if line and not line.startswith("#"):
                phrase, *also_near = line.split(" & ")
                rules.append(Rule(Role(role), concerns, phrase, tuple(also_near)))
    return rules


def _classes(written: dict[str, str]) -> dict[str, list[str]]:
    """Each class's members. A class may take in any that comes before it."""
    classes: dict[str, list[str]] = {}
    for name, members in written.items():
        classes[name] = [word for one in members.split() for word in classes.get(one, [one])]
    return classes


@cache
def load_rules() -> Rules:
    words = _read("words")
    classes = _classes(words["classes"])
    rules = _rules_in("any", tuple(Concern))
    for concern in Concern:
        rules += _rules_in(concern, (concern,))
    by_phrase = defaultdict(list)
    for rule in rules:
        by_phrase[rule.phrase].append(rule)
    finder = Finder([p for rule in rules for p in (rule.phrase, *rule.also_near)], classes)

    spellings = {f"{who}s": f"{who} s" for who in classes["OWNER"] if f"{who}s" not in finder.terms}
    for line in words["spellings"].strip().splitlines():
        meant, typed = line.split(" = ")
        spellings |= dict.fromkeys(typed.split(), meant)
    speller = Speller(spellings, words["often_mistyped"].split(), frozenset(finder.terms))
    return Rules(speller, finder, dict(by_phrase), classes)
