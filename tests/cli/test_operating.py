import shutil
import sqlite3
from contextlib import closing

import pytest
import yaml

from bot.app import load_features
from bot.slack.handlers import on_event
from bot.slack.names import SHORTCUT
from classifier.games.loading import BUILT_IN
from tests.answers import DARK_FOREST
from tests.conftest import ROOT, SUPPORT
from tests.fake_slack.ids import MIRA, RANDOM, READER, REVIEW
from tests.fake_slack.web_api import MANIFEST


@pytest.fixture
def check(cli, db, slack, monkeypatch):
    db.chmod(0o600)
    for name, value in slack.environment.items():
        monkeypatch.setenv(name, value)
    return lambda *flags, exits=1: cli("check", *flags, exits=exits).stdout


def test_check_passes_a_sound_set_up(check):
    lines = check("--readers", READER, "--review-channel", REVIEW, exits=0).splitlines()

    assert [line[:2] for line in lines] == ["ok"] * 11


def test_check_says_how_to_mend_each_thing(check, slack, db, monkeypatch):
    assert "/invite" in check("--readers", READER, "--review-channel", RANDOM)
    assert "No member of this workspace has the id U0NOBODY" in check("--readers", "U0NOBODY")
    assert "Cannot read gone.toml" in check("--questionnaire", "gone.toml")
    slack.api.scopes.remove("files:read")
    assert "lacks files:read" in check()
    db.chmod(0o644)
    assert "chmod 600" in check()
    monkeypatch.setenv("SLACK_BOT_TOKEN", "xoxb-wrong")
    assert "SLACK_BOT_TOKEN was refused" in check()


def test_check_finds_counts_that_have_drifted_and_rebuild_mends_them(check, cli, db):
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute("DELETE FROM counts WHERE feature = 'wdark'")

    assert "bear-test rebuild" in check()
    cli("rebuild")
    assert "equal a rebuild" in check(exits=0)


def test_a_backup_of_a_running_bot_restores(bot, slack, cli, db, tmp_path):
    slack.say(MIRA, DARK_FOREST)
    slack.react(MIRA, bot.reply(), "sunny")
    bot.settle()
    cli("backup", backup := tmp_path / "backup.db")
    assert "exists already" in cli("backup", backup, exits=1).stderr
    bot.stop()
    db.unlink()

    shutil.copy(backup, db)
    bot.start()
    assert bot.labels() == [{"light": "bright"}]
    slack.unreact(MIRA, bot.reply(), "sunny")
    assert bot.labels() == []
    assert backup.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("command", [["backup", "x.db"], ["forget", MIRA], ["failed"]])
def test_a_mistyped_store_is_not_taken_for_an_empty_one(cli, tmp_path, command):
    assert "no store at" in cli(*command, "--db", tmp_path / "typo.db", exits=1).stderr


def test_a_command_with_other_settings_cannot_change_a_running_bots_counts(bot, cli):
    assert "Give both the same" in cli("rebuild", "--questionnaire", SUPPORT, exits=1).stderr
    assert "billing" in cli("analyze", "--questionnaire", SUPPORT, input="a refund").stdout
    assert bot.counts_equal_a_rebuild()


def test_the_manifest_is_in_step_with_the_code(cli):
    load_features("slack")
    assert cli("manifest").stdout == (ROOT / "manifest.yml").read_text()
    subscribed = MANIFEST["settings"]["event_subscriptions"]["bot_events"]
    assert {event.partition(".")[0] for event in subscribed} == set(on_event) - {SHORTCUT}
    assert len(MANIFEST["features"]["shortcuts"][0]["name"]) <= 24


def test_the_http_manifest_names_the_url_everywhere(cli):
    text = cli("manifest", "--url", "https://bear.example.com/").stdout

    assert text.count("url: https://bear.example.com/slack/events\n") == 3
    assert yaml.safe_load(text)["settings"]["socket_mode_enabled"] is False
    assert "https://" in cli("manifest", "--url", "bear.example.com", exits=1).stderr


def test_the_built_in_questionnaire_is_written_out_but_never_over_a_file(cli, tmp_path):
    cli("questionnaire", own := tmp_path / "own.toml")

    assert own.read_bytes() == BUILT_IN.read_bytes()
    assert "exists already" in cli("questionnaire", own, exits=1).stderr


def test_stats_on_a_new_store_says_that_it_is_too_early(cli):
    assert "Too early to say" in cli("stats").stdout
