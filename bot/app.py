"""Puts the game together."""

import random
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from enum import Enum, auto
from importlib import import_module

from bot.core import learning
from bot.core.game import Game, NoWorkspace, Workspace
from bot.core.timings import Timings
from bot.features.care.traces import seal_stored_answers
from bot.settings import Settings
from classifier.errors import BearTestError
from classifier.games.loading import load_questionnaire
from classifier.meaning.encoder import Encoder, load_encoder
from classifier.reading.analyzer import Analyzer
from classifier.splitting import Splitter
from storage.store import Clock, Store
from storage.store_file import is_served, lock_for_serving

FEATURES = ("answers", "walk", "corrections", "care", "desk", "sharing", "rounds", "privacy")

# Slack wants its ack within three seconds.
_TIMEOUT_WHILE_SERVING = 2
_TIMEOUT = 30


class Purpose(Enum):
    READ = auto()
    WRITE = auto()
    SERVE = auto()
    INSPECT = auto()
    """Leaves the counts as they are, even if they are out of date."""


def load_features(module: str) -> None:
    """Each feature has `actions` and `slack`, which register what they handle when imported."""
    for feature in FEATURES:
        import_module(f"bot.features.{feature}.{module}")


def encoder_for(settings: Settings) -> Encoder | None:
    if not settings.meaning:
        return None
    return load_encoder(folder=None if settings.meaning is True else settings.meaning)


@contextmanager
def open_game(
    settings: Settings,
    purpose: Purpose,
    workspace: Workspace | None = None,
    clock: Clock = time.time,
    timings: Timings | None = None,
    chance: random.Random | None = None,
) -> Iterator[Game]:
    """Tests and benchmarks pass in the last three."""
    load_features("actions")
    questionnaire = load_questionnaire(settings.questionnaire)
    encoder = encoder_for(settings)
    with ExitStack() as stack:
        timeout = _TIMEOUT_WHILE_SERVING if purpose == Purpose.SERVE else _TIMEOUT
        store = stack.enter_context(closing(Store(settings.db, timeout, clock)))
        if purpose == Purpose.SERVE:
            stack.callback(lock_for_serving(settings.db).release)
            store.prove_writable()
        memory = learning.StoredMemory(store, questionnaire)
        analyzer = Analyzer(questionnaire, settings.model, store.counts, memory, encoder)
        game = Game(
            settings,
            store,
            analyzer,
            Splitter(analyzer),
            workspace or NoWorkspace(),
            clock,
            timings or Timings(),
            chance or random.Random(),
        )
        if purpose != Purpose.INSPECT and not learning.counts_are_current(game):
            _bring_counts_up_to_date(game, purpose)
        yield game


def _bring_counts_up_to_date(game: Game, purpose: Purpose) -> None:
    refuse_orphans(game)
    in_use = purpose != Purpose.SERVE and is_served(game.settings.db)
    if purpose == Purpose.READ and (in_use or learning.counts_are_for_another_model(game)):
        game.analyzer.counts = learning.counts_from_votes(game)
    elif in_use:
        raise BearTestError(
            f"The bot that is serving from {game.settings.db} has another version, questionnaire "
            "or model than this command. Give both the same settings, and restart the bot."
        )
    else:
        seal_stored_answers(game)
        learning.rebuild_counts(game)


def refuse_orphans(game: Game) -> None:
    """Stop if the questionnaire has dropped something that people have labelled."""
    questionnaire, advice = game.questionnaire, []
    for scene, facet, category, uses in game.store.votes.categories_in_use():
        path = (scene, facet, category)
        if questionnaire.is_live(*path) or questionnaire.is_retired(*path):
            continue
        remedy = f'add "{".".join(path)}" to `retired = [...]` at the top of the file'
        if questionnaire.facet(scene, facet):
            remedy = f'write `was = ["{category}"]` in the category that it became, or {remedy}'
        advice.append(f"  {'.'.join(path)} ({uses:,} in the store): {remedy}.")
    if advice:
        name = game.settings.questionnaire or "The built-in questionnaire"
        raise BearTestError(
            "\n".join([f"{name} has no place for labels in {game.settings.db}:", *advice])
            + "\nIf the store belongs to another questionnaire, set BEAR_TEST_QUESTIONNAIRE."
        )
