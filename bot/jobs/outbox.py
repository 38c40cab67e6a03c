"""Takes the actions' notices, and queues what it takes to show them and keep them true."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bot.jobs import errands, notices
from bot.jobs.notices import Notice
from bot.timings import Timings
from storage.messages import Message
from storage.queues import Priority
from storage.rounds import Player, Stage
from storage.store import Store
from storage.submissions import Submission

TERMINAL_USER = "terminal-"
"""How the id of a visitor to the terminal begins."""


@dataclass
class Outbox:
    store: Store
    timings: Timings

    def post(
        self,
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
        return self._deliver(message, delay, priority)

    def _deliver(self, message: Message, delay: float, priority: Priority) -> Message:
        message = self.store.messages.add(message)
        self.sync(message, delay, priority)
        return message

    def reply(self, submission: Submission, delay: float = 0) -> None:
        """Post the submission's one reply, or rewrite it at once."""
        if message := self.reply_to(submission.id):
            self.sync(message, delay)
        else:
            self._post_reply(submission, delay)
        if submission.writer and submission.is_a_colleagues and not submission.private:
            self.copy_in_private(submission.id, submission.writer)

    def _post_reply(self, submission: Submission, delay: float) -> None:
        self.post(
            notices.Reply(),
            submission.channel,
            lane=submission.owner if submission.private else None,
            delay=delay,
            thread_ts=submission.thread_ts,
            submission_id=submission.id,
            user=submission.owner,
        )

    def copy_in_private(self, submission_id: int, user: str, afresh: bool = False) -> None:
        """A person has one. `afresh` brings it to the bottom of their DM, unless it holds emoji."""
        for copy in self.messages_of(notices.PrivateCopy, submission_id):
            if copy.destination == user:
                if not afresh or self.store.messages.reactions(copy.id):
                    return
                self.withdraw(copy)
        self.post(notices.PrivateCopy(), user, submission_id=submission_id)

    def reply_to(self, submission_id: int) -> Message | None:
        return next(iter(self.messages_of(notices.Reply, submission_id)), None)

    def messages_of(self, kind: type[Notice], submission_id: int) -> list[Message]:
        return list(filter(kind.is_in, self.store.messages.about_submission(submission_id)))

    def submission_changed(self, id: int, at_once: bool = False) -> None:
        """The one hook: everything that shows this submission is redrawn."""
        messages = self.store.messages.about_submission(id)
        # A walk's earlier scenes are only story by now.
        past_scenes = list(filter(notices.SceneTold.is_in, messages))[:-1]
        for message in messages + self.store.messages.about_answers_of(id):
            if message not in past_scenes:
                self.redraw(message, at_once)
        if any(notices.takes_votes(message) and message.ts for message in messages):
            self.store.pictures.note_change(id)
        for player in self.store.rounds.using(id):
            self.round_changed(player.round_id)
        submission = self.store.submissions.get(id)
        owner = submission.owner if submission else None
        if owner and self.store.messages.has_visited_home(owner):
            self.publish_home(owner, self.timings.before_redrawing)

    def taken_out_of(self, messages: Iterable[Message], user: str | None) -> None:
        """Something of this person's must leave these messages, before any other work."""
        for message in messages:
            if user:
                self.store.messages.note_removal(message.id, user)
            self.sync(message, priority=Priority.URGENT if message.ts else Priority.NORMAL)

    def taken_out_of_channels(self, submission_id: int, user: str | None) -> None:
        messages = self.store.messages
        shown = messages.about_submission(submission_id) + messages.about_answers_of(submission_id)
        self.taken_out_of([message for message in shown if message.is_in_a_channel], user)
        for player in self.store.rounds.using(submission_id):
            self.taken_out_of_round(player)

    def taken_out_of_round(self, player: Player) -> None:
        if player.stage == Stage.COUNTED_IN:
            messages = self.store.messages.about_round(player.round_id)
            naming = [m for m in messages if m.is_in_a_channel and not notices.Invitation.is_in(m)]
            self.taken_out_of(naming, player.user)
        self.round_changed(player.round_id)

    def answer_changed(self, answer_id: int) -> None:
        """For an answer that may have no submission, or a change that only its cards show."""
        for message in self.store.messages.about_answer(answer_id):
            self.redraw(message)

    def round_changed(self, id: int) -> None:
        """Without each player's private offer, which shows nothing of the others."""
        for message in self.store.messages.about_round(id):
            if not notices.RoundOffer.is_in(message):
                self.redraw(message)

    def redraw(self, message: Message, at_once: bool = False) -> None:
        self.sync(message, 0 if at_once else self.timings.before_redrawing)

    def withdraw(
        self, message: Message, asked_by: str | None = None, priority: Priority = Priority.NORMAL
    ) -> None:
        """Whoever asked for it is told if Slack will not delete it."""
        if message.lane.startswith(TERMINAL_USER):
            self.store.messages.delete(message.id)
            return
        self.store.messages.update(message.id, withdrawn=True, notice="", user=None)
        if asked_by:
            self.store.messages.note_removal(message.id, asked_by)
            priority = Priority.URGENT if message.is_in_a_channel else priority
        self.sync(message, priority=priority)

    def sync(
        self, message: Message, delay: float = 0, priority: Priority = Priority.NORMAL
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
        self.send(errands.Sync(message.id), lane, key=key, delay=delay, priority=priority)

    def publish_home(self, user: str, delay: float = 0) -> None:
        self.send(errands.PublishHome(user), f"home:{user}", key=f"home:{user}", delay=delay)

    def acknowledge(self, channel: str, ts: str) -> None:
        self.send(errands.Acknowledge(channel, ts), "acknowledgements")

    def delete_picture(self, file_id: str, priority: Priority = Priority.NORMAL) -> None:
        # After the messages that showed it have been rewritten.
        delay = 2 * self.timings.before_redrawing
        self.send(errands.DeletePicture(file_id), "pictures", delay=delay, priority=priority)

    def clear_dm(self, destination: str, before: float) -> None:
        self.send(errands.ClearDm(destination, before), "clear_dm")

    def send(self, errand: errands.Errand, lane: str, **options: Any) -> None:
        self.store.outbox.put(errand.tag(), lane, errand.to_json(), **options)


class TerminalOutbox(Outbox):
    """Keeps new messages for a terminal to print, and queues none of them for Slack."""

    def __init__(self, store: Store, timings: Timings) -> None:
        super().__init__(store, timings)
        self.unread: list[Message] = []

    def _deliver(self, message: Message, delay: float, priority: Priority) -> Message:
        if message.fleeting_since:
            # The actions look for these, as for a question that is still open.
            message = self.store.messages.add(message)
        self.unread.append(message)
        return message

    def publish_home(self, user: str, delay: float = 0) -> None:
        """A terminal has no Home tab."""

    def acknowledge(self, channel: str, ts: str) -> None:
        """A terminal prints the whole result again."""
