"""What a typed line is for. Naive Bayes on its words and pairs of words.

It learns from data/lines, which has a file for each intent and suits any game.
"""

from collections import Counter
from enum import StrEnum
from functools import cache
from itertools import pairwise

import numpy as np

from classifier.games.files import DATA
from classifier.reading.counts import ANSWERS, TOTAL, Tally
from classifier.text_files import read_text
from classifier.words import cut, stem, words_in_token


class Intent(StrEnum):
    ANSWER = "answer"
    CORRECTION = "correction"
    ADDITION = "addition"
    ASIDE = "aside"
    GREETING = "greeting"
    THANKS = "thanks"
    REMARK = "remark"
    # Questions.
    HELP = "help"
    EXPLAIN = "explain"
    LENGTH = "length"
    PRIVACY = "privacy"
    MY_TYPE = "my_type"
    TEAM = "team"
    MY_PLACE = "my_place"
    """Joining a round or leaving it, which only a button does."""
    # Commands.
    START = "start"
    START_AGAIN = "start_again"
    SKIP = "skip"
    BACK = "back"
    STOP = "stop"
    FINISH = "finish"
    TAP_INSTEAD = "tap_instead"


DESCRIPTIONS = (Intent.ANSWER, Intent.CORRECTION, Intent.ADDITION)
COMMANDS = (
    *(Intent.START, Intent.START_AGAIN, Intent.SKIP, Intent.BACK),
    *(Intent.STOP, Intent.FINISH, Intent.TAP_INSTEAD),
)


_SCOPE = "#intents"
# A feature's rate in an intent is drawn this far towards its overall rate. Adding a count, as
# Laplace does, drowned the small intents: six commands in ten were understood, and not eight.
_SMOOTHING = 0.5
# A line that is in the files, such as a bare "stop", has too few features to be sure by them.
_LOG_ODDS_OF_A_KNOWN_LINE = 6


def _words(line: str) -> list[str]:
    tokens = cut(line).tokens
    return [word for token in tokens if token[0] != ":" for word in words_in_token(token)]


def _features(line: str) -> set[str]:
    """Its stems, their pairs, its emoji, and the marks of a question and of a typo put right."""
    stems = [stem(word) for word in _words(line)]
    pairs = map(" ".join, pairwise(["^", *stems, "$"]))
    emoji = (token for token in cut(line).tokens if token[0] == ":")
    return {*stems, *pairs, *emoji, *(mark for mark in "?*" if mark in line)}


def _whole(line: str) -> str:
    return f"={' '.join(_words(line))}"


def lines_of(intent: Intent) -> list[str]:
    return read_text(DATA / "lines" / f"{intent}.txt").splitlines()


@cache
def _counts() -> Tally:
    """No correction changes them, and they are quick to make, so they are not stored."""
    columns = []
    for intent in Intent:
        lines = lines_of(intent)
        column = Counter(feature for line in lines for feature in _features(line))
        column.update({TOTAL: column.total(), ANSWERS: len(lines)})
        column.update(set(map(_whole, lines)))
        columns.append(column)
    tally = Tally()
    tally.add(_SCOPE, columns)
    return tally


def log_odds(line: str) -> dict[Intent, float]:
    """Up to a constant."""
    rows = _counts().rows(_SCOPE, [ANSWERS, TOTAL, _whole(line), *_features(line)], len(Intent))
    lines, totals, is_known, counts = rows[0], rows[1], rows[2], rows[3:]
    # A feature that has never been seen says nothing.
    counts = counts[counts.any(axis=1)]
    overall = counts.sum(axis=1, keepdims=True) / totals.sum()
    rates = (1 - _SMOOTHING) * counts / totals + _SMOOTHING * overall
    scores = np.log(lines) + np.log(rates).sum(axis=0) + _LOG_ODDS_OF_A_KNOWN_LINE * is_known
    return dict(zip(Intent, scores.tolist(), strict=True))


def knows_every_word(line: str) -> bool:
    """As it does "ty" and "skp", which no answer has."""
    stems = [stem(word) for word in _words(line)]
    return bool(_counts().rows(_SCOPE, stems, len(Intent)).any(axis=1).all())
