"""Puts what is in the readers' queue on cards: in the review channel, and in a reader's DM."""

from dataclasses import dataclass

from bot.jobs import notices
from bot.jobs.outbox import Outbox
from bot.roles import Roles
from bot.timings import MINUTE
from storage.messages import Message
from storage.queues import Priority
from storage.reviews import Reason
from storage.store import Clock, Store

MOST_OPEN_CARDS = 10
# A reader who takes a tap back is usually about to make another.
_CROWDING_ALLOWED_FOR = MINUTE


@dataclass
class Cards:
    store: Store
    roles: Roles
    outbox: Outbox
    channel: str | None
    clock: Clock
    _crowded_since: float | None = None

    def top_up(self) -> None:
        """Every dispute gets a card at once. The rest wait for one of the ten places."""
        if not self.channel or not self.roles.readers:
            return
        if self._next_answer() is not None:
            with self.store.transaction():
                while (answer_id := self._next_answer()) is not None:
                    self._put_on_a_card(answer_id, self.channel)
        if len(self._in_the_ten_places()) <= MOST_OPEN_CARDS:
            self._crowded_since = None
        elif self._crowded_since is None:
            self._crowded_since = self.clock()
        elif self.clock() - self._crowded_since > _CROWDING_ALLOWED_FOR:
            with self.store.transaction():
                self._take_back_the_surplus()

    def _in_the_ten_places(self) -> set[int]:
        """The answers that have an open card, disputes aside."""
        reviews = self.store.reviews.on_open_cards()
        disputed = {review.answer_id for review in reviews if review.reason == Reason.DISPUTED}
        return {review.answer_id for review in reviews} - disputed

    def _next_answer(self) -> int | None:
        for review in self.store.reviews.on_open_cards():
            # Its card has been deleted, or is in another channel.
            if not self._newest_card(review.answer_id):
                return review.answer_id
        waiting = self.store.reviews.next_for_the_channel(self.clock())
        if waiting is None:
            return None
        has_room = len(self._in_the_ten_places()) < MOST_OPEN_CARDS
        return waiting.answer_id if has_room or waiting.reason == Reason.DISPUTED else None

    def _put_on_a_card(self, answer_id: int, channel: str) -> None:
        unsettled = [r for r in self.store.reviews.of_answer(answer_id) if not r.settled]
        has_open_card = self._newest_card(answer_id) and any(r.dealt for r in unsettled)
        for review in unsettled:
            self.store.reviews.update(review.id, dealt=True)
        self.outbox.answer_changed(answer_id)
        if not has_open_card:
            self.outbox.post(notices.Card(), channel, answer_id=answer_id)

    def _take_back_the_surplus(self) -> None:
        """Undoing a tap reopens a card whose place has been filled, so the newest wait again."""
        answers = self._in_the_ten_places()
        cards = sorted(filter(None, map(self._newest_card, answers)), key=lambda card: -card.id)
        # A card that holds a reader's emoji stays, or the emoji could never be taken away.
        untouched = [card for card in cards if not self._has_a_readers_emoji(card)]
        for card in untouched[: max(len(answers) - MOST_OPEN_CARDS, 0)]:
            self.outbox.withdraw(card)
            for review in self.store.reviews.of_answer(card.answer_id or 0):
                self.store.reviews.update(review.id, dealt=False)

    def _has_a_readers_emoji(self, card: Message) -> bool:
        return any(reaction.standing for reaction in self.store.messages.reactions(card.id))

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
        if review := self.store.reviews.next_for(reader, self.clock()):
            # An earlier card for it gives way to this one.
            self.outbox.answer_changed(review.answer_id)
            self.outbox.post(notices.Card(), reader, answer_id=review.answer_id)
        else:
            waiting, _ = self.store.statistics.queue()
            self.outbox.post(notices.NoCard(all_sent=waiting > 0), reader)
