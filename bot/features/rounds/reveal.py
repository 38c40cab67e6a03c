"""What a round posts at its reveal: the team's portrait, the riddles and the scores."""

from collections import Counter
from collections.abc import Mapping

from bot.core.game import Game
from bot.core.outcomes import Outcome
from bot.core.permissions import Refusal, existing
from bot.core.results import categories_by_scene
from bot.core.wording import counted, listed
from bot.features.rounds.actions import (
    FEWEST_PLAYERS,
    HostMove,
    MakeGuess,
    Riddle,
    Scores,
    TeamPortrait,
    being_guessed,
)
from bot.features.rounds.players import agreed_by, counted_in, riddle_in
from bot.slack import blocks
from bot.slack.handlers import Press, Response, draws, number, on_button
from bot.slack.markup import Json, clip, escape
from classifier.games.questionnaire import Category, steady_number
from classifier.portrait import Portrait
from classifier.portrait.team import Division, Pair, Team, team_of
from storage.messages import Message
from storage.rounds import Round

HOST, _GUESS = "bear_host", "bear_guess"
QUOTE_SHOWN = 500
_QUOTE_RECALLED = 60
_SCORERS_SHOWN = 20
_MOST_SUSPECTS = 5
_MOST_NAMES = 60
_MOST_CATEGORIES = 6
_MOST_IN_COMMON = 3


def round_of(game: Game, message: Message) -> Round:
    return existing(game.store.rounds.get(message.round_id))


def host_button(label: str, move: HostMove, round: Round) -> Json:
    return blocks.button(label, f"{HOST}:{move}", f"{move} {round.id}")


def when(seconds: float) -> str:
    return blocks.date(seconds, "{date_short_pretty} at {time}", "the set time")


@draws(TeamPortrait)
def _portrait(game: Game, notice: TeamPortrait, message: Message) -> Json:
    round, questionnaire = round_of(game, message), game.questionnaire
    playing = counted_in(game, round.id)
    shown = {player.user: outcome for player in playing if (outcome := agreed_by(game, player))}
    if len(shown) < FEWEST_PLAYERS:
        return blocks.line("Too few players are left in this round for a portrait.")
    labels = {user: categories_by_scene(outcome.results) for user, outcome in shown.items()}
    team, types = team_of(questionnaire, labels), _by_type(shown)
    title = f"The team's portrait: {counted(len(shown), 'player')}"
    parts = [
        _types(types, len(shown)),
        *_divisions(team),
        _pairs(team, len(shown)),
        _talk(team, round),
    ]
    body = [blocks.header(title), *(block for part in parts for block in blocks.sections(part))]
    scene, has_riddles = questionnaire.riddle_scene, any(player.quoted for player in playing)
    if scene and has_riddles and round.answers_at and not round.scored:
        question, ending = escape(scene.riddle), when(round.answers_at)
        text = f"*{question}* Guess in the thread. The answers come {ending}."
        body.append(
            blocks.section(text, host_button("Show the answers", HostMove.SHOW_ANSWERS, round))
        )
    if questionnaire.disclaimer:
        body.append(blocks.context(blocks.plain(questionnaire.disclaimer)))
    spoken = [f"{kind.name}: {len(users)}." for kind, users in types]
    return blocks.message(escape(" ".join([f"{title}.", *spoken])), body)


def _by_type(shown: Mapping[str, Outcome]) -> list[tuple[Portrait, list[str]]]:
    """Each type with its players, the commonest first."""
    types: dict[str, tuple[Portrait, list[str]]] = {}
    for user, outcome in shown.items():
        if outcome.portrait:
            types.setdefault(outcome.portrait.id, (outcome.portrait, []))[1].append(user)
    return sorted(types.values(), key=lambda entry: -len(entry[1]))


def _types(types: list[tuple[Portrait, list[str]]], size: int) -> str:
    """A large team's names are cut short evenly, so that every type still has some."""
    most = size if size <= _MOST_NAMES else max(_MOST_NAMES // max(len(types), 1), 1)
    lines = []
    for kind, users in types:
        names = [f"<@{user}>" for user in users[:most]]
        if len(users) > most:
            names.append(f"{len(users) - most} more")
        emoji = f":{kind.emoji}: " if kind.emoji else ""
        lines.append(f"{emoji}*{escape(kind.name)}* ({len(users)}): {listed(names)}")
    return "\n".join(lines)


def _divisions(team: Team) -> list[str]:
    by_scene: dict[str, list[str]] = {}
    for division in team.divisions:
        scene, counts = division.scene, division.counts[:_MOST_CATEGORIES]
        title = f"{scene.title}: {scene.stands_for}" if scene.stands_for else scene.title
        shares = "  ·  ".join(f":{c.emoji}: {c.id} {count}" for c, count in counts)
        line = f"{escape(division.facet.title)}: {shares}"
        by_scene.setdefault(scene.id, [f"*{escape(title)}*"]).append(line)
    return ["\n".join(lines) for lines in by_scene.values()]


def _pairs(team: Team, size: int) -> str:
    if team.closest is None:
        return ""
    lines = [_pair("The two of you" if size == 2 else "Closest pair", team.closest)]
    if team.furthest:
        lines.append(_pair("Most different", team.furthest))
    return "\n".join(lines)


def _pair(title: str, pair: Pair) -> str:
    one, other = pair.players
    agreeing = f"alike in {len(pair.alike)} of {counted(pair.compared, 'reading')}"
    shared = listed([_told(category) for category in pair.alike[-_MOST_IN_COMMON:]])
    both = f" Both had {shared}." if shared else ""
    return f"*{title}:* <@{one}> and <@{other}>, {agreeing}.{both}"


def _told(category: Category) -> str:
    return escape(category.clue or category.id)


def _talk(team: Team, round: Round) -> str:
    lines = []
    for point in team.talking_points:
        question = point.facet.talk.choose(str(round.id), point.facet.id)
        lines.append(f"• {_finding(point)} _{escape(question)}_")
    return "\n".join(["*To talk about*", *lines]) if lines else ""


def _finding(division: Division) -> str:
    (first, most), *others = division.counts
    if not others:
        return f"{most} of you had {_told(first)}, and nobody differed."
    rest = [f"{count} had {_told(category)}" for category, count in others[:_MOST_IN_COMMON]]
    return f"{listed([f'{most} of you had {_told(first)}', *rest])}."


@draws(Riddle)
def _riddle(game: Game, riddle: Riddle, message: Message) -> Json | None:
    round, scene = round_of(game, message), game.questionnaire.riddle_scene
    player = game.store.players.one(id=riddle.player_id, quoted=True)
    if not (player and scene and (quote := riddle_in(game, agreed_by(game, player)))):
        return None
    question = escape(scene.riddle)
    body = [blocks.section(f"*{question}*"), blocks.plain_section(f"“{clip(quote, QUOTE_SHOWN)}”")]
    if round.scored:
        guesses = game.store.guesses.where(quoted_player=player.id)
        right = sum(guess.correct for guess in guesses)
        found = f" {right} of {counted(len(guesses), 'guess', 'guesses')} found them."
        solution = blocks.small(f"It was <@{player.user}>'s.{found if guesses else ''}")
        return blocks.message(question, [*body, solution])
    others = [other for other in counted_in(game, round.id) if other != player]
    others.sort(key=lambda other: steady_number(str(player.id), other.user))
    # In order of name, so that the place of a button says nothing.
    suspects = sorted([player, *others[: _MOST_SUSPECTS - 1]], key=lambda p: (p.name, p.user))
    buttons = [
        blocks.button(suspect.name, f"{_GUESS}:{place}", f"{player.id} {suspect.id}")
        for place, suspect in enumerate(suspects)
    ]
    return blocks.message(question, [*body, blocks.actions(*buttons)])


@on_button(_GUESS)
def _guess(game: Game, press: Press) -> Response:
    quoted, guessed = map(number, press.parts)
    if not being_guessed(game, quoted):
        raise Refusal("The guessing is over.")
    if game.store.players.one(id=quoted, user=press.user):
        raise Refusal("That one is yours, so it scores you nothing. Keep a straight face.")
    suspect = game.store.players.get(guessed)
    whisper = f"Your guess is {suspect.name}. Press another to change it." if suspect else ""
    return Response(MakeGuess(press.user, quoted, guessed), whisper=whisper)


@draws(Scores)
def _scores(game: Game, notice: Scores, message: Message) -> Json | None:
    round = round_of(game, message)
    playing = counted_in(game, round.id)
    quotes = {p: x for p in playing if p.quoted and (x := riddle_in(game, agreed_by(game, p)))}
    if not quotes:
        return None
    body = [blocks.header("The answers")]
    for player, quote in quotes.items():
        said = blocks.plain(f"“{clip(quote, _QUOTE_RECALLED)}”")
        body.append(blocks.context(blocks.markup(f"<@{player.user}>"), said))
    guesses = [g for player in quotes for g in game.store.guesses.where(quoted_player=player.id)]
    points = Counter(guess.guesser for guess in guesses if guess.correct)
    guessers = {guess.guesser for guess in guesses}
    named = sorted((p.user for p in playing if p.user in guessers), key=lambda user: -points[user])
    lines = [f"<@{user}>: {counted(points[user], 'point')}" for user in named[:_SCORERS_SHOWN]]
    if len(named) > _SCORERS_SHOWN:
        lines.append(f"and {len(named) - _SCORERS_SHOWN} more")
    if onlookers := len(guessers) - len(named):
        lines.append(f"{counted(onlookers, 'onlooker')} guessed too.")
    table = "\n".join(lines) or "Nobody guessed."
    return blocks.message(
        "The answers and the scores", [*body, blocks.section(f"*Scores*\n{table}")]
    )
