"""Reads the time that a host types for a round's reveal."""

import re
from datetime import datetime, timedelta

FURTHEST = timedelta(days=60)

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_AMOUNT = r"(\d{1,5}(?:\.\d+)?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)"
_TIME_OF_DAY = re.compile(r"\d:\d\d|\d ?[ap]m\b")
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)")
_WORDS = {"noon": "12:00", "midday": "12:00", "an hour": "1h", "half 1h": "30m", "today": ""}


def reveal_time(text: str, now: datetime) -> datetime | None:
    """In the time zone of `now`. None unless it is plain, and in the next two months."""
    text = re.sub(r"^(reveal )?(in|at|on) ", "", " ".join(text.casefold().split()))
    for word, meaning in _WORDS.items():
        text = text.replace(word, meaning)
    if re.fullmatch(rf"({_AMOUNT} ?)+", text):
        amounts = re.findall(rf"{_AMOUNT}(?![a-z])", text)
        spans = [timedelta(**{_UNITS[unit[0]]: float(number)}) for number, unit in amounts]
        moment: datetime | None = now + sum(spans, timedelta())
    else:
        moment = _on_the_clock(text, now)
    return moment if moment and now < moment <= now + FURTHEST else None


def _on_the_clock(text: str, now: datetime) -> datetime | None:
    # Imported on use: only a round needs it.
    from dateutil import parser

    # A bare "4" could be an hour or a day, and "5/6" is another date in another country.
    if not _TIME_OF_DAY.search(text) or "/" in text:
        return None
    day = now + timedelta(days=1) if "tomorrow" in text else now
    midnight = day.replace(hour=0, minute=0, second=0, microsecond=0)
    try:
        moment = parser.parse(text.replace("tomorrow", ""), default=midnight)
    except (ValueError, OverflowError):
        return None
    if moment <= now and moment.date() == now.date():
        return moment + timedelta(days=7 if _WEEKDAY.search(text) else 1)
    return moment
