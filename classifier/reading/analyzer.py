"""Reads answers and learns from labelled ones: the one way in to the models."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from hashlib import sha256
from itertools import islice
from typing import Protocol, Self

import Stemmer

from classifier import english
from classifier.games.questionnaire import UNSTATED, Facet, Questionnaire, Scene
from classifier.games.samples import Sample, TaughtCue, live_part, starter_samples
from classifier.reading import refusals
from classifier.reading.counts import CachedCounts, Counts, Tally
from classifier.reading.language import Language
from classifier.reading.learned_words import LearnedWord
from classifier.reading.readings import MOST_WHEN_UNSURE, Reading
from classifier.reading.scene_reader import SceneModel, SceneReader
from classifier.reading.sources import Sources
from classifier.reading.topics import Topic, Topics
from classifier.words import Text, cut

COUNTING_VERSION = 5
"""Raise it when the same answers would give other counts. The golden-counts test says when."""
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
        self._cached: tuple[CachedCounts, Sources] | None = None
        self._memory = memory
        self._language = Language(questionnaire)
        self._readers: dict[str, SceneReader] = {}

    def with_counts(self, counts: Counts) -> Self:
        """The same model on other counts, and with no memory of taught cues."""
        other = copy(self)
        other.counts, other._memory = counts, None
        return other

    def cached_counts(self) -> CachedCounts:
        """The counts as they are now, from memory where they have been read before."""
        return self._current()[0]

    def sources(self) -> Sources:
        """The scenes' counts, as a model reads them."""
        return self._current()[1]

    def _current(self) -> tuple[CachedCounts, Sources]:
        cached = self._cached
        if cached is None or not cached[0].is_current(self.counts):
            counts = CachedCounts(self.counts)
            cached = self._cached = counts, Sources(counts)
        return cached

    def model(self, scene: str) -> SceneModel:
        return self._reader(scene).model

    def _reader(self, scene: str) -> SceneReader:
        if scene not in self._readers:
            self._readers[scene] = SceneReader(self.questionnaire.scenes[scene], self.model_name)
        return self._readers[scene]

    def topic(self, text: str) -> Topic:
        return self.topics.of(self.cached_counts(), text)

    def is_about(self, scene: str, text: str) -> bool:
        """Whether its words alone show which scene it describes."""
        return self.topics.is_about(self.cached_counts(), cut(text), scene, as_its_answer=False)

    def is_foreign(self, text: str) -> bool:
        """Whether the text is in a language that this questionnaire cannot read."""
        return self._language.is_foreign(self.counts, cut(text))

    def read(self, scene: str, text: str, explain: bool = False) -> dict[str, Reading]:
        """A reading for every facet of the scene."""
        (counts, sources), answer = self._current(), cut(text)
        if self._language.is_foreign(counts, answer):
            return {id: _unread(x) for id, x in self.questionnaire.scenes[scene].facets.items()}
        on_topic = self.topics.is_about(counts, answer, scene, as_its_answer=True)
        return self._reader(scene).read(sources, answer, self._taught(scene), on_topic, explain)

    def learned_words(self, scene: str, text: str) -> dict[str, LearnedWord]:
        """By facet, what this workspace has taught of a word in the text."""
        return self._reader(scene).learned_words(self.sources(), cut(text), self._taught(scene))

    def _taught(self, scene: str) -> Sequence[TaughtCue]:
        return self._memory.taught_cues(self.questionnaire.scenes[scene]) if self._memory else ()

    def seeds(self) -> Tally:
        """The counts that the questionnaire's own words give, before any answer."""
        tally = Tally()
        self.topics.seed(tally)
        for scene in self.questionnaire.scenes:
            tally.add(scene, self.model(scene).seeds())
        return tally

    def starting_counts(self) -> Tally:
        """What a fresh install knows."""
        return self.learn(self.seeds(), starter_samples(self.questionnaire))

    def learn(self, tally: Tally, samples: Iterable[Sample], sign: int = 1) -> Tally:
        """Add samples to a tally, or take them away with a sign of -1. Skips retired labels."""
        waiting = iter(samples)
        while batch := list(islice(waiting, _SAMPLES_IN_A_BATCH)):
            groups = defaultdict(list)
            for sample in batch:
                if labels := live_part(self.questionnaire, sample).labels:
                    groups[sample.scene, sample.teacher].append((Text(sample.text), labels))
            for (scene, teacher), answers in groups.items():
                texts = [text for text, _ in answers]
                self._reader(scene).count(tally, teacher, answers, sign)
                self._language.learn(tally, texts, sign)
                self.topics.learn(tally, scene, texts, sign)
        return tally

    def fingerprint(self) -> str:
        """Changes whenever the same labels might give other counts."""
        questionnaire = self.questionnaire
        versions = (COUNTING_VERSION, self.model_name, Stemmer.version(), questionnaire.retired)
        digest = sha256(repr(versions).encode())
        for scene in questionnaire.scenes.values():
            topic = (scene.id, scene.title, scene.names, scene.subjects, scene.words)
            digest.update(repr((topic, [_counted_part(f) for f in scene.facets.values()])).encode())
        digest.update(repr([sorted(english.word_list(x)) for x in english.WORD_LISTS]).encode())
        files = (*questionnaire.starter_files, *questionnaire.other_talk_files)
        for path in (*files, refusals.PHRASES_FILE):
            digest.update(path.read_bytes())
        return digest.hexdigest()


def _counted_part(facet: Facet) -> object:
    categories = [
        (c.id, c.emoji, c.cues, c.hints, c.fewest_things, c.was) for c in facet.categories.values()
    ]
    return facet.id, facet.decoys, facet.about, facet.action, facet.things, categories


def _unread(facet: Facet) -> Reading:
    return Reading(UNSTATED, MOST_WHEN_UNSURE, False, rivals=tuple(facet.categories))
