"""Whether confidence means what it says, on held-out folds of the starter answers.

Run it after changing the model or the starter answers. Keep SHARPNESS where the log loss is least.
UNSTATED_BIAS trades precision for recall: keep it where F1 is within .003 of its best.
"""

from math import log
from statistics import fmean

import numpy as np

from benchmarks.common import fresh_analyzer
from classifier.clause_bayes import SHARPNESS, UNSTATED_BIAS
from classifier.evaluation import FOLDS, calibration, cross_validate, report, without
from classifier.model import probabilities
from classifier.samples import starter_samples


def main() -> None:
    analyzer = fresh_analyzer()
    samples = list(starter_samples(analyzer.questionnaire))
    answers = list(cross_validate(analyzer, samples))
    for band in calibration(answers):
        print(f"confidence {band.confidence:.3f}: {band.right:.1%} of {band.readings:,} right")
    r = report(answers)
    print(f"F1 {r.f1:.3f}. Sure: {r.sure_share:.0%}, of which {r.sure_precision:.1%} right\n")

    cases = []
    for fold in (samples[start::FOLDS] for start in range(FOLDS)):
        blind = without(analyzer, fold)
        for sample in fold:
            model = blind.model(sample.scene)
            log_odds = model.score(blind.counts, sample.text).log_odds
            for facet, label in sample.labels.items():
                span = model.columns.spans[facet]
                # `unstated` is the zero of the scale, and comes last.
                evidence = np.append(log_odds[span][:-1] / SHARPNESS, 0)
                cases.append((evidence, model.columns.index[facet, label] - span.start))
    print("sharpness  bias  log loss  F1")
    for sharpness in (SHARPNESS * factor for factor in (0.8, 1, 1.2)):
        for bias in (UNSTATED_BIAS + step for step in (-0.5, 0, 0.5)):
            print(f"{sharpness:9.2f} {bias:5.2f}  {_scores(cases, sharpness, bias)}")


def _scores(cases: list[tuple[np.ndarray, int]], sharpness: float, bias: float) -> str:
    losses, claimed, stated, correct = [], 0, 0, 0
    for evidence, label in cases:
        chances = probabilities([*(sharpness * evidence[:-1]), bias])
        best, unstated = int(np.argmax(chances)), len(chances) - 1
        losses.append(-log(chances[label]))
        claimed += best != unstated
        stated += label != unstated
        correct += best == label != unstated
    return f"{fmean(losses):8.4f}  {2 * correct / (claimed + stated):.3f}"


if __name__ == "__main__":
    main()
