"""Tells a cue that is meant from one that is only named: "I refuse to take it".

The phrases are in data/words/refusals.toml, which says what each list is for.
"""

import re
import tomllib
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache

from classifier import english
from classifier.text_files import read_text
from classifier.words import phrase

PHRASES_FILE = english.FOLDER / "refusals.toml"
REACH = 14
"""In words and punctuation marks, on each side of the cue."""

_PUNCTUATION = r"[.,;:!?()\n—–]| - "
_BREAK = re.compile(rf"(?:\s*(?:{_PUNCTUATION}))+\s*")
_NEW_THOUGHT = re.compile(rf"{_PUNCTUATION}|\b(?:and|so|but|then|becaus|when|while|until)\b")
_TOO_MUCH_TO = re.compile(r"\btoo \S+ to\b")
_REFUSES, _HARMLESS = "#refuses", "#harmless"
# "Climb it? No chance" is a question about the cue. A longer one is about something else.
_LONGEST_QUESTION = 5


class Stance(Enum):
    MEANT = auto()
    UNCLEAR = auto()
    """Taken as meant, but only thought of, or with a negation nearby: "I almost take it"."""
    NEGATED = auto()
    """By a plain "not", which leaves no doubt."""
    REFUSED = auto()

    @property
    def stands(self) -> bool:
        return self in (Stance.MEANT, Stance.UNCLEAR)


def stance(before: Sequence[str], after: Sequence[str], is_negated: bool) -> Stance:
    """From the stems and punctuation on each side of a cue."""
    lead, rest = _lead_up(" ".join(before)), " ".join(after)
    if is_negated:
        is_cancelled = _HARMLESS in lead.split()[-3:] or (_REFUSES in lead and _turns(lead) == 2)
        return Stance.MEANT if is_cancelled else Stance.NEGATED
    if _is_refused(lead, rest):
        return Stance.REFUSED
    nearby = f"{lead} {_NEW_THOUGHT.split(rest)[0]}".split()
    is_unclear = _has("imagining", lead) or not english.NEGATORS.isdisjoint(nearby)
    return Stance.UNCLEAR if is_unclear else Stance.MEANT


def _is_refused(lead: str, rest: str) -> bool:
    own_clause, next_clause, *_ = [*_BREAK.split(rest), ""]
    if _turns(lead) % 2:
        return not _has("agreeing", next_clause)
    if _has("imagining", lead) and _has("turning", rest):
        return True
    if _has("dismissing", f"{own_clause} . {next_clause}"):
        return True
    is_a_question = rest.removeprefix(own_clause).lstrip().startswith("?")
    is_brief = len(f"{lead} {own_clause}".split()) < _LONGEST_QUESTION
    return is_a_question and is_brief and bool(next_clause) and not _has("agreeing", next_clause)


def _lead_up(before: str) -> str:
    """The cue's own clause so far, with one marker in place of each refusing phrase."""
    before = _pattern("harmless").sub(_HARMLESS, before)
    before = _TOO_MUCH_TO.sub(_REFUSES, _pattern("refusing").sub(_REFUSES, before))
    return _NEW_THOUGHT.split(before)[-1]


def _turns(lead: str) -> int:
    """How many refusing phrases and negations reach the cue."""
    turns = lead.count(_REFUSES)
    for word in reversed(lead.split()):
        if word in english.NEGATORS:
            turns += 1
        elif word != _REFUSES and word not in _bridging_stems():
            break
    return turns


def _has(name: str, stems: str) -> bool:
    return bool(_pattern(name).search(stems))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    longest_first = sorted(map(_stems, _phrases()[name]), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(longest_first)})\b")


@cache
def _bridging_stems() -> frozenset[str]:
    return frozenset(map(_stems, [*_phrases()["bridging"], *english.PASS_NEGATION_ON]))


def _stems(text: str) -> str:
    return " ".join(word.stem for word in phrase(text))


@cache
def _phrases() -> dict[str, list[str]]:
    return tomllib.loads(read_text(PHRASES_FILE))
