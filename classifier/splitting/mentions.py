"""Finds the things that a sentence names, and tells "I find a key" from "room in my bag"."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from itertools import pairwise, takewhile
from typing import NamedTuple

from classifier.english import word_set
from classifier.words import Text

OTHER_THING = "#other"
"""Stands where a scene's id would, for something that the questionnaire does not ask about."""
PHRASE_WORDS = 6
"""Labels, greetings and the adjectives before a noun all fit in "Scene 2: the body of water"."""

# What other versions of the game ask about, and the animals that people meet in them. A word that
# the questionnaire gives to one of its scenes belongs to that scene.
SCENERY = word_set(
    """table garden field meadow desert mountain cave tree flower flowers strawberries box ladder
    mirror book coin egg castle building bird dog cat"""
)
"""These also turn up in answers to the scenes, as part of the view."""
OTHER_THINGS = SCENERY | word_set(
    """porch storey house cottage cabin mansion hut shack farmhouse bungalow tower barn dwelling
    storm thunderstorm cube knife dagger sword vase horse stallion mare pony unicorn dragon deer
    stag doe fawn elk moose rabbit bunny hare squirrel fox wolf coyote puppy lion tiger panther
    leopard cheetah cougar jaguar lynx bobcat beaver porcupine possum weasel mouse zebra gorilla
    lizard heron raven swan elephant giraffe monkey raccoon badger otter skunk hedgehog boar snake
    turtle owl eagle hawk dolphin cow sheep goat pig"""
)

# The little words round a noun, which show whether a sentence is about it.
_INDEFINITE = word_set("a an some another")
_DEFINITE = word_set("the my this that our these those")
_DENYING = word_set("no any enough more much without not like than as of or nor")
_NEGATING = word_set("never didnt dont couldnt like")
_FINDING = word_set(
    "see saw find found meet met spot spotted notice noticed reach reached discover encounter"
)
_PASSING = word_set(
    """with for from beside near under underneath beneath behind between along alongside off over
    above below around past down up out outside against towards toward about beyond after"""
)
_JOINING = word_set("and but so then when where while till until because if though although")
_AMOUNTS = word_set(
    "body kind sort type stretch pool patch bit expanse edge bank shore foot trickle ribbon"
)
FIRST_PERSON = word_set("i im ive id my mine me myself")
SECOND_PERSON = word_set("you your youre youve youd youll yours yourself u ur")
LITTLE_WORDS = word_set(
    """to into across upon onto at in on through by inside among it its he hes his she shes her they
    theyre their which we us is are was were be been have has had there theres here who will would
    can could do someone somebody nobody everything something nothing him them one"""
).union(_INDEFINITE, _DEFINITE, _DENYING, _PASSING, _JOINING, FIRST_PERSON, SECOND_PERSON)
_STOP = "."


class Role(IntEnum):
    PASSING = 0
    """Beside the path, no fence."""
    SETTING = 1
    """I am in the forest, I follow the path."""
    SUBJECT = 2
    """The path bends, I come to the wall."""
    INTRODUCED = 3
    """There is a key, I find a key."""


class Mention(NamedTuple):
    thing: str
    """A scene's id, or OTHER_THING."""
    role: Role
    noun: str


class _Phrase(NamedTuple):
    """What stands before a noun and its adjectives."""

    article: str
    before: Sequence[str]
    """Nearest first."""


def mentions_in(text: Text, things: Mapping[str, str]) -> list[Mention]:
    """`things` gives the scene for each noun."""
    if things.keys().isdisjoint(text.words) and "'s" not in text.written:
        return []
    tokens = " ".join(text.tokens).replace("'s ", " is ").replace("'", "").split()
    return [
        Mention(things[token], _role(tokens, i), token)
        for i, token in enumerate(tokens)
        if token in things
    ]


def finds_something(words: Sequence[str]) -> bool:
    """As in "I meet a wombat", whether or not the noun is known."""
    verbs = (verb for verb, article in pairwise(words) if article in ("a", "an"))
    return any(verb in _FINDING or verb in ("across", "upon", "theres") for verb in verbs)


def _role(tokens: Sequence[str], noun: int) -> Role:
    if noun == 0:
        return Role.SUBJECT  # "Path narrow and rocky"
    phrase = _phrase_before(tokens, noun)
    article, (before, earlier, *_) = phrase
    after = tokens[noun + 1] if noun + 1 < len(tokens) else _STOP
    # "Water the plants", "I trail behind".
    is_a_verb = not article and (after in _DEFINITE or before in ("i", "we"))
    # A plural needs no article to be new: "a clump of roses", "I grow roses".
    is_plural = not article and tokens[noun].endswith("s") and after not in _DEFINITE
    if is_plural and (before == "of" or before not in _DENYING):
        return Role.SUBJECT if before == "of" or _starts_a_clause(before) else Role.SETTING
    if is_a_verb or _is_denied(phrase):
        return Role.PASSING
    if before == "for" and earlier in (_STOP, "as", "and"):
        return Role.SUBJECT  # "As for the bear"
    if before in _PASSING:
        return Role.SETTING if article in _INDEFINITE else Role.PASSING
    if article in _INDEFINITE:
        return Role.SETTING if article == "some" else Role.INTRODUCED
    is_the_subject = _starts_a_clause(before) or before in _FINDING or before == "to"
    return Role.SUBJECT if is_the_subject else Role.SETTING


def _is_denied(phrase: _Phrase) -> bool:
    """As in "no fence", "I never got to the wall" and "like hitting a wall"."""
    if phrase.before[0] in _DENYING:
        return phrase.before[1] not in _AMOUNTS
    nearby = takewhile(lambda word: not _starts_a_clause(word), phrase.before[:3])
    return not _NEGATING.isdisjoint(nearby)


def _starts_a_clause(token: str) -> bool:
    return not token.isalnum() or token in _JOINING


def _phrase_before(tokens: Sequence[str], noun: int) -> _Phrase:
    earlier = [*reversed(tokens[max(0, noun - 2 * PHRASE_WORDS) : noun]), _STOP, _STOP]
    little = [i for i, token in enumerate(earlier) if token in LITTLE_WORDS or not token.isalnum()]
    # "A long, thin and winding road" is one phrase, but "a rug, water" is two.
    start = next(i for i in little if i == 0 or earlier[i] not in (",", "and", "but"))
    if earlier[start] in _INDEFINITE or earlier[start] in _DEFINITE:
        return _Phrase(earlier[start], earlier[start + 1 :])
    return _Phrase("", earlier[little[0] :])
