"""Works out what an echoed question asks about."""

from collections.abc import Set

from classifier.splitting import english
from classifier.splitting.headings import UNKNOWN
from classifier.splitting.mentions import OTHER_THING, Role
from classifier.splitting.wording import Wording, words_of


def is_follow_up(text: str, wording: Wording) -> bool:
    """Whether a numbered question that names nothing is about the last thing, and not a new one."""
    words = words_of(text)
    return not english.POINTS_BACK.isdisjoint(words) or wording.is_familiar(words)


def subject_of_question(text: str, wording: Wording, last: str, answered: Set[str]) -> str:
    """A scene, OTHER_THING or UNKNOWN, or nothing for a further question about the last thing."""
    words = words_of(text)
    if english.asks_who(words):
        return UNKNOWN
    mentions = wording.mentions(text)
    # "The path brings you to water" is about the thing that has not come up yet.
    fresh = [m for m in mentions if m.thing == OTHER_THING or m.thing not in answered]
    best = max(reversed(fresh), key=lambda mention: mention.role, default=None)
    if best and last == OTHER_THING and best.noun != best.thing and words[:2] == ["is", "there"]:
        return ""  # "Is there a fence?" is about the house.
    if best and (best.role > Role.PASSING or last not in [m.thing for m in mentions]):
        return best.thing
    names_nothing = all(mention.role == Role.PASSING for mention in mentions)
    return UNKNOWN if names_nothing and english.finds_something(words) else ""
