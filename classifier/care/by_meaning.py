"""Care for text in another language: regressions on its meaning, fitted on the English examples."""

from functools import cache

import msgspec
import numpy as np

from classifier.care import CLEARLY_OF_A_KIND, FOR_BEING_ONLY_A_PART, Concern, concern_in
from classifier.care import speaks_of_a_loss as speaks_of_a_loss_in_english
from classifier.care.detectors import GRAVE, LOSS, SERIOUS
from classifier.care.passages import passages
from classifier.meaning.encoder import SCALE, SHIPPED_FILE
from classifier.meaning.model import Meaning
from classifier.meaning.sentences import at_most, sentences_in
from classifier.reading.analyzer import Analyzer
from classifier.reading.counts import Matrix

WEIGHTS_FILE = SHIPPED_FILE.with_name("care-weights.json")
"""For each regression, its bias and then a weight for each attribute."""
# In log odds. They were set on benchmarks/data/abroad-care.jsonl.
_POSSIBLE, _PLAIN = -0.8, 1.5
# Up to so many sentences, an answer is judged whole. In a longer one, any could be drowned out.
_SENTENCES_JUDGED_WHOLE = 2


def concern_in_any_language(analyzer: Analyzer, text: str) -> Concern:
    concern = concern_in(text)
    if concern == Concern.POSSIBLE and analyzer.is_in_another_language(text):
        # There the English regression is only noise, but a passage of English still counts.
        english = [x for x in passages(text) if not analyzer.is_in_another_language(x)]
        concern = max(map(concern_in, english), default=Concern.NONE)
    return max(concern, _concern_by_meaning(analyzer, text))


def speaks_of_a_loss(analyzer: Analyzer, text: str) -> bool:
    if analyzer.meaning and analyzer.is_in_another_language(text):
        return bool(_log_odds(LOSS, analyzer.meaning.attributes([text]))[0] >= CLEARLY_OF_A_KIND)
    return speaks_of_a_loss_in_english(text)


def _concern_by_meaning(analyzer: Analyzer, text: str) -> Concern:
    if analyzer.meaning is None:
        return Concern.NONE
    wholes = at_most([x for x in passages(text) if analyzer.meaning_in_place_of_words(x)])
    long_ones = [x for x in map(sentences_in, wholes) if len(x) > _SENTENCES_JUDGED_WHOLE]
    parts = at_most([sentence for sentences in long_ones for sentence in sentences])
    return max(
        _gravest(analyzer.meaning, wholes, handicap=0),
        _gravest(analyzer.meaning, parts, handicap=FOR_BEING_ONLY_A_PART),
    )


def _gravest(meaning: Meaning, texts: list[str], handicap: float) -> Concern:
    attributes = meaning.attributes(texts)
    odds = _log_odds(SERIOUS, attributes) - handicap
    for kind, concern in ((GRAVE, Concern.GRAVE), (LOSS, Concern.LOSS)):
        if ((odds >= _PLAIN) & (_log_odds(kind, attributes) >= CLEARLY_OF_A_KIND)).any():
            return concern
    return Concern.POSSIBLE if (odds >= _POSSIBLE).any() else Concern.NONE


def _log_odds(regression: str, attributes: Matrix) -> Matrix:
    bias, *weights = _weights()[regression]
    odds: Matrix = bias + attributes / SCALE @ np.array(weights)
    return odds


@cache
def _weights() -> dict[str, list[float]]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, list[float]])
