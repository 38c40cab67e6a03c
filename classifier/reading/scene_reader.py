"""Reads and counts one scene's answers: matches the cues, scores, and applies any learned words."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from classifier.games.questionnaire import UNSTATED, Facet, Scene
from classifier.games.samples import STARTER, TaughtCue
from classifier.reading import classic, sources
from classifier.reading.bayes import Bayes
from classifier.reading.counts import ANSWERS, Columns, Counts, Matrix, Tally, empty_columns
from classifier.reading.cues import cues_of
from classifier.reading.learned_words import LearnedWord, LearnedWords, is_news
from classifier.reading.matches import Matched, Matcher, Matches
from classifier.reading.readings import (
    MOST_WHEN_UNSURE,
    SURE,
    Basis,
    Reading,
    Scores,
    probabilities,
)
from classifier.reading.sources import Sources
from classifier.words import Text


class SceneModel(Protocol):
    """What every model does for one scene."""

    columns: Columns

    def seeds(self) -> list[Counter[str]]:
        """The counts that it has before any answer."""

    def count(
        self, columns: Sequence[Counter[str]], answer: Matched, labels: Mapping[str, str]
    ) -> None:
        """Add an answer's features to the columns of its labels."""

    def score(self, counts: Counts, answer: Matched, meaning: Matrix | float = 0) -> Scores:
        """`meaning` is a log likelihood for each column. Only the default model uses it."""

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

# Beside the words, meaning mostly repeats them. See benchmarks/meaning.py.
WEIGHT_OF_MEANING, WEIGHT_OF_MEANING_ALONE = 0.1, 0.5
# With fewer, a label needs more to be sure. It keeps Banking77 at 95% from 5 labels a class.
_ANSWERS_TO_BE_TRUSTED = 20
# On real text, words mislead far more often than cues do.
_SURE_BY_WORDS_ALONE = 0.95
# A refusal says what a thing is not, and may be misjudged. This is low enough for the bot to ask.
_MOST_AFTER_A_REFUSAL = 0.55


class Known(NamedTuple):
    """What is known of an answer from outside its scene's counts."""

    taught: Sequence[TaughtCue]
    on_topic: bool
    meaning: Matrix
    """The log likelihood of its meaning, for each column. Zeros if that is not read."""
    words_say_nothing: bool
    """As in another language, where "fast" and "still" would only mislead."""


class SceneReader:
    def __init__(self, scene: Scene, model: str) -> None:
        self._scene, self._takes_cues = scene, model == DEFAULT_MODEL
        cues = cues_of(scene) if self._takes_cues else []
        self._matcher, self._learned = Matcher(scene, cues), LearnedWords(scene, cues)
        self.model = MODELS[model](scene)

    def count(
        self,
        tally: Tally,
        teacher: str,
        answers: Sequence[tuple[Text, Mapping[str, str]]],
        sign: int,
    ) -> None:
        columns, against_a_cue = empty_columns(self.model.columns.width), 0
        for text, labels in answers:
            answer = self._matcher.find(text)
            self.model.count(columns, answer, labels)
            if teacher != STARTER:
                self._learned.count(columns, answer, labels)
            for facet, label in labels.items():
                matches = answer.matches[facet]
                against_a_cue += bool(matches.cues) and is_news(matches, label)
        for scope in sources.scopes_for(self._scene.id, teacher):
            tally.add(scope, columns, sign)
        sources.count_against(tally, teacher, sign * against_a_cue)

    def learned_words(
        self, counts: Sources, text: Text, taught: Sequence[TaughtCue]
    ) -> dict[str, LearnedWord]:
        return self._learned_words_in(counts, self._matcher.find(text), taught)

    def _learned_words_in(
        self, counts: Sources, answer: Matched, taught: Sequence[TaughtCue]
    ) -> dict[str, LearnedWord]:
        return self._learned.find(counts, answer, taught) if self._takes_cues else {}

    def read(self, counts: Sources, text: Text, known: Known, explain: bool) -> dict[str, Reading]:
        if known.words_say_nothing:
            answer = Matched(text, text.clauses, {id: Matches() for id in self._scene.facets})
            answers = counts.rows(self._scene.id, [ANSWERS], self.model.columns.width)[0].tolist()
            scores = Scores((WEIGHT_OF_MEANING_ALONE * known.meaning).tolist(), answers, _no_words)
        else:
            answer = self._matcher.find(text)
            scores = self.model.score(counts, answer, WEIGHT_OF_MEANING * known.meaning)
        learned = self._learned_words_in(counts, answer, known.taught)
        readings = {}
        for id, facet in self._scene.facets.items():
            reading = self._likeliest(facet, scores, learned.get(id), explain)
            answers = scores.answers[self.model.columns.index[id, reading.category]]
            matches = answer.matches[id]
            if matches.refused and not matches.cues:
                reading = _held_to(_MOST_AFTER_A_REFUSAL, reading)
            elif _is_a_guess(reading, matches) or not (
                known.on_topic and _is_earned(reading, answers)
            ):
                reading = _held_to(MOST_WHEN_UNSURE, reading)
            readings[id] = reading
        return readings

    def _likeliest(
        self, facet: Facet, scores: Scores, word: LearnedWord | None, explain: bool
    ) -> Reading:
        columns = self.model.columns
        by_the_model = probabilities(scores.log_odds[columns.spans[facet.id]])
        chances = dict(zip(facet.labels, by_the_model, strict=True))
        if word:
            chances = word.applied_to(chances)
        # A tie goes to the later label, so that no evidence at all means `unstated`.
        label, *rivals = sorted(chances, key=chances.__getitem__)[::-1]
        reading = Reading(label, chances[label], chances[label] >= SURE, rivals=tuple(rivals))
        if word and word.label == label:
            return replace(reading, basis=Basis.TAUGHT, words=(word.written,))
        if explain and label != UNSTATED:
            best, second = columns.index[facet.id, label], columns.index[facet.id, rivals[0]]
            return replace(reading, words=scores.deciding_words(best, second))
        return reading


def _no_words(column: int, rival: int) -> tuple[str, ...]:
    return ()


def _held_to(most: float, reading: Reading) -> Reading:
    return replace(reading, confidence=min(reading.confidence, most), sure=False)


def _is_a_guess(reading: Reading, matches: Matches) -> bool:
    if reading.basis == Basis.TAUGHT:
        return False
    if is_news(matches, reading.category):
        return reading.confidence < _SURE_BY_WORDS_ALONE
    own = {match for match in matches.standing if match.category == reading.category}
    return bool(own) and own.issubset(matches.unclear)


def _is_earned(reading: Reading, answers: float) -> bool:
    """The fewer answers a label has been learned from, the less doubt it may have and be sure."""
    if answers >= _ANSWERS_TO_BE_TRUSTED:
        return True
    shortfall = _ANSWERS_TO_BE_TRUSTED / max(answers, 1)
    most_doubt: float = (1 - SURE) ** shortfall
    return answers > 0 and 1 - reading.confidence < most_doubt
