"""Where features meet. A feature imports no other: it listens here, in the caller's transaction."""

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Generic, ParamSpec, TypeVar

from bot.core.game import Bot, Game
from storage.answers import Answer
from storage.submissions import Submission

if TYPE_CHECKING:
    from bot.core.jobs import Step
    from bot.core.origins import Line
    from bot.core.results import Result

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


class Hook(Generic[Arguments, Returned]):
    def __init__(self) -> None:
        self._listeners: list[Callable[Arguments, Returned]] = []

    def listen(self, listener: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
        self._listeners.append(listener)
        return listener

    def __call__(self, *given: Arguments.args, **named: Arguments.kwargs) -> Returned | None:
        """Call each listener, until one returns something."""
        for listener in self._listeners:
            if (returned := listener(*given, **named)) is not None:
                return returned
        return None


line_needs_care: Hook[[Bot, "Line"], "Step | None"] = Hook()
"""Someone has typed a line, and it may be a reply to a word of care."""
line_typed: Hook[[Bot, "Line"], "Step | None"] = Hook()
"""It is no such reply. A listener takes it by returning the step that deals with it."""

result_given: Hook[[Bot, Submission, Sequence["Result"]], None] = Hook()
"""With the answers that are new, or have been added to."""
walk_wanted: Hook[[Game, str], None] = Hook()
"""This person is to begin a walk in this game, or go on with theirs."""
grave_answer_given: Hook[[Bot, Submission], None] = Hook()
withheld_scenes_settled: Hook[[Bot, Submission, Collection[str | None]], None] = Hook()
"""Their writer has said whether they are real, or has answered them again."""

votes_changed: Hook[[Game, Answer], None] = Hook()
vote_cast: Hook[[Bot, Submission, str, "Result | None"], None] = Hook()
"""With the voter, and with the answer as it now reads if their vote has corrected it."""
settled_by_writer: Hook[[Bot, int, str], None] = Hook()
"""The answer and facet that its writer has left no doubt about."""

submission_changed: Hook[[Bot, int], None] = Hook()
words_withdrawn: Hook[[Bot, int], None] = Hook()
"""Some of this submission's words must leave every channel."""
submission_erased: Hook[[Bot, Submission], None] = Hook()
person_forgotten: Hook[[Bot, str], None] = Hook()
