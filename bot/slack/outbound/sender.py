"""Works through the outbox: makes Slack show what the store says it should."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bot.jobs import Step, errands, nothing
from bot.slack.client.api import Api, Refused
from bot.slack.outbound.catch_up import CatchUp
from bot.slack.outbound.drawing import Drawing
from bot.slack.outbound.fallback import send_or_simplify
from bot.slack.outbound.painting import Painting
from bot.slack.outbound.syncing import Syncing
from storage.queues import Job
from storage.store import Store

_ACKNOWLEDGEMENT = "memo"
_NOT_WORTH_FAILING = ("already_reacted", "message_not_found", "channel_not_found", "missing_scope")


@dataclass
class Sender:
    store: Store
    api: Api
    drawing: Drawing
    syncing: Syncing
    catch_up: CatchUp
    painting: Painting

    def prepare(self, job: Job, rest: Callable[[float], None]) -> Step:
        match errand := errands.errand_in(job):
            case errands.Sync():
                return self.syncing.sync(errand.message_id, job.attempts, rest)
            case errands.CatchUp():
                return self.catch_up.look(errand.message_id, rest)
            case errands.RemoveTwins():
                self.syncing.remove_twins(errand)
            case errands.PublishHome():
                self._publish_home(errand.user)
            case errands.Seed():
                self._seed(errand)
            case errands.Acknowledge():
                self._react(errand.channel, errand.ts, _ACKNOWLEDGEMENT)
            case errands.DeletePicture():
                self.painting.delete(errand.file_id)
            case errands.ClearDm():
                self.syncing.clear_dm(errand)
        return nothing

    def _publish_home(self, user: str) -> None:
        send_or_simplify(
            lambda view: self.api.call("views.publish", user_id=user, view=view),
            self.drawing.home(user),
            partial(self.drawing.home, user, charts=False),
        )

    def _seed(self, seed: errands.Seed) -> None:
        message = self.store.messages.get(seed.message_id)
        if message and seed.emoji in self.syncing.emoji_for(message):
            self._react(str(message.channel), str(message.ts), seed.emoji)

    def _react(self, channel: str, ts: str, emoji: str) -> None:
        try:
            self.api.call("reactions.add", channel=channel, timestamp=ts, name=emoji)
        except Refused as refusal:
            if refusal.code not in _NOT_WORTH_FAILING:
                raise

    def on_failure(self, job: Job, error: Exception) -> None:
        errand = errands.errand_in(job)
        if isinstance(errand, errands.Sync):
            self.syncing.give_up(
                errand.message_id, error.code if isinstance(error, Refused) else None
            )
