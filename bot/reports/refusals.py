"""Why something was not allowed."""

from enum import Enum, auto


class Why(Enum):
    GONE = auto()
    NOT_YOURS = auto()
    READERS_ONLY = auto()
    NO_READERS = auto()
    SET_ASIDE = auto()
    NO_OWNER = auto()
    NOTHING_TO_SHARE = auto()
    NOT_YOUR_WORDS = auto()
    CHANGED = auto()
    NOT_FOR_YOU = auto()
    STALE_QUESTION = auto()
    ONLY_YOUR_OWN = auto()
    HOST_ONLY = auto()
    ROUND_CLOSED = auto()
    TOO_FEW_PLAYERS = auto()
    GUESSING_OVER = auto()
    OWN_RIDDLE = auto()


class Refusal(Exception):
    def __init__(self, why: Why) -> None:
        super().__init__(why.name)
        self.why = why
