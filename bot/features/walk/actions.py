"""The guided walk: one scene at a time, ending in an ordinary submission."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple
from uuid import uuid4

from bot.core import answering, care, erasure, hooks, outbox, small_talk, voting, wording
from bot.core.amending import add_to
from bot.core.answering import Draft, Sender
from bot.core.game import Game
from bot.core.jobs import Command, Step
from bot.core.notices import Ask, Notice, notice_in
from bot.core.origins import Line, Origin, begin_submission, heard_once, used_up
from bot.core.questions import OpenQuestion, first_open, is_sober
from bot.core.results import Result, result_of, results_of, without_words
from bot.core.small_talk import WalkMove
from classifier.reading.readings import ask_in_walk
from storage.answers import Question
from storage.messages import Message
from storage.queues import Job
from storage.submissions import Care, Piece, Submission, Walk
from storage.votes import BY_TAP, VoteKind

# Labels for this many scenes are no answer to one.
_A_WHOLE_TEST = 4


class SceneTold(Notice, frozen=True, tag="scene"):
    only_newest_changes = True

    scene: str
    step: int
    first: bool = False


class WalkPaused(Notice, frozen=True, tag="walk_paused"):
    step: int


class CarriedOn(Notice, frozen=True, tag="carried_on"):
    pass


class Steer(Command, frozen=True, tag="steer"):
    user: str
    move: WalkMove
    place: tuple[int, int] | None = None
    """The submission and step that the button was drawn for."""

    def run(self, game: Game) -> None:
        walk = _walk_of(game, self.user)
        if self.move == WalkMove.CARRY_ON:
            _carry_on(game, self.user)
        elif game.is_stopped_for(self.user):
            care.say(game, self.user, care.StillHere())
        elif self.place and (walk is None or self.place != (walk.submission_id, walk.step)):
            return
        elif walk:
            _move(game, walk, self.move)
        elif self.move in (WalkMove.START, WalkMove.START_AGAIN):
            _start(game, self.user)


def _walk_of(game: Game, user: str) -> Walk | None:
    walk, scenes = game.store.walks.one(user=user), game.questionnaire.scenes
    return replace(walk, scene=next(iter(scenes))) if walk and walk.scene not in scenes else walk


def _submission(game: Game, walk: Walk) -> Submission:
    submission = game.store.submissions.get(walk.submission_id)
    assert submission, "A walk's row is deleted with its submission."
    return submission


@hooks.walk_wanted.listen
def _start(game: Game, user: str) -> None:
    walk = _walk_of(game, user)
    if walk is None:
        submission = begin_submission(game, Origin(f"walk:{uuid4().hex}", user, user, game.clock()))
        walk = Walk(submission.id, user, next(iter(game.questionnaire.scenes)))
    _tell(game, walk, walk.scene)


def _move(game: Game, walk: Walk, move: WalkMove) -> None:
    scenes = list(game.questionnaire.scenes)
    match move:
        case WalkMove.START:
            _tell(game, walk, walk.scene)
        case WalkMove.START_AGAIN:
            erasure.forget_submission(game, _submission(game, walk), walk.user)
            _start(game, walk.user)
        case WalkMove.SKIP:
            _go_on(game, walk)
        case WalkMove.BACK:
            _tell(game, walk, scenes[max(scenes.index(walk.scene) - 1, 0)])
        case WalkMove.STOP:
            paused = replace(walk, step=walk.step + 1, paused=True)
            # Fleeting, so that this stop cannot be told from one after a grave answer.
            _announce(game, paused, WalkPaused(paused.step), fleeting_since=game.clock())
        case WalkMove.FINISH:
            _finish(game, walk)
        case WalkMove.TAP_INSTEAD:
            _answer_by_taps(game, walk)


def _carry_on(game: Game, user: str) -> None:
    """After a grave answer. They are not made to face its scene again."""
    game.store.stops.delete(user=user)
    walk = _walk_of(game, user)
    if walk is None:
        outbox.post(game, CarriedOn(), user)
    elif walk.paused and _care_in_hand(game, walk):
        _go_on(game, walk)
    elif walk.paused:
        _tell(game, walk, walk.scene)


def _care_in_hand(game: Game, walk: Walk) -> Care:
    pieces = game.store.submissions.pieces(walk.submission_id)
    return care.gravest(piece.withheld for piece in pieces if piece.scene == walk.scene)


@hooks.line_typed.listen
def _hear(game: Game, line: Line) -> Step | None:
    """It answers the scene in hand, unless it is a whole test or under an earlier scene."""
    origin, walk = line.origin, line.walk and _walk_of(game, line.user)
    if line.move:
        return used_up(game, origin, partial(Steer(line.user, line.move).run, game))
    if walk is None or small_talk.is_plainly_talk(line.text):
        return None
    split = game.splitter.split(line.text)
    if split.labelled and len(split.answers) >= _A_WHOLE_TEST:
        return None
    scene = _scene_above(game, origin, walk)
    if scene not in (None, walk.scene):
        submission = game.store.submissions.get(walk.submission_id)
        return add_to(game, submission, origin, {scene: line.text}) if submission else None
    draft = _draft(game, walk, Piece(walk.scene, line.text, origin.source))
    return heard_once(game, origin, partial(_take_answer, game, walk, draft))


def _scene_above(game: Game, origin: Origin, walk: Walk) -> str | None:
    """The scene of the telling, question or answer that a thread hangs from."""
    if origin.thread_ts is None:
        return None
    if message := game.store.messages.at(origin.channel, origin.thread_ts):
        if isinstance(notice := notice_in(message), SceneTold):
            return notice.scene
        answer = game.store.answers.get(message.answer_id)
        return answer.scene if answer else None
    pieces = game.store.submissions.pieces(walk.submission_id)
    source = f"{origin.channel}:{origin.thread_ts}"
    return next((piece.scene for piece in pieces if piece.added_by == source), None)


def _draft(game: Game, walk: Walk, piece: Piece) -> Draft:
    before = game.store.submissions.pieces(walk.submission_id)
    others = [other for other in before if other.scene != walk.scene]
    return answering.draft(game, Sender(walk.user, wrote_it=True), before, [*others, piece])


def _take_answer(game: Game, walk: Walk, draft: Draft) -> None:
    if _walk_of(game, walk.user) != walk:
        game.store.note_erasure()
        return
    answering.save(game, _submission(game, walk), draft)
    _after_an_answer(game, walk)


@hooks.withheld_scenes_settled.listen
def _take_up(game: Game, submission: Submission, scenes: Collection[str | None]) -> None:
    walk = game.store.walks.one(submission_id=submission.id)
    if walk and walk.scene in scenes and not game.is_stopped_for(walk.user):
        _after_an_answer(game, walk)


def _after_an_answer(game: Game, walk: Walk) -> None:
    if _care_in_hand(game, walk).may_be_grave:
        return
    answer = game.store.answers.one(submission_id=walk.submission_id, scene=walk.scene)
    result = result_of(game, answer.id) if answer else None
    if result and result.other_language:
        _offer_taps(game, walk, result)
    else:
        _go_on(game, _ask_about(game, walk, result) if result else walk)


def _ask_about(game: Game, walk: Walk, result: Result) -> Walk:
    """The next scene never waits for the taps. The last scene's are asked on the result."""
    scenes = list(game.questionnaire.scenes)
    scenes_left = len(scenes) - 1 - scenes.index(walk.scene)
    facets = ask_in_walk(result.readings, walk.asked, scenes_left)
    _ask(game, walk, result, facets, scenes_left == 0 or is_sober(game, walk.submission_id))
    return replace(walk, asked=walk.asked + len(facets))


def _ask(game: Game, walk: Walk, result: Result, facets: Sequence[str], on_result: bool) -> None:
    """Unless they are to be on the result, the questions get a message of their own."""
    for facet in facets:
        if not game.store.questions.one(answer_id=result.answer_id, facet=facet):
            game.store.questions.add(Question(result.answer_id, facet, on_result))
    if facets and not on_result:
        outbox.post(game, Ask(), walk.user, answer_id=result.answer_id)


def _offer_taps(game: Game, walk: Walk, result: Result) -> None:
    _ask(game, walk, result, list(result.scene.facets), on_result=False)
    outbox.submission_changed(game, walk.submission_id, at_once=True)


def _answer_by_taps(game: Game, walk: Walk) -> None:
    draft = _draft(game, walk, Piece(walk.scene, ""))
    if answer := game.store.answers.one(submission_id=walk.submission_id, scene=walk.scene):
        questions = game.store.questions.where(answer_id=answer.id)
        if not answer.text and not all(question.tap for question in questions):
            return  # They are tapping already.
        erasure.erase_answer(game, answer, walk.user)
    draft.changed[walk.scene] = without_words(game.questionnaire.scenes[walk.scene])
    (result,) = answering.save(game, _submission(game, walk), draft)
    _offer_taps(game, walk, result)


def _go_on(game: Game, walk: Walk) -> None:
    scenes = list(game.questionnaire.scenes)
    if later := scenes[scenes.index(walk.scene) + 1 :]:
        _tell(game, walk, later[0])
    else:
        _finish(game, walk)


def _tell(game: Game, walk: Walk, scene: str) -> None:
    notice = SceneTold(scene, walk.step + 1, first=walk.step == 0)
    _announce(game, replace(walk, scene=scene, step=notice.step, paused=False), notice)


def _announce(game: Game, walk: Walk, notice: Notice, fleeting_since: float | None = None) -> None:
    id = walk.submission_id
    game.store.walks.put(walk)
    outbox.submission_changed(game, id, at_once=True)
    outbox.post(game, notice, walk.user, submission_id=id, fleeting_since=fleeting_since)


def _finish(game: Game, walk: Walk) -> None:
    submission, results = _submission(game, walk), results_of(game, walk.submission_id)
    if not game.store.submissions.pieces(submission.id):
        erasure.forget_submission(game, submission, walk.user)
        outbox.tell(game, walk.user, wording.NOTHING_ANSWERED)
        return
    game.store.walks.delete(submission_id=submission.id)
    game.store.submissions.update(submission.id, created_at=game.clock())
    hooks.result_given(game, submission, results)
    outbox.submission_changed(game, submission.id, at_once=True)
    if results:
        outbox.reply(game, submission)
    else:
        outbox.post(game, CarriedOn(), walk.user)
    hooks.walk_finished(game, submission)


class Tap(Command, frozen=True, tag="tap"):
    """The writer's answer to one of the bot's questions."""

    user: str
    question_id: int
    label: str

    def prepare(self, game: Game, job: Job) -> Step:
        teaches = game.teaches(self.user) and game.workspace.is_member(self.user)
        return partial(self._take, game, teaches)

    def _take(self, game: Game, teaches: bool) -> None:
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
            _go_on(game, walk)


class Asked(NamedTuple):
    """What a message of questions is about."""

    results: list[Result]
    question: OpenQuestion | None


def asked_in(game: Game, message: Message) -> Asked:
    if message.submission_id:
        results = results_of(game, message.submission_id)
        questions = game.store.questions.of_submission(message.submission_id)
    else:
        results = list(filter(None, [result_of(game, message.answer_id)]))
        questions = game.store.questions.where(answer_id=message.answer_id, on_result=False)
    return Asked(results, first_open(questions, results))
