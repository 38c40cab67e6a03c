"""Cuts text into clauses of stemmed words, and marks what is negated."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import Stemmer

# Not "and": keeping "cold and damp" together lowered held-out log loss from .308 to .296.
_CLAUSE_BREAK = re.compile(r"[.,;:!?()\n—–]+| - |\b(?:but|though|then|because)\b")
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_ARTICLES = frozenset(["a", "an", "the", "my"])
_NOT = frozenset(
    {"not", "neither", "nor", "cannot", "cant", "dont", "doesnt", "didnt", "isnt", "arent", "aint"}
    | {"wasnt", "werent", "wont", "wouldnt", "couldnt", "shouldnt", "hasnt", "havent", "hadnt"}
)
NEGATORS = frozenset(
    ["not", "no", "nothing", "nobody", "barely", "hardly", "scarcely", "never", "without", "none"]
)
_NEGATION_REACH = 2
# These pass a negation on without using up its reach: "not really all that big".
_DEGREES = frozenset(["very", "too", "so", "that", "all", "realli", "quit", "particular", "exact"])


class Word(NamedTuple):
    written: str
    stem: str
    negated: bool


Clause = list[Word]


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", text.replace("´", "'")).lower().replace("’", "'")


def plain_words(text: str) -> list[str]:
    return [word.replace("'", "") for word in _WORD.findall(_folded(text))]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    word = word.replace("'", "")
    # A stemmer is not safe to share between threads, and costs next to nothing to make.
    return "not" if word in _NOT else str(Stemmer.Stemmer("english", 0).stemWord(word))


def clauses(text: str) -> list[Clause]:
    return [words for part in _CLAUSE_BREAK.split(_folded(text)) if (words := _clause(part))]


def phrase(text: str) -> Clause:
    """The words of a cue, which is matched inside a clause."""
    return _clause(_folded(text))


def _clause(text: str) -> Clause:
    words = []
    reach = 0
    for written in _WORD.findall(text):
        if written in _ARTICLES:
            continue
        root = stem(written)
        if root == "not" or written in NEGATORS:
            # Unstemmed, or "barely" would be "bare" and "hardly" would be "hard".
            words.append(Word(written, "not" if root == "not" else written, False))
            reach = _NEGATION_REACH
        else:
            words.append(Word(written, root, reach > 0))
            reach -= root not in _DEGREES
    return words
