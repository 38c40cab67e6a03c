"""Cuts text in any language into sentences, and bounds how many are encoded."""

import math
import re

MOST_TEXTS = 64
"""For one message. Each costs some tens of milliseconds."""

# Chinese and Japanese leave no space after a sentence. A number with a full stop is a list's.
SENTENCE = re.compile(r"\S.*?(?:[。！？]+[」』”）]?|(?<!\d)[.!?…]+[\"”»)]?(?=\s)|$)", re.MULTILINE)


def sentences_in(text: str) -> list[str]:
    return SENTENCE.findall(text)


def at_most(texts: list[str]) -> list[str]:
    """If there are too many, neighbours are joined."""
    size = max(math.ceil(len(texts) / MOST_TEXTS), 1)
    return [" ".join(texts[start : start + size]) for start in range(0, len(texts), size)]
