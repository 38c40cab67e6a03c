"""The word or phrase that a reader may teach as a cue."""

from classifier.errors import BearTestError
from classifier.words import clauses

MAX_CUE_CHARACTERS = 60


def cue_phrase(text: str) -> str:
    """A telling word or phrase, as it is stored."""
    if len(text) > MAX_CUE_CHARACTERS or len(clauses(text)) != 1:
        raise BearTestError(
            f"A cue is one word or short phrase, of up to {MAX_CUE_CHARACTERS} characters, "
            "with no commas or full stops in it."
        )
    return " ".join(text.casefold().split())
