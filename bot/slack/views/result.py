"""The reply to a submission that holds answers."""

from bot.reports import wording
from bot.reports.installation import Installation
from bot.reports.outcomes import Outcome
from bot.reports.results import Result
from bot.slack.markup import Json, clip, escape
from bot.slack.views import blocks, walk
from bot.slack.views.names import COMMAND, Button
from classifier.emoji import CONFIRM_EMOJI
from classifier.questionnaire import Facet, Questionnaire

ANSWER_SHOWN = 300
_LEFT_OUT_SHOWN = 150
_MOST_LEFT_OUT = 3
_MOST_RIVALS = 3


def message(outcome: Outcome, installation: Installation) -> Json:
    submission = outcome.submission
    # A channel sees nothing of what was withheld, not even that it was.
    results = outcome.results if submission.private else outcome.readable
    body = headline(outcome)
    for result in results:
        body += _scene(result, outcome)
    body += notes(outcome) if submission.private else []
    if submission.remark:
        body.append(blocks.context(blocks.plain(submission.remark)))
    body += left_out(outcome, installation.questionnaire, "I left out ")
    body += _other_sets(outcome)
    if outcome.question and submission.private:
        body += [blocks.divider(), *walk.question_on_a_result(outcome.question)]
    body += [_buttons(outcome, installation), _small_print(installation)]
    spoken = [
        *headline_text(outcome),
        *(f"{r.scene.title}: {wording.paragraph(r)}" for r in results),
    ]
    return blocks.message(escape("\n".join(spoken)), body)


def headline(outcome: Outcome) -> list[Json]:
    body = []
    if portrait := outcome.portrait:
        lines = escape("\n".join(portrait.lines))
        body += [blocks.header(portrait.name, portrait.emoji), *blocks.sections(lines)]
    if (picture := outcome.picture) and picture.file_id:
        body.append(blocks.image(picture.file_id, picture.alt_text))
    return body


def headline_text(outcome: Outcome) -> list[str]:
    return [f"{outcome.portrait.name}.", *outcome.portrait.lines] if outcome.portrait else []


def _scene(result: Result, outcome: Outcome) -> list[Json]:
    lines = []
    for facet in result.scene.facets.values():
        if (result.answer_id, facet.id) in outcome.with_a_reader:
            lines.append(f"{reading(result, facet)} · with a reader")
        elif facet in result.shown_facets():
            lines.append(reading(result, facet) + _rivals(result, facet))
    text = "\n".join([*lines, escape(wording.paragraph(result))])
    return [blocks.header(wording.heading(result)), *quoted(result), blocks.section(text)]


def quoted(result: Result) -> list[Json]:
    return [blocks.quotation(result.text, ANSWER_SHOWN)] if result.text else []


def reading(result: Result, facet: Facet) -> str:
    category, origin = result.category(facet.id), wording.origin(result, facet.id)
    emoji = f":{facet.categories[category].emoji}: " if category in facet.categories else ""
    maybe = "maybe " if result.is_unsure(facet.id) else ""
    shown = f"{emoji}{escape(facet.title)}: {maybe}*{category}*"
    return f"{shown} · {origin}" if origin else shown


def _rivals(result: Result, facet: Facet) -> str:
    if not result.is_unsure(facet.id):
        return ""
    likeliest = result.likeliest(facet, _MOST_RIVALS + 1)
    rivals = [f":{c.emoji}: {c.id}" for c in likeliest if c.id != result.category(facet.id)]
    return f" (or {', '.join(rivals)})" if rivals else ""


def notes(outcome: Outcome) -> list[Json]:
    lines = [f"A note from a reader: {note}" for note in outcome.notes]
    return [blocks.plain_section("\n".join(lines))] if lines else []


def left_out(outcome: Outcome, questionnaire: Questionnaire, lead: str = "") -> list[Json]:
    body = []
    for piece in outcome.left_out[-_MOST_LEFT_OUT:]:
        options = [
            blocks.option(scene.title, f"{outcome.submission.id} {scene.id} {piece.key}".strip())
            for scene in questionnaire.scenes.values()
        ]
        menu = blocks.menu(options, "Choose its scene", action=Button.PLACE)
        body.append(blocks.plain_section(f"{lead}“{clip(piece.text, _LEFT_OUT_SHOWN)}”", menu))
    return body


def _other_sets(outcome: Outcome) -> list[Json]:
    if not (unread := outcome.unread_sets):
        return []
    button = blocks.button("Read the next", Button.READ_NEXT_SET, unread[0])
    sets = "one more set" if len(unread) == 1 else f"{len(unread)} more sets"
    return [blocks.section(f"Your message held {sets} of answers.", button)]


def _buttons(outcome: Outcome, installation: Installation) -> Json:
    submission, has_readers = outcome.submission, installation.has_readers
    offered = [
        ("Share", Button.SHARE, submission.private and not outcome.is_grave),
        ("Why?", Button.WHY, True),
        ("Correct", Button.CORRECT, True),
        ("That's not me", Button.NOT_ME, has_readers),
        ("Move or drop", Button.MOVE, has_readers or submission.owner),
        ("Reader's note", Button.NOTE, has_readers and submission.owner and not submission.private),
    ]
    buttons = [blocks.button(label, id, submission.id) for label, id, shown in offered if shown]
    return blocks.actions(*buttons)


def _small_print(installation: Installation) -> Json:
    if installation.has_readers:
        teaching = (
            "A reader may see these answers, without any name. "
            f"A reader's emoji (`{COMMAND} emoji`) or :{CONFIRM_EMOJI}: teaches me."
        )
    else:
        teaching = f"The right emoji (`{COMMAND} emoji`) or :{CONFIRM_EMOJI}: teaches me."
    return blocks.small(f"{escape(installation.questionnaire.disclaimer)} {teaching}".strip())
