"""Every number that reading depends on: fitted by benchmarks/calibrate.py, or with its reason."""

from typing import NamedTuple


class Weights(NamedTuple):
    """What each kind of evidence adds to a category's log odds against `unstated`."""

    clause: float
    answer: float
    cue: float
    hint: float
    pattern: float
    overruled: float
    early: float
    claim: float


# Scoring. docs/classifier.md has the formula.

WEIGHTS = Weights(
    clause=0.66,
    answer=1.65,
    cue=0.5,
    hint=0.23,
    pattern=0.81,
    overruled=1.49,
    early=0.98,
    claim=-0.86,
)
"""Fitted. docs/classifier.md shows them too."""
WORD_OR_PAIR_SHARE, BEGINNING_SHARE = 0.4, 0.2
"""A word, its beginning and its pair share one vote. The beginning mostly repeats the word."""
SMOOTHING = 1
"""Laplace's: everything has been seen once with every label."""
SMOOTHING_WITHOUT_CUES = 2
"""Where words alone decide, rare ones do more harm: this adds .005 on Banking77 and on WebKB."""
EMPTY_COLUMN = 20
"""About one short answer's features. Added to every label's total, so that none is zero."""
CUE_ANSWERS = 8
"""A cue is trusted as if this many answers bore it out: enough to be read before any label."""
HINT_ANSWERS = 3
"""The same for a hint. It is the fewest with which a hint alone is read."""
LOYAL_WEIGHT = 2.5
"""Above its fitted 0.8, so that two corrections teach a new word. That costs under .01 of F1."""
LEAST_WITHOUT_A_SIGN = 0.5
"""The chance that a category needs when no cue or hint was found. Below it, few are right."""
LONG_ANSWER = 50
"""In words. A cue loses no more weight beyond this, so that it counts in text of any length."""
TAUGHT_WEIGHT = 12.0
"""Enough to outvote a word that all the starter answers read the other way."""

# Sureness.

SURE = 0.83
"""The least confidence at which sure readings of real text are nine in ten right."""
MOST_WHEN_UNSURE = 0.8
"""The most confidence for text that may be off the subject, or for a label with few answers."""
ANSWERS_TO_BE_TRUSTED = 20
"""With fewer, a label needs more to be sure. It keeps Banking77 at 95% from 5 labels a class."""
DOUBTFUL_SILENCE = 0.6
"""Most facets of most answers are unstated, so only a close call is worth a reader's time."""
LEAST_KNOWN_SHARE = 0.65
LEAST_TOPIC_ODDS = 6.0
MOST_BEHIND_ANOTHER_SCENE = 6.0
"""Text is on the subject if it passes all three. Few of benchmarks/data/off-topic.txt do."""

# Asking. benchmarks/asking.py shows what they give.

DOUBT_WORTH_A_TAP = 0.27
"""About the least that keeps a walk of brief answers under four taps."""
DOUBT_ALWAYS_WORTH_A_TAP = 0.5
"""Likelier wrong than right, so no tap is saved for later."""

# Words.

TIE_REACH = 15
"""In words. A subject is seldom further than this from what is said of it."""
USES_OF_A_REAL_WORD = 2
"""One answer may hold a typo. A word that two have used is not mended."""
FOREIGN_SHARE_TO_READ_IT = 0.02
"""A few labelled answers in another language, among thousands, do not teach the model it."""

# Memory.

BYTES_KEPT = 15_000_000
"""Of counts and weights: about 35,000 rows, the words of several hundred walks."""
