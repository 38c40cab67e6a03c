"""Splits a submission into one answer for each scene. docs/classifier.md describes the method."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from classifier.errors import BearTestError
from classifier.reading.analyzer import Analyzer
from classifier.reading.topics import Topics
from classifier.splitting.assignment import assign, with_lead_ins
from classifier.splitting.clues import Clues
from classifier.splitting.evidence import Evidence
from classifier.splitting.headings import UNKNOWN
from classifier.splitting.left_out import left_out_spans
from classifier.splitting.lines import Gap, lines_of
from classifier.splitting.mail import Mail, Span, parts_of, unquoted
from classifier.splitting.outline import Outline, Segment, Tie
from classifier.splitting.segmenter import outline_of
from classifier.splitting.signs import TALK, Places
from classifier.splitting.tuning import CERTAIN, MOST_QUOTATIONS
from classifier.splitting.verdict import judge
from classifier.splitting.wording import Wording
from classifier.words import plain_words, stem

MAX_CHARACTERS = 40_000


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


class Splitter:
    """Keeps nothing from one text to the next, so threads can share it."""

    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self._scenes = list(analyzer.questionnaire.scenes)
        self._places = Places(self._scenes)
        self._wording = Wording(analyzer.questionnaire)
        self._topics = Topics(analyzer.questionnaire)

    def split(self, text: str) -> Split:
        if len(text) > MAX_CHARACTERS:
            raise TooLong
        if len(self._scenes) == 1:
            return self._whole(text.strip())
        mail = parts_of(text)
        quoted = self._quoted_answers(text, mail)
        own = text[: mail.own.stop]
        for span, split in quoted.items():
            # One quoted "answer" is more likely a question that the sender goes on to answer.
            if span in mail.quotations and len(split.answers) > 1:
                own = own[: span.start] + "\n" * (span.stop - span.start) + own[span.stop :]
        split, left_out = self._split(own)
        if split.answers:
            left_out += [span for span in quoted if not own[span.start : span.stop].strip()]
            return replace(split, left_out=_passages(text, left_out))
        return next(iter(quoted.values()), split)

    def clues_in(self, text: str) -> tuple[Outline, Clues] | None:
        """What a text with answers is split by, for fitting the weights."""
        outline, evidence = self._examined(self._wording.without_interpretations(text))
        if not outline.segments:
            return None
        return outline, Clues(outline, self._places, evidence.by_segment())

    def _whole(self, text: str) -> Split:
        stems = {stem(word) for word in plain_words(text)}
        if not stems:
            return Split()
        evidence = Evidence(self._topics, self._analyzer.cached_counts(), [stems])
        return Split({self._scenes[0]: text}, certain=evidence.weight({0: [0]}).reaches(CERTAIN))

    def _quoted_answers(self, text: str, mail: Mail) -> dict[Span, Split]:
        """The quotations and older messages that hold answers."""
        only_forwarded = not text[: mail.own.stop].strip()
        found = {}
        for span in [*mail.quotations[:MOST_QUOTATIONS], *mail.older[:MOST_QUOTATIONS]]:
            quotation = text[span.start : span.stop]
            split, left_out = self._split(unquoted(quotation))
            if split.certain or (only_forwarded and split.answers):
                found[span] = replace(split, left_out=_passages(quotation, left_out))
        return found

    def _examined(self, text: str) -> tuple[Outline, Evidence]:
        outline = outline_of(lines_of(text, self._wording), self._wording)
        stems = [segment.stems for segment in outline.segments]
        return outline, Evidence(self._topics, self._analyzer.cached_counts(), stems)

    def _split(self, text: str) -> tuple[Split, list[Span]]:
        text = self._wording.without_interpretations(text)
        outline, evidence = self._examined(text)
        other_labels = tuple(dict.fromkeys(outline.other_labels))
        if not outline.segments:
            return Split(other_labels=other_labels), []
        places = self._placed(outline, evidence)
        chosen = {
            column: [i for i, place in enumerate(places) if place == scene]
            for column, scene in enumerate(self._scenes)
            if scene in places
        }
        verdict = judge(outline, chosen, evidence)
        if not verdict.likely:
            return Split(other_labels=other_labels), []
        answers = {
            self._scenes[column]: _joined([outline.segments[i] for i in positions])
            for column, positions in chosen.items()
        }
        split = Split(answers, verdict.labelled, verdict.certain, verdict.ambiguous, other_labels)
        return split, left_out_spans(text, outline.segments, places)

    def _placed(self, outline: Outline, evidence: Evidence) -> list[str]:
        segments = outline.segments
        if all(s.tie == Tie.BOUND and s.under != UNKNOWN for s in segments):
            return [segment.under for segment in segments]
        places = assign(Clues(outline, self._places, evidence.by_segment()))
        if set(places) == {TALK}:
            # Nothing stands out, but taken whole it may be one answer. The verdict will say.
            return [self._scenes[evidence.odds(range(len(segments))).argmax()]] * len(segments)
        return with_lead_ins(segments, places)


def _joined(segments: Sequence[Segment]) -> str:
    text = "".join(("\n" if s.gap > Gap.SENTENCE else " ") + s.text for s in segments)
    return text.strip().rstrip(",;") or text.strip()


def _passages(text: str, spans: Sequence[Span]) -> tuple[str, ...]:
    passages, end = [], 0
    for start, stop in sorted(spans):
        # A passage that runs on past a quotation holds it already.
        passages.append(text[max(start, end) : stop].strip())
        end = max(end, stop)
    return tuple(filter(None, passages))
