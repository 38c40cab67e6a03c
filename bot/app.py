"""Puts the bot and its games together."""

import random
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from enum import Enum, auto
from importlib import import_module

from bot.core import catalogue, learning
from bot.core.game import Bot, Game, NoWorkspace, Workspace
from bot.core.timings import Timings
from bot.features.care.traces import seal_stored_answers
from bot.settings import Settings
from classifier.errors import BearTestError
from classifier.games.questionnaire import Questionnaire
from classifier.meaning.encoder import Encoder, load_encoder
from classifier.reading.analyzer import Analyzer
from storage.store import Clock, Store
from storage.store_file import is_served, lock_for_serving

FEATURES = (
    "answers",
    "walk",
    "corrections",
    "care",
    "desk",
    "editing",
    "sharing",
    "rounds",
    "privacy",
)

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
    name: str | None = None,
    clock: Clock = time.time,
    timings: Timings | None = None,
    chance: random.Random | None = None,
) -> Iterator[Game]:
    """The default game, or the one with this `name`, which then acts as the default.

    Tests and benchmarks pass in the last three.
    """
    load_features("actions")
    on_offer = catalogue.questionnaires_on_offer(settings)
    default = catalogue.named_or_default(on_offer, name)
    encoder = encoder_for(settings)
    with ExitStack() as stack:
        timeout = _TIMEOUT_WHILE_SERVING if purpose == Purpose.SERVE else _TIMEOUT
        store = stack.enter_context(closing(Store(settings.db, timeout, clock)))
        if purpose == Purpose.SERVE:
            stack.callback(lock_for_serving(settings.db).release)
            store.prove_writable()
        workspace, timings = workspace or NoWorkspace(), timings or Timings()
        bot = Bot(settings, store, workspace, clock, timings, chance or random.Random())
        _add_games(bot, on_offer, default, encoder)
        if purpose != Purpose.INSPECT:
            _refuse_to_hide_the_store(bot)
        if purpose == Purpose.READ:
            _prepare_to_read(bot.default_game)
        elif purpose != Purpose.INSPECT:
            _prepare_to_write(bot, purpose)
        yield bot.default_game


def _add_games(
    bot: Bot, on_offer: list[Questionnaire], default: Questionnaire, encoder: Encoder | None
) -> None:
    offered = zip(catalogue.ids_in_store(bot.store, on_offer), on_offer, strict=True)
    for id, questionnaire in sorted(offered, key=lambda pair: pair[1] is not default):
        _add_game(bot, id, questionnaire, encoder)
    for stored in bot.store.games.where():
        if stored.id not in bot.games:
            _add_game(bot, stored.id, Questionnaire(stored.name, scenes={}, id=stored.name), None)


def _add_game(bot: Bot, id: int, questionnaire: Questionnaire, encoder: Encoder | None) -> None:
    counts, memory = bot.store.counts_of(id), learning.StoredMemory(bot.store, id, questionnaire)
    analyzer = Analyzer(questionnaire, bot.settings.model, counts, memory, encoder)
    bot.games[id] = Game(**vars(bot), id=id, analyzer=analyzer)


def _refuse_to_hide_the_store(bot: Bot) -> None:
    """An upgraded store that fits no built-in game means that a setting has been forgotten."""
    is_unclaimed = any(
        not game.name and catalogue.why_it_waits(game) for game in bot.games.values()
    )
    if is_unclaimed and not (bot.settings.questionnaire or bot.settings.games):
        raise BearTestError(
            f"{bot.settings.db} belongs to another questionnaire, so set BEAR_TEST_QUESTIONNAIRE."
        )


def _prepare_to_read(game: Game) -> None:
    """It leaves alone the counts that a running bot, or another model, depends on."""
    if learning.counts_are_current(game):
        return
    refuse_orphans(game)
    if is_served(game.settings.db) or learning.counts_are_for_another_model(game):
        game.analyzer.counts = learning.counts_from_votes(game)
    else:
        seal_stored_answers(game)
        learning.rebuild_counts(game)


def _prepare_to_write(bot: Bot, purpose: Purpose) -> None:
    """Forgetting a person can change any game's counts, so all of them must be current."""
    stale = [game for game in bot.games.values() if not learning.counts_are_current(game)]
    for game in stale:
        if game.is_on_offer:
            refuse_orphans(game)
    if stale and purpose != Purpose.SERVE and is_served(bot.settings.db):
        raise BearTestError(
            f"The bot that is serving from {bot.settings.db} has another version, model or list of "
            "games than this command. Give both the same settings, and restart the bot."
        )
    for game in stale:
        seal_stored_answers(game)
        learning.rebuild_counts(game)
    for game in bot.games.values():
        bot.store.games.update(game.id, name=game.name)
        if purpose == Purpose.SERVE:
            bot.store.games.update(game.id, on_offer=game.is_on_offer)


def refuse_orphans(game: Game) -> None:
    """Stop if the questionnaire has dropped something that people have labelled."""
    questionnaire, advice = game.questionnaire, []
    for scene, facet, category, uses in game.store.votes.categories_in_use(game.id):
        path = (scene, facet, category)
        if questionnaire.is_live(*path) or questionnaire.is_retired(*path):
            continue
        remedy = f'add "{".".join(path)}" to `retired = [...]` at the top of the file'
        if questionnaire.facet(scene, facet):
            remedy = f'write `was = ["{category}"]` in the category that it became, or {remedy}'
        advice.append(f"  {'.'.join(path)} ({uses:,} in the store): {remedy}.")
    if advice:
        problem = f"{questionnaire.title} has no place for labels in {game.settings.db}:"
        last_resort = "To start afresh, name a new store with BEAR_TEST_DB."
        raise BearTestError("\n".join([problem, *advice, last_resort]))
