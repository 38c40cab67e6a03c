import os
from pathlib import Path

from bot.core.notices import Notice
from bot.slack.handlers import draws, on_form


def run_check(cli, slack, monkeypatch, exits):
    """On a new store, whose counts are not there to be checked."""
    Path(os.environ["BEAR_TEST_DB"]).unlink()
    for name, value in slack.environment.items():
        monkeypatch.setenv(name, value)
    return cli("check", exits=exits).stdout


def test_check_shows_slack_every_form_and_the_main_messages(cli, slack, monkeypatch):
    report = run_check(cli, slack, monkeypatch, exits=0)

    sent = "".join(str(call.arguments) for call in slack.calls("blocks.validate"))
    assert f"Views: Slack accepts all {len(slack.calls('blocks.validate'))}" in report
    # A result's correction form is a card's, under another id.
    assert [form for form in on_form if f'"{form}"' not in sent] == ["bear_correct_form"]
    shown = [
        "Tap instead",
        "Someone disputed",
        "Count me in",
        "Whose bear",
        "Scores",
        "shared a reading",
    ]
    assert [words for words in [*shown, "Just the story", '"home"'] if words not in sent] == []


def test_every_kind_of_notice_has_a_view(bot):
    assert set(Notice.kinds().values()) == set(draws)


def test_check_names_a_view_that_slack_refuses(cli, slack, monkeypatch):
    slack.fail(
        "blocks.validate", "invalid_view", when=lambda a: "bear_move_form" in a.get("view", "")
    )
    report = run_check(cli, slack, monkeypatch, exits=1)

    assert "Move or drop: invalid_view" in " ".join(report.split())
