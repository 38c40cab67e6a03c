"""Splits a submission into one answer for each scene. docs/classifier.md describes the method."""

from dataclasses import dataclass, field
from typing import NamedTuple

from classifier.analyzer import Analyzer
from classifier.errors import BearTestError, suggestion
from classifier.splitting.assignment import assign
from classifier.splitting.lines import Gap, lines_of
from classifier.splitting.segments import Segment, Segmenter
from classifier.splitting.wording import Wording
from classifier.words import plain_words

MAX_CHARACTERS = 40_000

# The least log odds against other talk: in all, and for each distinct word.
_LIKELY = (3.0, 0.1)
_CERTAIN = (8.0, 0.5)
_CLEAR_MARGIN = 1.5
# Questions on this many scenes are the test itself, however odd the answers are.
_A_QUESTIONNAIRE = 3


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
    labelled: bool = False
    certain: bool = False
    """Whether it is safe to speak up about them unasked."""
    ambiguous: bool = False
    """Whether a lone answer fits another scene nearly as well."""
    other_labels: tuple[str, ...] = ()
    """Labels that name no scene."""
    left_out: tuple[str, ...] = ()
    """Passages that are in no scene, but that the sender might want in one. Verbatim, in order."""


class _Weight(NamedTuple):
    log_odds: float
    words: int

    def reaches(self, least: tuple[float, float]) -> bool:
        return self.log_odds >= max(least[0], least[1] * self.words)


class Splitter:
    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self._scenes = list(analyzer.questionnaire.scenes)
        self._wording = Wording(analyzer.questionnaire)

    def split(self, text: str) -> Split:
        if len(text) > MAX_CHARACTERS:
            raise TooLong
        if len(self._scenes) == 1:
            return self._whole(text.strip())
        lines = lines_of(text, self._wording)
        found = Segmenter(lines, self._wording, whole_thread=False)
        split = self._split(found)
        if not split.answers:
            # The answers may be what was quoted or forwarded.
            thread = Segmenter(lines, self._wording, whole_thread=True)
            if thread.segments != found.segments and (quoted := self._split(thread)).certain:
                return quoted
        return split

    def why_empty(self, split: Split) -> str:
        questionnaire = self._analyzer.questionnaire
        if split.other_labels:
            label = split.other_labels[0]
            return f"There is no scene called '{label}'. {suggestion(label, self._scenes)}"
        example = f" For example:\n{questionnaire.example}" if questionnaire.example else ""
        return f"I found no answers to {questionnaire.title} in that.{example}"

    def _whole(self, text: str) -> Split:
        answers = {self._scenes[0]: text} if plain_words(text) else {}
        return Split(answers, certain=self._weight(answers).reaches(_CERTAIN))

    def _split(self, found: Segmenter) -> Split:
        segments, other_labels = found.segments, tuple(dict.fromkeys(found.other_labels))
        chosen = assign(segments, [self._evidence(s) for s in segments], self._scenes)
        answers = {
            scene: _joined([s for s, to in zip(segments, chosen, strict=True) if to == scene])
            for scene in self._scenes
            if scene in chosen
        }
        bound = any(s.bound and s.under for s in segments)
        labelled = found.labelled and bound
        lone = len(answers) == 1 and not bound
        weight = self._weight(answers)
        if len(found.asked) >= _A_QUESTIONNAIRE and (bound or lone):
            likely = bound
        elif lone:
            # Judged whole, or one sentence picked out of small talk would pass for an answer.
            whole = self._weight(dict.fromkeys(answers, _joined(segments)))
            named = not other_labels or any(segment.names for segment in segments)
            likely = named and whole.reaches(_LIKELY)
        else:
            likely = weight.reaches(_CERTAIN if len(answers) > 1 else _LIKELY)
        if not likely and (other_labels or not labelled):
            return Split(other_labels=other_labels)
        ambiguous = lone and self._has_rival(*next(iter(answers.items())))
        certain = likely and not ambiguous and weight.reaches(_LIKELY if labelled else _CERTAIN)
        return Split(answers, labelled, certain, ambiguous, other_labels)

    def _evidence(self, segment: Segment) -> list[float]:
        if segment.bound:
            return []
        # Damped, because naive Bayes takes each of a long sentence's words as fresh evidence.
        odds = self._analyzer.topic(segment.text).log_odds / len(segment.text.split()) ** 0.35
        return [float(value) for value in odds]

    def _weight(self, answers: dict[str, str]) -> _Weight:
        topic, place = self._analyzer.topic, self._scenes.index
        evidence = sum(topic(text).log_odds[place(scene)] for scene, text in answers.items())
        words = sum(len({*plain_words(text)}) for text in answers.values())
        return _Weight(float(evidence), words)

    def _has_rival(self, scene: str, text: str) -> bool:
        odds = self._analyzer.topic(text).log_odds
        return int((odds > odds[self._scenes.index(scene)] - _CLEAR_MARGIN).sum()) > 1


def _joined(segments: list[Segment]) -> str:
    text = "".join(("\n" if s.gap > Gap.SENTENCE else " ") + s.text for s in segments)
    return text.strip().rstrip(",;") or text.strip()
