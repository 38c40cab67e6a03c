"""What the model learns from."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from classifier.errors import BearTestError, suggestion
from classifier.games.files import DATA
from classifier.games.questionnaire import Questionnaire
from classifier.text_files import read_text

STARTER = "#starter"


@dataclass(frozen=True, slots=True)
class Sample:
    """A labelled answer. A facet that is absent is unlabelled, which is not `unstated`."""

    scene: str
    text: str
    labels: Mapping[str, str]
    teacher: str = ""
    """STARTER, or the one member on whose word alone the labels rest. Otherwise empty."""


@dataclass(frozen=True)
class TaughtCue:
    scene: str
    facet: str
    category: str
    phrase: str


def starter_samples(questionnaire: Questionnaire) -> Iterator[Sample]:
    """The starter answers, with today's ids. Built-in ones may name what a copy has dropped."""
    for path in questionnaire.starter_files:
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if not line.strip():
                continue
            try:
                sample = Sample(**json.loads(line), teacher=STARTER)
                if not path.is_relative_to(DATA):
                    _check(questionnaire, sample)
            except (ValueError, TypeError, AttributeError) as error:
                raise BearTestError(
                    f"{path}, line {number}: {error} "
                    '(A line is {"scene": ..., "text": ..., "labels": {...}}.)'
                ) from None
            if (live := live_part(questionnaire, sample)).labels:
                yield live


def live_part(questionnaire: Questionnaire, sample: Sample) -> Sample:
    """The sample under today's ids, without the labels that the questionnaire has no place for."""
    labels = {
        facet: questionnaire.current_id(sample.scene, facet, label)
        for facet, label in sample.labels.items()
        if questionnaire.is_live(sample.scene, facet, label)
    }
    return Sample(sample.scene, sample.text, labels, sample.teacher)


def _check(questionnaire: Questionnaire, sample: Sample) -> None:
    if not isinstance(sample.text, str):
        raise ValueError("The text must be in quotes.")
    for facet, label in sample.labels.items():
        path = (sample.scene, facet, label)
        if not questionnaire.is_live(*path) and not questionnaire.is_retired(*path):
            known = (f"{s.id}.{f.id}.{c.id}" for s, f, c in questionnaire.categories())
            raise ValueError(f"No category {'.'.join(path)}. {suggestion('.'.join(path), known)}")
