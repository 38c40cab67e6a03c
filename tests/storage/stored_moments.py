"""A fixture store comes with a JSON file of what Slack showed when it was written."""

import time
from copy import deepcopy

from tests.fake_slack.web_api import Posted


def go_back_to(shown, bot, slack):
    """Put Slack and the bot's clock as they were at that moment."""
    for post in deepcopy(shown["posts"]):
        slack.api.posts[post["channel"], post["ts"]] = Posted(**post)
    slack.api.uploads |= dict.fromkeys(shown.get("uploads", []), b"")
    bot.clock.ahead = shown["written_at"] + 1 - time.time()
