"""A fixture store comes with a JSON file of what Slack showed when it was written."""

import shutil
import time
from copy import deepcopy

from bot.app import Purpose, open_game
from bot.settings import load_settings
from classifier.reading.scene_reader import DEFAULT_MODEL
from tests.fake_slack.web_api import Posted
from tests.reuse import made_once


def go_back_to(shown, bot, slack):
    """Put Slack and the bot's clock as they were at that moment."""
    for post in deepcopy(shown["posts"]):
        slack.api.posts[post["channel"], post["ts"]] = Posted(**post)
    slack.api.uploads |= dict.fromkeys(shown.get("uploads", []), b"")
    bot.clock.ahead = shown["written_at"] + 1 - time.time()


def migrated(store, folder, prepare=lambda path: None):
    """A copy that is opened just once, since its counts are slow to rebuild. No job has run."""

    def make(path):
        shutil.copy(store, path)
        prepare(path)
        with open_game(
            load_settings(db=path, questionnaire="", model=DEFAULT_MODEL), Purpose.WRITE
        ):
            pass

    return made_once(folder / store.name, make)
