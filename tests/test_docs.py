"""Keeps the manual true."""

import re

import pytest

from bot.app import load_features
from bot.cli import main
from bot.slack.handlers import on_subcommand
from bot.slack.setup.manifest import SCOPES
from tests.answers import WHOLE_WALK
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)


@pytest.mark.parametrize("name", main.commands)
def test_each_command_and_flag_has_help_and_is_in_the_manual(name):
    command = main.commands[name]
    options = [option for option in command.params if option.param_type_name == "option"]

    assert command.help
    assert f"bear-test {name}" in MANUAL
    assert [o.name for o in options if not o.help or max(o.opts, key=len) not in MANUAL] == []


def test_each_slash_command_and_scope_is_in_the_manual():
    load_features("slack")
    names = [*(f"/bear {name}".strip() for name in on_subcommand if "*" not in name), *SCOPES]

    assert [name for name in names if f"`{name}`" not in MANUAL] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())

    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readmes_exchange_is_real(cli):
    exchange = re.search(r'\$ echo "(.*)" \| bear-test analyze --why\n((?s:.*?))```', MANUAL)

    assert cli("analyze", "--why", input=exchange[1]).stdout.split() == exchange[2].split()


def test_the_readmes_type_and_link_are_real(cli):
    readme = (ROOT / "README.md").read_text()
    quoted = " ".join(re.findall(r"(?m)^> (.*)", readme)).replace("**", "")

    assert cli("portrait", input=WHOLE_WALK).stdout.replace("\n", " ").startswith(quoted)
    assert f"[new-app]: {cli('manifest', '--link').stdout}" in readme
