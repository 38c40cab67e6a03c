import pytest

from bot.slack.api import Api, new_client
from tests.fake_slack.ids import BOT_TOKEN
from tests.fake_slack.server import Wire


@pytest.fixture
def api(slack):
    return Api(new_client(BOT_TOKEN, slack.environment["SLACK_API_URL"]))


@pytest.fixture
def elsewhere():
    """A second server on loopback, which stands for a host that is not Slack's."""
    wire = Wire()
    yield wire
    wire.close()
