"""Slack's emoji names."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec

CONFIRM_EMOJI = "white_check_mark"
UNSTATED_EMOJI = "heavy_minus_sign"

# Slack takes up a version of Unicode's emoji a year or more late, and old devices later still.
_NEWEST_SAFE_VERSION = 13.1

# Unicode gives a gender by joining a sign to the neutral emoji, or by starting with a man or a
# woman where the neutral one starts with a person.
_GENDER_SIGN = re.compile("-200D-264[02]")
_MAN_OR_WOMAN = re.compile("^1F46[89]-200D")
_PERSON = "1F9D1-200D"


class _Emoji(msgspec.Struct):
    short_name: str
    short_names: list[str]
    unified: str
    """Its code points, in hexadecimal and with dashes between."""
    added_in: str

    @property
    def glyph(self) -> str:
        return "".join(chr(int(point, 16)) for point in self.unified.split("-"))


def plain_name(name: str) -> str:
    """What an emoji means, whatever its alias, gender or skin tone. Custom names pass through."""
    primary = primary_name(name)
    return _neutral_names().get(primary, primary)


def primary_name(name: str) -> str:
    """An emoji's own name, whatever its alias or skin tone. It keeps its gender."""
    bare = name.strip(":").partition("::")[0]
    known = _look_up(bare)
    return known.short_name if known else bare


def with_primary_name(reaction: str) -> str:
    """One name for each reaction that Slack holds apart: only aliases merge."""
    name, separator, skin_tone = reaction.partition("::")
    return primary_name(name) + separator + skin_tone


def glyph(name: str) -> str:
    """The character itself, for a terminal. A custom emoji has none and keeps its name."""
    known = _look_up(name)
    return known.glyph if known else f":{name}:"


def is_custom(name: str) -> bool:
    return _look_up(name) is None


def is_recent(name: str) -> bool:
    known = _look_up(name)
    return known is not None and float(known.added_in) > _NEWEST_SAFE_VERSION


@cache
def names_by_glyph() -> dict[str, str]:
    return {emoji.glyph.rstrip("\ufe0f"): emoji.short_name for emoji in _every_emoji()}


def _look_up(name: str) -> _Emoji | None:
    return _by_name().get(name.replace("-", "_"))


@cache
def _by_name() -> dict[str, _Emoji]:
    """An emoji's own name wins over another's alias."""
    aliases = {name: emoji for emoji in _every_emoji() for name in emoji.short_names}
    named = aliases | {emoji.short_name: emoji for emoji in _every_emoji()}
    return {name.replace("-", "_"): emoji for name, emoji in named.items()}


@cache
def _every_emoji() -> list[_Emoji]:
    """From the table of emoji-data-python. Importing that package takes several times as long."""
    package = find_spec("emoji_data_python")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("emoji-data-python is not installed.")
    table = Path(package.origin).with_name("data") / "emoji.json"
    return msgspec.json.decode(table.read_bytes(), type=list[_Emoji])


@cache
def _neutral_names() -> dict[str, str]:
    """Such as "swimmer" for "woman-swimming"."""
    # FE0F only asks for colour, and comes and goes between an emoji's forms.
    names = {emoji.unified.replace("-FE0F", ""): emoji.short_name for emoji in _every_emoji()}
    neutral_names = {}
    for code_points, name in names.items():
        if "200D" in code_points:
            neutral = _MAN_OR_WOMAN.sub(_PERSON, _GENDER_SIGN.sub("", code_points))
            neutral_names[name] = names.get(neutral, name)
    return neutral_names
