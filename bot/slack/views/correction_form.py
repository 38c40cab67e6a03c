"""The form that corrects one scene's readings, and where a reader teaches a word."""

from collections.abc import Mapping, Sequence

from bot.jobs.commands import WITHDRAW
from bot.reports.results import Result
from bot.slack.markup import Json, escape
from bot.slack.views import blocks
from bot.slack.views.names import Button, Field, Form, facet_field
from bot.slack.views.result import quoted
from classifier.games.emoji import UNSTATED_EMOJI
from classifier.games.questionnaire import UNSTATED, Category, Facet
from classifier.reading.teaching import MAX_CUE_CHARACTERS


def choose_scene(results: Sequence[Result], submission: int) -> Json:
    body = []
    for result in results:
        read = ", ".join(result.category(facet.id) for facet in result.shown_facets())
        button = blocks.button(
            result.scene.title, Button.CORRECT_SCENE, f"{submission} {result.answer_id}"
        )
        body.append(blocks.section(f"*{escape(result.scene.title)}*: {read or 'not read'}", button))
    return blocks.modal("Which scene is wrong?", body)


def view(
    result: Result, picks: Mapping[str, str], is_reader: bool, form: Form, subject: int
) -> Json:
    body = [blocks.header(result.scene.title), *quoted(result)]
    body += [_choice(result, facet, picks) for facet in result.scene.facets.values()]
    if is_reader:
        body += _teaching(result)
    return blocks.form("Correct the reading", body, form, "Save", str(subject))


def described(category: Category) -> str:
    """Its emoji, its id and what it means, without saying the id twice."""
    if category.meaning.split(",")[0] == category.id:
        return f":{category.emoji}: {category.meaning}"
    meaning = f" ({category.meaning})" if category.meaning else ""
    return f":{category.emoji}: {category.id}{meaning}"


def _choice(result: Result, facet: Facet, picks: Mapping[str, str]) -> Json:
    """Nothing is chosen in advance but the person's own pick: saving must not confirm a guess."""
    options = [blocks.option(described(c), c.id) for c in facet.categories.values()]
    unsaid = f":{UNSTATED_EMOJI}: {UNSTATED} (the answer does not say)"
    options += [blocks.option(unsaid, UNSTATED), blocks.option("Withdraw my pick", WITHDRAW)]
    chosen = facet.current_id(picks.get(facet.id, ""))
    menu = blocks.menu(options, f"Now read as {result.category(facet.id)}", chosen)
    return blocks.field(facet_field(result.answer_id, facet.id), facet.title, menu)


def _teaching(result: Result) -> list[Json]:
    groups = [
        {
            "label": blocks.plain(facet.title, 75),
            "options": [
                blocks.option(described(c), f"{result.answer_id} {facet.id} {c.id}")
                for c in facet.categories.values()
            ],
        }
        for facet in result.scene.facets.values()
    ]
    menu = {"type": "static_select", "action_id": "answer", "option_groups": groups}
    box = blocks.text_box(MAX_CUE_CHARACTERS, multiline=False)
    return [
        blocks.header("Teach a word"),
        blocks.field(
            Field.CUE, "The telling word or phrase", box, "It counts at once, in every new answer."
        ),
        blocks.field(
            Field.CUE_MEANING, "It points to", menu, "Not needed if you made just one pick."
        ),
    ]
