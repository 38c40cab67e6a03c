"""What the benchmarks share."""

import json
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

from classifier.games.loading import load_questionnaire
from classifier.games.samples import Sample, starter_samples
from classifier.meaning.encoder import Encoder
from classifier.reading.analyzer import Analyzer
from classifier.reading.counts import Tally
from classifier.reading.evaluation import outcomes_of, report
from classifier.reading.scene_reader import DEFAULT_MODEL
from tests.running import BEAR_TEST

DATA = Path(__file__).with_name("data")


def json_lines(name: str) -> list[dict]:
    return [json.loads(line) for line in (DATA / name).read_text("utf-8").split("\n") if line]


def labelled(name: str) -> list[Sample]:
    return [Sample(x["scene"], x["text"], x["labels"]) for x in json_lines(f"{name}.jsonl")]


def dev_set(name: str) -> list[Sample]:
    return labelled(f"dev-{name}")


def real_sets() -> list[Sample]:
    return dev_set("real") + dev_set("real-more")


def f1_of(analyzer: Analyzer, samples: list[Sample]) -> float:
    return report([outcomes_of(analyzer, sample) for sample in samples]).f1


def fresh_analyzer(
    model: str = DEFAULT_MODEL, encoder: Encoder | None = None, game: Path | None = None
) -> Analyzer:
    analyzer = Analyzer(load_questionnaire(game), model, Tally(), encoder=encoder)
    return analyzer.with_counts(analyzer.starting_counts())


def walks(name: str = "dev-short") -> list[dict[str, str]]:
    """A set's answers, as whole submissions."""
    by_scene: dict[str, list[str]] = {}
    for sample in labelled(name):
        by_scene.setdefault(sample.scene, []).append(sample.text)
    return [
        dict(zip(by_scene, texts, strict=True)) for texts in zip(*by_scene.values(), strict=False)
    ]


def as_message(walk: dict[str, str]) -> str:
    return "\n".join(f"{scene}: {text}" for scene, text in walk.items())


def made_up_samples(number: int) -> Iterator[Sample]:
    """Starter answers with a word changed and a rare one added, so that the vocabulary grows."""
    chance, starter = random.Random(0), list(starter_samples(load_questionnaire()))
    for sample in chance.choices(starter, k=number):
        words = sample.text.split()
        words[chance.randrange(len(words))] = chance.choice(chance.choice(starter).text.split())
        words.append(f"rare{int(chance.paretovariate(0.2)) % 10**6}")
        yield Sample(sample.scene, " ".join(words), sample.labels)


def write_archive(path: Path, rows: int) -> Path:
    from bot.cli.files.labelled import to_csv

    path.write_text(to_csv(load_questionnaire(), made_up_samples(rows)), "utf-8")
    return path


def filled_store(folder: Path, samples: int) -> Path:
    db, archive = folder / f"{samples}.db", write_archive(folder / f"{samples}.csv", samples)
    subprocess.run([BEAR_TEST, "import", archive, "--db", db], check=True, capture_output=True)
    return db


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]
