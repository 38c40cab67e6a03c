"""The context that every function is given: the bot as a whole, or the bot playing one game."""

import random
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from functools import cached_property
from typing import Any, Protocol

from bot.core.timings import Timings
from bot.settings import Settings
from classifier.errors import BearTestError
from classifier.games.questionnaire import Questionnaire, Scene
from classifier.reading.analyzer import Analyzer
from classifier.splitting import Splitter
from storage.learned import StoredCounts
from storage.messages import Message
from storage.store import Clock, Store
from storage.submissions import Submission
from storage.votes import Role

TERMINAL_USER = "terminal-"
"""How the id of a visitor to the terminal begins."""
SENSITIVE_OFF = "sensitive_scenes_off"
"""The store's fact that says so."""


class Workspace(Protocol):
    """What only Slack knows. Asking may be slow, and may raise `RetryLater`."""

    def is_member(self, user: str) -> bool: ...

    def is_admin(self, user: str) -> bool: ...

    def name_of(self, user: str) -> str: ...

    def timezone(self, user: str) -> tzinfo: ...

    def link_to(self, channel: str, ts: str) -> str: ...

    def text_of(self, file: dict[str, Any]) -> str: ...


class NoWorkspace:
    """For the command line, where whoever can open the store is trusted."""

    def is_member(self, user: str) -> bool:
        return True

    def is_admin(self, user: str) -> bool:
        return True

    def name_of(self, user: str) -> str:
        return user

    def timezone(self, user: str) -> tzinfo:
        return UTC

    def link_to(self, channel: str, ts: str) -> str:
        return ""

    def text_of(self, file: dict[str, Any]) -> str:
        return ""


class OfAGame(Protocol):
    """A submission, answer, walk or round."""

    @property
    def game_id(self) -> int: ...


@dataclass(frozen=True, eq=False)
class Bot:
    """What all the games share. To read or word anything, first find the `Game` that it is in."""

    settings: Settings
    store: Store
    workspace: Workspace
    clock: Clock
    timings: Timings
    chance: random.Random
    games: dict[int, "Game"] = field(default_factory=dict)
    """By id, every game that the store holds. The default comes first."""
    unprinted: list[Message] = field(default_factory=list)
    """What has been said to a visitor to the terminal, and is never queued for Slack."""
    scratch: dict[str, Any] = field(default_factory=dict)
    """What this process remembers from one job to the next, and can do without after a restart."""

    @property
    def on_offer(self) -> list["Game"]:
        return [game for game in self.games.values() if game.is_on_offer]

    @property
    def default_game(self) -> "Game":
        return self.on_offer[0]

    def game_named(self, name: str) -> "Game | None":
        return next((game for game in self.on_offer if game.name == name), None)

    def game_for_a_job(self, name: str) -> "Game":
        """The default, if the job names none. A job that fails here can be retried."""
        game = self.game_named(name) if name else self.default_game
        if game is None:
            raise BearTestError(f"The game '{name}' is no longer on offer.")
        return game

    def game_of(self, record: OfAGame | None) -> "Game":
        """Anything can be forgotten at any time, and then any game will do to find it gone."""
        return self.games[record.game_id] if record else self.default_game

    def game_of_submission(self, id: int | None) -> "Game":
        return self.game_of(self.store.submissions.get(id))

    def game_of_answer(self, id: int | None) -> "Game":
        return self.game_of(self.store.answers.get(id))

    def game_of_round(self, id: int | None) -> "Game":
        return self.game_of(self.store.rounds.get(id))

    def game_of_message(self, message: Message) -> "Game":
        if message.round_id:
            return self.game_of_round(message.round_id)
        if message.answer_id:
            return self.game_of_answer(message.answer_id)
        return self.game_of_submission(message.submission_id)

    def games_open_to(self, submission: Submission) -> list["Game"]:
        """Text in which no answer was found may yet be for any."""
        return self.on_offer if submission.problem else [self.game_of(submission)]

    @property
    def takes_care(self) -> bool:
        """One game that wants it is enough, since the game of a message may be a guess."""
        return any(game.questionnaire.care for game in self.on_offer)

    @property
    def sensitive_scenes(self) -> list[Scene]:
        """Those of every game on offer."""
        return [x for game in self.on_offer for x in game.questionnaire.sensitive_scenes.values()]

    @property
    def sensitive_scenes_are_off(self) -> bool:
        return bool(self.store.facts.get(SENSITIVE_OFF))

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


@dataclass(frozen=True, eq=False, kw_only=True)
class Game(Bot):
    """One that is no longer on offer has no scenes. What it holds waits, and can be erased."""

    id: int
    analyzer: Analyzer

    @property
    def questionnaire(self) -> Questionnaire:
        return self.analyzer.questionnaire

    @property
    def name(self) -> str:
        """What people call it in a command."""
        return self.questionnaire.id

    @property
    def is_on_offer(self) -> bool:
        return bool(self.questionnaire.scenes)

    @property
    def counts(self) -> StoredCounts:
        return self.store.counts_of(self.id)

    @cached_property
    def splitter(self) -> Splitter:
        return Splitter(self.analyzer)

    @cached_property
    def fingerprint(self) -> str:
        """Off the offer it has no counts, as a forgotten person could not be taken out of them."""
        return self.analyzer.fingerprint() if self.is_on_offer else ""

    @cached_property
    def sensitive_names(self) -> set[str]:
        """What people call any game's sensitive scenes, unless an open one here is called that."""
        open_scenes = [x for x in self.questionnaire.scenes.values() if not x.sensitive]
        return _names_of(self.sensitive_scenes) - _names_of(open_scenes)

    def scenes_in_play(self, also: str = "") -> dict[str, Scene]:
        """Without those that are switched off. `also` is one that a walk was already at."""
        are_off = self.sensitive_scenes_are_off
        return {
            id: scene
            for id, scene in self.questionnaire.scenes.items()
            if id == also or not (scene.sensitive and are_off)
        }


def _names_of(scenes: list[Scene]) -> set[str]:
    return {name for scene in scenes for name in (scene.id, *scene.names)}
