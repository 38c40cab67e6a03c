"""Walks down a text's lines, and keeps the segments that could be answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby

from classifier.splitting.headings import UNKNOWN, Heading, Kind, headings_of
from classifier.splitting.layout import MOST_SEGMENTS, Gap, Line
from classifier.splitting.mentions import (
    FIRST_PERSON,
    OTHER_THING,
    PHRASE_WORDS,
    Mention,
    Role,
    finds_something,
)
from classifier.splitting.sentences import (
    Sentence,
    clauses_of,
    free_sentences,
    is_question,
    labelled_answer,
)
from classifier.splitting.wording import (
    HABIT,
    Voice,
    Wording,
    examined,
    is_about_the_game,
    words_of,
)

# A whole answer that says there is none.
_SKIPPED = re.compile(
    r"\W{0,3}(?:(?:sorry|honestly|hm+|um|i|i['’]?m|i['’]ll|just|gonna|totally|no idea|pass|skip)"
    r"\W{1,3}){0,4}"
    r"(?:(?:skip(?:ped|ping)?|pass(?: on)?)(?: (?:this|that)(?: one)?)?|n/?a|no answer|no comment"
    r"|blank|tb[cd]|nothing (?:came|comes) to mind|dr[ae]w(?:ing)? a blank(?: here| on this one)?"
    r"|(?:(?:do|did|ca)n['’]?t remember|forgot)(?: (?:this|that)(?: one)?)?"
    r"|(?:leaving|left) (?:this|it)(?: one)? blank"
    r"|c(?:an|ould)(?:no|n?['’]?)t (?:picture|imagine|think of|visuali[sz]e)"
    r" (?:this|that|it|anything|one)(?: one)?)(?:\W{1,3}(?:sorry|skip\w*))?\W{0,3}|[-–—?]"
)
_SIGN_OFF = re.compile(
    r"(?i:(?:with )?(?:all the |very )?best(?: wishes)?|(?:with )?(?:\w+ )?(?:regards|greetings)"
    r"|(?:with )?(?:much |lots of )?love|(?:many )?thanks(?: again| so much| a lot)?|thank you|thx"
    r"|cheers|(?:yours )?sincerely|yours(?: \w+ly)?|warmly|take care|(?:talk|speak) soon|ta|hugs"
    r"|see you(?: \w+){0,2}|bye(?: for now)?|have a \w+ (?:day|week|weekend|evening)"
    r"|xo[xo]*|x+)[,.!]*(?: [A-Z][\w.]*){0,2}|(?i:sent from .{0,40}|get outlook for .{0,20})"
)
_ASKS_WHO = re.compile(r"\b[Ww]ho(?: is| are| do|['’]s)\b")
_MAIL_HEADERS = ("from:", "to:", "cc:", "bcc:", "sent:", "date:", "subject:", "reply-to:", "name:")
_GREETING = re.compile(r"(?:hi|hello|hey|hiya|dear|good (?:morning|afternoon|evening))\b")


class Tie(Enum):
    """How a segment is tied to what stands above it."""

    FREE = auto()
    BOUND = auto()
    """It belongs to its heading whatever it says."""
    FOLLOWS_UP = auto()
    """It answers a further question about the segment before."""
    AFTER_SIGN_OFF = auto()


@dataclass
class Segment:
    """A sentence, a clause that turns to a new thing, or all that follows a label on its line."""

    text: str
    words: list[str]
    stems: list[str]
    mentions: list[Mention]
    gap: Gap
    tie: Tie
    under: str
    """What the heading above it names: a scene, OTHER_THING, UNKNOWN or nothing."""
    opens_section: bool
    item: int
    """The number of the list item that it is in, or 0."""


@dataclass
class Outline:
    labelled: set[str]
    """What has a label: scenes, OTHER_THING or UNKNOWN."""
    segments: list[Segment] = field(default_factory=list)
    asked: set[str] = field(default_factory=set)
    """What the echoed questions ask about."""
    other_labels: list[str] = field(default_factory=list)
    items: int = 0
    """The number of the last list item."""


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
    outliner = _Outliner(wording, Outline(set(labels.values())))
    for i, (line, heading) in enumerate(zip(lines, headings, strict=True)):
        outliner.read(line, heading, before_a_label=i < last_label)
    return outliner.outline


class _Outliner:
    """Is given the lines in turn, and remembers which section it is in."""

    def __init__(self, wording: Wording, outline: Outline) -> None:
        self.outline = outline
        self._wording = wording
        self._section = _Section()
        self._gap = Gap.PARAGRAPH
        self._widest_gap = Gap.SENTENCE  # Within an answer that stands between two labels.
        self._answered: set[str] = set()
        self._named: set[str] = set()
        self._last_thing = self._just_explained = ""

    def read(self, line: Line, heading: Heading | None, before_a_label: bool) -> None:
        self._gap = max(self._gap, line.gap)
        # Whatever stands between two labels belongs to the first.
        enclosed = self._section.by_label and before_a_label
        if line.gap == Gap.ITEM:
            self._note_item(line)
        elif not enclosed and self._is_stationery(line):
            return
        if enclosed and not heading and not self._section.awaiting_answer:
            self._widest_gap = max(self._widest_gap, line.gap)
        if not enclosed and not heading and self._moves_on(line):
            self._section.tie = Tie.FREE
        explained, self._just_explained = self._just_explained, ""
        if explained and line.gap == Gap.LINE:
            self._open(explained, mid_line=True)
        if line.is_question or (line.quoted and not self._section.is_block):
            self._read_quotation(line)
        elif heading:
            self._read_headed(line, heading)
        else:
            self._read_free(line.text)

    def _note_item(self, line: Line) -> None:
        """A list item starts a section, unless the list is all one heading's answer."""
        section = self._section
        if section.thing and not section.is_item and (line.number is None or section.is_block):
            return
        self.outline.items = self.outline.items + 1 if line.number is None else line.number
        if section.is_item or not section.awaiting_answer:
            self._section = _Section(is_item=True)

    def _is_stationery(self, line: Line) -> bool:
        """Whether the line is a sign-off or a mail header."""
        if self._section.awaiting_answer and not line.text.endswith(","):
            return False
        if _SIGN_OFF.fullmatch(line.text):
            self._section = _Section(tie=Tie.AFTER_SIGN_OFF if self.outline.segments else Tie.FREE)
            return True
        return line.text.lower().startswith(_MAIL_HEADERS) or line.text.endswith(" wrote:")

    def _moves_on(self, line: Line) -> bool:
        """Whether a line below an answer may be no part of it."""
        section = self._section
        if section.tie != Tie.BOUND or section.awaiting_answer:
            return False
        if is_about_the_game(words_of(line.text)):
            return True
        # A lone label heads the whole text. The last of several heads as much as the others did.
        is_lone = section.by_label and len(self.outline.labelled) == 1
        is_one_liner = section.by_label and not section.is_block
        is_set_apart = line.gap > self._widest_gap and (line.gap == Gap.PARAGRAPH or is_one_liner)
        if is_set_apart and not is_lone:
            return True
        ours = {section.thing, *self.outline.labelled} - {OTHER_THING}
        first = self._wording.mentions(line.text)[:1]
        return any(mention.role > Role.SETTING and mention.thing not in ours for mention in first)

    def _read_quotation(self, line: Line) -> None:
        """A quoted question heads what follows. Someone else's quoted answer does not."""
        is_labelled = line.rest and line.style.mark == ":"
        is_answer = is_labelled or not FIRST_PERSON.isdisjoint(words_of(line.text))
        if is_answer and not line.is_question and "?" not in line.text:
            self._section = _Section()
        else:
            self._note_question(line.text)

    def _read_headed(self, line: Line, heading: Heading) -> None:
        if heading.kind == Kind.REMARK or heading.thing in (OTHER_THING, UNKNOWN):
            self.outline.other_labels.append(line.label)
        if heading.kind in (Kind.REMARK, Kind.TITLE):
            self._read_free(line.text if heading.kind == Kind.REMARK else line.rest)
            return
        if heading.kind == Kind.ASPECT:
            self._await_more()
        elif heading.thing in self._answered and self._wording.gives_a_meaning(line.rest):
            self._section = _Section()  # The labels come round again, in a key to the game.
            return
        else:
            self._open(heading.thing)
            self._section.by_label, self._section.is_block = True, not line.rest
        if heading.asks:
            self.outline.asked.add(heading.thing)
        else:
            self._read_labelled(line.rest, f"{line.label}: " if heading.tells else "")

    def _read_labelled(self, text: str, prefix: str = "") -> None:
        answer = labelled_answer(text, self._wording)
        if _SKIPPED.fullmatch(answer.lower()):
            self._section = _Section()
        elif answer:
            self._add(prefix + answer)

    def _read_free(self, text: str) -> None:
        section = self._section
        if len(self.outline.segments) > MOST_SEGMENTS:
            self._add(text)
        elif section.by_label and section.awaiting_answer and not is_question(text):
            self._read_labelled(text)
        else:
            self._read_sentences(text, free_sentences(text, self._wording, section.awaiting_answer))

    def _read_sentences(self, text: str, sentences: list[Sentence]) -> None:
        if self._is_one_more_question(text, sentences):
            self._note_question(text)
            return
        answer = " ".join(s.text for s in sentences if not s.is_the_games())
        is_skipped = _SKIPPED.fullmatch(answer.lower())
        for is_the_games, group in groupby(sentences, Sentence.is_the_games):
            run = list(group)
            joined = " ".join(sentence.text for sentence in run)
            if run[0].voice == Voice.ASKS:
                self._note_question(joined)
            elif is_the_games:
                self._note_explanation(joined, answered_here=run[-1] is not sentences[-1])
            elif is_skipped:
                self._section = _Section()
            else:
                for sentence in run:
                    self._add_sentence(sentence.text)

    def _is_one_more_question(self, text: str, sentences: list[Sentence]) -> bool:
        """Among echoed questions, "Finally, a wall." and "A bear! Reaction?" are two more."""
        if not self.outline.asked or self._section.awaiting_answer:
            return False
        words = words_of(text)
        if "you" in words or any(sentence.voice != Voice.PLAIN for sentence in sentences[:-1]):
            return False
        if self._answered.issuperset(self._wording.things_named(text)):
            return False
        if is_question(text) or text.endswith(("...", "…", ":")):
            return True
        return len(self.outline.asked) >= HABIT and self._wording.is_familiar(words)

    def _note_explanation(self, text: str, answered_here: bool) -> None:
        """As in "The key is your career. Mine was rusty."."""
        if self._section.by_label:
            return
        thing = next(iter(self._wording.things_named(text)), "")
        if thing and answered_here:
            self._open(thing, mid_line=True)
        elif thing not in self._named - {OTHER_THING}:
            self._just_explained = thing

    def _note_question(self, text: str) -> None:
        section, thing = self._section, self._subject_of_question(text)
        self.outline.asked.add(thing)
        if section.by_label and section.awaiting_answer:
            return
        if thing:
            self._open(thing)
        elif section.thing or not (section.is_item and section.is_empty):
            self._await_more()
        elif self._wording.is_familiar(words_of(text)):
            # A numbered question that names nothing is still about the last thing.
            section.thing, section.is_empty = self._last_thing, False
            self._await_more()

    def _subject_of_question(self, text: str) -> str:
        """A scene, OTHER_THING or UNKNOWN, or nothing for one more question on the last thing."""
        words, mentions = words_of(text), self._wording.mentions(text)
        if _ASKS_WHO.search(text):
            return UNKNOWN
        if self._last_thing == OTHER_THING and words[:2] == ["is", "there"]:
            return ""  # "Is there a fence?" is about the house.
        # "The path brings you to water" is about the thing that has not come up yet.
        fresh = [m for m in mentions if m.thing == OTHER_THING or m.thing not in self._answered]
        if fresh:
            return max(reversed(fresh), key=lambda mention: mention.role).thing
        return UNKNOWN if not mentions and finds_something(words) else ""

    def _open(self, thing: str, mid_line: bool = False) -> None:
        self._section = _Section(thing, Tie.BOUND, awaiting_answer=True)
        self._section.is_item = self._gap == Gap.ITEM
        self._section.mid_line = mid_line or self._gap < Gap.LINE

    def _await_more(self) -> None:
        self._section.awaiting_answer = True
        self._section.tie = Tie.BOUND if self._section.thing else Tie.FOLLOWS_UP

    def _add_sentence(self, sentence: str) -> None:
        words = words_of(sentence)
        if self._section.tie == Tie.BOUND:
            self._add(sentence)
        elif not _GREETING.match(" ".join(words)) or len(words) >= PHRASE_WORDS:
            first, *later = clauses_of(sentence, self._wording)
            self._add(first)
            for clause in later:
                self._gap = Gap.CLAUSE
                self._add(clause)

    def _add(self, text: str) -> None:
        section, cut, mentions = self._section, examined(text), self._wording.mentions(text)
        layout = self._gap, section.tie, section.thing, section.is_empty, self.outline.items
        self.outline.segments.append(Segment(text, cut.words, cut.stems, mentions, *layout))
        self._answered.add(section.thing)
        self._named.update([section.thing], [mention.thing for mention in mentions])
        self._last_thing, self._gap = section.thing, Gap.SENTENCE
        section.is_empty = section.awaiting_answer = False
        if section.mid_line or section.tie == Tie.FOLLOWS_UP:
            section.tie = Tie.FREE
