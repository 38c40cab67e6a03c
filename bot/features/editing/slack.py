"""`/bear edit`: one modal that goes from a game to its sentences, and then to a preview."""

from collections.abc import Collection
from hashlib import sha256

from bot.core import wording
from bot.core.edits import changes_to
from bot.core.game import Bot, Game
from bot.core.permissions import Refusal
from bot.features.editing.actions import Spot, require_editor, switch_sensitive_scenes
from bot.slack import blocks, views
from bot.slack.handlers import (
    FieldError,
    Press,
    Response,
    SubmittedForm,
    Typed,
    game_called,
    on_button,
    on_form,
    on_subcommand,
)
from bot.slack.markup import Json, escape
from classifier.errors import BearTestError
from classifier.games.loading import MAX_PROSE
from classifier.games.questionnaire import Scene, Wordings
from classifier.games.rewording import MORE_DETAIL, OPENING, wordings_in, wordings_typed

_CHOOSE, _OPEN, _PUT_BACK = "bear_edit_choose", "bear_edit_open", "bear_edit_put_back"
_SWITCH, _FORM = "bear_edit_switch", "bear_edit_form"
_TITLE = "Edit my words"
_OF_THE_SCENE = {OPENING: "Its opening", MORE_DETAIL: "When nothing could be read"}
_MOST_IN_THE_BOX = 3000
_MOST_WORDINGS = 20
_APPLIES = "New results get it at once. Those that were given before stay as they were read."


@on_subcommand("edit")
def _edit(bot: Bot, typed: Typed) -> Response:
    require_editor(bot, typed.user)
    return Response(view=_chooser(typed.game))


@on_button(_CHOOSE)
def _choose(bot: Bot, press: Press) -> Response:
    require_editor(bot, press.user)
    name, _, scene = press.value.partition(" ")
    return Response(view=_chooser(game_called(bot, name), scene))


def _chooser(game: Game, scene_id: str = "", news: str = "") -> Json:
    """Each menu has an id for what was chosen above it, or Slack would keep its old choice."""
    changes, scenes = changes_to(game), game.questionnaire.scenes
    body = blocks.sections(news) or [blocks.section("Choose the sentences to change.")]
    if len(game.on_offer) > 1:
        options = [blocks.option(x.questionnaire.title, x.name) for x in game.on_offer]
        body.append(blocks.section("*Game*", blocks.menu(options, "Choose", game.name, _CHOOSE)))
    options = [
        blocks.option(_marked(scene.title, bool(changes.get(id))), f"{game.name} {id}")
        for id, scene in scenes.items()
    ]
    menu = blocks.menu(options, "Choose a scene", f"{game.name} {scene_id}", _CHOOSE)
    body.append(blocks.section("*Scene*", menu) | {"block_id": f"scenes of {game.name}"})
    if scene_id in scenes:
        menu = _categories(scenes[scene_id], edited=changes.get(scene_id, {}))
        body.append(blocks.section("*Category*", menu) | {"block_id": f"{game.name} {scene_id}"})
    view = blocks.modal(_TITLE, [*body, *_the_switch(game)])
    return view | {"private_metadata": f"{game.name} {scene_id}"}


def _marked(label: str, is_edited: bool) -> str:
    return f"{label} (edited)" if is_edited else label


def _categories(scene: Scene, edited: Collection[str]) -> Json:
    groups = [
        (facet.title, {f"{facet.id}.{id}": views.option(x) for id, x in facet.categories.items()})
        for facet in scene.facets.values()
    ]
    options = [
        (title, [blocks.option(_marked(label, x in edited), x) for x, label in labels.items()])
        for title, labels in [*groups, ("The whole scene", _OF_THE_SCENE)]
    ]
    return blocks.grouped_menu(options, "Choose a category", _OPEN)


def _the_switch(game: Game) -> list[Json]:
    """It is for every game. `game` is only the one to come back to."""
    sensitive = [
        f"{wording.listed([*map(wording.the, scenes.values())])} in {one.questionnaire.title}"
        for one in game.on_offer
        if (scenes := one.questionnaire.sensitive_scenes)
    ]
    if not sensitive:
        return []
    if game.sensitive_scenes_are_off:
        state = "*The sensitive scenes are off.* Nobody is asked them, and I read none"
        button = blocks.button("Switch them on", _SWITCH, f"{game.name} on")
    else:
        state = "*The sensitive scenes are on.* You can switch them off for the whole workspace"
        button = blocks.button("Switch them off", _SWITCH, f"{game.name} off")
    which = f"They are {escape('; '.join(sensitive))}. Earlier results keep theirs."
    return [blocks.divider(), blocks.section(f"{state}.", button), blocks.small(which)]


@on_button(_SWITCH)
def _switch(bot: Bot, press: Press) -> Response:
    require_editor(bot, press.user)
    game = game_called(bot, press.parts[0])
    switch_sensitive_scenes(bot, off=press.parts[1] == "off")
    return Response(view=_chooser(game))


def _spot(bot: Bot, user: str, name: str, scene: str, place: str) -> Spot:
    """A form may have been open since before a restart."""
    require_editor(bot, user)
    game = game_called(bot, name)
    scenes = game.questionnaire.scenes
    if scene not in scenes or place not in wordings_in(scenes[scene]):
        raise Refusal("The game has changed since this was opened. Please open it again.")
    return Spot(game, scene, place)


@on_button(_OPEN)
def _open(bot: Bot, press: Press) -> Response:
    name, _, scene = press.view.get("private_metadata", "").partition(" ")
    spot = _spot(bot, press.user, name, scene, press.value)
    if len(_as_typed(spot.wordings)) > _MOST_IN_THE_BOX:
        raise Refusal(
            f"Slack's box takes {_MOST_IN_THE_BOX:,} characters, and these sentences have more. "
            "Whoever runs me can change them in the game's file."
        )
    return Response(view=_form(spot))


def _as_typed(wordings: Wordings) -> str:
    return "\n".join(" ".join(one.split()) for one in wordings)


def _form(spot: Spot, previewed: Wordings | None = None) -> Json:
    """Its button saves only what has been previewed, and otherwise previews what is in the box."""
    where = f"{spot.game.name} {spot.scene_id}"
    box = blocks.text_box(_MOST_IN_THE_BOX, initial=_as_typed(previewed or spot.wordings))
    hint = (
        f"One to a line, of up to {MAX_PROSE} characters. A player gets one of them. "
        "Keep the first plain, with no joke: it is used beside a serious answer."
    )
    buttons = [blocks.button("Back", _CHOOSE, where)]
    if spot.is_edited:
        asking = blocks.confirmation("Put back the original?", "The edit will be lost.", "Put back")
        put_back = blocks.button("Put back the original", _PUT_BACK, f"{where} {spot.place}")
        buttons.append(put_back | asking)
    body = [blocks.header(_name_of(spot)), blocks.field("sentences", "Sentences", box, hint, False)]
    if previewed:
        body.append(blocks.section(f"*Preview.* Nothing is saved until you press Save. {_APPLIES}"))
        body += map(blocks.plain_section, spot.paragraphs_with(previewed))
    subject = f"{where} {spot.place} {_digest(previewed) if previewed else ''}"
    submit = "Save" if previewed else "Preview"
    return blocks.form(_TITLE, [*body, blocks.actions(*buttons)], _FORM, submit, subject)


def _name_of(spot: Spot) -> str:
    scene, (facet, _, category) = spot.scene, spot.place.partition(".")
    if not category:
        return f"{scene.title}: {_OF_THE_SCENE[spot.place].lower()}"
    chosen = scene.facets[facet]
    return f"{scene.title}, {chosen.title.lower()}: {chosen.categories[category].button}"


def _digest(wordings: Wordings) -> str:
    return sha256(_as_typed(wordings).encode()).hexdigest()[:12]


@on_form(_FORM)
def _preview_or_save(bot: Bot, form: SubmittedForm) -> Response:
    name, scene, place, previewed = form.subject
    spot = _spot(bot, form.user, name, scene, place)
    try:
        wordings = wordings_typed(form["sentences"])
    except BearTestError as error:
        raise FieldError("sentences", str(error)) from None
    if len(wordings) > _MOST_WORDINGS:
        problem = f"That is {len(wordings)} sentences, and the limit is {_MOST_WORDINGS}."
        raise FieldError("sentences", problem)
    if _digest(wordings) != previewed:
        return Response(view=_form(spot, previewed=wordings))
    spot.save(wordings)
    return _back_to_the_chooser(spot, "Saved")


@on_button(_PUT_BACK)
def _put_back(bot: Bot, press: Press) -> Response:
    spot = _spot(bot, press.user, *press.parts)
    spot.save(spot.original)
    return _back_to_the_chooser(spot, "Put back")


def _back_to_the_chooser(spot: Spot, done: str) -> Response:
    news = f":white_check_mark: *{done}:* {escape(_name_of(spot))}. {_APPLIES}"
    return Response(view=_chooser(spot.game, spot.scene_id, news))
