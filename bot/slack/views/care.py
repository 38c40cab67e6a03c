"""The private messages to someone who has written something serious, or something that may be."""

from bot.jobs import notices
from bot.reports import care_wording as words
from bot.reports.installation import Installation
from bot.reports.outcomes import Outcome
from bot.reports.wording import listed
from bot.slack.markup import Json, escape
from bot.slack.views import blocks
from bot.slack.views.names import COMMAND, Button
from storage.pieces import Care

_CARRY_ON = blocks.button("Carry on", Button.CARRY_ON)


def support(notice: notices.Support, outcome: Outcome | None, installation: Installation) -> Json:
    if not notice.own_words:
        return _with_help(words.SOMEONE_ELSES, installation)
    public, again = _still_in_the_channel(notice.written_in), _answer_again(outcome)
    if not notice.grave:
        hint = [blocks.small("If I misunderstood, I'm sorry."), blocks.actions(*again)]
        return _with_help(words.CONDOLENCE, installation, *public, *(hint if again else []))
    text = words.support(installation)
    body = [blocks.section(text), blocks.section(words.NOT_PASSED_ON), *public]
    body += [blocks.small(words.NO_HURRY), blocks.actions(_CARRY_ON, *again)]
    return blocks.message(f"{text} {words.NOT_PASSED_ON}", body)


def _still_in_the_channel(channel: str) -> list[Json]:
    text = f"Your own message can still be seen in <#{channel}>. You can delete it if you wish."
    return [blocks.section(text)] if channel else []


def _has_scenes(outcome: Outcome) -> bool:
    """A line that came by itself may be about no scene, whichever one it was guessed to be in."""
    return len(outcome.pieces) > 1 or any(piece.added_by for piece in outcome.pieces)


def _answer_again(outcome: Outcome | None) -> list[Json]:
    if outcome is None or not _has_scenes(outcome):
        return []
    return [
        blocks.button(
            f"Answer the {result.scene.title.lower()} again",
            Button.ANSWER_AGAIN.numbered(result.scene.id),
            f"{outcome.submission.id} {result.scene.id}",
        )
        for result in outcome.results
        if result.withheld not in (Care.NONE, Care.ASKED)
    ]


def question(
    notice: notices.GentleQuestion, id: int, outcome: Outcome | None, installation: Installation
) -> Json:
    if notice.real is not None:
        return _with_help(words.THANKS if notice.real else words.JUST_THE_STORY, installation)
    held = (
        {p.scene for p in outcome.pieces if p.key in notice.keys}
        if outcome and _has_scenes(outcome)
        else set()
    )
    scenes = installation.questionnaire.scenes.values()
    titles = [f"the {escape(scene.title.lower())}" for scene in scenes if scene.id in held]
    text = words.question(listed(titles))
    return _with_help(text, installation, _choice(id), blocks.small(words.QUESTION_IS_PRIVATE))


def still_asking(notice: notices.StillAsking, is_open: bool, installation: Installation) -> Json:
    if not is_open:
        return _with_help(words.THANKS, installation)
    return _with_help(words.STILL_ASKING, installation, _choice(notice.question_id))


def _choice(question_id: int) -> Json:
    """Neither is styled as the expected one."""
    return blocks.actions(
        blocks.button("Just the story", Button.JUST_THE_STORY, question_id),
        blocks.button("It's real", Button.ITS_REAL, question_id),
    )


def still_here(installation: Installation) -> Json:
    text = words.still_here(installation)
    small_print = (
        f"{words.STILL_STOPPED} If you are all right and would like to, press *Carry on*. "
        f"`{COMMAND} forget` erases all that I hold of yours."
    )
    return blocks.message(
        text, [blocks.section(text), blocks.small(small_print), blocks.actions(_CARRY_ON)]
    )


def heard(installation: Installation) -> Json:
    return _with_help(words.HEARD, installation, blocks.small(words.IF_IT_WAS_AN_ANSWER))


def _with_help(text: str, installation: Installation, *more: Json) -> Json:
    help_line = blocks.small(words.help_line(installation))
    return blocks.message(text, [blocks.section(text), *more, help_line])
