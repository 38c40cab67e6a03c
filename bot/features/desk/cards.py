"""Puts what is in the queue on cards, and works out what a card shows: one answer, with no name."""

from dataclasses import dataclass

from bot.core import outbox, outcomes
from bot.core.game import Bot, Game
from bot.core.notices import Notice
from bot.core.outbox import SlackJob
from bot.core.results import Result
from bot.core.runner import EVERY_TICK, ONCE, chore
from bot.core.timings import HOUR, MINUTE
from classifier.games.emoji import UNSTATED_EMOJI
from classifier.games.questionnaire import Category, Facet
from storage.messages import Message
from storage.queues import Priority
from storage.reviews import Reason

MOST_OPEN_CARDS = 10
# A reader who takes a tap back is usually about to make another.
_CROWDING_ALLOWED_FOR = MINUTE
_MOST_CANDIDATES = 5


class Card(Notice, frozen=True, tag="card"):
    takes_votes = True

    def was_posted(self, bot: Bot, message: Message) -> None:
        seed(bot, message)


class Seed(SlackJob, frozen=True, tag="seed"):
    """Put an emoji on a card, ready to tap."""

    message_id: int
    emoji: str


@dataclass(frozen=True)
class Doubt:
    facet: Facet
    reasons: list[Reason]
    votes: list[str]
    candidates: list[Category]


def result_on(bot: Bot, card: Message) -> Result | None:
    """None if its answer has gone, or the card is no longer in a place for readers."""
    is_in_place = card.destination in (*bot.readers, bot.settings.review_channel)
    return outcomes.on_the_desk(bot, card.answer_id) if is_in_place else None


def is_superseded(bot: Bot, card: Message) -> bool:
    """Whether a newer card in the same place has reopened its answer."""
    cards = outbox.messages_of(bot, Card, answer_id=card.answer_id, destination=card.destination)
    return any(other.id > card.id for other in cards)


def newest_in(bot: Bot, place: str) -> Message | None:
    cards = outbox.messages_of(bot, Card, lane=place)
    return cards[-1] if cards else None


def left_after(bot: Bot, card: Message) -> int:
    """How many answers wait, besides those on this card and on the ones above it.

    So the number stays true, and needs no rewrite, while a reader works down the cards.
    """
    waiting = bot.store.reviews.answers_waiting()
    if card.destination in bot.readers:
        waiting.update(unread(bot))
    return len(waiting - bot.store.reviews.open_on_cards_up_to(card))


def doubts_on(bot: Bot, card: Message, result: Result) -> list[Doubt]:
    """Empty once it is settled."""
    if is_superseded(bot, card):
        return []
    reviews = bot.store.reviews.where(answer_id=result.answer_id, settled=False)
    waiting = [review for review in reviews if review.dealt or card.destination in bot.readers]
    votes, doubts = bot.store.votes.on(result.answer_id), []
    for facet in result.scene.facets.values():
        if reasons := [review.reason for review in waiting if review.facet == facet.id]:
            cast = [
                facet.current_id(v.category) for v in votes if v.facet == facet.id and v.category
            ]
            voted = list(dict.fromkeys(cast))
            candidates = result.likeliest(facet, _MOST_CANDIDATES, first=voted)
            doubts.append(Doubt(facet, reasons, voted, candidates))
    return doubts


def unread(bot: Bot, only: Game | None = None) -> dict[int, list[str]]:
    """By answer, the doubtful facets that nobody has settled. The least sure comes first."""
    facets = [
        f"{game.id}.{scene.id}.{facet}"
        for game in ([only] if only else bot.on_offer)
        for scene in game.questionnaire.scenes.values()
        for facet in scene.facets
    ]
    return bot.store.reviews.unread(facets)


def emoji_for(bot: Bot, card: Message, only_facet: str | None = None) -> list[str]:
    result = result_on(bot, card)
    doubts = doubts_on(bot, card, result) if result else []
    emoji = [c.emoji for x in doubts if only_facet in (None, x.facet.id) for c in x.candidates]
    return [*emoji, UNSTATED_EMOJI] if emoji and not only_facet else emoji


def seed(bot: Bot, card: Message, only_facet: str | None = None) -> None:
    for emoji in emoji_for(bot, card, only_facet) if card.ts else ():
        outbox.enqueue(bot, Seed(card.id, emoji), "seed", priority=Priority.BACKGROUND)


@chore(every=EVERY_TICK)
def top_up_cards(bot: Bot) -> None:
    """Every dispute gets a card at once. The rest wait for one of the ten places."""
    channel = bot.settings.review_channel
    if not channel or not bot.readers:
        return
    if _next_answer(bot) is not None:
        with bot.store.transaction():
            while (answer_id := _next_answer(bot)) is not None:
                _put_on_a_card(bot, answer_id, channel)
    if len(_in_the_ten_places(bot)) <= MOST_OPEN_CARDS:
        bot.scratch.pop("crowded since", None)
    elif bot.clock() - bot.scratch.setdefault("crowded since", bot.clock()) > _CROWDING_ALLOWED_FOR:
        with bot.store.transaction():
            _take_back_the_surplus(bot)


def _in_the_ten_places(bot: Bot) -> set[int]:
    """The answers that have an open card, disputes aside."""
    reviews = bot.store.reviews.on_open_cards()
    disputed = {review.answer_id for review in reviews if review.reason == Reason.DISPUTED}
    return {review.answer_id for review in reviews} - disputed


def _newest_card(bot: Bot, answer_id: int) -> Message | None:
    channel = bot.settings.review_channel
    cards = outbox.messages_of(bot, Card, answer_id=answer_id, destination=channel)
    return cards[-1] if cards else None


def _next_answer(bot: Bot) -> int | None:
    for review in bot.store.reviews.on_open_cards():
        # Its card has been deleted, or is in another channel.
        if not _newest_card(bot, review.answer_id):
            return review.answer_id
    waiting = bot.store.reviews.next_for_the_channel(bot.clock())
    if waiting is None:
        return None
    has_room = len(_in_the_ten_places(bot)) < MOST_OPEN_CARDS
    return waiting.answer_id if has_room or waiting.reason == Reason.DISPUTED else None


def _put_on_a_card(bot: Bot, answer_id: int, channel: str) -> None:
    unsettled = bot.store.reviews.where(answer_id=answer_id, settled=False)
    has_open_card = _newest_card(bot, answer_id) and any(review.dealt for review in unsettled)
    for review in unsettled:
        bot.store.reviews.update(review.id, dealt=True)
    outbox.answer_changed(bot, answer_id)
    if not has_open_card:
        outbox.post(bot, Card(), channel, answer_id=answer_id)


def _take_back_the_surplus(bot: Bot) -> None:
    """Undoing a tap reopens a card whose place has been filled, so the newest wait again."""
    store, answers = bot.store, _in_the_ten_places(bot)
    cards = [card for id in answers if (card := _newest_card(bot, id))]
    # A card that holds a reader's emoji stays, or the emoji could never be taken away.
    untouched = [x for x in cards if not store.reactions.where(message_id=x.id, standing=True)]
    untouched.sort(key=lambda card: card.id, reverse=True)
    for card in untouched[: max(len(answers) - MOST_OPEN_CARDS, 0)]:
        outbox.withdraw(bot, card)
        for review in store.reviews.where(answer_id=card.answer_id):
            store.reviews.update(review.id, dealt=False)


@chore(every=5 * MINUTE)
def recount_cards(bot: Bot) -> None:
    """Bring the number on each open card up to date. Slack rations rewrites, so this is seldom."""
    with bot.store.transaction():
        for card in _open_in_the_channel(bot):
            outbox.sync(bot, card, priority=Priority.BACKGROUND)


def _open_in_the_channel(bot: Bot) -> list[Message]:
    answers = {review.answer_id for review in bot.store.reviews.on_open_cards()}
    return [card for id in answers if (card := _newest_card(bot, id)) and card.ts]


@chore(every=HOUR)
def renew_cards(bot: Bot) -> None:
    """Send each open card again, which shows up any that someone has deleted."""
    with bot.store.transaction():
        for card in _open_in_the_channel(bot):
            bot.store.messages.update(card.id, shown="")
            outbox.sync(bot, card, priority=Priority.BACKGROUND)


@chore(every=ONCE)
def redraw_disputed(bot: Bot) -> None:
    """Their replies say "with a reader" only while there are readers, who may have changed."""
    for review in bot.store.reviews.open_disputes():
        with bot.store.transaction():
            answer = bot.store.answers.get(review.answer_id)
            if answer and answer.submission_id:
                outbox.submission_changed(bot, answer.submission_id)
