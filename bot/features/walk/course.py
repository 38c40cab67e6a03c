"""A walk's course: one scene at a time, ending in an ordinary submission.

A typed line gets one post, and a press rewrites the message that holds its button. Nothing else
is rewritten, because a whole workspace may rewrite only fifty messages a minute.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from uuid import uuid4

from bot.core import answering, care, edits, erasure, hooks, outbox, wording
from bot.core.answering import Draft, Sender
from bot.core.game import Bot, Game
from bot.core.jobs import RetryLater, Step
from bot.core.listening import walk_of
from bot.core.notices import Notice, notice_in
from bot.core.origins import WALK_SOURCE, Origin, begin_submission
from bot.core.questions import ask, is_sober
from bot.core.results import Result, result_of, results_of, without_words
from classifier.reading.intents import Intent
from classifier.reading.readings import ask_in_walk
from storage.messages import Message
from storage.submissions import Care, Piece, Submission, Walk


class SceneTold(Notice, frozen=True, tag="scene"):
    changes_only_when_pressed = True

    scene: str
    step: int
    first: bool = False
    asks_about: str | None = None
    """The scene just answered, whose questions are shown above this one."""


class Stayed(Notice, frozen=True, tag="stayed"):
    """The reply to a line that has not moved the walk on."""

    changes_only_when_pressed = True

    scene: str
    step: int
    intent: Intent
    """What the line seemed to be for."""
    source: str = ""
    """The line's message. Its words are held, as a piece in no scene, until the walk moves."""
    about: str | None = None
    """Another scene that it may have been about."""


class WalkPaused(Notice, frozen=True, tag="walk_paused"):
    changes_only_when_pressed = True

    step: int


class CarriedOn(Notice, frozen=True, tag="carried_on"):
    pass


def submission_of(bot: Bot, walk: Walk) -> Submission:
    submission = bot.store.submissions.get(walk.submission_id)
    assert submission, "A walk's row is deleted with its submission."
    return submission


def answer_to(bot: Bot, submission_id: int | None, scene: str | None) -> Result | None:
    answer = bot.store.answers.one(submission_id=submission_id, scene=scene)
    return result_of(bot, answer.id) if answer else None


def pieces_of(bot: Bot, walk: Walk) -> list[Piece]:
    return bot.store.submissions.pieces(walk.submission_id)


def draft(game: Game, walk: Walk, before: Sequence[Piece], pieces: Sequence[Piece]) -> Draft:
    return answering.draft(game, Sender(walk.user, wrote_it=True), before, pieces)


def save(game: Game, walk: Walk, drafted: Draft) -> None:
    if walk_of(game, walk.user) != walk:
        raise RetryLater("its walk moved while it was being read", 0)
    answering.save(game, submission_of(game, walk), drafted)


def held_line(bot: Bot, walk: Walk, source: str) -> Piece | None:
    return next((p for p in pieces_of(bot, walk) if p.is_left_out and p.added_by == source), None)


def has_an_answer(bot: Bot, walk: Walk) -> bool:
    earlier = answer_to(bot, walk.submission_id, walk.scene)
    return earlier is not None and bool(earlier.text or earlier.says_something)


def has_words(bot: Bot, walk: Walk) -> bool:
    return any(piece.text for piece in pieces_of(bot, walk) if piece.scene == walk.scene)


def replace_answer(game: Game, walk: Walk, piece: Piece) -> Step:
    """The piece may be a held line, or have no words."""
    before = pieces_of(game, walk)
    others = [x for x in before if x.scene != walk.scene and x != replace(piece, scene=None)]
    drafted = draft(game, walk, before, [*others, piece])
    if not piece.text and piece in drafted.pieces:
        drafted.changed[walk.scene] = without_words(game.questionnaire.scenes[walk.scene])

    def erase_and_save() -> None:
        # Its taps go with it, unless the very same words have been sent again.
        earlier = game.store.answers.one(submission_id=walk.submission_id, scene=walk.scene)
        if earlier and walk.scene in drafted.changed:
            erasure.erase_answer(game, earlier, walk.user)
        save(game, walk, drafted)

    return erase_and_save


def drop(game: Game, walk: Walk, unwanted: Iterable[Piece]) -> None:
    if gone := set(unwanted):
        before = pieces_of(game, walk)
        kept = [piece for piece in before if piece not in gone]
        answering.save(game, submission_of(game, walk), draft(game, walk, before, kept))


def care_in_hand(bot: Bot, walk: Walk) -> Care:
    return care.gravest(p.withheld for p in pieces_of(bot, walk) if p.scene == walk.scene)


@hooks.walk_wanted.listen
def start(game: Game, user: str) -> None:
    """A walk in another game keeps its place."""
    walks = game.store.walks
    for other in walks.where(user=user, in_hand=True):
        if other.game_id != game.id:
            pause(game.game_of(other), replace(other, in_hand=False))
    if own := walks.one(user=user, game_id=game.id):
        walks.put(replace(own, in_hand=True))
    walk = walk_of(game, user)
    if walk is None:
        origin = Origin(WALK_SOURCE + uuid4().hex, user, user, game.clock())
        submission = begin_submission(game, origin)
        walk = Walk(submission.id, game.id, user, next(iter(game.questionnaire.scenes)))
    tell(game, walk, walk.scene)


@hooks.withheld_scenes_settled.listen
def _take_up(bot: Bot, submission: Submission, scenes: Collection[str | None]) -> None:
    game = bot.game_of(submission)
    walk = walk_of(game, submission.owner or "")
    is_at_one = walk and walk.submission_id == submission.id and walk.scene in scenes
    if walk and is_at_one and not game.is_stopped_for(walk.user):
        after_an_answer(game, walk)


def after_an_answer(game: Game, walk: Walk) -> None:
    if care_in_hand(game, walk).may_be_grave:
        return
    result = answer_to(game, walk.submission_id, walk.scene)
    if result and result.other_language:
        ask(game, result, result.scene.facets)
        stay(game, walk, Intent.ANSWER)
    elif result:
        go_on(game, _ask_about(game, walk, result), asks_about=walk.scene)
    else:
        go_on(game, walk)


def _ask_about(game: Game, walk: Walk, result: Result) -> Walk:
    """The next scene never waits for the taps. The last scene's are asked on the result."""
    scenes = list(game.scenes_in_play(also=walk.scene))
    scenes_left = len(scenes) - 1 - scenes.index(walk.scene)
    unsettled = {f: reading for f, reading in result.readings.items() if f not in result.taps}
    asked = walk.asked + len(result.taps)
    facets = ask_in_walk(unsettled, asked, scenes_left, len(result.taps))
    ask(game, result, facets, on_result=scenes_left == 0 or is_sober(game, walk.submission_id))
    return replace(walk, asked=asked + len(facets))


def stay(bot: Bot, walk: Walk, intent: Intent, source: str = "", about: str | None = None) -> None:
    """A flood of lines gets no backlog of replies."""
    id, notice = walk.submission_id, Stayed(walk.scene, walk.step, intent, source, about)
    unsent = [x for x in outbox.messages_of(bot, Stayed, submission_id=id) if not x.attempted_at]
    for message in unsent[:-1]:
        outbox.withdraw(bot, message)
    outbox.post(bot, notice, walk.user, submission_id=id)


def go_on(game: Game, walk: Walk, asks_about: str | None = None) -> None:
    scenes = list(game.scenes_in_play(also=walk.scene))
    if later := scenes[scenes.index(walk.scene) + 1 :]:
        tell(game, walk, later[0], asks_about)
    else:
        finish(game, walk)


def tell(game: Game, walk: Walk, scene: str, asks_about: str | None = None) -> None:
    if scene not in game.scenes_in_play():
        go_on(game, replace(walk, scene=scene), asks_about)
        return
    notice = SceneTold(scene, walk.step + 1, walk.step == 0, asks_about)
    just_answered = _question_just_answered(game, walk) if asks_about else None
    _leave(game, walk)
    game.store.walks.put(replace(walk, scene=scene, step=notice.step, paused=False, tapping=False))
    if just_answered:
        outbox.rewrite(game, just_answered, notice)
    else:
        outbox.post(game, notice, walk.user, submission_id=walk.submission_id)


def _question_just_answered(bot: Bot, walk: Walk) -> Message | None:
    """The newest message, if it asked about a line that has now been kept as the answer."""
    kept = {piece.added_by for piece in pieces_of(bot, walk) if piece.scene == walk.scene}
    for newest in bot.store.messages.standing(lane=walk.user)[-1:]:
        if isinstance(notice := notice_in(newest), Stayed) and notice.source in kept - {""}:
            return newest
    return None


def _leave(game: Game, walk: Walk) -> None:
    """The lines that were held were no answers after all."""
    drop(game, walk, [piece for piece in pieces_of(game, walk) if piece.is_left_out])


def pause(game: Game, walk: Walk) -> None:
    _leave(game, walk)
    game.store.walks.put(replace(walk, step=walk.step + 1, paused=True, tapping=False))
    # Fleeting, so that this stop cannot be told from one after a grave answer.
    notice, id = WalkPaused(walk.step + 1), walk.submission_id
    outbox.post(game, notice, walk.user, submission_id=id, fleeting_since=game.clock())


def finish(game: Game, walk: Walk) -> None:
    _leave(game, walk)
    in_play = game.scenes_in_play()
    switched_off = [p for p in pieces_of(game, walk) if p.scene not in in_play and not p.withheld]
    drop(game, walk, switched_off)
    submission = submission_of(game, walk)
    edits.word_as_of_now(game, submission)
    results = results_of(game, submission.id)
    if not pieces_of(game, walk):
        erasure.forget_submission(game, submission, walk.user)
        outbox.tell(game, walk.user, wording.NOTHING_ANSWERED)
        return
    game.store.walks.delete(submission_id=submission.id)
    submission = replace(submission, created_at=game.clock())
    game.store.submissions.update(submission.id, created_at=submission.created_at)
    outbox.submission_changed(game, submission.id, at_once=True)
    if results:
        outbox.reply(game, submission)
    else:
        outbox.post(game, CarriedOn(), walk.user)
    hooks.result_given(game, submission, results)
