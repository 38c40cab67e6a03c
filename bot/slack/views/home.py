"""The Home tab: a person's past results and, for a reader, the desk."""

from collections.abc import Sequence

from bot.reports import wording
from bot.reports.installation import Installation
from bot.reports.outcomes import Outcome
from bot.slack.markup import Json, clip
from bot.slack.views import blocks, guides, result
from bot.slack.views.names import Button

_MOST_BLOCKS = 100


def view(installation: Installation, outcomes: Sequence[Outcome], figures: list[Json]) -> Json:
    """Only a reader has `figures`."""
    body = guides.welcome(installation)
    if installation.questionnaire.has_rounds:
        body.append(blocks.small(guides.how_to_host(installation)))
    if figures:
        body += [*figures, blocks.actions(blocks.button("Send me the next card", Button.NEXT_CARD))]
    body.append(blocks.header("Your results"))
    for outcome in outcomes:
        past = _past_result(outcome)
        if len(body) + len(past) > _MOST_BLOCKS:
            break
        body += past
    if not outcomes:
        body.append(blocks.section("None yet."))
    return {"type": "home", "blocks": body}


def _past_result(outcome: Outcome) -> list[Json]:
    submission = outcome.submission
    date = blocks.date(submission.created_at, "{date_long} at {time}", "Earlier")
    body = [blocks.section(f"*{date}*", blocks.button("Why?", Button.WHY, submission.id))]
    body += result.headline(outcome)
    for read in outcome.readable:
        answer = f": “{clip(read.text, result.ANSWER_SHOWN)}”" if read.text else ""
        body.append(blocks.plain_section(f"{read.scene.title}{answer}\n{wording.paragraph(read)}"))
    return [*body, *result.notes(outcome), blocks.divider()]
