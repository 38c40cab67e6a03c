"""Settings: an argument or flag if there is one, or else the environment."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from classifier.analyzer import DEFAULT_MODEL, MODELS
from classifier.errors import BearTestError, suggestion

SLACK_ID = re.compile(r"[A-Z][A-Z0-9_]+")


@dataclass(frozen=True)
class Settings:
    db: Path
    questionnaire: Path | None
    model: str
    readers: frozenset[str]
    review_channel: str | None
    retention_days: float | None


def load_settings(
    *,
    db: str | Path | None = None,
    questionnaire: str | Path | None = None,
    model: str | None = None,
    readers: str | Iterable[str] | None = None,
    review_channel: str | None = None,
    retention_days: str | float | None = None,
) -> Settings:
    if readers is not None and not isinstance(readers, str):
        readers = ",".join(readers)
    model = _setting("MODEL", model) or DEFAULT_MODEL
    if model not in MODELS:
        raise BearTestError(f"There is no model '{model}'. {suggestion(model, MODELS)}")
    return Settings(
        db=_path("DB", db) or _default_store(),
        questionnaire=_path("QUESTIONNAIRE", questionnaire),
        model=model,
        readers=frozenset(_ids("READERS", readers, "U0123ABCD")),
        review_channel=next(iter(_ids("REVIEW_CHANNEL", review_channel, "C0123ABCD")), None),
        retention_days=_days("RETENTION_DAYS", retention_days),
    )


def _setting(name: str, given: object) -> str:
    return (os.environ.get(f"BEAR_TEST_{name}", "") if given is None else str(given)).strip()


def _path(name: str, given: object) -> Path | None:
    return Path(value).expanduser() if (value := _setting(name, given)) else None


def _default_store() -> Path:
    from platformdirs import user_data_path

    return user_data_path("bear-test") / "bear-test.db"


def _ids(name: str, given: object, example: str) -> list[str]:
    ids = _setting(name, given).replace(",", " ").split()
    for id in ids:
        if not SLACK_ID.fullmatch(id):
            raise BearTestError(f"BEAR_TEST_{name} takes Slack ids such as {example}, not '{id}'.")
    return ids


def _days(name: str, given: object) -> float | None:
    if not (value := _setting(name, given)):
        return None
    if not re.fullmatch(r"\d*\.?\d+", value) or not float(value):
        raise BearTestError(f"BEAR_TEST_{name} takes a number of days above 0, not '{value}'.")
    return float(value)
