"""Decides what the phrases found in a passage add up to."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from classifier.care.phrases import Found
from classifier.care.rules import Concern, Role, Rule, Rules
from classifier.care.vocabulary import Passage

NEARBY_WORDS = 25
"""Phrases bear on each other when they start within about the length of one answer."""


class Sign(NamedTuple):
    """A rule that holds, and where."""

    found: Found
    rule: Rule


class Verdict(NamedTuple):
    concerns: set[Concern]
    lone_hints: list[Sign]
    """Hints that nothing excuses and nothing backs up."""
    harmless: list[Found]


def verdict_on(passage: Passage, rules: Rules) -> Verdict:
    verdict = Verdict(set(), [], [])
    signs = signs_among(rules.phrases.find(passage), rules)
    starts = [sign.found.start for sign in signs]
    for sign in signs:
        role, concern = sign.rule.role, sign.rule.concerns[0]
        if role is Role.CERTAIN:
            verdict.concerns.add(concern)
        elif role is Role.HARMLESS:
            verdict.harmless.append(sign.found)
        elif role in (Role.LIKELY, Role.HINT):
            around = _roles_around(sign, signs[_near(sign.found, starts)])
            if Role.EXCUSE in around and Role.EARNEST not in around:
                continue
            if role is Role.LIKELY or Role.HINT in around or Role.PAIN in around:
                verdict.concerns.add(concern)
            else:
                verdict.lone_hints.append(sign)
    return verdict


def signs_among(found: list[Found], rules: Rules) -> list[Sign]:
    """The rules that hold, leaving out those that use any word of a harmless phrase."""
    starts = [one.start for one in found]
    signs = [
        Sign(one, rule)
        for one in found
        for rule in rules.by_phrase.get(one.phrase, ())
        if all(_is_beside(one, phrase, found[_near(one, starts)]) for phrase in rule.also_near)
    ]
    harmless = {
        (concern, position)
        for sign in signs
        if sign.rule.role is Role.HARMLESS
        for concern, position in _words_used(sign)
    }
    return [
        sign
        for sign in signs
        if sign.rule.role in (Role.EXCUSE, Role.HARMLESS) or harmless.isdisjoint(_words_used(sign))
    ]


def _words_used(sign: Sign) -> Iterable[tuple[Concern, int]]:
    return product(sign.rule.concerns, range(sign.found.start, sign.found.end))


def _near(one: Found, starts: Sequence[int]) -> slice:
    first, last = one.start - NEARBY_WORDS, one.start + NEARBY_WORDS
    return slice(bisect_left(starts, first), bisect_left(starts, last + 1))


def _is_beside(one: Found, phrase: str, nearby: list[Found]) -> bool:
    return any(other.phrase == phrase and not other.overlaps(one) for other in nearby)


def _roles_around(sign: Sign, nearby: list[Sign]) -> set[Role]:
    """What else has been said that bears on the same concern."""
    return {
        other.rule.role
        for other in nearby
        if sign.rule.concerns[0] in other.rule.concerns
        and other.rule.phrase != sign.rule.phrase
        and not other.found.overlaps(sign.found)
    }
