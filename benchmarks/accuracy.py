"""Each model on the dev sets, unseen voices and off-topic text."""

from dataclasses import replace

from benchmarks.common import DATA, fresh_analyzer, labelled
from classifier.games.samples import Sample, starter_samples
from classifier.reading.analyzer import MODELS, Analyzer
from classifier.reading.evaluation import outcomes_of, report, without


def score(name: str, analyzer: Analyzer, samples: list[Sample]) -> None:
    r = report([outcomes_of(analyzer, sample) for sample in samples])
    print(
        f"{name:28} F1 {r.f1:.3f}  precision {r.precision:.3f}  recall {r.recall:.3f}  "
        f"sure {r.sure_share:.0%}, of which {r.sure_precision:.1%} right"
    )


def main() -> None:
    for model in MODELS:
        analyzer = fresh_analyzer(model)
        for name in ("dev-real", "dev-real-more", "dev-chat", "dev-short", "dev-stories", "untidy"):
            score(f"{model}, {name}", analyzer, labelled(name))

    analyzer = fresh_analyzer()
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
