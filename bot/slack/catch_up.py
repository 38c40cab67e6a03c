"""Finds reactions whose events never came, as when the bot was down."""

import time

from bot import outgoing, voting
from bot.core import Core
from bot.forgetting import DAY
from bot.jobs import Step, nothing
from bot.slack.client.api import Api, Refused
from bot.slack.client.people import People
from bot.slack.inbox import enqueue_reaction
from classifier.emoji import with_primary_name
from storage.messages import Message

_CATCH_UP = "catch_up"
_DAYS = 7
_MOST_MESSAGES = 200


def schedule(core: Core) -> None:
    store = core.store
    with store.transaction():
        for message in store.messages.newest_taking_votes(
            time.time() - _DAYS * DAY, _MOST_MESSAGES
        ):
            key = f"{_CATCH_UP}:{message.id}"
            store.outbox.put(
                _CATCH_UP, _CATCH_UP, str(message.id), key=key, priority=outgoing.BACKGROUND
            )


def look(core: Core, api: Api, people: People, message: Message) -> Step:
    """Queue each difference from Slack's view as the event that was missed."""
    known = {(r.user, r.emoji): r for r in core.store.messages.reactions(message.id)}
    try:
        where = {"channel": message.channel, "timestamp": message.ts}
        reactions = api.call("reactions.get", full=True, **where)["message"].get("reactions", [])
        bot_user = people.own_identity["user_id"]
    except Refused:
        return nothing
    present = {(user, with_primary_name(r["name"])) for r in reactions for user in r["users"]}
    cut_short = {with_primary_name(r["name"]) for r in reactions if r["count"] > len(r["users"])}
    standing = {key for key, reaction in known.items() if reaction.standing}
    # Only just newer than what was known, so that any real event, however late, still wins.
    newest = max([float(message.ts or 0), *(reaction.at for reaction in known.values())])

    def queue_missed_events() -> None:
        for user, emoji in sorted(present ^ standing):
            added = (user, emoji) in present
            if (
                user != bot_user
                and voting.has_meaning(core, emoji)
                and (added or emoji not in cut_short)
            ):
                at = (newest if added else known[user, emoji].at) + voting.TICK
                enqueue_reaction(
                    core, str(message.channel), str(message.ts), user, emoji, at, added
                )

    return queue_missed_events
