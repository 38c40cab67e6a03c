"""Reads answers: the one entry point to the models."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from hashlib import sha256
from pathlib import Path
from typing import Protocol, Self

import Stemmer

from classifier import classic
from classifier.clause_bayes import ClauseBayes
from classifier.counts import Counts, Tally
from classifier.model import SceneModel, probabilities
from classifier.questionnaire import UNSTATED, Questionnaire, Scene
from classifier.readings import Basis, Reading
from classifier.samples import Sample, TaughtCue, live_part, starter_samples
from classifier.topics import Topic, Topics

DEFAULT_MODEL = "default"
MODELS: dict[str, Callable[[Scene], SceneModel]] = {
    DEFAULT_MODEL: ClauseBayes,
    "paper": classic.Paper,
    "bernoulli": classic.Bernoulli,
    "m-estimate": classic.MEstimate,
    "mle": classic.MaximumLikelihood,
}

# Chosen on held-out folds: see benchmarks/calibrate.py.
SURE_CONFIDENCE = 0.95
_MOST_WHEN_OFF_TOPIC = 0.85
_LEAST_KNOWN_SHARE = 0.65
_LEAST_TOPIC_ODDS = 5.5
_MOST_BEHIND_ANOTHER_SCENE = 6.0

_CODE_THAT_COUNTS = ("classic", "clause_bayes", "counts", "cues", "features", "topics", "words")


class Memory(Protocol):
    """What people have said that is not in the counts."""

    def labels_for(self, scene: Scene, text: str) -> dict[str, str]: ...

    def taught_cues(self, scene: Scene) -> Sequence[TaughtCue]: ...


class Analyzer:
    def __init__(
        self, questionnaire: Questionnaire, model: str, counts: Counts, memory: Memory | None = None
    ) -> None:
        self.questionnaire = questionnaire
        self.model_name = model
        self.counts = counts
        self._memory = memory
        self._topics = Topics(questionnaire)
        self._models: dict[str, SceneModel] = {}

    def with_counts(self, counts: Counts) -> Self:
        """The same model on other counts, and with no memory of labelled texts or taught cues."""
        other = copy(self)
        other.counts, other._memory = counts, None
        return other

    def model(self, scene: str) -> SceneModel:
        if scene not in self._models:
            self._models[scene] = MODELS[self.model_name](self.questionnaire.scenes[scene])
        return self._models[scene]

    def topic(self, text: str) -> Topic:
        return self._topics.of(self.counts, text)

    def is_foreign(self, text: str) -> bool:
        """Whether the text is in another language than the questionnaire's."""
        return len(text.split()) >= 4 and self.topic(text).known_share < 0.3

    def read(self, scene_id: str, text: str, explain: bool = False) -> dict[str, Reading]:
        """A reading for every facet of the scene."""
        scene, model = self.questionnaire.scenes[scene_id], self.model(scene_id)
        recalled = self._memory.labels_for(scene, text) if self._memory else {}
        taught = self._memory.taught_cues(scene) if self._memory else ()
        scores = model.score(self.counts, text, taught)
        log_odds = scores.log_odds.tolist()
        ceiling = 1.0 if self._is_about(scene_id, text) else _MOST_WHEN_OFF_TOPIC
        readings = {}
        for facet in scene.facets.values():
            span = model.columns.spans[facet.id]
            chances = probabilities(log_odds[span])
            # A tie goes to the later label, so that no evidence at all means `unstated`.
            best, *others = sorted(range(len(chances)), key=chances.__getitem__)[::-1]
            label, confidence = facet.labels[best], min(chances[best], ceiling)
            rivals = tuple([facet.labels[i] for i in others])
            if facet.id in recalled:
                rivals = tuple(x for x in (label, *rivals) if x != recalled[facet.id])
                readings[facet.id] = Reading(recalled[facet.id], 1.0, True, Basis.RECALLED, rivals)
                continue
            words: tuple[str, ...] = ()
            if explain and label != UNSTATED:
                words = scores.deciding_words(span.start + best, span.start + others[0])
            sure = confidence >= SURE_CONFIDENCE
            readings[facet.id] = Reading(label, confidence, sure, Basis.WORDS, rivals, words)
        return readings

    def _is_about(self, scene: str, text: str) -> bool:
        log_odds, known_share = self.topic(text)
        own = log_odds[self._topics.positions[scene]]
        return bool(
            known_share >= _LEAST_KNOWN_SHARE
            and own >= _LEAST_TOPIC_ODDS
            and own >= log_odds.max() - _MOST_BEHIND_ANOTHER_SCENE
        )

    def seeds(self) -> Tally:
        """The counts that the questionnaire's cues and words give, before any answer."""
        tally = Tally()
        self._topics.seed(tally)
        for scene in self.questionnaire.scenes:
            self.model(scene).seed(tally)
        return tally

    def starting_counts(self) -> Tally:
        """What a fresh install knows."""
        return self.learn(self.seeds(), starter_samples(self.questionnaire))

    def learn(self, tally: Tally, samples: Iterable[Sample], sign: int = 1) -> Tally:
        """Add samples to a tally, or take them away with a sign of -1. Skips retired labels."""
        for sample in samples:
            if labels := live_part(self.questionnaire, sample).labels:
                self.model(sample.scene).learn(tally, sample.text, labels, sign)
                self._topics.learn(tally, sample.scene, sample.text, sign)
        return tally

    def fingerprint(self) -> str:
        """Changes whenever the same labels might give other counts."""
        questionnaire = self.questionnaire
        digest = sha256(repr((self.model_name, Stemmer.version(), questionnaire.retired)).encode())
        for scene in questionnaire.scenes.values():
            topic = (scene.id, scene.title, scene.names, scene.subjects, scene.words)
            facets = [
                (f.id, f.decoys, [(c.id, c.cues, c.was) for c in f.categories.values()])
                for f in scene.facets.values()
            ]
            digest.update(repr((topic, facets)).encode())
        code = [Path(__file__).with_name(f"{name}.py") for name in _CODE_THAT_COUNTS]
        for path in (*questionnaire.starter_files, *questionnaire.other_talk_files, *code):
            digest.update(path.read_bytes())
        return digest.hexdigest()
