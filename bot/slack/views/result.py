"""The reply to a submission that holds answers."""

from bot.reports import care_wording, wording
from bot.reports.consent import Viewer, fingerprint
from bot.reports.installation import Installation
from bot.reports.outcomes import Outcome
from bot.reports.results import Result
from bot.slack.markup import Json, clip, escape
from bot.slack.views import blocks, walk
from bot.slack.views.names import COMMAND, Button
from classifier.games.emoji import CONFIRM_EMOJI
from classifier.games.questionnaire import Facet, Questionnaire
from storage.submissions import Problem

ANSWER_SHOWN = 300
_LEFT_OUT_SHOWN = 150
_MOST_LEFT_OUT = 3
_MOST_RIVALS = 3
_KEPT_PRIVATE = "These are someone else's answers, so I have kept the personal ones private."


def message(outcome: Outcome, installation: Installation) -> Json:
    body = headline(outcome)
    for result in outcome.results:
        body += _scene(result, outcome)
    body += notes(outcome)
    if outcome.submission.remark:
        body.append(blocks.context(blocks.plain(outcome.submission.remark)))
    body += left_out(outcome, installation.questionnaire, "I left out ")
    body += [*other_language(outcome, installation), *kept_private(outcome), *_other_sets(outcome)]
    if outcome.question and outcome.submission.private:
        body += [blocks.divider(), *walk.question_on_a_result(outcome.question)]
    if outcome.readable:
        body += [_buttons(outcome, installation), _small_print(installation)]
    spoken = [
        *headline_text(outcome),
        *(f"{r.scene.title}: {wording.paragraph(r)}" for r in outcome.results),
    ]
    return blocks.message(escape("\n".join(spoken)) or _KEPT_PRIVATE, body)


def private_copy(outcome: Outcome, link: str, installation: Installation) -> Json:
    lead = f"The whole of the result in {_where(outcome, link)}, which only you can see here."
    return blocks.message(lead, [blocks.section(lead), *message(outcome, installation)["blocks"]])


def writers_copy(
    outcome: Outcome, in_channel: Outcome, link: str, installation: Installation
) -> Json:
    """For someone whose answers a colleague has forwarded into a channel."""
    submission = outcome.submission
    sender = f"<@{submission.owner}>" if submission.owner else "A workflow"
    lead = f"{sender} forwarded your answers into {_where(outcome, link)}, and I replied there."
    shown, buttons = "This is what that reply shows.", []
    if not in_channel.awaits_its_writer:
        buttons = [blocks.button("Hide my personal scenes", Button.HIDE_AGAIN, submission.id)]
    elif in_channel.has_more:
        shown = "That reply leaves out your personal scenes. Here they are too, just for you."
        seen = f"{submission.id} {fingerprint(outcome.results)}"
        buttons = [blocks.button("Show all", Button.SHOW_ALL, seen)]
    body = [
        blocks.section(f"{lead} {shown}"),
        blocks.actions(
            *buttons, blocks.button("Take down", Button.TAKE_DOWN_FORWARD, submission.id)
        ),
        blocks.small("*Take down* deletes my reply there, and erases these answers."),
    ]
    if outcome.care:
        body.append(
            blocks.small(f"{care_wording.PART_UNREAD} {care_wording.help_line(installation)}")
        )
    return blocks.message(lead, [*body, *message(outcome, installation)["blocks"]])


def _where(outcome: Outcome, link: str) -> str:
    return f"<#{outcome.submission.channel}>" + (f" (<{link}|see it there>)" if link else "")


def kept_private(outcome: Outcome) -> list[Json]:
    if outcome.viewer != Viewer.CHANNEL or not (outcome.awaits_its_writer and outcome.has_more):
        return []
    button = blocks.button("Open in private", Button.OPEN_IN_PRIVATE, outcome.submission.id)
    return [blocks.section(_KEPT_PRIVATE, button)]


def other_language(outcome: Outcome, installation: Installation) -> list[Json]:
    unread = any(piece.other_language for piece in outcome.pieces)
    if not unread and outcome.submission.problem != Problem.OTHER_LANGUAGE:
        return []
    return [blocks.small(f"{wording.NOT_KEPT} {care_wording.help_line(installation)}")]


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
        quote = f"{lead}“{clip(piece.text, _LEFT_OUT_SHOWN)}”"
        body.append(blocks.plain_section(quote, None if outcome.viewer == Viewer.INSIDER else menu))
    return body


def _other_sets(outcome: Outcome) -> list[Json]:
    if not (unread := outcome.unread_sets) or outcome.viewer == Viewer.INSIDER:
        return []
    button = blocks.button("Read the next", Button.READ_NEXT_SET, unread[0])
    sets = "one more set" if len(unread) == 1 else f"{len(unread)} more sets"
    return [blocks.section(f"Your message held {sets} of answers.", button)]


def _buttons(outcome: Outcome, installation: Installation) -> Json:
    submission, has_readers = outcome.submission, installation.has_readers
    can_move = outcome.viewer != Viewer.INSIDER if submission.owner else has_readers
    is_public = outcome.viewer == Viewer.CHANNEL
    offered = [
        ("Share", Button.SHARE, outcome.can_be_shared),
        ("Why?", Button.WHY, True),
        ("Correct", Button.CORRECT, True),
        ("That's not me", Button.NOT_ME, has_readers),
        ("Move or drop", Button.MOVE, can_move),
        ("Reader's note", Button.NOTE, has_readers and submission.owner and is_public),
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
