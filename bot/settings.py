"""Settings: an argument or flag if there is one, or else the environment."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from classifier.errors import BearTestError, suggestion
from classifier.reading.scene_reader import DEFAULT_MODEL, MODELS

SLACK_ID = re.compile(r"[A-Z][A-Z0-9_]+")
_LONGEST_MESSAGE = 2500


def _store(text: str) -> Path:
    # Imported on use, to keep every command's start quick.
    from platformdirs import user_data_path

    return _file(text) or user_data_path("bear-test") / "bear-test.db"


def _file(text: str) -> Path | None:
    return Path(text).expanduser() if text else None


def _files(text: str) -> tuple[Path, ...]:
    names = [name.strip() for name in text.split(",")]
    return tuple(Path(name).expanduser() for name in names if name)


def _model(text: str) -> str:
    if text and text not in MODELS:
        raise BearTestError(f"There is no model '{text}'. {suggestion(text, MODELS)}")
    return text or DEFAULT_MODEL


def _meaning(text: str) -> bool | Path:
    """True for the model from Hugging Face, or else the folder that holds it."""
    if text.lower() in ("on", "true", "yes", "1"):
        return True
    return text.lower() not in ("", "off", "false", "no", "0") and Path(text).expanduser()


def _ids(text: str, example: str) -> list[str]:
    ids = text.replace(",", " ").split()
    for id in ids:
        if not SLACK_ID.fullmatch(id):
            raise ValueError(f"takes Slack ids such as {example}, not '{id}'")
    return ids


def _users(text: str) -> frozenset[str]:
    return frozenset(_ids(text, "U0123ABCD"))


def _channel(text: str) -> str | None:
    return next(iter(_ids(text, "C0123ABCD")), None)


def _days(text: str) -> float | None:
    if not text:
        return None
    if not re.fullmatch(r"\d*\.?\d+", text) or not float(text):
        raise ValueError(f"takes a number of days above 0, not '{text}'")
    return float(text)


def _message(text: str) -> str:
    if len(text) > _LONGEST_MESSAGE:
        raise ValueError(f"takes up to {_LONGEST_MESSAGE:,} characters")
    return text


def _setting(parse: Callable[[str], object], metavar: str, help: str, slack: bool = False) -> Any:
    return field(metadata={"parse": parse, "metavar": metavar, "help": help, "slack": slack})


@dataclass(frozen=True)
class Settings:
    """Each field is also a flag, an environment variable and an argument of `attach`."""

    db: Path = _setting(_store, "FILE", "The store.")
    questionnaire: Path | None = _setting(_file, "FILE", "A game in place of the Bear Test.")
    games: tuple[Path, ...] = _setting(
        _files, "LIST", "The games on offer, as ids or files, with commas between."
    )
    model: str = _setting(_model, "NAME", f"One of {', '.join(MODELS)}.")
    meaning: bool | Path = _setting(
        _meaning, "on|FOLDER", "Also read by meaning, and in other languages."
    )
    support_message: str = _setting(_message, "TEXT", "What to say after a grave answer.")
    readers: frozenset[str] = _setting(
        _users, "IDS", "The readers' user ids, with commas between.", slack=True
    )
    review_channel: str | None = _setting(_channel, "ID", "Where review cards go.", slack=True)
    retention_days: float | None = _setting(
        _days, "N", "Forget unlabelled answers then.", slack=True
    )


def variable_of(name: str) -> str:
    return f"BEAR_TEST_{name.upper()}"


def load_settings(**given: object) -> Settings:
    values = {}
    for setting in fields(Settings):
        variable, value = variable_of(setting.name), given.get(setting.name)
        text = os.environ.get(variable, "") if value is None else _as_text(value)
        try:
            values[setting.name] = setting.metadata["parse"](text.strip())
        except ValueError as error:
            raise BearTestError(f"{variable} {error}.") from None
    return Settings(**values)


def _as_text(value: object) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(str, value))
    return str(value)
