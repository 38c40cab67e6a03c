"""The team's portrait: its picture, its types, how it split, and what to talk about."""

import logging
from collections.abc import Collection, Mapping
from functools import partial

from bot.core import outbox
from bot.core.game import Bot, Game
from bot.core.jobs import Step
from bot.core.outcomes import Drawing, Outcome
from bot.core.results import categories_by_scene
from bot.core.wording import counted, listed
from bot.features.rounds import channel
from bot.features.rounds.actions import FEWEST_PLAYERS, HostMove, line_up
from bot.features.rounds.channel import PaintTeam, TeamPortrait
from bot.features.rounds.parts import host_button, mentions, round_of, when
from bot.features.rounds.players import agreed_by, counted_in
from bot.slack import blocks, painting, views
from bot.slack.api import Api, Refused
from bot.slack.handlers import Press, Response, draws, on_button, on_slack_job
from bot.slack.markup import Json, clip, escape
from classifier.games.questionnaire import Category
from classifier.portrait import Portrait
from classifier.portrait.margin import Group, Margin
from classifier.portrait.picture import alt_text, layers_of
from classifier.portrait.team import Division, Pair, Team, commonest, team_of
from storage.messages import Message
from storage.queues import Job
from storage.rounds import Round, TeamPicture

log = logging.getLogger("bear_test")

Shown = Mapping[str, Outcome]
"""What each player has agreed to, by their id."""

_FIND_ME = "bear_find_me"
_NO_TYPE = Portrait("", "Keeping us guessing", "", (), "Too few scenes for a type.")
_NUMBERS = ("One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")
_HARD_TO_FIND_AMONG = 20
# More mentions than this would take the message past Slack's limit.
_MOST_NAMES = 400
_MOST_CATEGORIES = 6
_LONGEST_ALT_TEXT = 2000


def shown_in(bot: Bot, round_id: int) -> Shown:
    playing = counted_in(bot, round_id)
    return {player.user: outcome for player in playing if (outcome := agreed_by(bot, player))}


def team_in(game: Game, round: Round, shown: Shown) -> Team:
    labels = {user: categories_by_scene(outcome.results) for user, outcome in shown.items()}
    riddle = game.questionnaire.riddle_scene if not round.scored else None
    return team_of(game.questionnaire, labels, secret=riddle.id if riddle else None)


@draws(TeamPortrait)
def _portrait(game: Game, notice: TeamPortrait, message: Message) -> Json:
    round, questionnaire = round_of(game, message), game.questionnaire
    shown = shown_in(game, round.id)
    if len(shown) < FEWEST_PLAYERS:
        return blocks.line("Too few players are left in this round for a portrait.")
    team, size = team_in(game, round, shown), len(shown)
    title = f"The team's portrait: {size} players"
    # A type would give its owner's riddle away.
    masked = [player.user for player in line_up(game, round)]
    body = [blocks.header(title)]
    if picture := game.store.team_pictures.one(round_id=round.id):
        body.append(blocks.image(picture.file_id, picture.alt_text))
    body += blocks.sections(_types(game, shown, masked))
    if size > _HARD_TO_FIND_AMONG:
        body.append(blocks.actions(blocks.button("Find me", _FIND_ME, round.id)))
    for part in (*_splits(team, size), _pairs(team, size), _talk(team, round, size)):
        body += blocks.sections(part)
    if masked and round.answers_at and (scene := questionnaire.riddle_scene):
        text = (
            f"*{escape(scene.riddle)}* Guess in the thread. The suspects are {mentions(masked)}. "
            f"Their types come with the answers, {when(round.answers_at)}."
        )
        body.append(
            blocks.section(text, host_button("Show the answers", HostMove.SHOW_ANSWERS, round))
        )
    if questionnaire.disclaimer:
        body.append(blocks.context(blocks.plain(questionnaire.disclaimer)))
    spoken = [f"{kind.name}: {len(users)}." for kind, users in _by_type(game, shown)]
    return blocks.message(escape(" ".join([f"{title}.", *spoken])), body)


def _by_type(game: Game, shown: Shown) -> list[tuple[Portrait, list[str]]]:
    """Each type with its players, the commonest first."""
    nobodys = _NO_TYPE if game.questionnaire.types else Portrait("", "The players", "", ())
    types: dict[str, tuple[Portrait, list[str]]] = {}
    for user, outcome in shown.items():
        kind = outcome.portrait or nobodys
        types.setdefault(kind.id, (kind, []))[1].append(user)
    # Ties go by name, since the order in which people joined is a clue to who is who.
    return sorted(types.values(), key=lambda x: (not x[0].id, -len(x[1]), x[0].name))


def _types(game: Game, shown: Shown, masked: Collection[str]) -> str:
    """A huge team's names are cut short evenly, so that every type still has some."""
    lines = []
    for kind, users in _by_type(game, shown):
        named = [user for user in users if user not in masked]
        named = named[: max(len(named) * _MOST_NAMES // len(shown), 1)]
        others = len(users) - len(named)
        names = [f"<@{user}>" for user in named] + ([f"{others} more"] if named and others else [])
        heading = f"{views.type_name(kind)} ({len(users)})  {escape(kind.summary)}"
        lines += [heading.strip(), listed(names)]
    return "\n".join(filter(None, lines))


@on_button(_FIND_ME)
def _find_me(bot: Bot, press: Press) -> Response:
    player = bot.store.players.one(round_id=press.id, user=press.user)
    outcome = agreed_by(bot, player) if player else None
    if outcome is None:
        return Response(whisper="You are not in this portrait. To be in it, press Play.")
    kind = outcome.portrait or _NO_TYPE
    return Response(whisper=f"You are under “{kind.name}”. {kind.summary}".strip())


def _splits(team: Team, size: int) -> list[str]:
    by_scene: dict[str, list[str]] = {}
    for division in team.divisions:
        scene = division.scene
        title = f"{scene.title}: {scene.stands_for}" if scene.stands_for else scene.title
        by_scene.setdefault(scene.id, [f"*{escape(title)}*"]).append(_split(division, size))
    return ["\n".join(lines) for lines in by_scene.values()]


def _split(division: Division, size: int) -> str:
    """Such as "Two of you made friends with the bear. One ran from the bear."."""
    (first, most), *others = division.counts[:_MOST_CATEGORIES]
    who = _number(most) if most < size else "Both" if size == 2 else "All"
    rest = [f"{_number(count)} {_retold(category)}." for category, count in others]
    return " ".join([f"{who} of you {_retold(first)}.", *rest])


def _number(count: int) -> str:
    return _NUMBERS[count - 1] if count <= len(_NUMBERS) else str(count)


def _retold(category: Category) -> str:
    thing = category.clue or f"“{category.button}”"
    return escape(category.retold or f"had {thing}")


def _pairs(team: Team, size: int) -> str:
    """Two players are compared at the finish."""
    if size == FEWEST_PLAYERS or team.closest is None:
        return ""
    lines = [f"*Closest pair:* {compared(team.closest)}"]
    if far := team.furthest:
        differing = f"{far.compared - len(far.alike)} of {counted(far.compared, 'reading')}"
        lines.append(f"*Most different:* {mentions(far.players)}, apart in {differing}.")
    return "\n".join(lines)


def compared(pair: Pair) -> str:
    """With the first and the last thing that they share, which are seldom of one scene."""
    shared = listed([_retold(x) for x in (*pair.alike[:1], *pair.alike[1:][-1:])])
    alike = f"alike in {len(pair.alike)} of {counted(pair.compared, 'reading')}"
    return f"{mentions(pair.players)}, {alike}. Both {shared}."


def _talk(team: Team, round: Round, size: int) -> str:
    lines = []
    for point in team.talking_points:
        question = escape(point.facet.talk.choose(str(round.id), point.facet.id))
        finding = "" if point in team.divisions else f"{_split(point, size)} "
        lines.append(f"• {finding}_{question}_")
    return "\n".join(["*To talk about*", *lines]) if lines else ""


def _drawing(game: Game, round_id: int) -> Drawing | None:
    """The walk that most of them took, above a figure for each of them."""
    with game.store.snapshot():
        shown = shown_in(game, round_id)
    walks = [categories_by_scene(outcome.results) for outcome in shown.values()]
    layers = layers_of(game.questionnaire, commonest(game.questionnaire, walks))
    groups = tuple(Group(kind.name, len(users)) for kind, users in _by_type(game, shown))
    if not layers or len(shown) < FEWEST_PLAYERS:
        return None
    return Drawing(layers, Margin(f"The {_number(len(shown)).lower()} of us", groups))


@on_slack_job(PaintTeam)
def _paint(bot: Bot, api: Api, paint: PaintTeam, job: Job) -> Step | None:
    """Until it is done, the earlier picture stays, unless a player has left."""
    game = bot.game_of_round(paint.round_id)
    drawing, id = _drawing(game, paint.round_id), paint.round_id
    is_hung = drawing and game.store.team_pictures.one(round_id=id, shows=drawing.key)
    if drawing is None or is_hung or job.attempts >= painting.MOST_TRIES:
        return None
    figures = listed([f"{group.size} for {group.name}" for group in drawing.margin.groups])
    described = f"{alt_text(game.questionnaire, drawing.layers)} Beneath it are figures: {figures}."
    try:
        with painting.uploaded(game, api, drawing) as file_id:
            picture = TeamPicture(id, drawing.key, file_id, clip(described, _LONGEST_ALT_TEXT))
            return partial(_hang, game, job, picture)
    except Refused as refusal:
        log.warning("no picture for round %d: %s", id, refusal)
        return None


def _hang(bot: Bot, job: Job, picture: TeamPicture) -> None:
    """Not if the round has changed meanwhile, which has queued the job again."""
    id = picture.round_id
    if not bot.store.outbox.is_as_it_was(job):
        return
    for portrait in outbox.messages_of(bot, TeamPortrait, round_id=id):
        painting.keep(bot, picture.file_id)
        channel.drop_picture(bot, id)
        bot.store.team_pictures.put(picture)
        outbox.redraw(bot, portrait)
