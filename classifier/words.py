"""Cuts text into words, once, for splitting, care and reading."""

import re
import threading
import unicodedata
from functools import cache, cached_property, lru_cache
from itertools import chain, groupby, islice
from typing import Literal, NamedTuple

import Stemmer

from classifier import english
from classifier.games.emoji import names_by_glyph

LONGEST_WORD = 40
"""Longer than any English word. The rest is cut off, so that no cache holds a huge one."""
WORDS_CACHED = 20_000
"""In each cache of words: an everyday vocabulary, in about 4 MB."""
# Enough for the answers of a few submissions, as they pass from splitting to care to reading.
_TEXTS_CACHED, _LONGEST_CACHED_TEXT = 128, 1000
# In words: "no big trees" denies both, and a third is usually about something else.
_NEGATION_REACH = 2
# No writing stacks more accents on one letter, and Unicode's stream-safe format has the same limit.
_MOST_MARKS = 30

_LETTERS = re.compile(r"[^\W_]+")
_TOKEN = re.compile(
    r"[^\W_]+(?:['*][^\W_]+)*"  # A word, such as "don't" or "d*mn".
    r"|:(?:[a-z][a-z0-9_+-]*|[+-]1):"  # An emoji's name.
    r"|\.{1,3}|[,;:!?()\n—–]| - "
    "|[\u2300-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff]"  # An emoji's glyph.
)
PUNCTUATION = frozenset([*".,;:!?()\n—–", "..", "...", " - "])
# Not "and": "cold and damp" is one thought, and a subject carries over it.
_STARTS_A_CLAUSE = frozenset(["but", "though", "then", "because"])
_APOSTROPHES, _INVISIBLE = "’‘ʼ´`", "\u200b\u00ad"

_stemmer, _stemmer_lock = Stemmer.Stemmer("english", 0), threading.Lock()


class Word(NamedTuple):
    written: str
    stem: str
    negated: bool

    @property
    def marked(self) -> str:
        """Its stem, with "!" before it if it is negated."""
        return f"!{self.stem}" if self.negated else self.stem

    @property
    def is_participle(self) -> bool:
        """As "painted" and "logging" are, and "bed" and "ring" are not."""
        return self.written.endswith(("ed", "ing")) and self.written != self.stem


Clause = list[Word]


class Text:
    """A text's tokens, and what follows from them. It is shared, so its lists are never changed."""

    def __init__(self, written: str) -> None:
        self.written = written
        self.tokens = _tokens(written)
        """Words, emoji and punctuation, in lower case."""

    @cached_property
    def words(self) -> list[str]:
        """Letters and digits alone, so "don't" is "dont"."""
        return list(chain.from_iterable(map(words_in_token, self.tokens)))

    @cached_property
    def stems(self) -> list[str]:
        """Each one once."""
        return list(dict.fromkeys(map(stem, self.words)))

    @cached_property
    def clauses(self) -> list[Clause]:
        """Without articles. An emoji is one word, such as ":runner:", however it was typed."""
        found: list[list[str]] = [[]]
        for token in self.tokens:
            if token in PUNCTUATION:
                found.append([])
            elif token in _STARTS_A_CLAUSE:
                found.append([token])
            else:
                found[-1].append(token)
        return list(filter(None, map(_clause, found)))

    def around(self, start: int, stop: int, reach: int) -> tuple[list[str], list[str]]:
        """The stems and punctuation on each side of these words, counted as in `clauses`."""
        stems, places = self._stems_and_punctuation
        first, last = places[start], places[stop - 1]
        return stems[max(first - reach, 0) : first], stems[last + 1 : last + 1 + reach]

    @cached_property
    def _stems_and_punctuation(self) -> tuple[list[str], list[int]]:
        """With the place of each word among them."""
        stems, places = [], []
        for token in self.tokens:
            if token in PUNCTUATION:
                stems.append(token)
            elif word := _word(token):
                places.append(len(stems))
                stems.append(word.stem)
        return stems, places


_cached_text = lru_cache(_TEXTS_CACHED)(Text)


def cut(text: str) -> Text:
    """The same `Text` for everything that asks about these characters in a short while."""
    return _cached_text(text) if len(text) <= _LONGEST_CACHED_TEXT else Text(text)


def plain_words(text: str) -> list[str]:
    return Text(text).words


def clauses(text: str) -> list[Clause]:
    return Text(text).clauses


def phrase(text: str) -> Clause:
    """The words of a cue, which is matched inside a clause."""
    return _clause(_tokens(text))


def first_stem(text: str) -> str:
    """That of the phrase's first word, found without cutting up the rest where that can be done."""
    first = text.partition(" ")[0]
    word = _word(first.lower()) if first.isascii() and first.isalpha() else None
    return word.stem if word else next((word.stem for word in phrase(text)), "")


def normalize(form: Literal["NFC", "NFKC"], text: str) -> str:
    """As `unicodedata.normalize`, which alone takes seconds to sort a long run of accents."""
    if text.isascii():
        return text
    marks = {c for c in set(text) if unicodedata.combining(unicodedata.normalize("NFKD", c)[0])}
    if marks:
        runs = groupby(text, marks.__contains__)
        text = "".join("".join(islice(run, _MOST_MARKS if mark else None)) for mark, run in runs)
    return unicodedata.normalize(form, text)


def plain_characters(text: str) -> str:
    """With one way to write each letter, apostrophe and punctuation mark."""
    if text.isascii():
        return text.replace("`", "'")
    return normalize("NFKC", text.translate({ord(c): _stand_in(c) for c in set(text)}))


def _stand_in(character: str) -> str:
    if character in _APOSTROPHES:
        return "'"
    if character in _INVISIBLE:
        return ""
    # Unfolded, "™" would join the word before it, and some characters make a whole sentence.
    length = len(unicodedata.normalize("NFKC", character))
    is_symbol = unicodedata.category(character).startswith(("S", "N"))
    return " " if length > (1 if is_symbol else len("ffi")) else character


def _tokens(text: str) -> list[str]:
    tokens: list[str] = _TOKEN.findall(plain_characters(text).lower())
    if len(text) > LONGEST_WORD and max(map(len, tokens), default=0) > LONGEST_WORD:
        return [token[:LONGEST_WORD] for token in tokens]
    return tokens


@lru_cache(WORDS_CACHED)
def words_in_token(token: str) -> tuple[str, ...]:
    """One for a word, none for punctuation, and perhaps several for an emoji's name."""
    return (token,) if token.isalnum() else tuple(_LETTERS.findall(token.replace("'", "")))


def stem(word: str) -> str:
    return _stem(word[:LONGEST_WORD])


@lru_cache(WORDS_CACHED)
def _stem(word: str) -> str:
    word = word.replace("'", "")
    if word in english.NOT:
        return "not"
    with _stemmer_lock:
        return str(_stemmer.stemWord(word.encode(errors="replace").decode()))


@cache
def common_nouns() -> frozenset[str]:
    return frozenset(word.stem for word in _clause(sorted(english.word_list("nouns"))))


@lru_cache(WORDS_CACHED)
def _word(token: str) -> Word | None:
    if token in english.ARTICLES or token in PUNCTUATION:
        return None
    bare = token.replace("'", "")
    usual = english.SAME_WORD.get(bare, bare)
    if bare in english.NEGATORS or token.startswith(":"):
        # Unstemmed, or "barely" would be "bare" and "hardly" would be "hard".
        return Word(token, usual, False)
    if token[0].isalnum():
        return Word(token, _stem(usual), False)
    name = names_by_glyph().get(token)
    return _word(f":{name}:") if name else None


def _clause(tokens: list[str]) -> Clause:
    words = list(filter(None, map(_word, tokens)))
    reach = 0
    for place, (written, root, _) in enumerate(words):
        if root in english.NEGATORS or (written == "to" and _follows_too(words, place)):
            reach = _NEGATION_REACH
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
