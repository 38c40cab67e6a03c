"""Reads answers and learns from labelled ones: the one way in to the models."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from hashlib import sha256
from itertools import islice
from typing import Protocol, Self

import numpy as np
import Stemmer

from classifier import english
from classifier.games.questionnaire import UNSTATED, Facet, Questionnaire, Scene
from classifier.games.samples import Sample, TaughtCue, live_part, starter_samples
from classifier.meaning.encoder import SHIPPED_FILE, Encoder
from classifier.meaning.model import Meaning
from classifier.reading import intents, refusals
from classifier.reading.counts import CachedCounts, Counts, Matrix, Tally
from classifier.reading.language import Language
from classifier.reading.learned_words import LearnedWord
from classifier.reading.readings import MOST_WHEN_UNSURE, Reading
from classifier.reading.scene_reader import Known, SceneModel, SceneReader
from classifier.reading.sources import Sources, count_against
from classifier.reading.topics import LEAST_ODDS, Topics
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
        self,
        questionnaire: Questionnaire,
        model: str,
        counts: Counts,
        memory: Memory | None = None,
        encoder: Encoder | None = None,
    ) -> None:
        """With an encoder it also reads by meaning."""
        self.questionnaire = questionnaire
        self.model_name = model
        self.counts = counts
        self.topics = Topics(questionnaire)
        self.meaning = Meaning(questionnaire, encoder, counts) if encoder else None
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

    def topic_odds(self, text: str) -> Matrix:
        """For each scene, in the questionnaire's order, its log odds against other talk."""
        meaning, stems = self.meaning_in_place_of_words(text), cut(text).stems
        odds: Matrix = (
            meaning.topic_odds([text])[0]
            if meaning
            else self.topics.of_stems(self.cached_counts(), stems).sum(axis=0)
        )
        return odds

    def is_about(self, scene: str, text: str, as_its_answer: bool = False) -> bool:
        """Whether the text shows by itself which scene it describes."""
        if self.meaning_in_place_of_words(text):
            odds = self.topic_odds(text)[list(self.questionnaire.scenes).index(scene)]
            return bool(odds > (0 if as_its_answer else LEAST_ODDS))
        return self.topics.is_about(self.cached_counts(), cut(text), scene, as_its_answer)

    def is_foreign(self, text: str) -> bool:
        """Whether the text is in a language that cannot be read."""
        return not self.meaning and self._language.is_foreign(self.counts, cut(text))

    def is_in_another_language(self, text: str) -> bool:
        return self._language.is_in_another_language(cut(text))

    def meaning_in_place_of_words(self, text: str) -> Meaning | None:
        """For text in another language, or a few words that are all but unknown."""
        if self.meaning is None or self.is_in_another_language(text):
            return self.meaning
        # Without starter answers, too few words are known to go by.
        if not (self.questionnaire.starter_files and self._language.game_is_in_english):
            return None
        is_familiar = self.topics.knows_most_of(self.cached_counts(), cut(text))
        return None if is_familiar or intents.knows_every_word(text) else self.meaning

    def read(self, scene: str, text: str, explain: bool = False) -> dict[str, Reading]:
        """A reading for every facet of the scene."""
        if self.is_foreign(text):
            return {id: _unread(x) for id, x in self.questionnaire.scenes[scene].facets.items()}
        reader, sources = self._reader(scene), self.sources()
        on_topic = self.is_about(scene, text, as_its_answer=True)
        words_say_nothing = bool(self.meaning_in_place_of_words(text))
        # Every text means something to the encoder, even gibberish.
        is_gibberish = words_say_nothing and not (on_topic or self.is_in_another_language(text))
        meaning = np.zeros(reader.model.columns.width)
        if self.meaning and not is_gibberish:
            meaning = self.meaning.log_likelihoods(sources, scene, text)
        known = Known(self._taught(scene), on_topic, meaning, words_say_nothing)
        return reader.read(sources, cut(text), known, explain)

    def learned_words(self, scene: str, text: str) -> dict[str, LearnedWord]:
        """By facet, what this workspace has taught of a word in the text."""
        return self._reader(scene).learned_words(self.sources(), cut(text), self._taught(scene))

    def _taught(self, scene: str) -> Sequence[TaughtCue]:
        return self._memory.taught_cues(self.questionnaire.scenes[scene]) if self._memory else ()

    def seeds(self) -> Tally:
        """The counts that the questionnaire's own words give, before any answer."""
        tally = Tally()
        self.topics.seed(tally)
        # With no starter answers to set them against, a cue's words would tell far too much.
        if self.questionnaire.starter_files:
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
                    groups[sample.scene, sample.teacher].append((sample.text, labels))
            for (scene, teacher), answers in groups.items():
                self._learn_words(tally, scene, teacher, answers, sign)
                if self.meaning:
                    self.meaning.count(tally, scene, teacher, answers, sign)
        return tally

    def _learn_words(
        self,
        tally: Tally,
        scene: str,
        teacher: str,
        answers: Sequence[tuple[str, Mapping[str, str]]],
        sign: int,
    ) -> None:
        in_words = [(Text(text), labels) for text, labels in answers]
        if self.meaning:
            in_words = [x for x in in_words if not self._language.is_in_another_language(x[0])]
            # No cue can bear out the others, and meaning gives each of them much weight.
            count_against(tally, teacher, sign * (len(answers) - len(in_words)))
        texts = [text for text, _ in in_words]
        self._reader(scene).count(tally, teacher, in_words, sign)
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
        files = (*questionnaire.starter_files, *questionnaire.other_talk_files)
        for path in (*files, refusals.PHRASES_FILE, *([SHIPPED_FILE] if self.meaning else [])):
            digest.update(path.read_bytes())
        return digest.hexdigest()


def _counted_part(facet: Facet) -> object:
    categories = [
        (c.id, c.emoji, c.cues, c.hints, c.fewest_things, c.was) for c in facet.categories.values()
    ]
    return facet.id, facet.decoys, facet.about, facet.action, facet.things, categories


def _unread(facet: Facet) -> Reading:
    return Reading(UNSTATED, MOST_WHEN_UNSURE, False, rivals=tuple(facet.categories))
