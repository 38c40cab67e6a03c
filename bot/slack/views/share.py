"""The copy of a result that its owner posts in a channel, and the form that previews it."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.reports import wording
from bot.reports.consent import fingerprint
from bot.reports.installation import Installation
from bot.reports.outcomes import Copy, Outcome
from bot.reports.results import Result
from bot.slack.markup import Json, escape
from bot.slack.views import blocks, result, walk
from bot.slack.views.names import Button, Field, Form
from storage.consents import Postcard

_MOST_CHECKBOXES = 10
_MOST_COPIES_LISTED = 10
_BETWEEN_FIXED_SCENES = "\f"


class Choice(NamedTuple):
    scenes: tuple[str, ...]
    quotes: bool

    @property
    def quoted(self) -> tuple[str, ...]:
        return self.scenes if self.quotes else ()


def _shareable(outcome: Outcome) -> list[Result]:
    return [read for read in outcome.readable if read.says_something]


def _told(shown: Outcome) -> list[Result]:
    return [read for read in _shareable(shown) if read.scene.id in shown.ticked]


def usual_choice(whole: Outcome) -> Choice:
    """The headline and picture alone or, where there is no headline, the less personal scenes."""
    scenes = [read.scene.id for read in _shareable(whole) if not read.scene.sensitive]
    return Choice(() if whole.portrait else tuple(scenes), quotes=False)


def contents(shown: Outcome) -> list[Json]:
    body = result.headline(shown)
    for read in _told(shown):
        body.append(blocks.section(f"*{escape(wording.heading(read))}*\n{escape(read.paragraph)}"))
        if quote := shown.quotes.get(read.scene.id):
            body.append(blocks.quotation(quote, result.ANSWER_SHOWN))
    return body


def copy(shown: Outcome, id: int, installation: Installation) -> Json | None:
    if not (body := contents(shown)) and not shown.layers:
        return None
    paragraphs = [read.paragraph for read in _told(shown)]
    spoken = escape(" ".join([*result.headline_text(shown), *paragraphs]))
    return _framed(str(shown.submission.owner), body, spoken, id, installation)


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


def form(
    whole: Outcome,
    choice: Choice,
    preview: Outcome | None,
    postcard: Postcard,
    copies: Sequence[Copy],
    has_changed: bool = False,
) -> Json:
    """It is drawn again whenever a box is ticked, so that the preview is what will be posted."""
    channels = {
        "type": "conversations_select",
        "action_id": "answer",
        "filter": {"include": ["public", "private"]},
    }
    # The form comes back with its blocks, so this tells which picture its sender saw, if any.
    previewed = [
        {**block, "block_id": f"{Field.POSTCARD} {postcard}"} if block["type"] == "image" else block
        for block in (contents(preview) if preview else [])
    ]
    body = [
        *(
            [blocks.section("*That preview was out of date, so please look again.*")]
            if has_changed
            else []
        ),
        blocks.field(Field.CHANNEL, "Channel", channels, "I must be in it.", optional=False),
        *_choices(whole, choice),
        blocks.divider(),
        blocks.small(_about_the_preview(whole, postcard)),
        *(previewed or [blocks.section("Nothing yet. Tick a scene.")]),
    ]
    for shared in copies[:_MOST_COPIES_LISTED]:
        button = blocks.button("Take down", Button.TAKE_DOWN, shared.message_id)
        body.append(blocks.section(f"Already shared in <#{shared.channel}>.", button))
    subject = f"{whole.submission.id} {fingerprint(whole.results)}"
    return blocks.form("Share this reading", body, Form.SHARE, "Share", subject)


def _about_the_preview(whole: Outcome, postcard: Postcard) -> str:
    text = (
        "*Preview.* This is all that I will post. It follows your corrections, but gains no words."
    )
    personal = [escape(read.scene.title.lower()) for read in whole.readable if read.scene.sensitive]
    if postcard == Postcard.PLAIN and personal:
        text += f" The postcard draws the {wording.listed(personal)} as it does everyone's."
    elif postcard == Postcard.NONE and whole.picture:
        text += " The postcard for sharing is still being drawn. To have it, open this again."
    return text


def _choices(outcome: Outcome, choice: Choice) -> list[Json]:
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
