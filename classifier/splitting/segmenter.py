"""Walks down a text's lines, and makes its outline."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from classifier.splitting import english, patterns
from classifier.splitting.headings import UNKNOWN, Heading, Kind, headings_of
from classifier.splitting.lines import Gap, Line
from classifier.splitting.mentions import OTHER_THING, Role
from classifier.splitting.outline import Outline, Segment, Tie
from classifier.splitting.questions import is_follow_up, subject_of_question
from classifier.splitting.sentences import (
    Sentence,
    clauses_of,
    free_sentences,
    is_question,
    labelled_sentences,
)
from classifier.splitting.tuning import HABIT, MOST_SEGMENTS
from classifier.splitting.wording import Voice, Wording, words_of
from classifier.words import stem


@dataclass
class _Section:
    """What stands under one label, question or list item."""

    thing: str = ""
    tie: Tie = Tie.FREE
    awaiting_answer: bool = False
    is_empty: bool = True
    is_item: bool = False
    by_label: bool = False
    is_block: bool = False
    """Whether its label had a line to itself."""
    mid_line: bool = False
    """Whether it starts amid a line, and so binds only its first sentence."""


def outline_of(lines: Sequence[Line], wording: Wording) -> Outline:
    headings = headings_of(lines, wording)
    labels = {i: h.thing for i, h in enumerate(headings) if h and h.kind == Kind.THING}
    last_label = max((i for i in labels if labels[i] != UNKNOWN and not lines[i].quoted), default=0)
    segmenter = Segmenter(wording, set(labels.values()))
    for i, (line, heading) in enumerate(zip(lines, headings, strict=True)):
        segmenter.read(line, heading, before_a_label=i < last_label)
    return segmenter.outline


class Segmenter:
    """Is given the lines in turn, and remembers which section it is in."""

    def __init__(self, wording: Wording, labelled: set[str]) -> None:
        self.outline = Outline(labelled=labelled)
        self._wording = wording
        self._section = _Section()
        self._gap = Gap.PARAGRAPH
        self._widest_gap = Gap.SENTENCE  # Within an answer that stands between two labels.
        self._answered: set[str] = set()
        self._labels: set[str] = set()
        self._named: set[str] = set()
        self._last_thing = self._just_explained = ""
        self._in_signature = False

    def read(self, line: Line, heading: Heading | None, before_a_label: bool) -> None:
        self._gap = max(self._gap, line.gap)
        # Whatever stands between two labels belongs to the first.
        enclosed = self._section.by_label and before_a_label
        if line.gap == Gap.ITEM:
            self._note_item(line)
        elif (not enclosed or line.gap == Gap.PARAGRAPH) and self._is_stationery(line, heading):
            return
        if enclosed and not heading and not self._section.awaiting_answer:
            self._widest_gap = max(self._widest_gap, line.gap)
        if not enclosed and not heading and self._moves_on(line):
            self._section.tie = Tie.FREE
        explained, self._just_explained = self._just_explained, ""
        if (
            explained
            and line.gap == Gap.LINE
            and not english.is_about_the_game(words_of(line.text))
        ):
            self._open(explained, mid_line=True)
        if line.is_question or (line.quoted and not self._is_quoted_answer(line)):
            self._read_quotation(line, heading)
        elif heading:
            self._read_headed(line, heading)
        else:
            self._read_free(line.text)

    def _note_item(self, line: Line) -> None:
        """A list item starts a section, unless the list is all one heading's answer."""
        section, self._in_signature = self._section, False
        under_a_heading = section.thing and not section.is_item
        if line.number is None and (under_a_heading or section.awaiting_answer):
            return
        if under_a_heading and section.is_block:
            return
        self.outline.items = self.outline.items + 1 if line.number is None else line.number
        if section.is_item or not section.awaiting_answer:
            self._section = _Section(is_item=True)

    def _is_stationery(self, line: Line, heading: Heading | None) -> bool:
        """Whether the line is a mail header, a sign-off, or the signature below one."""
        if self._section.awaiting_answer and not line.text.endswith(","):
            return False
        if patterns.SIGN_OFF.fullmatch(line.text) and not line.quoted:
            self._in_signature = bool(self.outline.segments)
            self._section = _Section(tie=Tie.AFTER_SIGN_OFF if self._in_signature else Tie.FREE)
            return True
        if self._in_signature:
            is_more = heading or not english.BEING.isdisjoint(words_of(line.text))
            self._in_signature = line.gap == Gap.LINE and not is_more
        is_header = not self._section.thing and english.is_mail_header(line.text)
        return self._in_signature or is_header or english.is_attribution(line.text)

    def _moves_on(self, line: Line) -> bool:
        """Whether a line below an answer may be no part of it."""
        section = self._section
        if section.tie != Tie.BOUND or section.awaiting_answer:
            return False
        if english.is_about_the_game(words_of(line.text)):
            return True
        # A lone label heads the whole text. The last of several heads as much as the others did.
        is_lone = section.by_label and len(self.outline.labelled) == 1
        is_one_liner = section.by_label and not section.is_block
        is_set_apart = line.gap > self._widest_gap and (line.gap == Gap.PARAGRAPH or is_one_liner)
        if is_set_apart and not is_lone:
            return True
        mentions = self._wording.mentions(line.text)
        if (section.is_block and line.gap == Gap.LINE) or not mentions:
            return False
        ours = {section.thing, *self.outline.labelled} - {OTHER_THING}
        return mentions[0].role >= Role.SUBJECT and mentions[0].thing not in ours

    def _is_quoted_answer(self, line: Line) -> bool:
        """Some people set their answer off from its label as a quotation."""
        return self._section.is_block and not is_question(line.text)

    def _read_quotation(self, line: Line, heading: Heading | None) -> None:
        """A quoted question heads what follows. Someone else's quoted answer does not."""
        is_answer = line.rest and line.style.mark == ":"
        if heading and heading.kind == Kind.THING:
            self._open(heading.thing)
        else:
            self._note_question(line.text)
            is_answer = not english.TELLING_OF_ONESELF.isdisjoint(words_of(line.text))
        if is_answer and not line.is_question and "?" not in line.text:
            self._section = _Section()

    def _read_headed(self, line: Line, heading: Heading) -> None:
        if heading.kind == Kind.REMARK:
            self.outline.other_labels.append(line.label)
            self._read_free(line.text)
        elif heading.kind == Kind.TITLE:
            self._read_free(line.rest)
        elif heading.kind == Kind.ASPECT:
            self._await_more()
            self._read_after_label(line, heading)
        elif line.label.lower() in self._labels and self._wording.gives_a_meaning(line.rest):
            self._section = _Section()  # The labels come round again, in a key to the game.
        else:
            self._open(heading.thing)
            self._section.by_label, self._section.is_block = True, not line.rest
            self._labels.add(line.label.lower())
            if heading.thing in (OTHER_THING, UNKNOWN):
                self.outline.other_labels.append(line.label)
            self._read_after_label(line, heading)

    def _read_after_label(self, line: Line, heading: Heading) -> None:
        if heading.asks:
            self.outline.asked.add(heading.thing)
            return
        sentences = labelled_sentences(line.rest, self._wording)
        answer = " ".join(s.text for s in sentences if not s.is_the_tests())
        if patterns.SKIPPED.fullmatch(answer):
            self._section = _Section()
        elif answer:
            text = f"{line.label}: {answer}" if heading.tells else answer
            self._add(text, words_of(text))

    def _read_free(self, text: str) -> None:
        section = self._section
        if len(self.outline.segments) > MOST_SEGMENTS:
            self._add(text, words_of(text))
            return
        if section.by_label and section.awaiting_answer and not is_question(text):
            sentences = labelled_sentences(text, self._wording)
        else:
            sentences = free_sentences(text, self._wording, section.awaiting_answer)
        if self._is_one_more_question(sentences):
            self._note_question(text)
            return
        answer = " ".join(s.text for s in sentences if not s.is_the_tests())
        for is_the_tests, group in groupby(sentences, Sentence.is_the_tests):
            run = list(group)
            if is_the_tests:
                self._note_test(run, answered_here=run[-1] is not sentences[-1])
            elif patterns.SKIPPED.fullmatch(answer):
                self._section = _Section()
            else:
                for sentence in run:
                    self._add_sentence(sentence)

    def _is_one_more_question(self, sentences: list[Sentence]) -> bool:
        """Among echoed questions, "Finally, a wall." and "A bear! Reaction?" are two more."""
        if not self.outline.asked or self._section.awaiting_answer or not sentences:
            return False
        if any(sentence.voice != Voice.PLAIN for sentence in sentences[:-1]):
            return False
        last = sentences[-1]
        words = [word for sentence in sentences for word in sentence.words]
        is_new = not self._answered.issuperset(self._wording.things_among(words))
        if not is_new or last.voice == Voice.OWN or "you" in words:
            return False
        if last.is_question() or last.text.endswith(("...", "…", ":")):
            return True
        return len(self.outline.asked) >= HABIT and self._wording.is_familiar(words)

    def _note_test(self, run: list[Sentence], answered_here: bool) -> None:
        text = " ".join(sentence.text for sentence in run)
        if run[0].voice == Voice.ASKS:
            self._note_question(text)
        elif not self._section.by_label:
            # "The key is your career. Mine was rusty."
            things = [mention.thing for mention in self._wording.mentions(text)]
            thing = next(iter(things), UNKNOWN if self._gap == Gap.ITEM else "")
            if thing and answered_here:
                self._open(thing, mid_line=True)
            elif thing not in self._named - {OTHER_THING}:
                self._just_explained = thing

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
        elif section.thing or not section.is_item or not section.is_empty:
            self._await_more()
        elif is_follow_up(text, self._wording):
            section.thing, section.is_empty = self._last_thing, False
            self._await_more()

    def _open(self, thing: str, mid_line: bool = False) -> None:
        self._section = _Section(thing, Tie.BOUND, awaiting_answer=True)
        self._section.is_item = self._gap == Gap.ITEM
        self._section.mid_line = mid_line or self._gap < Gap.LINE

    def _await_more(self) -> None:
        self._section.awaiting_answer = True
        self._section.tie = Tie.BOUND if self._section.thing else Tie.FOLLOWS_UP

    def _add_sentence(self, sentence: Sentence) -> None:
        if self._section.tie == Tie.BOUND:
            self._add(sentence.text, sentence.words)
        elif not sentence.is_greeting() and not self._wording.names_the_test(sentence.text):
            first, *later = clauses_of(sentence, self._wording)
            self._add(first, words_of(first) if later else sentence.words)
            for clause in later:
                self._gap = Gap.CLAUSE
                self._add(clause, words_of(clause))

    def _add(self, text: str, words: list[str]) -> None:
        section, wording = self._section, self._wording
        stems = set(map(stem, words))
        segment = Segment(
            text=text,
            words=words,
            stems=stems,
            mentions=wording.mentions(text) if wording.may_mention(stems) else [],
            implies=wording.scenes_implied(stems),
            is_about_the_game=english.is_about_the_game(words),
            gap=self._gap,
            tie=section.tie,
            under=section.thing,
            opens_section=section.is_empty,
            item=self.outline.items,
        )
        self.outline.segments.append(segment)
        self._answered.add(section.thing)
        self._named.update([section.thing], [mention.thing for mention in segment.mentions])
        self._last_thing, self._gap = section.thing, Gap.SENTENCE
        section.is_empty = section.awaiting_answer = False
        if section.mid_line or section.tie == Tie.FOLLOWS_UP:
            section.tie = Tie.FREE
