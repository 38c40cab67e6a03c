"""What comes of a line that is typed during a walk."""

from dataclasses import replace
from functools import partial

from bot.core import care, hooks
from bot.core.amending import add_to, added_pieces
from bot.core.game import Bot, Game
from bot.core.jobs import Step, steps
from bot.core.listening import guess_about
from bot.core.notices import notice_in
from bot.core.origins import Line, Origin, heard_once, used_up
from bot.features.walk import course
from bot.features.walk.commands import Steer, WalkMove
from bot.features.walk.course import SceneTold, Stayed
from classifier.reading.intents import COMMANDS, DESCRIPTIONS, Intent
from classifier.reading.listening import Guess, scenes_named
from classifier.words import plain_words
from storage.submissions import Audience, Piece, Walk

# Labels for this many scenes are no answer to one.
_A_WHOLE_TEST = 4
_MOST_LINES_HELD = 5


@hooks.line_typed.listen
def _hear(bot: Bot, line: Line) -> Step | None:
    """The walk moves on only if the line surely answers its scene, or surely tells it to."""
    game = line.game
    origin, walk, guess = line.origin, line.walk, line.guess
    if walk is None:
        starts = guess.is_a_command and guess.intent in (Intent.START, Intent.START_AGAIN)
        start = partial(Steer(line.user, WalkMove.START, game=game.name).run, game)
        return used_up(game, origin, start) if starts and origin.addressed else None
    split = game.splitter.split(line.text)
    if split.labelled and (walk.paused or len(split.answers) >= _A_WHOLE_TEST):
        return None
    if walk.paused:
        return _hear_while_paused(game, line, walk)
    if (above := _scene_above(game, origin, walk)) and above != walk.scene:
        return _hear_in_a_thread(game, line, walk, above)
    if guess.is_a_command:
        return _obey(game, line, walk)
    if split.labelled and list(split.answers) == [walk.scene] and not split.left_out:
        return _take_answer(game, replace(line, text=split.answers[walk.scene]), walk)
    if not guess.is_an_answer:
        return _stay(game, line, walk, guess.scene if guess.sure else None)
    # Back at a scene, "it's also muddy" is more of its answer, and no new one.
    amends = (Intent.CORRECTION, Intent.ADDITION)
    adds = course.has_words(game, walk) and guess_about(game, line.text).intent in amends
    return _stay(game, line, walk, walk.scene) if adds else _take_answer(game, line, walk)


def _take_answer(game: Game, line: Line, walk: Walk) -> Step:
    answer = course.replace_answer(game, walk, Piece(walk.scene, line.text, line.origin.source))
    return heard_once(game, line.origin, steps(answer, partial(course.after_an_answer, game, walk)))


def _hear_in_a_thread(game: Game, line: Line, walk: Walk, scene: str) -> Step:
    """Under an earlier scene, it can only be more of that one."""
    guess = guess_about(game, line.text, replace(walk, scene=scene))
    if guess.is_an_answer:
        return add_to(game, course.submission_of(game, walk), line.origin, {scene: line.text})
    return _stay(game, replace(line, guess=Guess(Intent.ADDITION, False, scene)), walk)


def _hear_while_paused(game: Game, line: Line, walk: Walk) -> Step | None:
    """None for what is dealt with as if there were no walk."""
    guess, text = line.guess, line.text
    if guess.is_a_command and guess.intent in (Intent.START, Intent.START_AGAIN, Intent.FINISH):
        return _obey(game, line, walk)
    if guess.is_a_command:
        return used_up(game, line.origin, partial(course.stay, game, walk, guess.intent))
    is_talk = guess.sure and guess.intent not in DESCRIPTIONS
    if is_talk or care.care_for(game, text) or game.analyzer.is_foreign(text):
        return None
    return _stay(game, line, walk, guess.scene if guess.sure else None)


def _obey(game: Game, line: Line, walk: Walk) -> Step:
    move = WalkMove(line.guess.intent)
    if move == WalkMove.SKIP and course.has_an_answer(game, walk):
        # "Next" may mean that the answer is to stay, so only the bare word clears it unasked.
        if plain_words(line.text) != ["skip"]:
            return used_up(game, line.origin, partial(course.stay, game, walk, Intent.SKIP))
        move = WalkMove.CLEAR_AND_SKIP
    if move == WalkMove.START_AGAIN:
        return _stay(game, line, walk)
    obey: Step = partial(Steer(line.user, move).run, game)
    if move == WalkMove.TAP_INSTEAD:
        obey = steps(obey, partial(course.stay, game, walk, Intent.TAP_INSTEAD))
    if move == WalkMove.BACK and (named := _earlier_scenes_named(game, line.text, walk)):
        obey = partial(course.tell, game, walk, named[0])
    return used_up(game, line.origin, obey)


def _earlier_scenes_named(game: Game, text: str, walk: Walk) -> list[str]:
    scenes = list(game.scenes_in_play(also=walk.scene))
    earlier = scenes[: scenes.index(walk.scene)]
    return [scene for scene in scenes_named(game.questionnaire, text) if scene in earlier]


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
    return heard_once(game, line.origin, steps(partial(course.save, game, walk, drafted), reply))


def _scene_above(bot: Bot, origin: Origin, walk: Walk) -> str | None:
    """The scene of the telling, question or answer that a thread hangs from."""
    if origin.thread_ts is None:
        return None
    if message := bot.store.messages.at(origin.channel, origin.thread_ts):
        if isinstance(notice := notice_in(message), SceneTold | Stayed):
            return notice.scene
        answer = bot.store.answers.get(message.answer_id)
        return answer.scene if answer else None
    source = f"{origin.channel}:{origin.thread_ts}"
    return next((p.scene for p in course.pieces_of(bot, walk) if p.added_by == source), None)
