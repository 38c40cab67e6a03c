"""The one place that puts the parts together."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from enum import Enum, auto

from bot import counting
from bot.core import Core, StoredMemory
from bot.settings import Settings
from classifier.analyzer import Analyzer
from classifier.errors import BearTestError
from classifier.questionnaire_file import load_questionnaire
from storage.store import Store

# Slack wants its ack within three seconds.
_PATIENCE_WHILE_SERVING = 2
_PATIENCE = 30


class Purpose(Enum):
    READ = auto()
    WRITE = auto()
    SERVE = auto()
    INSPECT = auto()
    """Leaves the counts as they are, even if they are out of date."""


@contextmanager
def open_core(settings: Settings, purpose: Purpose) -> Iterator[Core]:
    questionnaire = load_questionnaire(settings.questionnaire)
    with ExitStack() as stack:
        patience = _PATIENCE_WHILE_SERVING if purpose == Purpose.SERVE else _PATIENCE
        store = stack.enter_context(closing(Store(settings.db, patience)))
        if purpose == Purpose.SERVE:
            # Imported on use, here and below: most commands need no lock, and it is slow to load.
            from storage.lock import lock_for_serving

            stack.callback(lock_for_serving(settings.db).release)
            store.prove_writable()
        memory = StoredMemory(store, questionnaire)
        core = Core(settings, store, Analyzer(questionnaire, settings.model, store.counts, memory))
        if purpose != Purpose.INSPECT and not counting.is_current(core):
            _bring_counts_up_to_date(core, purpose)
        yield core


def _bring_counts_up_to_date(core: Core, purpose: Purpose) -> None:
    from storage.lock import is_served

    counting.refuse_orphans(core)
    in_use = purpose != Purpose.SERVE and is_served(core.settings.db)
    if purpose == Purpose.READ and (in_use or counting.is_for_another_model(core)):
        core.analyzer.counts = counting.from_votes(core)
    elif in_use:
        raise BearTestError(
            f"The bot that is serving from {core.settings.db} has another version, questionnaire "
            "or model than this command. Give both the same settings, and restart the bot."
        )
    else:
        counting.rebuild(core)
