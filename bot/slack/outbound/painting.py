"""Draws each result's pictures after its reply has gone, and again when its readings change."""

import logging
from dataclasses import dataclass, field, replace

from cachetools import TTLCache

from bot.jobs import Later, describe, errands
from bot.jobs.outbox import Outbox
from bot.reports.outcomes import Outcomes
from bot.slack.client import pictures
from bot.slack.client.api import Api, Refused
from bot.timings import MINUTE
from classifier.portrait.picture import alt_text, draw_apart
from storage.connection import StoreError
from storage.pictures import Due, Picture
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
    _uploading: str | None = None

    def paint_one(self) -> None:
        """Most changes leave the pictures as they were, so a turn passes over several of those."""
        for _ in range(_LOOKED_AT_IN_A_TURN):
            due = self.store.pictures.next_due()
            if due is None or self._paint_the_next_of(due):
                return

    def _paint_the_next_of(self, due: Due) -> bool:
        """False if there was nothing to draw."""
        id = due.submission_id
        with self.store.snapshot():
            wanted = {} if "missing_scope" in self._refusals else self.outcomes.pictures_wanted(id)
            stored = self.store.pictures.of(id)
        drawn = {picture.layers: picture for picture in stored.values()}
        for viewer, layers in wanted.items():
            same = drawn.get("\n".join(layers))
            if same is None:
                self._paint(due, viewer, layers)
                return True
            if viewer not in stored or stored[viewer].layers != same.layers:
                self._save(replace(same, viewer=viewer))
        with self.store.transaction(durable=False):
            if self.store.pictures.note_done(due):
                for viewer in stored.keys() - wanted.keys():
                    self.store.pictures.delete(stored[viewer])
                    self._discard(stored[viewer])
        return False

    def _paint(self, due: Due, viewer: str, layers: tuple[str, ...]) -> None:
        """If it cannot be done, the result is better off with no picture than with a wrong one."""
        questionnaire = self.outcomes.questionnaire
        picture = Picture(due.submission_id, viewer, "\n".join(layers), None, "")
        try:
            png = draw_apart(questionnaire, layers)
            file_id = pictures.upload(self.api, png, questionnaire.title, self._insure)
            self._save(replace(picture, file_id=file_id, alt_text=alt_text(questionnaire, layers)))
        except (Later, StoreError):
            raise
        except Exception as error:
            log.warning("no picture for submission %d: %s", due.submission_id, describe(error))
            if isinstance(error, Refused) and error.code == "missing_scope":
                self._refusals[error.code] = True
            else:
                self._save(picture)
        finally:
            self._uploading = None
        self.store.pictures.note_turn(due)

    def _insure(self, file_id: str) -> None:
        """Queue the file's deletion, which only saving it calls off. So no crash can strand it."""
        self._uploading = file_id
        delay = self.outbox.timings.late_post_settles
        self.outbox.send(errands.DeletePicture(file_id), file_id, key=file_id, delay=delay)

    def _save(self, picture: Picture) -> None:
        store = self.store
        with store.transaction():
            if picture.file_id:
                store.outbox.discard_by_key(picture.file_id)
            if not store.pictures.is_due(picture.submission_id):
                # It was forgotten meanwhile.
                self._discard(picture)
                return
            if old := store.pictures.of(picture.submission_id).get(picture.viewer):
                self._discard(old)
            store.pictures.save(picture)
            self.outbox.submission_changed(picture.submission_id, at_once=True)

    def _discard(self, picture: Picture) -> None:
        if picture.file_id:
            self.outbox.delete_picture(picture.file_id)

    def delete(self, file_id: str) -> None:
        if file_id == self._uploading:
            raise Later("it is still being uploaded")
        if not self.store.pictures.is_in_use(file_id):
            pictures.delete(self.api, file_id)
