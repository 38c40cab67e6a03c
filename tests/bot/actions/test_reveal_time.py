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
    ],
)
def test_a_time_is_the_next_such_in_the_hosts_zone(typed, meant):
    moment = reveal_time(typed, WEDNESDAY_AT_TEN)

    assert moment.strftime("%a %d %H:%M %z") == f"{meant} +0100"


@pytest.mark.parametrize(
    "typed", ["", "4", "soon", "friday", "5/6 4pm", "25:00", "0m", "99999 weeks", "2020-01-01 9:00"]
)
def test_what_is_unclear_past_or_far_off_is_no_time(typed):
    assert reveal_time(typed, WEDNESDAY_AT_TEN) is None
