"""Reading beside scikit-learn and River, learning as the store grows, and start-up."""

import random
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from river import feature_extraction, naive_bayes
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from benchmarks.common import as_message, filled_store, walks
from benchmarks.traffic import made_up_messages
from bot.app import Purpose, open_game
from bot.cli.archives import add_samples
from bot.core.game import Game
from bot.settings import load_settings
from classifier.care import concern_in
from classifier.games.questionnaire import UNSTATED
from classifier.games.samples import Sample, TaughtCue, starter_samples
from classifier.reading.analyzer import Analyzer
from classifier.reading.scene_reader import DEFAULT_MODEL
from tests.running import BEAR_TEST

Reader = Callable[[str, str], object]


def race(
    rounds: int, clock: Callable[[], float] = time.process_time, **jobs: Callable[[], object]
) -> dict[str, float]:
    """Each job's median milliseconds. They take turns, so that noise falls on all alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            start = clock()
            job()
            times[name].append(1000 * (clock() - start))
    return {name: median(values) for name, values in times.items()}


def scikit_learn(game: Game) -> Reader:
    """Like River's below, it tokenises once for each scene and has a model for each facet."""
    samples, scenes = list(starter_samples(game.analyzer.questionnaire)), {}
    for scene in game.analyzer.questionnaire.scenes.values():
        own = [sample for sample in samples if sample.scene == scene.id]
        words = CountVectorizer()
        bags = words.fit_transform([sample.text for sample in own])
        labels = ([x.labels.get(facet, UNSTATED) for x in own] for facet in scene.facets)
        scenes[scene.id] = words, [MultinomialNB().fit(bags, column) for column in labels]

    def read(scene: str, text: str) -> object:
        bag = scenes[scene][0].transform([text])
        return [model.predict_proba(bag) for model in scenes[scene][1]]

    return read


def river(game: Game) -> Reader:
    words, scenes = feature_extraction.BagOfWords(), game.analyzer.questionnaire.scenes.values()
    models = {s.id: {facet: naive_bayes.MultinomialNB() for facet in s.facets} for s in scenes}
    for sample in starter_samples(game.analyzer.questionnaire):
        for facet, label in sample.labels.items():
            models[sample.scene][facet].learn_one(words.transform_one(sample.text), label)

    def read(scene: str, text: str) -> object:
        bag = words.transform_one(text)
        return [model.predict_proba_one(bag) for model in models[scene].values()]

    return read


def read_all(read: Reader, submissions: list[dict[str, str]]) -> object:
    return [read(*answer) for walk in submissions for answer in walk.items()]


def reading(game: Game) -> None:
    """Counts stay in memory, so text that has been read before is timed apart from new text."""
    readers = {"ours": game.analyzer.read, "scikit-learn": scikit_learn(game), "River": river(game)}
    again, new = walks(), walks("untidy")

    def read_next(read: Reader, waiting: list[dict[str, str]]) -> object:
        return read_all(read, [waiting.pop()])

    ms = race(15, **{name: partial(read_all, read, again) for name, read in readers.items()})
    show("Reading a submission again", {name: x / len(again) for name, x in ms.items()}, "River")
    for job in ("Reading a new submission, just after starting", "The same, just after a lesson"):
        jobs = {name: partial(read_next, read, [*new]) for name, read in readers.items()}
        show(job, race(len(new), **jobs), "River")
        # A bot that has run for a while has its cues sorted, but a lesson drops its cached counts.
        for sample in list(starter_samples(game.analyzer.questionnaire))[::3]:
            game.analyzer.read(sample.scene, sample.text)
        add_samples(game, [Sample("forest", job, {"light": "unstated"})])
        read_all(game.analyzer.read, again)


def show(job: str, ms: dict[str, float], yardstick: str) -> None:
    times = (f"{name} {x:.2f} ms ({x / ms[yardstick]:.2f} times)" for name, x in ms.items())
    print(f"{job}: {', '.join(times)}")


def whole_path(game: Game) -> None:
    """What the classifier does for a new submission of about 900 characters."""
    times = defaultdict(list)
    for message in islice(made_up_messages(seed=0), 400):
        start = time.process_time()
        answers = game.splitter.split(message).answers
        split = time.process_time()
        for text in (message, *answers.values()):
            concern_in(text)
        checked = time.process_time()
        for scene, text in answers.items():
            game.analyzer.read(scene, text, explain=True)
        times["splitting"].append(split - start)
        times["care"].append(checked - split)
        times["reading"].append(time.process_time() - checked)
    parts = (f"{name} {1000 * median(seconds):.1f} ms" for name, seconds in times.items())
    print(f"A new submission: {', '.join(parts)}")


def taught_words(game: Game) -> None:
    """The words are ones that answers use, so that they are found as well as looked for."""
    samples = random.Random(0).sample(list(starter_samples(game.analyzer.questionnaire)), 500)
    cues = defaultdict(list)
    for sample in samples:
        facet = next(iter(game.analyzer.questionnaire.scenes[sample.scene].facets.values()))
        word = max(sample.text.split(), key=len)
        cues[sample.scene].append(TaughtCue(sample.scene, facet.id, facet.labels[0], word))

    def reader(taught: dict[str, list[TaughtCue]]) -> Callable[[], object]:
        memory = SimpleNamespace(taught_cues=lambda scene: taught.get(scene.id, ()))
        analyzer = Analyzer(
            game.analyzer.questionnaire, DEFAULT_MODEL, game.analyzer.counts, memory
        )
        return partial(read_all, analyzer.read, walks())

    ms = race(31, none=reader({}), five_hundred=reader(cues))
    show("Reading with taught words", {name: x / len(walks()) for name, x in ms.items()}, "none")


def learning(small: Game, large: Game) -> None:
    def learn_and_read(game: Game, texts: list[str]) -> None:
        text = texts.pop()
        add_samples(game, [Sample("forest", text, {"light": "dim"})])
        game.analyzer.read("forest", f"{text} again")

    texts = [walk["forest"] for walk in walks()] * 10
    jobs = {"small": partial(learn_and_read, small, [*texts])}
    ms = race(len(texts), time.perf_counter, **jobs, large=partial(learn_and_read, large, [*texts]))
    print(
        f"Learning a label and reading again: {ms['small']:.2f} ms at 2,000 samples, "
        f"{ms['large']:.2f} ms at 100,000 ({ms['large'] / ms['small']:.2f} times)"
    )


def starting(db: Path) -> None:
    run = partial(subprocess.run, input=as_message(walks()[0]), text=True, capture_output=True)
    ms = race(
        11,
        time.perf_counter,
        numpy=partial(run, [sys.executable, "-c", "import numpy"], check=True),
        analyze=partial(run, [BEAR_TEST, "analyze", "--db", db], check=True),
    )
    ratio = ms["analyze"] / ms["numpy"]
    print(
        f"analyze: {ms['analyze']:.0f} ms, import numpy: {ms['numpy']:.0f} ms ({ratio:.1f} times)"
    )


def main() -> None:
    with TemporaryDirectory() as folder:
        small, large = (load_settings(db=filled_store(Path(folder), n)) for n in (2000, 100_000))
        with open_game(small, Purpose.WRITE) as one, open_game(large, Purpose.WRITE) as other:
            reading(one)
            whole_path(one)
            taught_words(one)
            learning(one, other)
        starting(large.db)


if __name__ == "__main__":
    main()
