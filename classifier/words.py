"""Cuts text into clauses of stemmed words, and marks what is negated."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

import Stemmer

from classifier import english
from classifier.english import NEGATORS

LONGEST_WORD = 40
NEGATION_REACH = 2
WORDS_KEPT = 20_000

_WORD = r"[^\W_]+(?:'[^\W_]+)*"
_EMOJI_NAME = r":(?:[a-z][a-z0-9_+-]*|[+-]1):"
_PUNCTUATION = r"[.,;:!?()\n—–]| - "
_PLAIN_WORD = re.compile(_WORD)
_TOKEN = re.compile(f"{_WORD}|{_EMOJI_NAME}|{_PUNCTUATION}")
_PICTURE = re.compile("[\u2300-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff]")
# Not "and": "cold and damp" is one thought, and a subject carries over it.
_STARTS_A_CLAUSE = frozenset(["but", "though", "then", "because"])
_BREAKS = frozenset([*".,;:!?()\n—–", " - "])


class Word(NamedTuple):
    written: str
    stem: str
    negated: bool

    @property
    def is_participle(self) -> bool:
        """As "painted" and "logging" are, and "bed" and "ring" are not."""
        return self.written.endswith(("ed", "ing")) and self.written != self.stem


Clause = list[Word]


class Text:
    """An answer, cut into words once for everything that reads it."""

    def __init__(self, written: str) -> None:
        self.written = written
        self.clauses = clauses(written)


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    # Some characters stand for a whole sentence, and would make a text 18 times as long.
    wide = {ord(c): " " for c in set(text) if len(unicodedata.normalize("NFKC", c)) > 3}
    plain = text.translate(wide | {ord("´"): "'", ord("’"): "'"})
    return unicodedata.normalize("NFKC", plain).lower()


def plain_words(text: str) -> list[str]:
    return [word.replace("'", "") for word in _PLAIN_WORD.findall(_folded(text))]


def stem(word: str) -> str:
    return _stem(word[:LONGEST_WORD])


@lru_cache(maxsize=WORDS_KEPT)
def _stem(word: str) -> str:
    word = word.replace("'", "")
    # A stemmer is not safe to share between threads, and costs next to nothing to make.
    return "not" if word in english.NOT else str(Stemmer.Stemmer("english", 0).stemWord(word))


@lru_cache(maxsize=WORDS_KEPT)
def word_of(token: str) -> Word:
    bare = token.replace("'", "")
    if bare in NEGATORS or token.startswith(":"):
        # Unstemmed, or "barely" would be "bare" and "hardly" would be "hard".
        return Word(token, english.SAME_WORD.get(bare, bare), False)
    return Word(token, _stem(english.SAME_WORD.get(bare, bare)), False)


@cache
def common_nouns() -> frozenset[str]:
    return frozenset(word_of(noun).stem for noun in english.word_list("nouns"))


def clauses(text: str) -> list[Clause]:
    """An emoji is one word, such as ":runner:", whether it came as a picture or by name."""
    found: list[list[str]] = [[]]
    for token in _tokens(text):
        if token in _BREAKS:
            found.append([])
        elif token in _STARTS_A_CLAUSE:
            found.append([token])
        else:
            found[-1].append(token)
    return [clause for tokens in found if tokens and (clause := _clause(tokens))]


def phrase(text: str) -> Clause:
    """The words of a cue, which is matched inside a clause."""
    return _clause([token for token in _tokens(text) if token not in _BREAKS])


def _tokens(text: str) -> list[str]:
    folded = _folded(text)
    if not folded.isascii():
        folded = _PICTURE.sub(lambda picture: _emoji_names().get(picture[0], " "), folded)
    tokens: list[str] = _TOKEN.findall(folded)
    if max(map(len, tokens), default=0) > LONGEST_WORD:
        return [token[:LONGEST_WORD] for token in tokens]
    return tokens


@cache
def _emoji_names() -> dict[str, str]:
    # Imported on use: its table takes longer to load than a submission takes to read.
    from emoji_data_python import emoji_data

    return {emoji.char.rstrip("\ufe0f"): f" :{emoji.short_name}: " for emoji in emoji_data}


def _clause(tokens: list[str]) -> Clause:
    words = [word_of(token) for token in tokens if token not in english.ARTICLES]
    reach = 0
    for place, (written, root, _) in enumerate(words):
        if root in NEGATORS or (written == "to" and _follows_too(words, place)):
            reach = NEGATION_REACH
        elif not reach:
            continue
        elif written == "and" or written in english.WRITER:
            reach = 0
        else:
            words[place] = Word(written, root, True)
            if written not in english.PASS_NEGATION_ON:
                reach -= 1
    return words


def _follows_too(words: Clause, place: int) -> bool:
    """A wall that is "too high to climb" is not climbed."""
    return place > 1 and words[place - 2].written == "too"
