"""Each model on the dev sets, unseen voices, off-topic text, and the splitter."""

from dataclasses import replace

from benchmarks.common import DATA, dev_set, fresh_analyzer, is_split_right, json_lines
from classifier.analyzer import MODELS, Analyzer
from classifier.evaluation import outcomes_of, report, without
from classifier.samples import Sample, starter_samples
from classifier.splitting import Splitter


def score(name: str, analyzer: Analyzer, samples: list[Sample]) -> None:
    r = report([outcomes_of(analyzer, sample) for sample in samples])
    print(
        f"{name:28} F1 {r.f1:.3f}  precision {r.precision:.3f}  recall {r.recall:.3f}  "
        f"sure {r.sure_share:.0%}, of which {r.sure_precision:.1%} right"
    )


def main() -> None:
    for model in MODELS:
        analyzer = fresh_analyzer(model)
        for name in ("short", "stories"):
            score(f"{model}, dev-{name}", analyzer, dev_set(name))

    analyzer = fresh_analyzer()
    questionnaire, splitter = analyzer.questionnaire, Splitter(analyzer)
    for path in questionnaire.starter_files:
        voice = list(starter_samples(replace(questionnaire, starter_files=(path,))))
        score(f"{path.stem} left out", without(analyzer, voice), voice)

    for name in ("dev", "more"):
        cases = json_lines(f"{name}-submissions.jsonl")
        right = sum(is_split_right(case, splitter.split(case["text"]).answers) for case in cases)
        print(f"{name}-submissions split right: {right} of {len(cases)}")

    lines = (DATA / "off-topic.txt").read_text("utf-8").splitlines()
    splits = [splitter.split(line) for line in lines]
    sure = sum(
        any(
            r.sure and r.claimed for s in questionnaire.scenes for r in analyzer.read(s, x).values()
        )
        for x in lines
    )
    print(
        f"Of {len(lines)} off-topic lines: {sum(bool(s.answers) for s in splits)} read in a DM, "
        f"{sum(s.certain for s in splits)} in a channel, {sure} with a sure reading in any scene"
    )


if __name__ == "__main__":
    main()
