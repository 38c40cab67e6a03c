"""The form that previews a shared copy, the copy itself, and a channel's result in private."""

from typing import NamedTuple

from bot.core import care_wording, outcomes, wording
from bot.core.consent import Viewer, fingerprint, viewer_in
from bot.core.game import Bot, Game
from bot.core.notices import PrivateCopy
from bot.core.outcomes import Outcome, picture_key, postcard_key
from bot.core.permissions import CHANGED, Refusal, existing, owned_by, seen_by, written_by
from bot.core.results import Result
from bot.features.sharing.actions import (
    OpenInPrivate,
    Share,
    SharedCopy,
    ShowAll,
    TakeDown,
    TakeDownForward,
)
from bot.slack import blocks, views
from bot.slack.handlers import (
    IN_OUR_DM,
    FieldError,
    Press,
    Response,
    ResultButton,
    SubmittedForm,
    draws,
    on_button,
    on_form,
    readable_outcome,
    under_a_result,
)
from bot.slack.markup import Json, escape
from bot.slack.names import OPEN_IN_PRIVATE
from storage.consents import Postcard
from storage.messages import Message

_SHARE, _SHARE_FORM, _TICK = "bear_share", "bear_share_form", "bear_share_choice"
_TAKE_DOWN, _TAKE_DOWN_FORWARD = "bear_take_down", "bear_take_down_forward"
_SHOW_ALL, _HIDE_AGAIN = "bear_show_all", "bear_hide_again"
_NOTHING_TO_SHARE = "There is no reading here to share."
_MOST_CHECKBOXES = 10
_MOST_COPIES_LISTED = 10


class Choice(NamedTuple):
    scenes: tuple[str, ...]
    quotes: bool

    @property
    def quoted(self) -> tuple[str, ...]:
        return self.scenes if self.quotes else ()


@under_a_result(ResultButton(10, "Share", _SHARE))
def _can_be_shared(bot: Bot, outcome: Outcome) -> bool:
    return outcome.can_be_shared


def _to_share(bot: Bot, user: str, submission_id: int) -> Outcome:
    if not owned_by(bot, user, submission_id).own_words:
        raise Refusal("Someone else wrote these answers, so only they can share them.")
    return readable_outcome(bot, user, submission_id)


def _shareable(outcome: Outcome) -> list[Result]:
    return [read for read in outcome.readable if read.says_something]


def _told(shown: Outcome) -> list[Result]:
    return [read for read in _shareable(shown) if read.scene.id in shown.ticked]


def _choice_in(form: SubmittedForm) -> Choice:
    groups = [field for field in form.fields if field.startswith("scenes")]
    scenes = tuple(scene for field in groups for scene in form.ticked(field))
    return Choice(scenes, quotes=bool(form.ticked("quotes")))


@on_button(_SHARE)
def _open_form(bot: Bot, press: Press) -> Response:
    """It begins with the headline and picture or, with no headline, the less personal scenes."""
    whole = _to_share(bot, press.user, press.id)
    if not _shareable(whole):
        raise Refusal(_NOTHING_TO_SHARE)
    scenes = [read.scene.id for read in _shareable(whole) if not read.scene.sensitive]
    return Response(view=_form(bot, whole, Choice(() if whole.portrait else tuple(scenes), False)))


@on_button(_TICK)
def _redraw_form(bot: Bot, press: Press) -> Response:
    form = SubmittedForm(press.user, press.view)
    return Response(view=_form(bot, _to_share(bot, press.user, form.id), _choice_in(form)))


def _form(bot: Bot, whole: Outcome, choice: Choice, warning: str = "") -> Json:
    id, (postcard, preview) = whole.submission.id, _preview(bot, whole.submission.id, choice)
    channels = {
        "type": "conversations_select",
        "action_id": "answer",
        "filter": {"include": ["public", "private"]},
    }
    body = [
        *blocks.sections(warning),
        blocks.field("channel", "Channel", channels, "I must be in it.", optional=False),
        *_boxes_to_tick(whole, choice),
        blocks.divider(),
        blocks.small(_about_the_preview(whole, postcard)),
        *(preview or [blocks.section("Nothing yet. Tick a scene.")]),
    ]
    for copy in outcomes.shared_copies(bot, id)[:_MOST_COPIES_LISTED]:
        button = blocks.button("Take down", _TAKE_DOWN, copy.id)
        body.append(blocks.section(f"Already shared in <#{copy.destination}>.", button))
    subject = f"{id} {fingerprint(whole.results)}"
    return blocks.form("Share this reading", body, _SHARE_FORM, "Share", subject)


def _preview(bot: Bot, submission_id: int, choice: Choice) -> tuple[Postcard, list[Json]]:
    """What Share would post now, with the fullest of the pictures at hand that it may have."""
    for postcard in (Postcard.WHOLE, Postcard.PLAIN, Postcard.NONE):
        consent = outcomes.consent_now(bot, submission_id, choice.scenes, choice.quoted, postcard)
        if consent.postcard != postcard:
            continue
        shown = existing(outcomes.as_agreed(bot, consent, postcard_key(postcard)))
        if shown.picture and shown.picture.layers == shown.drawing.key:
            break
    # The form comes back with its blocks, so this tells which picture its sender saw, if any.
    mark = {"block_id": f"postcard {postcard}"}
    return postcard, [x | mark if x["type"] == "image" else x for x in _contents(shown)]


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


def _boxes_to_tick(whole: Outcome, choice: Choice) -> list[Json]:
    scenes = [blocks.option(wording.heading(read), read.scene.id) for read in _shareable(whole)]
    fields = []
    for start in range(0, len(scenes), _MOST_CHECKBOXES):
        boxes = blocks.checkboxes(scenes[start : start + _MOST_CHECKBOXES], choice.scenes, _TICK)
        label = "More scenes" if start else "Scenes to include"
        fields.append(blocks.field(f"scenes {start}", label, boxes))
    quotes = [blocks.option("Quote what I wrote for those scenes", "quotes")]
    boxes = blocks.checkboxes(quotes, ["quotes"] if choice.quotes else [], _TICK)
    fields.append(blocks.field("quotes", "My own words", boxes))
    return [{**field, "dispatch_action": True} for field in fields]


@on_form(_SHARE_FORM)
def _share(bot: Bot, form: SubmittedForm) -> Response:
    choice = _choice_in(form)
    postcard = next((x for x in Postcard if f"postcard {x}" in form.blocks), Postcard.NONE)
    with bot.store.snapshot():
        whole = _to_share(bot, form.user, form.id)
        if whole.is_sober:
            raise Refusal(_NOTHING_TO_SHARE)
        if form.subject[1:] != [fingerprint(whole.results)]:
            warning = "*That preview was out of date, so please look again.*"
            return Response(view=_form(bot, whole, choice, warning))
        consent = outcomes.consent_now(bot, form.id, choice.scenes, choice.quoted, postcard)
        shown = outcomes.as_agreed(bot, consent)
    if not form["channel"]:
        raise FieldError("channel", "Choose a channel.")
    if shown is None or not (_contents(shown) or shown.layers):
        raise FieldError("channel", "There is nothing to post yet. Tick a scene.")
    return Response(Share(form.user, form["channel"], consent))


def _contents(shown: Outcome) -> list[Json]:
    body = views.headline(shown)
    for read in _told(shown):
        body += blocks.captioned(f"*{escape(read.scene.title)}*", read.paragraph)
        if quote := shown.quotes.get(read.scene.id):
            body.append(blocks.quotation(quote, views.ANSWER_SHOWN))
    return body


@draws(SharedCopy)
def _copy(game: Game, notice: SharedCopy, message: Message) -> Json | None:
    consent, questionnaire = game.store.consents.held_by(message_id=message.id), game.questionnaire
    shown = outcomes.as_agreed(game, consent, picture_key(message.id))
    if shown is None or not ((contents := _contents(shown)) or shown.layers):
        return None
    lead = f"<@{shown.submission.owner}> shared a reading from {escape(questionnaire.title)}."
    take_down = blocks.button("Take down", _TAKE_DOWN, message.id)
    buttons = blocks.actions(views.start_button(game, "Try it myself"), take_down)
    body = [blocks.section(lead), *contents, buttons]
    if questionnaire.disclaimer:
        body.append(blocks.context(blocks.plain(questionnaire.disclaimer)))
    spoken = " ".join([*views.headline_text(shown), *(read.paragraph for read in _told(shown))])
    return blocks.message(f"{lead} {escape(spoken)}".strip(), body)


@on_button(_TAKE_DOWN)
def _take_down(bot: Bot, press: Press) -> Response:
    copy = existing(bot.store.messages.one(id=press.id, withdrawn=False))
    owned_by(bot, press.user, copy.submission_id)
    confirmation = blocks.notice("I'm taking it down.") if press.view else None
    return Response(TakeDown(press.user, copy.id), confirmation)


@on_button(OPEN_IN_PRIVATE)
def _open_in_private(bot: Bot, press: Press) -> Response:
    if viewer_in(press.user, seen_by(bot, press.user, press.id), bot.readers) == Viewer.CHANNEL:
        raise Refusal(
            "Sorry, those scenes are only for their writer, their sender and the readers."
        )
    return Response(OpenInPrivate(press.user, press.id), whisper=IN_OUR_DM)


@draws(PrivateCopy)
def _private_copy(game: Game, notice: PrivateCopy, message: Message) -> Json | None:
    outcome = outcomes.in_message(game, message)
    if outcome is None or outcome.viewer == Viewer.CHANNEL:
        return None
    submission = outcome.submission
    there = views.linked_to_reply(game, "see it there", submission.id)
    where = f"<#{submission.channel}>" + (f" ({there})" if there.startswith("<") else "")
    if message.destination == submission.writer and submission.is_a_colleagues:
        return _writers_copy(game, outcome, where) if outcome.readable else None
    if not (outcome.readable or outcome.left_out):
        return None
    lead = f"The whole of the result in {where}, which only you can see here."
    return blocks.message(
        lead, [blocks.section(lead), *views.result_message(game, outcome)["blocks"]]
    )


def _writers_copy(game: Game, outcome: Outcome, where: str) -> Json:
    """For someone whose answers a colleague has forwarded into a channel."""
    submission = outcome.submission
    in_channel = outcomes.seen_as(game, Viewer.CHANNEL, submission)
    sender = f"<@{submission.owner}>" if submission.owner else "A workflow"
    lead = f"{sender} forwarded your answers into {where}, and I replied there."
    shown, buttons = "This is what that reply shows.", []
    if not in_channel.awaits_its_writer:
        buttons = [blocks.button("Hide my personal scenes", _HIDE_AGAIN, submission.id)]
    elif in_channel.has_more:
        shown = "That reply leaves out your personal scenes. Here they are too, just for you."
        seen = f"{submission.id} {fingerprint(outcome.results)}"
        buttons = [blocks.button("Show all", _SHOW_ALL, seen)]
    body = [
        blocks.section(f"{lead} {shown}"),
        blocks.actions(*buttons, blocks.button("Take down", _TAKE_DOWN_FORWARD, submission.id)),
        blocks.small("*Take down* deletes my reply there, and erases these answers."),
    ]
    if outcome.care:
        body.append(blocks.small(f"{care_wording.PART_UNREAD} {care_wording.help_line(game)}"))
    return blocks.message(lead, [*body, *views.result_message(game, outcome)["blocks"]])


@on_button(_SHOW_ALL)
def _show_all(bot: Bot, press: Press) -> Response:
    outcome = readable_outcome(bot, press.user, written_by(bot, press.user, press.id).id)
    if press.parts[1:] != [fingerprint(outcome.results)]:
        raise Refusal(CHANGED)
    return Response(ShowAll(press.user, press.id, allowed=True))


@on_button(_HIDE_AGAIN)
def _hide_again(bot: Bot, press: Press) -> Response:
    return Response(ShowAll(press.user, written_by(bot, press.user, press.id).id, allowed=False))


@on_button(_TAKE_DOWN_FORWARD)
def _take_down_forward(bot: Bot, press: Press) -> Response:
    return Response(TakeDownForward(press.user, written_by(bot, press.user, press.id).id))
