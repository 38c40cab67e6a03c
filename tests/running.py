"""The bot under test: attached to a Bolt app in this process, or as `bear-test serve`."""

import json
import os
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

from slack_bolt import App, BoltRequest
from slack_sdk import WebClient

from bot import counting
from bot.plugin import attach
from bot.settings import load_settings
from bot.wiring import Purpose, open_core
from storage.store import Store
from tests.fake_slack import ids
from tests.waiting import wait_for

BEAR_TEST = str(Path(sys.executable).with_name("bear-test"))


class _Bot:
    def __init__(self, slack, db):
        self.slack, self.db, self.settings = slack, db, {}

    @contextmanager
    def core(self):
        with open_core(load_settings(db=self.db, **self.settings), Purpose.INSPECT) as core:
            yield core

    def settle(self):
        """Wait until the inbox and the outbox are both empty."""
        with closing(Store(self.db)) as store:

            def idle():
                with store.snapshot():
                    return not any(map(self._has_work, (store.inbox, store.outbox)))

            wait_for(idle, 60)

    def _has_work(self, queue):
        return queue.waiting()

    def reply(self, channel=ids.MIRA):
        """The one message in a channel or a person's DM, once all is done."""
        self.settle()
        (post,) = self.slack.posts(channel)
        return post

    def labels(self):
        self.settle()
        with closing(Store(self.db)) as store:
            return [dict(sample.labels) for sample in store.labels.samples()]

    def failures(self):
        with closing(Store(self.db)) as store:
            return [job.error for job in store.inbox.failed() + store.outbox.failed()]

    def counts_equal_a_rebuild(self):
        self.settle()
        with self.core() as core, core.store.snapshot():
            return core.store.counts.equals(counting.from_votes(core))

    def holds(self, text):
        """Whether the text is anywhere in the store's files, the write-ahead log included."""
        # In a process of its own: closing one of these files here would drop SQLite's locks.
        files = self.db.parent.glob(f"{self.db.name}*")
        return subprocess.run(["grep", "-qaF", text, *files], check=False).returncode == 0


class Attached(_Bot):
    service = None

    def new_app(self):
        return App(client=WebClient(ids.BOT_TOKEN, self.slack.environment["SLACK_API_URL"]))

    def start(self, **settings):
        self.stop()
        self.settings, app = settings, self.new_app()
        self.service = attach(app, db=self.db, **settings)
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
