"""Catches what no rule foresaw: a logistic regression on words and themes, fitted to examples."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import combinations, pairwise
from math import fsum

from classifier.care.phrases import Found
from classifier.care.rules import DARK_THEME, FOLDER, THEME, Concern
from classifier.care.vocabulary import Passage

WEIGHTS_FILE = FOLDER / "weights.json"
SERIOUS = "serious"

Weights = dict[str, dict[str, float]]
"""Each feature's weight: for being serious at all, and for each concern against the others."""

BIAS = "(bias)"
_STEM_LETTERS = 5
_STRETCH_WORDS = 40
_HINT_LOG_ODDS = 2.0
_LOG_ODDS_NEEDED = 1.0


@cache
def load_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS_FILE.read_bytes())
    return weights


def features(words: list[str], themes: list[str]) -> set[str]:
    """The beginnings of words, neighbouring words, themes, and every two themes."""
    return {
        *[word[:_STEM_LETTERS] for word in words],
        *map(" ".join, pairwise(words)),
        *themes,
        *map(" ".join, combinations(themes, 2)),
    }


def themes_in(passage: Passage, stretch: slice) -> list[str]:
    terms = set().union(*passage.terms[stretch])
    return sorted(term for term in terms if term.startswith(THEME))


def damping(words: list[str]) -> float:
    """What each feature counts for: 1 among 15 words, and less among more, lest length tell."""
    return float((20 / (len(words) + 5)) ** 0.5)


def concerns_by_weight(passage: Passage, hints: list[Found], weights: Weights) -> Iterator[Concern]:
    hinted = {hint.start for hint in hints}
    for stretch in _stretches(len(passage.words)):
        words, themes = passage.words[stretch], themes_in(passage, stretch)
        has_hint = not hinted.isdisjoint(range(stretch.start, stretch.stop))
        if not has_hint and not any(theme.startswith(DARK_THEME) for theme in themes):
            continue
        present, scale = features(words, themes), damping(words)
        log_odds = _log_odds(weights[SERIOUS], present, scale)
        if has_hint:
            log_odds += _HINT_LOG_ODDS
        if log_odds > _LOG_ODDS_NEEDED:
            scores = {concern: _log_odds(weights[concern], present, scale) for concern in Concern}
            yield max(Concern, key=scores.__getitem__)


def _stretches(length: int) -> list[slice]:
    """Pieces about as long as the examples, each overlapping the last by half."""
    step = _STRETCH_WORDS // 2
    return [slice(i, i + _STRETCH_WORDS) for i in range(0, max(length - step, 1), step)]


def _log_odds(weights: dict[str, float], present: set[str], scale: float) -> float:
    return weights[BIAS] + scale * fsum(weights[feature] for feature in weights.keys() & present)
