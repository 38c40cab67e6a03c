"""Every later version must open fixtures/format-5.db whole. Never make that file again."""

import json
import shutil
import sqlite3
from contextlib import closing

from storage.rounds import Score
from storage.store import Store
from tests.conftest import ROOT
from tests.fake_slack.ids import BEARS, READER, dm
from tests.fake_slack.web_api import Posted
from tests.players import Player
from tests.storage.stored_moments import go_back_to

STORE = ROOT / "tests" / "fixtures" / "format-5.db"


def test_a_store_of_the_fifth_format_opens_whole(unstarted_bot, slack, db):
    shutil.copy(STORE, db)
    go_back_to(json.loads(STORE.with_suffix(".json").read_text("utf-8")), unstarted_bot, slack)
    bot = unstarted_bot.start()

    assert "Noted: :couch_and_lamp:" in Player(bot, "U0TAPPER").last.text
    unsure, corrector = Player(bot, "U0UNSURE"), Player(bot, "U0CORRECTOR")
    unsure.press("That was my answer")
    corrector.press("Water")
    assert (unsure.scene, "*Clear*" in corrector.result.text) == ("forest", True)
    assert len(slack.posts(BEARS)[1].files) == 1
    Player(bot, "U0ANN").press("Withdraw")
    assert "<@U0BEN> wins" in slack.posts(BEARS)[-1].text
    assert bot.counts_equal_a_rebuild()


def test_a_round_that_was_over_gets_its_scores_from_its_guesses(db):
    shutil.copy(STORE.with_stem("format-2"), db)
    with closing(sqlite3.connect(db)) as store, store:
        store.execute("UPDATE rounds SET scored = 1")
        store.execute("DELETE FROM guesses")
        store.execute("INSERT INTO guesses VALUES (1, 'U0GUESSER', 1), (2, 'U0GUESSER', 0)")

    with closing(Store(db)) as store:
        assert store.scores.where() == [Score(1, "U0GUESSER", points=1, guesses=2)]


def test_suggestions_of_words_leave_slack_and_one_that_was_accepted_is_taught(
    unstarted_bot, slack, db, cli
):
    shutil.copy(STORE.with_stem("format-2"), db)
    where = (dm(READER), "1.000001")
    slack.api.posts[where] = Posted(*where, None, {"text": "A word to teach", "blocks": []}, None)
    with closing(sqlite3.connect(db)) as store, store:
        (id,) = store.execute("SELECT id FROM answers WHERE scene = 'forest'").fetchone()
        store.execute(
            """INSERT INTO messages (token, kind, notice, destination, lane, answer_id, channel, ts)
            VALUES ('t', 'word_suggested', '{"kind": "word_suggested"}', ?1, ?1, ?2, ?3, ?4)""",
            [READER, id, *where],
        )
        word = {"answer": id, "facet": "light", "category": "dim", "phrase": "gloaming"}
        store.execute(
            """INSERT INTO inbox (kind, lane, payload, priority, created_at, due_at)
            VALUES ('correction', ?, ?, 0, 0, 0)""",
            [READER, json.dumps({"kind": "correction", "user": READER, "picks": {}, "cue": word})],
        )
    unstarted_bot.start(readers=READER).settle()

    assert where not in slack.api.posts
    assert "gloaming" in cli("cues", "list").stdout
