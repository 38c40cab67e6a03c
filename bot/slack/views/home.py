"""The Home tab: a person's past results, and the statistics."""

from bot.core import Core
from bot.results import results_of
from bot.slack.markup import Json, clip
from bot.slack.views import blocks, guides, result, statistics
from bot.slack.views.names import Button
from storage.submissions import Submission

_MOST_BLOCKS = 100
_MOST_RESULTS = 20


def view(core: Core, user: str, charts: bool) -> Json:
    top = guides.welcome(core)
    figures = statistics.figures_blocks(core, user, charts)
    past = [blocks.header("Your results")]
    room = _MOST_BLOCKS - len(top) - len(figures) - 1
    for submission in core.store.submissions.newest_results(user, _MOST_RESULTS):
        if len(past) + len(one := _past_result(core, submission)) > room:
            break
        past += one
    if len(past) == 1:
        past.append(blocks.section("None yet."))
    if not core.is_reader(user):
        return {"type": "home", "blocks": [*top, *past, *figures]}
    desk = blocks.actions(blocks.button("Send me the next card", Button.NEXT_CARD))
    return {"type": "home", "blocks": [*top, *figures, desk, *past]}


def _past_result(core: Core, submission: Submission) -> list[Json]:
    if not (results := results_of(core, submission.id)):
        return []
    date = f"<!date^{int(submission.created_at)}^{{date_long}} at {{time}}|Earlier>"
    body = [blocks.section(f"*{date}*", blocks.button("Why?", Button.WHY, submission.id))]
    for read in results:
        answer = f": “{clip(read.text, result.ANSWER_SHOWN)}”" if read.text else ""
        body.append(blocks.plain_section(f"{read.scene.title}{answer}\n{read.paragraph}"))
    if note := core.store.submissions.note(submission.id):
        body.append(blocks.plain_section(f"A note from a reader: {note}"))
    return body
