"""All that one game does with meaning: reading facets, and telling scenes and intents."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property

import numpy as np

from classifier.games.files import OTHER_TALK
from classifier.games.questionnaire import Questionnaire
from classifier.games.samples import Sample, starter_samples
from classifier.meaning.encoder import ATTRIBUTES, Encoder, key_of
from classifier.meaning.gaussian import FixedClasses, Gaussian
from classifier.meaning.term import MeaningTerm, with_a_count
from classifier.reading.counts import Counts, Matrix, Tally
from classifier.reading.intents import Intent, lines_of
from classifier.reading.sources import Sources
from classifier.text_files import read_text

_LEARNED = "#attributes"
"""The scope that keeps each learned text's attributes, for as long as it is learned.

Another machine might round them differently, so undoing takes away these and not fresh ones.
"""
# Naive Bayes on 384 attributes is far too sure, so its log odds are scaled to match the words'.
_WEIGHT_OF_A_TOPIC, _WEIGHT_OF_AN_INTENT = 0.3, 0.2
# With fewer starter answers, a facet's whitening comes from all the built-in texts.
_ANSWERS_FOR_A_WHITENING = 100


class Meaning:
    def __init__(self, questionnaire: Questionnaire, encoder: Encoder, counts: Counts) -> None:
        self.encoder = encoder
        self._questionnaire, self._counts = questionnaire, counts
        self._gaussian_of = cache(self._new_gaussian)
        scenes = questionnaire.scenes
        self._terms = {id: MeaningTerm(scene, self._gaussian_of) for id, scene in scenes.items()}

    def attributes(self, texts: Sequence[str], pending: Counts | None = None) -> Matrix:
        """Those that were learned are taken from the counts, or from a change to them."""
        keys = list(map(key_of, texts))
        found: dict[str, Matrix] = {}
        unshipped = [key for key in keys if key not in self.encoder.shipped]
        for counts in (self._counts, pending):
            if counts and unshipped:
                rows = counts.rows(_LEARNED, unshipped, 1 + ATTRIBUTES)
                found |= {k: x[1:] // x[0] for k, x in zip(unshipped, rows, strict=True) if x[0]}
        others = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
        found |= zip(others, self.encoder.attributes(list(others.values())), strict=True)
        return np.array([found[key] for key in keys], np.int8).reshape(-1, ATTRIBUTES)

    def count(
        self,
        tally: Tally,
        scene: str,
        teacher: str,
        answers: Sequence[tuple[str, Mapping[str, str]]],
        sign: int,
    ) -> None:
        attributes = self.attributes([text for text, _ in answers], pending=tally)
        self._terms[scene].count(tally, teacher, answers, attributes, sign)
        keys = [key_of(text) for text, _ in answers]
        if new := [i for i, key in enumerate(keys) if key not in self.encoder.shipped]:
            tally.add_rows(_LEARNED, [keys[i] for i in new], sign * with_a_count(attributes[new]))

    def log_likelihoods(self, sources: Sources, scene: str, text: str) -> Matrix:
        return self._terms[scene].log_likelihoods(sources, self.attributes([text]))

    def topic_odds(self, texts: Sequence[str]) -> Matrix:
        """For each text, the log odds of each scene against other talk."""
        scores = self._topics.log_likelihoods(self.attributes(texts))
        odds: Matrix = _WEIGHT_OF_A_TOPIC * (scores[:, :-1] - scores[:, -1:])
        return odds

    def intent_odds(self, line: str) -> dict[Intent, float]:
        """Up to a constant."""
        scores = _WEIGHT_OF_AN_INTENT * self._intents.log_likelihoods(self.attributes([line]))[0]
        priors = np.log([len(lines) for lines in self._lines])
        return dict(zip(Intent, (scores + priors).tolist(), strict=True))

    @cached_property
    def _starter(self) -> list[Sample]:
        return list(starter_samples(self._questionnaire))

    def _new_gaussian(self, scene: str, facet: str) -> Gaussian:
        by_label: dict[str, list[str]] = {}
        for sample in self._starter:
            if sample.scene == scene and facet in sample.labels:
                by_label.setdefault(sample.labels[facet], []).append(sample.text)
        if sum(map(len, by_label.values())) < _ANSWERS_FOR_A_WHITENING:
            return self._general_gaussian
        return Gaussian(list(map(self.attributes, by_label.values())))

    @cached_property
    def _general_gaussian(self) -> Gaussian:
        return Gaussian([np.array(list(self.encoder.shipped.values()))])

    @cached_property
    def _topics(self) -> FixedClasses:
        """A scene with no starter answers goes by its prompt and its names."""
        groups = [
            [x.text for x in self._starter if x.scene == id]
            or [scene.prompt, scene.title, *scene.names]
            for id, scene in self._questionnaire.scenes.items()
        ]
        groups.append(read_text(OTHER_TALK).splitlines())
        return FixedClasses(list(map(self.attributes, groups)))

    @cached_property
    def _lines(self) -> list[list[str]]:
        return list(map(lines_of, Intent))

    @cached_property
    def _intents(self) -> FixedClasses:
        return FixedClasses(list(map(self.attributes, self._lines)))
