"""Decides which of a text's labels are headings, and what each one heads."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from classifier.splitting.layout import Gap, Line
from classifier.splitting.mentions import LITTLE_WORDS, OTHER_THING
from classifier.splitting.sentences import is_question, sentences_of
from classifier.splitting.wording import HABIT, LABEL_FILLER, Voice, Wording, instructs, words_of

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
    """Names the game, or a person."""


class Heading(NamedTuple):
    kind: Kind
    thing: str = ""
    tells: bool = False
    """Whether it is part of the answer too, as "Lake" is."""
    asks: bool = False
    """Whether what follows it on its line is the game's, and no answer."""


def headings_of(lines: Sequence[Line], wording: Wording) -> list[Heading | None]:
    """One for each line."""
    scenes = [wording.scene_of_label(line.label) if line.label else None for line in lines]
    reader = _HeadingReader(wording, [x for x, scene in zip(lines, scenes, strict=True) if scene])
    headings = list(map(reader.read, lines, scenes, [*lines[1:], None]))
    # When label after label is followed by a question or a meaning, those are the game's.
    labels = {i: h for i, h in enumerate(headings) if h and h.kind == Kind.THING}
    beyond_doubt = {i for i in labels if _is_the_games(lines[i].rest, wording)}
    if len(beyond_doubt) >= HABIT:
        for i, heading in labels.items():
            headings[i] = heading._replace(asks=i in beyond_doubt or is_question(lines[i].rest))
    return headings


def _is_the_games(text: str, wording: Wording) -> bool:
    voice = wording.voice_of(text)
    if voice == Voice.ASKS:
        return is_question(text) or instructs(text)
    explains_at_once = voice == Voice.EXPLAINS and sentences_of(text, wording)[0].is_the_games()
    return explains_at_once and "you" in text.lower()


class _HeadingReader:
    """Is given the lines in turn. `labelled` has those whose label is a scene's name."""

    def __init__(self, wording: Wording, labelled: Sequence[Line]) -> None:
        self._wording = wording
        self._styles = Counter(line.style for line in labelled)
        self._thing = ""
        self._awaiting_answer = self._after_question = False

    def read(self, line: Line, scene: str | None, after: Line | None) -> Heading | None:
        heading = None
        if line.label and (line.style.is_marked or self._could_head(line, scene, after)):
            heading = self._heading(line, scene)
        if heading and heading.kind == Kind.THING:
            self._thing = heading.thing
        self._after_question = heading is None and line.text.rstrip("*_").endswith(("?", ":"))
        self._awaiting_answer = heading is not None and not line.rest
        return heading

    def _could_head(self, line: Line, scene: str | None, after: Line | None) -> bool:
        """A word with no colon or the like may as well be an answer: "Lake", under "Water"."""
        if self._after_question and (not self._thing or line.gap < Gap.PARAGRAPH):
            return False
        if self._awaiting_answer and scene in (None, self._thing):
            return False
        if line.rest:
            return self._styles[line.style] > 1
        return after is not None and not line.gap == after.gap == Gap.ITEM

    def _heading(self, line: Line, scene: str | None) -> Heading | None:
        if self._wording.names_the_test(line.label):
            return Heading(Kind.TITLE)
        if scene:
            return Heading(Kind.THING, scene, self._wording.is_cue(line.label))
        name = line.label.partition("(")[0]
        words = [word for word in words_of(name) if word not in LABEL_FILLER]
        like_the_others = line.style in self._styles
        named = self._wording.things_named(words[-1]) if words else []
        if len(words) == 1 and named == [OTHER_THING] and (like_the_others or line.style.is_marked):
            return Heading(Kind.THING, OTHER_THING)
        # A few words on a line of their own are more often an answer than a heading.
        if not (words and line.style.is_marked and (like_the_others or line.style.mark == ":")):
            return None
        if self._thing and self._wording.is_aspect(line.label, self._thing):
            return Heading(Kind.ASPECT)
        if len(words) > HABIT or (" " in line.label and LITTLE_WORDS & {words[0], words[-1]}):
            return None  # "What I do:" belongs to the scene above it.
        may_be_a_typo = not named and (like_the_others or not self._styles)
        if may_be_a_typo and (meant := self._wording.scene_of_typo(" ".join(words))):
            return Heading(Kind.THING, meant)
        if like_the_others:
            return Heading(Kind.THING, named[0] if named else UNKNOWN, tells=bool(named))
        if len(words) == 1 and not line.rest:
            return Heading(Kind.TITLE)
        return Heading(Kind.REMARK) if len(words) == 1 and not self._styles else None
