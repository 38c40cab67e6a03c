"""Every later version must open fixtures/format-1.db whole. Never make that file again."""

import shutil
import sqlite3
from contextlib import closing

from tests.conftest import ROOT, json_lines
from tests.fake_slack.ids import BEARS, MIRA, OTTO, READER
from tests.fake_slack.web_api import Posted


def test_a_store_of_the_first_format_opens_whole(unstarted_bot, slack, db, cli):
    shutil.copy(ROOT / "tests" / "fixtures" / "format-1.db", db)
    with closing(sqlite3.connect(db)) as old:
        for place in old.execute("SELECT channel, ts FROM messages WHERE ts IS NOT NULL"):
            slack.api.posts[place] = Posted(*place, None, {"text": "", "blocks": []}, None)
    (reply,) = slack.posts(BEARS)
    slack.react(READER, reply, "ladder", delivered=False)
    bot = unstarted_bot.start(readers=READER)

    assert bot.labels() == [{"light": "dim"}, {"action": "cross"}, {"kind": "practical"}]
    assert bot.counts_equal_a_rebuild()
    assert "a chipped café mug" in cli("export").stdout
    assert [cue["phrase"] for cue in json_lines(cli("cues", "list", "--json").stdout)] == [
        "crepuscular"
    ]
    assert "A note from a reader: A fine forest." in slack.read_home(MIRA)
    assert bot.reply("U0WAITING01").headers == ["Bear"]
    assert "had not gone out" in bot.reply("U0WAITING02").text
    slack.command(READER, "review")
    assert "They wrote: It was new." in bot.reply(READER).text

    slack.unreact(READER, reply, "ladder")
    assert bot.labels() == [{"light": "dim"}, {"kind": "practical"}]
    assert "Forgot 2 submissions" in cli("forget", OTTO).stdout
