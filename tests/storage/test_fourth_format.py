"""Every later version must open fixtures/format-4.db whole. Never make that file again."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.core.answering import key_of
from storage.store import Store
from tests.conftest import ROOT
from tests.fake_slack.ids import BEARS, MIRA
from tests.players import Player
from tests.storage.stored_moments import go_back_to

STORE = ROOT / "tests" / "fixtures" / "format-4.db"


def test_a_store_of_the_fourth_format_opens_whole(unstarted_bot, slack, db):
    shutil.copy(STORE, db)
    go_back_to(json.loads(STORE.with_suffix(".json").read_text("utf-8")), unstarted_bot, slack)
    bot = unstarted_bot.start()

    assert "Hello!" in bot.reply("U0GREETED").text
    assert bot.reply("U0TOLD").text.startswith("Nothing is waiting for a reader.")
    assert [cue.phrase for cue in taught(db)] == ["gloaming"]
    assert "playful cub" in bot.reply(BEARS).text
    assert bot.labels() == [{"light": "bright"}]
    Player(bot, "U0WALKER").say("tall dark pines")
    assert Player(bot, "U0WALKER").scene == "path"
    assert bot.counts_equal_a_rebuild()


def taught(db):
    with closing(Store(db)) as store:
        return store.cues.where()


@pytest.fixture
def third_format(db):
    """Put rows into a store of format 3, before anything has opened it."""
    shutil.copy(STORE.with_stem("format-3"), db)

    def insert(table, **columns):
        marks = ", ".join("?" for _ in columns)
        with closing(sqlite3.connect(db)) as store, store:
            sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})"
            return store.execute(sql, [*columns.values()]).lastrowid

    return insert


def add_submission(insert, problem="", **more):
    where = {"source": "D0:1.0", "part": 0, "owner": MIRA, "channel": MIRA, "private": 1}
    return insert(
        "submissions", problem=problem, remark="", created_at=0, reviewable=0, **where, **more
    )


def add_unsent(insert, kind, **more):
    notice = json.dumps({"kind": kind})
    to = {"destination": MIRA, "lane": MIRA, "user": MIRA}
    id = insert("messages", token=kind, kind=kind, notice=notice, **to, **more)
    job = {"kind": "sync", "lane": MIRA, "payload": json.dumps({"message_id": id})}
    insert("outbox", priority=0, created_at=0, due_at=0, **job)


def test_replies_that_were_queued_in_the_older_shapes_are_sent(unstarted_bot, third_format):
    add_unsent(third_format, "result", submission_id=add_submission(third_format, "thanks"))
    add_unsent(third_format, "apology")
    bot = unstarted_bot.start()

    thanked, told = Player(bot, MIRA).posts
    assert ("You're welcome" in thanked.text, "went wrong" in told.text) == (True, True)
    assert "thanks" not in bot.dump()


def test_moves_are_traced_back_to_where_each_answer_was_found(third_format, db):
    """A key was moved into the cup, both were then moved to the wall, and a bear was dropped."""
    first = {key_of("key", "rusty"): "cup", key_of("bear", "it\nroars"): None}
    second = {key_of("cup", "chipped\nrusty"): "wall"}
    id = add_submission(third_format, moves=json.dumps([first, second]))
    third_format("pieces", submission_id=id, position=1, scene="wall", text="chipped\nrusty")
    third_format("pieces", submission_id=id, position=2, scene="room", text="cosy")

    with closing(Store(db)) as store:
        assert [(x.scene, x.text, x.key) for x in store.submissions.pieces(id)] == [
            ("wall", "chipped", key_of("cup", "chipped")),
            ("wall", "rusty", key_of("key", "rusty")),
            ("room", "cosy", ""),
            (None, "", key_of("bear", "it\nroars")),
        ]
