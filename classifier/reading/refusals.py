"""Tells a cue that is meant from one that is only named: "I refuse to take it".

The phrases are in data/words/refusals.toml, which says what each list is for.
"""

import re
import tomllib
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache
from itertools import takewhile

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
# What is called something stands between the "not" and the cue: "I wouldn't call the bear tame".
_WHAT_IS_CALLED = re.compile(r"\b(call|describ|say|think) (?:this |that )?(?!not |about |of )\w+")
_DENIES, _IMAGINES, _HARMLESS = "#denies", "#imagines", "#harmless"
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


def stance(
    before: Sequence[str], after: Sequence[str], is_negated: bool, is_action: bool
) -> Stance:
    """From the stems and punctuation on each side of a cue."""
    if not is_negated and _signs().isdisjoint([*before, *after]):
        return Stance.MEANT
    lead, rest = _lead_up(" ".join(before), is_action), " ".join(after)
    bridged = _bridged(lead)
    # Whatever is said earlier in its clause bears on an action, but a description may be of what
    # the action is done to: "I think about taking the golden cup, but I don't".
    reaching = lead if is_action else bridged
    turns = reaching.count(_DENIES) + sum(word in english.NEGATORS for word in bridged)
    if is_negated:
        is_cancelled = _HARMLESS in lead[-3:] or (_DENIES in reaching and turns == 2)
        return Stance.MEANT if is_cancelled else Stance.NEGATED
    own_clause, next_clause, *_ = [*_BREAK.split(rest), ""]
    is_asked = rest.removeprefix(own_clause).lstrip().startswith("?") and bool(next_clause)
    is_a_question = is_asked and len(lead + own_clause.split()) < _LONGEST_QUESTION
    own_thought = _NEW_THOUGHT.split(rest)[0]
    if (
        ((turns % 2 or is_a_question) and not _has("agreeing", next_clause))
        or (_IMAGINES in reaching and _has("turning", rest))
        or _has("dismissing", own_thought)
        or (is_action and _has("taking_back", f"{own_clause} . {next_clause}"))
    ):
        return Stance.REFUSED
    has_a_negation = not english.NEGATORS.isdisjoint(lead + own_thought.split())
    return Stance.UNCLEAR if has_a_negation or _IMAGINES in reaching else Stance.MEANT


def _lead_up(before: str, is_action: bool) -> list[str]:
    """The cue's own clause so far, with a marker in place of each listed phrase."""
    before = _pattern("denying").sub(_DENIES, _pattern("harmless").sub(_HARMLESS, before))
    if is_action:
        before = _pattern("refusing").sub(_DENIES, before)
    before = _pattern("imagining").sub(_IMAGINES, _TOO_MUCH_TO.sub(_DENIES, before))
    return _WHAT_IS_CALLED.sub(r"\1", _NEW_THOUGHT.split(before)[-1]).split()


def _bridged(lead: list[str]) -> list[str]:
    """Its last words, as far back as a negation would reach the cue from."""
    return list(takewhile(_bridging_stems().__contains__, reversed(lead)))


def _has(name: str, stems: str) -> bool:
    return bool(_pattern(name).search(stems))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    longest_first = sorted(map(_stems, _phrases()[name]), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(longest_first)})\b")


@cache
def _bridging_stems() -> frozenset[str]:
    stems = map(_stems, [*_phrases()["bridging"], *english.PASS_NEGATION_ON])
    return english.NEGATORS.union(stems, [_DENIES, _IMAGINES])


@cache
def _signs() -> frozenset[str]:
    """A word from each phrase that can refuse. Most cues have none near, which saves time."""
    lists = ("denying", "refusing", "imagining", "dismissing", "taking_back")
    phrases = [_stems(text).split() for name in lists for text in _phrases()[name]]
    return english.NEGATORS.union(["too", "?"], [max(stems, key=len) for stems in phrases])


def _stems(text: str) -> str:
    return " ".join(word.stem for word in phrase(text))


@cache
def _phrases() -> dict[str, list[str]]:
    return tomllib.loads(read_text(PHRASES_FILE))
