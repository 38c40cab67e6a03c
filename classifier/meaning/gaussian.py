"""Gaussian naive Bayes, on attributes that are first made independent and of unit variance."""

from collections.abc import Sequence

import numpy as np

from classifier.reading.counts import Matrix

# With 384 attributes and some hundreds of texts, their covariance is mostly noise.
_SHRINKAGE = 0.6


class Gaussian:
    def __init__(self, groups: Sequence[Matrix]) -> None:
        """Each group is one class's texts. Their spread round its mean sets the whitening."""
        deviations = np.concatenate([x - x.mean(axis=0, dtype="f") for x in groups if len(x)])
        covariance = deviations.T @ deviations / len(deviations)
        sphere = np.eye(len(covariance), dtype="f") * covariance.diagonal().mean()
        shrunk = (1 - _SHRINKAGE) * covariance + _SHRINKAGE * sphere
        self._whitening = np.linalg.inv(np.linalg.cholesky(shrunk)).T

    def log_likelihoods(self, attributes: Matrix, means: Matrix) -> Matrix:
        """For each text and each class, up to a constant for the text."""
        texts, classes = (x.astype("f") @ self._whitening for x in (attributes, means))
        squared_distances = ((texts[:, None] - classes) ** 2).sum(axis=2)
        log_likelihoods: Matrix = -squared_distances.astype(float) / 2
        return log_likelihoods


class FixedClasses:
    """For classes that corrections do not change."""

    def __init__(self, groups: Sequence[Matrix]) -> None:
        self._gaussian = Gaussian(groups)
        self._means = np.array([group.mean(axis=0) for group in groups])

    def log_likelihoods(self, attributes: Matrix) -> Matrix:
        return self._gaussian.log_likelihoods(attributes, self._means)
