"""The guided walk's messages, and the one-tap questions."""

from bot.jobs.commands import WalkMove
from bot.reports import care_wording, wording
from bot.reports.installation import Installation
from bot.reports.questions import Asked, OpenQuestion, Stop
from bot.slack.markup import Json, escape
from bot.slack.views import blocks
from bot.slack.views.names import COMMAND, Button
from classifier.games.questionnaire import UNSTATED, Facet

_ANSWER_SHOWN = 120


def start_button(label: str = "Start") -> Json:
    return blocks.button(label, Button.WALK, style="primary")


def before_they_begin(about: str, has_readers: bool) -> Json:
    seen = "I show your answers to nobody unless you choose to share them."
    if has_readers:
        seen = (
            "A reader may see your answers, without your name. Nobody else does unless you share."
        )
    return blocks.small(f"{escape(about)} {seen} `{COMMAND} privacy` says what I keep.".strip())


def _steer(label: str, move: WalkMove, place: tuple[int, int]) -> Json:
    submission, step = place
    return blocks.button(label, Button.STEER.numbered(move), f"{move} {submission} {step}")


def scene(stop: Stop, installation: Installation) -> Json:
    body, questionnaire = [], installation.questionnaire
    if stop.notice.first:
        body.append(before_they_begin(questionnaire.about, stop.reviewable))
    if stop.notice.first and questionnaire.intro:
        body.append(blocks.plain_section(questionnaire.intro))
    if stop.after_withheld:
        body.append(blocks.section(care_wording.GO_ON_GENTLY))
    emoji = f":{stop.scene.emoji}: " if stop.scene.emoji else ""
    trail = "●" * stop.number + "○" * (stop.total - stop.number)
    title = f"{emoji}*{escape(stop.scene.title)}*   {trail}   {stop.number} of {stop.total}"
    body.append(blocks.section(f"{title}\n{escape(stop.scene.telling)}"))
    if stop.place:
        body += _prompt(stop, stop.place)
    return blocks.message(escape(f"{stop.number} of {stop.total}. {stop.scene.telling}"), body)


def _prompt(stop: Stop, place: tuple[int, int]) -> list[Json]:
    earlier = stop.earlier
    has_answer = earlier is not None and bool(earlier.text or earlier.says_something)
    buttons = [
        _steer("Keep my answer" if has_answer else "Skip", WalkMove.SKIP, place),
        _steer("Tap instead", WalkMove.TAP_INSTEAD, place),
    ]
    if stop.number > 1:
        buttons.append(_steer("Back", WalkMove.BACK, place))
    buttons.append(_steer("Stop", WalkMove.STOP, place))
    if earlier and earlier.text:
        hint = blocks.small("Type a new answer, or keep this one:")
        return [hint, blocks.quotation(earlier.text, _ANSWER_SHOWN), blocks.actions(*buttons)]
    if stop.number == 1:
        return [blocks.small("Type what you see, in a line or two."), blocks.actions(*buttons)]
    return [blocks.actions(*buttons)]


def paused(place: tuple[int, int] | None) -> Json:
    if place is None:
        return blocks.line("You stopped here for a while.")
    return blocks.line(
        "Stopped. I'll keep your place.",
        _steer("Carry on", WalkMove.START, place),
        _steer("Read what I have so far", WalkMove.FINISH, place),
        _steer("Start again", WalkMove.START_AGAIN, place),
    )


def questions(asked: Asked, installation: Installation, quoting: bool) -> Json:
    """`quoting` is for a message that does not follow straight on from the answer."""
    body = []
    if asked.tapped:
        body.append(blocks.small(f"Noted: {'  ·  '.join(_tapped(*tap) for tap in asked.tapped)}"))
    if asked.question is None:
        return blocks.message("Noted.", body)
    if asked.other_language and not asked.tapped:
        body.append(blocks.section(f"{wording.ONLY_ENGLISH} You can tap your answers instead."))
        body.append(blocks.small(f"{wording.NOT_KEPT} {care_wording.help_line(installation)}"))
    body += question_on_a_result(asked.question) if quoting else _question(asked.question)
    return blocks.message(escape(asked.question.facet.asking), body)


def _tapped(facet: Facet, label: str) -> str:
    if label == UNSTATED:
        return "can't say"
    return f":{facet.categories[label].emoji}: {escape(facet.categories[label].button)}"


def question_on_a_result(question: OpenQuestion) -> list[Json]:
    count = (
        "One quick question" if question.remaining == 1 else f"{question.remaining} quick questions"
    )
    lead = f"{count}, to get this right. About the {escape(question.result.scene.title.lower())}:"
    return [blocks.small(lead), *_question(question)]


def _question(question: OpenQuestion) -> list[Json]:
    labels = {c.id: f":{c.emoji}: {c.button}" for c in question.options}
    labels[UNSTATED] = wording.CANT_SAY
    buttons = [
        blocks.button(label, Button.TAP.numbered(id), f"{question.id} {id}")
        for id, label in labels.items()
    ]
    return [blocks.section(f"*{escape(question.facet.asking)}*"), blocks.actions(*buttons)]
