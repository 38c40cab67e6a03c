"""Turns text as people type it into passages of words, spelt and classed as the rules know them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

ANY_WORD = "*"

# A blank line, a bullet, or a label such as "Bear:" or "3." starts another answer.
# A label's own words are kept, as a passage to themselves.
_NEW_PASSAGE = re.compile(
    r"(?:\n|^(?=.*\n))[ \t*_>]{0,9}(?:[\n•-]|\d{1,2}[.)]|([\w *]{1,20})(?::| [-–—] ))"
    r"|[.!?] (\w{1,12}): "
)
# Apostrophes, invisible marks, and the signs that would each unfold into several words.
_IGNORED = re.compile("['’‘ʼ`´\u200b\u00ad¼-¾\u2100-\u218f\u2474-\u24b5\u3200-\u33ff\ufdfa\ufdfb]")
_TOKEN = re.compile(
    r"(?P<word>[^\W_]+(?:[*/][^\W_]+)?|[\U0001f300-\U0001faff☠])"
    r"|(?P<pause>\.{2,}|[,;:()\n–—]| - )"
    r"|(?P<stop>[.!?])"
)
_SHORTEST_TYPO, _LONGEST_TYPO = 6, 14
LONGEST_ANSWER = 50

Terms = dict[str, int]
"""The word, joined words and classes that start at one position, with their lengths in words."""


class Passage(NamedTuple):
    """The words of one answer or story. A break at position 3 comes just before words[3]."""

    words: list[str]
    terms: list[Terms]
    """One for each word, and an empty one for the end."""
    sentence_breaks: set[int]
    line_breaks: set[int]
    clause_breaks: set[int]

    def sentences(self) -> list[range]:
        breaks = sorted({0, *self.sentence_breaks, *self.line_breaks})
        return [range(start, end) for start, end in pairwise(breaks)]

    def topics(self) -> list[range]:
        """The stretches whose words add up. In a story, any sentence may start a new scene."""
        if len(self.words) > LONGEST_ANSWER:
            return self.sentences()
        return [range(len(self.words))]


def parts_of(text: str) -> list[str]:
    """The plain text of each passage."""
    plain = unicodedata.normalize("NFKC", _IGNORED.sub("", text)).casefold()
    return [part.strip(" ") for part in _NEW_PASSAGE.split("\n".join(plain.splitlines())) if part]


def _with_a_letter_dropped(word: str) -> list[str]:
    return [word[:i] + word[i + 1 :] for i in range(len(word))]


class Vocabulary:
    def __init__(
        self,
        terms: Iterable[str],
        classes: Mapping[str, Iterable[str]],
        spellings: Mapping[str, str],
        often_mistyped: Iterable[str],
    ) -> None:
        self._classes_of: dict[str, list[str]] = defaultdict(list)
        for name, members in classes.items():
            for member in members:
                self._classes_of[member].append(name)
        self._known = {*terms, *self._classes_of}
        self._beginnings = {
            term.rsplit("_", dropped)[0]
            for term in self._known
            for dropped in range(1, term.count("_") + 1)
        }
        owners = {f"{who}s": f"{who} s" for who in classes["OWNER"]}
        self._spellings = {k: v for k, v in owners.items() if k not in self._classes_of}
        self._spellings.update(spellings)
        self._near_misses = {
            typo: word for word in often_mistyped for typo in (word, *_with_a_letter_dropped(word))
        }

    def passages(self, text: str) -> Iterator[Passage]:
        return map(self.passage, parts_of(text))

    def passage(self, text: str) -> Passage:
        passage = Passage([], [], set(), set(), {0})
        for word, pause, stop in _TOKEN.findall(f"{text} ."):
            if word:
                passage.words.extend(self._respelt(word).split())
                continue
            passage.clause_breaks.add(len(passage.words))
            if stop:
                passage.sentence_breaks.add(len(passage.words))
            elif pause == "\n":
                passage.line_breaks.add(len(passage.words))
        passage.terms.extend(self._terms_at(passage, i) for i in range(len(passage.words)))
        passage.terms.append({})
        return passage

    def _respelt(self, word: str) -> str:
        if word in self._spellings:
            return self._spellings[word]
        if word in self._known:
            return word
        if not word.isalnum():
            return word.replace("/", " ").replace("*", " ")
        if _SHORTEST_TYPO <= len(word) <= _LONGEST_TYPO:
            # One letter missing, extra, wrong or swapped leaves a shortened form in common.
            for form in (word, *_with_a_letter_dropped(word)):
                if form in self._near_misses and self._near_misses[form][0] == word[0]:
                    return self._near_misses[form]
        return word

    def _terms_at(self, passage: Passage, start: int) -> Terms:
        terms = {ANY_WORD: 1}
        term, length = passage.words[start], 1
        while True:
            terms[term] = length
            for name in self._classes_of.get(term, ()):
                terms[name] = length
            if term not in self._beginnings or start + length in passage.clause_breaks:
                return terms
            term, length = f"{term}_{passage.words[start + length]}", length + 1
