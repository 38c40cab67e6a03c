"""Turns a file's bytes into text."""

import re
from pathlib import Path

from charset_normalizer import from_bytes

from classifier.errors import BearTestError

MAX_FILE_BYTES = 100_000_000
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# An unrestricted guess garbles short files.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def decode(data: bytes, name: str) -> str:
    match = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise BearTestError(
            f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 and try again."
        )
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


def tidy(text: str) -> str:
    """An answer as it is stored, whichever way it came in."""
    return _UNSTORABLE.sub("", "\n".join(text.splitlines())).replace("\xa0", " ").strip()


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BearTestError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise BearTestError(
            f"{path} is over the limit of {MAX_FILE_BYTES // 10**6} MB. Split it up."
        )
    return data


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))
