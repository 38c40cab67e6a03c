"""Tells this organisation's people from bots and outsiders."""

import threading
from functools import cached_property

from cachetools import TTLCache

from bot.jobs import Later
from bot.slack.client.api import Api, Refused
from bot.slack.markup import Json

_REMEMBERED_FOR = 3600


class People:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._lock = threading.Lock()
        self._members: TTLCache[str, bool] = TTLCache(10_000, _REMEMBERED_FOR)

    @cached_property
    def own_identity(self) -> Json:
        response = self._api.call("auth.test")
        return {key: response.get(key) for key in ("user_id", "team_id", "enterprise_id")}

    def is_member(self, user: str) -> bool:
        """Raises `Later` if Slack cannot say, so that a vote waits and is not lost."""
        with self._lock:
            member = self._members.get(user)
        if member is None:
            member = self._look_up(user)
            with self._lock:
                self._members[user] = member
        return member

    def _look_up(self, user: str) -> bool:
        try:
            info, own = self._api.call("users.info", user=user)["user"], self.own_identity
        except Refused as refusal:
            if refusal.code in ("user_not_found", "user_not_visible"):
                return False
            raise Later(str(refusal)) from None
        if info.get("is_bot") or info.get("is_stranger") or user == "USLACKBOT":
            return False
        enterprise = (info.get("enterprise_user") or {}).get("enterprise_id")
        same_enterprise = enterprise and enterprise == own["enterprise_id"]
        return bool(same_enterprise or info.get("team_id", own["team_id"]) == own["team_id"])
