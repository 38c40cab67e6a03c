"""Finds what a typed line belongs with: a walk, a question, a result, or another game."""

from functools import partial

from bot.core import hooks, listening, outbox
from bot.core.amending import add_to
from bot.core.care import care_for, is_plain
from bot.core.game import Bot, Game
from bot.core.jobs import Step, steps
from bot.core.notices import WhichGame
from bot.core.origins import Line, Origin, used_up
from bot.core.timings import DAY
from bot.core.which_game import answers_to_another, asks_for, is_its_name
from bot.features.answers import additions, submitting
from bot.features.answers.understanding import Contents
from classifier.reading.intents import DESCRIPTIONS, Intent
from classifier.reading.listening import Guess, scenes_named
from classifier.splitting import MAX_CHARACTERS
from storage.submissions import Submission, Walk


def converse(
    bot: Bot, origin: Origin, user: str, contents: Contents, parent: Submission | None
) -> Step | None:
    """None if the message is a submission of its own."""
    text = contents.comment
    if not text or not contents.is_only_typed or len(text) > MAX_CHARACTERS:
        return None
    if origin.private and (choice := _choice_of_a_game(bot, user, text)):
        return used_up(bot, origin, choice)
    walk = listening.walk_of(bot, user) if origin.private else None
    if walk and parent and parent.id != walk.submission_id:
        walk = None
    line = _as_a_line(bot, origin, user, text, walk)
    if step := hooks.line_needs_care(bot, line):
        return step
    if line.walk and not line.walk.paused:
        return hooks.line_typed(bot, line)
    return _add_to_a_result(bot, line, parent) or hooks.line_typed(bot, line)


def _choice_of_a_game(bot: Bot, user: str, text: str) -> Step | None:
    """A game's name is their reply to "Which game?", if that has only just been asked."""
    game = next((game for game in bot.on_offer if is_its_name(game, text)), None)
    if game is None:
        return None
    for question in outbox.messages_of(bot, WhichGame, lane=user)[-1:]:
        asked = bot.store.submissions.get(question.submission_id)
        if asked and bot.clock() - asked.created_at < bot.timings.straight_after:
            return submitting.choose_game(game, asked.id)
    return None


def _as_a_line(bot: Bot, origin: Origin, user: str, text: str, walk: Walk | None) -> Line:
    """It is for their walk, unless it asks for another game or is plainly answers to one."""
    for game in bot.on_offer:
        # In a walk, a name alone may be an answer, as "the beach" is.
        is_named = is_its_name(game, text) and (walk is None or walk.paused)
        if is_named or (asks_for(game, text) and not (walk and walk.game_id == game.id)):
            return Line(origin, user, text, game, None, Guess(Intent.START, sure=True))
    game = bot.game_of(walk)
    other = answers_to_another(game, text) if walk else None
    # One scene of another game is more likely a stray label, as in "Ladder: I climb it".
    if walk and other and (walk.paused or len(other.split.answers) > 1):
        game, walk = other.game, None
    guess = listening.guess_about(game, text, walk)
    if walk is None and guess.is_a_command:
        game = _game_to_start(bot, user, guess.intent)
    return Line(origin, user, text, game, walk, guess)


def _game_to_start(bot: Bot, user: str, intent: Intent) -> Game:
    """Their last game to play again, and otherwise one in which their place is kept."""
    if intent == Intent.START_AGAIN:
        return listening.last_game_of(bot, user)
    return bot.game_of(listening.any_walk_of(bot, user))


def _add_to_a_result(bot: Bot, line: Line, parent: Submission | None) -> Step | None:
    origin, text = line.origin, line.text
    is_in_its_thread = parent is not None and parent.owner == line.user and not parent.problem
    if not is_in_its_thread:
        parent = _result_above(bot, line) if origin.private and not origin.thread_ts else None
    game = bot.game_of(parent)
    if parent is None or not game.is_on_offer or _is_for_something_else(game, line):
        return None
    if is_in_its_thread:
        placing = additions.in_a_thread(game, parent.id, text, origin.addressed)
    else:
        placing = additions.straight_after(game, parent.id, text)
    # Something plainly serious is taken by itself, or it would cost their result its type.
    if not placing.texts or is_plain(care_for(game, text)):
        return None
    ask = partial(additions.ask_which_scene, game, parent.id, line, placing.candidates)
    return steps(add_to(game, parent, origin, placing.texts), ask)


def _is_for_something_else(game: Game, line: Line) -> bool:
    """Whether it is surely a command, small talk, or an answer to another game."""
    if line.guess.asks_to_start or answers_to_another(game, line.text):
        return True
    intent, sure, _ = listening.guess_about(game, line.text)
    return sure and intent not in DESCRIPTIONS and not game.splitter.split(line.text).labelled


def _result_above(bot: Bot, line: Line) -> Submission | None:
    """Their newest, if the line comes straight after it, or corrects it within a day.

    Of their newest in each game, one with a scene that the line names comes first.
    """
    results = bot.store.submissions.newest_results
    newest = [result for game in bot.on_offer for result in results(line.user, 1, game.id)]
    recent = [result for result in newest if _is_within_reach(bot.game_of(result), result, line)]
    named = [x for x in recent if scenes_named(bot.game_of(x).questionnaire, line.text)]
    return max(named or recent, key=lambda result: result.created_at, default=None)


def _is_within_reach(game: Game, result: Submission, line: Line) -> bool:
    age = game.clock() - result.created_at
    if not (result.private and result.own_words and 0 <= age < DAY):
        return False
    if age < game.timings.straight_after:
        return True
    return listening.takes_back(game, line.text) and listening.guess_about(game, line.text).sure
