"""A round's riddles, and its finish."""

from bot.core.game import Bot, Game
from bot.core.permissions import Refusal
from bot.core.wording import counted
from bot.features.rounds import portrait
from bot.features.rounds.actions import FEWEST_PLAYERS, MakeGuess, being_guessed, line_up, told
from bot.features.rounds.channel import Riddle, Scores
from bot.features.rounds.parts import QUOTE_SHOWN, mentions, round_of
from bot.features.rounds.players import agreed_by, counted_in, riddle_in
from bot.slack import blocks, views
from bot.slack.handlers import Press, Response, draws, number, on_button
from bot.slack.markup import Json, clip, escape
from storage.messages import Message
from storage.rounds import Round, Score

_GUESS, _MY_SCORE = "bear_guess", "bear_my_score"
_QUOTE_RECALLED = 150
_SCORERS_SHOWN = 10
_WINNERS_SHOWN = 50
_VERDICTS = {
    0.75: "Kindred spirits",
    0.4: "Different enough to be interesting",
    0.0: "Between you, every angle is covered",
}


@draws(Riddle)
def _riddle(game: Game, riddle: Riddle, message: Message) -> Json | None:
    round, scene = round_of(game, message), game.questionnaire.riddle_scene
    player = game.store.players.one(id=riddle.player_id, quoted=True)
    if not (player and scene and (quote := riddle_in(agreed_by(game, player)))):
        return None
    question = escape(scene.riddle)
    body = [blocks.section(f"*{question}*"), blocks.plain_section(f"“{clip(quote, QUOTE_SHOWN)}”")]
    if round.scored:
        guesses = game.store.guesses.where(quoted_player=player.id)
        right = sum(guess.correct for guess in guesses)
        found = f" {right} of {counted(len(guesses), 'guess', 'guesses')} found them."
        solution = blocks.small(f"It was <@{player.user}>'s.{found if guesses else ''}")
        return blocks.message(question, [*body, solution])
    buttons = [
        blocks.button(suspect.name, f"{_GUESS}:{place}", f"{player.id} {suspect.id}")
        for place, suspect in enumerate(line_up(game, round))
    ]
    is_a_riddle = len(buttons) >= FEWEST_PLAYERS
    return blocks.message(question, [*body, blocks.actions(*buttons)] if is_a_riddle else body)


@on_button(_GUESS)
def _guess(bot: Bot, press: Press) -> Response:
    quoted, guessed = map(number, press.parts)
    if not being_guessed(bot, quoted):
        raise Refusal("The guessing is over.")
    if bot.store.players.one(id=quoted, user=press.user):
        raise Refusal("That one is yours, so it scores you nothing. Keep a straight face.")
    suspect = bot.store.players.get(guessed)
    whisper = f"Your guess is {suspect.name}. Press another to change it." if suspect else ""
    return Response(MakeGuess(press.user, quoted, guessed), whisper=whisper)


@draws(Scores)
def _finish(game: Game, notice: Scores, message: Message) -> Json | None:
    round = round_of(game, message)
    answers = _answers(game, round)
    if round.answers_at is None:
        return _for_two(game, round, answers)
    scores = game.store.scores.where(round_id=round.id)
    if not (answers or scores):
        return None
    players = {player.user for player in counted_in(game, round.id)}
    ranked = sorted(scores, key=lambda score: -score.points)
    points = {score.user: score.points for score in ranked if score.user in players}
    body = [blocks.header("The answers"), *answers]
    if scores:
        button = blocks.button("My score", _MY_SCORE, round.id)
        body.append(blocks.section(_table(points, len(scores) - len(points)), button))
    ending = _winner(points) if any(points.values()) else _other_winner(game, round, ranked)
    return blocks.message(ending, [*body, blocks.section(ending)])


def _answers(bot: Bot, round: Round) -> list[Json]:
    body = []
    for player in bot.store.players.where(round_id=round.id, quoted=True):
        outcome = agreed_by(bot, player)
        if outcome and (quote := riddle_in(outcome)):
            kind = f"  {views.type_name(outcome.portrait)}" if outcome.portrait else ""
            body += [
                blocks.section(f"<@{player.user}>{kind}"),
                blocks.quotation(quote, _QUOTE_RECALLED),
            ]
    return body


def _table(points: dict[str, int], unnamed: int) -> str:
    lines = [f"<@{user}>: {counted(x, 'point')}" for user, x in [*points.items()][:_SCORERS_SHOWN]]
    if others := len(points) - len(lines) + unnamed:
        lines.append(f"{counted(others, 'other')} guessed too.")
    return "\n".join(["*Scores*", *lines])


def _other_winner(bot: Bot, round: Round, ranked: list[Score]) -> str:
    """When no player has scored."""
    if ranked and ranked[0].points:
        points = counted(ranked[0].points, "point")
        return f":trophy: *Someone from outside the portrait wins,* with {points}."
    unfound = [player.user for player in bot.store.players.where(round_id=round.id, quoted=True)]
    return f":trophy: *Nobody was found out,* so the win goes to {mentions(unfound) or 'all'}."


def _winner(points: dict[str, int]) -> str:
    best = max(points.values())
    winners = [user for user in points if points[user] == best]
    if len(winners) == 1:
        return f":trophy: *{mentions(winners)} wins,* with {counted(best, 'point')}."
    who = mentions(winners) if len(winners) <= _WINNERS_SHOWN else f"{len(winners)} of you"
    return f":trophy: *{who} share the win,* with {counted(best, 'point')} each."


def _for_two(game: Game, round: Round, answers: list[Json]) -> Json | None:
    """With nothing to guess, their answers are set side by side, and they get a verdict."""
    shown = portrait.shown_in(game, round.id)
    if len(shown) > FEWEST_PLAYERS:
        # Latecomers have joined the portrait, but this is still about the first two.
        quoted = [
            player.user for player in game.store.players.where(round_id=round.id, quoted=True)
        ]
        shown = {user: outcome for user, outcome in shown.items() if user in quoted}
    if len(shown) != FEWEST_PLAYERS:
        return None
    pair = portrait.team_in(game, round, shown).closest
    verdict = next(x for least, x in _VERDICTS.items() if (pair.likeness if pair else 0) >= least)
    ending = f":handshake: *{verdict}.* {portrait.compared(pair) if pair else ''}".strip()
    return blocks.message(ending, [blocks.header("Side by side"), *answers, blocks.section(ending)])


@on_button(_MY_SCORE)
def _my_score(bot: Bot, press: Press) -> Response:
    score = bot.store.scores.one(round_id=press.id, user=press.user)
    return Response(whisper=told(score) if score else "You made no guesses in this round.")
