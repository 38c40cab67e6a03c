"""One line for each event, with no answer text and no token."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from bot.core.jobs import describe

_SECRET = re.compile(r"\bx(?:ox[a-z]|app)-[\w-]+|\bwss?://\S+")


class _OneLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        # The libraries put an error's own message, which may quote an answer, in theirs.
        text = describe(error) if isinstance(error, Exception) else record.getMessage()
        line = _SECRET.sub("[hidden]", " ".join(text.split()))
        return f"{self.formatTime(record)} {record.levelname} {line}"


def log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_OneLine())
    logging.basicConfig(level=logging.ERROR, handlers=[handler])
    for name in ("bear_test", "waitress"):
        logging.getLogger(name).setLevel(logging.INFO)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)


@contextmanager
def progress_on_stderr() -> Iterator[None]:
    """For commands that keep no log, since any of them may have to rebuild the counts."""
    progress, handler = logging.getLogger("bear_test.progress"), logging.StreamHandler()
    progress.setLevel(logging.INFO)
    progress.addHandler(handler)
    try:
        yield
    finally:
        progress.removeHandler(handler)
