"""Puts readings into words: a paragraph for each scene, and a headline for the whole walk."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from classifier.games.questionnaire import (
    BLANK,
    Category,
    PlayerType,
    Questionnaire,
    Scene,
    steady_number,
)


def paragraph(
    scene: Scene, labels: Mapping[str, str], seed: str, unsure: Sequence[str] = ()
) -> str:
    """The opening, then a sentence for each stated facet. The first in `unsure` gets a maybe.

    Each wording depends on the seed and its own place alone, so that correcting one facet leaves
    the other sentences as they were.
    """
    sentences = []
    for facet in scene.facets.values():
        if category := facet.categories.get(labels.get(facet.id, "")):
            sentence = category.sentence.choose(seed, f"{scene.id}.{facet.id}")
            maybe = scene.maybe.choose(seed, f"{scene.id} maybe") if facet.id in unsure[:1] else ""
            sentences.append(_as_maybe(sentence, maybe) if maybe else sentence)
    if not sentences:
        sentences.append(scene.more_detail.choose(seed, f"{scene.id} more_detail"))
    return " ".join([scene.opening.choose(seed, f"{scene.id} opening"), *sentences]).strip()


def _as_maybe(sentence: str, maybe: str) -> str:
    if maybe.endswith((":", ".")) or sentence.startswith(("I ", "I'", "I’")):
        return f"{maybe} {sentence}"
    return f"{maybe} {sentence[0].lower()}{sentence[1:]}"


_PHRASES_IN_A_BLANK = 2


@dataclass(frozen=True)
class Portrait:
    id: str
    name: str
    emoji: str
    lines: tuple[str, ...]
    summary: str = ""


@dataclass(frozen=True)
class _Finding:
    """A category that the walk holds."""

    scene: str
    facet: str
    category: Category

    @property
    def path(self) -> str:
        return f"{self.scene}.{self.facet}.{self.category.id}"


def portrait_of(
    questionnaire: Questionnaire, labels: Mapping[str, Mapping[str, str]], seed: str
) -> Portrait | None:
    """The headline for these labels, which are by scene and then by facet.

    It is shown beside the player's name, so sensitive scenes play no part in it.
    """
    findings = [
        _Finding(scene.id, facet.id, category)
        for scene, facet, category in questionnaire.categories()
        if not scene.sensitive and labels.get(scene.id, {}).get(facet.id) == category.id
    ]
    if len({finding.scene for finding in findings}) < questionnaire.scenes_for_type:
        return None
    kind = _best_type(questionnaire.types.values(), {finding.path for finding in findings})
    if kind is None:
        return None
    phrases = _phrases(kind, findings, seed)
    wordings = [line.choose(seed, f"{kind.id} line {n}") for n, line in enumerate(kind.lines)]
    lines = [_filled(wording, phrases) for wording in wordings]
    return Portrait(kind.id, kind.name, kind.emoji, tuple(filter(None, lines)), kind.summary)


def _best_type(types: Iterable[PlayerType], held: set[str]) -> PlayerType | None:
    """The type with most points among those that fit. A tie goes to the first in the file."""
    fitting = [
        kind
        for kind in types
        if (not kind.needs or held.intersection(kind.needs)) and held.isdisjoint(kind.unless)
    ]
    return max(fitting, key=lambda kind: sum(kind.points.get(x, 0) for x in held), default=None)


def _phrases(kind: PlayerType, findings: list[_Finding], seed: str) -> dict[str, str]:
    """The clues that earned this type, and traits from the rest of the walk."""
    earning = [f for f in findings if f.category.clue and kind.points.get(f.path, 0) > 0]
    earning.sort(key=lambda finding: kind.points[finding.path], reverse=True)
    clues = sorted(_from_different_scenes(earning), key=findings.index)
    told = {finding.scene for finding in clues}
    rest = [f for f in findings if f.category.trait and f.scene not in told]
    rest.sort(key=lambda finding: steady_number(seed, f"{finding.scene}.{finding.facet} trait"))
    return {
        "clues": " and ".join(finding.category.clue for finding in clues),
        "traits": " and ".join(finding.category.trait for finding in _from_different_scenes(rest)),
    }


def _from_different_scenes(findings: list[_Finding]) -> list[_Finding]:
    first_in_scene: dict[str, _Finding] = {}
    for finding in findings:
        first_in_scene.setdefault(finding.scene, finding)
    return list(first_in_scene.values())[:_PHRASES_IN_A_BLANK]


def _filled(wording: str, phrases: Mapping[str, str]) -> str | None:
    """The line with its blanks filled in, or None if this walk has nothing to put in one."""
    if not all(phrases[name] for name in BLANK.findall(wording)):
        return None
    line = BLANK.sub(lambda blank: phrases[blank[1]], wording)
    return line[0].upper() + line[1:] if wording.startswith("{") else line
