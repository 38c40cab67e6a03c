"""What a walker presses: a move, a tap, or where a held line belongs."""

from dataclasses import replace
from enum import StrEnum
from functools import partial

from bot.core import care, erasure, hooks, outbox, voting
from bot.core.game import Bot, Game
from bot.core.jobs import Command, Step, nothing, steps
from bot.core.listening import walk_of
from bot.core.questions import ask
from bot.core.results import result_of
from bot.features.walk import course
from bot.features.walk.course import CarriedOn
from classifier.reading.intents import Intent
from storage.queues import Job
from storage.submissions import Piece, Walk
from storage.votes import BY_TAP, VoteKind

Place = tuple[int, int]
"""The submission and the step that a button was drawn for."""


class WalkMove(StrEnum):
    """Each command that can be typed has its intent's name."""

    START = "start"
    START_AGAIN = "start_again"
    """It asks first."""
    ERASE_AND_START = "erase_and_start"
    SKIP = "skip"
    """It keeps any answer that the scene has."""
    CLEAR_AND_SKIP = "clear_and_skip"
    BACK = "back"
    STOP = "stop"
    FINISH = "finish"
    TAP_INSTEAD = "tap_instead"
    CARRY_ON = "carry_on"
    """After the game has stopped for a grave answer."""


def is_at(walk: Walk | None, place: Place) -> bool:
    return walk is not None and place == (walk.submission_id, walk.step)


class Steer(Command, frozen=True, tag="steer"):
    user: str
    move: WalkMove
    place: Place | None = None
    game: str = ""
    """The one to start or to take up, whichever walk they have in hand."""

    def run(self, bot: Bot) -> None:
        walk = walk_of(bot, self.user)
        if self.move == WalkMove.CARRY_ON:
            _carry_on(bot.game_of(walk), self.user)
        elif bot.is_stopped_for(self.user):
            care.say(bot, self.user, care.StillHere())
        elif game := bot.game_named(self.game):
            course.start(game, self.user)
        elif self.place and not is_at(walk, self.place):
            return
        elif walk:
            _move(bot.game_of(walk), walk, self.move)
        elif self.move in (WalkMove.START, WalkMove.START_AGAIN):
            course.start(bot.default_game, self.user)


def _move(game: Game, walk: Walk, move: WalkMove) -> None:
    scenes = list(game.scenes_in_play(also=walk.scene))
    match move:
        case WalkMove.START:
            course.tell(game, walk, walk.scene)
        case WalkMove.START_AGAIN:
            course.stay(game, walk, Intent.START_AGAIN)
        case WalkMove.ERASE_AND_START:
            erasure.forget_submission(game, course.submission_of(game, walk), walk.user)
            course.start(game, walk.user)
        case WalkMove.SKIP:
            course.go_on(game, walk)
        case WalkMove.CLEAR_AND_SKIP:
            pieces = course.pieces_of(game, walk)
            course.drop(game, walk, [p for p in pieces if p.scene == walk.scene and not p.withheld])
            course.go_on(game, walk)
        case WalkMove.BACK:
            course.tell(game, walk, scenes[max(scenes.index(walk.scene) - 1, 0)])
        case WalkMove.STOP:
            course.pause(game, walk)
        case WalkMove.FINISH:
            course.finish(game, walk)
        case WalkMove.TAP_INSTEAD:
            game.store.walks.put(replace(walk, tapping=True))


def _carry_on(game: Game, user: str) -> None:
    """After a grave answer. They are not made to face its scene again."""
    game.store.stops.delete(user=user)
    walk = walk_of(game, user)
    if walk is None:
        outbox.post(game, CarriedOn(), user)
    elif walk.paused and course.care_in_hand(game, walk):
        course.go_on(game, walk)
    elif walk.paused:
        course.tell(game, walk, walk.scene)


class AddLine(Command, frozen=True, tag="add_line"):
    """A held line is more of an answer that they have given."""

    user: str
    place: Place
    source: str
    scene: str

    def prepare(self, bot: Bot, job: Job) -> Step:
        game = bot.game_of_submission(self.place[0])
        walk = walk_of(game, self.user)
        if not walk or not is_at(walk, self.place) or self.scene not in game.questionnaire.scenes:
            return nothing
        before, held = course.pieces_of(game, walk), course.held_line(game, walk, self.source)
        pieces = [replace(p, scene=self.scene) if p == held else p for p in before]
        return partial(course.save, game, walk, course.draft(game, walk, before, pieces))


class Choose(Command, frozen=True, tag="choose"):
    """They have kept a held line as the answer, or tapped the scene's first question, or both."""

    user: str
    place: Place
    source: str = ""
    """The held line's. With none, the scene is answered by taps alone."""
    label: str = ""

    def prepare(self, bot: Bot, job: Job) -> Step:
        game = bot.game_of_submission(self.place[0])
        walk = walk_of(game, self.user)
        if game.is_stopped_for(self.user):
            return care.still_here(game, self.user)
        if not walk or not is_at(walk, self.place):
            return nothing
        held = course.held_line(game, walk, self.source)
        # Of a double press on the first question, only one counts.
        is_wanted = held or (self.label and (self.source or walk.tapping))
        if not is_wanted or course.care_in_hand(game, walk).may_be_grave:
            return nothing
        piece = replace(held, scene=walk.scene) if held else Piece(walk.scene, "")
        then = partial(self._tap_and_go_on, game, walk, _teaches(game, self.user))
        return steps(course.replace_answer(game, walk, piece), then)

    def _tap_and_go_on(self, game: Game, walk: Walk, teaches: bool) -> None:
        result = course.answer_to(game, walk.submission_id, walk.scene)
        game.store.walks.put(walk := replace(walk, tapping=False, paused=False))
        if result is None:
            # Its scene has been switched off since it was told.
            course.go_on(game, walk)
            return
        if self.label:
            facets = list(result.scene.facets)
            ask(game, result, facets[:1] if result.text else facets)
            first, *_ = game.store.questions.where(answer_id=result.answer_id)
            Tap(self.user, first.id, self.label).take(game, teaches)
        if result.text:
            course.after_an_answer(game, walk)


def _teaches(bot: Bot, user: str) -> bool:
    return bot.teaches(user) and bot.workspace.is_member(user)


class Tap(Command, frozen=True, tag="tap"):
    """The writer's answer to one of the bot's questions."""

    user: str
    question_id: int
    label: str

    def prepare(self, bot: Bot, job: Job) -> Step:
        return partial(self.take, bot, _teaches(bot, self.user))

    def take(self, bot: Bot, teaches: bool) -> None:
        store, question = bot.store, bot.store.questions.get(self.question_id)
        answer = store.answers.get(question.answer_id) if question and not question.tap else None
        game, result = bot.game_of(answer), result_of(bot, answer.id) if answer else None
        if not (question and answer and result and question.facet in result.scene.facets):
            return
        # Where the text said nothing, the tap is no label for it.
        is_a_label = teaches and result.readings[question.facet].claimed and not answer.junk
        if game.questionnaire.is_live(answer.scene, question.facet, self.label):
            kind = VoteKind.LABEL if is_a_label else VoteKind.OWN_WORD
            opinion = voting.Opinion(question.facet, self.label, kind)
            voting.vote(game, result, self.user, BY_TAP, [opinion])
        store.questions.update(question.id, tap=self.label)
        hooks.settled_by_writer(game, answer.id, question.facet)
        outbox.submission_changed(game, answer.submission_id or 0, at_once=True)
        # A scene that is done by taps alone ends with its last tap.
        walk = store.walks.one(submission_id=answer.submission_id, scene=answer.scene, paused=False)
        is_done = all(question.tap for question in store.questions.where(answer_id=answer.id))
        if walk and is_done and not answer.text:
            course.go_on(game, walk)
