"""A text as the segments that could be answers, each with what its layout says of it."""

from dataclasses import dataclass, field
from enum import IntEnum, auto

from classifier.splitting.lines import Gap
from classifier.splitting.mentions import Mention


class Tie(IntEnum):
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
    stems: set[str]
    mentions: list[Mention]
    implies: set[str]
    """The scenes of which it names a part or a kind."""
    is_about_the_game: bool
    gap: Gap
    tie: Tie
    under: str
    """What the heading above it names: a scene, OTHER_THING, UNKNOWN or nothing."""
    opens_section: bool
    item: int
    """The number of the list item that it is in, or 0."""


@dataclass
class Outline:
    segments: list[Segment] = field(default_factory=list)
    labelled: set[str] = field(default_factory=set)
    """What has a label: scenes, OTHER_THING or UNKNOWN."""
    asked: set[str] = field(default_factory=set)
    """What the echoed questions ask about."""
    other_labels: list[str] = field(default_factory=list)
    items: int = 0
    """The number of the last list item."""
