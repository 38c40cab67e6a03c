from datetime import UTC, datetime, timedelta

from bot.slack.people import People
from tests.fake_slack.ids import MIRA, OTHER_BOT, OUTSIDER


def test_only_the_workspaces_own_people_are_members(api):
    users = [MIRA, OTHER_BOT, OUTSIDER, "USLACK", "USLACKBOT", "U0NOBODY"]

    assert list(filter(People(api).is_member, users)) == [MIRA]


def test_a_timezone_knows_summer_time_and_costs_no_second_call(slack, api):
    slack.api.timezones[MIRA] = "Europe/London"
    people = People(api)
    people.is_member(MIRA)

    offsets = [people.timezone(MIRA).utcoffset(datetime(2026, month, 1)) for month in (1, 7)]
    assert offsets == [timedelta(0), timedelta(hours=1)]
    assert len(slack.calls("users.info")) == 1


def test_a_timezone_is_utc_only_until_slack_can_say(slack, api):
    slack.api.timezones[MIRA] = "Asia/Tokyo"
    slack.fail("users.info", 503)
    people = People(api)

    assert people.timezone(MIRA) == people.timezone("U0NOBODY") == UTC
    assert str(people.timezone(MIRA)) == "Asia/Tokyo"
