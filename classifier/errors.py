"""The error that people are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class BearTestError(Exception):
    """Something that the user can mend. The message names the cause and what to do."""


def suggestion(wrong: str, valid: Iterable[str]) -> str:
    """Name the nearest valid name, or all of them when none is near."""
    names = list(valid)
    if nearest := get_close_matches(wrong[:80].casefold(), names, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Use one of: {', '.join(names)}."
