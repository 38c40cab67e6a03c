"""Work that outlives the process: commands in, notices out, and what runs them."""

import traceback
from collections.abc import Callable
from pathlib import Path

from classifier.errors import BearTestError

Step = Callable[[], object]
"""What a job changes in the store. It is committed together with the job's end."""


def nothing() -> None:
    """The step of a job that changes nothing."""


class Later(Exception):
    """The job may succeed another time. Without `seconds`, it waits longer each time."""

    def __init__(self, cause: str, seconds: float | None = None) -> None:
        super().__init__(cause)
        self.seconds = seconds


def describe(error: Exception) -> str:
    """An unexpected error's message may quote an answer, so only its kind and place are given."""
    if isinstance(error, BearTestError | Later):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
