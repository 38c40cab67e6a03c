"""Every number that the splitter goes by: fitted, or given with its reason."""

from typing import NamedTuple

# What each clue in clues.py adds to the log odds of a way to split a text.
# Fitted, and written here, by `python -m benchmarks.fit_splitter`.
WEIGHTS = {
    "scene: has its words": 1.01,
    "scene: at its own number": 7.69,
    "scene: headed elsewhere": -0.93,
    "talk: goes on": 1.93,
    "talk: has its words": 0.29,
    "talk: of the game": 2.42,
    "talk: outside a list": 3.33,
    "stays: within a line": 2.61,
    "stays: in a new line": 2.41,
    "stays: in a new paragraph": -1.82,
    "stays: in a new item": 1.9,
    "stays: points back": 0.87,
    "stays: in a line that opens with another name": -0.06,
    "stays: mentions it": 2.14,
    "named: setting": -1.24,
    "named: subject": 0.48,
    "named: described": 2.11,
    "named: introduced": 0.74,
    "named: found": -0.01,
    "named: first of what is new": 0.79,
    "named: within a line": -1.08,
    "named: among several things": 0.99,
    "named: another thing": 2.01,
    "named: scenery within a line": -1.17,
    "unnamed: implied": 0.28,
    "unnamed: within a line": -2.45,
    "unnamed: after the first segment": -0.78,
    "unnamed: beside a name": -1.2,
    "unnamed: where names are usual": -1.06,
    "unnamed: in another version of the game": -1.24,
    "next in order, in a list": 6.44,
    "starts: a scene": -0.52,
    "starts: another thing": -0.51,
    "starts: with its words": 0.69,
    "starts: within an item": -3.76,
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
