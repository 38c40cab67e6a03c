"""What a text is about: one of the scenes, or something else. Naive Bayes on its words."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from classifier.games.questionnaire import Questionnaire
from classifier.reading.counts import TOTAL, Counts, Matrix, Tally, empty_columns
from classifier.text_files import read_text
from classifier.words import Text

_SCOPE = "#topics"
# Added to every count, so that a word seen once or twice says little.
_SMOOTHING = 2
# Added to every total, about ten answers' worth, so that a scene with few answers is not favoured.
_EMPTY_COLUMN = 200
# How many answers a questionnaire's words count as. A cue counts as one, a word that marks the
# scene as a few, and a subject, which all but names it, as twice that.
_WORD_COUNT = 3
_SUBJECT_COUNT = 2 * _WORD_COUNT
# The log odds against other talk that put a text on the subject. Few lines of
# benchmarks/data/off-topic.txt reach them.
LEAST_ODDS = 6
_WORDS_THAT_NEED_NO_ODDS = 3


class Topics:
    """Its counts have a column for each scene, and a last one for other talk."""

    def __init__(self, questionnaire: Questionnaire) -> None:
        self._questionnaire = questionnaire
        self._positions = {scene: i for i, scene in enumerate(questionnaire.scenes)}
        self._width = len(self._positions) + 1

    def seed(self, tally: Tally) -> None:
        columns = empty_columns(self._width)
        for column, scene in zip(columns, self._questionnaire.scenes.values(), strict=False):
            categories = [c for facet in scene.facets.values() for c in facet.categories.values()]
            for texts, count in (
                ((scene.title, *scene.names, *scene.subjects), _SUBJECT_COUNT),
                ([word for word in scene.words if " " not in word], _WORD_COUNT),
                ((*scene.words, *(cue for category in categories for cue in category.cues)), 1),
            ):
                column.update(dict.fromkeys(Text(" ".join(texts)).stems, count))
        for path in self._questionnaire.other_talk_files:
            for line in read_text(path).splitlines():
                _count(columns[-1], Text(line))
        tally.add(_SCOPE, columns)

    def learn(self, tally: Tally, scene: str, texts: Sequence[Text], sign: int) -> None:
        columns = empty_columns(self._width)
        for text in texts:
            _count(columns[self._positions[scene]], text)
        tally.add(_SCOPE, columns, sign)

    def of_stems(self, counts: Counts, stems: Sequence[str]) -> Matrix:
        """Each stem's log odds for each scene. A text's are the sum over its distinct stems."""
        scores = _log_rates(counts.rows(_SCOPE, [TOTAL, *stems], self._width))
        odds: Matrix = scores[:, :-1] - scores[:, -1:]
        return odds

    def knows_most_of(self, counts: Counts, text: Text) -> bool:
        """Whether at least half of its words have been met before. Numbers are in any language."""
        stems = [stem for stem in text.stems if not stem.isdigit()]
        known = np.count_nonzero(counts.rows(_SCOPE, stems, self._width).any(axis=1))
        return bool(2 * known >= len(stems))

    def is_about(self, counts: Counts, text: Text, scene: str, as_its_answer: bool) -> bool:
        """Less is asked of a few words that were given as the scene's answer."""
        stems = list({word.stem for clause in text.clauses for word in clause})
        odds = self.of_stems(counts, stems)[:, self._positions[scene]].sum()
        is_enough = as_its_answer and odds > max(len(stems) - _WORDS_THAT_NEED_NO_ODDS, 0)
        return bool(is_enough or odds >= LEAST_ODDS)


def _count(column: Counter[str], text: Text) -> None:
    column.update(text.stems)
    column[TOTAL] += len(text.stems)


def _log_rates(rows: Matrix) -> Matrix:
    """From the row of totals and then a row for each stem."""
    totals = [total + _EMPTY_COLUMN for total in rows[0].tolist()]
    # Scaled as if each column had had all the text, so that an unknown word favours none.
    scores: Matrix = np.log(rows[1:] * np.divide(sum(totals), totals) + _SMOOTHING)
    return scores
