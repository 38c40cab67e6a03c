"""`/bear round`, its invitation, and its private offer to each player."""

from collections import Counter

from bot.core.consent import fingerprint
from bot.core.game import Bot, Game
from bot.core.outcomes import Outcome
from bot.core.permissions import CHANGED, NOT_YOURS, Refusal, existing, on_offer
from bot.core.results import results_of
from bot.core.wording import counted, listed
from bot.features.rounds import actions, guessing, players  # noqa: F401  (guessing registers its views)
from bot.features.rounds.actions import FEWEST_PLAYERS, Host, HostMove, StartRound
from bot.features.rounds.channel import Invitation
from bot.features.rounds.parts import HOST, QUOTE_SHOWN, host_button, round_of, when
from bot.features.rounds.players import Decide, Play, RoundOffer
from bot.features.rounds.reveal_time import FURTHEST
from bot.slack import blocks, views
from bot.slack.handlers import (
    IN_OUR_DM,
    Press,
    Response,
    SubmittedForm,
    Typed,
    draws,
    number,
    on_button,
    on_form,
    on_subcommand,
)
from bot.slack.markup import Json, escape
from bot.slack.names import COMMAND
from storage.messages import Message
from storage.rounds import Player, Round, Stage

_PLAY, _PLAY_AFRESH = "bear_play", "bear_play_afresh"
_COUNT_IN, _KEEP_PRIVATE = "bear_count_in", "bear_keep_private"
_PROGRESS, _HOST_FORM = "bear_progress", "bear_host_form"
_WARNINGS = {
    HostMove.CANCEL: (
        "Cancel the round",
        "This deletes the round's portrait, riddles and scores, and cannot be undone. "
        "Everyone keeps their own result.",
    ),
    HostMove.CLOSE: ("Close the round", "This ends the guessing, and posts the answers."),
}
_OVER = "That round is over."
_ASK_FIRST = blocks.confirmation(
    "Withdraw?", "Your name, type and words will leave the round's messages.", "Withdraw"
)
_FINISHED = (Stage.FINISHED, Stage.PRIVATE, Stage.COUNTED_IN)


@on_subcommand("round", "round *")
def _round(bot: Bot, typed: Typed) -> Response | None:
    game = typed.game
    time = typed.words.partition(" ")[2]
    moment = actions.moment_meant(game, typed.user, time, game.clock()) if time else None
    is_understood = moment or not time
    if not is_understood and game.splitter.split_at_once(typed.words).certain:
        return None  # "round pond, very still" is an answer.
    if not game.questionnaire.has_rounds or typed.channel.startswith("D"):
        raise Refusal(views.how_to_host(game))
    if running := actions.round_in_the_way(game, typed.channel, typed.user):
        raise Refusal(
            "People are still guessing in this channel's round, and only its host can end that."
            if running.revealed
            else "This channel has a round that is not yet revealed. "
            "Press Play on its message, or ask its host to reveal or cancel it."
        )
    if not is_understood:
        examples = f"`{COMMAND} round 30m`, `{COMMAND} round 4pm` or `{COMMAND} round friday 16:00`"
        raise Refusal(
            f"I need a time in the next {FURTHEST.days} days, such as {examples}. "
            f"`{COMMAND} help` lists the games."
        )
    reveal = f"The reveal is {when(moment)}." if moment else "Reveal is yours to press."
    started = (
        f"Starting a round of {escape(game.questionnaire.title)}, with you as its host. {reveal}"
    )
    return Response(StartRound(typed.user, typed.channel, time, game.name), reply={"text": started})


@draws(Invitation)
def _invitation(game: Game, notice: Invitation, message: Message) -> Json:
    round, questionnaire = round_of(game, message), game.questionnaire
    if round.cancelled:
        return blocks.line(f"This round of {escape(questionnaire.title)} was cancelled.")
    pitch = (
        f"{escape(questionnaire.intro)} You play in private, and see your result first. "
        "Then you choose whether to be part of the team's portrait."
    )
    finished = [x for x in game.store.players.where(round_id=round.id) if x.stage in _FINISHED]
    count = f"*{counted(len(finished), 'person has', 'people have')} finished.*"
    body = [
        blocks.header(f"A round of {questionnaire.title}"),
        blocks.section(pitch.strip()),
        blocks.section(f"{count} {_status(round)}"),
        blocks.actions(*_buttons(round)),
        blocks.small(_whose(round)),
    ]
    return blocks.message(f"A round of {escape(questionnaire.title)}. {count}", body)


def _whose(round: Round) -> str:
    if not round.host:
        return "It has no host now, so anyone who is counted in can reveal, close or cancel."
    return f"Hosted by <@{round.host}>, who alone can reveal, close or cancel."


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
        buttons.append(blocks.button("Play", _PLAY, round.id, style="primary"))
        buttons.append(blocks.button("Progress", _PROGRESS, round.id))
    if not round.revealed:
        buttons.append(host_button("Reveal", HostMove.REVEAL, round))
    if not round.closed:
        buttons.append(host_button("Close", HostMove.CLOSE, round))
    return [*buttons, host_button("Cancel", HostMove.CANCEL, round)]


def _playable(bot: Bot, round: Round | None) -> Round:
    if round is None:
        raise Refusal(_OVER)
    on_offer(bot.game_of(round))
    return round


def _hosted_by(bot: Bot, user: str, round_id: int) -> Round:
    round = _playable(bot, bot.store.rounds.one(id=round_id, cancelled=False))
    # Once its host has been forgotten, anyone who is counted in can see it through.
    hosts = [round.host] if round.host else [x.user for x in players.counted_in(bot, round.id)]
    if user not in hosts:
        raise Refusal("Sorry, only the round's host can do that.")
    return round


@on_button(HOST)
def _host(bot: Bot, press: Press) -> Response:
    move, id = press.parts
    round = _hosted_by(bot, press.user, number(id))
    if move == HostMove.REVEAL and not actions.has_enough_players(bot, round):
        raise Refusal(
            f"A portrait takes at least {FEWEST_PLAYERS} people who have pressed Count me in."
        )
    ends_the_guessing = move == HostMove.CLOSE and round.revealed and not round.scored
    if move == HostMove.CANCEL or ends_the_guessing:
        title, warning = _WARNINGS[HostMove(move)]
        return Response(
            view=blocks.form(
                f"{title}?", [blocks.section(warning)], _HOST_FORM, title, f"{id} {move}"
            )
        )
    return Response(Host(press.user, round.id, HostMove(move)))


@on_form(_HOST_FORM)
def _confirmed(bot: Bot, form: SubmittedForm) -> Response:
    round = _hosted_by(bot, form.user, form.id)
    return Response(Host(form.user, round.id, HostMove(form.subject[1])))


@on_button(_PROGRESS)
def _progress(bot: Bot, press: Press) -> Response:
    """In numbers alone, so that nobody is known to have kept theirs private."""
    round = _hosted_by(bot, press.user, press.id)
    stages = Counter(player.stage for player in bot.store.players.where(round_id=round.id))
    lines = [
        f"*{stages[Stage.COUNTED_IN]}* counted in",
        f"*{stages[Stage.FINISHED] + stages[Stage.OFFERED]}* deciding",
        f"*{stages[Stage.WALKING]}* still walking",
    ]
    return Response(view=blocks.modal("How it is going", [blocks.section("\n".join(lines))]))


def _require_open(bot: Bot, round_id: int) -> None:
    _playable(bot, bot.store.rounds.one(id=round_id, closed=False))


@on_button(_PLAY, _PLAY_AFRESH)
def _play(bot: Bot, press: Press) -> Response:
    _require_open(bot, press.id)
    return Response(Play(press.user, press.id, press.button == _PLAY_AFRESH), whisper=IN_OUR_DM)


@draws(RoundOffer)
def _offer(game: Game, notice: RoundOffer, message: Message) -> Json | None:
    round, player = round_of(game, message), game.store.players.get(notice.player_id)
    where = f"the round of {when(round.created_at, '{date_short} at {time}')} in <#{round.channel}>"
    withdrawn = "You have withdrawn. " if notice.withdrawn else ""
    if player and player.stage == Stage.COUNTED_IN:
        text = f"You are counted in for {where}. You can withdraw at any time."
        return blocks.line(text, blocks.button("Withdraw", _KEEP_PRIVATE, player.id) | _ASK_FIRST)
    if player is None or (outcome := players.on_offer(game, player.submission_id)) is None:
        return None
    if round.closed:
        return blocks.line(f"{withdrawn}Nothing of yours is in {where}, which has closed.")
    seen = f"{player.id} {fingerprint(results_of(game, outcome.submission.id))}"
    count_in = blocks.button("Count me in", _COUNT_IN, seen, style="primary")
    keep_private = blocks.button("Keep mine private", _KEEP_PRIVATE, player.id)
    if player.stage == Stage.PRIVATE:
        lead, buttons = (
            f"{withdrawn}Yours stays private. Nothing of it reaches {where}.",
            [count_in],
        )
    elif player.stage == Stage.OFFERED:
        lead = f"You have a result already. Shall I count it in for {where}?"
        buttons = [count_in, keep_private, blocks.button("Take a new walk", _PLAY_AFRESH, round.id)]
    else:
        lead, buttons = f"Shall I count this result in for {where}?", [count_in, keep_private]
    body = [blocks.section(lead), *_what_is_shown(game, outcome), blocks.actions(*buttons)]
    return blocks.message(lead, body)


def _what_is_shown(game: Game, outcome: Outcome) -> list[Json]:
    scenes, portrait = game.questionnaire.scenes.values(), outcome.portrait
    public = listed([escape(scene.title.lower()) for scene in scenes if not scene.sensitive])
    private = listed([escape(scene.title.lower()) for scene in scenes if scene.sensitive])
    named = f"with your type, *{escape(portrait.name)}*" if portrait else "as a player"
    lines = [
        "If you count yourself in, the channel will see:",
        f"• your name, {named}",
        f"• your readings of the {public}, in totals, in the team's picture and in what you "
        "share with others",
    ]
    quote = []
    if (words := players.riddle_in(outcome)) and (scene := game.questionnaire.riddle_scene):
        lines.append(
            f"• perhaps these words, for “{escape(scene.riddle)}”, and then whose they are:"
        )
        quote = [blocks.quotation(words, QUOTE_SHOWN)]
    are = "is" if len(game.questionnaire.sensitive_scenes) == 1 else "are"
    never = [blocks.small(f"Your {private} {are} never shown.")] if private else []
    return [blocks.section("\n".join(lines)), *quote, *never]


def _own_place(bot: Bot, press: Press) -> Player:
    player = existing(bot.store.players.get(press.id))
    if player.user != press.user:
        raise Refusal(NOT_YOURS)
    return player


@on_button(_COUNT_IN)
def _count_in(bot: Bot, press: Press) -> Response:
    player = _own_place(bot, press)
    _require_open(bot, player.round_id)
    id = existing(player.submission_id)
    with bot.store.snapshot():
        if press.parts[1:] != [fingerprint(results_of(bot, id))]:
            raise Refusal(CHANGED)
        return Response(Decide(press.user, player.id, players.consent_to_play(bot, id)))


@on_button(_KEEP_PRIVATE)
def _keep_private(bot: Bot, press: Press) -> Response:
    return Response(Decide(press.user, _own_place(bot, press).id))
