"""What a workspace has taught of a word. The model's reading is the prior that it revises."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from classifier import english
from classifier.games.questionnaire import UNSTATED, Scene
from classifier.games.samples import TaughtCue
from classifier.reading.bayes import words_of
from classifier.reading.counts import ANSWERS, Columns, Matrix
from classifier.reading.cues import Cue, CueFinder
from classifier.reading.matches import Match, Matched, Matches, stance_on
from classifier.reading.sources import Sources
from classifier.words import Word

# benchmarks/learning.py shows what these give.
PRIOR_ANSWERS = 2.2
"""What the model's own reading counts for: two corrections outweigh a doubt, and three a cue."""
# Two corrections, less a little for chance. One says nothing of which of its words mattered.
_LEAST_SUPPORT = 1.8
_LEAST_AGREEMENT = 0.75
# Any few answers share "room" or "walk", so a word must turn up far more often than by chance.
_TIMES_CHANCE = 3
# Enough for a reader's word to be sure against any cue.
_SUPPORT_OF_A_TAUGHT_WORD = 100


class LearnedWord(NamedTuple):
    """What a word in an answer means here, for one facet."""

    written: str
    label: str
    support: float
    """In answers that bear it out."""
    other_cues: int
    """How many cues of other categories the answer has, besides this word."""

    def applied_to(self, prior: Mapping[str, float]) -> dict[str, float]:
        """The chance of each label, from its chance by the model."""
        prior_answers = PRIOR_ANSWERS * max(self.other_cues, 1)
        total = self.support + prior_answers
        return {
            label: (self.support * (label == self.label) + prior_answers * chance) / total
            for label, chance in prior.items()
        }


def is_news(matches: Matches, label: str) -> bool:
    """Whether the cues fail to account for a label, so that some other word must."""
    return label not in ({match.category for match in matches.standing} or {UNSTATED})


class LearnedWords:
    def __init__(self, scene: Scene, cues: Sequence[Cue]) -> None:
        self._scene, self._columns = scene, Columns(scene)
        # With no cues every label would be news, and the model already goes by words alone.
        self._facets_with_cues = {cue.facet for cue in cues}
        self._taught: tuple[Sequence[TaughtCue], CueFinder] = ((), CueFinder([]))

    def count(
        self, columns: Sequence[Counter[str]], answer: Matched, labels: Mapping[str, str]
    ) -> None:
        """The model counts the words of every label. Those of one that is news count apart too."""
        words = [word for word in answer.words if _may_tell(word)]
        features = set(_as_news([ANSWERS, *words_of(words)]))
        for facet, label in labels.items():
            # `unstated` says that a cue misfired there, and not what any word means.
            is_a_category = label != UNSTATED and facet in self._facets_with_cues
            if is_a_category and is_news(answer.matches[facet], label):
                columns[self._columns.index[facet, label]].update(features)

    def find(
        self, sources: Sources, answer: Matched, taught: Sequence[TaughtCue]
    ) -> dict[str, LearnedWord]:
        """For each facet, the word with most support among those that bear on this answer."""
        found = [*self._from_corrections(sources, answer), *self._from_readers(answer, taught)]
        words, learned = answer.words, {}
        for facet, match, support in sorted(found, key=lambda item: item[-1]):
            so_far = words[: match.start + 1]
            if stance_on(self._scene.facets[facet], answer.text, so_far, match).stands:
                written = " ".join(word.written for word in words[match.start : match.stop])
                cues = answer.matches[facet].cues
                other_cues = sum(
                    x.category != match.category and x.start != match.start for x in cues
                )
                learned[facet] = LearnedWord(written, match.category, support, other_cues)
        return learned

    def _from_corrections(
        self, sources: Sources, answer: Matched
    ) -> Iterator[tuple[str, Match, float]]:
        if not sources.own_rows(self._scene.id, _as_news([ANSWERS]), self._columns.width).any():
            return
        places = {word: place for place, word in enumerate(answer.words) if _may_tell(word)}
        starts = list(places.values())
        support = self._support(sources, words_of(list(places)), self._are_cues(answer, starts))
        for row, column in np.argwhere(support >= _LEAST_SUPPORT).tolist():
            facet, label = self._columns.labels[column]
            yield facet, Match(label, starts[row], starts[row] + 1), float(support[row, column])

    def _support(self, sources: Sources, words: list[str], are_cues: Matrix) -> Matrix:
        """For each word and label: the corrections that use it, beyond what chance would give."""
        scene, width, sums = self._scene.id, self._columns.width, self._columns.facet_sums
        news = sources.own_rows(scene, _as_news([ANSWERS, *words]), width)
        others = sources.rows(scene, [ANSWERS, *words], width) - news
        with_the_label = others[1:] / (others[0] + 1)
        with_any_label = sums(others[1:]) / (sums(others[0]) + 1)
        # A cue is common because of its own category, which is no reason to expect it in another.
        usual_share = np.maximum(with_the_label, with_any_label * ~are_cues)
        uses = sources.own_rows(scene, words, width)
        is_agreed = uses >= _LEAST_AGREEMENT * sums(uses)
        support: Matrix = is_agreed * (news[1:] - _TIMES_CHANCE * news[0] * usual_share)
        return support

    def _are_cues(self, answer: Matched, places: list[int]) -> Matrix:
        """For each word and column, whether the word is in a match for that column's facet."""
        are_cues = np.zeros((len(places), self._columns.width), bool)
        for facet, matches in answer.matches.items():
            matched = {i for match in matches.standing for i in range(match.start, match.stop)}
            rows = [row for row, place in enumerate(places) if place in matched]
            are_cues[rows, self._columns.spans[facet]] = True
        return are_cues

    def _from_readers(
        self, answer: Matched, taught: Sequence[TaughtCue]
    ) -> Iterator[tuple[str, Match, float]]:
        """These act in reading alone, so adding or removing one changes no count."""
        known, finder = self._taught
        if taught is not known:
            finder = CueFinder(Cue(cue.facet, cue.category, cue.phrase) for cue in taught)
            self._taught = taught, finder
        offset = 0
        for clause in answer.text.clauses:
            for cue, start, stop in finder.find(clause):
                match = Match(cue.label, offset + start, offset + stop)
                yield cue.facet, match, _SUPPORT_OF_A_TAUGHT_WORD
            offset += len(clause)


def _may_tell(word: Word) -> bool:
    return not word.negated and word.written.replace("'", "") not in english.FILLER


def _as_news(features: Sequence[str]) -> list[str]:
    return [f"+{feature}" for feature in features]
