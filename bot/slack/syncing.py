"""Posts, rewrites or deletes one of the bot's messages, and posts it only once."""

import time
from contextlib import nullcontext
from functools import partial

from bot.core import outbox
from bot.core.game import Bot
from bot.core.jobs import RetryLater, Step, nothing, steps
from bot.core.notices import NotRemoved, Reply, Text, kind_of, notice_in
from bot.core.outbox import Acknowledge, PublishHome, Sync
from bot.core.questions import ask_in_private
from bot.core.runner import ONCE, chore
from bot.slack import blocks, lost_posts
from bot.slack.api import Api, InDoubt, Refused
from bot.slack.handlers import draws, on_home, on_slack_job
from bot.slack.markup import Json
from bot.slack.simplifying import digest, send_or_simplify
from storage.messages import Message
from storage.queues import Job, Priority

_TRIES_WITH_A_PICTURE = 6
_MOST_BLOCKS_ON_HOME = 100
_NOT_WORTH_FAILING = ("already_reacted", "message_not_found", "channel_not_found", "missing_scope")
_WAITING = blocks.line("This has changed, and I can't show it until its game is on offer again.")
_WHY_NOT_POSTED = {
    "not_in_channel": "Invite me there, then try again.",
    "channel_not_found": "Invite me there, then try again.",
    "is_archived": "That channel is archived.",
    "restricted_action_read_only_channel": "That channel is read-only.",
    "restricted_action_thread_only_channel": "That channel takes only replies in threads.",
    "restricted_action_non_threadable_channel": "That channel allows no threads.",
    "restricted_action_thread_locked": "That thread is locked.",
    "restricted_action": "An admin has limited who can post there.",
}


def draw(bot: Bot, message: Message) -> Json | None:
    """None if what it showed has gone."""
    game = bot.game_of_message(message)
    notice = notice_in(message)
    if notice.for_members_only and not game.workspace.is_member(message.destination):
        return None
    if not (game.is_on_offer or notice.offers_help):
        return _WAITING
    # A long snapshot would hold up the scrubbing of erased text, and statistics are slow.
    shows_a_result = message.submission_id or message.answer_id or message.round_id
    with game.store.snapshot() if shows_a_result else nullcontext():
        return draws[type(notice)](game, notice, message)


@chore(every=ONCE)
def redraw_what_waited(bot: Bot) -> None:
    for message in bot.store.messages.standing(shown=digest(_WAITING)):
        if bot.game_of_message(message).is_on_offer:
            outbox.sync(bot, message, priority=Priority.BACKGROUND)


@draws(Text)
def _text(bot: Bot, notice: Text, message: Message) -> Json:
    return blocks.message(notice.text, blocks.sections(notice.text))


@on_slack_job(Sync)
def _sync(bot: Bot, api: Api, sync: Sync, job: Job) -> Step | None:
    store = bot.store
    message = store.messages.get(sync.message_id)
    if message is None:
        return None
    if message.ts is None and message.attempted_at is not None:
        return _resolve_doubt(bot, api, message)
    _scrub_before_showing(bot, message)
    # Asked before it is drawn, since the drawing covers these removals and no later one.
    removals = store.removals.where(message_id=message.id)
    done = [partial(store.removals.delete, message_id=message.id, user=x.user) for x in removals]
    return steps(_show(bot, api, message, job), *done)


def _scrub_before_showing(bot: Bot, message: Message) -> None:
    """Whoever learns that their words have gone must find them gone from the files."""
    if message.withdrawn or kind_of(message).confirms_erasure:
        if not bot.store.scrub():
            raise RetryLater("erased text is still in the write-ahead log", bot.timings.short_wait)
    elif kind_of(message).offers_help:
        # A word of support never waits. If the log is busy, upkeep clears it in a moment.
        bot.store.scrub()


def _show(bot: Bot, api: Api, message: Message, job: Job) -> Step:
    content = None if message.withdrawn else draw(bot, message)
    if content is None:
        if message.ts:
            _leave_room(bot, api, "chat.delete", job)
            lost_posts.delete(api, str(message.channel), message.ts)
        return partial(_drop, bot, message)
    if message.ts is None:
        return _post(bot, api, message, content, job)
    return nothing if Text.is_in(message) else _update(bot, api, message, content, job)


def _drop(bot: Bot, message: Message) -> None:
    if message.ts is None:
        lost_posts.look_for_twins_later(bot, message, message.destination, keep_ts="")
    bot.store.messages.delete(id=message.id)


def _post(bot: Bot, api: Api, message: Message, content: Json, job: Job) -> Step:
    store, timings = bot.store, bot.timings
    parent = store.messages.get(message.parent_id)
    thread_ts = parent.ts if parent else message.thread_ts
    if message.parent_id and thread_ts is None:
        return partial(_drop, bot, message)
    store.messages.update(message.id, attempted_at=bot.clock(), thread_ts=thread_ts)
    began = time.monotonic()
    try:
        sent = send_or_simplify(
            bot,
            api,
            "chat.postMessage",
            content,
            channel=message.destination,
            thread_ts=thread_ts,
            metadata=lost_posts.metadata_of(message),
            unfurl_links=False,
            unfurl_media=False,
        )
    except InDoubt:
        hung = time.monotonic() - began > timings.post_settles
        store.outbox.pauses.pause(
            job.lane, timings.late_post_settles if hung else timings.post_settles
        )
        raise
    except (RetryLater, Refused):
        store.messages.update(message.id, attempted_at=None)
        raise
    store.outbox.pauses.pause(job.lane, timings.between_posts)

    def record() -> None:
        channel, ts = sent.response["channel"], sent.response["ts"]
        _record_post(bot, message.id, channel, ts, digest(sent.content))
        if sent.picture_may_follow:
            outbox.redraw(bot, message)

    return record


def _record_post(bot: Bot, id: int, channel: str, ts: str, shown: str) -> None:
    store = bot.store
    store.messages.update(id, channel=channel, ts=ts, shown=shown)
    if (message := store.messages.get(id)) is None:
        return
    lost_posts.look_for_twins_later(bot, message, channel, keep_ts=ts)
    if message.withdrawn:
        return
    if kind_of(message).takes_votes:
        store.pictures.note_change(message.submission_id)
    if Reply.is_in(message) and (submission := store.submissions.get(message.submission_id)):
        ask_in_private(bot, submission)
    notice_in(message).was_posted(bot, message)
    if not (
        message.submission_id or message.answer_id or message.round_id or message.fleeting_since
    ):
        store.messages.delete(id=id)


def _resolve_doubt(bot: Bot, api: Api, message: Message) -> Step:
    since = message.attempted_at or 0
    found = lost_posts.find(api, message.destination, message.thread_ts, message.token, since)

    def record_and_go_again() -> None:
        if found:
            _record_post(bot, message.id, found[0].channel, found[0].ts, shown="")
        else:
            doubted_at = message.doubted_at or since
            bot.store.messages.update(message.id, attempted_at=None, doubted_at=doubted_at)
        outbox.sync(bot, message)

    return record_and_go_again


def _update(bot: Bot, api: Api, message: Message, content: Json, job: Job) -> Step:
    messages = bot.store.messages
    if digest(content) == message.shown:
        return nothing
    # Until this is known to have gone through, nobody knows what Slack shows.
    messages.update(message.id, shown="")
    if api.response_urls.rewrite(str(message.channel), str(message.ts), content):
        return partial(messages.update, message.id, shown=digest(content))
    try:
        _leave_room(bot, api, "chat.update", job)
        where = {"channel": message.channel, "ts": message.ts}
        sent = send_or_simplify(bot, api, "chat.update", content, message.shown, **where)
    except Refused as refusal:
        if refusal.code != "message_not_found":
            raise
        return partial(messages.delete, id=message.id)
    messages.update(message.id, shown=digest(sent.content))
    if sent.picture_may_follow and job.attempts < _TRIES_WITH_A_PICTURE:
        raise RetryLater("Slack is not ready to show its picture")
    return nothing


def _leave_room(bot: Bot, api: Api, method: str, job: Job) -> None:
    """It takes a round for enough people to act at once that the allowance could run out."""
    if job.priority != Priority.URGENT and bot.store.rounds.one(closed=False):
        api.allowance.leave_room_for_the_urgent(method, bot.timings.allowance_lasts)


def give_up(bot: Bot, message_id: int, code: str | None) -> None:
    """Tell whoever was waiting for a message to be posted, or for their words to leave it."""
    message = bot.store.messages.get(message_id)
    if message is None:
        return
    for removal in bot.store.removals.where(message_id=message_id):
        if message.ts:
            outbox.post(bot, NotRemoved(str(message.channel), message.ts, code), removal.user)
    bot.store.removals.delete(message_id=message_id)
    if message.withdrawn or message.ts or not message.user:
        return
    notice_in(message).was_not_posted(bot, message)
    where = "here" if message.lane == message.user else f"in <#{message.destination}>"
    why = code or "an error on my side"
    if Reply.is_in(message):
        text = f"I could not post your result {where} ({why}). You will find it on my Home tab."
    else:
        text = f"I could not post {where} ({why}). {_WHY_NOT_POSTED.get(why, '')}"
    outbox.tell(bot, message.user, text.strip())


@draws(NotRemoved)
def _not_removed(bot: Bot, notice: NotRemoved, message: Message) -> Json:
    where = "our direct messages" if notice.channel.startswith("D") else f"<#{notice.channel}>"
    link = bot.workspace.link_to(notice.channel, notice.ts)
    return blocks.line(
        f"I'm sorry: Slack would not let me change or delete <{link}|my message> in {where} "
        f"({notice.code or 'it did not answer'}), so what you wanted out of it is still there. A "
        "workspace admin can delete it, or whoever runs me can try again with "
        "`bear-test failed --retry`."
    )


def home_tab(bot: Bot, user: str) -> Json:
    body = [block for place in sorted(on_home) for block in on_home[place](bot, user)]
    return {"type": "home", "blocks": body[:_MOST_BLOCKS_ON_HOME]}


@on_slack_job(PublishHome)
def _publish_home(bot: Bot, api: Api, home: PublishHome, job: Job) -> None:
    send_or_simplify(bot, api, "views.publish", home_tab(bot, home.user), user_id=home.user)


@on_slack_job(Acknowledge)
def _acknowledge(bot: Bot, api: Api, added: Acknowledge, job: Job) -> None:
    react(api, added.channel, added.ts, "memo")


def react(api: Api, channel: str, ts: str, emoji: str) -> None:
    try:
        api.call("reactions.add", channel=channel, timestamp=ts, name=emoji)
    except Refused as refusal:
        if refusal.code not in _NOT_WORTH_FAILING:
            raise
