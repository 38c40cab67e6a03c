"""Decides what the phrases found in a passage add up to."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from operator import attrgetter
from typing import NamedTuple

from classifier.care.phrases import Places
from classifier.care.rules import Concern, Role, Rule, Rules
from classifier.care.vocabulary import Passage

NEARBY_WORDS = 25
"""Phrases bear on each other when they start within about the length of one answer."""

_SOFTENING = (Role.EXCUSE, Role.HARMLESS)
"""These reach beyond their topic, so that an answer is not judged more harshly in a story."""


class Sign(NamedTuple):
    """A rule that holds, and where."""

    place: range
    rule: Rule


class Verdict(NamedTuple):
    concerns: set[Concern]
    lone_hints: list[Sign]
    """Hints that nothing excuses and nothing backs up."""
    harmless: set[int]
    """The positions of the words in harmless phrases."""


def verdict_on(passage: Passage, rules: Rules) -> Verdict:
    verdict = Verdict(set(), [], set())
    topic_at = {position: topic for topic in passage.topics() for position in topic}
    signs = _unhidden(list(_signs(rules.phrases.find(passage), rules, topic_at)))
    signs_at = defaultdict(list)
    for sign in signs:
        signs_at[sign.place.start].append(sign)
    for sign in signs:
        role, concern = sign.rule.role, sign.rule.concerns[0]
        if role is Role.CERTAIN:
            verdict.concerns.add(concern)
        elif role is Role.HARMLESS:
            verdict.harmless.update(sign.place)
        elif role in (Role.LIKELY, Role.HINT) and concern not in verdict.concerns:
            others = _others_near(sign, signs_at)
            topic = topic_at[sign.place.start]
            beside = {other.rule.role for other in others if other.place.start in topic}
            excused = any(other.rule.role is Role.EXCUSE for other in others)
            if excused and Role.EARNEST not in beside:
                continue
            if role is Role.LIKELY or Role.HINT in beside or Role.PAIN in beside:
                verdict.concerns.add(concern)
            else:
                verdict.lone_hints.append(sign)
    return verdict


def _signs(found: Places, rules: Rules, topic_at: dict[int, range]) -> Iterator[Sign]:
    for phrase, places in found.items():
        for rule in rules.by_phrase.get(phrase, ()):
            if not all(other in found for other in rule.also_near):
                continue
            for place in places:
                topic = None if rule.role in _SOFTENING else topic_at[place.start]
                reach = _near(place, topic)
                if all(_any_in(reach, found[other], place) for other in rule.also_near):
                    yield Sign(place, rule)


def _unhidden(signs: list[Sign]) -> list[Sign]:
    """Leaves out the signs that use any word of a harmless phrase."""
    harmless = {
        word
        for sign in signs
        if sign.rule.role is Role.HARMLESS
        for word in product(sign.rule.concerns, sign.place)
    }
    return [
        sign
        for sign in signs
        if sign.rule.role in _SOFTENING
        or harmless.isdisjoint(product(sign.rule.concerns, sign.place))
    ]


def _near(place: range, topic: range | None = None) -> range:
    start, stop = place.start - NEARBY_WORDS, place.start + NEARBY_WORDS + 1
    return range(max(start, topic.start), min(stop, topic.stop)) if topic else range(start, stop)


def _apart(one: range, other: range) -> bool:
    return one.stop <= other.start or other.stop <= one.start


def _any_in(reach: range, places: list[range], apart_from: range) -> bool:
    first = bisect_left(places, reach.start, key=attrgetter("start"))
    last = bisect_left(places, reach.stop, key=attrgetter("start"))
    return any(_apart(place, apart_from) for place in places[first:last])


def _others_near(sign: Sign, signs_at: dict[int, list[Sign]]) -> list[Sign]:
    """What else has been said that bears on the same concern."""
    phrase, concern = sign.rule.phrase, sign.rule.concerns[0]
    return [
        other
        for position in _near(sign.place)
        for other in signs_at.get(position, ())
        if other.rule.phrase != phrase
        and concern in other.rule.concerns
        and _apart(other.place, sign.place)
    ]
