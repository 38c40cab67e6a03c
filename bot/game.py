"""The wired-up game, as Slack and the command line get it."""

from dataclasses import dataclass

from bot.actions.cards import Cards
from bot.actions.counting import Counting
from bot.actions.dispatching import Dispatcher
from bot.actions.forgetting import Forgetting
from bot.actions.importing import Importing
from bot.actions.listening import Listening
from bot.actions.permissions import Permissions
from bot.actions.reviewing import Reviewing
from bot.actions.rounds import Rounds
from bot.actions.submitting import Submitting
from bot.actions.voting import Voting
from bot.actions.walking import Walking
from bot.jobs.outbox import Outbox
from bot.memory import StoredMemory
from bot.reports.cards import CardReports
from bot.reports.installation import Installation
from bot.reports.outcomes import Outcomes
from bot.reports.questions import WalkReports
from bot.reports.results import Results
from bot.reports.rounds import RoundReports
from bot.reports.statistics import Statistics
from bot.roles import Roles
from bot.settings import Settings
from classifier.games.questionnaire import Questionnaire
from classifier.reading.analyzer import Analyzer
from classifier.splitting import Splitter
from storage.store import Store


@dataclass(frozen=True)
class Reports:
    installation: Installation
    roles: Roles
    results: Results
    outcomes: Outcomes
    walks: WalkReports
    cards: CardReports
    rounds: RoundReports
    statistics: Statistics
    memory: StoredMemory


@dataclass(frozen=True)
class Actions:
    """Those that are called from outside. The dispatcher reaches the rest."""

    dispatcher: Dispatcher
    permissions: Permissions
    listening: Listening
    submitting: Submitting
    walking: Walking
    voting: Voting
    reviewing: Reviewing
    cards: Cards
    rounds: Rounds
    forgetting: Forgetting
    counting: Counting
    importing: Importing


@dataclass(frozen=True)
class Game:
    settings: Settings
    store: Store
    analyzer: Analyzer
    splitter: Splitter
    outbox: Outbox
    actions: Actions
    reports: Reports

    @property
    def questionnaire(self) -> Questionnaire:
        return self.analyzer.questionnaire
