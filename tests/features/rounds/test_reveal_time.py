from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.features.rounds.reveal_time import reveal_time

WEDNESDAY_AT_TEN = datetime(2027, 1, 6, 10, 0, tzinfo=ZoneInfo("Europe/Paris"))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("30m", "Wed 06 10:30"),
        ("in 90 minutes", "Wed 06 11:30"),
        ("1h 15m", "Wed 06 11:15"),
        ("1h30m", "Wed 06 11:30"),
        ("in half an hour", "Wed 06 10:30"),
        ("2 days", "Fri 08 10:00"),
        ("at 4pm", "Wed 06 16:00"),
        ("16:30", "Wed 06 16:30"),
        ("noon", "Wed 06 12:00"),
        ("9am", "Thu 07 09:00"),
        ("Tomorrow at 11:00", "Thu 07 11:00"),
        ("friday 4pm", "Fri 08 16:00"),
        ("wednesday 9am", "Wed 13 09:00"),
        ("2027-01-20 15:00", "Wed 20 15:00"),
        ("reveal in an hour", "Wed 06 11:00"),
        ("1.5h", "Wed 06 11:30"),
        ("1w", "Wed 13 10:00"),
        ("1w2d", "Fri 15 10:00"),
        ("1d 2h", "Thu 07 12:00"),
        ("1.5d", "Thu 07 22:00"),
        ("midday", "Wed 06 12:00"),
        ("today at 4.30pm", "Wed 06 16:30"),
        ("4 p.m.", "Wed 06 16:00"),
        ("friday", "Fri 08 10:00"),
        ("on Friday", "Fri 08 10:00"),
        ("tomorrow", "Thu 07 10:00"),
        ("wednesday", "Wed 13 10:00"),
        ("wednesday 4pm", "Wed 06 16:00"),
        ("next wednesday 4pm", "Wed 13 16:00"),
        ("next friday 4pm", "Fri 08 16:00"),
        ("friday midnight", "Fri 08 23:59"),
        ("thurs 4pm", "Thu 07 16:00"),
        ("jan 20", "Wed 20 10:00"),
        ("20 January 2027 at 9:15", "Wed 20 09:15"),
        ("friday jan 15 4pm", "Fri 15 16:00"),
        ("20th 4pm", "Wed 20 16:00"),
        ("in 2 days at 4pm", "Fri 08 16:00"),
        ("5pm EST", "Wed 06 23:00"),
        ("5am EST", "Wed 06 11:00"),
        ("friday 9am PT", "Fri 08 18:00"),
        ("9:30 UTC", "Wed 06 10:30"),
        ("16:00 +02:00", "Wed 06 15:00"),
        ("4pm utc+2", "Wed 06 15:00"),
        ("5pm JST", "Thu 07 09:00"),
    ],
)
def test_a_time_is_the_next_such_in_the_hosts_zone(typed, meant):
    moment = reveal_time(typed, WEDNESDAY_AT_TEN)

    assert moment.strftime("%a %d %H:%M %z") == f"{meant} +0100"


@pytest.mark.parametrize(
    ("zone", "now", "typed", "meant"),
    [
        ("America/New_York", "2026-12-30T10:00", "jan 5 10am", "2027-01-05T10:00-05:00"),
        ("America/New_York", "2027-03-13T23:00", "12h", "2027-03-14T12:00-04:00"),
        ("America/New_York", "2027-03-13T23:00", "tomorrow", "2027-03-14T23:00-04:00"),
        ("America/New_York", "2027-03-13T23:00", "9am", "2027-03-14T09:00-04:00"),
        ("America/New_York", "2027-11-07T01:45", "30m", "2027-11-07T01:15-05:00"),
        ("America/New_York", "2027-01-31T23:00", "9am", "2027-02-01T09:00-05:00"),
        ("America/New_York", "2027-01-30T10:00", "tuesday", "2027-02-02T10:00-05:00"),
        ("America/New_York", "2026-12-31T10:00", "the 2nd at 4pm", "2027-01-02T16:00-05:00"),
        ("Europe/London", "2027-07-01T10:00", "5pm EST", "2027-07-01T22:00+01:00"),
        ("Asia/Shanghai", "2027-07-01T10:00", "5pm CST", "2027-07-01T17:00+08:00"),
        ("Asia/Tokyo", "2027-07-01T05:00", "5pm PT", "2027-07-01T09:00+09:00"),
    ],
)
def test_a_time_holds_across_months_zones_and_changes_of_the_clocks(zone, now, typed, meant):
    moment = reveal_time(typed, datetime.fromisoformat(now).replace(tzinfo=ZoneInfo(zone)))

    assert moment.isoformat(timespec="minutes") == meant


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "",
            "4",
            "15",
            "5/6",
            "1/20",
            "1.20",
            "5/6 4pm",
            "friday at 4",
            "tomorrow 16",
            "february",
        ),
        *("16:00-17:00", "4-5pm", "25:00", "soon", "EST", "pond, very still"),
        *("0m", "now", "today", "yesterday", "2020-01-01 9:00", "61 days", "99999 weeks"),
        *("9999-12-31 23:59 PT", "0001-01-01 00:00 utc", "9" * 30 + "h"),
    ],
)
def test_what_is_unclear_past_or_far_off_is_no_time(typed):
    assert reveal_time(typed, WEDNESDAY_AT_TEN) is None
