"""Plays a short game in a scratch store, so that `check` can show Slack the bot's real views."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.app import Purpose, load_features, open_game
from bot.core import care, outbox, outcomes
from bot.core.game import Bot, Game
from bot.core.jobs import perform
from bot.features.answers.submitting import SubmitForm
from bot.features.desk.actions import NextCard, WriteNote
from bot.features.desk.disputes import Dispute
from bot.features.rounds.actions import Host, HostMove, MakeGuess, StartRound
from bot.features.rounds.players import Decide, Play, consent_to_play
from bot.features.sharing.actions import Share
from bot.features.walk import course
from bot.features.walk.commands import Steer, WalkMove
from bot.settings import Settings
from bot.slack import handlers, syncing
from bot.slack.handlers import Press, Typed
from bot.slack.markup import Json
from bot.slack.simplifying import in_words
from classifier.games.rewording import OPENING
from classifier.reading.intents import Intent

_READER, _PLAYER, _WALKER, _CHANNEL = "U0000000001", "U0000000002", "U0000000003", "C0000000001"
_PLAYERS = (_READER, _PLAYER, "U0000000004")
_TEXT = "An example <answer> & more"


def sample_views(settings: Settings) -> dict[str, Json]:
    """By name. They have no pictures or charts, which the bot leaves out if Slack refuses them."""
    load_features("slack")
    with TemporaryDirectory() as folder:
        scratch = replace(settings, db=Path(folder, "store.db"), readers=frozenset([_READER]))
        with open_game(scratch, Purpose.INSPECT) as game:
            views = _play(game) | dict(_forms_and_guides(game))
    return {name: {**view, "blocks": in_words(view["blocks"])} for name, view in views.items()}


def _play(game: Game) -> dict[str, Json]:
    """Each kind of message, as it first looked."""
    scenes = game.questionnaire.scenes.values()
    answers = {scene.id: _TEXT for scene in scenes}
    picks = {scene.id: {id: x.labels[0] for id, x in scene.facets.items()} for scene in scenes}
    for user in _PLAYERS:
        perform(game, SubmitForm(user, user, answers, picks))
    perform(game, Steer(_WALKER, WalkMove.START))
    perform(game, Steer(_WALKER, WalkMove.TAP_INSTEAD))
    course.stay(game, game.store.walks.where()[0], Intent.TAP_INSTEAD)
    perform(game, StartRound(_READER, _CHANNEL, ""))
    for user in _PLAYERS:
        perform(game, Play(user, round_id=1))
    before_the_reveal = dict(_messages(game))
    first_scene = next(iter(scenes))
    perform(game, Dispute(_READER, "", 1, next(iter(first_scene.facets)), _TEXT))
    perform(game, NextCard(_READER))
    perform(game, WriteNote(_READER, "", 2, _TEXT))
    perform(game, Share(_READER, _CHANNEL, outcomes.consent_now(game, 1, answers, answers)))
    perform(game, Steer(_WALKER, WalkMove.STOP))
    for player in game.store.players.where():
        perform(
            game, Decide(player.user, player.id, consent_to_play(game, player.submission_id or 0))
        )
    perform(game, Host(_READER, 1, HostMove.REVEAL))
    for notice in (care.Support(grave=True), care.GentleQuestion(), care.StillHere()):
        outbox.post(game, notice, _WALKER)
    perform(game, MakeGuess(_READER, 2, 2))
    before_the_scores = dict(_messages(game))
    perform(game, Host(_READER, 1, HostMove.SHOW_ANSWERS))
    return dict(_messages(game)) | before_the_scores | before_the_reveal


def _messages(bot: Bot) -> Iterator[tuple[str, Json]]:
    for message in bot.store.messages.standing():
        if drawn := syncing.draw(bot, message):
            yield message.kind.replace("_", " "), drawn


def _forms_and_guides(game: Game) -> Iterator[tuple[str, Json]]:
    yield "home", syncing.home_tab(game, _READER)
    for words in ("", "help", "emoji", "privacy", "cues", "edit", "forget"):
        response = handlers.on_subcommand[words](
            game, Typed(_READER, _CHANNEL, words, {}, "", game)
        )
        if response and (view := response.view or response.reply):
            yield words or "the test", view
    presses = {button.label: (button.id, "1") for button in handlers.under_a_result}
    presses["Correct a card"] = ("bear_correct_card", "1")
    presses["Answer again"] = ("bear_answer_again", f"1 {next(iter(game.questionnaire.scenes))}")
    presses["Cancel a round"] = ("bear_host", "cancel 1")
    presses["Edit sentences"] = ("bear_edit_open", OPENING)
    chooser = {"private_metadata": f"{game.name} {next(iter(game.questionnaire.scenes))}"}
    for label, (id, value) in presses.items():
        if view := handlers.on_button[id](game, Press(_READER, id, value, chooser)).view:
            yield label, view
