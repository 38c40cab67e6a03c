"""Turns a file's bytes into text."""

import re
from pathlib import Path
from typing import IO

from classifier.errors import BearTestError

MAX_FILE_BYTES = 100_000_000
_BUILT_IN_DATA = Path(__file__).with_name("data")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# An unrestricted guess garbles short files.
_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp1252 mac-roman"
# Text that was pasted from a terminal holds control codes, which chardet takes for binary data.
_CONTROLS_AS_SPACES = bytes.maketrans(bytes([*range(1, 9), *range(14, 32)]), b" " * 26)
# chardet cannot be told the language, and in a short file it may take an apostrophe for an í.
_ENGLISH = b" the thing with "
_DOCUMENTS = {
    b"{\\rtf": "rich text (RTF)",
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office document",
}


def decode(data: bytes, name: str) -> str:
    # Imported on use: it is slow to load.
    import chardet

    for signature, kind in _DOCUMENTS.items():
        if data.startswith(signature):
            raise BearTestError(f"{name} is {kind}, not text. Save it as plain text and try again.")
    encoding = chardet.detect(
        data.translate(_CONTROLS_AS_SPACES) + _ENGLISH,
        include_encodings=_ENCODINGS.split(),
        max_bytes=MAX_FILE_BYTES,
        no_match_encoding=None,
    )["encoding"]
    if encoding is None or "\0" in (text := data.decode(encoding, errors="replace")):
        raise BearTestError(
            f"{name} is not text in UTF-8, UTF-16, Windows-1252 or Mac Roman. "
            "Save it as UTF-8 and try again."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def tidy(text: str) -> str:
    """An answer as it is stored, whichever way it came in."""
    return _UNSTORABLE.sub("", "\n".join(text.splitlines())).replace("\xa0", " ").strip()


def read_within_limit(file: IO[bytes], name: str) -> bytes:
    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise BearTestError(
            f"{name} is over the limit of {MAX_FILE_BYTES // 10**6} MB. Split it up."
        )
    return data


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return read_within_limit(file, str(path))
    except OSError as error:
        raise BearTestError(f"Cannot read {path}: {error.strerror}.") from None


def read_text(path: Path) -> str:
    if path.is_relative_to(_BUILT_IN_DATA) and path.is_file():
        return path.read_text(encoding="utf-8")
    return decode(read_bytes(path), str(path))
