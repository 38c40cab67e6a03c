"""Every later version must open fixtures/format-2.db whole. Never make that file again.

fixtures/format-2.json holds the buttons of the messages that its bot had posted.
"""

import json
import shutil
import sqlite3
import time
from contextlib import closing

from tests.conftest import ROOT
from tests.fake_slack.ids import BEARS, MIRA, OTTO, REVIEW
from tests.fake_slack.web_api import Posted
from tests.players import WALK, Player

FIXTURES = ROOT / "tests" / "fixtures"
WRITTEN_AT = 1_798_282_000


def test_a_store_of_the_second_format_opens_whole(unstarted_bot, slack, db):
    shutil.copy(FIXTURES / "format-2.db", db)
    for post in json.loads((FIXTURES / "format-2.json").read_text("utf-8")):
        slack.api.posts[post["channel"], post["ts"]] = Posted(**post, metadata=None)
    with closing(sqlite3.connect(db)) as old:
        slack.api.uploads |= {
            id: b"" for (id,) in old.execute("SELECT file_id FROM pictures") if id
        }
    slack.api.scopes.add("files:write")
    slack.react(MIRA, slack.posts(MIRA)[0], "sunny", delivered=False)
    unstarted_bot.clock.ahead = WRITTEN_AT - time.time()
    bot = unstarted_bot.start()

    assert bot.labels() == [{"light": "bright"}]
    assert bot.reply("U0WAITING").headers == ["Bear"]
    assert "over the limit" in bot.reply("U0TOLD").text
    assert WALK["bear"] in slack.read_home(OTTO)

    walker = Player(bot, "U0WALKER")
    walker.press("Stop")
    walker.press("Read what I have so far")
    assert ("left this one unread" in walker.result.text, walker.result.headers) == (
        True,
        ["Room", "Forest"],
    )
    Player(bot, "U0ASKED").tap(":partly_sunny:")
    assert bot.labels() == [{"light": "bright"}, {"light": "dim"}]

    slack.press(MIRA, bot.reply(REVIEW), "Take down")
    Player(bot, OTTO).press("Withdraw")
    assert slack.posts(REVIEW) == []
    assert "Too few players are left" in slack.posts(BEARS)[1].text
    assert bot.counts_equal_a_rebuild()
