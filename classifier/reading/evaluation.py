"""Scores a model against labelled answers."""

import random
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from classifier.games.questionnaire import UNSTATED
from classifier.games.samples import Sample
from classifier.reading.analyzer import Analyzer
from classifier.reading.counts import Adjusted, Counts, Tally

FOLDS = 5
_CONFUSIONS_SHOWN = 10
_BAND_EDGES = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
_CURVE_SHARES = (0.05, 0.1, 0.25, 0.5, 1.0)


class Outcome(NamedTuple):
    """How one facet of one answer was labelled, and how it was read."""

    scene: str
    facet: str
    label: str
    category: str
    confidence: float
    sure: bool


class Band(NamedTuple):
    confidence: float
    right: float
    readings: int


@dataclass(frozen=True)
class CategoryScore:
    scene: str
    facet: str
    category: str
    labelled: int
    claimed: int
    correct: int
    precision: float
    recall: float


@dataclass(frozen=True)
class Confusion:
    scene: str
    facet: str
    label: str
    read_as: str
    times: int


@dataclass(frozen=True)
class Report:
    precision: float
    recall: float
    f1: float
    accuracy: float
    """Over every labelled facet, `unstated` included."""
    baseline_accuracy: float
    """From always giving each facet's most frequent label."""
    sure_share: float
    sure_precision: float
    answers: int
    labels: int
    claimed: int
    correct: int
    sure: int
    categories: list[CategoryScore]
    confusions: list[Confusion]


def outcomes_of(analyzer: Analyzer, sample: Sample) -> list[Outcome]:
    readings = analyzer.read(sample.scene, sample.text)
    return [
        Outcome(sample.scene, facet, label, reading.category, reading.confidence, reading.sure)
        for facet, label in sample.labels.items()
        for reading in [readings[facet]]
    ]


def without(analyzer: Analyzer, samples: Iterable[Sample]) -> Analyzer:
    """The analyzer as it would be had it never learned these samples."""
    return analyzer.with_counts(Adjusted(analyzer.counts, analyzer.learn(Tally(), samples, -1)))


def cross_validate(analyzer: Analyzer, samples: Sequence[Sample]) -> Iterator[list[Outcome]]:
    """Read each learned sample with its fold taken out. Copies of one text share a fold."""
    texts = sorted({sample.text for sample in samples})
    random.Random(0).shuffle(texts)
    fold_of = {text: i % FOLDS for i, text in enumerate(texts)}
    for fold in range(FOLDS):
        held_out = [sample for sample in samples if fold_of[sample.text] == fold]
        blind = without(analyzer, held_out)
        yield from (outcomes_of(blind, sample) for sample in held_out)


def learning_curve(
    analyzer: Analyzer, base: Counts, training: Sequence[Sample], test: Sequence[Sample] | None
) -> list[tuple[int, float]]:
    """F1 as ever more training samples are added to `base`. With no test, a fold is held out."""
    shuffled = random.Random(0).sample(training, len(training))
    if test is None:
        test, shuffled = shuffled[: len(shuffled) // FOLDS], shuffled[len(shuffled) // FOLDS :]
    learned, size, curve = Tally(), 0, []
    for share in _CURVE_SHARES:
        analyzer.learn(learned, shuffled[size : (size := round(share * len(shuffled)))])
        partial = analyzer.with_counts(Adjusted(base, learned))
        curve.append((size, report([outcomes_of(partial, sample) for sample in test]).f1))
    return curve


def calibration(answers: Iterable[Sequence[Outcome]]) -> list[Band]:
    """How often claimed readings were right, by their confidence."""
    bands: defaultdict[int, list[Outcome]] = defaultdict(list)
    for outcome in (o for answer in answers for o in answer if o.category != UNSTATED):
        bands[bisect(_BAND_EDGES, outcome.confidence)].append(outcome)
    return [
        Band(fmean(o.confidence for o in band), _share(_right(band), len(band)), len(band))
        for _, band in sorted(bands.items())
    ]


def report(answers: Sequence[Sequence[Outcome]]) -> Report:
    outcomes = [outcome for answer in answers for outcome in answer]
    claimed = [o for o in outcomes if o.category != UNSTATED]
    sure = [o for o in claimed if o.sure]
    stated = sum(o.label != UNSTATED for o in outcomes)
    correct = _right(claimed)
    return Report(
        precision=_share(correct, len(claimed)),
        recall=_share(correct, stated),
        f1=_share(2 * correct, len(claimed) + stated),
        accuracy=_share(_right(outcomes), len(outcomes)),
        baseline_accuracy=_share(_right_by_frequency(outcomes), len(outcomes)),
        sure_share=_share(len(sure), len(claimed)),
        sure_precision=_share(_right(sure), len(sure)),
        answers=len(answers),
        labels=len(outcomes),
        claimed=len(claimed),
        correct=correct,
        sure=len(sure),
        categories=_by_category(outcomes),
        confusions=_confusions(outcomes),
    )


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


def _right(outcomes: Iterable[Outcome]) -> int:
    return sum(o.label == o.category for o in outcomes)


def _right_by_frequency(outcomes: Iterable[Outcome]) -> int:
    labels: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for o in outcomes:
        labels[o.scene, o.facet][o.label] += 1
    return sum(max(counter.values()) for counter in labels.values())


def _by_category(outcomes: Sequence[Outcome]) -> list[CategoryScore]:
    labelled = Counter((o.scene, o.facet, o.label) for o in outcomes)
    claimed = Counter((o.scene, o.facet, o.category) for o in outcomes)
    correct = Counter((o.scene, o.facet, o.label) for o in outcomes if o.label == o.category)
    return [
        CategoryScore(
            *key,
            labelled=labelled[key],
            claimed=claimed[key],
            correct=correct[key],
            precision=_share(correct[key], claimed[key]),
            recall=_share(correct[key], labelled[key]),
        )
        for key in sorted({*labelled, *claimed})
        if key[2] != UNSTATED
    ]


def _confusions(outcomes: Iterable[Outcome]) -> list[Confusion]:
    wrong = Counter(
        (o.scene, o.facet, o.label, o.category) for o in outcomes if o.label != o.category
    )
    return [Confusion(*key, times) for key, times in wrong.most_common(_CONFUSIONS_SHOWN)]
