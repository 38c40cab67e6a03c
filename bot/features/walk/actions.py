"""What a walker types and presses."""

from collections.abc import Collection
from dataclasses import replace
from enum import StrEnum
from functools import partial

from bot.core import answering, care, erasure, hooks, outbox, voting
from bot.core.amending import add_to, added_pieces
from bot.core.answering import Draft
from bot.core.game import Game
from bot.core.jobs import Command, RetryLater, Step, nothing, steps
from bot.core.listening import walk_of
from bot.core.notices import notice_in
from bot.core.origins import Line, Origin, heard_once, used_up
from bot.core.questions import ask
from bot.core.results import result_of, without_words
from bot.features.walk import course
from bot.features.walk.course import CarriedOn, SceneTold, Stayed
from classifier.reading.intents import COMMANDS, DESCRIPTIONS, Intent
from classifier.words import plain_words
from storage.queues import Job
from storage.submissions import Audience, Piece, Submission, Walk
from storage.votes import BY_TAP, VoteKind

# Labels for this many scenes are no answer to one.
_A_WHOLE_TEST = 4
_MOST_LINES_HELD = 5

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

    def run(self, game: Game) -> None:
        walk = walk_of(game, self.user)
        if self.move == WalkMove.CARRY_ON:
            _carry_on(game, self.user)
        elif game.is_stopped_for(self.user):
            care.say(game, self.user, care.StillHere())
        elif self.place and not is_at(walk, self.place):
            return
        elif walk:
            _move(game, walk, self.move)
        elif self.move in (WalkMove.START, WalkMove.START_AGAIN):
            course.start(game, self.user)


def _move(game: Game, walk: Walk, move: WalkMove) -> None:
    scenes = list(game.questionnaire.scenes)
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


@hooks.line_typed.listen
def _hear(game: Game, line: Line) -> Step | None:
    """The walk moves on only if the line surely answers its scene, or surely tells it to."""
    origin, walk, guess = line.origin, line.walk, line.guess
    if walk is None:
        starts = guess.is_a_command and guess.intent in (Intent.START, Intent.START_AGAIN)
        start = partial(Steer(line.user, WalkMove.START).run, game)
        return used_up(game, origin, start) if starts and origin.addressed else None
    split = game.splitter.split(line.text)
    if split.labelled and (walk.paused or len(split.answers) >= _A_WHOLE_TEST):
        return None
    if walk.paused:
        return _hear_while_paused(game, line, walk)
    if guess.is_a_command:
        return _obey(game, line, walk)
    above = _scene_above(game, origin, walk)
    if above not in (None, walk.scene) and (guess.intent in DESCRIPTIONS or not guess.sure):
        return add_to(game, course.submission_of(game, walk), origin, {above: line.text})
    if guess.sure and guess.intent == Intent.ANSWER:
        piece = Piece(walk.scene, line.text, origin.source)
        answer = _replace_answer(game, walk, piece)
        return heard_once(game, origin, steps(answer, partial(course.after_an_answer, game, walk)))
    return _stay(game, line, walk, guess.scene if guess.sure else None)


def _hear_while_paused(game: Game, line: Line, walk: Walk) -> Step | None:
    """None for what is dealt with as if there were no walk."""
    guess, text = line.guess, line.text
    if guess.is_a_command:
        goes_on = guess.intent in (Intent.START, Intent.START_AGAIN, Intent.FINISH)
        return _obey(game, line, walk) if goes_on else _stay(game, line, walk)
    is_talk = guess.sure and guess.intent not in DESCRIPTIONS
    if is_talk or care.care_for(game.questionnaire, text) or game.analyzer.is_foreign(text):
        return None
    return _stay(game, line, walk)


def _obey(game: Game, line: Line, walk: Walk) -> Step:
    move = WalkMove(line.guess.intent)
    if move == WalkMove.SKIP and course.answer_to(game, walk.submission_id, walk.scene):
        # "Next" may mean that the answer is to stay, so only the word itself clears it unasked.
        if "skip" not in plain_words(line.text):
            return _stay(game, line, walk)
        move = WalkMove.CLEAR_AND_SKIP
    if move == WalkMove.START_AGAIN:
        return _stay(game, line, walk)
    obey: Step = partial(Steer(line.user, move).run, game)
    if move == WalkMove.TAP_INSTEAD:
        obey = steps(obey, partial(course.stay, game, walk, Intent.TAP_INSTEAD))
    return used_up(game, line.origin, obey)


def _stay(game: Game, line: Line, walk: Walk, scene: str | None = None) -> Step:
    """The line is added to that scene or, with none, is held in case it was an answer."""
    source, before = line.origin.source, course.pieces_of(game, walk)
    too_old = [piece for piece in before if piece.is_left_out][: -_MOST_LINES_HELD + 1]
    added = added_pieces({scene: line.text}, source, Audience.PRIVATE)
    drafted = course.draft(game, walk, before, [*(p for p in before if p not in too_old), *added])
    guess = line.guess
    # A wrong guess at a question costs nothing, and one at a command would confuse.
    is_worth_saying = guess.sure or guess.intent not in COMMANDS
    intent = guess.intent if is_worth_saying else Intent.ANSWER
    reply = partial(course.stay, game, walk, intent, source, guess.scene)
    return heard_once(game, line.origin, steps(partial(_save, game, walk, drafted), reply))


def _scene_above(game: Game, origin: Origin, walk: Walk) -> str | None:
    """The scene of the telling, question or answer that a thread hangs from."""
    if origin.thread_ts is None:
        return None
    if message := game.store.messages.at(origin.channel, origin.thread_ts):
        if isinstance(notice := notice_in(message), SceneTold | Stayed):
            return notice.scene
        answer = game.store.answers.get(message.answer_id)
        return answer.scene if answer else None
    source = f"{origin.channel}:{origin.thread_ts}"
    return next((p.scene for p in course.pieces_of(game, walk) if p.added_by == source), None)


def _replace_answer(game: Game, walk: Walk, piece: Piece) -> Step:
    before = course.pieces_of(game, walk)
    others = [x for x in before if x.scene != walk.scene and x != replace(piece, scene=None)]
    drafted = course.draft(game, walk, before, [*others, piece])
    if piece.text:
        return partial(_save, game, walk, drafted)
    # Taps begin afresh, even if the scene was answered by taps before.
    drafted.changed[walk.scene] = without_words(game.questionnaire.scenes[walk.scene])
    return steps(partial(_erase_answer, game, walk), partial(_save, game, walk, drafted))


def _erase_answer(game: Game, walk: Walk) -> None:
    for answer in game.store.answers.where(submission_id=walk.submission_id, scene=walk.scene):
        erasure.erase_answer(game, answer, walk.user)


def _save(game: Game, walk: Walk, drafted: Draft) -> None:
    if walk_of(game, walk.user) != walk:
        raise RetryLater("its walk moved while it was being read", 0)
    answering.save(game, course.submission_of(game, walk), drafted)


@hooks.withheld_scenes_settled.listen
def _take_up(game: Game, submission: Submission, scenes: Collection[str | None]) -> None:
    walk = game.store.walks.one(submission_id=submission.id)
    if walk and walk.scene in scenes and not game.is_stopped_for(walk.user):
        course.after_an_answer(game, walk)


class Choose(Command, frozen=True, tag="choose"):
    """They have said where a held line belongs, or tapped a scene's first question, or both."""

    user: str
    place: Place
    scene: str
    source: str = ""
    """The held line's. With none, the scene is answered by taps alone."""
    label: str = ""

    def prepare(self, game: Game, job: Job) -> Step:
        walk = walk_of(game, self.user)
        if game.is_stopped_for(self.user):
            return care.still_here(game, self.user)
        if not walk or not is_at(walk, self.place) or self.scene not in game.questionnaire.scenes:
            return nothing
        before = course.pieces_of(game, walk)
        held = next((p for p in before if p.is_left_out and p.added_by == self.source), None)
        if held and self.scene != walk.scene:
            pieces = [replace(p, scene=self.scene) if p == held else p for p in before]
            return partial(_save, game, walk, course.draft(game, walk, before, pieces))
        # Of a double press on the first question, only one counts.
        is_wanted = held or (self.label and (self.source or walk.tapping))
        if not is_wanted or course.care_in_hand(game, walk).may_be_grave:
            return nothing
        piece = replace(held, scene=walk.scene) if held else Piece(walk.scene, "")
        then = partial(self._tap_and_go_on, game, walk, _teaches(game, self.user))
        return steps(_replace_answer(game, walk, piece), then)

    def _tap_and_go_on(self, game: Game, walk: Walk, teaches: bool) -> None:
        result = course.answer_to(game, walk.submission_id, walk.scene)
        assert result, "It has just been saved."
        game.store.walks.put(walk := replace(walk, tapping=False, paused=False))
        if self.label:
            facets = list(result.scene.facets)
            ask(game, result, facets[:1] if result.text else facets)
            first, *_ = game.store.questions.where(answer_id=result.answer_id)
            Tap(self.user, first.id, self.label).take(game, teaches)
        if result.text:
            course.after_an_answer(game, walk)


def _teaches(game: Game, user: str) -> bool:
    return game.teaches(user) and game.workspace.is_member(user)


class Tap(Command, frozen=True, tag="tap"):
    """The writer's answer to one of the bot's questions."""

    user: str
    question_id: int
    label: str

    def prepare(self, game: Game, job: Job) -> Step:
        return partial(self.take, game, _teaches(game, self.user))

    def take(self, game: Game, teaches: bool) -> None:
        store, question = game.store, game.store.questions.get(self.question_id)
        answer = store.answers.get(question.answer_id) if question and not question.tap else None
        result = result_of(game, answer.id) if answer else None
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
