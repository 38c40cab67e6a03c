"""What an answer's meaning says of each label. Its state is a count and a sum for each one."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from classifier.games.questionnaire import Scene
from classifier.games.samples import STARTER
from classifier.meaning.encoder import ATTRIBUTES
from classifier.meaning.gaussian import Gaussian
from classifier.reading.counts import COUNT, Columns, Matrix, Tally
from classifier.reading.sources import Sources, scopes_for

# benchmarks/meaning.py shows what these give.
OWN_WEIGHT = 8
"""How many starter answers one of the workspace's own counts as."""
# The starter has few brief answers, and lazy ones are the hardest to read.
_BRIEF_WORDS, _BRIEF_WEIGHT = 10, 2
# A label with few answers is drawn towards its facet's mean by so many, so that it says little.
_PRIOR_ANSWERS = 3


def with_a_count(attributes: Matrix) -> Matrix:
    """Each row with a 1 before it, so that a sum of rows holds how many they are."""
    return np.insert(attributes.astype(COUNT), 0, 1, axis=1)


class MeaningTerm:
    def __init__(self, scene: Scene, gaussian_of: Callable[[str, str], Gaussian]) -> None:
        """`gaussian_of` gives the whitening for a scene and a facet."""
        self._scene, self._columns, self._gaussian_of = scene, Columns(scene), gaussian_of
        self._scope = f"{scene.id}~meaning"

    def count(
        self,
        tally: Tally,
        teacher: str,
        answers: Sequence[tuple[str, Mapping[str, str]]],
        attributes: Matrix,
        sign: int,
    ) -> None:
        features, rows = [], []
        for (text, labels), row in zip(answers, with_a_count(attributes), strict=True):
            is_brief = teacher == STARTER and len(text.split()) <= _BRIEF_WORDS
            weight = _BRIEF_WEIGHT if is_brief else 1
            features += [f"{facet}.{label}" for facet, label in labels.items()]
            rows += [sign * weight * row] * len(labels)
        for scope in scopes_for(self._scope, teacher):
            tally.add_rows(scope, features, np.array(rows))

    def log_likelihoods(self, sources: Sources, attributes: Matrix) -> Matrix:
        """For each of the scene's columns, from one answer's row of attributes."""
        features = [f"{facet}.{label}" for facet, label in self._columns.labels]
        own = sources.own_rows(self._scope, features, 1 + ATTRIBUTES)
        rows = sources.rows(self._scope, features, 1 + ATTRIBUTES) + (OWN_WEIGHT - 1) * own
        by_facet = []
        for facet, span in self._columns.spans.items():
            counts, sums = rows[span, :1], rows[span, 1:]
            facet_mean = sums.sum(axis=0) / max(counts.sum(), 1)
            means = (sums + _PRIOR_ANSWERS * facet_mean) / (counts + _PRIOR_ANSWERS)
            gaussian = self._gaussian_of(self._scene.id, facet)
            by_facet.append(gaussian.log_likelihoods(attributes, means)[0])
        return np.concatenate(by_facet)
