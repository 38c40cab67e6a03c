"""fixtures/format-2-shared.db is a store of format 2 with a share, a round and several leaks.

The JSON file beside it holds what Slack showed at that moment. Never make either again.
Each person in them is named for what they were doing.
"""

import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.core.timings import DAY
from tests.answers import WHOLE_WALK
from tests.conftest import ROOT
from tests.fake_slack.ids import BEARS, REVIEW
from tests.fake_slack.web_api import Posted
from tests.players import SCENES, Player
from tests.storage.stored_moments import go_back_to, migrated
from tests.waiting import wait_for

STORE = ROOT / "tests" / "fixtures" / "format-2-shared.db"
SHOWN = json.loads(STORE.with_suffix(".json").read_text("utf-8"))
QUEUED = [
    {"kind": "decide", "user": "U0OFFERED", "player_id": 4, "counted_in": True},
    {"kind": "share", "user": "U0BEN", "submission_id": 3, "channel": REVIEW}
    | {"scenes": ["bear"], "quotes": True},
]
RECALLED = """UPDATE readings SET category = 'bright', basis = 'recalled' WHERE facet = 'light'
    AND answer_id IN (SELECT id FROM answers WHERE submission_id = 4)"""
"""As if U0CAL's forest, which has the same words, had been read from U0SHARER's one vote."""


def add_what_the_fixture_lacks(path):
    sql = """INSERT INTO inbox (kind, lane, payload, priority, created_at, due_at)
        VALUES (?, ?, ?, 0, ?, 0)"""
    with closing(sqlite3.connect(path)) as old, old:
        old.executemany(
            sql, [(x["kind"], x["user"], json.dumps(x), SHOWN["written_at"]) for x in QUEUED]
        )
        old.execute(RECALLED)


@pytest.fixture
def old(unstarted_bot, slack, db, common_folder):
    shutil.copy(migrated(STORE, common_folder, add_what_the_fixture_lacks), db)
    go_back_to(SHOWN, unstarted_bot, slack)
    return unstarted_bot


@pytest.fixture
def upgraded(old):
    old.start().settle()
    return old


def post_with(bot, words):
    bot.settle()
    return next(post for post in bot.slack.posts(BEARS) if words in post.text)


def as_it_was(words):
    posts = (Posted(**post) for post in SHOWN["posts"] if post["channel"] == BEARS)
    return next(post for post in posts if words in post.text)


def test_a_share_keeps_its_words_and_corrections_and_gets_a_plain_postcard(old, slack):
    slack.api.scopes.add("files:write")
    copy, before = post_with(old.start(), "shared a reading"), as_it_was("shared a reading")

    assert re.findall("“.*”", copy.text) == re.findall("“.*”", before.text) != []
    corrected = SCENES["forest"].facets["light"].categories["bright"]
    assert ("The Sun Catcher" in copy.text, any(x in copy.text for x in corrected.sentence)) == (
        True,
        True,
    )
    pictures = [[b for b in x.content["blocks"] if b["type"] == "image"] for x in (before, copy)]
    assert ["mug" in picture["alt_text"] for (picture,) in pictures] == [True, False]


def test_shares_and_rounds_gain_no_words_and_can_still_be_left(upgraded, slack):
    for user in ("shared", "U0ANN"):
        sent = SHOWN["sent"][user]
        slack.edit(sent, sent["text"].replace("I pet it", "I pet it, zebrawood"))
    Player(upgraded, "U0CAL").press("Withdraw")

    channel = "".join(post.text for post in slack.posts(BEARS))
    assert [x in channel for x in ("quince", "kumquat", "medlar", "zebrawood")] == [
        True,
        True,
        False,
        False,
    ]
    assert WHOLE_WALK.splitlines()[6].removeprefix("Bear: ") in post_with(upgraded, "shared").text


def test_a_queued_share_and_a_queued_count_me_in_are_carried_out(upgraded):
    assert "kumquat" in upgraded.reply(REVIEW).text
    assert "<@U0OFFERED>" in post_with(upgraded, "portrait: 4 players").text


def test_what_had_leaked_is_taken_out_of_the_channel(upgraded):
    assert [as_it_was(x).headers for x in ("guava", "papaya")] == [
        ["Room", "Forest"],
        ["Room", "Key"],
    ]
    assert [post_with(upgraded, x).headers for x in ("guava", "papaya")] == [["Forest"], ["Key"]]
    assert upgraded.holds("tamarind")
    assert upgraded.holds("persimmon")


def test_votes_and_taps_come_through_with_the_writer_first(upgraded, slack):
    assert upgraded.labels() == [
        {"light": "bright"},
        {"light": "dim", "trees": "small"},
        {"light": "dim"},
    ]
    assert upgraded.counts_equal_a_rebuild()
    slack.react("U0TAPPER", upgraded.reply("U0TAPPER"), "seedling")
    assert "*Dappled shade*" in upgraded.reply("U0TAPPER").text


def test_its_record_of_grave_answers_goes_within_a_day_and_the_help_stays(upgraded, slack):
    assert "grave" in upgraded.dump()
    upgraded.clock.ahead += DAY
    wait_for(lambda: "grave" not in upgraded.dump() and "U0NOSCENE" not in upgraded.dump())

    assert "emergency number" in upgraded.reply("U0NOSCENE").text


def test_a_reading_that_rested_on_a_label_follows_it(upgraded, slack):
    assert "'recalled'" in upgraded.dump()
    slack.unreact("U0SHARER", upgraded.reply("U0SHARER"), "sunny")

    assert "*Dark*" in Player(upgraded, "U0CAL").result.text
    assert "'recalled'" not in upgraded.dump()
