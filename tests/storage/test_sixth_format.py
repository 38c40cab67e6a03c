"""Every later version must open fixtures/format-6.db whole. Never make that file again."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from classifier.games.samples import TaughtCue
from storage.store import Store
from tests.answers import DESERT
from tests.conftest import ROOT, SUPPORT, json_lines
from tests.fake_slack.ids import BEARS
from tests.players import Player
from tests.storage.stored_moments import go_back_to

STORE = ROOT / "tests" / "fixtures" / "format-6.db"
EDITED = "You grew up by torchlight."


def test_a_store_of_the_sixth_format_opens_whole(unstarted_bot, slack, db, cli):
    shutil.copy(STORE, db)
    go_back_to(json.loads(STORE.with_suffix(".json").read_text("utf-8")), unstarted_bot, slack)
    bot = unstarted_bot.start()

    assert [EDITED in slack.read_home(user) for user in ("U0BEFORE", "U0AFTER")] == [False, True]
    assert EDITED in cli("questionnaire").stdout
    late = Player(bot, "U0LATE")
    late.say("Storm: and very loud", thread_ts=late.result.ts)
    assert all(words in late.result.text for words in ("very loud", "and the horse"))
    assert "Small enough to hold" in Player(bot, "U0CHOSEN").result.text
    assert DESERT["Storm"] in Player(bot, "U0FORM").result.text
    assert "1 of 4. Let the day go quiet" in Player(bot, "U0QUEUED").last.text
    unsure, both = Player(bot, "U0UNSURE"), Player(bot, "U0BOTH")
    unsure.press("The Bear Test")
    assert EDITED in unsure.result.text
    both.press("Go back to it")
    assert both.scene == "forest"
    Player(bot, "U0CUBIST").press("Withdraw")
    assert "A round of The Cube" in bot.reply(BEARS).text
    assert (bot.labels(), bot.counts_equal_a_rebuild()) == ([{"size": "small"}], True)


def test_the_id_of_a_word_that_was_removed_before_the_upgrade_is_never_used_again(db):
    shutil.copy(STORE.with_stem("format-5"), db)
    with closing(sqlite3.connect(db)) as store, store:
        store.execute("INSERT INTO cues VALUES (40, 'forest', 'light', 'dim', 'kept', NULL)")
        store.execute("INSERT INTO cues VALUES (41, 'forest', 'light', 'dim', 'gone', NULL)")
        store.execute("DELETE FROM cues WHERE id = 41")

    with closing(Store(db)) as store:
        store.cues.teach(1, TaughtCue("forest", "light", "dim", "new"))
        assert {id: cue.phrase for id, cue in store.cues.by_id(1).items()} == {
            40: "kept",
            42: "new",
        }


@pytest.mark.parametrize("settings", [("--questionnaire", SUPPORT), ("--games", f"cube,{SUPPORT}")])
def test_an_older_store_becomes_its_own_questionnaires(db, cli, settings):
    shutil.copy(STORE.with_stem("format-1"), db)
    with closing(sqlite3.connect(db)) as store, store:
        store.execute("UPDATE answers SET scene = 'request'")
        store.execute("UPDATE OR REPLACE votes SET facet = 'team', category = 'billing'")
        store.execute("DELETE FROM cues")

    assert "set BEAR_TEST_QUESTIONNAIRE" in cli("rebuild", exits=1).stderr
    exported = json_lines(cli("export", "--game", "support", *settings).stdout)
    assert {sample["labels"]["team"] for sample in exported} == {"billing"}


def test_an_older_store_is_never_taken_by_a_game_with_other_scenes(db, cli):
    shutil.copy(STORE.with_stem("format-1"), db)

    assert cli("export", "--games", "cube").stdout == ""
    cli("rebuild", "--games", "cube")
    assert "forest" in cli("export").stdout
