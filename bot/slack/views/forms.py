"""The test as a form, and the small forms behind a result's buttons."""

from collections.abc import Sequence

from bot.results import Result
from bot.slack.markup import Json, clip
from bot.slack.views import blocks
from bot.slack.views.names import DROP, Field, Form, facet_field
from classifier.questionnaire import Questionnaire

_LONGEST_ANSWER = 3000
_LONGEST_REMARK = 1000
_ANSWER_SHOWN = 300


def test_form(questionnaire: Questionnaire) -> Json:
    intro = f"{questionnaire.intro} I'll reply in our direct messages.".strip()
    body = [blocks.plain_section(intro)]
    for scene in questionnaire.scenes.values():
        box = blocks.text_box(_LONGEST_ANSWER)
        body.append(blocks.field(scene.id, f"{scene.title}: {scene.prompt}", box))
        for facet in scene.facets.values():
            if facet.choice:
                options = [
                    blocks.option(c.meaning or c.id, c.id) for c in facet.categories.values()
                ]
                menu = blocks.menu(options, "Choose one")
                body.append(blocks.field(facet_field(scene.id, facet.id), facet.choice, menu))
    return blocks.form(questionnaire.title, body, Form.TEST, "Read my answers")


def not_me(results: Sequence[Result], submission: str) -> Json:
    options = [
        blocks.option(
            f"{result.scene.title}, {facet.title}: {result.category(facet.id)}",
            facet_field(result.answer_id, facet.id),
        )
        for result in results
        for facet in result.scene.facets.values()
    ]
    hint = "A reader will see this with the answer, but not your name."
    body = [
        blocks.field(Field.SENTENCE, "Which part?", blocks.menu(options, "Choose"), optional=False),
        blocks.field(
            Field.COMMENT, "What is wrong with it?", blocks.text_box(_LONGEST_REMARK), hint
        ),
    ]
    return blocks.form("That's not me", body if options else [], Form.NOT_ME, "Send", submission)


def move(questionnaire: Questionnaire, results: Sequence[Result], submission: str) -> Json:
    options = [blocks.option(scene.title, scene.id) for scene in questionnaire.scenes.values()]
    options.append(blocks.option("Drop this answer", DROP))
    body = [
        blocks.field(
            str(result.answer_id),
            clip(result.text, _ANSWER_SHOWN) or result.scene.title,
            blocks.menu(options, "Choose its scene", chosen=result.scene.id),
        )
        for result in results
    ]
    if body:
        hint = "Answers in the same scene are joined. One that moves loses its corrections."
        body.append(blocks.context(blocks.plain(hint)))
    return blocks.form("Move or drop", body, Form.MOVE, "Save", submission)


def share(submission: str) -> Json:
    channels = {
        "type": "conversations_select",
        "action_id": "answer",
        "filter": {"include": ["public", "private"]},
    }
    hint = "I post the paragraphs only, never the answers. I must be in the channel."
    body = [blocks.field(Field.CHANNEL, "Channel", channels, hint, optional=False)]
    return blocks.form("Share this reading", body, Form.SHARE, "Share", submission)


def note(current: str, submission: str) -> Json:
    hint = "It appears on the result, without your name. Empty it to remove the note."
    box = blocks.text_box(_LONGEST_REMARK, initial=current)
    return blocks.form(
        "A personal note",
        [blocks.field(Field.NOTE, "Note", box, hint)],
        Form.NOTE,
        "Save",
        submission,
    )
