"""Splits a submission into one answer for each scene. docs/classifier.md describes the method."""

from dataclasses import dataclass, field

import numpy as np

from classifier.analyzer import Analyzer
from classifier.errors import BearTestError
from classifier.splitting.assignment import assign
from classifier.splitting.lines import Gap, Line, lines_of
from classifier.splitting.segments import Segment, Segmenter
from classifier.splitting.wording import Wording

MAX_CHARACTERS = 40_000

_LEAST_EVIDENCE = 2.0
_LEAST_EVIDENCE_PER_WORD = 0.3
_CLEAR_MARGIN = 1.5


class TooLong(BearTestError):
    def __init__(self) -> None:
        super().__init__(
            f"That is over the limit of {MAX_CHARACTERS:,} characters. "
            "Send the answers alone: about twenty words a scene is plenty."
        )


@dataclass(frozen=True)
class Split:
    answers: dict[str, str] = field(default_factory=dict)
    """By scene, in the questionnaire's order."""
    convincing: bool = False
    """Whether the words themselves read as answers, whatever their labels say."""
    ambiguous: bool = False
    """Whether a lone answer fits another scene nearly as well."""
    other_labels: tuple[str, ...] = ()
    """Labels that name no scene."""


class Splitter:
    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self._scenes = list(analyzer.questionnaire.scenes)
        self._wording = Wording(analyzer.questionnaire)

    def split(self, text: str) -> Split:
        if len(text) > MAX_CHARACTERS:
            raise TooLong
        lines = lines_of(text, self._wording)
        found = Segmenter(lines, self._wording, whole_thread=False)
        split = self._split(found)
        if not split.answers:
            # The answers may be what was quoted or forwarded.
            thread = Segmenter(lines, self._wording, whole_thread=True)
            if thread.segments != found.segments and (quoted := self._split(thread)).convincing:
                return quoted
        return split

    def _split(self, found: Segmenter) -> Split:
        segments, other_labels = found.segments, tuple(dict.fromkeys(found.other_labels))
        chosen = assign(segments, [self._evidence(s) for s in segments], self._scenes)
        answers = {
            scene: _joined([s for s, to in zip(segments, chosen, strict=True) if to == scene])
            for scene in self._scenes
            if scene in chosen
        }
        odds = {scene: self._analyzer.topic(text).log_odds for scene, text in answers.items()}
        own = [float(odds[scene][self._scenes.index(scene)]) for scene in answers]
        words = sum(len({*text.lower().split()}) for text in answers.values())
        convincing = sum(own) >= max(_LEAST_EVIDENCE, _LEAST_EVIDENCE_PER_WORD * words)
        self.debug = sum(own), words
        labelled = found.labelled and not other_labels and any(s.bound for s in segments)
        if not convincing and not labelled:
            return Split(other_labels=other_labels)
        ambiguous = (
            len(answers) == 1
            and not any(segment.bound for segment in segments)
            and np.count_nonzero(next(iter(odds.values())) > own[0] - _CLEAR_MARGIN) > 1
        )
        return Split(answers, convincing, bool(ambiguous), other_labels)

    def _evidence(self, segment: Segment) -> list[float]:
        if segment.bound:
            return []
        # Damped, because naive Bayes takes each of a long sentence's words as fresh evidence.
        odds = self._analyzer.topic(segment.text).log_odds / len(segment.text.split()) ** 0.35
        return [float(value) for value in odds]


def _joined(segments: list[Segment]) -> str:
    return "".join(("\n" if s.gap > Gap.SENTENCE else " ") + s.text for s in segments).strip()
