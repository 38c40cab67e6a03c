import os
from pathlib import Path

from bot.slack.views.names import Form
from bot.slack.views.samples import sample_views


def run_check(cli, slack, monkeypatch, exits):
    """On a new store, whose counts are not there to be checked."""
    Path(os.environ["BEAR_TEST_DB"]).unlink()
    for name, value in slack.environment.items():
        monkeypatch.setenv(name, value)
    return cli("check", exits=exits).stdout


def test_check_shows_slack_every_kind_of_view(cli, slack, monkeypatch, analyzer):
    report = run_check(cli, slack, monkeypatch, exits=0)

    sent = [str(call.arguments) for call in slack.calls("blocks.validate")]
    assert len(sent) == len(sample_views(analyzer.questionnaire))
    assert f"Views: Slack accepts all {len(sent)}" in report
    # A card's correction form is the same view under another id.
    forms = set(Form) - {Form.CORRECT_CARD}
    assert [form for form in forms if f'"{form}"' not in "".join(sent)] == []


def test_check_names_a_view_that_slack_refuses(cli, slack, monkeypatch):
    slack.fail("blocks.validate", "invalid_view", when=lambda a: Form.MOVE in a.get("view", ""))
    report = run_check(cli, slack, monkeypatch, exits=1)

    assert "move form: invalid_view" in " ".join(report.split())
