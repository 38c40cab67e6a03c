"""Works out what a delivery holds: whose answers to which scenes, or why there are none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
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
_CALLS_FOR_HELP = frozenset(["help", "hi", "hello", "hey", ""])
_LONGEST_UNPLACED = 1000
_MOST_LABELS_NAMED = 5


class Passage(NamedTuple):
    text: str
    authors: tuple[str, ...] = ()


@dataclass
class Contents:
    comment: str = ""
    """What the sender typed."""
    enclosed: list[Passage] = field(default_factory=list)
    """Forwards, emails and files."""
    obstacles: list[str] = field(default_factory=list)
    """Why something could not be read."""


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
    passages = [*contents.enclosed, Passage(contents.comment)]
    if sum(len(passage.text) for passage in passages) > MAX_CHARACTERS:
        return Understanding(problem=str(TooLong()) if addressed else "")
    splits = [(passage, core.splitter.split(passage.text)) for passage in passages]
    found = [(p, split) for p, split in splits if split.answers and (addressed or split.certain)]
    comment, comment_split = splits[-1]
    # Beside a forward or a file, what the sender typed is a comment unless it is plainly answers.
    plain = comment_split.labelled or (len(comment_split.answers) > 1 and comment_split.certain)
    if not plain and (len(found) > 1 or (contents.obstacles and not comment_split.certain)):
        found = [(p, split) for p, split in found if p is not comment]
    if not found:
        return _explain(core, contents, splits) if addressed else Understanding()
    if private and len(found) == 1 and found[0][1].ambiguous:
        return Understanding(problem=WHICH_SCENE, unplaced=found[0][0])
    return Understanding(_walks(found), remark=_remark(contents, found))


def _walks(found: Sequence[tuple[Passage, Split]]) -> list[Walk]:
    """Passages that cover different scenes are one walk, sent in pieces."""
    walks: list[Walk] = []
    for passage, split in found:
        if any(split.answers.items() <= walk.answers.items() for walk in walks):
            continue
        walk = next((w for w in walks if not w.answers.keys() & split.answers.keys()), None)
        if walk is None:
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
    if not contents.enclosed and contents.comment.casefold().strip(" !.?") in _CALLS_FOR_HELP:
        return Understanding(problem=HELP)
    if not passage.text.strip():
        return Understanding(problem=_EMPTY)
    unplaced = passage if len(passage.text) <= _LONGEST_UNPLACED else Passage("")
    return Understanding(problem=core.splitter.why_empty(split), unplaced=unplaced)
