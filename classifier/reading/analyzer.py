"""Reads answers: the one entry point to the models."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from hashlib import sha256
from itertools import islice
from typing import Protocol, Self

import Stemmer

from classifier import english
from classifier.games.questionnaire import UNSTATED, Facet, Questionnaire, Scene
from classifier.games.samples import Sample, TaughtCue, live_part, starter_samples
from classifier.reading import classic
from classifier.reading.bayes import Bayes
from classifier.reading.counts import CachedCounts, Columns, Counts, Matrix, Tally, empty_columns
from classifier.reading.language import Language
from classifier.reading.readings import (
    MOST_WHEN_UNSURE,
    SURE,
    Basis,
    Reading,
    Scores,
    probabilities,
)
from classifier.reading.topics import Topic, Topics
from classifier.words import Text, cut


class SceneModel(Protocol):
    """What every model does for one scene."""

    columns: Columns

    def count(self, columns: Sequence[Counter[str]], text: Text, labels: dict[str, str]) -> None:
        """Add an answer's features to the columns of its labels."""

    def score(self, counts: Counts, text: Text, taught: Sequence[TaughtCue] = ()) -> Scores: ...

    def word_weights(self, counts: Counts, words: Sequence[str]) -> Matrix:
        """How strongly each single word points to each column."""


DEFAULT_MODEL = "default"
MODELS: dict[str, Callable[[Scene], SceneModel]] = {
    DEFAULT_MODEL: Bayes,
    "paper": classic.Paper,
    "bernoulli": classic.Bernoulli,
    "m-estimate": classic.MEstimate,
    "mle": classic.MaximumLikelihood,
}

COUNTING_VERSION = 4
"""Raise it when the same answers would give other counts. The golden-counts test says when."""
# With fewer, a label needs more to be sure. It keeps Banking77 at 95% from 5 labels a class.
_ANSWERS_TO_BE_TRUSTED = 20
# Learning many samples together is quicker, and a limit keeps a large archive out of memory.
_SAMPLES_IN_A_BATCH = 2000


class Memory(Protocol):
    """What people have said that is not in the counts."""

    def taught_cues(self, scene: Scene) -> Sequence[TaughtCue]:
        """The very same object for as long as they are unchanged, which saves indexing them."""


class Analyzer:
    def __init__(
        self, questionnaire: Questionnaire, model: str, counts: Counts, memory: Memory | None = None
    ) -> None:
        self.questionnaire = questionnaire
        self.model_name = model
        self.counts = counts
        self.topics = Topics(questionnaire)
        self._cached: CachedCounts | None = None
        self._memory = memory
        self._language = Language(questionnaire)
        self._models: dict[str, SceneModel] = {}

    def with_counts(self, counts: Counts) -> Self:
        """The same model on other counts, and with no memory of taught cues."""
        other = copy(self)
        other.counts, other._memory = counts, None
        return other

    def cached_counts(self) -> CachedCounts:
        """The counts as they are now, from memory where they have been read before."""
        cached = self._cached
        if cached is None or not cached.is_current(self.counts):
            cached = self._cached = CachedCounts(self.counts)
        return cached

    def model(self, scene: str) -> SceneModel:
        if scene not in self._models:
            self._models[scene] = MODELS[self.model_name](self.questionnaire.scenes[scene])
        return self._models[scene]

    def topic(self, text: str) -> Topic:
        return self.topics.of(self.cached_counts(), text)

    def is_foreign(self, text: str) -> bool:
        """Whether the text is in a language that this questionnaire cannot read."""
        return self._language.is_foreign(self.counts, cut(text))

    def read(self, scene_id: str, text: str, explain: bool = False) -> dict[str, Reading]:
        """A reading for every facet of the scene."""
        scene, counts, answer = self.questionnaire.scenes[scene_id], self.cached_counts(), cut(text)
        if self._language.is_foreign(counts, answer):
            return {id: _unread(facet) for id, facet in scene.facets.items()}
        model = self.model(scene_id)
        scores = model.score(
            counts, answer, self._memory.taught_cues(scene) if self._memory else ()
        )
        on_topic = self.topics.is_about(counts, answer, scene_id)
        return {
            id: _reading(facet, scores, model.columns.spans[id], on_topic, explain)
            for id, facet in scene.facets.items()
        }

    def seeds(self) -> Tally:
        """The counts that the questionnaire's own words give, before any answer."""
        tally = Tally()
        self.topics.seed(tally)
        return tally

    def starting_counts(self) -> Tally:
        """What a fresh install knows."""
        return self.learn(self.seeds(), starter_samples(self.questionnaire))

    def learn(self, tally: Tally, samples: Iterable[Sample], sign: int = 1) -> Tally:
        """Add samples to a tally, or take them away with a sign of -1. Skips retired labels."""
        waiting = iter(samples)
        while batch := list(islice(waiting, _SAMPLES_IN_A_BATCH)):
            by_scene = defaultdict(list)
            for sample in batch:
                if labels := dict(live_part(self.questionnaire, sample).labels):
                    by_scene[sample.scene].append((sample.text, labels))
            for scene, answers in by_scene.items():
                self._learn_scene(tally, scene, answers, sign)
        return tally

    def _learn_scene(
        self, tally: Tally, scene: str, answers: list[tuple[str, dict[str, str]]], sign: int
    ) -> None:
        model, texts = self.model(scene), [Text(text) for text, _ in answers]
        columns = empty_columns(model.columns.width)
        for text, (_, labels) in zip(texts, answers, strict=True):
            model.count(columns, text, labels)
        tally.add(scene, columns, sign)
        self._language.learn(tally, texts, sign)
        self.topics.learn(tally, scene, texts, sign)

    def fingerprint(self) -> str:
        """Changes whenever the same labels might give other counts."""
        questionnaire = self.questionnaire
        versions = (COUNTING_VERSION, self.model_name, Stemmer.version(), questionnaire.retired)
        digest = sha256(repr(versions).encode())
        for scene in questionnaire.scenes.values():
            topic = (scene.id, scene.title, scene.names, scene.subjects, scene.words)
            digest.update(repr((topic, [_counted_part(f) for f in scene.facets.values()])).encode())
        digest.update(repr([sorted(english.word_list(x)) for x in english.WORD_LISTS]).encode())
        for path in (*questionnaire.starter_files, *questionnaire.other_talk_files):
            digest.update(path.read_bytes())
        return digest.hexdigest()


def _counted_part(facet: Facet) -> object:
    categories = [
        (c.id, c.emoji, c.cues, c.hints, c.fewest_things, c.was) for c in facet.categories.values()
    ]
    return facet.id, facet.decoys, facet.about, facet.action, facet.things, categories


def _reading(facet: Facet, scores: Scores, span: slice, on_topic: bool, explain: bool) -> Reading:
    chances = probabilities(scores.log_odds[span])
    # A tie goes to the later label, so that no evidence at all means `unstated`.
    best, *others = sorted(range(len(chances)), key=chances.__getitem__)[::-1]
    label, confidence = facet.labels[best], chances[best]
    if not (on_topic and _is_earned(confidence, scores.answers[span.start + best])):
        confidence = min(confidence, MOST_WHEN_UNSURE)
    words: tuple[str, ...] = ()
    if explain and label != UNSTATED:
        words = scores.deciding_words(span.start + best, span.start + others[0])
    rivals = tuple([facet.labels[i] for i in others])
    return Reading(label, confidence, confidence >= SURE, Basis.WORDS, rivals, words)


def _is_earned(confidence: float, answers: float) -> bool:
    """The fewer answers a label has been learned from, the less doubt it may have and be sure."""
    if answers >= _ANSWERS_TO_BE_TRUSTED:
        return True
    shortfall = _ANSWERS_TO_BE_TRUSTED / max(answers, 1)
    most_doubt: float = (1 - SURE) ** shortfall
    return answers > 0 and 1 - confidence < most_doubt


def _unread(facet: Facet) -> Reading:
    return Reading(UNSTATED, MOST_WHEN_UNSURE, False, rivals=tuple(facet.categories))
