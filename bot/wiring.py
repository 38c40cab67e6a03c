"""The one place that puts the parts together."""

import random
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto

from bot.actions.amending import Amending
from bot.actions.answering import Answering
from bot.actions.asking import Asking
from bot.actions.cards import Cards
from bot.actions.caring import Caring
from bot.actions.counting import Counting
from bot.actions.dispatching import Dispatcher
from bot.actions.feedback import Feedback
from bot.actions.forgetting import Forgetting
from bot.actions.gentle_questions import GentleQuestions
from bot.actions.importing import Importing
from bot.actions.listening import Listening
from bot.actions.permissions import Permissions
from bot.actions.reviewing import Reviewing
from bot.actions.rounds import Rounds
from bot.actions.sealing import Sealing
from bot.actions.sharing import Sharing
from bot.actions.submitting import Submitting
from bot.actions.understanding import Interpreter
from bot.actions.voting import Voting
from bot.actions.walking import Walking
from bot.game import Actions, Game, Reports
from bot.jobs.outbox import Outbox, TerminalOutbox
from bot.memory import StoredMemory
from bot.reports.cards import CardReports
from bot.reports.installation import Installation
from bot.reports.outcomes import Outcomes
from bot.reports.questions import WalkReports
from bot.reports.results import Results
from bot.reports.rounds import RoundReports
from bot.reports.statistics import Statistics
from bot.reports.their_data import TheirData
from bot.roles import Directory, Roles, TerminalDirectory
from bot.settings import Settings
from bot.timings import Timings
from classifier.errors import BearTestError
from classifier.games.loading import load_questionnaire
from classifier.reading.analyzer import Analyzer
from classifier.splitting import Splitter
from storage.store import Clock, Store

# Slack wants its ack within three seconds.
_PATIENCE_WHILE_SERVING = 2
_PATIENCE = 30


class Purpose(Enum):
    READ = auto()
    WRITE = auto()
    CONVERSE = auto()
    """Like WRITE, but what the bot says is kept for the terminal."""
    SERVE = auto()
    INSPECT = auto()
    """Leaves the counts as they are, even if they are out of date."""


@dataclass(frozen=True)
class Surroundings:
    """What tests and benchmarks replace."""

    clock: Clock = time.time
    timings: Timings = field(default_factory=Timings)
    chance: random.Random = field(default_factory=random.Random)


@contextmanager
def open_game(
    settings: Settings,
    purpose: Purpose,
    surroundings: Surroundings | None = None,
    directory: Directory | None = None,
) -> Iterator[Game]:
    around = surroundings or Surroundings()
    questionnaire = load_questionnaire(settings.questionnaire)
    with ExitStack() as stack:
        patience = _PATIENCE_WHILE_SERVING if purpose == Purpose.SERVE else _PATIENCE
        store = stack.enter_context(closing(Store(settings.db, patience, around.clock)))
        if purpose == Purpose.SERVE:
            # Imported on use, here and below: most commands need no lock, and it is slow to load.
            from storage.lock import lock_for_serving

            stack.callback(lock_for_serving(settings.db).release)
            store.prove_writable()
        memory = StoredMemory(store, questionnaire)
        analyzer = Analyzer(questionnaire, settings.model, store.counts, memory)
        splitter = Splitter(analyzer)
        outbox = (TerminalOutbox if purpose == Purpose.CONVERSE else Outbox)(store, around.timings)
        roles = Roles(settings.readers, in_terminal=purpose == Purpose.CONVERSE)
        reports = _reports(settings, store, analyzer, memory, roles, around.clock)
        people = directory or TerminalDirectory()
        actions = _actions(settings, splitter, outbox, reports, people, around)
        game = Game(settings, store, analyzer, splitter, outbox, actions, reports)
        if purpose != Purpose.INSPECT and not actions.counting.is_current():
            _bring_counts_up_to_date(game, purpose)
        yield game


def _reports(
    settings: Settings,
    store: Store,
    analyzer: Analyzer,
    memory: StoredMemory,
    roles: Roles,
    clock: Clock,
) -> Reports:
    questionnaire = analyzer.questionnaire
    results = Results(store, analyzer)
    outcomes = Outcomes(store, questionnaire, roles, results)
    return Reports(
        Installation(
            questionnaire,
            bool(settings.readers),
            settings.support_message,
            bool(settings.review_channel),
            settings.retention_days,
        ),
        roles,
        results,
        outcomes,
        WalkReports(store, questionnaire, results),
        CardReports(store, analyzer, memory, roles, results, settings.review_channel),
        RoundReports(store, questionnaire, outcomes),
        Statistics(store, analyzer, clock),
        memory,
    )


def _actions(
    settings: Settings,
    splitter: Splitter,
    outbox: Outbox,
    reports: Reports,
    directory: Directory,
    around: Surroundings,
) -> Actions:
    """In the order in which they depend on one another."""
    results, roles, clock = reports.results, reports.roles, around.clock
    store, analyzer, questionnaire = results.store, results.analyzer, results.analyzer.questionnaire
    counting = Counting(store, analyzer, results, outbox)
    caring = Caring(store, questionnaire, outbox, clock)
    forgetting = Forgetting(store, counting, outbox, settings.retention_days, clock)
    reviewing = Reviewing(store, analyzer, roles, outbox, around.timings, clock, around.chance)
    cards = Cards(store, roles, outbox, settings.review_channel, clock)
    feedback = Feedback(store, roles, results, outbox)
    voting = Voting(
        store, questionnaire, roles, results, reports.outcomes,
        counting, reviewing, caring, feedback, outbox,
    )  # fmt: skip
    answering = Answering(store, analyzer, roles, results, counting, forgetting, reviewing, caring)
    asking = Asking(store, results, voting, reviewing, outbox)
    submitting = Submitting(store, roles, answering, asking, reviewing, caring, forgetting, outbox)
    amending = Amending(store, analyzer, splitter, results, answering, asking, reviewing, outbox)
    rounds = Rounds(store, reports.rounds, forgetting, outbox, clock, around.chance)
    walking = Walking(
        store, questionnaire, results, submitting, answering, asking,
        reviewing, forgetting, rounds, outbox, clock,
    )  # fmt: skip
    listening = Listening(
        store, questionnaire, Interpreter(analyzer, splitter), submitting,
        amending, walking, caring, forgetting, outbox, clock,
    )  # fmt: skip
    dispatcher = Dispatcher(
        store, roles, directory, listening, submitting, amending, walking, asking,
        voting, cards, Sharing(store, forgetting, outbox), rounds, caring,
        GentleQuestions(store, caring, amending, walking, outbox),
        TheirData(store, reports.outcomes), forgetting, outbox, clock,
    )  # fmt: skip
    return Actions(
        dispatcher, Permissions(store, roles), listening, submitting, walking, voting,
        reviewing, cards, rounds, forgetting, counting, Importing(store, counting),
    )  # fmt: skip


def _bring_counts_up_to_date(game: Game, purpose: Purpose) -> None:
    from storage.lock import is_served

    counting = game.actions.counting
    refuse_orphans(game)
    in_use = purpose != Purpose.SERVE and is_served(game.settings.db)
    if purpose == Purpose.READ and (in_use or counting.is_for_another_model()):
        game.analyzer.counts = counting.from_votes()
    elif in_use:
        raise BearTestError(
            f"The bot that is serving from {game.settings.db} has another version, questionnaire "
            "or model than this command. Give both the same settings, and restart the bot."
        )
    else:
        Sealing(game.store, game.questionnaire, game.outbox).screen_stored_answers()
        counting.rebuild()


def refuse_orphans(game: Game) -> None:
    """Stop if the questionnaire has dropped something that people have labelled."""
    advice = []
    for scene, facet, category, uses in game.actions.counting.orphans():
        path = f"{scene}.{facet}.{category}"
        remedy = f'add "{path}" to `retired = [...]` at the top of the file'
        if game.questionnaire.facet(scene, facet):
            remedy = f'write `was = ["{category}"]` in the category that it became, or {remedy}'
        advice.append(f"  {path} ({uses:,} in the store): {remedy}.")
    if advice:
        name = game.settings.questionnaire or "The built-in questionnaire"
        raise BearTestError(
            "\n".join([f"{name} has no place for labels in {game.settings.db}:", *advice])
            + "\nIf the store belongs to another questionnaire, set BEAR_TEST_QUESTIONNAIRE."
        )
