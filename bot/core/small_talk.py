"""Recognises what people say to the bot that is no answer."""

import re
from enum import StrEnum


class Topic(StrEnum):
    HELP = "help"
    GREETING = "greeting"
    THANKS = "thanks"
    REMARK = "remark"
    MY_TYPE = "my_type"
    TEAM = "team"


class WalkMove(StrEnum):
    START = "start"
    START_AGAIN = "start_again"
    SKIP = "skip"
    BACK = "back"
    STOP = "stop"
    FINISH = "finish"
    TAP_INSTEAD = "tap_instead"
    CARRY_ON = "carry_on"
    """After the game has stopped for a grave answer."""


_LONGEST = 80
_GREETING = r"(hi+|hello|hey+|hiya|howdy|yo|good (morning|afternoon|evening)|morning)"
_THANKS = r"(thanks?|thank you|thx|ty|cheers)"
_PLEASANTRY = r"( (there|again|bot|bear|all|a lot|so much|very much|for that|that was \w+))*"

_TOPICS = {
    Topic.MY_TYPE: r".*\b(my (type|results?)|(what|which) (type|kind) am i)\b.*",
    Topic.TEAM: (
        r"(.*\b(can|could|how|let ?s|play|do|start|run)\b.*)?"
        r"\b(team|group|a round|colleagues|multiplayer)"
        r"|.*\b(play|do (this|it))\b.*\b(together|team|group|colleagues)\b.*"
    ),
    Topic.HELP: (
        r"(help|forget|stats|review|emoji)\b.{0,30}|.*\b(how (does|do) (this|it|you) work)\b.*"
        r"|what (is this|do you (do|mean)|can you do)|who are you"
    ),
    Topic.THANKS: rf"((ok|okay|cool|nice|great|wow|ha(ha)*|lol) )*{_THANKS}\b.{{0,30}}",
    Topic.REMARK: (
        r"((lol|lmao|ha(ha)+|wow|whoa|oh|hm+|nice|cool|great|ok|okay|spot on|so true) ?)+"
        r"|(no )?(that ?s|that is|this is) (so |all |just )?(wrong|not (right|true|me)|true|me)"
        r"|what does (that|this|it) mean|why"
    ),
    Topic.GREETING: rf"{_GREETING}\b.{{0,30}}",
}
_MOVES = {
    WalkMove.START_AGAIN: r"restart|start (again|over)",
    WalkMove.START: (
        rf"({_GREETING} )?(let ?s |i want to |can i )?"
        r"(start|play|begin|walk|continue|resume|carry on)( (the|a|my) (walk|test|game))?( please)?"
    ),
    WalkMove.SKIP: r"skip( (it|this|this one|that))?|next|pass",
    WalkMove.BACK: r"(go )?back|previous",
    WalkMove.STOP: (
        r"(i want to |can (i|we) |let ?s |please )?(stop|pause|quit|cancel)( now| please)?"
    ),
}
_NOTHING_BUT_MANNERS = (
    rf"({_GREETING}|{_THANKS}){_PLEASANTRY}|help|forget (me|everything)|what do you mean"
)
_SECOND_THOUGHT = r"(no|nope|actually|sorry|oops|wait|oh|also|i meant?|ps)\b.*|.*\bactually"


def _is(pattern: str, text: str) -> bool:
    words = " ".join(re.findall(r"\w+", text.casefold()))
    return bool(re.fullmatch(pattern, words))


def topic_of(text: str) -> Topic | None:
    """Ask only of text in which no answer was found."""
    if len(text) > _LONGEST:
        return None
    return next((topic for topic, pattern in _TOPICS.items() if _is(pattern, text)), None)


def move_in(text: str, at_the_end: bool = False) -> WalkMove | None:
    # At the end of a walk, going back is something that one might do in the story.
    if len(text) > _LONGEST or (at_the_end and _is("go back", text)):
        return None
    return next((move for move, pattern in _MOVES.items() if _is(pattern, text)), None)


def is_plainly_talk(text: str) -> bool:
    """Whether it could not be meant as an answer, even to a scene that has just been told."""
    return len(text) <= _LONGEST and _is(_NOTHING_BUT_MANNERS, text)


def is_a_second_thought(text: str) -> bool:
    return _is(_SECOND_THOUGHT, text)
