"""The bot under test: attached to a Bolt app in this process, or as `bear-test serve`."""

import json
import os
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

from slack_bolt import App, BoltRequest
from slack_sdk import WebClient

from bot.app import Purpose, open_game
from bot.core.learning import counts_from_votes
from bot.core.timings import Timings
from bot.service import Service
from bot.settings import load_settings
from storage.store import Store
from tests.fake_slack import ids
from tests.waiting import wait_for

BEAR_TEST = str(Path(sys.executable).with_name("bear-test"))

QUICK = Timings(
    between_posts=0.005,
    before_redrawing=0.01,
    between_messages=0,
    between_catch_ups=0.01,
    between_pictures=0.02,
    before_giving_up_on_a_link=0.05,
    post_settles=0.01,
    late_post_settles=0.05,
    last_look_for_twins=0.1,
    players_head_start=0,
    between_refreshes=0.01,
    allowance_lasts=0,
    poll=0.05,
    short_wait=0.02,
    upkeep_tick=0.05,
    longest_backoff=0.05,
)


class Dice(random.Random):
    """Loaded, so that a test says when there is a spot check."""

    spot_checks = False

    def random(self):
        return 0.0 if self.spot_checks else 0.999

    def getrandbits(self, bits):
        # Defined here so that choosing and shuffling go on using it, and not `random`.
        return super().getrandbits(bits)


class Clock:
    """Real time, which a test can move."""

    ahead = 0

    def __call__(self):
        return time.time() + self.ahead


def rows_in(db):
    """All that a store holds but the model's counts, a row to a line."""
    with closing(sqlite3.connect(db)) as store:
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'counts'"
        names = [name for (name,) in store.execute(tables)]
        return "\n".join(
            f"{x}: {row}" for x in names for row in store.execute(f"SELECT * FROM {x}")
        )


class _Bot:
    def __init__(self, slack, db):
        self.slack, self.db, self.settings = slack, db, {}

    @contextmanager
    def game(self):
        with open_game(load_settings(db=self.db, **self.settings), Purpose.INSPECT) as game:
            yield game

    def settle(self):
        """Wait until the inbox and the outbox are both empty."""
        with closing(Store(self.db)) as store:

            def idle():
                with store.snapshot():
                    queued = any(map(self._has_work, (store.inbox, store.outbox)))
                    return not queued and not self._is_painting(store)

            wait_for(idle, 60)

    def _has_work(self, queue):
        return queue.waiting()

    def _is_painting(self, store):
        return store.pictures.next_due() is not None

    def reply(self, channel=ids.MIRA):
        """The one message in a channel or a person's DM, once all is done."""
        self.settle()
        (post,) = self.slack.posts(channel)
        return post

    def labels(self):
        self.settle()
        with closing(Store(self.db)) as store:
            samples = [x for game in store.games.where() for x in store.answers.samples(game.id)]
            return [dict(sample.labels) for sample in samples]

    def failures(self):
        with closing(Store(self.db)) as store:
            return [job.error for job in store.inbox.failed() + store.outbox.failed()]

    def counts_equal_a_rebuild(self):
        self.settle()
        with self.game() as game, game.store.snapshot():
            return all(x.counts.equals(counts_from_votes(x)) for x in game.on_offer)

    def holds(self, text):
        """Whether the text is anywhere in the store's files, the write-ahead log included."""
        # In a process of its own: closing one of these files here would drop SQLite's locks.
        files = self.db.parent.glob(f"{self.db.name}*")
        return subprocess.run(["grep", "-qaF", text, *files], check=False).returncode == 0

    def dump(self):
        return rows_in(self.db)

    def lets_go_of(self, text):
        """Whether the text leaves the files, as it does a moment after it is replaced."""
        return wait_for(lambda: not self.holds(text))


class Attached(_Bot):
    """Its pauses are shortened. The tests of the real process keep them."""

    service = None

    def __init__(self, slack, db):
        super().__init__(slack, db)
        self.clock, self.dice, self.timings = Clock(), Dice(0), QUICK

    def new_app(self):
        return App(client=WebClient(ids.BOT_TOKEN, self.slack.environment["SLACK_API_URL"]))

    def start(self, **settings):
        self.stop()
        self.settings, app = settings, self.new_app()
        around = {"clock": self.clock, "timings": self.timings, "chance": self.dice}
        self.service = Service(app, load_settings(db=self.db, **settings), **around)
        self.listen_through(app)
        return self

    def listen_through(self, app):
        def dispatch(body):
            response = app.dispatch(BoltRequest(mode="socket_mode", body=body))
            assert response.status == 200, "It was not acknowledged."
            is_json = response.body.startswith("{")
            return json.loads(response.body) if is_json else {"text": response.body}

        self.slack.deliver = dispatch

    def stop(self):
        if self.service:
            self.service.stop()


class Served(_Bot):
    process = None
    command = (BEAR_TEST, "serve")

    def _has_work(self, queue):
        """Catching up on reactions goes on slowly after every start, and is not waited for."""
        return queue.has_urgent_work(within=3600)

    def _is_painting(self, store):
        """Pictures come one a second, and are not waited for either."""
        return False

    def launch(self, *arguments, **environment):
        environment = {**os.environ, **self.slack.environment, **environment}
        with self.db.with_name("log").open("a") as log:
            command = [*self.command, "--db", self.db, *arguments]
            self.process = subprocess.Popen(
                command, env=environment, stderr=log, cwd=self.db.parent
            )

    def start(self, *arguments, **environment):
        before = self.slack.wire.connections
        self.launch(*arguments, **environment)
        wait_for(lambda: self.slack.wire.connections > before or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        return self

    @property
    def log(self):
        return self.db.with_name("log").read_text()

    def stop(self):
        self.process.terminate()
        return self.process.wait(30)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
