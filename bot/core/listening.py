"""Asks the model what a typed line is for, where that is safe."""

from dataclasses import replace

from bot.core.care import care_for
from bot.core.game import Bot, Game
from classifier.reading.intents import COMMANDS, DESCRIPTIONS, Intent
from classifier.reading.listening import LONGEST_LINE, Guess, listen, listen_in_walk
from storage.submissions import Walk

_AN_ANSWER = Guess(Intent.ANSWER, sure=True)
# A longer aside may be an answer that the bot cannot place, so its sender is offered the scenes.
_WORDS_IN_A_PASSING_REMARK = 3
# In characters. A longer one in the past tense is more likely to be a story.
_LONGEST_CORRECTION = 100


def guess_about(game: Game, text: str, walk: Walk | None = None) -> Guess:
    if walk:
        guess = listen_in_walk(game.analyzer, text, walk.scene, _told(game, walk))
    else:
        guess = listen(game.analyzer, text) if 0 < len(text) <= LONGEST_LINE else _AN_ANSWER
    if guess.is_an_answer:
        return guess
    is_unreadable = walk and game.analyzer.is_foreign(text)
    # "I want to end it all" is no command. As an answer, it is screened and met with care.
    return _AN_ANSWER if is_unreadable or care_for(game, text) else guess


def _told(game: Game, walk: Walk) -> set[str]:
    scenes, answers = list(game.questionnaire.scenes), game.store.answers
    answered = [answer.scene for answer in answers.where(submission_id=walk.submission_id)]
    return {*scenes[: scenes.index(walk.scene)], *answered} - {walk.scene}


def walk_of(bot: Bot, user: str) -> Walk | None:
    """The one that they have in hand. If its scene has been retired, it is at the first."""
    walk = bot.store.walks.one(user=user, in_hand=True)
    scenes = bot.game_of(walk).questionnaire.scenes
    if walk is None or not scenes:
        return None
    return walk if walk.scene in scenes else replace(walk, scene=next(iter(scenes)))


def any_walk_of(bot: Bot, user: str) -> Walk | None:
    """The one in hand, or else one whose place is kept."""
    kept = (walk for walk in bot.store.walks.where(user=user) if bot.game_of(walk).is_on_offer)
    return walk_of(bot, user) or next(kept, None)


def last_game_of(bot: Bot, user: str) -> Game:
    games = map(bot.game_of, bot.store.submissions.newest_results(user, 1))
    return next((game for game in games if game.is_on_offer), bot.default_game)


def small_talk_in(game: Game, text: str) -> Intent | None:
    """For a line outside a walk that needs no more than a line in reply."""
    intent, sure, _ = guess_about(game, text)
    if intent in DESCRIPTIONS:
        return None
    if intent in COMMANDS:
        return Intent.HELP if sure else None
    if intent == Intent.ASIDE:
        return Intent.REMARK if sure and len(text.split()) <= _WORDS_IN_A_PASSING_REMARK else None
    return intent if sure else None


def takes_back(game: Game, text: str) -> bool:
    """Whether it says that something earlier was wrong."""
    is_short = len(text) <= _LONGEST_CORRECTION
    return is_short and listen(game.analyzer, text).intent == Intent.CORRECTION
