import numpy as np
import pytest

from bot.cli.files.labelled import plain_questionnaire
from classifier.games.samples import Sample, starter_samples
from classifier.reading.analyzer import Analyzer
from classifier.reading.classic import content_words
from classifier.reading.counts import Tally
from classifier.reading.matches import Matched
from classifier.reading.readings import probabilities
from classifier.words import Text


def trained(model, pairs):
    """Returns a function from a text to each label's probability."""
    samples = [Sample("text", text, {"label": label}) for text, label in pairs]
    analyzer = Analyzer(plain_questionnaire(samples), model, Tally())
    analyzer.learn(analyzer.counts, samples)
    labels = analyzer.questionnaire.facet("text", "label").labels

    def chances(text):
        answer = Matched(Text(text), [], {})
        log_odds = analyzer.model("text").score(analyzer.sources(), answer).log_odds
        return dict(zip(labels, probabilities(log_odds), strict=True))

    return chances


@pytest.mark.parametrize(
    ("model", "theirs"), [("paper", "MultinomialNB"), ("bernoulli", "BernoulliNB")]
)
def test_it_agrees_with_scikit_learn(analyzer, model, theirs):
    # Imported here, or each of pytest's processes would spend a second on it.
    from sklearn import naive_bayes
    from sklearn.feature_extraction.text import CountVectorizer

    samples = starter_samples(analyzer.questionnaire)
    pairs = [(s.text, s.labels["opens"]) for s in samples if "opens" in s.labels]
    (texts, labels), unseen = zip(*pairs[40:], strict=True), [text for text, _ in pairs[:40]] + [""]
    words = CountVectorizer(analyzer=lambda text: content_words(Text(text)))
    reference = getattr(naive_bayes, theirs)().fit(words.fit_transform(texts), labels)

    ours = [
        [chances[x] for x in reference.classes_]
        for chances in map(trained(model, pairs[40:]), unseen)
    ]
    np.testing.assert_allclose(ours, reference.predict_proba(words.transform(unseen)), 0, 1e-9)


def test_mle_is_bayes_rule():
    table = {"non-smoker": (768, 24, 8), "light": (132, 12, 6), "heavy": (35, 10, 5)}
    people = [
        (finding, habit)
        for habit, counts in table.items()
        for finding, count in zip(("healthy", "benign", "malignant"), counts, strict=True)
        for _ in range(count)
    ]
    chances = trained("mle", people)("malignant")

    assert [round(chances[habit], 3) for habit in table] == [0.421, 0.316, 0.263]


def test_mle_rules_out_a_class_and_gives_no_nan_when_it_rules_out_all():
    chances = trained("mle", [("red", "warm"), ("blue", "cool")])

    assert chances("red") == {"warm": 1, "cool": 0, "unstated": 0}
    assert set(chances("red blue").values()) == {0}


def test_the_m_estimate_smooths_towards_a_words_overall_frequency():
    chances = trained("m-estimate", [("red red red", "warm"), ("blue", "cool")])

    # With m = 2 words and red at 3/4 overall: (3 + 1.5) / 5 against (0 + 1.5) / 3.
    assert chances("red")["warm"] == pytest.approx(0.9 / (0.9 + 0.5))
