"""A review card: one answer, with no name."""

from bot.core import Core
from bot.results import Result, result_of
from bot.slack.markup import Json, escape
from bot.slack.views import blocks, result
from bot.slack.views.names import Button
from classifier.emoji import UNSTATED_EMOJI
from classifier.questionnaire import UNSTATED, Facet
from storage.answers import Answer
from storage.messages import Message
from storage.reviews import Reason, Review

_MOST_CANDIDATES = 5
_MOST_COMMENTS = 5
_ANSWER_SHOWN = 2500
_WHY_IT_IS_HERE = {
    Reason.DISPUTED: "Someone disputed this reading.",
    Reason.UNSURE: "I am unsure of this reading.",
    Reason.SPOT_CHECK: "A spot check of a reading that I am sure of.",
    Reason.READERS_DISAGREE: "A second look: readers disagree on this.",
    Reason.MODEL_DISAGREES: "A second look: this label is far from what I would have read.",
}


def _subject(core: Core, card: Message) -> tuple[Review, Answer, Result, Facet] | None:
    review = core.store.reviews.get(card.review_id)
    answer = core.store.answers.get(review.answer_id) if review else None
    read = result_of(core, answer) if answer else None
    if review and answer and read and review.facet in read.scene.facets:
        return review, answer, read, read.scene.facets[review.facet]
    return None


def _candidates(core: Core, read: Result, facet: Facet) -> dict[str, str]:
    """The emoji for each label, in the questionnaire's order so that it gives no hint."""
    reading = read.readings[facet.id]
    voted = [
        vote.category for vote in core.store.votes.on(read.answer_id) if vote.facet == facet.id
    ]
    ranked = dict.fromkeys([*voted, reading.category, *reading.rivals, *facet.categories])
    likeliest = [label for label in ranked if label in facet.categories][:_MOST_CANDIDATES]
    emoji = {c.id: c.emoji for c in facet.categories.values() if c.id in likeliest}
    return emoji | {UNSTATED: UNSTATED_EMOJI}


def candidate_emoji(core: Core, card: Message) -> list[str]:
    """What to add to a message, if it is an open card."""
    subject = _subject(core, card)
    if not subject or subject[0].settled:
        return []
    return list(_candidates(core, *subject[2:]).values())


def message(core: Core, card: Message) -> Json | None:
    still_for_readers = card.destination in (core.settings.review_channel, *core.settings.readers)
    if not still_for_readers or not (subject := _subject(core, card)):
        return None
    review, answer, read, facet = subject
    heading, *_, readings = result.scene_blocks(read, paragraph=False)
    body = [heading, blocks.plain_section(f"“{read.text[:_ANSWER_SHOWN]}”"), readings]
    comments = [
        v.comment for v in core.store.votes.on(answer.id) if v.facet == facet.id and v.comment
    ]
    body += [blocks.plain_section(f"They wrote: {x}") for x in comments[:_MOST_COMMENTS]]
    if answer.junk:
        status = "*Settled* as junk: nothing is learned from this answer."
    elif review.settled:
        status = f"*Settled:* {escape(facet.title)} is *{read.category(facet.id)}*."
    else:
        status = _question(core, review, read, facet)
    body += [blocks.section(status), _buttons(answer, in_dm=core.is_reader(card.destination))]
    title = f"{'Settled' if review.settled else 'To review'}: {read.scene.title}, {facet.title}"
    return {"text": escape(title), "blocks": body}


def _question(core: Core, review: Review, read: Result, facet: Facet) -> str:
    votes = [vote for vote in core.store.votes.on(read.answer_id) if vote.facet == facet.id]
    said = ", ".join(dict.fromkeys(facet.current_id(v.category) for v in votes if v.category))
    lines = [
        f"{_WHY_IT_IS_HERE[Reason(review.reason)]}{f' Votes so far: {said}.' if said else ''}",
        f"*{escape(facet.title)}?* Tap one below.",
    ]
    for label, emoji in _candidates(core, read, facet).items():
        meaning = (
            facet.categories[label].meaning if label != UNSTATED else "the answer does not say"
        )
        lines.append(f":{emoji}: {label}" + (f" ({escape(meaning)})" if meaning else ""))
    return "\n".join(lines)


def _buttons(answer: Answer, in_dm: bool) -> Json:
    junk = ("Not junk", Button.NOT_JUNK) if answer.junk else ("Junk", Button.JUNK)
    buttons = [blocks.button("Correct or teach a word", Button.CORRECT_CARD, answer.id)]
    if answer.submission_id:
        buttons.append(blocks.button("Add a note", Button.NOTE, answer.submission_id))
    buttons.append(blocks.button(*junk, answer.id))
    if in_dm:
        buttons.append(blocks.button("Next card", Button.NEXT_CARD))
    return blocks.actions(*buttons)
