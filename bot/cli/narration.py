"""Prints the bot's notices in a terminal, and remembers what is on the screen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from bot.cli import terminal
from bot.cli.terminal import say
from bot.core import care_wording, outcomes, wording
from bot.core.care import GentleQuestion, StillAsking, StillHere, Support
from bot.core.game import Game
from bot.core.jobs import Command
from bot.core.listening import walk_of
from bot.core.notices import Notice, Reply, Text, WhichGame, notice_in
from bot.core.outcomes import Outcome
from bot.core.questions import OpenQuestion
from bot.core.results import Result
from bot.features.answers.submitting import Chat, ChooseGame
from bot.features.care.actions import Heard, SayIfReal
from bot.features.walk import course, prompts
from bot.features.walk.commands import AddLine, Choose, Steer, Tap, WalkMove
from bot.features.walk.course import CarriedOn, SceneTold, Stayed, WalkPaused
from classifier.games.emoji import glyph
from classifier.games.questionnaire import UNSTATED, Category
from classifier.reading.intents import Intent
from storage.messages import Message
from storage.submissions import Care, Problem, Walk

HELP = """\
walk      asks you about each scene in turn. Then: Enter skips, and tap, back and stop steer
play GAME turns to another game, and keeps your place in this one
NUMBER    answers the last question
why       shows the words behind the last reading
emoji     lists the categories of the last reading
CATEGORY  corrects it: type the category or its emoji, or the facet and then the category
yes       confirms it
undo      takes back your last correction
quit      ends a walk and reads it, or else leaves"""
_TO_CARRY_ON = "When you would like to, type carry on."
_SMALL_TALK = {
    Intent.HELP: HELP,
    Intent.GREETING: "Hello! Type walk to begin.",
    Intent.THANKS: "You're welcome!",
    Intent.REMARK: "Type why to see how I got there, or the right category to correct me.",
    Intent.TEAM: "Teams play in Slack, with /bear round.",
    Intent.MY_PLACE: "Teams play in Slack, with /bear round.",
    Intent.MY_TYPE: "You have no type yet. Type walk, and I'll tell you.",
    Intent.PRIVACY: "Nothing leaves this machine, and only what you correct or confirm is kept.",
}


@dataclass
class Narrator:
    game: Game
    user: str
    unplaced: int | None = None
    """The submission with text that is waiting for a scene."""
    _shown: int | None = None
    _asking: Message | None = None
    """The newest notice that may hold a question."""
    _choices: list[Command] = field(default_factory=list)
    """What the numbers on the screen do, while a walk waits to hear what a line was."""
    _gentle_question: int | None = None

    def welcome(self) -> None:
        questionnaire = self.game.questionnaire
        say(questionnaire.title, "bold")
        say(f"{questionnaire.intro} {questionnaire.disclaimer}".strip())
        example = f', such as "{questionnaire.example}"' if questionnaire.example else ""
        say(f"\nType walk for the whole test, or an answer{example}.")
        for other in self.game.on_offer[1:]:
            say(f"Type play {other.name} for {other.questionnaire.title}.")
        say("Or type help, or quit.\n")

    def results(self) -> list[Result]:
        outcome = outcomes.in_reply(self.game, self._shown)
        return outcome.readable if outcome else []

    def catch_up(self) -> None:
        """Print whatever the bot has said since the last time."""
        while self.game.unprinted:
            self._print(self.game.unprinted.pop(0))

    def _print(self, message: Message) -> None:
        self._choices = []
        match notice := notice_in(message):
            case Reply():
                if outcome := outcomes.in_reply(self.game, message.submission_id):
                    self._reply(outcome, message)
            case WhichGame():
                self._ask_which_game(message.submission_id or 0)
            case SceneTold():
                self._asking = message
                self._ask()
                self._tell(self.game.game_of_message(message), notice)
            case Stayed() if walk := walk_of(self.game, self.user):
                self._asking = message
                self._stay(self.game.game_of(walk), walk, notice)
            case WalkPaused():
                self._paused(message)
            case Text():
                say(f"{notice.text}\n")
            case Chat(Intent.MY_TYPE) if own := outcomes.with_their_type(self.game, self.user):
                terminal.show_portrait(own.portrait)
            case Chat(Intent.MY_TYPE) if not self.game.questionnaire.types:
                say(wording.NO_TYPES)
            case Chat(Intent.LENGTH):
                say(wording.how_long(self.game))
            case Chat():
                say(_SMALL_TALK.get(notice.topic, HELP))
            case _:
                self._print_with_care(notice, message)

    def _print_with_care(self, notice: Notice, message: Message) -> None:
        game = self.game
        match notice:
            case Support(grave=True):
                say(terminal.word_of_care(game, Care.GRAVE))
                say(f"{care_wording.NO_HURRY} {_TO_CARRY_ON}\n", "dim")
            case Support():
                say(terminal.word_of_care(game, Care.LOSS))
            case StillHere():
                say(care_wording.still_here(game))
                say(f"{care_wording.STILL_STOPPED} {_TO_CARRY_ON}\n", "dim")
            case GentleQuestion():
                self._ask_gently(message.id, care_wording.question(scenes=""))
            case StillAsking():
                self._ask_gently(notice.question_id, care_wording.STILL_ASKING)
            case Heard():
                say(f"{care_wording.HEARD}\n{care_wording.help_line(game)}\n")
            case CarriedOn():
                say(f"{care_wording.CARRIED_ON} Type walk to begin.\n")

    def _ask_gently(self, question_id: int, text: str) -> None:
        self._gentle_question, self._asking = question_id, None
        say(f"{text}\n  1  Just the story\n  2  It's real")
        say(f"{care_wording.help_line(self.game)}\n", "dim")

    def gentle_answer_in(self, line: str) -> SayIfReal | None:
        if self._gentle_question is None or self._question() or line not in ("1", "2"):
            return None
        question_id, self._gentle_question = self._gentle_question, None
        return SayIfReal(self.user, question_id, real=line == "2")

    def _ask_which_game(self, submission_id: int) -> None:
        games, self._asking = self.game.on_offer, None
        self._choices = [ChooseGame(self.user, submission_id, game.name) for game in games]
        say("I can't tell which game that answers. Which is it?")
        _list(game.questionnaire.title for game in games)

    def _paused(self, message: Message) -> None:
        if self.game.store.walks.one(submission_id=message.submission_id, in_hand=True):
            say("Stopped. Type walk to carry on.\n")
        else:
            game = self.game.game_of_message(message)
            say(
                f"I've kept your place in {game.questionnaire.title}. Type play {game.name} for it."
            )

    def _tell(self, game: Game, told: SceneTold) -> None:
        scenes = game.scenes_in_play(also=told.scene)
        scene, place = scenes[told.scene], list(scenes).index(told.scene) + 1
        if told.first:
            say("Enter skips a scene. Type tap to choose instead, or back, or quit.", "dim")
        say(f"\n{scene.title} ({place} of {len(scenes)})", "bold")
        say(scene.telling)
        if self._question():
            say("Type your answer, or first a number for the question above.", "dim")

    def _stay(self, game: Game, walk: Walk, stayed: Stayed) -> None:
        if self._question():
            self._ask()
            return
        say(prompts.reply_to(game, walk, stayed) or _SMALL_TALK.get(stayed.intent, ""))
        if stayed.intent != Intent.START_AGAIN:
            say(game.questionnaire.scenes[walk.scene].telling)
        choices = self._choices_for(game, walk, stayed)
        self._choices = list(choices.values())
        _list(choices)
        if choices:
            say("Type your answer, or a number.", "dim")

    def _choices_for(self, game: Game, walk: Walk, stayed: Stayed) -> dict[str, Command]:
        user, place = self.user, (walk.submission_id, walk.step)
        source = stayed.source if course.held_line(game, walk, stayed.source) else ""
        choices: dict[str, Command] = {}
        if stayed.intent == Intent.START_AGAIN:
            choices["Erase and start again"] = Steer(user, WalkMove.ERASE_AND_START, place)
        elif walk.paused:
            choices["Carry on"] = Steer(user, WalkMove.START, place)
        elif stayed.intent == Intent.SKIP:
            choices["Keep my answer"] = Steer(user, WalkMove.SKIP, place)
            choices["Clear it and skip"] = Steer(user, WalkMove.CLEAR_AND_SKIP, place)
        elif walk.tapping or (source and prompts.shows_the_first_question(game, walk, stayed)):
            facet = next(iter(game.questionnaire.scenes[walk.scene].facets.values()))
            say(facet.asking, "bold")
            kept = "" if walk.tapping else source
            choices = {
                _option(c): Choose(user, place, kept, c.id) for c in facet.categories.values()
            }
            if walk.tapping:
                choices[wording.CANT_SAY] = Choose(user, place, "", UNSTATED)
        if source:
            choices[prompts.keeping(game, walk)] = Choose(user, place, source)
            for scene in prompts.could_add_to(game, walk, stayed):
                choices[f"Add it to {wording.the(scene)}"] = AddLine(user, place, source, scene.id)
        return choices

    def _reply(self, outcome: Outcome, message: Message) -> None:
        submission = outcome.submission
        self.unplaced = submission.id if outcome.left_out else None
        if outcome.readable:
            self._shown, self._asking = submission.id, message
            say()
            terminal.show_portrait(outcome.portrait)
            self.show_results(outcome.results)
            if len(outcome.results) == 1:
                self.show_key(outcome.results)
            if outcomes.is_their_first_in_another_language(self.game, outcome):
                say(wording.ANSWERS_IN_ENGLISH, "dim")
            say("Misread? Type the right category. Or type yes, why or emoji.\n", "dim")
        elif not outcome.care:
            self._explain(outcome)
        for piece in outcome.left_out:
            say(f"Left out: “{piece.text}”. To have it read, type its scene.", "yellow")
        if outcome.readable:
            self._ask()

    def _explain(self, outcome: Outcome) -> None:
        problem = outcome.submission.problem
        if problem == Problem.HELP:
            say(HELP)
        else:
            say(outcome.why_there_are_no_answers, "red")
        if problem == Problem.OTHER_LANGUAGE:
            say(care_wording.help_line(self.game), "dim")

    def show_results(self, results: Sequence[Result], why: bool = False) -> None:
        for result in results:
            terminal.show_result(result, why)

    def show_key(self, results: Sequence[Result]) -> None:
        for scene in (result.scene for result in results):
            for facet in scene.facets.values():
                key = "  ".join(f"{glyph(c.emoji)} {c.id}" for c in facet.categories.values())
                say(f"{scene.id}.{facet.id}: {key}", "dim")

    def _question(self) -> OpenQuestion | None:
        if self._asking is None:
            return None
        if Reply.is_in(self._asking):
            outcome = outcomes.in_reply(self.game, self._asking.submission_id)
            return outcome.question if outcome else None
        notice, id = notice_in(self._asking), self._asking.submission_id
        if isinstance(notice, SceneTold):
            return prompts.asked_above(self.game, id, notice.asks_about).question
        assert isinstance(notice, Stayed)
        return prompts.tapped_instead(self.game, id, notice.scene).question

    def _ask(self) -> None:
        if question := self._question():
            if question.result.other_language and not question.result.taps:
                say(wording.ONLY_ENGLISH, "yellow")
                say(care_wording.help_line(self.game), "dim")
            say(f"{question.result.scene.title}: {question.facet.asking}", "bold")
            _list([*map(_option, question.options), wording.CANT_SAY])

    def tap_meant_by(self, line: str) -> Command | None:
        choices = self._choices
        if question := self._question():
            labels = [*(category.id for category in question.options), UNSTATED]
            choices = [Tap(self.user, question.id, label) for label in labels]
        return {str(number): choice for number, choice in enumerate(choices, 1)}.get(line)

    def after_tap(self) -> None:
        """The next question or, after a result's last, the scenes that the taps have changed."""
        self._choices = []
        if self._question():
            self._ask()
        elif self._asking and Reply.is_in(self._asking):
            outcome = outcomes.in_reply(self.game, self._shown)
            terminal.show_portrait(outcome.portrait if outcome else None)
            self.show_results([result for result in self.results() if result.taps])
        else:
            say("Noted.", "dim")


def _option(category: Category) -> str:
    return f"{glyph(category.emoji)} {category.button}"


def _list(options: Iterable[str]) -> None:
    for number, option in enumerate(options, 1):
        say(f"  {number}  {option}")
