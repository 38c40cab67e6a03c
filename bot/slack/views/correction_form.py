"""The form that corrects readings, and where a reader teaches a word."""

from collections.abc import Sequence

from bot import voting
from bot.core import Core
from bot.results import Result
from bot.slack.markup import Json
from bot.slack.views import blocks
from bot.slack.views.names import Field, Form, facet_field
from bot.slack.views.result import quoted
from classifier.emoji import UNSTATED_EMOJI
from classifier.questionnaire import UNSTATED, Category, Facet


def view(core: Core, user: str, results: Sequence[Result], form: Form, subject: str) -> Json:
    body: list[Json] = []
    for result in results:
        body += [blocks.header(result.scene.title), *quoted(result)]
        body += [_choice(core, user, result, facet) for facet in result.scene.facets.values()]
    if body and core.is_reader(user):
        body += _teaching(results)
    return blocks.form("Correct the reading", body, form, "Save", subject)


def _label(category: Category) -> str:
    meaning = f" ({category.meaning})" if category.meaning not in ("", category.id) else ""
    return f":{category.emoji}: {category.id}{meaning}"


def _choice(core: Core, user: str, result: Result, facet: Facet) -> Json:
    """Nothing is chosen in advance but the person's own pick: saving must not confirm a guess."""
    options = [blocks.option(_label(c), c.id) for c in facet.categories.values()]
    options.append(
        blocks.option(f":{UNSTATED_EMOJI}: {UNSTATED} (the answer does not say)", UNSTATED)
    )
    options.append(blocks.option("Withdraw my pick", voting.WITHDRAW))
    pick = voting.standing_pick(core, core.store.votes.on(result.answer_id), facet.id, user)
    chosen = facet.current_id(pick.category) if pick else ""
    menu = blocks.menu(options, f"Now read as {result.category(facet.id)}", chosen)
    return blocks.field(facet_field(result.answer_id, facet.id), facet.title, menu)


def _teaching(results: Sequence[Result]) -> list[Json]:
    groups = [
        {
            "label": blocks.plain(f"{result.scene.title}: {facet.title}", 75),
            "options": [
                blocks.option(_label(c), f"{result.answer_id} {facet.id} {c.id}")
                for c in facet.categories.values()
            ],
        }
        for result in results
        for facet in result.scene.facets.values()
    ]
    menu = {"type": "static_select", "action_id": "answer", "option_groups": groups}
    box = blocks.text_box(voting.MAX_CUE_CHARACTERS, multiline=False)
    return [
        blocks.header("Teach a word"),
        blocks.field(
            Field.CUE, "The telling word or phrase", box, "It counts at once, in every new answer."
        ),
        blocks.field(
            Field.CUE_MEANING, "It points to", menu, "Not needed if you made just one pick."
        ),
    ]
