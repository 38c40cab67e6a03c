"""The settings as flags. They may come before or after the command's name."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar

import click

from bot.core import Core
from bot.settings import load_settings
from bot.wiring import Purpose, open_core
from classifier.analyzer import MODELS

FILE = click.Path(path_type=Path, readable=False)
_API_URL = "slack_api_url"
_Command = TypeVar("_Command", bound=Callable[..., Any])

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")


def _given() -> dict[str, str]:
    given: dict[str, str] = click.get_current_context().meta.setdefault(__name__, {})
    return given


def _remember(_: click.Context, option: click.Parameter, value: str | None) -> None:
    if value is not None:
        _given()[str(option.name)] = value


def _options(*flags: tuple[str, str, str]) -> Callable[[_Command], _Command]:
    def add(command: _Command) -> _Command:
        for flag, metavar, text in reversed(flags):
            option = click.option(
                flag, metavar=metavar, help=text, expose_value=False, callback=_remember
            )
            command = option(command)
        return command

    return add


def store_options(command: _Command) -> _Command:
    return _options(
        ("--db", "FILE", "The store.  [BEAR_TEST_DB]"),
        ("--questionnaire", "FILE", "Your own questionnaire.  [BEAR_TEST_QUESTIONNAIRE]"),
        ("--model", "NAME", f"One of {', '.join(MODELS)}.  [BEAR_TEST_MODEL]"),
    )(command)


def slack_options(command: _Command) -> _Command:
    return _options(
        ("--readers", "IDS", "The readers' user ids, with commas between.  [BEAR_TEST_READERS]"),
        ("--review-channel", "ID", "Where review cards go.  [BEAR_TEST_REVIEW_CHANNEL]"),
        ("--retention-days", "N", "Forget unlabelled answers then.  [BEAR_TEST_RETENTION_DAYS]"),
        ("--slack-api-url", "URL", "For GovSlack or a test server.  [SLACK_API_URL]"),
    )(command)


def setting_flags() -> dict[str, Any]:
    return {name: value for name, value in _given().items() if name != _API_URL}


def slack_api_url() -> str | None:
    return _given().get(_API_URL) or os.environ.get("SLACK_API_URL", "").strip() or None


def opened(purpose: Purpose) -> AbstractContextManager[Core]:
    return open_core(load_settings(**setting_flags()), purpose)
