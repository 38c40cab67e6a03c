"""A review card in Slack, and its buttons."""

from dataclasses import replace

from bot.core import wording
from bot.core.care import care_for, is_plain
from bot.core.game import Bot, Game
from bot.core.permissions import GONE, Refusal, answer_for_a_reader, existing, require_reader
from bot.core.results import Result, submission_of
from bot.features.desk import cards
from bot.features.desk.actions import Approve, NextCard, SetJunk
from bot.features.desk.cards import Card, Doubt, Seed
from bot.slack import blocks, syncing, views
from bot.slack.api import Api
from bot.slack.handlers import Press, Response, draws, on_button, on_slack_job
from bot.slack.markup import Json, clip, escape
from bot.slack.names import CORRECT_CARD
from classifier.games.emoji import UNSTATED_EMOJI
from classifier.games.questionnaire import Facet
from storage.answers import Answer
from storage.messages import Message
from storage.queues import Job
from storage.reviews import Reason
from storage.votes import BY_APPROVAL

NOTE, NEXT_CARD = "bear_note", "bear_next_card"
_APPROVE, _UNDO_APPROVAL = "bear_approve", "bear_undo_approval"
_JUNK, _NOT_JUNK = "bear_junk", "bear_not_junk"
_MENU = "bear_card_menu"

_MOST_COMMENTS = 5
_ANSWER_SHOWN = 2500
_ANSWER_SHOWN_WHEN_SETTLED = 40
_WHY_IT_IS_HERE = {
    Reason.DISPUTED: "Someone disputed this reading.",
    Reason.UNSURE: "I am unsure of this reading.",
    Reason.SPOT_CHECK: "A spot check of a reading that I am sure of.",
    Reason.READERS_DISAGREE: (
        "A second look: readers disagree on this, until one changes their vote or another votes."
    ),
    Reason.MODEL_DISAGREES: "A second look: this label is far from what I would have read.",
}


@draws(Card)
def _card(game: Game, notice: Card, card: Message) -> Json | None:
    result, answer = cards.result_on(game, card), game.store.answers.get(card.answer_id)
    if result is None or answer is None:
        return None
    reviewed = {review.facet for review in game.store.reviews.where(answer_id=answer.id)}
    if doubts := cards.doubts_on(game, card, result):
        state, body = "To review", _open_card(game, card, answer, result, doubts)
    else:
        state, body = "Settled", _settled_card(game, card, answer, result, reviewed)
    titles = [facet.title for facet in result.scene.facets.values() if facet.id in reviewed]
    return blocks.message(escape(f"{state}: {result.scene.title}, {', '.join(titles)}"), body)


def _open_card(
    game: Game, card: Message, answer: Answer, result: Result, doubts: list[Doubt]
) -> list[Json]:
    buttons = _buttons(game, card, answer, doubts)
    if card.destination in game.readers:
        buttons.append(blocks.button("Next card", NEXT_CARD))
    left = cards.left_after(game, card)
    progress = f"{left:,} more after this one." if left else "This is the last one for now."
    of_its_game = "" if game is game.default_game else f" ({game.questionnaire.title})"
    return [
        blocks.header(wording.heading(result) + of_its_game),
        blocks.plain_section(f"“{clip(result.text, _ANSWER_SHOWN)}”"),
        blocks.section("\n".join(_reading(result, x) for x in result.scene.facets.values())),
        *(blocks.plain_section(f"They wrote: {x}") for x in _comments(game, answer)),
        *map(_question, doubts),
        blocks.small(_how_to_answer(doubts)),
        blocks.actions(*buttons),
        blocks.small(" ".join([progress, *_notes(game, answer)])),
    ]


def _settled_card(
    bot: Bot, card: Message, answer: Answer, result: Result, reviewed: set[str]
) -> list[Json]:
    """One line, with its buttons folded into a menu."""
    if answer.junk:
        verdict = "Settled as junk: nothing is learned from it."
    elif cards.is_superseded(bot, card):
        verdict = "Settled here. This answer has a newer card."
    elif bot.store.reviews.one(answer_id=answer.id, settled=False):
        verdict = "Back in the queue, for another look."
    else:
        shown = {*reviewed, *result.changed_by_votes()}
        facets = [facet for facet in result.scene.facets.values() if facet.id in shown]
        told = [f"{facet.title} is {result.category(facet.id)}" for facet in facets]
        verdict = f"Settled: {wording.listed(told)}."
    beginning = clip(" ".join(result.text.split()), _ANSWER_SHOWN_WHEN_SETTLED)
    line = " ".join([f"{result.scene.title}, “{beginning}” · {verdict}", *_notes(bot, answer)])
    body = [blocks.plain_section(line, _menu_of(_buttons(bot, card, answer, doubts=[])))]
    if card.destination in bot.readers and card == cards.newest_in(bot, card.destination):
        body.append(blocks.actions(blocks.button("Next card", NEXT_CARD)))
    return body


def _notes(bot: Bot, answer: Answer) -> list[str]:
    """Only that there are some: a note is between its reader and the player."""
    notes = bot.store.notes.where(submission_id=answer.submission_id)
    return [f"📝 {wording.counted(len(notes), 'note')} sent."] if notes else []


def _comments(game: Game, answer: Answer) -> list[str]:
    """An upgraded store may hold one that was never screened for anything serious."""
    votes = game.store.votes.where(answer_id=answer.id, revoked=False)
    comments = [vote.comment for vote in votes if vote.comment]
    return [x for x in comments if not is_plain(care_for(game, x))][-_MOST_COMMENTS:]


def _can_be_approved(doubts: list[Doubt]) -> bool:
    """Only a vote ends a disagreement."""
    return any(Reason.READERS_DISAGREE not in doubt.reasons for doubt in doubts)


def _how_to_answer(doubts: list[Doubt]) -> str:
    how = f"Tap the right emoji, or :{UNSTATED_EMOJI}: if the answer does not say."
    if len(doubts) > 1:
        how = f"Tap the right emoji for each, then :{UNSTATED_EMOJI}: if it does not say the rest."
    return f"{how} *All right* accepts the readings above." if _can_be_approved(doubts) else how


def _question(doubt: Doubt) -> Json:
    why = [told for reason, told in _WHY_IT_IS_HERE.items() if reason in doubt.reasons]
    if doubt.votes:
        why.append(f"Votes so far: {', '.join(doubt.votes)}.")
    lines = [f"*{escape(doubt.facet.title)}?* {' '.join(why)}"]
    lines += [escape(views.described(category)) for category in doubt.candidates]
    return blocks.section("\n".join(lines))


def _buttons(bot: Bot, card: Message, answer: Answer, doubts: list[Doubt]) -> list[Json]:
    buttons, submission = [], submission_of(bot, answer.id)
    is_approved = any(vote.is_by(BY_APPROVAL) for vote in bot.store.votes.on(answer.id))
    if _can_be_approved(doubts):
        buttons.append(blocks.button("All right", _APPROVE, answer.id, style="primary"))
    elif is_approved and not answer.junk and not cards.is_superseded(bot, card):
        buttons.append(blocks.button("Undo", _UNDO_APPROVAL, answer.id))
    if not answer.junk:
        buttons.append(blocks.button("Correct or teach a word", CORRECT_CARD, answer.id))
    if submission and submission.owner:
        buttons.append(blocks.button("Add a note", NOTE, submission.id))
    if answer.junk:
        buttons.append(blocks.button("Not junk", _NOT_JUNK, answer.id))
    else:
        buttons.append(blocks.button("Junk", _JUNK, answer.id))
    return buttons


def _menu_of(buttons: list[Json]) -> Json:
    """Each option holds its button's id and value. A lone button needs no menu."""
    if len(buttons) == 1:
        return buttons[0]
    options = [blocks.option(x["text"]["text"], f"{x['action_id']} {x['value']}") for x in buttons]
    return {"type": "overflow", "action_id": _MENU, "options": options}


@on_button(_MENU)
def _choose_from_the_menu(bot: Bot, press: Press) -> Response:
    """It does what the option's button does."""
    button, _, value = press.value.partition(" ")
    return existing(on_button.get(button))(bot, replace(press, button=button, value=value))


@on_button(_APPROVE, _UNDO_APPROVAL)
def _approve(bot: Bot, press: Press) -> Response:
    answer = answer_for_a_reader(bot, press.user, press.id)
    return Response(Approve(press.user, answer.id, standing=press.button == _APPROVE))


@on_button(_JUNK, _NOT_JUNK)
def _set_junk(bot: Bot, press: Press) -> Response:
    answer = answer_for_a_reader(bot, press.user, press.id)
    return Response(SetJunk(press.user, answer.id, junk=press.button == _JUNK))


@on_button(NEXT_CARD)
def _next_card(bot: Bot, press: Press) -> Response:
    require_reader(bot, press.user)
    return Response(NextCard(press.user))


@on_button("bear_teach")
def _teach_a_suggested_word(bot: Bot, press: Press) -> Response:
    """Cards that version 1.1 posted may still have this button."""
    raise Refusal(GONE)


@on_slack_job(Seed)
def _seed(bot: Bot, api: Api, seed: Seed, job: Job) -> None:
    card = bot.store.messages.get(seed.message_id)
    if card and seed.emoji in cards.emoji_for(bot, card):
        syncing.react(api, str(card.channel), str(card.ts), seed.emoji)


def _reading(result: Result, facet: Facet) -> str:
    """By its id, as the statistics and the exports have it."""
    category, origin = result.category(facet.id), wording.origin(result, facet.id)
    emoji = f":{facet.categories[category].emoji}: " if category in facet.categories else ""
    maybe = "maybe " if result.is_unsure(facet.id) else ""
    shown = f"{emoji}{escape(facet.title)}: {maybe}*{category}*"
    return f"{shown} · {origin}" if origin else shown
