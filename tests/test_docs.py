"""Keeps the manual true."""

import re

import click
import pytest

from bot.app import load_features
from bot.cli import main
from bot.slack.handlers import on_subcommand
from bot.slack.setup.manifest import SCOPES
from tests.answers import WHOLE_WALK
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)
REFERENCE = (ROOT / "docs" / "command-line.md").read_text()
FLAG = re.compile(r"(?<![\w-])--?[a-z][a-z-]*")


def commands_in(group, prefix=""):
    """By their whole names, such as "cues list"."""
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands_in(command, f"{prefix}{name} ")
        else:
            yield f"{prefix}{name}", command


COMMANDS = dict(commands_in(main))


def options_of(command):
    return [option for option in command.params if isinstance(option, click.Option)]


def flags_of(command):
    return {flag for option in options_of(command) for flag in option.opts}


def command_called(call):
    return next((name for name in COMMANDS if f"{call} ".startswith(f"{name} ")), None)


def documented_flags():
    """By command: those in its own row, and those in the shared rows that name it."""
    flags = {}
    for call in re.findall(r"(?m)^\| `bear-test ([^`]+)`", REFERENCE):
        assert command_called(call), f"There is no command for `bear-test {call}`."
        flags[command_called(call)] = set(FLAG.findall(call))
    for shared, commands in re.findall(r"(?m)^\| (`--.*?) \| (.*?) \|", REFERENCE):
        names = set(re.findall(r"`(.+?)`", commands))
        assert names <= flags.keys()
        for name in flags.keys() - names if commands.startswith("All but") else names:
            flags[name].update(FLAG.findall(shared))
    return flags


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_help_and_just_the_flags_that_the_manual_gives_it(name):
    command = COMMANDS[name]

    assert command.help
    assert [option.name for option in options_of(command) if not option.help] == []
    assert documented_flags().get(name) == flags_of(command)


def test_the_flags_that_may_come_before_a_command_are_in_the_manual():
    settings = (ROOT / "docs" / "slack-setup.md").read_text()
    documented = re.findall(r"(?m)^\| `[A-Z_]+` \| `(--[a-z-]+)`", settings)

    assert {*documented, "--game", "--version"} == flags_of(main)
    assert "`bear-test --version`" in REFERENCE


# The changelog may speak of flags that have gone.
@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.name != "CHANGELOG.md"], ids=lambda page: page.name
)
def test_a_flag_that_a_page_mentions_exists_and_on_the_command_that_it_is_shown_with(page):
    text = page.read_text()
    anywhere = flags_of(main).union(["--help"], *map(flags_of, COMMANDS.values()))
    wrong = [flag for flag in re.findall(r"`(--[a-z-]+)", text) if flag not in anywhere]
    for call in re.findall(r"(?:`(?:bear-test )?|bear-test )([a-z][^`\n#]*)", text):
        if name := command_called(call):
            known = {"--help", *flags_of(COMMANDS[name])}
            wrong += [f"{name} {flag}" for flag in FLAG.findall(call) if flag not in known]

    assert wrong == []


def test_each_slash_command_and_scope_is_in_the_manual():
    load_features("slack")
    names = [*(f"/bear {name}".strip() for name in on_subcommand if "*" not in name), *SCOPES]

    assert [name for name in names if f"`{name}`" not in MANUAL] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())

    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_manuals_exchange_is_real(cli):
    exchange = re.search(r'\$ echo "(.*)" \| bear-test analyze --why\n((?s:.*?))```', MANUAL)

    assert cli("analyze", "--why", input=exchange[1]).stdout.split() == exchange[2].split()


def test_the_readmes_type_is_real(cli):
    readme = (ROOT / "README.md").read_text()
    quoted = " ".join(re.findall(r"(?m)^> (.*)", readme)).replace("**", "")

    assert cli("portrait", input=WHOLE_WALK).stdout.replace("\n", " ").startswith(quoted)


def test_the_link_that_makes_the_app_is_real_and_stands_once(cli):
    assert (
        MANUAL.count("manifest_json=")
        == MANUAL.count(cli("manifest", "--link").stdout.strip())
        == 1
    )
