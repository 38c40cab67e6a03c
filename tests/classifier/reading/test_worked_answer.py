"""The answer in docs/classifier.md. Its figures were worked out by hand."""

import numpy as np
import pytest

from classifier.games.questionnaire import Category, Facet, Questionnaire, Scene
from classifier.games.samples import STARTER, Sample
from classifier.reading.analyzer import Analyzer
from classifier.reading.counts import Tally
from classifier.reading.cues import cues_of
from classifier.reading.matches import Matcher
from classifier.reading.readings import probabilities
from classifier.words import Text
from tests.conftest import ROOT

PAGE = (ROOT / "docs" / "classifier.md").read_text("utf-8")


def columns_by_hand():
    lines = PAGE[PAGE.index("| Label | Prior |") :].partition("\n\n")[0].splitlines()[2:]
    rows = [[float(cell.split()[-1]) for cell in line.split("|")[2:-1]] for line in lines]
    return np.array(rows).T


def test_the_model_agrees_with_the_worked_answer():
    categories = {
        "bright": Category("bright", cues=("lit",)),
        "dark": Category("dark", cues=("dim",)),
    }
    scene = Scene("wood", "Wood", {"light": Facet("light", "Light", categories)})
    analyzer = Analyzer(Questionnaire("Tiny", {"wood": scene}), "default", Tally())
    learned = [("sun", "bright")] * 3 + [("ink", "dark")] * 3 + [("oak", "unstated")] * 4
    samples = [Sample("wood", text, {"light": label}, STARTER) for text, label in learned]
    model, counts = analyzer.model("wood"), analyzer.learn(Tally(), samples)
    counts.add("wood", model.seeds())
    answer = Matcher(scene, cues_of(scene)).find(Text("ink, dim"))

    scores = model.score(counts, answer)
    worked_out = [
        model.log_prior(np.array(scores.answers)),
        model.cue_log_likelihood(counts, answer),
        model.word_log_likelihood(counts, answer.clauses),
        scores.log_odds,
        probabilities(scores.log_odds),
    ]
    assert np.array(worked_out) == pytest.approx(columns_by_hand(), abs=0.005)
