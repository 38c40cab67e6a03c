"""Catches what no rule foresaw: a logistic regression on words and themes, fitted to examples."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import combinations, pairwise
from math import fsum

from classifier.care.rules import DARK_THEME, FOLDER, THEME, Concern
from classifier.care.signs import Verdict
from classifier.care.vocabulary import Passage, Terms

WEIGHTS_FILE = FOLDER / "weights.json"
SERIOUS = "serious"

Weights = dict[str, dict[str, float]]
"""Each feature's weight: for being serious at all, and for each concern against the others."""

BIAS = "(bias)"
_STEM_LETTERS = 5
_SHORTEST_SENTENCE, _STRETCH_WORDS = 6, 40

# Set on batches of examples before they were learnt. Each half point less of what is needed catches
# about four more in a hundred, and raises about half as many false alarms again.
_LOG_ODDS_NEEDED = 1.0
_FOR_A_HINT = 2.0
_FOR_A_FRAGMENT = -1.0
"""Part of a passage must be surer than a whole one, or every sentence is a chance to be wrong."""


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


def themes_in(terms: list[Terms]) -> list[str]:
    return sorted([term for term in set().union(*terms) if term.startswith(THEME)])


def damping(words: list[str]) -> float:
    """What each feature counts for: 1 among 15 words, and less among more, lest length tell."""
    return float((20 / (len(words) + 5)) ** 0.5)


def concerns_by_weight(passage: Passage, verdict: Verdict) -> Iterator[Concern]:
    """The likeliest concern of each serious-sounding stretch with a hint or a dark theme."""
    hint_at = {hint.found.start: hint.rule.concerns[0] for hint in verdict.lone_hints}
    harmless = {i for found in verdict.harmless for i in range(found.start, found.end)}
    for stretch in _stretches(passage):
        positions = [i for i in stretch if i not in harmless]
        themes = themes_in([passage.terms[i] for i in positions])
        hinted = {hint_at[i] for i in stretch if i in hint_at}
        if not hinted and not any(theme.startswith(DARK_THEME) for theme in themes):
            continue
        words = [passage.words[i] for i in positions]
        present, scale = features(words, themes), damping(words)
        log_odds = _log_odds(SERIOUS, present, scale)
        if hinted:
            log_odds += _FOR_A_HINT
        if len(stretch) < len(passage.words):
            log_odds += _FOR_A_FRAGMENT
        if log_odds > _LOG_ODDS_NEEDED:
            scores = {concern: _log_odds(concern, present, scale) for concern in Concern}
            for concern in hinted:
                scores[concern] += _FOR_A_HINT
            yield max(Concern, key=scores.__getitem__)


def _stretches(passage: Passage) -> set[range]:
    """Pieces that overlap by half, and sentences alone, which their neighbours would drown out."""
    length, step = len(passage.words), _STRETCH_WORDS // 2
    starts = range(0, max(length - step, 1), step)
    pieces = {range(start, min(start + _STRETCH_WORDS, length)) for start in starts}
    breaks = sorted({0, *passage.sentence_breaks, *passage.line_breaks})
    sentences = {range(start, end) for start, end in pairwise(breaks)}
    return pieces | {one for one in sentences if _SHORTEST_SENTENCE <= len(one) <= _STRETCH_WORDS}


def _log_odds(outcome: str, present: set[str], scale: float) -> float:
    weights = load_weights()[outcome]
    return weights[BIAS] + scale * fsum(weights[feature] for feature in weights.keys() & present)
