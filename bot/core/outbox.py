"""Takes notices, and queues what it takes to show them in Slack and to keep them true."""

from collections.abc import Iterable
from typing import Any

from bot.core import hooks
from bot.core.game import TERMINAL_USER, Bot
from bot.core.jobs import Command, Tagged
from bot.core.notices import Notice, PrivateCopy, Reply, Text, WhichGame, kind_of, takes_votes
from storage.messages import Message, Removal
from storage.queues import Priority
from storage.submissions import Problem, Submission


class SlackJob(Tagged, frozen=True):
    """It only points at data, so nothing that was forgotten can be sent."""


class Sync(SlackJob, frozen=True, tag="sync"):
    """Post, rewrite or delete the message, whichever it needs by then."""

    message_id: int


class PublishHome(SlackJob, frozen=True, tag="home"):
    user: str


class Acknowledge(SlackJob, frozen=True, tag="acknowledge"):
    """Mark someone's message as having been added to their result."""

    channel: str
    ts: str


class DeletePicture(SlackJob, frozen=True, tag="delete_picture"):
    """Unless it has come into use by then."""

    file_id: str


class ClearDm(SlackJob, frozen=True, tag="clear_dm"):
    """Delete the bot's messages that the store has lost track of, for someone who is forgotten."""

    destination: str
    before: float


def enqueue(bot: Bot, job: SlackJob, lane: str, **options: Any) -> None:
    bot.store.outbox.push(job.tag(), lane, job.to_json(), **options)


def post(
    bot: Bot,
    notice: Notice,
    to: str,
    *,
    lane: str | None = None,
    delay: float = 0,
    priority: Priority = Priority.NORMAL,
    **links: Any,
) -> Message:
    """To a channel, or to a user's DM. `links` are the message's columns for what it shows."""
    message = Message(notice.tag(), notice.to_json(), to, lane or to, **links)
    is_for_the_terminal = to.startswith(TERMINAL_USER)
    # A terminal needs only those stored that are looked for later, such as an open question.
    if not is_for_the_terminal or message.fleeting_since:
        message = bot.store.messages.add(message)
    if is_for_the_terminal:
        bot.unprinted.append(message)
    sync(bot, message, delay, priority)
    return message


def tell(bot: Bot, user: str, text: str) -> None:
    post(bot, Text(text), user)


def reply(bot: Bot, submission: Submission, delay: float = 0) -> None:
    """Post the submission's one reply, or rewrite it at once."""
    if submission.problem == Problem.WHICH_GAME and submission.owner:
        if not messages_of(bot, WhichGame, submission_id=submission.id):
            post(bot, WhichGame(), submission.owner, submission_id=submission.id)
        return
    if message := reply_to(bot, submission.id):
        sync(bot, message, delay)
    else:
        post(
            bot,
            Reply(),
            submission.channel,
            lane=submission.owner if submission.private else None,
            delay=delay,
            thread_ts=submission.thread_ts,
            submission_id=submission.id,
            user=submission.owner,
        )
    if submission.writer and submission.is_a_colleagues and not submission.private:
        copy_in_private(bot, submission.id, submission.writer)


def copy_in_private(bot: Bot, submission_id: int, user: str, afresh: bool = False) -> None:
    """A person has one. `afresh` brings it to the bottom of their DM, unless it holds emoji."""
    for copy in messages_of(bot, PrivateCopy, submission_id=submission_id, destination=user):
        if not afresh or bot.store.reactions.where(message_id=copy.id):
            return
        withdraw(bot, copy)
    post(bot, PrivateCopy(), user, submission_id=submission_id)


def messages_of(bot: Bot, kind: type[Notice], **links: object) -> list[Message]:
    return bot.store.messages.standing(kind=kind.tag(), **links)


def reply_to(bot: Bot, submission_id: int | None) -> Message | None:
    return next(iter(messages_of(bot, Reply, submission_id=submission_id)), None)


def submission_changed(bot: Bot, id: int, at_once: bool = False) -> None:
    """Everything that shows this submission is redrawn."""
    store = bot.store
    messages = store.messages.standing(submission_id=id)
    for message in messages + store.messages.about_answers_of(id):
        if not kind_of(message).changes_only_when_pressed:
            redraw(bot, message, at_once)
    if any(takes_votes(message) and message.ts for message in messages):
        store.pictures.note_change(id)
    hooks.submission_changed(bot, id)
    submission = store.submissions.get(id)
    owner = submission.owner if submission and not store.walks.one(submission_id=id) else None
    if owner and store.home_visitors.one(user=owner):
        publish_home(bot, owner, bot.timings.between_refreshes)


def answer_changed(bot: Bot, id: int) -> None:
    """For an answer that may have no submission, or a change that only its cards show."""
    for message in bot.store.messages.standing(answer_id=id):
        redraw(bot, message)


def words_withdrawn(bot: Bot, submission_id: int, user: str | None) -> None:
    """Some of the submission's words must leave every channel."""
    messages = bot.store.messages
    shown = messages.standing(submission_id=submission_id)
    take_out_of(bot, shown + messages.about_answers_of(submission_id), user)
    hooks.words_withdrawn(bot, submission_id)


def take_out_of(bot: Bot, messages: Iterable[Message], user: str | None) -> None:
    """Something of this person's must leave those that are in a channel, before any other work."""
    for message in messages:
        if message.is_in_a_channel:
            if user:
                bot.store.removals.put(Removal(message.id, user))
            sync(bot, message, priority=Priority.URGENT if message.ts else Priority.NORMAL)


def redraw(bot: Bot, message: Message, at_once: bool = False) -> None:
    sync(bot, message, 0 if at_once else bot.timings.before_redrawing)


class RedrawPressed(Command, frozen=True, tag="redraw_pressed"):
    """It is queued behind the press's own command, and so shows what that has done."""

    user: str
    channel: str
    ts: str

    def run(self, bot: Bot) -> None:
        if message := bot.store.messages.at(self.channel, self.ts):
            redraw(bot, message, at_once=True)


def rewrite(bot: Bot, message: Message, notice: Notice) -> None:
    """The message shows this from now on."""
    bot.store.messages.update(message.id, kind=notice.tag(), notice=notice.to_json())
    sync(bot, message)


def withdraw(
    bot: Bot, message: Message, asked_by: str | None = None, priority: Priority = Priority.NORMAL
) -> None:
    """Delete the message. Whoever asked for that is told if Slack refuses."""
    if message.lane.startswith(TERMINAL_USER):
        bot.store.messages.delete(id=message.id)
        return
    bot.store.messages.update(message.id, withdrawn=True, notice="", user=None)
    if asked_by:
        bot.store.removals.put(Removal(message.id, asked_by))
        priority = Priority.URGENT if message.is_in_a_channel else priority
    sync(bot, message, priority=priority)


def sync(
    bot: Bot, message: Message, delay: float = 0, priority: Priority = Priority.NORMAL
) -> None:
    if message.lane.startswith(TERMINAL_USER):
        return
    key = f"sync:{message.id}"
    if priority == Priority.BACKGROUND:
        lane = "background"
    elif message.ts:
        # Only posts are paced and have an order, so a rewrite waits for nothing else.
        lane = key
    else:
        lane = message.lane
    enqueue(bot, Sync(message.id), lane, key=key, delay=delay, priority=priority)


def publish_home(bot: Bot, user: str, delay: float = 0) -> None:
    if not user.startswith(TERMINAL_USER):
        enqueue(bot, PublishHome(user), f"home:{user}", key=f"home:{user}", delay=delay)


def acknowledge(bot: Bot, channel: str, ts: str) -> None:
    if not channel.startswith(TERMINAL_USER):
        enqueue(bot, Acknowledge(channel, ts), "acknowledgements")


def delete_picture(bot: Bot, file_id: str | None, priority: Priority = Priority.NORMAL) -> None:
    if file_id:
        # After the messages that showed it have been rewritten.
        delay = 2 * bot.timings.before_redrawing
        enqueue(bot, DeletePicture(file_id), "pictures", delay=delay, priority=priority)
