"""A store whose answers came in as submissions, built through the bot's own actions."""

import math
import time
from contextlib import closing
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.traffic import made_up_messages
from bot.app import Purpose, open_game
from bot.core.game import Game
from bot.core.jobs import perform
from bot.core.origins import Origin
from bot.core.timings import DAY, MINUTE
from bot.features.answers.actions import hear
from bot.features.answers.understanding import Contents
from bot.features.care.actions import SayIfReal
from bot.features.care.traces import erase_traces_of_care
from bot.features.desk.actions import Approve
from bot.features.desk.queue import take_second_looks
from bot.settings import load_settings
from storage.messages import Picture
from storage.store import Store
from tests.fake_slack import ids
from tests.fake_slack.web_api import Posted
from tests.fake_slack.workspace import Workspace

SUBMISSIONS = 12_500
"""Of eight answers each."""
BETWEEN_SUBMISSIONS = 30 * MINUTE
READERS = [f"U0READER{number:03}" for number in range(10)]
PLAYERS = [f"U0PLAYER{number:04}" for number in range(1200)]
HEAVY_USER = "U0HEAVY0001"
_HEAVY_USERS_TURN = 25
_READERS_TURN = 3


def build(path: Path) -> None:
    """It takes about five minutes, and the file appears only when it is whole."""
    now = time.time() - DAY - SUBMISSIONS * BETWEEN_SUBMISSIONS
    with TemporaryDirectory() as folder:
        settings = load_settings(db=Path(folder) / "store.db", readers=",".join(READERS))
        with open_game(settings, Purpose.WRITE, clock=lambda: now) as game:
            for number, text in enumerate(islice(made_up_messages(seed=0), SUBMISSIONS), 1):
                now += BETWEEN_SUBMISSIONS
                with game.store.transaction():
                    _play(game, number, text, now)
            while game.store.answers.unchecked(1):
                take_second_looks(
                    game,
                )
            game.store.back_up(path)


def bring_up_to_date(path: Path) -> None:
    """A change to the classifier makes the counts be rebuilt, which is no part of a run."""
    with open_game(load_settings(db=path), Purpose.WRITE):
        pass


def _play(game: Game, number: int, text: str, now: float) -> None:
    """One person sends every 25th submission, and a reader approves an answer in every third."""
    store, ts = game.store, f"{now:.6f}"
    user = PLAYERS[number % len(PLAYERS)] if number % _HEAVY_USERS_TURN else HEAVY_USER
    origin = Origin(f"{ids.dm(user)}:{ts}", user, ids.dm(user), now, ts=ts, version=now)
    hear(game, origin, Contents(text))()
    (submission,) = store.submissions.from_source(origin.source)
    for question in store.messages.fleeting_to(user):
        perform(game, SayIfReal(user, question.id, real=False))
    erase_traces_of_care(game, before=math.inf)
    if number % _READERS_TURN == 0:
        answers = store.answers.where(submission_id=submission.id)
        reader, answer = READERS[number % len(READERS)], answers[number % len(answers)]
        perform(game, Approve(reader, answer.id, standing=True))
    _record_as_sent(store, submission.id, origin.channel, now)


def _record_as_sent(store: Store, submission_id: int, channel: str, now: float) -> None:
    """What sending its messages and its picture would have left in the store."""
    for delay, message in enumerate(store.messages.standing(submission_id=submission_id), 1):
        store.messages.update(
            message.id, channel=channel, ts=f"{now + delay:.6f}", attempted_at=now
        )
    store.pictures.put(Picture(submission_id, "sender", "", f"F0OLD{submission_id}", "A picture."))
    while job := store.outbox.next_due():
        store.outbox.finish(job)


def show_in(path: Path, slack: Workspace) -> None:
    """Give the fake Slack the store's messages and pictures, so that they can be deleted."""
    with closing(Store(path)) as store:
        for id in range(1, SUBMISSIONS + 1):
            for message in store.messages.standing(submission_id=id):
                channel, ts = str(message.channel), str(message.ts)
                slack.api.posts[channel, ts] = Posted(channel, ts, None, {}, None)
            for picture in store.pictures.of(id).values():
                slack.api.uploads[picture.file_id] = b"A picture."
