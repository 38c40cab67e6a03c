"""Each model on the dev sets, refusals, unseen voices and off-topic text."""

from dataclasses import replace
from pathlib import Path

from benchmarks.common import DATA, fresh_analyzer, json_lines, labelled
from classifier.games.samples import Sample, starter_samples
from classifier.reading.analyzer import Analyzer
from classifier.reading.evaluation import outcomes_of, report, without
from classifier.reading.scene_reader import MODELS

SETS = (
    *("dev-real-more", "dev-real", "sealed-passages", "passages", "dev-chat", "dev-short"),
    *("dev-stories", "untidy", "sealed-plain", "lookalikes"),
)


def score(name: str, analyzer: Analyzer, samples: list[Sample]) -> None:
    r = report([outcomes_of(analyzer, sample) for sample in samples])
    print(
        f"{name:28} F1 {r.f1:.3f}  precision {r.precision:.3f}  recall {r.recall:.3f}  "
        f"sure {r.sure_share:.0%}, of which {r.sure_precision:.1%} right"
    )


def read_backwards(analyzer: Analyzer, name: str) -> tuple[float, float]:
    """The share of a set's refusals that are read as what was refused, and that are sure of it."""
    refusals, backwards = json_lines(f"{name}.jsonl"), []
    for refusal in refusals:
        readings = analyzer.read(refusal["scene"], refusal["text"])
        backwards += [
            readings[f] for f, x in refusal["refused"].items() if readings[f].category == x
        ]
    return len(backwards) / len(refusals), sum(x.sure for x in backwards) / len(refusals)


def main() -> None:
    for model in MODELS:
        analyzer = fresh_analyzer(model)
        for name in SETS:
            score(f"{model}, {name}", analyzer, labelled(name))
    score("default, sealed-cube", fresh_analyzer(game=Path("cube")), labelled("sealed-cube"))

    analyzer = fresh_analyzer()
    for name in ("sealed-refusals", "refusals"):
        backwards, sure = read_backwards(analyzer, name)
        print(f"{name}: {backwards:.0%} read backwards, and {sure:.0%} backwards and sure")

    questionnaire = analyzer.questionnaire
    for path in questionnaire.starter_files:
        voice = list(starter_samples(replace(questionnaire, starter_files=(path,))))
        score(f"{path.stem} left out", without(analyzer, voice), voice)

    lines = (DATA / "off-topic.txt").read_text("utf-8").splitlines()
    sure = sum(
        any(
            r.sure and r.claimed for s in questionnaire.scenes for r in analyzer.read(s, x).values()
        )
        for x in lines
    )
    print(f"Of {len(lines)} off-topic lines, {sure} get a sure reading in some scene")


if __name__ == "__main__":
    main()
