"""`try`: the bot's conversation in a terminal, through the same actions as in Slack."""

import os
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from uuid import uuid4

import click

from bot.app import Purpose
from bot.cli.narration import HELP, Narrator
from bot.cli.options import game_option, opened, store_options
from bot.cli.terminal import say
from bot.core import wording
from bot.core.game import TERMINAL_USER, Game
from bot.core.jobs import Command, perform
from bot.core.origins import Origin
from bot.core.results import Result
from bot.features.answers.actions import hear
from bot.features.answers.additions import Place
from bot.features.answers.understanding import Contents
from bot.features.corrections.actions import WITHDRAW, Correct, picks_of
from bot.features.desk.actions import Approve
from bot.features.privacy.actions import keep_only_lessons_of
from bot.features.walk.commands import Steer, WalkMove
from classifier.errors import BearTestError
from classifier.games.emoji import CONFIRM_EMOJI, glyph
from classifier.games.questionnaire import Facet
from classifier.splitting import Splitter
from classifier.text_files import tidy

_A_SLIP = 0.8
_NOT_PART_OF_A_NAME = str.maketrans(dict.fromkeys(":.=\N{VARIATION SELECTOR-16}", " "))
_CONFIRMATIONS = ("yes", f":{CONFIRM_EMOJI}:", "\N{WHITE HEAVY CHECK MARK}")
_LEARNED = "Learned. I will read this answer that way."


@click.command("try")
@game_option
@store_options
def try_it() -> None:
    """Talk to the bot here, with no Slack.

    Answer, read, correct, and see it learn. Only what you correct or confirm is kept.
    """
    with suppress(ImportError):
        import readline  # noqa: F401  (line editing, where there is any)

    # So that closing the terminal tidies up, like quitting.
    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):
        signal.signal(getattr(signal, name), lambda *_: sys.exit(1))
    user = f"{TERMINAL_USER}{os.getpid()}"
    with opened(Purpose.WRITE, readers="") as game:
        try:
            Conversation(game, user, Narrator(game, user)).run()
        finally:
            keep_only_lessons_of(game, user)
            game.store.scrub(wait=True)


@dataclass
class Conversation:
    game: Game
    user: str
    narrator: Narrator
    undoing: list[list[Command]] = field(default_factory=list)
    """For each correction, the commands that take it back."""

    def run(self) -> None:
        self.narrator.welcome()
        while True:
            walking = self.game.store.walks.one(user=self.user, paused=False) is not None
            line = _ask("> ")
            if line is None and not walking:
                return
            try:
                self._respond(line, walking)
            except BearTestError as error:
                say(str(error), "red")
            self.narrator.catch_up()

    def _respond(self, line: str | None, walking: bool) -> None:
        if line is None:
            self._perform(Steer(self.user, WalkMove.FINISH))
        elif self.game.is_stopped_for(self.user):
            self._while_stopped(line)
        elif gentle_answer := self.narrator.gentle_answer_in(line):
            self._perform(gentle_answer)
        elif tap := self.narrator.tap_meant_by(line):
            self._perform(tap)
            self.narrator.after_tap()
        elif line.casefold() == "help":
            say(HELP)
        elif walking and not line:
            self._perform(Steer(self.user, WalkMove.SKIP))
        elif walking or not (self._obey(line) or self._place(line) or self._correct(line)):
            self._hear(line)

    def _while_stopped(self, line: str) -> None:
        if line.casefold() == "carry on":
            self._perform(Steer(self.user, WalkMove.CARRY_ON))
        elif line:
            self._hear(line)

    def _perform(self, *wanted: Command) -> None:
        for command in wanted:
            perform(self.game, command)

    def _hear(self, line: str) -> None:
        now = time.time()
        origin = Origin(f"terminal:{uuid4().hex}", self.user, self.user, now, ts=str(now))
        step = hear(self.game, origin, Contents(line))
        with self.game.store.transaction():
            step()

    def _obey(self, line: str) -> bool:
        word = line.casefold()
        if word == "why":
            self.narrator.show_results(self._shown(), why=True)
        elif word == "emoji":
            self.narrator.show_key(self._shown())
        elif word == "undo":
            self._undo()
        elif word in _CONFIRMATIONS:
            self._confirm()
        return word in ("", "why", "emoji", "undo", *_CONFIRMATIONS)

    def _shown(self) -> list[Result]:
        if not (results := self.narrator.results()):
            raise BearTestError("Give me an answer first.")
        return results

    def _game_of(self, results: Sequence[Result]) -> Game:
        return self.game.game_of_answer(results[0].answer_id if results else None)

    def _place(self, line: str) -> bool:
        if (unplaced := self.game.store.submissions.get(self.narrator.unplaced)) is None:
            return False
        for game in self.game.games_open_to(unplaced):
            if scene := game.questionnaire.scene_named(line):
                self._perform(Place(self.user, unplaced.id, scene.id, game=game.name))
                return True
        return False

    def _correct(self, line: str) -> bool:
        shown = self.narrator.results()
        correction = correction_in(line, shown, self._game_of(shown).splitter)
        if correction is None:
            return False
        result, facet, label = correction
        earlier = picks_of(self.game, result.answer_id, self.user).get(facet, WITHDRAW)
        self._teach(
            [Correct(self.user, {result.answer_id: {facet: label}})],
            [Correct(self.user, {result.answer_id: {facet: earlier}})],
        )
        return True

    def _confirm(self) -> None:
        ids = [result.answer_id for result in self._shown()]
        self._teach(
            [Approve(self.user, id, True) for id in ids],
            [Approve(self.user, id, False) for id in ids],
        )

    def _teach(self, lesson: list[Command], undoing: list[Command]) -> None:
        changed = self._perform_and_show(lesson)
        self.undoing.append(undoing)
        game = self._game_of(changed)
        learned = " ".join(wording.what_was_learned(game, result) for result in changed)
        say(f"{learned.strip() or _LEARNED}\n")

    def _undo(self) -> None:
        if not self.undoing:
            raise BearTestError("There is nothing to undo.")
        self._perform_and_show(self.undoing.pop())
        say("Undone.\n")

    def _perform_and_show(self, wanted: list[Command]) -> list[Result]:
        """Returns the results that changed."""
        before = self.narrator.results()
        self._perform(*wanted)
        changed = [result for result in self.narrator.results() if result not in before]
        self.narrator.show_results(changed)
        return changed


def _ask(prompt: str) -> str | None:
    """None when they have finished."""
    try:
        line = tidy(input(prompt))
    except EOFError:
        return None
    return None if line.casefold() in ("quit", "exit") else line


def correction_in(
    line: str, shown: Sequence[Result], splitter: Splitter
) -> tuple[Result, str, str] | None:
    """The result, facet and label in "dim", "⛅" or "forest.light dim". None if it is not one."""
    places = [(result, facet) for result in shown for facet in result.scene.facets.values()]
    meanings = [
        (result, facet.id, label)
        for result, facet in places
        for label in facet.labels
        if _words(line) in map(_words, _ways_to_say(result.scene.id, facet, label))
    ]
    if len(meanings) > 1:
        choices = (f"{result.scene.id}.{facet} {label}" for result, facet, label in meanings)
        raise BearTestError(f"Which one? Type one of: {', '.join(choices)}.")
    if meanings:
        return meanings[0]
    labels = [label for _, facet in places for label in facet.labels]
    near = get_close_matches(line.casefold(), labels, n=1, cutoff=_A_SLIP)
    if near and " " not in line and not splitter.split(line).certain:
        raise BearTestError(f"That is no answer or category. Did you mean '{near[0]}'?")
    return None


def _ways_to_say(scene: str, facet: Facet, label: str) -> list[str]:
    ways = [f"{prefix} {label}" for prefix in ("", facet.id, facet.title, f"{scene} {facet.id}")]
    if category := facet.categories.get(label):
        ways += [category.emoji, glyph(category.emoji)]
    return ways


def _words(text: str) -> list[str]:
    return text.casefold().translate(_NOT_PART_OF_A_NAME).split()
