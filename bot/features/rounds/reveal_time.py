"""Reads the time that a host types for a round's reveal."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

FURTHEST = timedelta(days=60)

# What people type, and what dateparser knows it as.
_REWORDINGS = {
    r"^reveal |\btoday\b": "",
    r"\bmidday\b": "noon",
    # "Friday midnight" is the end of Friday.
    r"\bmidnight\b": "23:59",
    r"\bhalf an hour\b": "30 minutes",
    r"(?<=\d) ?w(?![a-z])": " weeks ",
    r"\bthurs?\b": "thursday",
    r"\bweds\b": "wednesday",
}
# dateparser gives each of these one offset all year, but "5pm EST" in July means New York's clock.
_ZONES = {
    "e[sd]?t": "America/New_York",
    "c[sd]?t": "America/Chicago",
    "m[sd]?t": "America/Denver",
    "p[sd]?t": "America/Los_Angeles",
    "ces?t": "Europe/Paris",
    "bst": "Europe/London",
    "ist": "Asia/Kolkata",
}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_TIME_OF_DAY = re.compile(r"\d+([:.]\d\d)? ?[ap]\.?m\b|\d+(:\d\d)+|\bnoon\b")
_ORDINAL = re.compile(r"(\d\d?)(st|nd|rd|th)\b")
_DATE = re.compile(
    rf"\d{{4}}-\d\d?-\d\d?|({_MONTH}\.? \d\d?|\d\d? (of )?{_MONTH})\b|{_ORDINAL.pattern}"
)
_AMOUNT = re.compile(r"\d+(\.\d+)? ?(s|m|h|d|(sec|second|min|minute|hr|hour|day|week)s?)(?![a-z])")
_YEAR_OR_OFFSET = re.compile(r"\b20\d\d\b|(?<=utc|gmt)[+-]\d+|[+-]\d{4}\b")
_RELATIVE_DAY = re.compile(r"\b(now|next|last|tomorrow|yesterday|days?|weeks?|month|hour|minute)\b")
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)")


def reveal_time(text: str, now: datetime) -> datetime | None:
    """In the time zone of `now`. None unless it is plain, and in the next two months."""
    text = " ".join(text.casefold().split())
    for typed, known in _REWORDINGS.items():
        text = re.sub(typed, known, text)
    text, zone = _without_zone(text, now)
    if not text.strip() or _is_ambiguous(text):
        return None
    there = now.astimezone(zone)
    moment = _moment(_with_month(text, there), there)
    if moment and 0 < moment.timestamp() - now.timestamp() <= FURTHEST.total_seconds():
        return moment.astimezone(now.tzinfo)
    return None


def _without_zone(text: str, now: datetime) -> tuple[str, tzinfo | None]:
    """The rest of the text, and the zone that it names, or else the host's."""
    for pattern, zone in _ZONES.items():
        if named := re.search(rf"\b{pattern}\b", text):
            # Zones share names, such as CST in Chicago and Shanghai, so the host's comes first.
            is_the_hosts = named[0].upper() == now.tzname()
            rest = text[: named.start()] + text[named.end() :]
            return rest, now.tzinfo if is_the_hosts else ZoneInfo(zone)
    return text, now.tzinfo


def _is_ambiguous(text: str) -> bool:
    """A bare "4" could be an hour or a day, and "5/6" is another date in another country."""
    # "16:00-17:00" is a span, or a time with an offset.
    if re.search(r"(:\d\d|[ap]m) ?- ?\d\d?(:|[ap]m)", text):
        return True
    for plain in (_TIME_OF_DAY, _DATE, _AMOUNT, _YEAR_OR_OFFSET):
        text = plain.sub(" ", text)
    return bool(re.search(r"[\d/]", text))


def _with_month(text: str, now: datetime) -> str:
    """Near the end of a month, dateparser takes "the 2nd" for another day."""
    day = _ORDINAL.search(text)
    if not day or re.search(_MONTH, text):
        return text
    month = now if int(day[1]) >= now.day else now.replace(day=1) + timedelta(days=31)
    return text.replace(day[0], f"{day[0]} {month:%B}")


def _moment(text: str, now: datetime) -> datetime | None:
    parsed, period = _parse(text, now)
    if parsed and parsed.tzinfo:
        # Whether a time has passed today depends on the clock in the zone that it names.
        now = now.astimezone(parsed.tzinfo)
        parsed, period = _parse(text, now)
    if parsed is None or period in ("month", "year"):
        return None
    moment = parsed.replace(tzinfo=now.tzinfo)
    if _AMOUNT.search(text) and not _TIME_OF_DAY.search(text) and period == "time":
        # Hours go by at the same rate on a night when the clocks change.
        return now.astimezone(UTC) + (moment - now)
    if period == "day" and not _AMOUNT.search(text):
        return datetime.combine(moment.date(), now.timetz())
    day = _TIME_OF_DAY.sub("", text)
    if _DATE.search(day) or _RELATIVE_DAY.search(day) or _AMOUNT.search(day):
        return moment
    # dateparser skips today's weekday, and misplaces tomorrow on the last day of a month.
    today = datetime.combine(now.date(), moment.timetz())
    if not _WEEKDAY.search(day):
        return today if today > now else today + timedelta(days=1)
    return today if today > now and today.weekday() == moment.weekday() else moment


def _parse(text: str, now: datetime) -> tuple[datetime | None, str | None]:
    """What the clock would show, and how exact that is, such as "time" or "day"."""
    # Imported on use: it takes 0.2 s and 9 MB, and only a round with a time needs it.
    from dateparser.date import DateDataParser

    parser = DateDataParser(
        languages=["en"],
        settings={
            "RELATIVE_BASE": now.replace(tzinfo=None),
            "TIMEZONE": "UTC",
            "PREFER_DATES_FROM": "future",
            "RETURN_TIME_AS_PERIOD": True,
        },
    )
    found = parser.get_date_data(text)
    return found.date_obj, found.period
