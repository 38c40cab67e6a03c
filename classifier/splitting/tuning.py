"""Every number that the splitter goes by: fitted, or given with its reason."""

from typing import NamedTuple

# What each clue in clues.py adds to the log odds of a way to split a text.
# Fitted, and written here, by `python -m benchmarks.fit_splitter`.
WEIGHTS = {
    "scene: has its words": 1.13,
    "scene: at its own number": 7.43,
    "scene: headed elsewhere": -1.69,
    "talk: goes on": 2.17,
    "talk: has its words": 0.38,
    "talk: of the game": 2.75,
    "talk: outside a list": 2.78,
    "stays: within a line": 2.96,
    "stays: in a new line": 2.23,
    "stays: in a new paragraph": -2.11,
    "stays: in a new item": 2.62,
    "stays: points back": 0.61,
    "stays: in a line that opens with another name": -0.76,
    "stays: mentions it": 1.4,
    "named: setting": -0.59,
    "named: subject": 0.96,
    "named: reached": 0.82,
    "named: described": 2.05,
    "named: introduced": 0.76,
    "named: found": 1.14,
    "named: first of what is new": 1.25,
    "named: within a line": -1.11,
    "named: among several things": 0.74,
    "named: another thing": 0.71,
    "named: scenery within a line": -0.58,
    "unnamed: implied": 0.96,
    "unnamed: within a line": -3.3,
    "unnamed: after the first segment": -0.54,
    "unnamed: beside a name": -1.66,
    "unnamed: where names are usual": -0.28,
    "unnamed: in another version of the game": -0.86,
    "next in order, in a list": 5.04,
    "leaves another thing within a line": 2.17,
    "starts: a scene": -1.93,
    "starts: another thing": 0.33,
    "starts: with its words": 0.91,
    "starts: within an item": -4.96,
}


class Bar(NamedTuple):
    """The least log odds of answers against other talk."""

    in_all: float
    per_word: float


# Twenty to one is enough for someone who has asked. The share for each word keeps a long text from
# creeping over the bar.
LIKELY = Bar(3.0, 0.1)
# Three thousand to one, to speak up unasked. benchmarks.splitting counts the chatter that passes.
CERTAIN = Bar(8.0, 0.5)
# A lone answer is put to its sender unless its scene is about five times likelier than the next.
CLEAR_MARGIN = 1.5

# Two of anything may be chance. Three questions, labels or brackets are a habit.
HABIT = 3
# Labels, greetings and the adjectives before a noun all fit in "Scene 2: the body of water".
PHRASE_WORDS = 6
# "It is", "I take it" and "But then it" all point back within three words.
OPENING_WORDS = 3
# One slip in a word of five letters or more passes: "watr" is 0.89 like "water".
TYPO_LIKENESS = 0.85
# A question is the test's own if few of its words are missing from the questionnaire's questions.
FAMILIAR_SHARE = 0.7
# Mail programs wrap at 60 to 80 columns, and a long word can leave a line well short of that.
WRAPPED_WIDTHS = range(40, 101)

# These bound the work on text that is no real submission. Past them it is kept, but not examined.
MOST_SEGMENTS = 400
MOST_SENTENCE_CHARACTERS = 600
MOST_QUOTATIONS = 12
