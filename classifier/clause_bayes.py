"""The default model: naive Bayes on words and on cues. docs/classifier.md has the formula."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from classifier import numbers
from classifier.counts import ANSWERS, COUNT, TOTAL, Columns, Counts, Matrix, Tally
from classifier.cues import Cue, CueFinder
from classifier.explaining import deciding_words
from classifier.features import FOR_EACH_WORD, NONE, WORD, features_of
from classifier.model import Scores
from classifier.numbers import Weights
from classifier.questionnaire import Scene
from classifier.samples import TaughtCue
from classifier.signs import Sign, SignFinder, Signs
from classifier.spelling import Speller
from classifier.words import Clause, Text, phrase

_WEIGHTS = np.array(numbers.WEIGHTS)
_FEATURE_WEIGHTS = np.array(numbers.FEATURE_WEIGHTS)
_CLAUSE, _ANSWER, _CUE, _HINT, _PATTERN, _CLAIM = range(len(Weights._fields))


class Evidence(NamedTuple):
    terms: Matrix
    """A row for each of the `Weights`, with a value for each column."""
    by_word: Matrix
    """A row for each word of the answer."""
    signs: dict[str, Signs]


class ClauseBayes:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.columns = Columns(scene)
        self._signs = SignFinder(scene)
        self._speller = Speller(self._signs.cues)
        self._claims = np.where(self.columns.unstated == np.arange(self.columns.width), 0, 1)
        self._taught: tuple[Sequence[TaughtCue], CueFinder] = ((), CueFinder([]))

    def learn(self, tally: Tally, text: Text, labels: Mapping[str, str], sign: int) -> None:
        """Count each distinct feature, and each facet's pattern of cues, once for its label."""
        words = [f for f in dict.fromkeys(features_of(text.clauses)) if f != NONE]
        patterns = _patterns(self._signs.find(text.clauses))
        labelled = np.zeros(self.columns.width, COUNT)
        labelled[[self.columns.index[pair] for pair in labels.items()]] = sign
        amounts = np.outer([len(words), 1, *[1] * len(words)], labelled)
        tally.add(self.scene.id, [TOTAL, ANSWERS, *words], amounts)
        # Facets with the same pattern share its row, each in its own columns.
        for pattern in {patterns[facet] for facet in labels}:
            own = np.zeros_like(labelled)
            own[[self.columns.index[x] for x in labels.items() if patterns[x[0]] == pattern]] = sign
            tally.add(self.scene.id, [pattern], own)

    def score(self, counts: Counts, text: Text, taught: Sequence[TaughtCue] = ()) -> Scores:
        terms, by_word, signs = self.evidence(counts, text)
        log_odds = _WEIGHTS @ terms
        # A category's mere frequency is no reason to claim it.
        unfounded = terms[_CLAUSE : _HINT + 1].max(axis=0) <= 0
        np.minimum(log_odds, 0, out=log_odds, where=unfounded)
        for facet, found in self._taught_signs(text.clauses, taught).items():
            signs[facet].cues = found
            for category in {sign.category for sign in found}:
                log_odds[self.columns.index[facet, category]] += numbers.TAUGHT_WEIGHT
        return Scores(log_odds, partial(deciding_words, self.columns, text.clauses, signs, by_word))

    def evidence(self, counts: Counts, text: Text) -> Evidence:
        clauses = self._mended(counts, text.clauses)
        signs = self._signs.find(clauses)
        by_word = self._by_word(counts, clauses)
        terms = np.zeros((len(_WEIGHTS), self.columns.width))
        for facet, found in signs.items():
            for term, own in (_CUE, found.cues), (_HINT, found.hints):
                for sign in own:
                    terms[term, self.columns.index[facet, sign.category]] = 1
            for sign in found.overruled:
                by_word[sign.start : sign.stop, self.columns.spans[facet]] = 0
        if clauses:
            terms[_CLAUSE], terms[_ANSWER] = _strongest_clause_and_whole(clauses, by_word)
            # The words round a cue may add to it, but never drown it.
            words = terms[_CLAUSE : _ANSWER + 1]
            np.maximum(words, 0, out=words, where=terms[_CUE] > 0)
        terms[_PATTERN] = self._pattern_ratios(counts, _patterns(signs), terms)
        terms[_CLAIM] = self._claims
        return Evidence(terms, by_word, signs)

    def word_weights(self, counts: Counts, words: Sequence[str]) -> Matrix:
        stems = [" ".join(word.stem for word in phrase(text)) for text in words]
        return self._ratios(counts, [WORD + stem for stem in stems])

    def _ratios(self, counts: Counts, features: Sequence[str]) -> Matrix:
        """Each feature's log likelihood ratio of each label to `unstated`. Unseen ones weigh 0."""
        rows = counts.rows(self.scene.id, [TOTAL, *features], self.columns.width)
        totals = rows[0] + numbers.EMPTY_COLUMN
        sums = self.columns.facet_sums
        rates = rows[1:] * (sums(totals) / totals) + numbers.SMOOTHING
        # A feature that is spread over many labels says less: +.02 accuracy with 77 of them.
        focus = np.sqrt(sums(rates * rates)) / sums(rates)
        ratios: Matrix = focus * np.log(rates / rates.take(self.columns.unstated, axis=1))
        return ratios

    def _by_word(self, counts: Counts, clauses: list[Clause]) -> Matrix:
        """Each word's weight for each label. A repeated feature counts once, at its last place."""
        features = features_of(clauses)
        places = dict(zip(features, range(len(features)), strict=True))
        weights = np.zeros((len(features), self.columns.width))
        weights[list(places.values())] = self._ratios(counts, list(places))
        by_word: Matrix = _FEATURE_WEIGHTS @ weights.reshape(-1, FOR_EACH_WORD, self.columns.width)
        return by_word

    def _pattern_ratios(self, counts: Counts, patterns: dict[str, str], terms: Matrix) -> Matrix:
        """The log odds of each label among the answers that had the same pattern of cues."""
        rows = counts.rows(self.scene.id, list(patterns.values()), self.columns.width)
        seen = self.columns.each_facets_own(rows) + numbers.SMOOTHING
        seen = seen + numbers.CUE_ANSWERS * terms[_CUE] + numbers.HINT_ANSWERS * terms[_HINT]
        ratios: Matrix = np.log(seen / seen[self.columns.unstated])
        return ratios

    def _mended(self, counts: Counts, clauses: list[Clause]) -> list[Clause]:
        """With typos of cues put right. A word that answers have used is no typo."""
        meant = self._speller.meant
        suspects = [word for word in chain.from_iterable(clauses) if meant(word)]
        if not suspects:
            return clauses
        rows = counts.rows(self.scene.id, [WORD + w.stem for w in suspects], self.columns.width)
        uses = self.columns.facet_sums(rows).max(axis=1)
        typos = {
            word
            for word, used in zip(suspects, uses, strict=True)
            if used < numbers.USES_OF_A_REAL_WORD
        }
        return [[(word in typos and meant(word)) or word for word in c] for c in clauses]

    def _taught_signs(
        self, clauses: list[Clause], taught: Sequence[TaughtCue]
    ) -> dict[str, list[Sign]]:
        """Taught cues act in reading alone, so adding or removing one changes no count."""
        if not taught:
            return {}
        known, finder = self._taught
        if taught is not known:
            finder = CueFinder(Cue(cue.facet, cue.category, phrase(cue.phrase)) for cue in taught)
            self._taught = taught, finder
        signs: dict[str, list[Sign]] = {}
        offset = 0
        for clause in clauses:
            for cue, start, stop in finder.find(clause):
                if not self._signs.is_denied(clause, cue.facet, start):
                    sign = Sign(cue.label, offset + start, offset + stop)
                    signs.setdefault(cue.facet, []).append(sign)
            offset += len(clause)
        return signs


def _strongest_clause_and_whole(clauses: list[Clause], by_word: Matrix) -> tuple[Matrix, Matrix]:
    """Sums of word weights, damped by length because words are not independent."""
    lengths = [len(clause) for clause in clauses]
    sums = np.add.reduceat(by_word, [0, *accumulate(lengths[:-1])])
    damping = np.array([length**0.25 for length in lengths])
    return (sums / damping[:, None]).max(axis=0), sums.sum(axis=0) / math.sqrt(len(by_word))


def _patterns(signs: Mapping[str, Signs]) -> dict[str, str]:
    return {facet: f"#cues {found.pattern()}" for facet, found in signs.items()}
