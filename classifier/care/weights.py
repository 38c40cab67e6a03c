"""Catches what no rule foresaw: a logistic regression on words and themes, fitted to examples."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from math import fsum

from classifier.care.rules import DARK_THEME, FOLDER, THEME, Concern
from classifier.care.signs import Verdict
from classifier.care.vocabulary import LONGEST_ANSWER, Passage, Terms

WEIGHTS_FILE = FOLDER / "weights.json"

Weights = dict[str, dict[str, float]]
"""Each feature's weight: for each concern, against jokes and ordinary answers."""

BIAS = "(bias)"
_STEM_LETTERS = 5
_SHORTEST_SENTENCE = 6

# Log odds, set to withhold under 1% of everyday answers that were not learnt from.
_FOR_A_HINT = 1.0
_NEEDED_OF_A_WHOLE = 0.5
_NEEDED_OF_A_PART = 1.5
"""Part of a passage must be surer than a whole one, or every sentence is a chance to be wrong."""


@cache
def load_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS_FILE.read_bytes())
    return weights


def features(words: list[str], themes: set[str]) -> set[str]:
    """The beginnings of words, neighbouring words, and themes."""
    return {*[word[:_STEM_LETTERS] for word in words], *map(" ".join, pairwise(words)), *themes}


def themes_in(terms: list[Terms]) -> set[str]:
    return {term for term in set().union(*terms) if term.startswith(THEME)}


def damping(words: list[str]) -> float:
    """What each feature counts for: 1 among 15 words, and less among more, lest length tell."""
    return float((20 / (len(words) + 5)) ** 0.5)


def concerns_by_weight(passage: Passage, verdict: Verdict) -> Iterator[Concern]:
    """The likeliest concern of each serious-sounding stretch with a hint or a dark theme."""
    hint_at = {hint.place.start: hint.rule.concerns[0] for hint in verdict.lone_hints}
    for stretch in _stretches(passage):
        positions = [i for i in stretch if i not in verdict.harmless]
        themes = themes_in([passage.terms[i] for i in positions])
        hinted = {hint_at[i] for i in stretch if i in hint_at}
        if not hinted and not any(theme.startswith(DARK_THEME) for theme in themes):
            continue
        words = [passage.words[i] for i in positions]
        present, scale = features(words, themes), damping(words)
        log_odds = {concern: _log_odds(concern, present, scale) for concern in Concern}
        for concern in hinted:
            log_odds[concern] += _FOR_A_HINT
        likeliest = max(Concern, key=log_odds.__getitem__)
        is_whole = len(stretch) == len(passage.words)
        if log_odds[likeliest] > (_NEEDED_OF_A_WHOLE if is_whole else _NEEDED_OF_A_PART):
            yield likeliest


def _stretches(passage: Passage) -> set[range]:
    """Each topic, and each sentence, which its neighbours would drown out. Long ones in pieces."""
    sentences = [one for one in passage.sentences() if len(one) >= _SHORTEST_SENTENCE]
    wholes = sentences if len(passage.topics()) > 1 else [*passage.topics(), *sentences]
    step = LONGEST_ANSWER // 2
    return {
        whole[start : start + LONGEST_ANSWER]
        for whole in wholes
        for start in range(0, max(len(whole) - step, 1), step)
    }


def _log_odds(concern: Concern, present: set[str], scale: float) -> float:
    weights = load_weights()[concern]
    return weights[BIAS] + scale * fsum(weights[feature] for feature in weights.keys() & present)
