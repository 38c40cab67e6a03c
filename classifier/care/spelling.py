"""Turns text as people type it into passages of words, spelt as the rules spell them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

# A blank line, a bullet, or a label such as "Bear:" or "3." starts another answer.
_NEW_PASSAGE = re.compile(r"\n[ \t*_>]{0,9}(?:[\n•-]|\d{1,2}[.)]|[\w *]{1,20}:)|[.!?] \w{1,12}: ")
_APOSTROPHES = re.compile("['’‘`´\u200b\u00ad]")
_TOKEN = re.compile(
    r"(?P<word>[^\W_]+(?:[*/][^\W_]+)?|[\U0001f300-\U0001faff☠])"
    r"|(?P<pause>\.{2,}|[,;:()\n–—]| - )"
    r"|(?P<stop>[.!?])"
)
_LONGEST_WORD = 20


@dataclass
class Passage:
    """The words of one answer. A break at position 3 comes just before words[3]."""

    words: list[str] = field(default_factory=list)
    sentence_breaks: set[int] = field(default_factory=set)
    clause_breaks: set[int] = field(default_factory=lambda: {0})


def _with_a_letter_dropped(word: str) -> list[str]:
    return [word[:i] + word[i + 1 :] for i in range(len(word))]


class Speller:
    def __init__(
        self, spellings: Mapping[str, str], often_mistyped: Iterable[str], known: frozenset[str]
    ) -> None:
        self._spellings = spellings
        self._known = known
        self._near_misses = {
            typo: word for word in often_mistyped for typo in (word, *_with_a_letter_dropped(word))
        }
        self._shortest_typo = min(map(len, self._near_misses))

    def passages(self, text: str) -> Iterator[Passage]:
        plain = _APOSTROPHES.sub("", unicodedata.normalize("NFKC", _APOSTROPHES.sub("", text)))
        for part in _NEW_PASSAGE.split("\n".join(plain.casefold().splitlines())):
            yield self._passage(part)

    def _passage(self, text: str) -> Passage:
        passage = Passage()
        for word, _pause, stop in _TOKEN.findall(text):
            if word:
                passage.words += self._respelt(word).split()
                continue
            passage.clause_breaks.add(len(passage.words))
            if stop:
                passage.sentence_breaks.add(len(passage.words))
        passage.clause_breaks.add(len(passage.words))
        return passage

    def _respelt(self, word: str) -> str:
        if word in self._spellings:
            return self._spellings[word]
        if word in self._known:
            return word
        if not word.isalnum():
            return word.replace("/", " ").replace("*", " ")
        if self._shortest_typo <= len(word) <= _LONGEST_WORD:
            # One letter missing, extra, wrong or swapped leaves a shortened form in common.
            for form in (word, *_with_a_letter_dropped(word)):
                if form in self._near_misses and self._near_misses[form][0] == word[0]:
                    return self._near_misses[form]
        return word
