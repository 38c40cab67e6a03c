"""Cuts a text into the segments that could be answers, each with what its layout says of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from itertools import groupby

from classifier.splitting import english
from classifier.splitting.headings import UNKNOWN, Heading, Kind, headings_of
from classifier.splitting.lines import Gap, Line
from classifier.splitting.mentions import OTHER_THING, Mention, Role
from classifier.splitting.questions import subject_of_question
from classifier.splitting.sentences import (
    Sentence,
    clauses_of,
    is_greeting,
    is_question,
    sentences_of,
    settle_free_line,
    settle_labelled_line,
)
from classifier.splitting.tuning import HABIT, MOST_SEGMENTS
from classifier.splitting.wording import Voice, Wording, words_of
from classifier.words import stem


class Tie(IntEnum):
    """How a segment is tied to what stands above it."""

    FREE = auto()
    NEAR = auto()
    """It is below a heading, but may have moved on."""
    BOUND = auto()
    """It belongs to its heading whatever it says."""
    FOLLOWS_UP = auto()
    """It answers a further question about the segment before."""
    AFTER_SIGN_OFF = auto()


@dataclass
class Segment:
    text: str
    words: list[str]
    stems: set[str]
    is_about_the_game: bool
    mentions: list[Mention]
    implies: set[str]
    gap: Gap
    tie: Tie
    under: str
    """What the heading above it names: a scene, OTHER_THING, UNKNOWN or nothing."""
    item: int
    """The number of the list item that it is in, or 0."""
    opens_section: bool


@dataclass
class Outline:
    segments: list[Segment] = field(default_factory=list)
    labelled: set[str] = field(default_factory=set)
    """What has a label: scenes, OTHER_THING or UNKNOWN."""
    asked: set[str] = field(default_factory=set)
    """What an echoed question asks about."""
    other_labels: list[str] = field(default_factory=list)
    items: int = 0


@dataclass
class _Section:
    """What stands under one heading, question or list item."""

    thing: str = ""
    tie: Tie = Tie.FREE
    awaiting_answer: bool = False
    by_label: bool = False
    is_block: bool = False
    """Whether its label had a line to itself."""
    is_item: bool = False
    mid_line: bool = False
    """Whether its question came after other text on a line."""
    is_empty: bool = True


def outline_of(lines: Sequence[Line], wording: Wording) -> Outline:
    headings = headings_of(lines, wording)
    labels = {i: h.thing for i, h in enumerate(headings) if h and h.kind == Kind.THING}
    last_label = max(labels, default=0)
    segmenter = Segmenter(wording, set(labels.values()))
    # When label after label is followed by a question, those are the test's, however worded.
    asking = [
        i for i in labels if is_question(lines[i].rest) or english.INSTRUCTS.match(lines[i].rest)
    ]
    if len(asking) >= HABIT and 2 * len(asking) > len(labels):
        for i in asking:
            lines[i].rest = ""
            segmenter.outline.asked.add(labels[i])
    for i, (line, heading) in enumerate(zip(lines, headings, strict=True)):
        segmenter.read(line, heading, before_a_label=i < last_label)
    return segmenter.outline


class Segmenter:
    """Is given the lines in turn, and remembers which section it is in."""

    def __init__(self, wording: Wording, labelled: set[str]) -> None:
        self.outline = Outline(labelled=labelled)
        self._wording = wording
        self._section = _Section()
        self._answered: set[str] = set()
        self._last_thing = ""
        self._gap = Gap.PARAGRAPH
        self._in_signature = self._before_a_label = False

    def read(self, line: Line, heading: Heading | None, before_a_label: bool) -> None:
        self._gap, self._before_a_label = max(self._gap, line.gap), before_a_label
        if self._is_stationery(line, heading):
            return
        self._leave_section_if_over(line)
        if line.is_question or (line.quoted and not self._is_quoted_answer(line)):
            self._read_quotation(line, heading)
        elif heading:
            self._read_headed(line, heading)
        else:
            self._read_free(line.text)

    def _is_stationery(self, line: Line, heading: Heading | None) -> bool:
        """Whether the line is a mail header, a sign-off, or the signature below one."""
        heads_a_scene = heading and heading.thing not in ("", UNKNOWN)
        if heads_a_scene or line.gap > Gap.LINE:
            self._in_signature = False
        if line.gap == Gap.ITEM or self._section.awaiting_answer:
            return False
        if english.SIGN_OFF.fullmatch(line.text) and not line.quoted:
            self._in_signature = bool(self.outline.segments)
            self._section = _Section(tie=Tie.AFTER_SIGN_OFF if self._in_signature else Tie.FREE)
            return True
        header = not self._section.thing and english.MAIL_HEADER.fullmatch(line.text)
        return bool(self._in_signature or header or english.ATTRIBUTION.fullmatch(line.text))

    def _leave_section_if_over(self, line: Line) -> None:
        section = self._section
        if line.gap == Gap.ITEM:
            listed_under_label = section.by_label and section.is_block and not section.is_item
            bulleted = line.number is None and section.thing and not section.is_item
            if listed_under_label or bulleted or (section.awaiting_answer and line.number is None):
                return
            self.outline.items = self.outline.items + 1 if line.number is None else line.number
            if not section.awaiting_answer or section.is_item:
                self._section = _Section(is_item=True)
        elif line.gap == Gap.PARAGRAPH and section.tie == Tie.BOUND:
            enclosed = section.by_label and self._before_a_label
            if not section.awaiting_answer and not enclosed:
                section.tie = Tie.NEAR

    def _is_quoted_answer(self, line: Line) -> bool:
        """Some people set their answer off from its label as a quotation."""
        return self._section.by_label and self._section.is_block and not is_question(line.text)

    def _read_quotation(self, line: Line, heading: Heading | None) -> None:
        if heading and heading.kind == Kind.THING:
            self._open(heading.thing)
        else:
            self._note_question(line.text)
        is_an_answer = (heading and line.rest) or not english.FIRST_PERSON.isdisjoint(
            words_of(line.text)
        )
        if is_an_answer and not line.is_question and "?" not in line.text:
            self._section = _Section()

    def _read_headed(self, line: Line, heading: Heading) -> None:
        if heading.kind == Kind.REMARK:
            self.outline.other_labels.append(line.label)
            self._read_free(line.text)
            return
        if heading.kind == Kind.TITLE:
            self._read_free(line.rest)
            return
        if heading.kind == Kind.ASPECT:
            self._await_more()
        elif heading.thing in self._answered and self._wording.gives_a_meaning(line.rest):
            self._section = _Section()
            return
        else:
            self._open(heading.thing)
            self._section.by_label, self._section.is_block = True, not line.rest
            if heading.thing in (OTHER_THING, UNKNOWN):
                self.outline.other_labels.append(line.label)
        sentences = sentences_of(line.rest, self._wording)
        settle_labelled_line(sentences, self._wording)
        kept = " ".join(s.text for s in sentences if not s.is_the_tests())
        if english.SKIPPED.fullmatch(kept):
            self._section = _Section()
        elif kept:
            self._add(f"{line.label}: {kept}" if heading.tells else kept)

    def _read_free(self, text: str) -> None:
        section = self._section
        if len(self.outline.segments) > MOST_SEGMENTS:
            self._add(text)
            return
        sentences = sentences_of(text, self._wording)
        if section.by_label and section.awaiting_answer and not is_question(text):
            settle_labelled_line(sentences, self._wording)
        else:
            settle_free_line(sentences, self._wording, section.awaiting_answer)
        own = " ".join(s.text for s in sentences if not s.is_the_tests())
        if section.tie == Tie.BOUND and not section.awaiting_answer and self._moves_on(own):
            section.tie = Tie.NEAR
        for is_the_tests, group in groupby(sentences, Sentence.is_the_tests):
            run = list(group)
            if is_the_tests:
                self._note_test(run, answered_here=run[-1] is not sentences[-1])
            elif english.SKIPPED.fullmatch(own):
                self._section = _Section()
            else:
                for sentence in run:
                    self._add_sentence(sentence)

    def _moves_on(self, text: str) -> bool:
        """Whether a further line below "Label: answer" or a question is about something else."""
        if self._section.is_block:
            return False
        if english.is_about_the_game(words_of(text)) and not self._before_a_label:
            return True
        first = next(iter(self._wording.mentions(text)), None)
        if first is None or first.role < Role.SUBJECT or first.thing == self._section.thing:
            return False
        return first.thing == OTHER_THING or first.thing not in self.outline.labelled

    def _note_test(self, run: list[Sentence], answered_here: bool) -> None:
        text = " ".join(sentence.text for sentence in run)
        if run[0].voice == Voice.ASKS:
            self._note_question(text)
        elif answered_here and (named := self._wording.things_named(text)):
            # "The key is your career. Mine was rusty."
            self._open(named[0])

    def _note_question(self, text: str) -> None:
        if self._wording.names_the_test(text):
            return
        section = self._section
        thing = subject_of_question(text, self._wording, self._last_thing, self._answered)
        self.outline.asked.add(thing)
        if section.by_label and section.awaiting_answer:
            return
        if thing and (thing != section.thing or thing == OTHER_THING):
            self._open(thing)
        elif section.is_item and section.is_empty and not section.thing:
            self._follow_on_from_last_item(text)
        else:
            self._await_more()

    def _follow_on_from_last_item(self, question: str) -> None:
        """A numbered question that names nothing may be about the last thing, or about anything."""
        words = words_of(question)
        if not english.POINTS_BACK.isdisjoint(words) or self._wording.is_familiar(words):
            self._section.thing = self._last_thing
            self._section.is_empty = False
            self._await_more()

    def _open(self, thing: str) -> None:
        self._section = _Section(thing, Tie.BOUND, awaiting_answer=True)
        self._section.is_item = self._gap == Gap.ITEM
        self._section.mid_line = self._gap < Gap.LINE

    def _await_more(self) -> None:
        self._section.awaiting_answer = True
        self._section.tie = Tie.BOUND if self._section.thing else Tie.FOLLOWS_UP

    def _add_sentence(self, sentence: Sentence) -> None:
        if self._section.tie == Tie.BOUND:
            self._add(sentence.text, sentence.words)
        elif not is_greeting(sentence) and not self._wording.names_the_test(sentence.text):
            for i, clause in enumerate(clauses_of(sentence, self._wording)):
                if i > 0:
                    self._gap = Gap.CLAUSE
                self._add(clause, sentence.words if clause == sentence.text else None)
            if sentence.voice == Voice.WONDERS:
                self._section.tie = Tie.FOLLOWS_UP

    def _add(self, text: str, words: list[str] | None = None) -> None:
        section = self._section
        words = words or words_of(text)
        stems = set(map(stem, words))
        segment = Segment(
            text,
            words,
            stems,
            english.is_about_the_game(words),
            self._wording.mentions(text) if self._wording.things_among(words) else [],
            self._wording.scenes_implied(stems),
            self._gap,
            section.tie,
            section.thing,
            self.outline.items,
            opens_section=section.is_empty,
        )
        self.outline.segments.append(segment)
        section.is_empty = False
        self._answered.add(section.thing)
        self._last_thing = section.thing
        if section.mid_line:
            section.tie = Tie.NEAR
        self._gap, section.awaiting_answer = Gap.SENTENCE, False
        if section.tie == Tie.FOLLOWS_UP:
            section.tie = Tie.NEAR if section.thing else Tie.FREE
