"""Cuts a text into passages, and each into stretches of plainly spelt words to be judged."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from classifier.words import WORDS_CACHED, cut, plain_characters

FOLDER = Path(__file__).parents[1] / "data" / "care"

# A blank line, a bullet, or a label such as "Bear:" or "3." starts another answer.
# A label's own words are kept, as a passage to themselves.
_NEW_PASSAGE = re.compile(
    r"(?:\n|^(?=.*\n))[ \t*_>]{0,9}(?:[\n•-]|\d{1,2}[.)]|([\w *']{1,20})(?::| [-–—] ))"
    r"|[.!?] (\w{1,12}): "
)
_ENDS_A_SENTENCE = frozenset(".!?")
_ENDS_A_CLAUSE = frozenset([*",;()\n–—", "..", "...", " - "])
_WORD = re.compile(r"[^\W_]+(?:\*[^\W_]+)?|[\U0001f300-\U0001faff☠]")
_SHORTEST_CLAUSE, _LONGEST_PART = 4, 30
_LONGEST_ANSWER = 60
"""In words. Anything longer may be a story of several scenes, whose words must not add up."""


class Stretch(NamedTuple):
    words: list[str]
    is_whole: bool
    """Whether it is all of its passage, and not just a part of it."""


def passages(text: str) -> list[str]:
    lines = "\n".join(plain_characters(text).splitlines())
    return [part.strip() for part in _NEW_PASSAGE.split(lines) if part]


def stretches(text: str) -> list[Stretch]:
    return [stretch for passage in passages(text) for stretch in cut_up(passage)[1]]


def cut_up(passage: str) -> tuple[list[str], list[Stretch]]:
    """Its words, and its stretches: itself, and each sentence and clause it might drown out."""
    whole: list[str] = []
    parts = []
    for clauses in _sentences(passage):
        words = [word for clause in clauses for word in clause]
        whole += words
        parts += _overlapping_parts(words)
        parts += [c for c in clauses if c != words and _SHORTEST_CLAUSE <= len(c) <= _LONGEST_PART]
    itself = [Stretch(whole, is_whole=True)] if 0 < len(whole) <= _LONGEST_ANSWER else []
    return whole, itself + [
        Stretch(part, is_whole=False) for part in parts if part and part != whole
    ]


def _overlapping_parts(words: list[str]) -> list[list[str]]:
    step = _LONGEST_PART // 2
    return [
        words[start : start + _LONGEST_PART] for start in range(0, max(len(words) - step, 1), step)
    ]


def _sentences(passage: str) -> list[list[list[str]]]:
    """Each sentence is a list of clauses, and each clause a list of words."""
    sentences: list[list[list[str]]] = [[[]]]
    for token in cut(passage).tokens:
        if token in _ENDS_A_SENTENCE:
            sentences.append([[]])
        elif token in _ENDS_A_CLAUSE:
            sentences[-1].append([])
        else:
            sentences[-1][-1] += _spelt_out(token)
    return sentences


@lru_cache(WORDS_CACHED)
def _spelt_out(token: str) -> tuple[str, ...]:
    """Such as "do" and "not" for "don't", and "kill" for "k*ll"."""
    words = [_spellings().get(word, word) for word in _WORD.findall(token.replace("'", ""))]
    return tuple(" ".join(words).replace("*", " ").split())


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads((FOLDER / "words.toml").read_text("utf-8"))


@cache
def _spellings() -> dict[str, str]:
    pairs = [line.split(" = ") for line in _file()["spellings"].splitlines()]
    return {typed: meant for meant, ways in pairs for typed in ways.split()}


@cache
def groups() -> dict[str, list[str]]:
    """Each group's words and short phrases. A group may take in any that comes before it."""
    found: dict[str, list[str]] = {}
    for name, written in _file()["groups"].items():
        members = [member.replace("_", " ") for member in written.split()]
        found[name] = [
            word for member in members for word in found.get(member.replace(" ", "_"), [member])
        ]
    return found
