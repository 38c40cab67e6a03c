import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml
from click.testing import CliRunner

from bot.cli import main
from bot.slack.setup import checks
from bot.slack.setup.manifest import manifest, new_app_link
from classifier.errors import BearTestError
from storage import store_file
from tests.conftest import ROOT, SUPPORT


def header(text):
    return {"type": "header", "text": {"type": "plain_text", "text": text}}


SOUND = {
    "reply": {"text": "A walk", "blocks": [header("Forest")]},
    "home": {"type": "home", "blocks": [header("Your results")]},
}


@pytest.fixture
def api_url(slack, monkeypatch):
    for name, value in slack.environment.items():
        monkeypatch.setenv(name, value)
    return slack.environment["SLACK_API_URL"]


@pytest.fixture
def check(api_url):
    """With a small questionnaire and a new store, which are quick to check."""

    def run(questionnaire=SUPPORT, *, exits):
        result = CliRunner().invoke(main, ["check", "--questionnaire", str(questionnaire)])
        assert result.exit_code == exits, result.output
        return result.stdout

    return run


def test_a_missing_optional_scope_is_only_remarked_on(slack, api_url):
    slack.api.scopes.remove("files:write")
    assert "goes without files:write (pictures)" in checks.scopes(api_url)

    slack.api.scopes.remove("users:read")
    with pytest.raises(BearTestError, match=r"lacks files:write .*, users:read"):
        checks.scopes(api_url)


def test_check_opens_the_websocket(slack, check):
    assert "the WebSocket opens" in check(exits=0)

    slack.wire.blocks_sockets = True
    assert "the WebSocket was refused" in check(exits=1)


def test_check_names_the_emoji_that_slack_may_lack(check, tmp_path):
    text = SUPPORT.read_text()
    first, second, *_ = re.findall(r'emoji = "(.*?)"', text)
    own = tmp_path / "own.toml"
    own.write_text(text.replace(f'"{first}"', '"our_logo"').replace(f'"{second}"', '"moose"'))

    found = check(own, exits=0)
    assert "the custom emoji :our_logo:. Slack may lack the recent emoji :moose:," in found
    assert " emoji :" not in check(exits=0)


def test_an_sqlite_older_than_the_store_needs_is_named():
    store_file.require_sqlite((3, 35, 0))
    with pytest.raises(BearTestError, match=r"has SQLite 3\.34\.1, and the store needs 3\.35"):
        store_file.require_sqlite((3, 34, 1))


def test_a_disk_without_room_is_named_even_before_the_stores_folder_exists(tmp_path):
    db = tmp_path / "new" / "store.db"
    store_file.require_room(db)
    with pytest.raises(BearTestError, match="is full"):
        store_file.require_room(db, megabytes=10**12)


def test_views_that_slack_accepts_pass_and_nothing_is_posted(slack, api_url):
    assert checks.views(api_url, SOUND) == "Slack accepts all 2"
    assert slack.posts() == []


def test_each_refused_view_is_named_with_slacks_reason(api_url):
    card = {"text": "A card", "blocks": [header("Forest"), header("x" * 151)]}
    form = {"type": "modal", "blocks": [{"type": "data_table"}]}

    with pytest.raises(BearTestError) as fault:
        checks.views(api_url, {"card": card, **SOUND, "form": form})
    assert "refuses 2 of 4" in str(fault.value)
    assert "card: invalid_message (text must number 1 to 150 at /blocks/1)" in str(fault.value)
    assert "form: invalid_view (no data_table block in a modal at /blocks/0)" in str(fault.value)


def test_views_are_said_to_be_unchecked_where_slack_cannot_check_them(slack, api_url):
    slack.fail("blocks.validate", 503)
    assert checks.views(api_url, SOUND).startswith("not all checked")

    slack.api.validates_blocks = False
    assert checks.views(api_url, SOUND).startswith("not checked")


@pytest.mark.parametrize("url", [None, "https://bear.example.com/a&b/slack/events"])
def test_the_link_carries_the_whole_manifest(url):
    query = parse_qs(urlsplit(new_app_link(url)).query)

    assert query["new_app"] == ["1"]
    assert json.loads(query["manifest_json"][0]) == yaml.safe_load(manifest(url))


def test_the_manuals_link_is_current():
    assert f"[new-app]: {new_app_link()}\n" in (ROOT / "docs" / "slack-setup.md").read_text()
