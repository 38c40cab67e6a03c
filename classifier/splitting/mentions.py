"""Finds the things that a sentence names, and tells "I find a key" from "room in my bag"."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

from classifier.splitting import english, patterns
from classifier.splitting.tuning import PHRASE_WORDS

OTHER_THING = "#other"
"""Stands where a scene's id would, for something that the questionnaire does not ask about."""

_STOP = "."


class Role(IntEnum):
    PASSING = 0
    """Beside the path, no fence, a water pump."""
    SETTING = 1
    """I am in the forest, I follow the path."""
    SUBJECT = 2
    """The path bends."""
    REACHED = 3
    """I come to the wall."""
    DESCRIBED = 4
    """My cup was tin."""
    INTRODUCED = 5
    """There is a key."""
    FOUND = 6
    """I find a key."""


class Mention(NamedTuple):
    thing: str
    """A scene's id, or OTHER_THING."""
    role: Role
    noun: str


def mentions_in(text: str, things: Mapping[str, str]) -> list[Mention]:
    """`things` gives the scene for each noun."""
    tokens = patterns.TOKEN.findall(
        text.lower().replace("’", "'").replace("'s ", " is ").replace("'", "")
    )
    return [
        Mention(things[token], _role(tokens, i, things), token)
        for i, token in enumerate(tokens)
        if token in things
    ]


class _Phrase(NamedTuple):
    """What stands round a noun and its adjectives."""

    article: str
    before: str
    further_back: Sequence[str]
    """Nearest first."""
    after: str


def _role(tokens: Sequence[str], noun: int, things: Mapping[str, str]) -> Role:
    if noun == 0:
        return Role.SUBJECT  # "Path narrow and rocky"
    phrase = _phrase_round(tokens, noun)
    article, before, (earlier, *_), after = phrase
    if after in things or _lengthens_a_noun(after) or _is_denied(phrase) or _is_a_verb(phrase):
        return Role.PASSING
    if before == "for" and earlier in (_STOP, "as", "and") and article in english.DEFINITE:
        return Role.SUBJECT  # "As for the bear"
    if before in english.PASSING:
        return Role.SETTING if article in english.INDEFINITE else Role.PASSING
    if before in english.FINDING or (before in english.ARRIVING and earlier in english.COMING):
        return Role.FOUND if article in english.INDEFINITE else Role.REACHED
    if article in english.INDEFINITE:
        return Role.SETTING if before in english.PLACING or article == "some" else Role.INTRODUCED
    if not _starts_a_clause(before):
        return Role.SETTING
    return Role.DESCRIBED if after in english.BEING else Role.SUBJECT


def _is_denied(phrase: _Phrase) -> bool:
    """As in "no fence", "I never got to the wall" and "like hitting a wall"."""
    if phrase.before in english.DENYING:
        return phrase.article != "my" and phrase.further_back[0] not in english.AMOUNTS
    nearby = takewhile(
        lambda word: not _starts_a_clause(word), [phrase.before, *phrase.further_back[:2]]
    )
    return not english.NEGATING.isdisjoint(nearby)


def _is_a_verb(phrase: _Phrase) -> bool:
    """As in "water the plants" and "I can't bear it"."""
    has_verbs_company = phrase.after in english.DEFINITE or phrase.before in english.BEFORE_A_VERB
    return has_verbs_company and not phrase.article


def _starts_a_clause(token: str) -> bool:
    return not token.isalnum() or token in english.JOINING


def _is_content(token: str) -> bool:
    return token.isalnum() and token not in english.FUNCTION_WORDS


def _lengthens_a_noun(word: str) -> bool:
    if not _is_content(word) or word in english.AFTER_A_NOUN:
        return False
    return not word.endswith(english.VERB_ENDINGS)


def _phrase_round(tokens: Sequence[str], noun: int) -> _Phrase:
    after = tokens[noun + 1] if noun + 1 < len(tokens) else _STOP
    earlier = [*reversed(tokens[max(0, noun - 2 * PHRASE_WORDS) : noun]), _STOP, _STOP]
    without_article = None
    for i, token in enumerate(earlier):
        if _is_content(token) or (token == "of" and earlier[i + 1] in english.AMOUNTS):
            continue
        is_article = token in english.INDEFINITE or token in english.DEFINITE
        if is_article and (without_article is None or i <= PHRASE_WORDS):
            return _Phrase(token, earlier[i + 1], earlier[i + 2 :], after)
        without_article = without_article or _Phrase("", token, earlier[i + 1 :], after)
        # "A long, thin and winding road" is one phrase, but "a rug, water" is two.
        if token not in (",", "and", "but") or i == 0:
            break
    return without_article or _Phrase("", _STOP, [_STOP], after)
