import pytest

from bot.cli.files.labelled import plain_questionnaire
from classifier.games.samples import Sample
from classifier.reading.analyzer import Analyzer
from classifier.reading.counts import Tally
from classifier.reading.evaluation import Outcome, cross_validate, report


def test_a_reading_is_a_claim_and_unstated_is_none():
    rows = [
        ("dark", "dark", True),
        ("dark", "dark", False),
        ("dark", "unstated", False),
        ("dim", "unstated", False),
        ("unstated", "dim", True),
        ("unstated", "unstated", True),
    ]
    scored = report(
        [[Outcome("forest", "light", label, read, 1, sure)] for label, read, sure in rows]
    )

    assert (scored.precision, scored.recall, scored.f1) == pytest.approx((2 / 3, 2 / 4, 4 / 7))
    assert (scored.accuracy, scored.baseline_accuracy) == (3 / 6, 3 / 6)
    assert (scored.sure_share, scored.sure_precision) == (2 / 3, 1 / 2)


def test_cross_validation_never_reads_an_answer_that_it_has_learned():
    samples = [Sample("text", f"word{n}", {"label": f"class{n % 7}"}) for n in range(21)] * 2
    analyzer = Analyzer(plain_questionnaire(samples), "paper", Tally())
    analyzer.learn(analyzer.counts, samples)

    assert analyzer.read("text", "word3")["label"].category == "class3"
    assert report(list(cross_validate(analyzer, samples))).accuracy < 0.3
