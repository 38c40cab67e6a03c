"""Reads a correction as it is typed in `try`: "dim", "⛅", "light dim" or "forest.light dim"."""

from collections.abc import Sequence
from difflib import get_close_matches

from bot.core.results import Result
from classifier.errors import BearTestError
from classifier.games.emoji import glyph
from classifier.games.questionnaire import Facet
from classifier.splitting import Splitter

_A_SLIP = 0.8
_NOT_PART_OF_A_NAME = str.maketrans(dict.fromkeys(":.=\N{VARIATION SELECTOR-16}", " "))


def correction_in(
    line: str, shown: Sequence[Result], splitter: Splitter
) -> tuple[Result, str, str] | None:
    """The result, facet and label that the line names, or None if it is no correction."""
    places = [(result, facet) for result in shown for facet in result.scene.facets.values()]
    meanings = [
        (result, facet.id, label)
        for result, facet in places
        for label in facet.labels
        if _words(line) in map(_words, _ways_to_say(result.scene.id, facet, label))
    ]
    if len(meanings) > 1:
        choices = (f"{result.scene.id}.{facet} {label}" for result, facet, label in meanings)
        raise BearTestError(f"Which one? Type one of: {', '.join(choices)}.")
    if meanings:
        return meanings[0]
    labels = [label for _, facet in places for label in facet.labels]
    near = get_close_matches(line.casefold(), labels, n=1, cutoff=_A_SLIP)
    if near and " " not in line and not splitter.split(line).certain:
        raise BearTestError(f"That is no answer or category. Did you mean '{near[0]}'?")
    return None


def _ways_to_say(scene: str, facet: Facet, label: str) -> list[str]:
    ways = [f"{prefix} {label}" for prefix in ("", facet.id, facet.title, f"{scene} {facet.id}")]
    if category := facet.categories.get(label):
        ways += [category.emoji, glyph(category.emoji)]
    return ways


def _words(text: str) -> list[str]:
    return text.casefold().translate(_NOT_PART_OF_A_NAME).split()
