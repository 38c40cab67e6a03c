import pytest

from tests.fake_slack.ids import BEARS
from tests.features.rounds.playing import HOST


@pytest.fixture
def invitation(bot, slack):
    slack.command(HOST, "round")
    return bot.reply(BEARS)
