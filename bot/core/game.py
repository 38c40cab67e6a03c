"""The context that every function of the bot is given."""

import random
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import Any, Protocol

from bot.core.timings import Timings
from bot.settings import Settings
from classifier.games.questionnaire import Questionnaire
from classifier.reading.analyzer import Analyzer
from classifier.splitting import Splitter
from storage.messages import Message
from storage.store import Clock, Store
from storage.submissions import Submission
from storage.votes import Role

TERMINAL_USER = "terminal-"
"""How the id of a visitor to the terminal begins."""


class Workspace(Protocol):
    """What only Slack knows. Asking may be slow, and may raise `RetryLater`."""

    def is_member(self, user: str) -> bool: ...

    def name_of(self, user: str) -> str: ...

    def timezone(self, user: str) -> tzinfo: ...

    def link_to(self, channel: str, ts: str) -> str: ...

    def text_of(self, file: dict[str, Any]) -> str: ...


class NoWorkspace:
    """For the command line, where whoever can open the store is trusted."""

    def is_member(self, user: str) -> bool:
        return True

    def name_of(self, user: str) -> str:
        return user

    def timezone(self, user: str) -> tzinfo:
        return UTC

    def link_to(self, channel: str, ts: str) -> str:
        return ""

    def text_of(self, file: dict[str, Any]) -> str:
        return ""


@dataclass(frozen=True, eq=False)
class Game:
    settings: Settings
    store: Store
    analyzer: Analyzer
    splitter: Splitter
    workspace: Workspace
    clock: Clock
    timings: Timings
    chance: random.Random
    unprinted: list[Message] = field(default_factory=list)
    """What has been said to a visitor to the terminal, and is never queued for Slack."""
    scratch: dict[str, Any] = field(default_factory=dict)
    """What this process remembers from one job to the next, and can do without after a restart."""

    @property
    def questionnaire(self) -> Questionnaire:
        return self.analyzer.questionnaire

    @property
    def readers(self) -> frozenset[str]:
        return self.settings.readers

    def teaches(self, user: str) -> bool:
        return not self.readers or user in self.readers

    def role_of(self, user: str, submission: Submission | None) -> Role:
        if user in self.readers or user.startswith(TERMINAL_USER):
            return Role.READER
        return Role.WRITER if submission and submission.writer == user else Role.MEMBER

    def is_stopped_for(self, user: str) -> bool:
        """After a grave answer, until they choose to carry on."""
        return self.store.stops.one(user=user) is not None
