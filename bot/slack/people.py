"""Tells this organisation's people from bots and outsiders."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, timedelta, timezone, tzinfo
from functools import cached_property
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cachetools import TTLCache

from bot.core.jobs import RetryLater
from bot.slack import files
from bot.slack.api import Api, Refused
from bot.slack.markup import Json
from classifier.text_files import tidy

SYSTEM_USERS = frozenset(["USLACK", "USLACKBOT"])
"""Slack itself, which users.info does not mark as a bot."""

_REMEMBERED_FOR = 3600


@dataclass(frozen=True, slots=True)
class _Person:
    is_member: bool
    timezone: tzinfo
    name: str = ""
    is_admin: bool = False


_UNKNOWN = _Person(is_member=False, timezone=UTC)


class People:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._lock = threading.Lock()
        self._people: TTLCache[str, _Person] = TTLCache(10_000, _REMEMBERED_FOR)

    @cached_property
    def own_identity(self) -> Json:
        response = self._api.call("auth.test")
        return {key: response.get(key) for key in ("user_id", "team_id", "enterprise_id", "url")}

    def is_member(self, user: str) -> bool:
        """Raises `RetryLater` if Slack cannot say, so that a vote waits and is not lost."""
        return self._person(user).is_member

    def is_admin(self, user: str) -> bool:
        """Of this workspace. Slack is asked each time, since the role may just have been lost."""
        return self._look_up(user).is_admin

    def name_of(self, user: str) -> str:
        return self._person(user).name or user

    def link_to(self, channel: str, ts: str) -> str:
        """A message's address in this workspace."""
        home = (self.own_identity["url"] or "https://slack.com").rstrip("/")
        return f"{home}/archives/{channel}/p{ts.replace('.', '')}"

    def text_of(self, file: Json) -> str:
        return files.text_of(self._api, file)

    def timezone(self, user: str) -> tzinfo:
        """UTC if Slack does not know, or cannot say just now."""
        try:
            return self._person(user).timezone
        except RetryLater:
            return UTC

    def _person(self, user: str) -> _Person:
        with self._lock:
            person = self._people.get(user)
        if person is None:
            person = self._look_up(user)
            with self._lock:
                self._people[user] = person
        return person

    def _look_up(self, user: str) -> _Person:
        if user in SYSTEM_USERS:
            return _UNKNOWN
        try:
            info = self._api.call("users.info", user=user)["user"]
            own = self.own_identity
            return _Person(
                _belongs(info, own), _timezone_of(info), _name_of(info), _runs(info, own)
            )
        except Refused as refusal:
            if refusal.code in ("user_not_found", "user_not_visible"):
                return _UNKNOWN
            raise RetryLater(str(refusal)) from None


def _belongs(info: Json, own: Json) -> bool:
    if info.get("is_bot") or info.get("is_stranger"):
        return False
    enterprise = (info.get("enterprise_user") or {}).get("enterprise_id")
    same_enterprise = enterprise and enterprise == own["enterprise_id"]
    return bool(same_enterprise or info.get("team_id", own["team_id"]) == own["team_id"])


def _runs(info: Json, own: Json) -> bool:
    """Someone from another workspace may be an admin of theirs."""
    has_the_role = info.get("is_admin") or info.get("is_owner")
    return bool(has_the_role and _belongs(info, own) and info.get("team_id") == own["team_id"])


def _name_of(info: Json) -> str:
    display_name = (info.get("profile") or {}).get("display_name")
    return tidy(display_name or info.get("real_name") or info.get("name") or "")


def _timezone_of(info: Json) -> tzinfo:
    """The named zone knows about summer time, but a small system may have no table of zones."""
    with suppress(ZoneInfoNotFoundError, ValueError):
        return ZoneInfo(info.get("tz") or "")
    return timezone(timedelta(seconds=info.get("tz_offset") or 0))
