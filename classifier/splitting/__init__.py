"""Splits a submission into one answer for each scene. docs/classifier.md describes the method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice

from classifier.errors import BearTestError
from classifier.meaning.encoder import NotEncoded, without_encoding
from classifier.reading.analyzer import Analyzer
from classifier.splitting.by_meaning import Placer
from classifier.splitting.headings import UNKNOWN
from classifier.splitting.layout import Gap, Mail, Span, lines_of, mail_of, unquoted
from classifier.splitting.mentions import OTHER_THING, Role
from classifier.splitting.outline import Outline, Segment, Tie, outline_of
from classifier.splitting.placing import TALK, Moves, Places
from classifier.splitting.verdict import CERTAIN, Evidence, judge
from classifier.splitting.wording import HABIT, Wording, is_about_the_game
from classifier.words import cut

MAX_CHARACTERS = 40_000
# Bounds the work on a long thread of mail.
_MOST_QUOTATIONS = 12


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
    may_be_sensitive: frozenset[str] = frozenset()
    """The scenes whose answers were placed by meaning, and may hold a sensitive scene's words."""


class Splitter:
    """Keeps nothing from one text to the next, so threads can share it."""

    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self._scenes = list(analyzer.questionnaire.scenes)
        self._places = Places(self._scenes)
        self._wording = Wording(analyzer.questionnaire)
        scenes = list(analyzer.questionnaire.scenes.values())
        self._placer = Placer(analyzer.meaning, scenes) if analyzer.meaning else None

    def split(self, text: str) -> Split:
        if len(text) > MAX_CHARACTERS:
            raise TooLong
        if len(self._scenes) == 1:
            return self._whole(text.strip())
        mail = mail_of(text)
        quoted = self._quoted_answers(text, mail)
        own = mail.own
        for span, split in quoted.items():
            # One quoted "answer" is more likely a question that the sender goes on to answer.
            if span in mail.quotations and len(split.answers) > 1:
                own = own[: span.start] + "\n" * (span.stop - span.start) + own[span.stop :]
        split, left_out = self._split(own)
        if split.answers:
            left_out += [span for span in quoted if not own[span.start : span.stop].strip()]
            return replace(split, left_out=_passages(text, left_out))
        return next(iter(quoted.values()), split)

    def split_at_once(self, text: str) -> Split:
        """For an ack, which cannot wait for the encoder. What would need it holds no answers."""
        try:
            with without_encoding():
                return self.split(text)
        except NotEncoded:
            return Split()

    def moves_in(self, text: str) -> tuple[Outline, Moves] | None:
        """What a text with answers is split by, for fitting the weights."""
        outline, evidence = self._examined(self._wording.without_explanations(text))
        return (outline, self._moves(outline, evidence)) if outline.segments else None

    def _whole(self, text: str) -> Split:
        if not (stems := cut(text).stems):
            return Split()
        reached = Evidence(self._analyzer, [stems]).bars_reached({0: [0]})
        return Split({self._scenes[0]: text}, certain=CERTAIN in reached)

    def _quoted_answers(self, text: str, mail: Mail) -> dict[Span, Split]:
        """The quotations and older messages that hold answers."""
        found = {}
        for span in [*mail.quotations[:_MOST_QUOTATIONS], *mail.older[:_MOST_QUOTATIONS]]:
            quotation = text[span.start : span.stop]
            split, left_out = self._split(unquoted(quotation))
            if split.certain or (split.answers and not mail.own.strip()):
                found[span] = replace(split, left_out=_passages(quotation, left_out))
        return found

    def _split(self, text: str) -> tuple[Split, list[Span]]:
        if self._placer and self._needs_its_meaning(self._placer, text):
            return self._split_by_meaning(self._placer, text)
        text = self._wording.without_explanations(text)
        outline, evidence = self._examined(text)
        other_labels = tuple(dict.fromkeys(outline.other_labels))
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
        return split, _left_out(text, outline.segments, places)

    def _needs_its_meaning(self, placer: Placer, text: str) -> bool:
        """Even one answer in another language does, but a greeting or a signature does not."""
        analyzer = self._analyzer
        if analyzer.meaning_in_place_of_words(text):
            return True
        lines = filter(analyzer.is_in_another_language, text.splitlines())
        return any(placer.place(line).verdict.likely for line in islice(lines, HABIT))

    def _split_by_meaning(self, placer: Placer, text: str) -> tuple[Split, list[Span]]:
        spans, left_out, verdict, may_be_sensitive = placer.place(text)
        if not verdict.likely:
            return Split(), []
        found = [scene for scene in self._scenes if scene in spans]
        answers = {x: "\n".join(_passages(text, spans[x])).rstrip(",;，、；") for x in found}
        split = Split(answers, verdict.labelled, verdict.certain, verdict.ambiguous)
        return replace(split, may_be_sensitive=may_be_sensitive), left_out

    def _examined(self, text: str) -> tuple[Outline, Evidence]:
        outline = outline_of(lines_of(text, self._wording), self._wording)
        return outline, Evidence(self._analyzer, [segment.stems for segment in outline.segments])

    def _moves(self, outline: Outline, evidence: Evidence) -> Moves:
        return Moves(outline, self._places, self._wording, evidence)

    def _placed(self, outline: Outline, evidence: Evidence) -> list[str]:
        segments = outline.segments
        if all(s.tie == Tie.BOUND and s.under != UNKNOWN for s in segments):
            return [segment.under for segment in segments]
        places = self._moves(outline, evidence).best_places()
        if set(places) == {TALK}:
            # Nothing stands out, but taken whole it may be one answer. The verdict will say.
            likeliest = evidence.odds(evidence.stems(range(len(segments)))).argmax()
            return [self._scenes[likeliest]] * len(segments)
        return places


def _joined(segments: Sequence[Segment]) -> str:
    text = "".join(("\n" if s.gap > Gap.SENTENCE else " ") + s.text for s in segments)
    return text.strip().rstrip(",;") or text.strip()


def _left_out(text: str, segments: Sequence[Segment], places: Sequence[str]) -> list[Span]:
    """Where the passages are that were put in no scene, and that the sender might want in one."""
    wanted = [
        passage
        for passage in _unplaced(segments, places)
        if places[passage[0]] == OTHER_THING or not _is_small_talk(passage, segments)
    ]
    spans = _located(text, segments) if wanted else []
    return [Span(spans[passage[0]].start, spans[passage[-1]].stop) for passage in wanted]


def _unplaced(segments: Sequence[Segment], places: Sequence[str]) -> Iterator[list[int]]:
    """The segments' positions, a passage at a time. Each new line that names a thing starts one."""
    for place, run in groupby(range(len(places)), places.__getitem__):
        if place in (TALK, OTHER_THING):
            passage: list[int] = []
            for i in run:
                names_a_thing = segments[i].gap >= Gap.LINE and _introduces(segments[i])
                if passage and (segments[i].opens_section or names_a_thing):
                    yield passage
                    passage = []
                passage.append(i)
            yield passage


def _introduces(segment: Segment) -> bool:
    return any(mention.role > Role.SUBJECT for mention in segment.mentions)


def _is_small_talk(passage: list[int], segments: Sequence[Segment]) -> bool:
    """Whether it is an opening remark, a word about the game, or a name at the foot."""
    own = [segments[i] for i in passage]
    is_first, is_last = passage[0] == 0, passage[-1] == len(segments) - 1
    if own[0].tie == Tie.AFTER_SIGN_OFF:
        return True
    is_below_a_label = own[0].under and own[0].gap <= Gap.LINE
    is_amid_a_story = own[0].gap < Gap.LINE and not is_last
    if is_below_a_label or is_amid_a_story or any(map(_introduces, own)):
        return False
    is_a_name = sum(len(segment.words) for segment in own) <= HABIT and own[-1].text.istitle()
    return is_first or (is_last and is_a_name) or any(is_about_the_game(s.words) for s in own)


def _located(text: str, segments: Sequence[Segment]) -> list[Span]:
    """Where each segment is in the text, which may space, wrap and quote it differently."""
    kept = [i for i, character in enumerate(text) if _is_ink(character)]
    ink = "".join(text[i] for i in kept)
    spans, cursor = [], 0
    for segment in segments:
        wanted = "".join(filter(_is_ink, segment.text))
        start = ink.find(wanted, cursor)
        if wanted and start >= 0:
            cursor = start + len(wanted)
            spans.append(Span(kept[start], kept[cursor - 1] + 1))
        else:
            here = kept[cursor - 1] + 1 if cursor else 0
            spans.append(Span(here, here))
    return spans


def _is_ink(character: str) -> bool:
    return not character.isspace() and character != ">"


def _passages(text: str, spans: Sequence[Span]) -> tuple[str, ...]:
    passages, end = [], 0
    for start, stop in sorted(spans):
        # A passage that runs on past a quotation holds it already.
        passages.append(text[max(start, end) : stop].strip())
        end = max(end, stop)
    return tuple(filter(None, passages))
