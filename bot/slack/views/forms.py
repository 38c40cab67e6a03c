"""The test as a form, and the small forms behind a result's buttons."""

from collections.abc import Sequence

from bot.reports.installation import Installation
from bot.reports.results import Result
from bot.slack.markup import Json, clip
from bot.slack.views import blocks, walk
from bot.slack.views.names import DROP, Button, Field, Form, facet_field
from classifier.games.questionnaire import Questionnaire, Scene
from storage.votes import Vote

_LONGEST_ANSWER = 3000
_LONGEST_REMARK = 1000
_ANSWER_SHOWN = 300
_MOST_OBJECTIONS = 20


def test_form(installation: Installation) -> Json:
    questionnaire = installation.questionnaire
    intro = f"{questionnaire.intro} I'll reply in our direct messages.".strip()
    warning = walk.before_they_begin(questionnaire.about, installation.has_readers)
    body = [warning, blocks.plain_section(intro)]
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


def answer_again(scene: Scene, submission: int) -> Json:
    box = blocks.text_box(_LONGEST_ANSWER)
    body = [blocks.field(Field.ANSWER, scene.telling, box, optional=False)]
    return blocks.form(scene.title, body, Form.ANSWER_AGAIN, "Send", f"{submission} {scene.id}")


def not_me(results: Sequence[Result], earlier: Sequence[Vote], submission: str) -> Json:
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
    scenes = {result.answer_id: result.scene for result in results}
    for vote in earlier[-_MOST_OBJECTIONS:]:
        scene = scenes[vote.answer_id]
        facet = scene.facets[vote.facet].title if vote.facet in scene.facets else vote.facet
        sent = f"You sent: {scene.title}, {facet}. {vote.comment}".strip()
        value = f"{submission} {vote.answer_id} {vote.id}"
        body.append(
            blocks.plain_section(sent, blocks.button("Withdraw", Button.WITHDRAW_OBJECTION, value))
        )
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


def note(current: str, submission: str) -> Json:
    hint = "It goes to them privately, without your name. Empty it to remove your note."
    box = blocks.text_box(_LONGEST_REMARK, initial=current)
    return blocks.form(
        "A personal note",
        [blocks.field(Field.NOTE, "Note", box, hint)],
        Form.NOTE,
        "Save",
        submission,
    )
