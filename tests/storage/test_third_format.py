"""Every later version must open fixtures/format-3.db whole. Never make that file again.

The JSON file beside it holds what Slack showed at that moment. Each person in them is named for
what they were doing.
"""

import json
import shutil

from tests.conftest import ROOT
from tests.fake_slack.ids import BEARS, REVIEW
from tests.players import Player
from tests.storage.stored_moments import go_back_to

STORE = ROOT / "tests" / "fixtures" / "format-3.db"


def test_a_store_of_the_third_format_opens_whole(unstarted_bot, slack, db):
    shutil.copy(STORE, db)
    shown = json.loads(STORE.with_suffix(".json").read_text("utf-8"))
    go_back_to(shown, unstarted_bot, slack)
    bot = unstarted_bot.start()

    assert "kumquat" in bot.reply(REVIEW).text
    assert bot.labels() == [{"trees": "tall"}]
    Player(bot, "U0AUTHOR").press("Put it back")
    Player(bot, "U0AUTHOR").press("Show all")
    Player(bot, "U0ANN").press("Withdraw")
    channel = "\n".join(post.text for post in slack.posts(BEARS))
    words = ("playful cub, I pet", "kumquat", "tamarind", "*Small trees*", "quince")
    assert [x in channel for x in words] == [True, True, True, True, False]
    assert "bright and sunny" in slack.read_home("U0SHARER")

    asked, stopped = Player(bot, "U0ASKED"), Player(bot, "U0STOPPED")
    asked.press("Just the story")
    stopped.say("hello")
    assert ("into the hay" in asked.result.text, "emergency" in stopped.last.text) == (True, True)
    stopped.press("Carry on")
    assert stopped.scene == "forest"
    assert bot.counts_equal_a_rebuild()
