"""The default model: naive Bayes on words and on cues. docs/classifier.md has the formula."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from classifier import english
from classifier.games.questionnaire import Scene
from classifier.games.samples import TaughtCue
from classifier.reading import numbers
from classifier.reading.counts import (
    ANSWERS,
    COUNT,
    TOTAL,
    Columns,
    Counts,
    KeptCounts,
    Matrix,
    Tally,
)
from classifier.reading.cues import Cue, CueFinder, Speller
from classifier.reading.matches import Pattern, Sign, SignFinder, Signs
from classifier.reading.model import Scores, probabilities
from classifier.words import Clause, Text, Word, phrase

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
        words = distinct_features(text.clauses)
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
        firsts = [[*map(itself, phrase(word)), NONE][0] for word in words]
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
        names = [itself(word._replace(negated=False)) for word in suspects]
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


_BEGINNING_LENGTH = 4
NONE = ""
"""Holds the place of a feature that a word lacks. It is never counted, so it weighs nothing."""


def itself(word: Word) -> str:
    return f"w{_mark(word)}{word.stem}"


def beginning(word: Word) -> str:
    """A word's first letters, which survive most typos."""
    if len(word.written) < _BEGINNING_LENGTH:
        return NONE
    return f"b{_mark(word)}{word.written[:_BEGINNING_LENGTH]}"


def pairs(clauses: list[Clause]) -> list[str]:
    """Each word with the next, which ties it to what it describes: "small bird", "tall trees"."""
    features = []
    for clause in clauses:
        features += [
            f"p!{word.stem} {then.stem}" if word.negated else f"p{word.stem} {then.stem}"
            for word, then in pairwise(clause)
        ]
        features.append(NONE)
    return features


def distinct_features(clauses: list[Clause]) -> list[str]:
    words = [word for clause in clauses for word in clause]
    features = dict.fromkeys([*map(itself, words), *map(beginning, words), *pairs(clauses)])
    return [feature for feature in features if feature != NONE]


def _mark(word: Word) -> str:
    return "!" if word.negated else ""


class WordWeights:
    def __init__(self, scope: str, columns: Columns, smoothing: float) -> None:
        self._scope = scope
        self._columns = columns
        self._smoothing = smoothing

    def of_features(self, counts: Counts, names: Sequence[str]) -> Matrix:
        return self._ratios(counts.rows(self._scope, [TOTAL, *names], self._columns.width))

    def of_answer(self, counts: KeptCounts, clauses: list[Clause]) -> tuple[Matrix, Matrix]:
        """A row of weights for each word, and for each label its most loyal word's loyalty.

        A word or pair that is repeated counts once, at its last place.
        """
        keys: list[Word | str] = [*chain.from_iterable(clauses), *pairs(clauses)]
        last_places = dict(zip(keys, range(len(keys)), strict=True))
        once: list[Word | str] = [NONE] * len(keys)
        for key, place in last_places.items():
            once[place] = key
        rows = counts.table((self._scope, "words"), once, partial(self._work_out, counts.unkept()))
        width = self._columns.width
        words, twos = rows.reshape(2, len(keys) // 2, 2 * width)
        return words[:, :width] + twos[:, :width], np.maximum.reduce(words[:, width:], initial=0)

    def _work_out(self, counts: Counts, keys: list[Word | str]) -> Matrix:
        """For each word, with its beginning, or pair: its weights and then its loyalties."""
        words = {i: key for i, key in enumerate(keys) if isinstance(key, Word)}
        names = [itself(key) if isinstance(key, Word) else key for key in keys]
        beginnings = map(beginning, words.values())
        rows = counts.rows(self._scope, [TOTAL, *names, *beginnings], self._columns.width)
        ratios = self._ratios(rows)
        weights = numbers.WORD_OR_PAIR_SHARE * ratios[: len(keys)]
        weights[list(words)] += numbers.BEGINNING_SHARE * ratios[len(keys) :]
        return np.hstack([weights, self._loyalties(rows[1 : len(keys) + 1])])

    def _ratios(self, rows: Matrix) -> Matrix:
        """Each feature's log likelihood ratio of each label to `unstated`. Unseen ones weigh 0.

        The first row holds the totals.
        """
        totals = rows[0] + numbers.EMPTY_COLUMN
        sums = self._columns.facet_sums
        rates = rows[1:] * (sums(totals) / totals) + self._smoothing
        # A feature that is spread over many labels says less: +.02 accuracy with 77 of them.
        focus = np.sqrt(sums(rates * rates)) / sums(rates)
        ratios: Matrix = focus * np.log(rates / rates[:, self._columns.unstated])
        return ratios

    def _loyalties(self, rows: Matrix) -> Matrix:
        """A word is loyal to a label if it has been seen with no other, as a new word is."""
        only = np.where(rows == self._columns.facet_sums(rows), rows, 0)
        loyalties: Matrix = np.log1p(np.clip(only, 0, numbers.HINT_ANSWERS))
        return loyalties


def strongest_clause_and_whole(clauses: list[Clause], by_word: Matrix) -> tuple[Matrix, Matrix]:
    """Sums of word weights, damped by length because words are not independent."""
    lengths = [len(clause) for clause in clauses]
    sums = np.add.reduceat(by_word, [0, *accumulate(lengths[:-1])])
    damping = np.array([length**0.25 for length in lengths])
    strongest = np.maximum.reduce(sums / damping[:, None])
    return strongest, np.add.reduce(sums) / math.sqrt(len(by_word))


_MOST_SHOWN = 4


def deciding_words(
    columns: Columns,
    clauses: list[Clause],
    signs: Mapping[str, Signs],
    by_word: Matrix,
    column: int,
    rival: int,
) -> tuple[str, ...]:
    """The category's cues if it has any, and otherwise the words that most favoured it."""
    facet, category = columns.labels[column]
    own = [sign for sign in (*signs[facet].cues, *signs[facet].hints) if sign.category == category]
    spans = [(sign.start, sign.stop) for sign in own]
    if not spans:
        leads = by_word[:, column] - np.maximum(by_word[:, rival], 0)
        best = np.argsort(-leads, kind="stable")[:_MOST_SHOWN].tolist()
        spans = [(i, i + 1) for i in best if leads[i] > 0 and leads[i] >= leads[best[0]] / 2]
    return _phrases(clauses, spans[:_MOST_SHOWN])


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
