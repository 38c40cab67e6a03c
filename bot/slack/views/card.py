"""A review card: one answer, with no name."""

from bot.reports import wording
from bot.reports.cards import Card, Doubt, Words
from bot.slack.markup import Json, clip, escape
from bot.slack.views import blocks, result
from bot.slack.views.correction_form import described
from bot.slack.views.names import Button
from classifier.games.emoji import UNSTATED_EMOJI
from classifier.games.samples import TaughtCue
from storage.reviews import Reason

_MOST_COMMENTS = 5
_MOST_WORDS = 5
_ANSWER_SHOWN = 2500
_WHY_IT_IS_HERE = {
    Reason.DISPUTED: "Someone disputed this reading.",
    Reason.UNSURE: "I am unsure of this reading.",
    Reason.SPOT_CHECK: "A spot check of a reading that I am sure of.",
    Reason.READERS_DISAGREE: (
        "A second look: readers disagree on this, until one changes their emoji or another votes."
    ),
    Reason.MODEL_DISAGREES: "A second look: this label is far from what I would have read.",
}


def message(card: Card) -> Json:
    read = card.result
    readings = "\n".join(result.reading(read, facet) for facet in read.scene.facets.values())
    body = [
        blocks.header(wording.heading(read)),
        blocks.plain_section(f"“{clip(read.text, _ANSWER_SHOWN)}”"),
        blocks.section(readings),
        *(blocks.plain_section(f"They wrote: {x}") for x in card.comments[-_MOST_COMMENTS:]),
    ]
    if card.doubts:
        body += [blocks.section(_question(doubt)) for doubt in card.doubts]
        body.append(blocks.small(_how_to_answer(card)))
    else:
        body.append(blocks.section(_settled(card)))
    body += [*_words(card.words), _buttons(card)]
    facets = ", ".join(facet.title for facet in card.asked_about)
    state = "To review" if card.doubts else "Settled"
    return blocks.message(escape(f"{state}: {read.scene.title}, {facets}"), body)


def _how_to_answer(card: Card) -> str:
    how = f"Tap the right emoji, or :{UNSTATED_EMOJI}: if the answer does not say."
    if len(card.doubts) > 1:
        how = f"Tap the right emoji for each, then :{UNSTATED_EMOJI}: if it does not say the rest."
    return f"{how} *All right* accepts the readings above." if card.can_be_approved else how


def _question(doubt: Doubt) -> str:
    why = [told for reason, told in _WHY_IT_IS_HERE.items() if reason in doubt.reasons]
    if doubt.votes:
        why.append(f"Votes so far: {', '.join(doubt.votes)}.")
    lines = [f"*{escape(doubt.facet.title)}?* {' '.join(why)}"]
    lines += [escape(described(category)) for category in doubt.candidates]
    return "\n".join(lines)


def _settled(card: Card) -> str:
    if card.answer.junk:
        return "*Settled* as junk: nothing is learned from this answer."
    if card.superseded:
        return "*Settled* here. This answer has a newer card."
    told = [f"{escape(f.title)} is *{card.result.category(f.id)}*" for f in card.asked_about]
    return f"*Settled:* {wording.listed(told)}."


def _words(words: Words) -> list[Json]:
    body = [
        blocks.plain_section(f"Taught: “{cue.phrase}” points to {_meaning(cue)} from now on.")
        for cue in words.taught[:_MOST_WORDS]
    ]
    for cue in words.suggested:
        value = f"{words.answer_id} {cue.facet} {cue.category} {cue.phrase}"
        body.append(
            blocks.plain_section(
                f"Would “{cue.phrase}” mean {_meaning(cue)} in anyone's answer? If so, teach it.",
                blocks.button(f"Teach “{cue.phrase}”", Button.TEACH, value),
            )
        )
    return body


def _meaning(cue: TaughtCue) -> str:
    return f"{cue.category} ({cue.scene}, {cue.facet})"


def suggestion(words: Words) -> Json:
    return blocks.message("A word to teach, from your correction", _words(words))


def _buttons(card: Card) -> Json:
    answer, buttons = card.answer, []
    if card.can_be_approved:
        buttons.append(blocks.button("All right", Button.APPROVE, answer.id, style="primary"))
    elif card.approved and not answer.junk and not card.superseded:
        buttons.append(blocks.button("Undo", Button.UNDO_APPROVAL, answer.id))
    if not answer.junk:
        buttons.append(blocks.button("Correct or teach a word", Button.CORRECT_CARD, answer.id))
    if card.takes_notes:
        buttons.append(blocks.button("Add a note", Button.NOTE, answer.submission_id))
    if answer.junk:
        buttons.append(blocks.button("Not junk", Button.NOT_JUNK, answer.id))
    else:
        buttons.append(blocks.button("Junk", Button.JUNK, answer.id))
    if card.in_dm:
        buttons.append(blocks.button("Next card", Button.NEXT_CARD))
    return blocks.actions(*buttons)
