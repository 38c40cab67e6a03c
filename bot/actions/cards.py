"""Puts what is in the readers' queue on cards: in the review channel, and in a reader's DM."""

from dataclasses import dataclass

from bot.jobs import notices
from bot.jobs.outbox import Outbox
from bot.roles import Roles
from storage.messages import Message
from storage.queues import Priority
from storage.reviews import Reason
from storage.store import Clock, Store

MOST_OPEN_CARDS = 10


@dataclass
class Cards:
    store: Store
    roles: Roles
    outbox: Outbox
    channel: str | None
    clock: Clock

    def top_up(self) -> None:
        """Every dispute gets a card at once. The rest wait for one of the ten places."""
        if self.channel and self.roles.readers and self._next_answer() is not None:
            with self.store.transaction():
                while (answer_id := self._next_answer()) is not None:
                    self._put_on_a_card(answer_id, self.channel)

    def _next_answer(self) -> int | None:
        reviews = self.store.reviews
        on_cards = reviews.on_open_cards()
        for review in on_cards:
            # Its card has been deleted, or is in another channel, or lacks a newer concern.
            lacking = any(
                not r.dealt and not r.settled for r in reviews.of_answer(review.answer_id)
            )
            if lacking or not self._newest_card(review.answer_id):
                return review.answer_id
        waiting = reviews.next_for_the_channel(self.clock())
        if waiting is None:
            return None
        places = {review.answer_id for review in on_cards if review.reason != Reason.DISPUTED}
        has_room = len(places) < MOST_OPEN_CARDS or waiting.reason == Reason.DISPUTED
        return waiting.answer_id if has_room else None

    def _put_on_a_card(self, answer_id: int, channel: str) -> None:
        """An answer has one open card, so a new concern joins that if there is one."""
        unsettled = [r for r in self.store.reviews.of_answer(answer_id) if not r.settled]
        has_open_card = self._newest_card(answer_id) and any(r.dealt for r in unsettled)
        for review in unsettled:
            self.store.reviews.update(review.id, dealt=True)
        self.outbox.answer_changed(answer_id)
        if not has_open_card:
            self.outbox.post(notices.Card(), channel, answer_id=answer_id)

    def _newest_card(self, answer_id: int) -> Message | None:
        cards = filter(notices.Card.is_in, reversed(self.store.messages.about_answer(answer_id)))
        return next((card for card in cards if card.destination == self.channel), None)

    def renew(self) -> None:
        """Send each open card again, which shows up any that someone has deleted."""
        with self.store.transaction():
            for answer_id in {review.answer_id for review in self.store.reviews.on_open_cards()}:
                if card := self._newest_card(answer_id):
                    self.store.messages.update(card.id, shown="")
                    self.outbox.sync(card, priority=Priority.BACKGROUND)

    def redraw_disputed(self) -> None:
        """Their replies say "with a reader" only while there are readers, who may have changed."""
        for review in self.store.reviews.open_disputes():
            with self.store.transaction():
                answer = self.store.answers.get(review.answer_id)
                if answer and answer.submission_id:
                    self.outbox.submission_changed(answer.submission_id)

    def send_next(self, reader: str) -> None:
        if review := self.store.reviews.next_for(reader):
            self.outbox.post(notices.Card(), reader, answer_id=review.answer_id)
        else:
            waiting, _ = self.store.statistics.queue()
            self.outbox.post(notices.NoCard(all_sent=waiting > 0), reader)
