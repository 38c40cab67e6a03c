"""Works out what a delivery holds: whose answers to which scenes, or why there are none."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from bot.core import Core
from classifier.splitting import MAX_CHARACTERS, Split, TooLong

HELP = "help"
AWAITING_LINK = (
    "Slack has not shown me what is behind that link. Forward the message to me, or paste its text."
)
WHICH_SCENE = "I can't tell which scene that describes."
_EMPTY = (
    "That message has no text that I can read. Type the answers, or forward a message with them."
)
_CALLS_FOR_HELP = re.compile(
    r"\W*(?:(?:help|hi|hello|hey|thanks?|forget|stats|review|emoji)\b.{0,30})?", re.IGNORECASE
)
_LONGEST_UNPLACED = 1000
_MOST_LABELS_NAMED = 5


class Passage(NamedTuple):
    text: str
    authors: tuple[str, ...] = ()


@dataclass
class Contents:
    comment: str = ""
    """What the sender typed."""
    authors: tuple[str, ...] = ()
    """Who typed it, if that is not the sender."""
    enclosed: list[Passage] = field(default_factory=list)
    """Forwards, emails and files."""
    obstacles: list[str] = field(default_factory=list)
    """Why something could not be read."""
    under_a_result: bool = False
    """Whether it is a reply to a reading, and so most likely a remark on it."""


@dataclass
class Walk:
    """One set of answers, with at most one for each scene."""

    answers: dict[str, str]
    picks: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    authors: tuple[str, ...] = ()


@dataclass
class Understanding:
    walks: list[Walk] = field(default_factory=list)
    problem: str = ""
    remark: str = ""
    unplaced: Passage = field(default_factory=lambda: Passage(""))


def understand(core: Core, contents: Contents, addressed: bool, private: bool) -> Understanding:
    """Unless the bot is addressed, it takes only what is certainly answers, and never complains."""
    passages = [*contents.enclosed, Passage(contents.comment, contents.authors)]
    if sum(len(passage.text) for passage in passages) > MAX_CHARACTERS:
        return Understanding(problem=str(TooLong()) if addressed else "")
    splits = [(passage, core.splitter.split(passage.text)) for passage in passages]
    found = [(p, split) for p, split in splits if split.answers and (addressed or split.certain)]
    comment, comment_split = splits[-1]
    # Beside a forward or a file, what the sender typed is a comment unless it is plainly answers.
    plain = comment_split.labelled or (len(comment_split.answers) > 1 and comment_split.certain)
    if not plain and (len(found) > 1 or (contents.obstacles and not comment_split.certain)):
        found = [(p, split) for p, split in found if p is not comment]
    if contents.under_a_result and not plain and not contents.enclosed:
        return Understanding(problem=HELP if addressed else "")
    if not found:
        return _explain(core, contents, splits) if addressed else Understanding()
    if private and len(found) == 1 and found[0][1].ambiguous:
        return Understanding(problem=WHICH_SCENE, unplaced=found[0][0])
    return Understanding(_walks(found), remark=_remark(contents, found))


def _walks(found: Sequence[tuple[Passage, Split]]) -> list[Walk]:
    """One person's passages that cover different scenes are one walk, sent in pieces."""
    walks: list[Walk] = []
    for passage, split in found:
        repeated = (w for w in walks if split.answers.items() <= w.answers.items())
        continued = (
            walk
            for walk in walks
            if not walk.answers.keys() & split.answers.keys()
            and (not walk.authors or not passage.authors or passage.authors[-1] in walk.authors)
        )
        if (walk := next(chain(repeated, continued), None)) is None:
            walks.append(walk := Walk({}))
        walk.answers |= split.answers
        walk.authors += passage.authors
    return walks


def _remark(contents: Contents, found: Sequence[tuple[Passage, Split]]) -> str:
    labels = [label for _, split in found if split.labelled for label in split.other_labels]
    named = ", ".join(f"'{label}'" for label in labels[:_MOST_LABELS_NAMED])
    skipped = [f"I skipped {named}: this test has no such scene."] if labels else []
    return " ".join([*skipped, *contents.obstacles[:1]])


def _explain(
    core: Core, contents: Contents, splits: Sequence[tuple[Passage, Split]]
) -> Understanding:
    if contents.obstacles:
        return Understanding(problem=contents.obstacles[0])
    passage, split = splits[0]
    if not contents.enclosed and _CALLS_FOR_HELP.fullmatch(contents.comment):
        return Understanding(problem=HELP)
    if not passage.text.strip():
        return Understanding(problem=_EMPTY)
    unplaced = passage if len(passage.text) <= _LONGEST_UNPLACED else Passage("")
    return Understanding(problem=core.splitter.why_empty(split), unplaced=unplaced)
