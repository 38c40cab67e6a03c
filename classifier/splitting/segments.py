"""Cuts a text into the segments that could be answers, each with what its layout says of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from classifier.splitting.lines import Gap, Line
from classifier.splitting.wording import (
    ATTRIBUTION,
    GREETING,
    OLDER_MAIL,
    SIGN_OFF,
    SKIPPED,
    Wording,
    speaks_for_self,
)

NO_SCENE = ""

_SENTENCE_END = re.compile(r"(?:(?<=[.!?…])|(?<=[.!?][\"”)*_])) ")
_CLAUSE_END = re.compile(r"(?<=[,;:]) |(?<!\band)(?<![,;:]) (?=(?:and )?then )")
_PLAIN_HEADING = ""
_SHORT = 5


@dataclass
class Segment:
    text: str
    gap: Gap
    under: str | None = None
    """The scene of the label or question above it. NO_SCENE stands for some other heading."""
    bound: bool = False
    """Whether it follows that heading so closely that its content has no say."""
    step: int = 1
    """How many scenes on from the last one its number or place would put it."""
    names: tuple[str, ...] = ()
    """The scenes that it mentions."""


class Segmenter:
    """Walks down the lines, remembering the last heading."""

    def __init__(self, lines: list[Line], wording: Wording, whole_thread: bool) -> None:
        """With `whole_thread`, quotes and what follows a sign-off may be answers too."""
        self.segments: list[Segment] = []
        self.other_labels: list[str] = []
        self.asked: set[str] = set()
        self.labelled = False
        self._wording = wording
        self._whole_thread = whole_thread
        self._scene_styles = {x.style for x in lines if x.label and wording.scene_of_label(x.label)}
        self._under = NO_SCENE if self._scene_styles else None
        self._awaiting_answer = False
        self._starts: set[int] = set()
        self._gap = Gap.PARAGRAPH
        self._number = self._step = 0
        for line, after in zip(lines, [*lines[1:], None], strict=False):
            if self._closes(line, after):
                if not whole_thread:
                    break
            elif not ATTRIBUTION.fullmatch(line.text):
                self._read(line)
        self._mark_outside()

    def _mark_outside(self) -> None:
        """A list runs from its first heading or item to a gap wider than any inside it."""
        if len(self._starts) < 2:
            return
        first, last = min(self._starts), max(self._starts)
        inside = [self.segments[i].gap for i in range(first, last) if i not in self._starts]
        widest = max([Gap.SENTENCE, *inside])
        for segment in self.segments[:first]:
            segment.under = NO_SCENE
        ended = False
        for segment in self.segments[last + 1 :]:
            ended = ended or segment.gap > widest
            if ended and not segment.bound:
                segment.under = NO_SCENE

    def _closes(self, line: Line, after: Line | None) -> bool:
        if line.quoted:
            return False
        if ATTRIBUTION.fullmatch(line.text):
            return not (after and after.quoted)
        signed = (
            SIGN_OFF.fullmatch(line.text) and line.gap != Gap.ITEM and not self._awaiting_answer
        )
        return bool(signed or OLDER_MAIL.fullmatch(line.text))

    def _read(self, line: Line) -> None:
        self._gap = max(self._gap, line.gap)
        if line.number is not None:
            self._step += line.number - self._number
            self._number = line.number
        if line.gap == Gap.ITEM and (line.number is not None or not self._under):
            self._under, self._awaiting_answer = None, False
        text, labelled = self._after_label(line)
        self.labelled |= labelled
        sentences = _SENTENCE_END.split(text)
        asked = self._prompt_length(line, sentences, labelled)
        if asked and not labelled:
            self._note_prompt(" ".join(sentences[:asked]))
        answer = sentences[asked:]
        if text and answer and SKIPPED.fullmatch(" ".join(answer)):
            self._under, self._awaiting_answer = None, False
            self._step += line.number is None and line.gap == Gap.ITEM
            return
        if any(answer) and (self._awaiting_answer or self._gap == Gap.ITEM):
            self._starts.add(len(self.segments))
        for sentence in filter(None, answer):
            self._add(sentence, bound=labelled or self._awaiting_answer)
        if self._gap == Gap.SENTENCE:
            self._awaiting_answer = False

    def _after_label(self, line: Line) -> tuple[str, bool]:
        """The line's text without its label, and whether the label settles its scene."""
        wording, label = self._wording, line.label
        if not label or (line.quoted and not self._whole_thread and line.rest):
            return line.text, False
        if wording.names_the_test(label):
            return line.rest, False
        if scene := wording.scene_of_label(label):
            if line.style != _PLAIN_HEADING or not self._awaiting_answer or scene != self._under:
                self._open(scene)
                telling = line.rest and wording.is_cue(label)
                return (f"{label}: {line.rest}" if telling else line.rest), True
        elif self._is_heading(line):
            return self._after_other_label(line)
        elif line.style == ":" and len(label.split()) == 1 and not self._awaiting_answer:
            return "", False
        elif line.style == ":…" and len(label.split()) == 1 and not self._scene_styles:
            if scene := wording.scene_of_typo(label):
                self._open(scene)
                return line.rest, True
            self.other_labels.append(label)
        return line.text, False

    def _is_heading(self, line: Line) -> bool:
        aspect = self._under and line.rest and self._wording.is_facet_title(line.label)
        if aspect and line.style == ":…":
            return True
        if line.style not in self._scene_styles or len(line.label.split()) > 3:
            return False
        if line.style in (_PLAIN_HEADING, ".…"):
            apart = line.gap >= Gap.PARAGRAPH or self._wording.is_facet_title(line.label)
            return apart and not self._awaiting_answer and not speaks_for_self(line.label)
        return not speaks_for_self(line.label)

    def _after_other_label(self, line: Line) -> tuple[str, bool]:
        """A label that is written like the scenes' own, but is not one of their names."""
        if self._under and self._wording.is_facet_title(line.label):
            self._awaiting_answer = True
            return line.rest, True
        if scene := self._wording.scene_of_typo(line.label):
            self._open(scene)
            return line.rest, True
        if named := self._wording.scenes_named(line.label.split()[-1]):
            self._open(named[0])
            return (line.text if line.rest else ""), True
        self.other_labels.append(line.label)
        self._under, self._awaiting_answer = NO_SCENE, True
        return line.rest, True

    def _open(self, scene: str) -> None:
        self._under, self._awaiting_answer = scene, True

    def _prompt_length(self, line: Line, sentences: list[str], labelled: bool) -> int:
        """How many of a line's first sentences are the question that the rest answers."""
        if line.is_question or (line.quoted and not self._whole_thread):
            return len(sentences)
        ends_asking = not labelled and len(sentences) > 1 and line.text.rstrip("*_").endswith("?")
        if ends_asking and self._wording.scenes_named(line.text) and not speaks_for_self(line.text):
            return len(sentences)
        length = 0
        for i, sentence in enumerate(sentences):
            if speaks_for_self(sentence):
                break
            follows_on = i and length == i and sentence.endswith("?")
            if follows_on or self._wording.is_prompt(sentence.lstrip("*_")):
                length = i + 1
        return length

    def _note_prompt(self, prompt: str) -> None:
        if self._wording.names_the_test(prompt):
            return
        named = self._wording.scenes_named(prompt)
        self.asked.update(named[:1])
        # "The path brings you to water" is about the scene that has not come up yet.
        answered = {self._under, *(segment.under for segment in self.segments[-50:])}
        fresh = [scene for scene in named if scene not in answered]
        if fresh or (named and self._under not in named):
            self._open((fresh or named)[0])
        elif self._under:
            self._awaiting_answer = True
        else:
            self._under, self._awaiting_answer, self._gap = None, False, Gap.ITEM

    def _add(self, sentence: str, bound: bool) -> None:
        greets = not bound and GREETING.match(sentence) and len(sentence.split()) <= _SHORT
        if greets or self._wording.is_aside(sentence):
            return
        for clause in [sentence] if bound else self._clauses(sentence):
            names = tuple(self._wording.scenes_named(clause))
            step = self._step or 1
            self.segments.append(Segment(clause, self._gap, self._under, bound, step, names))
            self._gap, self._step = Gap.CLAUSE, 0
        self._gap = Gap.SENTENCE

    def _clauses(self, sentence: str) -> Iterator[str]:
        """A sentence stays whole, unless it names one scene after another."""
        held: list[str] = []
        current: list[str] = []
        for clause in _CLAUSE_END.split(sentence):
            named = self._wording.scenes_named(clause)
            if named and current and named[0] not in current:
                yield " ".join(held)
                held, current = [], []
            held.append(clause)
            current = current or named
        yield " ".join(held)
