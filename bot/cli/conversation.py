"""`try`: the bot's conversation in a terminal."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import click

from bot import forgetting, importing
from bot.cli import terminal
from bot.cli.options import opened, store_options
from bot.cli.terminal import say
from bot.core import Core
from bot.results import Result, read_now
from bot.wiring import Purpose
from classifier.emoji import CONFIRM_EMOJI, glyph
from classifier.errors import BearTestError, suggestion
from classifier.questionnaire import Facet
from classifier.samples import Sample
from classifier.text_files import tidy
from storage.answers import Answer

_HELP = """\
walk      asks you about each scene in turn
why       shows the words behind the last reading
emoji     lists the categories of the last reading
CATEGORY  corrects it: type the category or its emoji, or the facet and then the category
yes       confirms it
undo      takes back your last correction
quit      ends this"""
_CONFIRMATIONS = ("yes", f":{CONFIRM_EMOJI}:", "\N{WHITE HEAVY CHECK MARK}")


@click.command("try")
@store_options
def try_it() -> None:
    """Talk to the bot here, with no Slack.

    Answer, read, correct, and see it learn. Only what you correct or confirm is stored.
    """
    with suppress(ImportError):
        import readline  # noqa: F401  (line editing, where there is any)

    with opened(Purpose.WRITE) as core:
        Conversation(core).run()


@dataclass
class _Shown:
    """An answer that is on the screen, and its copy in the store once it has a label."""

    result: Result
    stored: Answer | None = None


@dataclass
class Conversation:
    core: Core
    shown: list[_Shown] = field(default_factory=list)
    history: list[list[tuple[_Shown, dict[str, str]]]] = field(default_factory=list)
    """For each correction, the labels that it replaced."""

    def run(self) -> None:
        questionnaire = self.core.questionnaire
        say(questionnaire.title, "bold")
        say(f"{questionnaire.intro} {questionnaire.disclaimer}".strip())
        example = f', such as "{questionnaire.example}"' if questionnaire.example else ""
        say(f"\nType an answer{example}.\nOr type walk for the whole test, help, or quit.\n")
        with suppress(EOFError):
            while True:
                try:
                    self._respond(_ask("> "))
                except BearTestError as error:
                    say(str(error), "red")

    def _respond(self, line: str) -> None:
        commands = {
            "": lambda: None,
            "help": lambda: say(_HELP),
            "walk": self._walk,
            "why": self._why,
            "emoji": self._emoji,
            "undo": self._undo,
            **dict.fromkeys(_CONFIRMATIONS, self._confirm),
        }
        if command := commands.get(line.casefold()):
            command()
        elif meanings := self._corrections(line):
            self._correct(meanings)
        elif (split := self.core.splitter.split(line)).answers:
            self._read(split.answers)
        elif self.shown and len(line.split()) == 1:
            facets = [facet for shown in self.shown for facet in shown.result.scene.facets.values()]
            labels = dict.fromkeys(label for facet in facets for label in facet.labels)
            raise BearTestError(f"That is no answer or category. {suggestion(line, labels)}")
        else:
            raise BearTestError(self.core.splitter.why_empty(split))

    def _walk(self) -> None:
        say("Press Enter to skip a scene, or type quit to skip the rest.", "dim")
        answers = {}
        with suppress(EOFError):
            for scene in self.core.questionnaire.scenes.values():
                say(" ".join([scene.prompt, *(f.choice for f in scene.facets.values())]).strip())
                answers[scene.id] = _ask(f"{scene.title}: ")
        self._read({scene: text for scene, text in answers.items() if text})

    def _read(self, answers: dict[str, str]) -> None:
        say()
        self.shown = [_Shown(read_now(self.core, *answer, True)) for answer in answers.items()]
        for shown in self.shown:
            terminal.show_result(shown.result)
        if len(self.shown) == 1:
            self._emoji()
        if self.shown:
            say("Misread? Type the right category. Or type yes, why or emoji.\n", "dim")

    def _last(self) -> list[_Shown]:
        if not self.shown:
            raise BearTestError("Give me an answer first.")
        return self.shown

    def _why(self) -> None:
        for shown in self._last():
            terminal.show_result(shown.result, why=True)

    def _emoji(self) -> None:
        for scene in (shown.result.scene for shown in self._last()):
            for facet in scene.facets.values():
                key = "  ".join(f"{glyph(c.emoji)} {c.id}" for c in facet.categories.values())
                say(f"{scene.id}.{facet.id}: {key}", "dim")

    def _corrections(self, line: str) -> list[tuple[_Shown, str, str]]:
        return [
            (shown, facet.id, label)
            for shown in self.shown
            for facet in shown.result.scene.facets.values()
            for label in facet.labels
            if _plain(line) in map(_plain, _ways_to_say(shown.result.scene.id, facet, label))
        ]

    def _correct(self, meanings: list[tuple[_Shown, str, str]]) -> None:
        if len(meanings) > 1:
            choices = (f"{shown.result.scene.id}.{facet} {x}" for shown, facet, x in meanings)
            raise BearTestError(f"Which one? Type one of: {', '.join(choices)}.")
        shown, facet, label = meanings[0]
        self._teach([(shown, {**shown.result.labels, facet: label})])

    def _confirm(self) -> None:
        changes = []
        for shown in self._last():
            claimed = {f: r.category for f, r in shown.result.readings.items() if r.claimed}
            changes.append((shown, claimed | dict(shown.result.labels)))
        self._teach(changes)

    def _teach(self, changes: list[tuple[_Shown, dict[str, str]]]) -> None:
        before = [(shown, dict(shown.result.labels)) for shown, _ in changes]
        self._relabel(changes)
        self.history.append(before)
        say("Learned. I will read this answer that way, and lean that way on others like it.\n")

    def _undo(self) -> None:
        if not self.history:
            raise BearTestError("There is nothing to undo.")
        self._relabel(self.history[-1])
        self.history.pop()
        say("Undone.\n")

    def _relabel(self, changes: list[tuple[_Shown, dict[str, str]]]) -> None:
        for shown, labels in changes:
            with self.core.store.transaction():
                if shown.stored:
                    forgetting.erase_answer(self.core, shown.stored)
                sample = Sample(shown.result.scene.id, shown.result.text, labels)
                stored = importing.add_samples(self.core, [sample])[0] if labels else None
            shown.stored, shown.result = stored, replace(shown.result, labels=labels)
            terminal.show_result(shown.result)


def _ask(prompt: str) -> str:
    if (line := tidy(input(prompt))).casefold() in ("quit", "exit"):
        raise EOFError
    return line


def _ways_to_say(scene: str, facet: Facet, label: str) -> list[str]:
    ways = [f"{prefix} {label}" for prefix in ("", facet.id, facet.title, f"{scene} {facet.id}")]
    if category := facet.categories.get(label):
        ways += [category.emoji, glyph(category.emoji)]
    return ways


def _plain(text: str) -> list[str]:
    return text.casefold().translate(str.maketrans(":.=\ufe0f", "    ")).split()
