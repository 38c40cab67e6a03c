"""Hears of reactions from Slack's events, and looks for those whose events never came."""

from collections.abc import Iterator, Sequence
from functools import partial

from bot.core import outbox
from bot.core.election import TICK
from bot.core.game import Bot
from bot.core.jobs import Step, enqueue, steps
from bot.core.notices import Notice
from bot.core.outbox import SlackJob
from bot.core.runner import chore
from bot.core.timings import DAY, HOUR
from bot.features.corrections.actions import React, has_meaning
from bot.slack.api import Api, Refused
from bot.slack.handlers import on_event, on_slack_job
from bot.slack.markup import Json
from classifier.games.emoji import with_primary_name
from storage.messages import Message, Reaction
from storage.queues import Job, Priority

_DAYS_CAUGHT_UP_ON = 7
_MOST_MESSAGES = 200


@on_event("reaction_added", "reaction_removed")
def _on_reaction(bot: Bot, event: Json, bot_user: str) -> None:
    item = event["item"]
    if item.get("type") != "message":
        return
    channel, ts = item["channel"], item["ts"]
    if event.get("item_user") == bot_user or bot.store.messages.at(channel, ts):
        at, standing = float(event["event_ts"]), event["type"] == "reaction_added"
        enqueue(bot, React(event["user"], channel, ts, event["reaction"], at, standing))


class CatchUp(SlackJob, frozen=True, tag="catch_up"):
    message_id: int


@chore(every=HOUR)
def catch_up_on_reactions(bot: Bot) -> None:
    kinds = [tag for tag, kind in Notice.kinds().items() if kind.takes_votes]
    since = bot.clock() - _DAYS_CAUGHT_UP_ON * DAY
    messages = bot.store.messages.newest_posted(kinds, since, _MOST_MESSAGES)
    with bot.store.transaction():
        for message in messages:
            job, key = CatchUp(message.id), f"catch_up:{message.id}"
            outbox.enqueue(bot, job, "catch_up", key=key, priority=Priority.BACKGROUND)


@on_slack_job(CatchUp)
def _catch_up(bot: Bot, api: Api, wanted: CatchUp, job: Job) -> Step | None:
    """Queue each difference from Slack's view as the event that was missed."""
    message = bot.store.messages.get(wanted.message_id)
    if message is None:
        return None
    bot.store.outbox.pauses.pause(job.lane, bot.timings.between_catch_ups)
    known = {(r.user, r.emoji): r for r in bot.store.reactions.where(message_id=message.id)}
    try:
        found = api.call("reactions.get", full=True, channel=message.channel, timestamp=message.ts)
    except Refused:
        return None
    missed = [
        partial(enqueue, bot, reaction)
        for reaction in _differences(message, found["message"].get("reactions", []), known)
        if reaction.user != found["message"].get("user") and has_meaning(bot, reaction.emoji)
    ]
    return steps(*missed)


def _differences(
    message: Message, listed: Sequence[Json], known: dict[tuple[str, str], Reaction]
) -> Iterator[React]:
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
                yield React(user, *where, emoji, latest, True)
            if user == listing["users"][0]:
                first_use = latest
    cut_short = {with_primary_name(r["name"]) for r in listed if r["count"] > len(r["users"])}
    for (user, emoji), reaction in known.items():
        if reaction.standing and (user, emoji) not in present and emoji not in cut_short:
            yield React(user, *where, emoji, reaction.at + TICK, False)
