"""Commands that take long, or that run at the same time as others."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.conftest import SUPPORT
from tests.running import BEAR_TEST

MANY = 1200
PROGRESS = "Counted 1,000 of 1,200 labelled answers."
ROWS = "".join(
    json.dumps({"scene": "request", "text": f"invoice {n}", "labels": {"team": "billing"}}) + "\n"
    for n in range(MANY)
)


@pytest.fixture(autouse=True)
def _small_questionnaire(_nothing_real, monkeypatch):
    monkeypatch.setenv("BEAR_TEST_QUESTIONNAIRE", str(SUPPORT))


@pytest.fixture
def outdated(cli, db, tmp_path):
    """A large store whose counts were made by another version."""
    (file := tmp_path / "rows.jsonl").write_text(ROWS)
    cli("import", file)
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute("UPDATE games SET fingerprint = 'older'")


@pytest.mark.usefixtures("outdated")
@pytest.mark.parametrize("command", [["rebuild"], ["categories", "--json"]], ids=" ".join)
def test_a_long_rebuild_reports_its_progress_on_standard_error(cli, command):
    result = cli(*command)

    assert result.stderr.count(PROGRESS) == 1
    assert "Counted" not in result.stdout


@pytest.mark.usefixtures("outdated")
def test_a_long_rebuild_logs_its_progress_before_serving(served):
    assert served.start().log.count(PROGRESS) == 1


def test_two_imports_of_one_file_at_once_add_it_once(cli, tmp_path):
    (file := tmp_path / "rows.jsonl").write_text(ROWS)
    cli("rebuild")
    imports = [
        subprocess.Popen([BEAR_TEST, "import", file], stdout=subprocess.PIPE, text=True)
        for _ in range(2)
    ]
    reports = sorted(process.communicate()[0] for process in imports)

    assert [report.split(" with")[0] for report in reports] == [
        "Added 0 answers",
        "Added 1,200 answers",
    ]
    assert len(cli("export").stdout.splitlines()) == MANY
