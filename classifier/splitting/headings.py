"""Decides which of a text's labels are headings, and what each one heads."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from classifier.splitting import english, patterns
from classifier.splitting.lines import Gap, Line
from classifier.splitting.mentions import OTHER_THING
from classifier.splitting.sentences import is_question, sentences_of
from classifier.splitting.tuning import HABIT
from classifier.splitting.wording import Voice, Wording, words_of

UNKNOWN = "#unknown"
"""Stands where a scene's id would, under a heading that may or may not be a scene's."""


class Kind(Enum):
    THING = auto()
    """Names a scene, or something that is none."""
    ASPECT = auto()
    """Names one side of the scene above: its colour, or what the player does."""
    REMARK = auto()
    """Names nothing known, in a text where no scene has a label."""
    TITLE = auto()
    """Names the test, or a person."""


class Heading(NamedTuple):
    kind: Kind
    thing: str = ""
    tells: bool = False
    """Whether it is part of the answer too, as "Lake" is."""
    asks: bool = False
    """Whether what follows it on its line is the test's, and no answer."""


def headings_of(lines: Sequence[Line], wording: Wording) -> list[Heading | None]:
    """One for each line."""
    scenes = [wording.scene_of_label(line.label) if line.label else None for line in lines]
    reader = _HeadingReader(
        wording, [line for line, scene in zip(lines, scenes, strict=True) if scene]
    )
    following = [*lines[1:], None]
    headings = [reader.read(*each) for each in zip(lines, scenes, following, strict=False)]
    # When label after label is followed by a question or a meaning, those are the test's.
    labels = {i: h for i, h in enumerate(headings) if h and h.kind == Kind.THING}
    if len(labels) < HABIT:
        return headings
    beyond_doubt = [i for i in labels if _is_the_tests(lines[i].rest, wording)]
    if len(beyond_doubt) >= HABIT:
        for i, heading in labels.items():
            headings[i] = heading._replace(asks=i in beyond_doubt or is_question(lines[i].rest))
    return headings


def _is_the_tests(text: str, wording: Wording) -> bool:
    if "?" not in text and "you" not in text.lower() and not patterns.INSTRUCTS.match(text):
        return False
    words = words_of(text)
    voice = wording.voice_of(text, words)
    if voice == Voice.ASKS:
        return is_question(text) or bool(patterns.INSTRUCTS.match(text))
    opens_with_an_answer = (
        voice != Voice.EXPLAINS or not sentences_of(text, wording)[0].is_the_tests()
    )
    return not opens_with_an_answer and not english.SECOND_PERSON.isdisjoint(words)


def _is_marked(line: Line) -> bool:
    return line.style.mark not in ("", ".") or bool(line.style.emphasis)


class _HeadingReader:
    def __init__(self, wording: Wording, labelled: Sequence[Line]) -> None:
        self._wording = wording
        self._styles = Counter(line.style for line in labelled)
        self._thing = ""
        self._awaiting_answer = self._after_question = False

    def read(self, line: Line, scene: str | None, after: Line | None) -> Heading | None:
        heading = None
        if line.label and (_is_marked(line) or self._could_head(line, scene, after)):
            heading = self._heading(line, scene)
        if heading and heading.kind == Kind.THING:
            self._thing = heading.thing
        self._after_question = heading is None and line.text.rstrip("*_").endswith(("?", ":"))
        self._awaiting_answer = self._after_question or (heading is not None and not line.rest)
        return heading

    def _could_head(self, line: Line, scene: str | None, after: Line | None) -> bool:
        """A word with no colon or the like may as well be an answer: "Lake", under "Water"."""
        if self._after_question and (not self._thing or line.gap < Gap.PARAGRAPH):
            return False
        if self._awaiting_answer and scene in (None, self._thing):
            return False
        if scene and not self._wording.scenes_named(line.label):
            return False
        if line.rest:
            return self._styles[line.style] > 1
        return after is not None and not line.gap == after.gap == Gap.ITEM

    def _heading(self, line: Line, scene: str | None) -> Heading | None:
        if english.generalises(line.text):
            return None
        if self._wording.names_the_test(line.label):
            return Heading(Kind.TITLE)
        if scene:
            return Heading(Kind.THING, scene, self._wording.is_cue(line.label))
        name = line.label.partition("(")[0]
        words = [word for word in words_of(name) if word not in english.LABEL_FILLER]
        if _is_marked(line):
            return self._marked_heading(line, words)
        # A few words on a line of their own are more often an answer than a heading.
        is_other = len(words) == 1 and self._wording.things_among(words) == [OTHER_THING]
        return Heading(Kind.THING, OTHER_THING) if is_other and line.style in self._styles else None

    def _marked_heading(self, line: Line, words: list[str]) -> Heading | None:
        like_the_others = line.style in self._styles or line.style.mark == ":"
        one_word = len(words) == 1
        if one_word and self._wording.things_named(words[0]) == [OTHER_THING]:
            return Heading(Kind.THING, OTHER_THING)
        if not like_the_others or not words:
            return None
        if self._thing and self._wording.is_aspect(line.label, self._thing):
            return Heading(Kind.ASPECT)
        ends = {words[0], words[-1]}
        is_phrase = " " in line.label and not english.FUNCTION_WORDS.isdisjoint(ends)
        if is_phrase or len(words) > HABIT:
            # "What I do:" belongs to the scene above it, if there is one.
            orphan = not self._thing and line.rest and line.style in self._styles
            return Heading(Kind.THING, UNKNOWN) if orphan and line.style.emphasis else None
        if one_word and not line.rest and line.style not in self._styles:
            return Heading(Kind.TITLE)
        if line.style in self._styles or (one_word and not self._styles):
            return self._by_name(line, words)
        return None

    def _by_name(self, line: Line, words: list[str]) -> Heading | None:
        """For a label that is written like the scenes' own, but is not one of their names."""
        if named := self._wording.things_named(words[0] if "of" in words else words[-1]):
            return Heading(Kind.THING, named[0], tells=True)
        if scene := self._wording.scene_of_typo(" ".join(words)):
            return Heading(Kind.THING, scene)
        return Heading(Kind.THING, UNKNOWN) if self._styles else Heading(Kind.REMARK)
