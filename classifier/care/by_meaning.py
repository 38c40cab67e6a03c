"""Care for text in another language: regressions on its meaning, fitted on the English examples."""

import re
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
from classifier.text_files import read_text

WEIGHTS_FILE = SHIPPED_FILE.with_name("care-weights.json")
"""For each regression, its bias and then a weight for each attribute."""
PLAIN_STATEMENTS_FILE = SHIPPED_FILE.with_name("plain-statements.txt")
"""A sentence that means one of these is grave, whatever the regressions say."""
# These were set on benchmarks/data/abroad-care.jsonl. The first two are log odds.
_POSSIBLE, _PLAIN = -0.8, 1.5
_COSINE_WITH_A_PLAIN_STATEMENT = 0.75
# A run of letters, from Greek to Korean, that are not Latin.
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1dff\u3040-\ud7af][\u0370-\u1dff\u3040-\ud7af ]+")
_LONGEST_LABEL = 25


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
    wholes, parts = [], []
    for passage in passages(text):
        sentences = sentences_in(passage)
        if analyzer.meaning_in_place_of_words(passage):
            wholes.append(passage)
            parts += [x for x in sentences if x != passage]
        else:
            # Someone may turn to their own language for just the thing that matters.
            wholes += filter(analyzer.meaning_in_place_of_words, sentences)
            wholes += _OTHER_SCRIPT.findall(passage)
    parts += [x.partition(":")[2].strip() for x in wholes if ":" in x[:_LONGEST_LABEL]]
    return max(
        _gravest(analyzer.meaning, at_most(wholes), handicap=0),
        _gravest(analyzer.meaning, at_most(parts), handicap=FOR_BEING_ONLY_A_PART),
    )


def _gravest(meaning: Meaning, texts: list[str], handicap: float) -> Concern:
    attributes = meaning.attributes(texts)
    statements = meaning.attributes(plain_statements()) / SCALE
    if (attributes / SCALE @ statements.T >= _COSINE_WITH_A_PLAIN_STATEMENT).any():
        return Concern.GRAVE
    odds = _log_odds(SERIOUS, attributes) - handicap
    for kind, concern in ((GRAVE, Concern.GRAVE), (LOSS, Concern.LOSS)):
        if ((odds >= _PLAIN) & (_log_odds(kind, attributes) >= CLEARLY_OF_A_KIND)).any():
            return concern
    return Concern.POSSIBLE if (odds >= _POSSIBLE).any() else Concern.NONE


@cache
def plain_statements() -> list[str]:
    return read_text(PLAIN_STATEMENTS_FILE).splitlines()


def _log_odds(regression: str, attributes: Matrix) -> Matrix:
    bias, *weights = _weights()[regression]
    odds: Matrix = bias + attributes / SCALE @ np.array(weights)
    return odds


@cache
def _weights() -> dict[str, list[float]]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, list[float]])
