"""The default model: naive Bayes on each clause, pooled. docs/classifier.md has the reasons."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from classifier import features as kinds
from classifier.counts import COUNT, TOTAL, Columns, Counts, Matrix, Tally
from classifier.cues import Cue, CueFinder, Match, cues_of
from classifier.features import Features, cue_feature, cue_features, word_features
from classifier.model import Scores
from classifier.questionnaire import UNSTATED, Scene
from classifier.samples import TaughtCue
from classifier.words import NEGATORS, Clause, clauses, phrase

# An answer counts 2, so that half of one is still a whole number.
ANSWER = 2
_CUE_COUNT = 4 * ANSWER
_SMOOTHING = 2 * ANSWER
_EMPTY_COLUMN = 20 * ANSWER

# Fitted on held-out folds by benchmarks/calibrate.py.
KIND_WEIGHTS = {
    kinds.WORD: 0.33,
    kinds.PAIR: 0.28,
    kinds.BEGINNING: 0.14,
    kinds.CUE: 0.44,
    kinds.TAUGHT: 1.0,
}
SHARPNESS = 4.0
UNSTATED_BIAS = 1.5

# Enough to outvote a word that the starter answers read the other way.
_TAUGHT_WEIGHT = 6.0
_MOST_DECIDING_WORDS = 4


class _Part(NamedTuple):
    words: Clause
    matches: list[Match]
    features: Features


class ClauseBayes:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.columns = Columns(scene)
        self._finder = CueFinder(cues_of(scene))
        self._bias = UNSTATED_BIAS * (self.columns.unstated == np.arange(self.columns.width))

    def _parts(self, text: str) -> list[_Part]:
        parts = []
        for words in clauses(text):
            matches = self._finder.find(words)
            features = word_features(words) | cue_features(matches)
            parts.append(_Part(words, matches, features))
        return parts

    def seed(self, tally: Tally) -> None:
        """Cues count as answers that were never given. They stay out of the totals."""
        index = self.columns.index
        rows: defaultdict[str, Matrix] = defaultdict(lambda: np.zeros(self.columns.width, COUNT))
        for facet, label, words in cues_of(self.scene):
            if label == UNSTATED:
                continue
            rivals = [index[facet, x] for x in self.scene.facets[facet].categories if x != label]
            silences = [index[other, UNSTATED] for other in self.scene.facets if other != facet]
            own = [cue_feature(facet, label), *(word_features(words) if len(words) == 1 else ())]
            for feature in own:
                rows[feature][index[facet, label]] += _CUE_COUNT
                rows[feature][silences] += ANSWER
                rows[f"{feature[0]}!{feature[1:]}"][rivals] += (
                    _CUE_COUNT // 2 // max(len(rivals), 1)
                )
            if len(words) > 1:
                for feature in word_features(words):
                    if feature[0] == kinds.PAIR:
                        rows[feature][index[facet, label]] += _CUE_COUNT // len(words)
        if rows:
            # Capped, or a word that many cues share would outweigh every real answer.
            tally.add(self.scene.id, list(rows), np.minimum([*rows.values()], 2 * _CUE_COUNT))

    def learn(self, tally: Tally, text: str, labels: Mapping[str, str], sign: int) -> None:
        """A clause with the label's cue gets full credit. The rest may be about something else."""
        parts = self._parts(text)
        features = list(dict.fromkeys(chain.from_iterable(part.features for part in parts)))
        amounts = np.zeros((len(features) + 1, self.columns.width), COUNT)
        for facet, label in labels.items():
            telling: set[str] = set()
            for part in parts:
                if any(m.facet == facet and (m.label == label or m.negated) for m in part.matches):
                    telling.update(part.features)
            aside = np.array([f not in telling for f in features], COUNT) if telling else 0
            amounts[1:, self.columns.index[facet, label]] += ANSWER - aside
            amounts[1:, self.columns.index[facet, UNSTATED]] += aside
        amounts[0] = amounts.sum(axis=0)
        tally.add(self.scene.id, [TOTAL, *features], sign * amounts)

    def _weights(self, counts: Counts, features: Sequence[str]) -> Matrix:
        """Each feature's log likelihood ratio of each label to `unstated`. Unseen ones weigh 0."""
        rows = counts.rows(self.scene.id, [TOTAL, *features], self.columns.width)
        totals = rows[0] + _EMPTY_COLUMN
        sums = self.columns.facet_sums
        rates = rows[1:] * (sums(totals) / totals) + _SMOOTHING
        # A feature that is spread over many labels says less: +.02 accuracy with 77 of them.
        focus = np.sqrt(np.sqrt(sums(rates * rates)) / sums(rates))
        ratios: Matrix = focus * np.log(rates / rates[:, self.columns.unstated])
        return ratios

    def word_weights(self, counts: Counts, words: Sequence[str]) -> Matrix:
        stems = [" ".join(word.stem for word in phrase(text)) for text in words]
        return self._weights(counts, [kinds.WORD + stem for stem in stems])

    def score(self, counts: Counts, text: str, taught: Sequence[TaughtCue] = ()) -> Scores:
        parts = self._parts(text)
        taught_columns = self._mark_taught(parts, taught) if taught else {}
        features = list(dict.fromkeys(chain.from_iterable(part.features for part in parts)))
        positions = {feature: i for i, feature in enumerate(features)}
        weights = self._weights(counts, features)
        weights *= np.array([KIND_WEIGHTS[feature[0]] for feature in features])[:, None]
        for feature, column in taught_columns.items():
            weights[positions[feature], column] = _TAUGHT_WEIGHT

        # Each clause is scored alone, and then the whole answer. The strongest counts for most.
        sums = [weights.take([positions[f] for f in p.features], 0).sum(axis=0) for p in parts]
        lengths = [len(part.words) for part in parts]
        damping = np.array([*lengths, sum(lengths) or 1])[:, None] ** 0.25
        units = np.array([*sums, weights.sum(axis=0)]) / damping
        pooled = np.logaddexp.reduce(units) - math.log(len(units))
        explain = partial(_deciding_words, parts, positions, weights, units)
        return Scores(SHARPNESS * pooled + self._bias, explain)

    def _mark_taught(self, parts: list[_Part], taught: Sequence[TaughtCue]) -> dict[str, int]:
        """Taught cues act in reading alone, so adding or removing one changes no count."""
        finder = CueFinder(Cue(cue.facet, cue.category, phrase(cue.phrase)) for cue in taught)
        columns = {}
        for part in parts:
            for facet, label, start, stop, negated in finder.find(part.words):
                if not negated:
                    feature = f"{kinds.TAUGHT}{facet} {label}"
                    part.features[feature] = (start, stop)
                    columns[feature] = self.columns.index[facet, label]
        return columns


def _deciding_words(
    parts: list[_Part],
    positions: dict[str, int],
    weights: Matrix,
    units: Matrix,
    column: int,
    rival: int,
) -> tuple[str, ...]:
    """The words of the strongest clause, each credited with its share of its features' weights."""
    if not parts:
        return ()
    words, matches, features = parts[int(units[:-1, column].argmax())]
    credit: defaultdict[int, float] = defaultdict(float)
    for feature, (start, stop) in features.items():
        row = weights[positions[feature]]
        for i in range(start, stop):
            credit[i] += float(row[column] - max(row[rival], 0)) / (stop - start)
    ranked = Counter(credit).most_common(_MOST_DECIDING_WORDS)
    chosen = {i for i, value in ranked if value > 0 and value >= ranked[0][1] / 2}
    for match in matches:
        if chosen.intersection(range(match.start, match.stop)):
            chosen.update(range(match.start, match.stop))
    for i in sorted(chosen):
        while words[i].negated and words[i].stem not in NEGATORS:
            chosen.add(i := i - 1)
    phrases: list[str] = []
    for i in sorted(chosen):
        phrases.append(
            f"{phrases.pop()} {words[i].written}" if i - 1 in chosen else words[i].written
        )
    return tuple(phrases)
