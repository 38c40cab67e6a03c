"""Which game a text answers, or asks for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.core.game import Bot, Game
from bot.core.listening import guess_about
from classifier.splitting import Split

# In log odds. benchmarks/games.py shows what these give.
_CLEAR_MARGIN = 2
# A game with no starter answers knows few words, so each scene that is found counts too.
_WORTH_OF_A_SCENE, _WORTH_OF_A_LABELLED_SCENE = 2, 8
# Long texts have large odds, so among those a rival is one with this share of the best.
_SHARE_OF_A_RIVAL = 2 / 3
_WORDS_IN_A_REQUEST = 8


class Match(NamedTuple):
    game: Game
    split: Split
    is_in_doubt: bool = False
    """Whether another game fits nearly as well."""

    @property
    def is_plain(self) -> bool:
        return not self.is_in_doubt and (self.split.labelled or self.split.certain)


def game_answered(bot: Bot, text: str, favoured: Sequence[Game] = ()) -> Match:
    """A `favoured` game settles any doubt, and gets a text that answers no game."""
    fallback = next((game for game in favoured if game.is_on_offer), bot.default_game)
    matches = {game: Match(game, game.splitter.split(text)) for game in bot.on_offer}
    with_answers = [game for game, match in matches.items() if match.split.answers]
    if with_answers in ([], [fallback]):
        return matches[fallback]
    odds = {game: _odds(matches[game]) for game in with_answers}
    # A game of one scene takes any text for its answer, so its words must speak for it.
    fitting = [game for game in odds if odds[game] > 0 or game is fallback]
    best = max(fitting, key=odds.__getitem__, default=fallback)
    is_a_long_shot = fallback not in odds and not matches[best].is_plain
    if is_a_long_shot and fallback.analyzer.topic_odds(text).max() > odds.get(best, 0):
        # Its words suit a game that found no answer in it, so the sender is offered the scenes.
        return matches[fallback]
    close = [game for game in fitting if _is_close(matches[game], odds[game], odds[best])]
    if settled := [game for game in favoured if game in close]:
        return matches[settled[0]]
    return matches[best]._replace(is_in_doubt=len(close) > 1)


def _is_close(match: Match, odds: float, best: float) -> bool:
    is_long = match.split.labelled or len(match.split.answers) > 1
    return odds > best - _CLEAR_MARGIN or (is_long and odds > _SHARE_OF_A_RIVAL * best)


def answers_to_another(game: Game, text: str) -> Match | None:
    """If the text is plainly for another game than this."""
    if game.on_offer == [game]:
        return None
    match = game_answered(game, text, favoured=[game])
    return match if match.is_plain and match.game is not game else None


def _odds(match: Match) -> float:
    """Of its answers against other talk, which every game measures alike."""
    analyzer, scenes = match.game.analyzer, list(match.game.questionnaire.scenes)
    answers = match.split.answers.items()
    odds = sum(float(analyzer.topic_odds(text)[scenes.index(scene)]) for scene, text in answers)
    if match.split.labelled:
        return max(odds, 0) + _WORTH_OF_A_LABELLED_SCENE * len(answers)
    return odds + _WORTH_OF_A_SCENE * (len(answers) - 1)


def without_its_name(game: Game, text: str) -> str:
    """Without its title, or its id as in "the cube" or "the bear one"."""
    title = re.escape(game.questionnaire.title.lower().removeprefix("the "))
    name = re.escape(game.name)
    rest = re.sub(rf"(?i)\b(the )?({title}|{name})( test| game| one)?\b", "", text)
    return " ".join(rest.split()) if rest != text else text


def is_its_name(game: Game, text: str) -> bool:
    rest = without_its_name(game, text)
    return rest != text and not any(map(str.isalnum, rest))


def asks_for(game: Game, text: str) -> bool:
    """As "let's play the cube" does."""
    if len(text.split()) > _WORDS_IN_A_REQUEST or (rest := without_its_name(game, text)) == text:
        return False
    return guess_about(game, rest).asks_to_start
