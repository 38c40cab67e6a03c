"""The team's portrait, which a round posts at its reveal."""

from bot.jobs.commands import HostMove
from bot.reports.rounds import FEWEST_PLAYERS, TeamPortrait
from bot.reports.wording import counted, listed
from bot.slack.markup import Json, escape
from bot.slack.views import blocks, rounds
from classifier.games.questionnaire import Category, Questionnaire
from classifier.portrait.team import Division, Pair, Team

_MOST_NAMES = 60
_MOST_CATEGORIES = 6
_MOST_IN_COMMON = 3


def portrait(report: TeamPortrait, questionnaire: Questionnaire) -> Json:
    if report.size < FEWEST_PLAYERS:
        return blocks.line("Too few players are left in this round for a portrait.")
    team, title = report.team, f"The team's portrait: {counted(report.size, 'player')}"
    parts = [_types(report), *_divisions(team), _pairs(team, report.size), _talk(report)]
    body = [blocks.header(title), *(block for part in parts for block in blocks.sections(part))]
    round, scene = report.round, questionnaire.riddle_scene
    if scene and report.riddles and round.answers_at and not round.scored:
        question, ending = escape(scene.riddle), rounds.when(round.answers_at)
        game = f"*{question}* Guess in the thread. The answers come {ending}."
        button = rounds.host_button("Show the answers", HostMove.SHOW_ANSWERS, round)
        body.append(blocks.section(game, button))
    if questionnaire.disclaimer:
        body.append(blocks.context(blocks.plain(questionnaire.disclaimer)))
    spoken = [f"{kind.name}: {len(users)}." for kind, users in report.types]
    return blocks.message(escape(" ".join([f"{title}.", *spoken])), body)


def _types(report: TeamPortrait) -> str:
    """A large team's names are cut short evenly, so that every type still has some."""
    most = (
        report.size
        if report.size <= _MOST_NAMES
        else max(_MOST_NAMES // max(len(report.types), 1), 1)
    )
    lines = []
    for kind, users in report.types:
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


def _talk(report: TeamPortrait) -> str:
    lines = []
    for point in report.team.talking_points:
        question = point.facet.talk.choose(str(report.round.id), point.facet.id)
        lines.append(f"• {_finding(point)} _{escape(question)}_")
    return "\n".join(["*To talk about*", *lines]) if lines else ""


def _finding(division: Division) -> str:
    (first, most), *others = division.counts
    if not others:
        return f"{most} of you had {_told(first)}, and nobody differed."
    rest = [f"{count} had {_told(category)}" for category, count in others[:_MOST_IN_COMMON]]
    return f"{listed([f'{most} of you had {_told(first)}', *rest])}."
