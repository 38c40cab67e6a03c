"""What a text is about: one of the scenes, or something else. Naive Bayes on its words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from classifier.games.questionnaire import Questionnaire
from classifier.reading.counts import COUNT, TOTAL, Counts, Matrix, Tally
from classifier.text_files import read_text
from classifier.words import plain_words, stem

_SCOPE = "#topics"
# Added to every count, so that a word seen once or twice says little.
_SMOOTHING = 2
# Added to every total, about ten answers' worth, so that a scene with few answers is not favoured.
_EMPTY_COLUMN = 200
# How many answers a questionnaire's words count as. A cue counts as one, a word that marks the
# scene as a few, and a subject, which all but names it, as twice that.
_WORD_COUNT = 3
_SUBJECT_COUNT = 2 * _WORD_COUNT


class Topic(NamedTuple):
    log_odds: Matrix
    """For each scene, in the questionnaire's order, against other talk."""
    known_share: float
    """The share of the text's words that any answer or cue has used."""


def _stems(text: str) -> list[str]:
    return list(dict.fromkeys(map(stem, plain_words(text))))


class Topics:
    def __init__(self, questionnaire: Questionnaire) -> None:
        self._questionnaire = questionnaire
        self.positions = {scene: i for i, scene in enumerate(questionnaire.scenes)}
        self._columns = np.eye(len(self.positions) + 1, dtype=COUNT)

    def seed(self, tally: Tally) -> None:
        for scene in self._questionnaire.scenes.values():
            cues = [
                cue for f in scene.facets.values() for c in f.categories.values() for cue in c.cues
            ]
            column = self._columns[self.positions[scene.id]]
            for texts, count in (
                ((scene.title, *scene.names, *scene.subjects), _SUBJECT_COUNT),
                ([word for word in scene.words if " " not in word], _WORD_COUNT),
                ((*scene.words, *cues), 1),
            ):
                tally.add(_SCOPE, _stems(" ".join(texts)), count * column)
        for path in self._questionnaire.other_talk_files:
            for line in read_text(path).splitlines():
                self._add(tally, line, self._columns[-1])

    def learn(self, tally: Tally, scene: str, text: str, sign: int) -> None:
        self._add(tally, text, sign * self._columns[self.positions[scene]])

    def _add(self, tally: Tally, text: str, column: Matrix) -> None:
        stems = _stems(text)
        tally.add(_SCOPE, [TOTAL, *stems], np.outer([len(stems), *[1] * len(stems)], column))

    def of(self, counts: Counts, text: str) -> Topic:
        stems = _stems(text)
        rows = counts.rows(_SCOPE, [TOTAL, *stems], len(self._columns))
        known = np.count_nonzero(rows[1:, :-1].any(axis=1))
        return Topic(_log_odds(rows).sum(axis=0), int(known) / (len(stems) or 1))

    def of_stems(self, counts: Counts, stems: Sequence[str]) -> Matrix:
        """Each stem's log odds for each scene. A text's are the sum over its distinct stems."""
        return _log_odds(counts.rows(_SCOPE, [TOTAL, *stems], len(self._columns)))


def _log_odds(rows: Matrix) -> Matrix:
    """From the row of totals and then a row for each stem. Other talk is the last column."""
    totals = rows[0] + _EMPTY_COLUMN
    # Scaled as if each column had had all the text, so that an unknown word favours none.
    scores = np.log(rows[1:] * (totals.sum() / totals) + _SMOOTHING)
    odds: Matrix = scores[:, :-1] - scores[:, -1:]
    return odds
