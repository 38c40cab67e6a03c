"""The default model: naive Bayes on words and on cues. docs/classifier.md has the formula."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from classifier import english, features, numbers
from classifier.counts import ANSWERS, COUNT, TOTAL, Columns, Counts, Matrix, Tally
from classifier.cues import Cue, CueFinder
from classifier.explaining import deciding_words
from classifier.kept_counts import KeptCounts
from classifier.model import Scores, probabilities
from classifier.questionnaire import Scene
from classifier.samples import TaughtCue
from classifier.signs import Pattern, Sign, SignFinder, Signs
from classifier.spelling import Speller
from classifier.word_weights import WordWeights, strongest_clause_and_whole
from classifier.words import Clause, Text, phrase

_WEIGHTS = np.array([*numbers.WEIGHTS, numbers.LOYAL_WEIGHT])
_CLAUSE, _ANSWER, _CUE, _HINT, _PATTERN, _OVERRULED, _EARLY, _CLAIM, _LOYAL = range(len(_WEIGHTS))


class Evidence(NamedTuple):
    terms: Matrix
    """A row for each of the `Weights` and one for loyalty, with a value for each column."""
    by_word: Matrix
    """A row for each word of the answer."""
    signs: dict[str, Signs]


class ClauseBayes:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.columns = Columns(scene)
        self._signs = SignFinder(scene)
        self._speller = Speller(self._signs.cues)
        self._has_cues = {cue.facet for cue in self._signs.cues}
        smoothing = numbers.SMOOTHING if self._has_cues else numbers.SMOOTHING_WITHOUT_CUES
        self._words = WordWeights(scene.id, self.columns, smoothing)
        self._taught: tuple[Sequence[TaughtCue], CueFinder] = ((), CueFinder([]))

    def learn(self, tally: Tally, text: Text, labels: Mapping[str, str], sign: int) -> None:
        """Count each distinct feature, and each facet's pattern of cues, once for its label."""
        words = features.distinct_features(text.clauses)
        signs = self._signs.find(text.clauses)
        patterns = [signs[facet].pattern(facet).feature() for facet in labels]
        amounts = np.zeros((2 + len(words) + len(patterns), self.columns.width), COUNT)
        for number, pair in enumerate(labels.items()):
            column = amounts[:, self.columns.index[pair]]
            column[number] = 1
            column[len(patterns) :] = 1
            column[-1] = len(words)
        tally.add(self.scene.id, [*patterns, *words, ANSWERS, TOTAL], sign * amounts)

    def score(self, counts: KeptCounts, text: Text, taught: Sequence[TaughtCue] = ()) -> Scores:
        terms, by_word, signs = evidence = self.evidence(counts, text)
        log_odds = _WEIGHTS @ terms
        # A category's mere frequency is no reason to claim it.
        unfounded = np.maximum.reduce(terms[:_PATTERN]) <= 0
        np.minimum(log_odds, 0, out=log_odds, where=unfounded)
        for facet in self._has_cues:
            if not (signs[facet].cues or signs[facet].hints):
                self._hold_back_a_guess(facet, log_odds, evidence, text)
        for facet, found in self._taught_signs(text.clauses, taught).items():
            signs[facet].cues = found
            for category in {sign.category for sign in found}:
                log_odds[self.columns.index[facet, category]] += numbers.TAUGHT_WEIGHT
        return Scores(log_odds, partial(deciding_words, self.columns, text.clauses, signs, by_word))

    def _hold_back_a_guess(
        self, facet: str, log_odds: Matrix, evidence: Evidence, text: Text
    ) -> None:
        """With no sign, a category must be likelier than not, and an action needs a doer."""
        span = self.columns.spans[facet]
        own = log_odds[span]
        if max(own.tolist()) <= 0:
            return
        # A word that corrections have tied to one category is as good as a sign.
        has_loyal_word = evidence.terms[_LOYAL, span][own.argmax()] > 0
        likeliest = max(probabilities(own.tolist()))
        is_faint = likeliest < numbers.LEAST_WITHOUT_A_SIGN and not has_loyal_word
        # A bear that charges is usually run from, but "it charges" does not say so.
        only_describes = any(found.cues for found in evidence.signs.values()) and not any(
            word.written.replace("'", "") in english.WRITER for word in chain(*text.clauses)
        )
        if is_faint or (self.scene.facets[facet].action and only_describes):
            np.minimum(own, 0, out=own)

    def evidence(self, counts: KeptCounts, text: Text) -> Evidence:
        clauses = self._mended(counts, text.clauses)
        signs = self._signs.find(clauses)
        by_word, loyalties = self._words.of_answer(counts, clauses)
        patterns = [found.pattern(facet) for facet, found in signs.items()]
        rows = counts.table((self.scene.id, "cues"), patterns, partial(self._cue_terms, counts))
        terms = np.add.reduce(rows.reshape(len(patterns), len(_WEIGHTS), self.columns.width))
        for facet, found in signs.items():
            self._weigh_places(facet, found, terms, by_word)
        if clauses:
            terms[_CLAUSE], terms[_ANSWER] = strongest_clause_and_whole(clauses, by_word)
            # In a long answer a cue is likelier to be an aside, and silence to hide something.
            length = min(len(by_word), numbers.LONG_ANSWER)
            terms[_PATTERN] /= length**0.25
            terms[_LOYAL] *= loyalties / length**0.5
            # The words round a cue may add to it, but never drown it.
            np.maximum(terms[:_CUE], 0, out=terms[:_CUE], where=terms[_CUE] > 0)
        return Evidence(terms, by_word, signs)

    def _weigh_places(self, facet: str, signs: Signs, terms: Matrix, by_word: Matrix) -> None:
        """Fill in the terms that depend on where each sign stands, and silence those that lost."""
        index = self.columns.index
        for sign in (*signs.overruled, *signs.astray):
            by_word[sign.start : sign.stop, self.columns.spans[facet]] = 0
        for sign in signs.overruled:
            terms[_OVERRULED, index[facet, sign.category]] = 1
        if not self.scene.facets[facet].action:
            # People describe the thing first, and wander afterwards.
            for sign in reversed(signs.cues or signs.hints):
                terms[_EARLY, index[facet, sign.category]] = 1 - sign.start / len(by_word)

    def word_weights(self, counts: Counts, words: Sequence[str]) -> Matrix:
        firsts = [[*map(features.itself, phrase(word)), features.NONE][0] for word in words]
        return self._words.of_features(counts, firsts)

    def _cue_terms(self, counts: KeptCounts, patterns: list[Pattern]) -> Matrix:
        """For each pattern, the terms that follow from it, in its facet's columns."""
        columns, names = self.columns, [pattern.feature() for pattern in patterns]
        rows = counts.unkept().rows(self.scene.id, names, columns.width)
        blocks = np.zeros((len(patterns), len(_WEIGHTS), columns.width))
        for pattern, seen, terms in zip(patterns, rows, blocks, strict=True):
            terms[_CUE, [columns.index[pattern.facet, category] for category in pattern.cues]] = 1
            terms[_HINT, [columns.index[pattern.facet, category] for category in pattern.hints]] = 1
            trusted = numbers.CUE_ANSWERS * terms[_CUE] + numbers.HINT_ANSWERS * terms[_HINT]
            span = columns.spans[pattern.facet]
            answers = (seen + trusted + numbers.SMOOTHING)[span]
            # `unstated` is a facet's last column.
            terms[_PATTERN, span] = np.log(answers / answers[-1])
            terms[_CLAIM, span.start : span.stop - 1] = 1
            # Where a facet has cues and none was found, a word that readers have taught stands in.
            if pattern.facet in self._has_cues and not (pattern.cues or pattern.hints):
                terms[_LOYAL] = terms[_CLAIM]
        return blocks

    def _mended(self, counts: Counts, clauses: list[Clause]) -> list[Clause]:
        """With typos of cues put right. A word that answers have used is no typo."""
        meant = self._speller.meant
        suspects = list(filter(meant, chain.from_iterable(clauses)))
        if not suspects:
            return clauses
        names = [features.itself(word._replace(negated=False)) for word in suspects]
        uses = self.columns.facet_sums(counts.rows(self.scene.id, names, self.columns.width))
        typos = {
            word: meant(word) or word
            for word, used in zip(suspects, uses.max(axis=1), strict=True)
            if used < numbers.USES_OF_A_REAL_WORD
        }
        return [[typos.get(word, word) for word in clause] for clause in clauses]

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
