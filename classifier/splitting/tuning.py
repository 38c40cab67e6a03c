"""Every number that the splitter goes by: fitted, or given with its reason."""

from typing import NamedTuple

# What each clue in clues.py adds to the log odds of a way to split a text.
# Fitted, and written here, by `python -m benchmarks.fit_splitter`.
WEIGHTS = {
    "scene: has its words": 1.07,
    "scene: at its own number": 5.98,
    "scene: headed elsewhere": -2.18,
    "talk: goes on": 1.55,
    "talk: has its words": 0.52,
    "talk: of the game": 3.28,
    "talk: outside a list": 3.35,
    "stays: within a line": 2.68,
    "stays: in a new line": 2.49,
    "stays: in a new paragraph": -3.46,
    "stays: in a new item": 1.18,
    "stays: points back": -0.07,
    "stays: mentions it": 1.72,
    "named: as a setting": -1.4,
    "named: and described": 1.42,
    "named: first of what is new": 2.16,
    "named: more plainly elsewhere": -0.47,
    "named: next in order": 2.23,
    "named: among several things": 0.97,
    "named: within a line": -0.7,
    "named: within a sentence": -3.53,
    "named: in a run of clauses": 3.32,
    "unnamed: where names are usual": -1.03,
    "unnamed: beside a name": -0.71,
    "unnamed: within a line": -1.36,
    "unnamed: after the first segment": -0.03,
    "unnamed: in another version of the game": -1.74,
    "next in order, in a list": 4.58,
    "leaves another thing within a line": 2.53,
    "starts: a scene": -2.07,
    "starts: another thing": -0.63,
    "starts: with its words": 0.65,
    "starts: within an item": -5.19,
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
