"""Fits the factors in classifier/reading/bayes.py, and shows whether confidence means what it says.

Run it after changing the model, the cues or the starter answers, and copy in the line it prints.
No dev set is used. A factor fitted on answers in the style that taught the model trusts its words
too far, so the model learns the tidy voices alone, and is fitted on the untidy ones.
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from benchmarks.common import fresh_analyzer
from classifier.games.samples import Sample, starter_samples
from classifier.reading.analyzer import Analyzer
from classifier.reading.bayes import FACTORS, Terms
from classifier.reading.evaluation import calibration, cross_validate, report, without
from classifier.words import Text

UNTIDY_VOICES = ("asides", "dreams", "journals", "rambles", "recollections", "reports", "trails")


def untidy_samples(analyzer: Analyzer) -> list[Sample]:
    questionnaire = analyzer.questionnaire
    files = tuple(path for path in questionnaire.starter_files if path.stem in UNTIDY_VOICES)
    return list(starter_samples(replace(questionnaire, starter_files=files)))


def fitted_factors(analyzer: Analyzer, samples: list[Sample]) -> Terms:
    """The factors under which the labels are likeliest. Loyalty's is set, and not fitted."""
    widest = max(len(facet.labels) for _, facet, _ in analyzer.questionnaire.categories())
    cases, absent, right = [], [], []
    for sample in samples:
        model = analyzer.model(sample.scene)
        terms = model.evidence(analyzer.cached_counts(), Text(sample.text)).terms
        for facet, label in sample.labels.items():
            labels = model.scene.facets[facet].labels
            # The first row of padding is `unstated`, whose terms are all zero.
            rows = np.pad(np.array(terms[facet])[:, :-1], [(0, widest + 1 - len(labels)), (0, 0)])
            cases.append(rows)
            absent.append([0] * len(labels) + [-np.inf] * (widest - len(labels)))
            right.append(rows[labels.index(label)])
    cases, absent, right = np.array(cases), np.array(absent), np.array(right)

    def log_loss(factors: np.ndarray) -> float:
        return np.mean(logsumexp(cases @ factors + absent, axis=1) - right @ factors)

    return Terms(*minimize(log_loss, FACTORS[:-1]).x.round(2).tolist(), FACTORS.loyalty)


def main() -> None:
    analyzer = fresh_analyzer()
    untidy = untidy_samples(analyzer)
    print(f"FACTORS = {fitted_factors(without(analyzer, untidy), untidy)}\n")

    answers = list(cross_validate(analyzer, list(starter_samples(analyzer.questionnaire))))
    for band in calibration(answers):
        print(f"confidence {band.confidence:.3f}: {band.right:.1%} of {band.readings:,} right")
    r = report(answers)
    print(f"F1 {r.f1:.3f}. Sure: {r.sure_share:.0%}, of which {r.sure_precision:.1%} right")


if __name__ == "__main__":
    main()
