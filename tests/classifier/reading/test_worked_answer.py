"""The answer in docs/classifier.md. Its figures were worked out by hand."""

import re

import pytest

from classifier.games.questionnaire import Category, Facet, Questionnaire, Scene
from classifier.games.samples import Sample
from classifier.reading.analyzer import Analyzer
from classifier.reading.bayes import FACTORS
from classifier.reading.counts import Tally
from classifier.reading.readings import probabilities
from classifier.words import Text
from tests.conftest import ROOT

PAGE = (ROOT / "docs" / "classifier.md").read_text("utf-8")


def table(heading):
    """Each row's other cells, by its first."""
    lines = PAGE[PAGE.index(f"| {heading} |") :].partition("\n\n")[0].splitlines()[2:]
    rows = [line.strip("| ").split(" | ") for line in lines]
    return {name.lower(): cells for name, *cells in rows}


def test_the_manual_gives_the_factors_that_are_used():
    factors = {term: float(factor) for term, (_, factor) in table("Term").items()}

    assert factors == FACTORS._asdict()


def test_the_model_agrees_with_the_worked_answer():
    categories = {"bright": Category("bright"), "dark": Category("dark", cues=("gloomy",))}
    scene = Scene("wood", "Wood", {"light": Facet("light", "Light", categories)})
    analyzer = Analyzer(Questionnaire("Tiny", {"wood": scene}), "default", Tally())
    learned = {"ink": "dark", "sun": "bright", "oak": "unstated"}
    analyzer.learn(analyzer.counts, [Sample("wood", x, {"light": learned[x]}) for x in learned] * 3)
    model, counts, text = analyzer.model("wood"), analyzer.cached_counts(), Text("ink, gloomy")

    _, for_dark = model.evidence(counts, text).terms["light"]
    terms = {term: value for term, value in for_dark._asdict().items() if value}
    by_hand = {term: float(value.split()[-1]) for term, (value, _) in table("For `dark`").items()}
    assert terms == pytest.approx(by_hand, abs=0.001)

    figures = re.search(r"odds are (\S+) for `dark`, (\S+) for `bright`.* (\d+)%", PAGE)
    dark, bright, percent = map(float, figures.groups())
    log_odds = model.score(counts, text).log_odds
    assert log_odds == pytest.approx([bright, dark, 0], abs=0.005)
    assert round(100 * probabilities(log_odds)[1]) == percent
