"""What holds when the `meaning` extra is not installed. tests/meaning_check.py has the rest."""

import subprocess
import sys

import pytest

from classifier.meaning.encoder import load_encoder


@pytest.mark.parametrize("command", ["serve", "check"])
def test_a_missing_extra_is_named_once(cli, slack, monkeypatch, command):
    for name, value in slack.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setitem(sys.modules, "classifier.meaning.network", None)
    load_encoder.cache_clear()

    said = " ".join(cli(command, "--meaning", "on", exits=1).output.split())
    assert said.count("pip install '.[meaning]'") == 1


def test_none_of_the_extra_is_imported_unless_it_is_turned_on(db):
    command = [sys.executable, "-X", "importtime", "-c", "from bot.cli import main; main()"]
    done = subprocess.run(
        [*command, "analyze", "--db", db], input=b"Forest: dark", capture_output=True, check=True
    )

    assert b"classifier.reading.bayes" in done.stderr
    assert [x for x in (b"huggingface", b"safetensors", b"sentencepiece") if x in done.stderr] == []
