"""Draws each result's picture after its reply has gone, and again when its readings change."""

import logging
from dataclasses import dataclass, field, replace

from cachetools import TTLCache

from bot.jobs import Later, describe
from bot.jobs.outbox import Outbox
from bot.reports.outcomes import Outcomes
from bot.slack.client import pictures
from bot.slack.client.api import Api, Refused
from bot.timings import MINUTE
from classifier.picture import alt_text, draw_apart
from storage.pictures import Picture
from storage.store import Store

log = logging.getLogger("bear_test")

_LOOKED_AT_IN_A_TURN = 20
_ASK_FOR_THE_SCOPE_AGAIN = 10 * MINUTE


@dataclass
class Painting:
    store: Store
    api: Api
    outcomes: Outcomes
    outbox: Outbox
    _refusals: TTLCache[str, bool] = field(
        default_factory=lambda: TTLCache(1, _ASK_FOR_THE_SCOPE_AGAIN)
    )

    def paint_one(self) -> None:
        """Most changes leave a picture as it was, so a turn passes over several of those."""
        for _ in range(_LOOKED_AT_IN_A_TURN):
            if (old := self.store.pictures.next_to_draw()) is None:
                return
            with self.store.snapshot():
                outcome = self.outcomes.of(old.submission_id)
            can_upload = "missing_scope" not in self._refusals
            layers = self.outcomes.layers(outcome) if outcome and can_upload else ()
            if "\n".join(layers) != old.layers:
                self._replace(old, self._painted(old, layers))
                return
            self.store.pictures.save(old)

    def _painted(self, old: Picture, layers: tuple[str, ...]) -> Picture:
        """If it cannot be done, the result is better off with no picture than with a wrong one."""
        questionnaire = self.outcomes.questionnaire
        try:
            if layers:
                file_id = pictures.upload(
                    self.api, draw_apart(questionnaire, layers), questionnaire.title
                )
                described = alt_text(questionnaire, layers)
                return replace(old, layers="\n".join(layers), file_id=file_id, alt_text=described)
        except Later:
            raise
        except Exception as error:
            log.warning("no picture for submission %d: %s", old.submission_id, describe(error))
            if isinstance(error, Refused):
                self._refusals[error.code] = True
        return replace(old, layers="", file_id=None, alt_text="")

    def _replace(self, old: Picture, new: Picture) -> None:
        with self.store.transaction():
            if self.store.pictures.of(old.submission_id) is None:
                # It was forgotten meanwhile, and the old picture with it.
                unwanted = new.file_id
            else:
                unwanted = old.file_id
                self.store.pictures.save(new)
                self.outbox.submission_changed(old.submission_id, at_once=True)
            if unwanted:
                self.outbox.delete_picture(unwanted)
