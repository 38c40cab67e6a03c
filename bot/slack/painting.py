"""Draws each result's pictures after its reply has gone, and again when its readings change."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from bot.core import outbox
from bot.core.game import Bot, Game
from bot.core.jobs import RetryLater, describe
from bot.core.outbox import DeletePicture
from bot.core.outcomes import Drawing, pictures_wanted
from bot.core.timings import MINUTE
from bot.slack import files
from bot.slack.api import Api, Refused
from bot.slack.handlers import on_slack_job
from classifier.portrait.picture import alt_text, draw_apart
from storage.messages import Picture, PicturesDue
from storage.queues import Job
from storage.store_file import StoreError

log = logging.getLogger("bear_test")

_LOOKED_AT_IN_A_TURN = 20
MOST_TRIES = 6
_UPLOADING = "uploading"
_ASK_FOR_THE_SCOPE_AGAIN = 10 * MINUTE


class Painter:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._lacks_the_scope_until = 0.0
        self._failures = 0

    def paint_one(self, bot: Bot) -> None:
        """Most changes leave the pictures as they were, so a turn passes over several of those."""
        for _ in range(_LOOKED_AT_IN_A_TURN):
            due = bot.store.pictures.next_due()
            if due is None or self._paint_the_next_of(bot, due):
                return

    def _paint_the_next_of(self, bot: Bot, due: PicturesDue) -> bool:
        """False if there was nothing to draw."""
        store, id = bot.store, due.submission_id
        if not bot.game_of_submission(id).is_on_offer:
            store.pictures.note_done(due)
            return False
        can_upload = time.monotonic() >= self._lacks_the_scope_until
        with store.snapshot():
            wanted, stored = pictures_wanted(bot, id) if can_upload else {}, store.pictures.of(id)
        drawn = {picture.layers: picture for picture in stored.values()}
        for viewer, drawing in wanted.items():
            same = drawn.get(drawing.key)
            if same is None:
                self._paint(bot, due, viewer, drawing)
                return True
            if viewer not in stored or stored[viewer].layers != same.layers:
                _save(bot, replace(same, viewer=viewer))
        with store.transaction(durable=False):
            if store.pictures.note_done(due):
                for viewer in stored.keys() - wanted.keys():
                    store.pictures.delete(submission_id=id, viewer=viewer)
                    outbox.delete_picture(bot, stored[viewer].file_id)
        return False

    def _paint(self, bot: Bot, due: PicturesDue, viewer: str, drawing: Drawing) -> None:
        """If it cannot be done, the result is better off with no picture than with a wrong one."""
        game = bot.game_of_submission(due.submission_id)
        picture = Picture(due.submission_id, viewer, drawing.key, None, "")
        try:
            with uploaded(game, self._api, drawing) as file_id:
                described = alt_text(game.questionnaire, drawing.layers)
                _save(game, replace(picture, file_id=file_id, alt_text=described))
            self._failures = 0
        except StoreError:
            raise
        except Exception as error:
            if isinstance(error, RetryLater) and self._is_worth_another_try(error):
                raise
            log.warning("no picture for submission %d: %s", due.submission_id, describe(error))
            if isinstance(error, Refused) and error.code == "missing_scope":
                self._lacks_the_scope_until = time.monotonic() + _ASK_FOR_THE_SCOPE_AGAIN
            else:
                _save(game, picture)
        game.store.pictures.note_turn(due)

    def _is_worth_another_try(self, retry: RetryLater) -> bool:
        """Being told how long to wait is no failure."""
        if retry.seconds is None:
            self._failures = (self._failures + 1) % MOST_TRIES
        return retry.seconds is not None or self._failures > 0


@contextmanager
def uploaded(game: Game, api: Api, drawing: Drawing) -> Iterator[str]:
    """Gives the file's id. Its deletion is queued, and only `keep` calls that off.

    So no crash can strand a file in Slack.
    """
    uploading, ours = game.scratch.setdefault(_UPLOADING, set()), set()

    def insure(file_id: str) -> None:
        ours.add(file_id)
        uploading.add(file_id)
        delay = game.timings.late_post_settles
        outbox.enqueue(game, DeletePicture(file_id), file_id, key=file_id, delay=delay)

    try:
        png = draw_apart(game.questionnaire, *drawing)
        yield files.upload(api, png, game.questionnaire.title, insure)
    finally:
        uploading -= ours


def keep(bot: Bot, file_id: str | None) -> None:
    bot.store.outbox.delete(key=file_id)


def _save(bot: Bot, picture: Picture) -> None:
    store, id = bot.store, picture.submission_id
    with store.transaction():
        keep(bot, picture.file_id)
        if not store.pictures.is_due(id):
            # It was forgotten meanwhile.
            outbox.delete_picture(bot, picture.file_id)
            return
        for old in store.pictures.where(submission_id=id, viewer=picture.viewer):
            outbox.delete_picture(bot, old.file_id)
        store.pictures.put(picture)
        outbox.submission_changed(bot, id, at_once=True)


@on_slack_job(DeletePicture)
def _delete(bot: Bot, api: Api, picture: DeletePicture, job: Job) -> None:
    store, id = bot.store, picture.file_id
    if id in bot.scratch.get(_UPLOADING, ()):
        raise RetryLater("it is still being uploaded")
    if not (store.pictures.one(file_id=id) or store.team_pictures.one(file_id=id)):
        files.delete(api, id)
