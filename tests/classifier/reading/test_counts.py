"""The counts' version, and the counts that are kept in memory."""

from dataclasses import replace
from hashlib import sha256

from benchmarks.common import labelled
from classifier.games.questionnaire import Category, Facet, Questionnaire, Scene
from classifier.games.samples import Sample
from classifier.reading.analyzer import COUNTING_VERSION, Analyzer
from classifier.reading.counts import Tally
from classifier.reading.scene_reader import MODELS

GOLDEN = {3: "de22e258c7abee9e", 4: "e286cfb9fb8838c1", 5: "c3599806b380f51d"}
"""Add a line for each version, and never change one."""

SIZE = {
    "big": Category("big", "elephant", cues=("huge", "very large"), hints=("wide",)),
    "small": Category("small", cues=("little", "narrow"), fewest_things=1),
}
DEED = {"go": Category("go", cues=("climb it", "run")), "stay": Category("stay", cues=("wait",))}
FACETS = {
    "size": Facet("size", "Size", SIZE, decoys=("little girl",), about=("path",), things=("bed",)),
    "deed": Facet("deed", "Deed", DEED, action=True),
}
FIXED = Questionnaire("Fixed", {"walk": Scene("walk", "Walk", FACETS, names=("wall",))})
AWKWARD = ["I don’t climb the wall 🐘 :elephant:", "Ｈｕｇｅ café", "ein See, fast leer", "x" * 99]


def test_the_same_answers_give_the_same_counts_until_the_version_is_raised():
    """Stores rebuild their counts only when the version changes. If this fails, raise it."""
    texts = [*AWKWARD, *(sample.text for sample in labelled("dev-stories") + labelled("dev-real"))]
    samples = [Sample("walk", text, {"size": "big", "deed": "go"}) for text in texts]
    digest = sha256()
    for model in MODELS:
        analyzer = Analyzer(FIXED, model, Tally())
        for scope, features, matrix in analyzer.learn(analyzer.seeds(), samples).matrices():
            digest.update(repr((scope, features, matrix.tolist())).encode())

    assert digest.hexdigest()[:16] == GOLDEN[COUNTING_VERSION]


def test_the_fingerprint_follows_what_is_counted_and_not_the_wording():
    def fingerprint(**changes):
        facets = FACETS | {"size": replace(FACETS["size"], **changes)}
        scenes = {"walk": replace(FIXED.scenes["walk"], facets=facets)}
        return Analyzer(replace(FIXED, scenes=scenes), "default", Tally()).fingerprint()

    assert fingerprint() == fingerprint(title="How big")
    assert fingerprint() not in {fingerprint(about=()), fingerprint(things=())}


class Watched(Tally):
    fetched = 0

    def rows(self, scope, features, width):
        self.fetched += len(features)
        return super().rows(scope, features, width)


def test_counts_are_fetched_once_and_a_lesson_counts_at_once():
    analyzer = Analyzer(FIXED, "default", Watched())
    assert not analyzer.read("walk", "zorp")["size"].claimed
    fetched = analyzer.counts.fetched
    analyzer.read("walk", "zorp")
    assert analyzer.counts.fetched == fetched

    analyzer.learn(analyzer.counts, [Sample("walk", "zorp", {"size": "big"})] * 3)
    assert analyzer.read("walk", "zorp")["size"].category == "big"


def test_old_rows_make_way_when_memory_is_full():
    analyzer = Analyzer(FIXED, "default", Watched())
    cached = analyzer.cached_counts()
    cached.rows("walk", ["first"], 6)
    cached.rows("walk", [str(number) for number in range(100_000)], 6)
    fetched = analyzer.counts.fetched
    cached.rows("walk", ["first"], 6)

    assert analyzer.counts.fetched == fetched + 1
