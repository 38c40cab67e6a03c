"""Floors under the figures in docs/figures.md."""

import pytest

from benchmarks.common import dev_set, labelled
from bot.cli.files.labelled import plain_questionnaire
from classifier.games.samples import Sample, starter_samples
from classifier.reading import evaluation
from classifier.reading.analyzer import Analyzer
from classifier.reading.counts import Tally


def scored(analyzer, name):
    return evaluation.report([evaluation.outcomes_of(analyzer, s) for s in dev_set(name)])


@pytest.mark.parametrize(("name", "least_f1"), [("short", 0.89), ("stories", 0.83), ("chat", 0.87)])
def test_it_reads_the_dev_sets_well_and_knows_when_it_is_sure(analyzer, name, least_f1):
    report = scored(analyzer, name)

    assert report.f1 >= least_f1
    assert report.sure_precision >= 0.93
    assert report.sure_share >= 0.5


def test_it_reads_real_text_and_is_seldom_wrong_when_sure(analyzer):
    report = scored(analyzer, "real")

    assert report.f1 >= 0.75
    assert report.sure_precision >= 0.9
    assert report.sure_share >= 0.3


def test_plain_words_are_read_rightly_and_not_hedged(analyzer):
    report = evaluation.report([evaluation.outcomes_of(analyzer, s) for s in labelled("plain")])

    assert report.f1 == 1
    assert report.sure_share >= 0.98
    assert analyzer.read("forest", "the trees were tall")["trees"].sure
    assert analyzer.read("wall", "a low garden wall")["look"].sure


def test_a_label_with_few_answers_behind_it_is_not_sure():
    def sure_after(answers):
        texts = {"billing": "my invoice is wrong", "access": "my password is refused"}
        samples = [Sample("text", text, {"label": x}) for x, text in texts.items()] * answers
        analyzer = Analyzer(plain_questionnaire(samples), "default", Tally())
        analyzer.learn(analyzer.counts, samples)
        return analyzer.read("text", "my invoice is wrong")["label"].sure

    assert [sure_after(5), sure_after(50)] == [False, True]


def test_the_starter_set_is_large(analyzer):
    assert len(list(starter_samples(analyzer.questionnaire))) >= 2000


@pytest.mark.parametrize(
    "text",
    [
        "xqzt blorp wibble fnord",
        "",
        "🥨🥨🥨",
        "Der Wald ist dunkel und die Bäume sind sehr hoch, fast still",
        "Un grand lac sombre, je traverse le pont",
        "森は暗くて木がとても高い",
        "The quarterly numbers look bright, and our budget is small but clear.",
        "Please take the minutes and leave the invoice on my desk by Friday.",
    ],
)
def test_gibberish_other_languages_and_other_subjects_are_never_sure(analyzer, text):
    readings = [r for s in analyzer.questionnaire.scenes for r in analyzer.read(s, text).values()]

    assert [reading for reading in readings if reading.sure or reading.confidence > 0.9] == []
