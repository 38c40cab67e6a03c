import random

import pytest

from classifier.analyzer import MODELS, Analyzer
from classifier.counts import Tally
from classifier.samples import starter_samples
from classifier.telling_words import telling_words


@pytest.mark.parametrize(
    ("facet", "text", "category"),
    [
        ("forest.light", "It is dark.", "dark"),
        ("forest.light", "It is not dark at all, the sun pours in.", "bright"),
        ("forest.trees", "A small bird in the tall trees.", "tall"),
        ("path.width", "not very wide", "narrow"),
        ("room.mood", "realy comfortible and warm", "comfortable"),
        ("water.action", "A muddy pond.", "unstated"),
        ("cup.action", "I don’t take it", "leave"),
    ],
)
def test_it_reads_negation_degree_typos_and_silence(analyzer, facet, text, category):
    scene, facet = facet.split(".")

    assert analyzer.read(scene, text)[facet].category == category


def test_the_deciding_words_are_the_ones_that_carry_the_reading(analyzer):
    text = "We went in after lunch. It was pitch black. We chatted about football."
    reading = analyzer.read("forest", text, explain=True)["light"]

    assert (reading.category, reading.words) == ("dark", ("pitch black",))
    assert analyzer.read("forest", text.replace("pitch black", ""))["light"].category != "dark"


def test_telling_words_belong_to_their_category(analyzer):
    words = telling_words(analyzer, starter_samples(analyzer.questionnaire))

    assert "narrow" in words["path", "width", "narrow"]
    assert all(words.values())


@pytest.mark.parametrize("model", MODELS)
def test_learning_in_any_order_and_then_unlearning_leaves_nothing(analyzer, model):
    chance, fresh = random.Random(0), Analyzer(analyzer.questionnaire, model, Tally())
    samples = chance.sample(list(starter_samples(analyzer.questionnaire)), 60)
    tally = fresh.learn(Tally(), samples)
    assert any(matrix.any() for *_, matrix in tally.matrices())

    fresh.learn(tally, chance.sample(samples, 60), -1)
    assert not any(matrix.any() for *_, matrix in tally.matrices())


@pytest.mark.parametrize("model", MODELS)
def test_an_untrained_model_claims_nothing(analyzer, model):
    readings = Analyzer(analyzer.questionnaire, model, Tally()).read("forest", "dark", explain=True)

    assert {(r.category, r.sure) for r in readings.values()} == {("unstated", False)}
