"""The settings as flags. They may come before or after the command's name."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import click

from bot.app import Purpose, open_game
from bot.core.game import Game
from bot.settings import Settings, load_settings, variable_of
from classifier.errors import BearTestError

FILE = click.Path(path_type=Path, readable=False)
_API_URL, _GAME = "slack_api_url", "game"
_Command = TypeVar("_Command", bound=Callable[..., Any])

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")


def _given() -> dict[str, str]:
    given: dict[str, str] = click.get_current_context().meta.setdefault(__name__, {})
    return given


def _remember(_: click.Context, option: click.Parameter, value: str | None) -> None:
    if value is not None:
        _given()[str(option.name)] = value


def _with_flag(command: _Command, name: str, metavar: str, help: str) -> _Command:
    flag = f"--{name.replace('_', '-')}"
    option = click.option(flag, metavar=metavar, help=help, expose_value=False, callback=_remember)
    return option(command)


def _with_settings(command: _Command, for_slack: bool) -> _Command:
    for setting in reversed(fields(Settings)):
        if setting.metadata["slack"] == for_slack:
            help = f"{setting.metadata['help']}  [{variable_of(setting.name)}]"
            command = _with_flag(command, setting.name, setting.metadata["metavar"], help)
    return command


def store_options(command: _Command) -> _Command:
    return _with_settings(command, for_slack=False)


def game_option(command: _Command) -> _Command:
    return _with_flag(command, _GAME, "ID", "Which game on offer, such as cube.")


def slack_options(command: _Command) -> _Command:
    command = _with_flag(
        command, _API_URL, "URL", "For GovSlack or a test server.  [SLACK_API_URL]"
    )
    return _with_settings(command, for_slack=True)


def setting_flags() -> dict[str, Any]:
    return {name: value for name, value in _given().items() if name not in (_API_URL, _GAME)}


def chosen_game() -> str | None:
    return _given().get(_GAME)


def slack_api_url() -> str | None:
    return _given().get(_API_URL) or os.environ.get("SLACK_API_URL", "").strip() or None


def opened(purpose: Purpose, **overrides: object) -> AbstractContextManager[Game]:
    return open_game(load_settings(**setting_flags() | overrides), purpose, name=chosen_game())


def require_store() -> None:
    """A mistyped path must not pass for a store with nothing in it."""
    if not (db := load_settings(**setting_flags()).db).exists():
        raise BearTestError(f"There is no store at {db}. Name it with --db or BEAR_TEST_DB.")
