"""Reading beside scikit-learn and River, learning as the store grows, start-up, and splitting."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from river import feature_extraction, naive_bayes
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from benchmarks.common import as_message, filled_store, walks
from bot import importing
from bot.core import Core
from bot.settings import load_settings
from bot.wiring import Purpose, open_core
from classifier.samples import Sample, starter_samples
from tests.running import BEAR_TEST

Reader = Callable[[str, str], object]


def race(rounds: int, **jobs: Callable[[], object]) -> dict[str, float]:
    """Each job's median milliseconds. They take turns, so that noise falls on all alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            times[name].append(1000 * (time.perf_counter() - start))
    return {name: median(values) for name, values in times.items()}


def scikit_learn(core: Core) -> Reader:
    """Like River's below, it tokenises once for each scene and has a model for each facet."""
    samples, scenes = list(starter_samples(core.questionnaire)), {}
    for scene in core.questionnaire.scenes.values():
        own = [sample for sample in samples if sample.scene == scene.id]
        words = CountVectorizer()
        bags = words.fit_transform([sample.text for sample in own])
        labels = ([sample.labels[facet] for sample in own] for facet in scene.facets)
        scenes[scene.id] = words, [MultinomialNB().fit(bags, column) for column in labels]

    def read(scene: str, text: str) -> object:
        bag = scenes[scene][0].transform([text])
        return [model.predict_proba(bag) for model in scenes[scene][1]]

    return read


def river(core: Core) -> Reader:
    words, scenes = feature_extraction.BagOfWords(), core.questionnaire.scenes.values()
    models = {s.id: {facet: naive_bayes.MultinomialNB() for facet in s.facets} for s in scenes}
    for sample in starter_samples(core.questionnaire):
        for facet, label in sample.labels.items():
            models[sample.scene][facet].learn_one(words.transform_one(sample.text), label)

    def read(scene: str, text: str) -> object:
        bag = words.transform_one(text)
        return [model.predict_proba_one(bag) for model in models[scene].values()]

    return read


def reading(core: Core) -> None:
    submissions = walks()

    def read_all(read: Reader) -> object:
        return [read(*answer) for walk in submissions for answer in walk.items()]

    readers = {"ours": core.analyzer.read, "scikit-learn": scikit_learn(core), "River": river(core)}
    jobs = {name: partial(read_all, read) for name, read in readers.items()}
    for name, ms in race(15, **jobs).items():
        print(f"Reading a submission, {name}: {ms / len(submissions):.2f} ms")


def learning(small: Core, large: Core) -> None:
    def learn_and_read(core: Core, texts: list[str]) -> None:
        text = texts.pop()
        importing.add_samples(core, [Sample("forest", text, {"light": "dim"})])
        core.analyzer.read("forest", f"{text} again")

    texts = [walk["forest"] for walk in walks()] * 10
    jobs = {"small": partial(learn_and_read, small, [*texts])}
    ms = race(len(texts), **jobs, large=partial(learn_and_read, large, [*texts]))
    print(
        f"Learning a label and reading again: {ms['small']:.2f} ms at 2,000 samples, "
        f"{ms['large']:.2f} ms at 100,000 ({ms['large'] / ms['small']:.2f} times)"
    )


def starting(db: Path) -> None:
    run = partial(subprocess.run, input=as_message(walks()[0]), text=True, capture_output=True)
    ms = race(
        11,
        numpy=partial(run, [sys.executable, "-c", "import numpy"], check=True),
        analyze=partial(run, [BEAR_TEST, "analyze", "--db", db], check=True),
    )
    ratio = ms["analyze"] / ms["numpy"]
    print(
        f"analyze: {ms['analyze']:.0f} ms, import numpy: {ms['numpy']:.0f} ms ({ratio:.1f} times)"
    )


def splitting(core: Core) -> None:
    patterns = [
        "a dark forest. ",
        "dark\n",
        "Room: ",
        "1. ",
        "(",
        "* ",
        "a, ",
        "the bear, the key, ",
        "x",
    ]
    for size in (10_000, 40_000):
        jobs = {x: partial(core.splitter.split, (x * size)[:size]) for x in patterns}
        ms, worst = max((ms, pattern) for pattern, ms in race(3, **jobs).items())
        print(f"Splitting {size:,} awkward characters: at worst {ms:.0f} ms ({worst!r})")


def main() -> None:
    with TemporaryDirectory() as folder:
        small, large = (load_settings(db=filled_store(Path(folder), n)) for n in (2000, 100_000))
        with open_core(small, Purpose.WRITE) as one, open_core(large, Purpose.WRITE) as other:
            reading(one)
            learning(one, other)
            splitting(one)
        starting(large.db)


if __name__ == "__main__":
    main()
