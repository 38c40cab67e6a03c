"""Reads answers: the one entry point to the models."""

import math
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import partial
from hashlib import sha256
from typing import Protocol, Self

import numpy as np
import Stemmer

from classifier import english
from classifier.games.questionnaire import UNSTATED, Facet, Questionnaire, Scene
from classifier.games.samples import Sample, TaughtCue, live_part, starter_samples
from classifier.reading import classic, numbers
from classifier.reading.bayes import ClauseBayes
from classifier.reading.counts import ANSWERS, Counts, KeptCounts, Matrix, Tally
from classifier.reading.language import Language
from classifier.reading.model import SceneModel, probabilities
from classifier.reading.readings import Basis, Reading
from classifier.reading.topics import Topic, Topics
from classifier.words import Text

DEFAULT_MODEL = "default"
MODELS: dict[str, Callable[[Scene], SceneModel]] = {
    DEFAULT_MODEL: ClauseBayes,
    "paper": classic.Paper,
    "bernoulli": classic.Bernoulli,
    "m-estimate": classic.MEstimate,
    "mle": classic.MaximumLikelihood,
}

COUNTING_VERSION = 3
"""Raise it when the same answers would give other counts. The golden-counts test says when."""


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
        self._kept: KeptCounts | None = None
        self._memory = memory
        self._topics = Topics(questionnaire)
        self._language = Language(questionnaire)
        self._models: dict[str, SceneModel] = {}

    def with_counts(self, counts: Counts) -> Self:
        """The same model on other counts, and with no memory of taught cues."""
        other = copy(self)
        other.counts, other._memory = counts, None
        return other

    def kept_counts(self) -> KeptCounts:
        """The counts as they are now, from memory where they have been read before."""
        kept = self._kept
        if kept is None or not kept.is_current(self.counts):
            kept = self._kept = KeptCounts(self.counts)
        return kept

    def model(self, scene: str) -> SceneModel:
        if scene not in self._models:
            self._models[scene] = MODELS[self.model_name](self.questionnaire.scenes[scene])
        return self._models[scene]

    def topic(self, text: str) -> Topic:
        return self._topics.of(self.kept_counts(), text)

    def is_foreign(self, text: str) -> bool:
        """Whether the text is in a language that this questionnaire cannot read."""
        return self._language.is_foreign(self.kept_counts(), Text(text))

    def read(self, scene_id: str, text: str, explain: bool = False) -> dict[str, Reading]:
        """A reading for every facet of the scene."""
        scene, counts, cut = self.questionnaire.scenes[scene_id], self.kept_counts(), Text(text)
        if self._language.is_foreign(counts, cut):
            return {id: _unread(facet) for id, facet in scene.facets.items()}
        return self._from_words(scene, counts, cut, explain)

    def _from_words(
        self, scene: Scene, counts: KeptCounts, text: Text, explain: bool
    ) -> dict[str, Reading]:
        model = self.model(scene.id)
        scores = model.score(counts, text, self._memory.taught_cues(scene) if self._memory else ())
        log_odds = scores.log_odds.tolist()
        answers = counts.rows(scene.id, [ANSWERS], model.columns.width)[0].tolist()
        on_topic = self._is_about(scene.id, counts, text)
        readings = {}
        for facet in scene.facets.values():
            span = model.columns.spans[facet.id]
            chances = probabilities(log_odds[span])
            # A tie goes to the later label, so that no evidence at all means `unstated`.
            best, *others = sorted(range(len(chances)), key=chances.__getitem__)[::-1]
            label, confidence = facet.labels[best], chances[best]
            if not (on_topic and _is_earned(confidence, answers[span.start + best])):
                confidence = min(confidence, numbers.MOST_WHEN_UNSURE)
            words: tuple[str, ...] = ()
            if explain and label != UNSTATED:
                words = scores.deciding_words(span.start + best, span.start + others[0])
            sure = confidence >= numbers.SURE
            rivals = tuple([facet.labels[i] for i in others])
            readings[facet.id] = Reading(label, confidence, sure, Basis.WORDS, rivals, words)
        return readings

    def _is_about(self, scene: str, counts: KeptCounts, text: Text) -> bool:
        stems = list({word.stem: None for clause in text.clauses for word in clause})
        rows = counts.table("topics", stems, partial(self._topic_rows, counts.unkept()))
        *log_odds, known = np.add.reduce(rows.reshape(-1, len(self._topics.positions) + 1)).tolist()
        own = log_odds[self._topics.positions[scene]]
        return bool(
            known >= numbers.LEAST_KNOWN_SHARE * len(stems)
            and own >= numbers.LEAST_TOPIC_ODDS
            and own >= max(log_odds) - numbers.MOST_BEHIND_ANOTHER_SCENE
        )

    def _topic_rows(self, counts: Counts, stems: list[str]) -> Matrix:
        """Each stem's log odds for each scene, and then 1 if the stem is known at all."""
        log_odds = self._topics.of_stems(counts, stems)
        return np.column_stack([log_odds, log_odds.any(axis=1)])

    def seeds(self) -> Tally:
        """The counts that the questionnaire's own words give, before any answer."""
        tally = Tally()
        self._topics.seed(tally)
        return tally

    def starting_counts(self) -> Tally:
        """What a fresh install knows."""
        return self.learn(self.seeds(), starter_samples(self.questionnaire))

    def learn(self, tally: Tally, samples: Iterable[Sample], sign: int = 1) -> Tally:
        """Add samples to a tally, or take them away with a sign of -1. Skips retired labels."""
        for sample in samples:
            if labels := live_part(self.questionnaire, sample).labels:
                text = Text(sample.text)
                self.model(sample.scene).learn(tally, text, labels, sign)
                self._language.learn(tally, text, sign)
                self._topics.learn(tally, sample.scene, sample.text, sign)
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
        for path in (*questionnaire.starter_files, *questionnaire.other_talk_files):
            digest.update(path.read_bytes())
        return digest.hexdigest()


def _counted_part(facet: Facet) -> object:
    categories = [
        (c.id, c.emoji, c.cues, c.hints, c.fewest_things, c.was) for c in facet.categories.values()
    ]
    return facet.id, facet.decoys, facet.about, facet.action, facet.things, categories


def _is_earned(confidence: float, answers: float) -> bool:
    """The fewer answers a label has been learned from, the less doubt it may have and be sure."""
    if answers >= numbers.ANSWERS_TO_BE_TRUSTED:
        return True
    shortfall = numbers.ANSWERS_TO_BE_TRUSTED / max(answers, 1)
    most_doubt = math.pow(1 - numbers.SURE, shortfall)
    return answers > 0 and 1 - confidence < most_doubt


def _unread(facet: Facet) -> Reading:
    confidence = numbers.MOST_WHEN_UNSURE
    return Reading(UNSTATED, confidence, False, rivals=tuple(facet.categories))
