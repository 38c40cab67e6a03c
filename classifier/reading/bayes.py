"""The default model: naive Bayes on an answer's words and cues. See docs/classifier.md."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import accumulate, chain, pairwise

import numpy as np

from classifier import english
from classifier.games.questionnaire import Scene
from classifier.reading.counts import ANSWERS, TOTAL, Columns, Counts, Matrix, empty_columns
from classifier.reading.cues import cues_of
from classifier.reading.matches import Matched
from classifier.reading.readings import Scores
from classifier.words import Clause, phrase

WEIGHT_OF_WORDS = 0.5
"""Words are not the fresh evidence that naive Bayes takes them for. See benchmarks/calibrate.py."""
# In words. A cue loses no more weight beyond this, so that it counts in text of any length.
_LONG_ANSWER = 50
# Laplace's. Where words alone decide, rare ones do more harm: 2 adds .01 on WebKB.
_SMOOTHING, _SMOOTHING_WITHOUT_CUES = 1, 2
# About one short answer's features. Added to every label's total, so that none is zero.
_EMPTY_COLUMN = 20
# A cue or a hint is trusted as if so many answers bore it out: enough to be read before any label.
_CUE_ANSWERS, _HINT_ANSWERS = 8, 3
# In log likelihood. Any word leans a little one way or another, even "lol".
_LEAST_FROM_WORDS = 2
_BEGINNING_LENGTH = 4
_MOST_DECIDING_WORDS = 4


def words_of(clause: Clause) -> list[str]:
    return [f"w{word.marked}" for word in clause]


def pairs_of(clause: Clause) -> list[str]:
    """A pair ties a word to what it describes: "small bird", "tall trees"."""
    return [f"p{first.marked} {second.stem}" for first, second in pairwise(clause)]


def beginnings_of(clause: Clause) -> list[str]:
    """A word's first letters survive most typos, and its relatives share them."""
    return [
        f"b{'!' if word.negated else ''}{word.written[:_BEGINNING_LENGTH]}"
        for word in clause
        if len(word.written) >= _BEGINNING_LENGTH and word.written not in english.FUNCTION_WORDS
    ]


def features_of(clause: Clause) -> list[str]:
    return list(dict.fromkeys([*words_of(clause), *pairs_of(clause), *beginnings_of(clause)]))


class Bayes:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.columns = Columns(scene)
        self._is_an_action = np.array([scene.facets[id].action for id, _ in self.columns.labels])
        self._cues = cues_of(scene)
        self._smoothing = _SMOOTHING if self._cues else _SMOOTHING_WITHOUT_CUES

    def seeds(self) -> list[Counter[str]]:
        """Each cue's words count once for its label, so that a part of a cue still tells."""
        columns = empty_columns(self.columns.width)
        for cue in self._cues:
            grammar = words_of([x for x in cue.words if x.written in english.FUNCTION_WORDS])
            features = [feature for feature in features_of(cue.words) if feature not in grammar]
            _count(columns[self.columns.index[cue.facet, cue.label]], features)
        return columns

    def count(
        self, columns: Sequence[Counter[str]], answer: Matched, labels: Mapping[str, str]
    ) -> None:
        """Each distinct feature, and each facet's pattern of cues, counts once for its label."""
        features = list(dict.fromkeys(chain.from_iterable(map(features_of, answer.clauses))))
        for facet, label in labels.items():
            column = columns[self.columns.index[facet, label]]
            _count(column, features)
            column.update([ANSWERS, answer.matches[facet].pattern(facet)])

    def smoothed(self, feature_counts: Matrix, totals: Matrix) -> Matrix:
        """As if each label had had all the text, so that a feature never seen favours none."""
        sums, totals = self.columns.facet_sums, totals + _EMPTY_COLUMN
        mean_counts = sums(feature_counts) / sums(np.ones_like(totals))
        rates: Matrix = feature_counts * sums(totals) / totals + mean_counts + self._smoothing
        return rates

    def score(self, counts: Counts, answer: Matched, meaning: Matrix | float = 0) -> Scores:
        answers = self._rows(counts, [ANSWERS])[0]
        cues = self.cue_log_likelihood(counts, answer)
        words = self.word_log_likelihood(counts, answer.clauses)
        evidence = (cues + WEIGHT_OF_WORDS * words) / damping(len(answer.words))
        log_odds = self.log_prior(answers) + evidence + meaning
        # A category with no grounds is never likelier than `unstated`.
        capped = np.minimum(log_odds, log_odds[self.columns.unstated])
        log_odds = np.where(self.has_grounds(answer, words), log_odds, capped)
        deciding_words = partial(self._deciding_words, counts, answer)
        return Scores(log_odds.tolist(), answers.tolist(), deciding_words)

    def log_prior(self, answers: Matrix) -> Matrix:
        log_prior: Matrix = np.log(answers + 1)
        return log_prior

    def cue_log_likelihood(self, counts: Counts, answer: Matched) -> Matrix:
        """How likely each facet's pattern of cues is with each of its labels."""
        patterns = [found.pattern(facet) for facet, found in answer.matches.items()]
        rows = self._rows(counts, [ANSWERS, *patterns])
        # Each pattern belongs to one facet, so their rows do not overlap.
        answers, with_the_pattern = rows[0], rows[1:].sum(axis=0)
        log_likelihood: Matrix = np.log(
            (with_the_pattern + self._trust(answer) + 1) / (answers + 1)
        )
        return log_likelihood

    def word_log_likelihood(self, counts: Counts, clauses: Sequence[Clause]) -> Matrix:
        """That of the whole answer, and again that of each label's best clause."""
        by_clause = [features_of(clause) for clause in clauses]
        features = list(chain.from_iterable(by_clause))
        log_ratios = self.feature_log_ratios(counts, features)
        once_each = list({feature: row for row, feature in enumerate(features)}.values())
        whole = log_ratios[once_each].sum(axis=0)
        log_likelihood: Matrix = whole + best_clause(log_ratios, list(map(len, by_clause)))
        return log_likelihood

    def feature_log_ratios(self, counts: Counts, features: Sequence[str]) -> Matrix:
        """How much likelier each feature is with each label than with `unstated`."""
        rows = self._rows(counts, [TOTAL, *features])
        rates = self.smoothed(feature_counts=rows[1:], totals=rows[0])
        log_ratios: Matrix = self.focus(rates) * np.log(rates / rates[:, self.columns.unstated])
        return log_ratios

    def focus(self, rates: Matrix) -> Matrix:
        """Near 1 for a feature that is bound to one label, and less for one spread over many."""
        sums = self.columns.facet_sums
        focus: Matrix = np.sqrt(sums(rates**2)) / sums(rates)
        return focus

    def word_weights(self, counts: Counts, words: Sequence[str]) -> Matrix:
        return self.feature_log_ratios(counts, ["".join(words_of(phrase(x)[:1])) for x in words])

    def has_grounds(self, answer: Matched, words: Matrix) -> Matrix:
        """A match, or words in its favour and no denial. Its mere frequency is not enough."""
        # A bear that charges is usually run from, but "it charges" does not say so.
        has_a_doer = not english.WRITER.isdisjoint(answer.text.words)
        words_tell = (words > _LEAST_FROM_WORDS) & (has_a_doer | ~self._is_an_action)
        for facet, matches in answer.matches.items():
            for match in (*matches.denied, *matches.refused):
                words_tell[self.columns.index[facet, match.category]] = False
        has_grounds: Matrix = words_tell | (self._trust(answer) > 0)
        return has_grounds

    def _trust(self, answer: Matched) -> Matrix:
        """For each column, how many answers its cue or its hint counts as."""
        trust = np.zeros(self.columns.width)
        for facet, matches in answer.matches.items():
            for found, answers in ((matches.hints, _HINT_ANSWERS), (matches.cues, _CUE_ANSWERS)):
                trust[[self.columns.index[facet, match.category] for match in found]] = answers
        return trust

    def _rows(self, counts: Counts, features: Sequence[str]) -> Matrix:
        return counts.rows(self.scene.id, features, self.columns.width)

    def _deciding_words(
        self, counts: Counts, answer: Matched, column: int, rival: int
    ) -> tuple[str, ...]:
        """The category's cues if it has any, and otherwise the words that most favoured it."""
        facet, category = self.columns.labels[column]
        matches = answer.matches[facet]
        spans = [(x.start, x.stop) for x in matches.standing if x.category == category]
        if matches.refused and not matches.cues:
            refused = _phrases(answer.text.clauses, [(x.start, x.stop) for x in matches.refused])
            return tuple(f"not {words}" for words in refused[:_MOST_DECIDING_WORDS])
        if not spans:
            log_ratios = self.feature_log_ratios(counts, words_of(answer.words))
            leads = log_ratios[:, column] - np.maximum(log_ratios[:, rival], 0)
            best = np.argsort(-leads, kind="stable")[:_MOST_DECIDING_WORDS].tolist()
            spans = [(i, i + 1) for i in best if leads[i] > 0 and leads[i] >= leads[best[0]] / 2]
        return _phrases(answer.text.clauses, spans[:_MOST_DECIDING_WORDS])


def best_clause(log_ratios: Matrix, lengths: list[int]) -> Matrix | float:
    """Most of a real answer is about something else, and would drown the clause that tells."""
    if not lengths:
        return 0
    best: Matrix = np.add.reduceat(log_ratios, [0, *accumulate(lengths[:-1])]).max(axis=0)
    return best


def damping(words: int) -> float:
    """In a long answer a cue is likelier to be an aside, and the words repeat each other."""
    return float(min(max(words, 1), _LONG_ANSWER) ** 0.25)


def _count(column: Counter[str], features: Sequence[str]) -> None:
    column.update(features)
    column[TOTAL] += len(features)


def _phrases(clauses: list[Clause], spans: list[tuple[int, int]]) -> tuple[str, ...]:
    """The words in these spans, with any negation. Neighbours in a clause make one phrase."""
    words = [(number, word) for number, clause in enumerate(clauses) for word in clause]
    chosen: set[int] = set()
    for start, stop in spans:
        while words[start][1].negated:
            start -= 1
        chosen.update(range(start, stop))
    found: list[str] = []
    for place in sorted(chosen):
        clause, word = words[place]
        if place - 1 in chosen and words[place - 1][0] == clause:
            found[-1] += f" {word.written}"
        else:
            found.append(word.written)
    return tuple(dict.fromkeys(found))
