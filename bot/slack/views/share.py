"""The copy of a result that its owner posts in a channel, and the form that previews it."""

from collections.abc import Sequence

from bot.jobs.notices import SharedCopy
from bot.reports import wording
from bot.reports.installation import Installation
from bot.reports.outcomes import Copy, Outcome
from bot.reports.results import Result
from bot.slack.markup import Json, escape
from bot.slack.views import blocks, result, walk
from bot.slack.views.names import Button, Field, Form

_MOST_CHECKBOXES = 10
_MOST_COPIES_LISTED = 10
_BETWEEN_FIXED_SCENES = "\f"


def _shareable(outcome: Outcome) -> list[Result]:
    return [read for read in outcome.readable if read.says_something]


def usual_choice(outcome: Outcome) -> SharedCopy:
    """The headline and picture alone or, where there is no headline, the less personal scenes."""
    scenes = [read.scene.id for read in _shareable(outcome) if not read.scene.sensitive]
    return SharedCopy(() if outcome.portrait else tuple(scenes), quotes=False)


def contents(outcome: Outcome, choice: SharedCopy) -> list[Json]:
    body = result.headline(outcome)
    for read in _shareable(outcome):
        if read.scene.id in choice.scenes:
            body.append(
                blocks.section(f"*{escape(wording.heading(read))}*\n{escape(read.paragraph)}")
            )
            if choice.quotes and (quote := outcome.quotes.get(read.scene.id)):
                body.append(blocks.quotation(quote, result.ANSWER_SHOWN))
    return body


def copy(outcome: Outcome, choice: SharedCopy, id: int, installation: Installation) -> Json | None:
    if not (body := contents(outcome, choice)):
        return None
    paragraphs = [read.paragraph for read in _shareable(outcome) if read.scene.id in choice.scenes]
    spoken = escape(" ".join([*result.headline_text(outcome), *paragraphs]))
    return _framed(str(outcome.submission.owner), body, spoken, id, installation)


def fixed_copy(sharer: str, paragraphs: str, id: int, installation: Installation) -> Json:
    body = [blocks.section(text) for text in paragraphs.split(_BETWEEN_FIXED_SCENES) if text]
    return _framed(sharer, body, "", id, installation)


def _framed(
    sharer: str, body: list[Json], spoken: str, id: int, installation: Installation
) -> Json:
    questionnaire = installation.questionnaire
    lead = f"<@{sharer}> shared a reading from {escape(questionnaire.title)}."
    buttons = [walk.start_button("Try it myself"), blocks.button("Take down", Button.TAKE_DOWN, id)]
    ending = [blocks.actions(*buttons)]
    if questionnaire.disclaimer:
        ending.append(blocks.context(blocks.plain(questionnaire.disclaimer)))
    return blocks.message(f"{lead} {spoken}".strip(), [blocks.section(lead), *body, *ending])


def form(outcome: Outcome, choice: SharedCopy, copies: Sequence[Copy]) -> Json:
    """It is drawn again whenever a box is ticked, so that the preview is what will be posted."""
    channels = {
        "type": "conversations_select",
        "action_id": "answer",
        "filter": {"include": ["public", "private"]},
    }
    body = [
        blocks.field(Field.CHANNEL, "Channel", channels, "I must be in it.", optional=False),
        *_choices(outcome, choice),
        blocks.divider(),
        blocks.small("*Preview.* This is all that I will post. It follows later corrections."),
        *(contents(outcome, choice) or [blocks.section("Nothing yet. Tick a scene.")]),
    ]
    for shared in copies[:_MOST_COPIES_LISTED]:
        button = blocks.button("Take down", Button.TAKE_DOWN, shared.message_id)
        body.append(blocks.section(f"Already shared in <#{shared.channel}>.", button))
    return blocks.form("Share this reading", body, Form.SHARE, "Share", str(outcome.submission.id))


def _choices(outcome: Outcome, choice: SharedCopy) -> list[Json]:
    scenes = [blocks.option(wording.heading(read), read.scene.id) for read in _shareable(outcome)]
    fields = []
    for start in range(0, len(scenes), _MOST_CHECKBOXES):
        group = scenes[start : start + _MOST_CHECKBOXES]
        boxes = blocks.checkboxes(group, choice.scenes, Button.SHARE_CHOICE)
        label = "More scenes" if start else "Scenes to include"
        fields.append(blocks.field(f"{Field.SCENES} {start}", label, boxes))
    quotes = [blocks.option("Quote what I wrote for those scenes", Field.QUOTES)]
    boxes = blocks.checkboxes(quotes, [Field.QUOTES] if choice.quotes else [], Button.SHARE_CHOICE)
    fields.append(blocks.field(Field.QUOTES, "My own words", boxes))
    return [{**field, "dispatch_action": True} for field in fields]
