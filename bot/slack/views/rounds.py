"""A round's invitation, its private offer to each player, and the guessing game."""

from bot.jobs.commands import HostMove
from bot.reports.rounds import FEWEST_PLAYERS, Invitation, Offer, Riddle, Scores
from bot.reports.wording import counted, listed
from bot.slack.markup import Json, clip, escape
from bot.slack.views import blocks
from bot.slack.views.names import Button
from classifier.games.questionnaire import Questionnaire
from storage.rounds import Round, Stage

_QUOTE_SHOWN = 500
_QUOTE_RECALLED = 60
_SCORERS_SHOWN = 20


def host_button(label: str, move: HostMove, round: Round) -> Json:
    return blocks.button(label, Button.HOST.numbered(move), f"{move} {round.id}")


def when(seconds: float) -> str:
    return blocks.date(seconds, "{date_short_pretty} at {time}", "the set time")


def invitation(report: Invitation, questionnaire: Questionnaire) -> Json:
    round, title = report.round, escape(questionnaire.title)
    if round.cancelled:
        return blocks.line(f"This round of {title} was cancelled.")
    pitch = (
        f"{escape(questionnaire.intro)} You play in private, and see your result first. "
        "Then you choose whether to be part of the team's portrait."
    )
    count = f"*{counted(report.finished, 'person has', 'people have')} finished.*"
    body = [
        blocks.header(f"A round of {questionnaire.title}"),
        blocks.section(pitch.strip()),
        blocks.section(f"{count} {_status(round)}"),
    ]
    if buttons := _buttons(round):
        body += [
            blocks.actions(*buttons),
            blocks.small("Only the host can reveal, close or cancel."),
        ]
    return blocks.message(f"A round of {title}. {count}", body)


def _status(round: Round) -> str:
    if round.closed:
        return "The round is closed to new players."
    if round.revealed:
        return "The portrait is out, and you can still add yourself to it."
    if round.reveal_at:
        return f"The reveal is {when(round.reveal_at)}, once {FEWEST_PLAYERS} are in."
    return "The host will choose the moment for the reveal."


def _buttons(round: Round) -> list[Json]:
    buttons = []
    if not round.closed:
        buttons.append(blocks.button("Play", Button.PLAY, round.id, style="primary"))
    if not round.revealed:
        buttons.append(host_button("Reveal", HostMove.REVEAL, round))
    if not round.closed:
        buttons.append(host_button("Close", HostMove.CLOSE, round))
    return [*buttons, host_button("Cancel", HostMove.CANCEL, round)]


def offer(report: Offer, questionnaire: Questionnaire) -> Json:
    round, player = report.round, report.player
    where = f"the round in <#{round.channel}>"
    seen = f"{player.id} {report.fingerprint}"
    count_in = blocks.button("Count me in", Button.COUNT_IN, seen, style="primary")
    keep_private = blocks.button("Keep mine private", Button.KEEP_PRIVATE, player.id)
    if player.stage == Stage.COUNTED_IN:
        withdraw = blocks.button("Withdraw", Button.KEEP_PRIVATE, player.id)
        return blocks.line(
            f"You are counted in for {where}. You can withdraw at any time.", withdraw
        )
    if round.closed:
        return blocks.line(f"Nothing of yours is in {where}, which has closed.")
    if player.stage == Stage.PRIVATE:
        lead, buttons = f"Yours stays private. Nothing of it reaches {where}.", [count_in]
    elif player.stage == Stage.OFFERED:
        lead = f"You have a result already. Shall I count it in for {where}?"
        afresh = blocks.button("Take a new walk", Button.PLAY_AFRESH, round.id)
        buttons = [count_in, keep_private, afresh]
    else:
        lead, buttons = f"Shall I count this result in for {where}?", [count_in, keep_private]
    body = [blocks.section(lead), *_what_is_shown(report, questionnaire), blocks.actions(*buttons)]
    return blocks.message(lead, body)


def _what_is_shown(report: Offer, questionnaire: Questionnaire) -> list[Json]:
    scenes = questionnaire.scenes.values()
    public = listed([escape(scene.title.lower()) for scene in scenes if not scene.sensitive])
    private = listed([escape(scene.title.lower()) for scene in scenes if scene.sensitive])
    named = (
        f"with your type, *{escape(report.portrait.name)}*" if report.portrait else "as a player"
    )
    lines = [
        "If you count yourself in, the channel will see:",
        f"• your name, {named}",
        f"• your readings of the {public}, in totals and in what you share with others",
    ]
    quote = []
    if report.quote and (scene := questionnaire.riddle_scene):
        lines.append(
            f"• perhaps these words, for “{escape(scene.riddle)}”, and then whose they are:"
        )
        quote = [blocks.quotation(report.quote, _QUOTE_SHOWN)]
    never = [blocks.small(f"Your {private} are never shown.")] if private else []
    return [blocks.section("\n".join(lines)), *quote, *never]


def riddle(report: Riddle) -> Json:
    question = escape(report.question)
    body = [
        blocks.section(f"*{question}*"),
        blocks.plain_section(f"“{clip(report.quote, _QUOTE_SHOWN)}”"),
    ]
    if report.solved:
        right = f" {report.correct} of {counted(report.guesses, 'guess', 'guesses')} found them."
        found = right if report.guesses else ""
        return blocks.message(
            question, [*body, blocks.small(f"It was <@{report.player.user}>'s.{found}")]
        )
    buttons = [
        blocks.button(suspect.name, Button.GUESS.numbered(n), f"{report.player.id} {suspect.id}")
        for n, suspect in enumerate(report.suspects)
    ]
    return blocks.message(question, [*body, blocks.actions(*buttons)])


def scores(report: Scores) -> Json:
    body = [blocks.header("The answers")]
    for quote, user in report.answers:
        said = blocks.plain(f"“{clip(quote, _QUOTE_RECALLED)}”")
        body.append(blocks.context(blocks.markup(f"<@{user}>"), said))
    lines = [f"<@{user}>: {counted(points, 'point')}" for user, points in report.points]
    if len(lines) > _SCORERS_SHOWN:
        lines[_SCORERS_SHOWN:] = [f"and {len(lines) - _SCORERS_SHOWN} more"]
    if report.onlookers:
        lines.append(f"{counted(report.onlookers, 'onlooker')} guessed too.")
    table = "\n".join(lines) or "Nobody guessed."
    return blocks.message(
        "The answers and the scores", [*body, blocks.section(f"*Scores*\n{table}")]
    )
