"""The two ways to notice something serious: a list of phrases, and logistic regressions.

`python -m benchmarks.care fit` fits the regressions.
"""

import re
import tomllib
from collections import defaultdict
from functools import cache, lru_cache
from itertools import chain, pairwise, repeat

import msgspec

from classifier.care.passages import FOLDER, groups
from classifier.words import WORDS_CACHED

WEIGHTS_FILE = FOLDER / "weights.json"
SERIOUS, GRAVE, LOSS = "serious", "grave", "loss"
"""The regressions. The last two say what kind of thing it is, and each has a list of phrases."""
CERTAIN = "certain"
"""The list of phrases that are serious whatever the regressions say."""
BIAS = "(bias)"
_LETTERS_IN_A_PIECE = 4

_GAP = "..."
# Up to three words, none of which turns the sense round.
_WORDS_IN_A_GAP = r"(?:(?!not |never )\S+ ){0,3}"


def lists_matching(words: list[str]) -> set[str]:
    """The lists that have a phrase in these words, with no "not" before it."""
    present, spaced = set(words), f" {' '.join(words)} "
    return {
        name
        for name, phrase, needed in _phrases()
        # Few phrases have all their words here, so few are ever compiled and searched for.
        if not present.isdisjoint(needed[-1]) and not any(map(present.isdisjoint, needed))
        if _compiled(phrase).search(spaced)
    }


@cache
def phrase_lists() -> dict[str, list[str]]:
    written = tomllib.loads((FOLDER / "phrases.toml").read_text("utf-8"))
    return {name: lines.splitlines() for name, lines in written.items()}


@cache
def _phrases() -> list[tuple[str, str, list[set[str]]]]:
    """Each phrase with the name of its list, and for each step the words of which it needs one."""
    return [
        (name, phrase, [_last_words(step) for step in phrase.split() if _is_needed(step)])
        for name, phrases in phrase_lists().items()
        for phrase in phrases
    ]


def _is_needed(step: str) -> bool:
    return step != _GAP and not step.endswith("?")


def _last_words(step: str) -> set[str]:
    return {option.split()[-1] for option in _options(step)}


@cache
def _compiled(phrase: str) -> re.Pattern[str]:
    return re.compile(f"(?<! not) {pattern_of(phrase)}")


def pattern_of(phrase: str) -> str:
    """A regular expression for words that each have a space after them."""
    return "".join(_WORDS_IN_A_GAP if step == _GAP else _choice(step) for step in phrase.split())


def _choice(step: str) -> str:
    optional = "?" if step.endswith("?") else ""
    return f"(?:(?:{'|'.join(map(re.escape, _options(step)))}) ){optional}"


def _options(step: str) -> list[str]:
    written = step.removesuffix("?").split("|")
    return [option for one in written for option in groups().get(one, [one.replace("_", " ")])]


def log_odds(regression: str, words: list[str]) -> float:
    weights = _weights()[regression]
    of_words = sum(map(_weight_of_word, repeat(regression), dict.fromkeys(words)))
    of_runs = sum(map(weights.get, features_of_runs(words), repeat(0.0)))
    return weights[BIAS] + damping(words) * (of_words + of_runs)


def features_of_word(word: str) -> dict[str, float]:
    """The word, and its pieces, which carry over to other forms of it and to typos."""
    marked = f"<{word}>"
    starts = range(len(marked) - _LETTERS_IN_A_PIECE + 1)
    pieces = [f"~{marked[start : start + _LETTERS_IN_A_PIECE]}" for start in starts]
    return {word: 1.0} | {piece: len(pieces) ** -0.5 for piece in pieces}


def features_of_runs(words: list[str]) -> list[str]:
    """Neighbouring words, words with one between them, and the groups that any belong to."""
    pairs = list(map(" ".join, pairwise(words)))
    one_apart = map(" _ ".join, zip(words, words[2:], strict=False))
    threes = map(" ".join, zip(pairs, words[2:], strict=False))
    named = filter(None, map(_groups_by_member().get, chain(words, pairs, threes)))
    return list(dict.fromkeys(chain(pairs, one_apart, *named)))


def damping(words: list[str]) -> float:
    """What each feature counts for: 1 among 15 words, and less among more, lest length tell."""
    return float((20 / (len(words) + 5)) ** 0.5)


@lru_cache(WORDS_CACHED)
def _weight_of_word(regression: str, word: str) -> float:
    weights = _weights()[regression]
    return sum(weights.get(name, 0) * value for name, value in features_of_word(word).items())


@cache
def _weights() -> dict[str, dict[str, float]]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, dict[str, float]])


@cache
def _groups_by_member() -> dict[str, list[str]]:
    by_member = defaultdict(list)
    for name, members in groups().items():
        for member in members:
            by_member[member].append(name)
    return dict(by_member)
