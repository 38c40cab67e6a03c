"""Turns a file's bytes into text."""

import re
from pathlib import Path
from typing import IO

from classifier.errors import BearTestError

MAX_FILE_BYTES = 100_000_000
_BUILT_IN_DATA = Path(__file__).with_name("data")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# The second form is how the mark reads in a file that is taken for Windows-1252.
_BYTE_ORDER_MARKS = re.compile("^(?:\ufeff|ï»¿)+")
# What an apostrophe becomes when Mac Roman is taken for Windows-1252, or the other way round.
_MISREAD_APOSTROPHE = re.compile(r"[a-zI]Õ[a-z]|nít\b")
_CODE_FENCE = re.compile(r"```\w*(\n.*\n)```\s*", re.DOTALL)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
# ftfy goes over a text until nothing changes, so a long run such as ÂÂÂ…© costs it minutes.
_TOO_SLOW_TO_MEND = re.compile(r"[^\x00-\x7f]{50}")
_LONGEST_MENDED = 100_000
_DOCUMENTS = {
    b"{\\rtf": "rich text (RTF)",
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office document",
}


def decode(data: bytes, name: str) -> str:
    """The text of a submission, mended unless it is far too long to be one."""
    text, _ = text_and_encoding(data, name)
    return mend(text) if len(text) <= _LONGEST_MENDED else text


def text_and_encoding(data: bytes, name: str) -> tuple[str, str]:
    """The text unmended, for a format that must be parsed first."""
    # Imported on use, to keep every command's start quick.
    import ftfy

    for signature, kind in _DOCUMENTS.items():
        if data.startswith(signature):
            raise BearTestError(f"{name} is {kind}, not text. Save it as plain text and try again.")
    try:
        text, encoding = ftfy.guess_bytes(data)
    except UnicodeDecodeError:
        raise BearTestError(f"{name} is cut short or damaged. Save it again, as UTF-8.") from None
    if "\0" in text:
        raise BearTestError(
            f"{name} holds NUL bytes, so it is not text, or is UTF-16 with no byte-order mark. "
            "Save it as UTF-8 and try again."
        )
    if not encoding.startswith("utf") and _MISREAD_APOSTROPHE.search(text):
        raise BearTestError(
            f"{name} is not UTF-8, and I can't tell Mac Roman from Windows-1252 in it. "
            "Save it as UTF-8 and try again."
        )
    text = _BYTE_ORDER_MARKS.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    # A file that was copied from a chat or a web page may have kept its ``` lines.
    fenced = _CODE_FENCE.fullmatch(text)
    return fenced[1] if fenced else text, encoding


def mend(text: str) -> str:
    """Turns "donâ€™t" and "don&#039;t" back into what was typed, and leaves clean text alone."""
    if "&" in text:
        from ftfy.fixes import unescape_html

        # Forms escape once or twice. `fix_text` would go on for as long as "&amp;amp;…" does.
        text = unescape_html(unescape_html(text))
    return _mend_encoding(_COLOUR_CODE.sub("", text))


def _mend_encoding(text: str) -> str:
    if text.isascii() or _TOO_SLOW_TO_MEND.search(text):
        return text
    import ftfy

    # What is switched off would restyle text that nothing has garbled.
    return ftfy.fix_text(
        text,
        unescape_html=False,
        uncurl_quotes=False,
        fix_latin_ligatures=False,
        fix_character_width=False,
        fix_line_breaks=False,
        remove_terminal_escapes=False,
        remove_control_chars=False,
        normalization=None,
    )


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
    """The text of a questionnaire, or of a file that it names."""
    if path.is_relative_to(_BUILT_IN_DATA) and path.is_file():
        return path.read_text(encoding="utf-8")
    text, _ = text_and_encoding(read_bytes(path), str(path))
    # Entities stay, since turning &quot; into a quotation mark would end a string in TOML or JSON.
    text = _mend_encoding(text)
    # Copying from a web page leaves no-break spaces, which TOML and JSON refuse between values.
    return text.replace("\xa0", " ")
