"""Finds reactions whose events never came, as when the bot was down."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from bot.actions.voting import Voting
from bot.election import TICK
from bot.jobs import Step, commands, errands, nothing, notices
from bot.jobs.outbox import Outbox
from bot.slack.client.api import Api, Refused
from bot.slack.client.people import People
from bot.slack.markup import Json
from bot.timings import DAY
from classifier.games.emoji import with_primary_name
from storage.messages import Message, Reaction
from storage.queues import Priority
from storage.store import Clock, Store

_DAYS = 7
_MOST_MESSAGES = 200


@dataclass
class CatchUp:
    store: Store
    api: Api
    people: People
    voting: Voting
    outbox: Outbox
    clock: Clock

    def schedule(self) -> None:
        kinds, since = [kind.tag() for kind in notices.TAKING_VOTES], self.clock() - _DAYS * DAY
        messages = self.store.messages.newest_posted(kinds, since, _MOST_MESSAGES)
        with self.store.transaction():
            for message in messages:
                key, errand = f"catch_up:{message.id}", errands.CatchUp(message.id)
                self.outbox.send(errand, "catch_up", key=key, priority=Priority.BACKGROUND)

    def look(self, message_id: int, rest: Callable[[float], None]) -> Step:
        """Queue each difference from Slack's view as the event that was missed."""
        message = self.store.messages.get(message_id)
        if message is None:
            return nothing
        rest(self.outbox.timings.between_catch_ups)
        known = {(r.user, r.emoji): r for r in self.store.messages.reactions(message.id)}
        try:
            where = {"channel": message.channel, "timestamp": message.ts}
            listed = self.api.call("reactions.get", full=True, **where)["message"].get(
                "reactions", []
            )
            bot_user = self.people.own_identity["user_id"]
        except Refused:
            return nothing
        missed = [
            event
            for event in _differences(message, listed, known)
            if event.user != bot_user and self.voting.has_meaning(event.emoji)
        ]

        def queue_missed_events() -> None:
            for event in missed:
                commands.enqueue(self.store.inbox, event)

        return queue_missed_events


def _differences(
    message: Message, listed: Sequence[Json], known: dict[tuple[str, str], Reaction]
) -> Iterator[commands.React]:
    """Slack gives no times, but lists emoji by their first use, and each one's users oldest first.

    A missed reaction gets the earliest time that this allows, so that any later one still wins.
    """
    where = (str(message.channel), str(message.ts))
    present = set()
    first_use = float(message.ts or 0)
    for listing in listed:
        emoji, latest = with_primary_name(listing["name"]), first_use
        for user in listing["users"]:
            present.add((user, emoji))
            earlier = known.get((user, emoji))
            if earlier:
                latest = max(latest, earlier.at)
            if not (earlier and earlier.standing):
                latest += TICK
                yield commands.React(user, *where, emoji, latest, True)
            if user == listing["users"][0]:
                first_use = latest
    cut_short = {with_primary_name(r["name"]) for r in listed if r["count"] > len(r["users"])}
    for (user, emoji), reaction in known.items():
        if reaction.standing and (user, emoji) not in present and emoji not in cut_short:
            yield commands.React(user, *where, emoji, reaction.at + TICK, False)
