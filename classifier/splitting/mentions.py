"""Finds the things that a sentence names, and tells "I find a key" from "room in my bag"."""

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from classifier.splitting import english
from classifier.splitting.tuning import PHRASE_WORDS

OTHER_THING = "#other"
"""Stands where a scene's id would, for something that the questionnaire does not ask about."""

_TOKEN = re.compile(r"[^\W_]+|[,;:.!?()…—–]")
_PAUSE = ","


class Role(IntEnum):
    PASSING = 0
    """Beside the path, no fence, a water pump."""
    SETTING = 1
    """I am in the forest, I follow the path."""
    SUBJECT = 2
    """The path bends."""
    DESCRIBED = 3
    """My cup was tin."""
    INTRODUCED = 4
    """There is a key."""
    FOUND = 5
    """I find a key, I come to the wall."""


class Mention(NamedTuple):
    thing: str
    """A scene's id, or OTHER_THING."""
    role: Role
    noun: str


def mentions_in(text: str, things: Mapping[str, str]) -> list[Mention]:
    """`things` gives the scene for each noun."""
    tokens = _TOKEN.findall(text.lower().replace("’", "'").replace("'s ", " is ").replace("'", ""))
    return [
        Mention(things[token], _role(tokens, i, things), token)
        for i, token in enumerate(tokens)
        if token in things
    ]


def _role(tokens: Sequence[str], noun: int, things: Mapping[str, str]) -> Role:
    if noun == 0:
        return Role.SUBJECT  # "Path narrow, water cold"
    after = tokens[noun + 1] if noun + 1 < len(tokens) else _PAUSE
    if after in things or (_is_content(after) and _lengthens_a_noun(after)):
        return Role.PASSING
    article, (before, earlier, *_) = _words_before(tokens, noun)
    if before == "for" and earlier in (".", "as", "and") and article in english.DEFINITE:
        return Role.SUBJECT  # "As for the bear"
    if before in english.DENYING and article != "my":
        return Role.PASSING
    if before in english.PASSING:
        return Role.SETTING if article in english.INDEFINITE else Role.PASSING
    if before in english.FINDING or (before in english.ARRIVING and earlier in english.COMING):
        return Role.FOUND
    if article in english.INDEFINITE:
        return Role.SETTING if before in english.PLACING else Role.INTRODUCED
    if not article and (after in english.DEFINITE or before in english.BEFORE_A_VERB):
        return Role.PASSING  # A verb: "water the plants", "I can't bear it"
    if before.isalnum() and before not in english.JOINING:
        return Role.SETTING
    return Role.DESCRIBED if after in english.BEING else Role.SUBJECT


def _is_content(token: str) -> bool:
    return token.isalnum() and token not in english.FUNCTION_WORDS


def _lengthens_a_noun(word: str) -> bool:
    return word not in english.AFTER_A_NOUN and not word.endswith(english.VERB_ENDINGS)


def _words_before(tokens: Sequence[str], noun: int) -> tuple[str, list[str]]:
    """The noun's article, if it has one, and what comes before its whole phrase, nearest first."""
    earlier = [*reversed(tokens[max(0, noun - 2 * PHRASE_WORDS) : noun]), ".", ".", "."]
    bare_start = None
    for i, token in enumerate(earlier):
        if token == "of" and earlier[i + 1] in english.AMOUNTS:
            continue
        if token in english.INDEFINITE or token in english.DEFINITE:
            if bare_start is None or i <= PHRASE_WORDS:
                return token, earlier[i + 1 :]
            break
        if _is_content(token):
            continue
        bare_start = bare_start or earlier[i:]
        # "A long, thin and winding road" is one phrase, but "a rug, water" is two.
        if token not in (_PAUSE, "and", "but") or i == 0:
            break
    return "", bare_start or earlier[-2:]
