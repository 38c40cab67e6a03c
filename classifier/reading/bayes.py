"""The default model: naive Bayes on words and on cues. docs/classifier.md has the formula."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain, pairwise
from operator import mul
from typing import NamedTuple, TypeVar

import numpy as np

from classifier import english
from classifier.games.questionnaire import Facet, Scene
from classifier.games.samples import TaughtCue
from classifier.reading.counts import ANSWERS, TOTAL, Columns, Counts, Matrix
from classifier.reading.cues import Speller, cues_of
from classifier.reading.matches import Matcher, Matches
from classifier.reading.readings import Scores, probabilities
from classifier.words import Clause, Text, Word, phrase


class Terms(NamedTuple):
    """The kinds of evidence for a category, against `unstated`."""

    clause: float
    answer: float
    cue: float
    hint: float
    pattern: float
    overruled: float
    early: float
    claim: float
    loyalty: float


FACTORS = Terms(
    clause=0.66,
    answer=1.65,
    cue=0.5,
    hint=0.23,
    pattern=0.81,
    overruled=1.49,
    early=0.98,
    claim=-0.86,
    # Above its fitted 0.8, so that two corrections teach a new word. That costs under .01 of F1.
    loyalty=2.5,
)
"""What each term adds to the log odds. benchmarks/calibrate.py fits all but the last."""
# A word, its beginning and its pair share one vote. The beginning mostly repeats the word.
_SHARES = np.array([0.4, 0.2, 0.4])
_BEGINNING_LENGTH = 4
# Laplace's. Where words alone decide, rare ones do more harm: 2 adds .005 on Banking77 and WebKB.
_SMOOTHING, _SMOOTHING_WITHOUT_CUES = 1, 2
# About one short answer's features. Added to every label's total, so that none is zero.
_EMPTY_COLUMN = 20
# A cue or a hint is trusted as if so many answers bore it out: enough to be read before any label.
_CUE_ANSWERS, _HINT_ANSWERS = 8, 3
# The chance that a category needs when no cue or hint was found. Below it, few are right.
_LEAST_WITHOUT_A_MATCH = 0.5
# In words. A cue loses no more weight beyond this, so that it counts in text of any length.
_LONG_ANSWER = 50
# Enough to outvote a word that all the starter answers read the other way.
_TAUGHT_WEIGHT = 12.0
# One answer may hold a typo. A word that two have used is not mended.
_USES_OF_A_REAL_WORD = 2
_MOST_DECIDING_WORDS = 4

# Holds the place of a feature that a word lacks. It is never counted, so it weighs nothing.
_NO_FEATURE = ""
_Item = TypeVar("_Item")


class Evidence(NamedTuple):
    terms: dict[str, list[Terms]]
    """For each facet, those of each of its categories."""
    matches: dict[str, Matches]
    by_word: Matrix
    """For each word of the answer, its weight in each column."""
    answers: list[float]
    """How many answers each column has learned from."""


class _WordScores(NamedTuple):
    """What an answer's words come to, in each column."""

    best_clause: list[float]
    whole: list[float]
    loyal_uses: list[float]
    """The most answers of any word that has been seen with this label and no other."""
    length: int


class Bayes:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.columns = Columns(scene)
        cues = cues_of(scene)
        self._matcher = Matcher(scene, cues)
        self._speller = Speller(cues)
        self._facets_with_cues = {cue.facet for cue in cues}
        self._smoothing = _SMOOTHING if cues else _SMOOTHING_WITHOUT_CUES

    def count(self, columns: Sequence[Counter[str]], text: Text, labels: dict[str, str]) -> None:
        """Each distinct feature, and each facet's pattern of cues, counts once for its label."""
        features = set(_features(text.clauses)) - {_NO_FEATURE}
        matches = self._matcher.find(text.clauses)
        for facet, label in labels.items():
            column = columns[self.columns.index[facet, label]]
            column.update([*features, matches[facet].pattern(facet), ANSWERS])
            column[TOTAL] += len(features)

    def _weights(self, totals: Matrix, rows: Matrix) -> Matrix:
        """Each feature's log likelihood ratio of each label to `unstated`. Unseen ones weigh 0."""
        sums, totals = self.columns.facet_sums, totals + _EMPTY_COLUMN
        rates = rows * (sums(totals) / totals) + self._smoothing
        # A feature that is spread over many labels says less: +.02 accuracy with 77 of them.
        focus = np.sqrt(sums(rates * rates)) / sums(rates)
        weights: Matrix = focus * np.log(rates / rates.take(self.columns.unstated, axis=1))
        return weights

    def word_weights(self, counts: Counts, words: Sequence[str]) -> Matrix:
        features = [_word_feature(next(iter(phrase(word)), None)) for word in words]
        rows = counts.rows(self.scene.id, [TOTAL, *features], self.columns.width)
        return self._weights(rows[0], rows[1:])

    def score(self, counts: Counts, text: Text, taught: Sequence[TaughtCue] = ()) -> Scores:
        evidence = self.evidence(counts, text)
        log_odds = []
        for facet in self.scene.facets.values():
            own = [*map(_log_odds, evidence.terms[facet.id]), 0.0]
            is_guess = self._is_a_guess(facet, own, evidence, text)
            log_odds += [min(odds, 0) for odds in own] if is_guess else own
        for facet_id, found in self._matcher.find_taught(text.clauses, taught).items():
            evidence.matches[facet_id].cues = found
            for category in {match.category for match in found}:
                log_odds[self.columns.index[facet_id, category]] += _TAUGHT_WEIGHT
        return Scores(log_odds, evidence.answers, partial(self._deciding_words, text, evidence))

    def _is_a_guess(
        self, facet: Facet, log_odds: list[float], evidence: Evidence, text: Text
    ) -> bool:
        """With no match, a category must be likelier than not, and an action needs a doer."""
        best = max(log_odds)
        if best <= 0 or not self._lacks_a_match(facet, evidence.matches[facet.id]):
            return False
        # A word that corrections have tied to one category is as good as a match.
        has_loyal_word = evidence.terms[facet.id][log_odds.index(best)].loyalty > 0
        if not has_loyal_word and max(probabilities(log_odds)) < _LEAST_WITHOUT_A_MATCH:
            return True
        # A bear that charges is usually run from, but "it charges" does not say so.
        describes = any(found.cues for found in evidence.matches.values())
        return facet.action and describes and english.WRITER.isdisjoint(text.words)

    def _lacks_a_match(self, facet: Facet, matches: Matches) -> bool:
        return facet.id in self._facets_with_cues and not (matches.cues or matches.hints)

    def evidence(self, counts: Counts, text: Text) -> Evidence:
        clauses = self._mended(counts, text.clauses)
        matches = self._matcher.find(clauses)
        patterns = [found.pattern(facet) for facet, found in matches.items()]
        features = [TOTAL, ANSWERS, *patterns, *_features(clauses)]
        rows = counts.rows(self.scene.id, features, self.columns.width).astype(float)
        answers, *pattern_rows = rows[1 : 2 + len(patterns)].tolist()
        feature_rows = rows[2 + len(patterns) :]

        weights = self._weights(rows[0], feature_rows)
        by_word = _SHARES.dot(weights.reshape(len(_SHARES), -1)).reshape(-1, self.columns.width)
        for facet_id, found in matches.items():
            for match in (*found.overruled, *found.astray):
                by_word[match.start : match.stop, self.columns.spans[facet_id]] = 0
        words = self._word_scores(clauses, by_word, feature_rows[: len(by_word)])
        terms = {
            facet.id: self._terms(facet, matches[facet.id], pattern_row, words)
            for facet, pattern_row in zip(self.scene.facets.values(), pattern_rows, strict=True)
        }
        return Evidence(terms, matches, by_word, answers)

    def _word_scores(self, clauses: list[Clause], by_word: Matrix, rows: Matrix) -> _WordScores:
        """Sums of weights, damped by length because words are not independent."""
        if not clauses:
            zeros = [0.0] * self.columns.width
            return _WordScores(zeros, zeros, zeros, length=1)
        lengths = list(map(len, clauses))
        by_clause = np.add.reduceat(by_word, [0, *accumulate(lengths[:-1])])
        best_clause = np.maximum.reduce(by_clause / [[length**0.25] for length in lengths])
        whole = np.add.reduce(by_clause) / math.sqrt(len(by_word))
        loyal_uses = np.maximum.reduce(rows * (rows == self.columns.facet_sums(rows)))
        return _WordScores(best_clause.tolist(), whole.tolist(), loyal_uses.tolist(), len(by_word))

    def _terms(
        self, facet: Facet, matches: Matches, pattern_row: list[float], words: _WordScores
    ) -> list[Terms]:
        span = self.columns.spans[facet.id]
        unstated_answers = pattern_row[span.stop - 1] + _SMOOTHING
        cued = {match.category for match in matches.cues}
        hinted = {match.category for match in matches.hints}
        overruled = {match.category for match in matches.overruled}
        # People describe a thing first and wander afterwards, but they may act at any point.
        deciding = [] if facet.action else matches.cues or matches.hints
        earliness = {match.category: 1 - match.start / words.length for match in deciding[::-1]}
        # In a long answer a cue is likelier to be an aside, and silence to hide something.
        damping = min(words.length, _LONG_ANSWER) ** 0.25
        lacks_a_match = self._lacks_a_match(facet, matches)
        terms = []
        for column, category in enumerate(facet.categories, span.start):
            clause, whole = words.best_clause[column], words.whole[column]
            cue, hint = category in cued, category in hinted
            if cue:
                # The words round a cue may add to it, but never drown it.
                clause, whole = max(clause, 0), max(whole, 0)
            answers = pattern_row[column] + _SMOOTHING + _CUE_ANSWERS * cue + _HINT_ANSWERS * hint
            pattern = math.log(answers / unstated_answers) / damping
            loyalty = 0.0
            if lacks_a_match and (uses := words.loyal_uses[column]) > 0:
                loyalty = math.log1p(min(uses, _HINT_ANSWERS)) / damping**2
            lost, early = category in overruled, earliness.get(category, 0)
            terms.append(Terms(clause, whole, cue, hint, pattern, lost, early, 1, loyalty))
        return terms

    def _mended(self, counts: Counts, clauses: list[Clause]) -> list[Clause]:
        """With typos of cues put right. A word that answers have used is no typo."""
        meant = self._speller.meant
        suspects = list(filter(meant, chain.from_iterable(clauses)))
        if not suspects:
            return clauses
        features = [_word_feature(word._replace(negated=False)) for word in suspects]
        uses = self.columns.facet_sums(counts.rows(self.scene.id, features, self.columns.width))
        typos = {
            word: meant(word) or word
            for word, used in zip(suspects, uses.max(axis=1), strict=True)
            if used < _USES_OF_A_REAL_WORD
        }
        return [[typos.get(word, word) for word in clause] for clause in clauses]

    def _deciding_words(
        self, text: Text, evidence: Evidence, column: int, rival: int
    ) -> tuple[str, ...]:
        """The category's cues if it has any, and otherwise the words that most favoured it."""
        facet, category = self.columns.labels[column]
        found, by_word = evidence.matches[facet], evidence.by_word
        spans = [(m.start, m.stop) for m in (*found.cues, *found.hints) if m.category == category]
        if not spans:
            leads = by_word[:, column] - np.maximum(by_word[:, rival], 0)
            best = np.argsort(-leads, kind="stable")[:_MOST_DECIDING_WORDS].tolist()
            spans = [(i, i + 1) for i in best if leads[i] > 0 and leads[i] >= leads[best[0]] / 2]
        return _phrases(text.clauses, spans[:_MOST_DECIDING_WORDS])


def _log_odds(terms: Terms) -> float:
    log_odds: float = sum(map(mul, FACTORS, terms))
    # A category's mere frequency is no reason to claim it.
    has_grounds = terms.cue or terms.hint or terms.clause > 0 or terms.answer > 0
    return log_odds if has_grounds else min(log_odds, 0)


def _features(clauses: list[Clause]) -> list[str]:
    """Every word, then every word's beginning, then every word's pair. "!" marks negation."""
    words = _last_of_each(list(chain.from_iterable(clauses)), None)
    # A pair ties a word to what it describes: "small bird", "tall trees".
    pairs = []
    for clause in clauses:
        pairs += [f"{'p!' if a.negated else 'p'}{a.stem} {b.stem}" for a, b in pairwise(clause)]
        pairs.append(_NO_FEATURE)
    return [*map(_word_feature, words), *map(_beginning, words), *_last_of_each(pairs, _NO_FEATURE)]


def _word_feature(word: Word | None) -> str:
    return ("w!" if word.negated else "w") + word.stem if word else _NO_FEATURE


def _beginning(word: Word | None) -> str:
    """A word's first letters, which survive most typos."""
    if word is None or len(word.written) < _BEGINNING_LENGTH:
        return _NO_FEATURE
    return ("b!" if word.negated else "b") + word.written[:_BEGINNING_LENGTH]


def _last_of_each(items: Sequence[_Item], blank: _Item) -> list[_Item]:
    """What is repeated counts once, at its last place."""
    once = [blank] * len(items)
    for item, place in {item: place for place, item in enumerate(items)}.items():
        once[place] = item
    return once


def _phrases(clauses: list[Clause], spans: list[tuple[int, int]]) -> tuple[str, ...]:
    """The words in these spans, with any negation. Neighbours in a clause make one phrase."""
    words = [(number, word) for number, clause in enumerate(clauses) for word in clause]
    chosen: set[int] = set()
    for start, stop in spans:
        while words[start][1].negated:
            start -= 1
        chosen.update(range(start, stop))
    phrases: list[str] = []
    for place in sorted(chosen):
        clause, word = words[place]
        if place - 1 in chosen and words[place - 1][0] == clause:
            phrases[-1] += f" {word.written}"
        else:
            phrases.append(word.written)
    return tuple(dict.fromkeys(phrases))
