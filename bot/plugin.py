"""The one call that attaches the bot to a Bolt app. This module is the public Python API."""

from collections.abc import Iterable
from pathlib import Path

from slack_bolt import App

from bot.service import Service
from bot.settings import load_settings

__all__ = ["attach"]


def attach(
    app: App,
    *,
    db: str | Path | None = None,
    questionnaire: str | Path | None = None,
    games: str | Iterable[str | Path] | None = None,
    model: str | None = None,
    meaning: bool | str | Path | None = None,
    readers: str | Iterable[str] | None = None,
    review_channel: str | None = None,
    retention_days: str | float | None = None,
    support_message: str | None = None,
) -> Service:
    """Start the bot on this app, and return a handle whose `stop()` ends it.

    A setting that is not given is read from its BEAR_TEST_ environment variable.
    """
    settings = load_settings(
        db=db,
        questionnaire=questionnaire,
        games=games,
        model=model,
        meaning=meaning,
        readers=readers,
        review_channel=review_channel,
        retention_days=retention_days,
        support_message=support_message,
    )
    return Service(app, settings)
