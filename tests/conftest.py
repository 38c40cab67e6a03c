import gc
import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from benchmarks.common import fresh_analyzer
from bot.app import Purpose, open_game
from bot.cli import main
from bot.settings import load_settings
from classifier.reading.scene_reader import DEFAULT_MODEL
from tests.fake_slack import ids
from tests.fake_slack.workspace import Workspace
from tests.reuse import made_once, reuse_slow_steps
from tests.running import Attached, Served

ROOT = Path(__file__).parents[1]
BEACH = ROOT / "docs" / "examples" / "beach.toml"
SUPPORT = ROOT / "docs" / "examples" / "support.toml"


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


@pytest.fixture(autouse=True)
def _nothing_real(monkeypatch, tmp_path):
    """No test can reach the developer's own store, settings or workspace."""
    for name in list(os.environ):
        if name.startswith(("BEAR_TEST_", "SLACK_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("BEAR_TEST_DB", str(tmp_path / "store.db"))


@pytest.fixture(scope="session")
def common_folder(tmp_path_factory, worker_id):
    """One that all of this run's processes share."""
    own = tmp_path_factory.getbasetemp()
    return own if worker_id == "master" else own.parent


@pytest.fixture(scope="session", autouse=True)
def _quick(common_folder):
    # Looking for garbage among pytest's own objects is slow, and finds none.
    gc.freeze()
    gc.set_threshold(20_000)
    with pytest.MonkeyPatch.context() as patch:
        reuse_slow_steps(patch, common_folder)
        yield


@pytest.fixture(scope="session")
def analyzer():
    return fresh_analyzer()


@pytest.fixture(scope="session")
def fresh_store(common_folder):
    def make(path):
        with open_game(
            load_settings(db=path, questionnaire="", model=DEFAULT_MODEL), Purpose.WRITE
        ):
            pass

    return made_once(common_folder / "fresh.db", make)


@pytest.fixture
def db(fresh_store, tmp_path):
    return Path(shutil.copy(fresh_store, tmp_path / "store.db"))


@pytest.fixture
def cli(db):
    def run(*arguments, input=None, exits=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
        assert result.exit_code == exits, result.output
        return result

    return run


@pytest.fixture
def slack(monkeypatch):
    workspace = Workspace()
    monkeypatch.setenv("SLACK_API_URL", workspace.environment["SLACK_API_URL"])
    yield workspace
    workspace.wire.close()
    assert workspace.api.violations == []


@pytest.fixture
def unstarted_bot(slack, db):
    # Drawing takes a quarter of a second, so only the tests of pictures grant the scope.
    slack.api.scopes.discard("files:write")
    bot = Attached(slack, db)
    yield bot
    bot.stop()
    assert [error for error in bot.failures() if " at " in error] == []


@pytest.fixture
def bot(unstarted_bot):
    return unstarted_bot.start()


@pytest.fixture
def desk(unstarted_bot):
    """A bot with two readers and a review channel."""
    return unstarted_bot.start(readers=[ids.READER, ids.SECOND_READER], review_channel=ids.REVIEW)


@pytest.fixture
def served(slack, db):
    bot = Served(slack, db)
    yield bot
    bot.kill()
