"""Whether confidence means what it says, and what other weights of words would give.

Run it after changing the model, the cues or the starter answers. Model-written text favours the
words and people's text the cues, so the weight is a compromise between the two sets.
"""

from unittest.mock import patch

from benchmarks.common import dev_set, f1_of, fresh_analyzer, labelled
from classifier.reading import bayes
from classifier.reading.evaluation import calibration, outcomes_of


def main() -> None:
    analyzer, real, passages = fresh_analyzer(), dev_set("real"), labelled("passages")
    for weight in (0.3, 0.4, 0.5, 0.6, 0.8):
        with patch.object(bayes, "WEIGHT_OF_WORDS", weight):
            scores = f"{f1_of(analyzer, real):.3f} on dev-real, {f1_of(analyzer, passages):.3f}"
        print(f"Words weigh {weight}: F1 {scores} on passages")
    for band in calibration(outcomes_of(analyzer, sample) for sample in real + passages):
        print(f"confidence {band.confidence:.3f}: {band.right:.1%} of {band.readings:,} right")


if __name__ == "__main__":
    main()
