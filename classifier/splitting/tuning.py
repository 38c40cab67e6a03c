"""Every number that the splitter goes by: fitted, or given with its reason."""

from typing import NamedTuple

# What each clue in clues.py adds to the log odds of a way to split a text.
# Fitted, and written here, by `python -m benchmarks.fit_splitter`.
WEIGHTS = {
    "scene: has its words": 1.13,
    "scene: has more of its words than any other segment": 0.45,
    "scene: at its own number": 5.73,
    "scene: headed elsewhere": -2.08,
    "talk: goes on": 2.25,
    "talk: has its words": 0.25,
    "talk: of the game": 2.03,
    "talk: outside a list": 3.29,
    "stays: within a line": 2.76,
    "stays: in a new line": 2.67,
    "stays: in a new paragraph": -1.58,
    "stays: in a new item": 1.09,
    "stays: in a new line of a list": -0.43,
    "stays: points back": 1.34,
    "stays: mentions it": 1.26,
    "named: setting": -1.24,
    "named: subject": 0.63,
    "named: described": 1.65,
    "named: introduced": 0.34,
    "named: found": 1.07,
    "named: first of what is new": 2.33,
    "named: within a line": -1.13,
    "named: among several things": 0.59,
    "named: another thing": 2.32,
    "named: scenery within a line": -1.01,
    "named: not for the first time": -0.55,
    "unnamed: implied": 1.45,
    "unnamed: within a line": -2.05,
    "unnamed: after the first segment": -1.23,
    "unnamed: beside a name": -0.59,
    "unnamed: where names are usual": -0.5,
    "unnamed: in another version of the game": -1.57,
    "next in order, in a list": 6.25,
    "starts: a scene": -1.34,
    "starts: another thing": -1.36,
    "starts: with its words": 0.47,
    "starts: within an item": -2.71,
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
