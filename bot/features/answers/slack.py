"""The slash command, the test as a form, a submission's reply, and moving its answers."""

import re
from difflib import get_close_matches

from bot.core import outcomes, wording
from bot.core.consent import Viewer
from bot.core.game import Bot, Game
from bot.core.listening import walk_of
from bot.core.notices import Reply, WhichGame
from bot.core.outcomes import Outcome
from bot.core.permissions import Refusal, owned_by
from bot.features.answers import guides, home  # noqa: F401  (`home` registers its views.)
from bot.features.answers.additions import MoveAnswers, Place, ReadNextSet, WhichScene
from bot.features.answers.events import ReadMessage
from bot.features.answers.submitting import ChooseGame, SubmitForm
from bot.slack import blocks, views
from bot.slack.handlers import (
    IN_OUR_DM,
    FieldError,
    Press,
    Response,
    ResultButton,
    SubmittedForm,
    Typed,
    draws,
    game_called,
    on_button,
    on_form,
    on_subcommand,
    readable_outcome,
    under_a_result,
)
from bot.slack.markup import Json, clip, escape, without_surrogates
from bot.slack.names import COMMAND, PLACE, READ_NEXT_SET
from storage.messages import Message
from storage.submissions import Problem

_TEST_FORM = "bear_form"
_MOVE, _MOVE_FORM = "bear_move", "bear_move_form"
_CHOOSE_GAME = "bear_choose_game"
_DROP = "(drop)"
_LONGEST_SLIP = 50
# An id such as forest.light.dark, a flag, or an order of three words at most.
_COMMAND_LIKE = re.compile(
    r"(\S+ )?[a-z_]+(\.[a-z_]+){2,}( \S+)?|(\S+ )?--?[a-z]\S*( \S+)?"
    r"|(add|change|config|delete|edit|export|forget|list|remove|reset|set|show|stats|undo|votes)"
    r"( [^\s:]+){0,2}"
)


@on_subcommand("*")
def _read_what_was_typed(bot: Bot, typed: Typed) -> Response:
    words, user = typed.words, typed.user
    if len(words) <= _LONGEST_SLIP:
        # Nobody is led to "forget yes" by a slip of the finger.
        names = [name for name in on_subcommand if name.isalpha()]
        near = get_close_matches(words, names, n=1, cutoff=0.75)
        if near and not typed.game.splitter.split_at_once(words).answers:
            return Response(reply={"text": f"Did you mean `{COMMAND} {near[0]}`?"})
        if _COMMAND_LIKE.fullmatch(words) or _names_an_unknown_game(typed):
            unknown = (
                f"I don't know that command. `{COMMAND} help` lists mine, and the games. "
                "If it was an answer, put its scene and a colon before it."
            )
            return Response(reply={"text": unknown})
    source = f"command:{typed.payload['trigger_id']}"
    message = without_surrogates({"text": typed.payload["text"]})
    command = ReadMessage(user, source, message, typed.bot_user, user)
    return Response(command, reply={"text": IN_OUR_DM})


def _names_an_unknown_game(typed: Typed) -> bool:
    """As "walk cueb" does. "Play dead" is an answer."""
    first, *rest = typed.words.replace(" the ", " ").split()
    if first not in on_subcommand or len(rest) != 1:
        return False
    split = typed.game.splitter.split_at_once(typed.words)
    return not split.answers or split.ambiguous


@on_subcommand("")
def _open_the_test(bot: Bot, typed: Typed) -> Response:
    game = typed.game
    questionnaire = game.questionnaire
    intro = f"{questionnaire.intro} I'll reply in our direct messages.".strip()
    warning = views.before_they_begin(questionnaire.about, bool(game.readers))
    body = [warning, blocks.plain_section(intro)]
    if not (scenes := game.scenes_in_play()):
        raise Refusal(escape(wording.switched_off(game)))
    for scene in scenes.values():
        body.append(blocks.field(scene.id, f"{scene.title}: {scene.prompt}", blocks.text_box()))
        for facet in scene.facets.values():
            if facet.choice:
                options = [
                    blocks.option(c.meaning or c.id, c.id) for c in facet.categories.values()
                ]
                menu = blocks.menu(options, "Choose one")
                body.append(blocks.field(f"{scene.id}.{facet.id}", facet.choice, menu))
    return Response(
        view=blocks.form(questionnaire.title, body, _TEST_FORM, "Read my answers", game.name)
    )


@on_form(_TEST_FORM)
def _submit_the_test(bot: Bot, form: SubmittedForm) -> Response:
    game = game_called(bot, form.subject[0])
    answers: dict[str, str] = {}
    picks: dict[str, dict[str, str]] = {}
    for field, value in form.changes().items():
        scene, _, facet = field.partition(".")
        answers[scene] = form[scene]
        if facet:
            picks.setdefault(scene, {})[facet] = value
    if not answers:
        raise FieldError(form.fields[0], "Describe at least one scene.")
    return Response(SubmitForm(form.user, form.source, answers, picks, game.name))


@draws(Reply)
def _reply(game: Game, notice: Reply, message: Message) -> Json | None:
    if (outcome := outcomes.in_message(game, message)) is None:
        return None
    if outcome.submission.problem == Problem.WHICH_GAME:
        return None
    is_veiled = outcome.has_more and outcome.awaits_its_writer
    if outcome.readable or (is_veiled and not outcome.submission.problem):
        return views.result_message(game, outcome)
    if outcome.care or (outcome.has_more and not is_veiled):
        # What there is to say is said in private.
        return None
    if outcome.submission.problem == Problem.HELP:
        return guides.help_message(game)
    return _no_answers(game, outcome)


def _no_answers(bot: Bot, outcome: Outcome) -> Json:
    submission = outcome.submission
    problem = outcome.why_there_are_no_answers
    body = [blocks.plain_section(problem), *views.left_out(bot, outcome)]
    body += views.kept_private(outcome)
    is_foreign = submission.problem == Problem.OTHER_LANGUAGE
    if is_foreign or any(piece.other_language for piece in outcome.pieces):
        body.append(views.not_kept(bot))
    if is_foreign:
        walk = walk_of(bot, submission.owner or "") if submission.private else None
        start = views.start_button(bot.game_of(walk), "Carry on" if walk else "Start")
        body.append(blocks.section("You can answer by tapping, with no typing at all.", start))
    hint = (
        f"`{COMMAND} walk` asks you one scene at a time, and `{COMMAND} help` explains the rest. "
        "To have someone's message read, forward it to me."
    )
    return blocks.message("There is no reading for that message.", [*body, blocks.small(hint)])


@draws(WhichGame)
def _which_game(bot: Bot, notice: WhichGame, message: Message) -> Json | None:
    outcome = outcomes.in_message(bot, message)
    if not (outcome and outcome.submission.problem == Problem.WHICH_GAME and outcome.left_out):
        return None
    submission = outcome.submission
    where = "" if submission.private else f" in <#{submission.channel}>"
    text = f"I can't tell which game your message{where} answers. Which is it?"
    buttons = [
        blocks.button(
            x.questionnaire.title, f"{_CHOOSE_GAME}:{x.name}", f"{submission.id} {x.name}"
        )
        for x in bot.on_offer
    ]
    quote = blocks.quotation(outcome.left_out[0].text, views.ANSWER_SHOWN)
    return blocks.message(text, [blocks.section(text), quote, blocks.actions(*buttons)])


@on_button(_CHOOSE_GAME)
def _choose_game(bot: Bot, press: Press) -> Response:
    submission, game = owned_by(bot, press.user, press.id), game_called(bot, press.parts[1])
    return Response(ChooseGame(press.user, submission.id, game.name))


@draws(WhichScene)
def _which_scene(game: Game, asking: WhichScene, message: Message) -> Json | None:
    id, scenes = message.submission_id or 0, game.questionnaire.scenes
    submission, pieces = game.store.submissions.get(id), game.store.submissions.pieces(id)
    piece = next((p for p in pieces if p.added_by == asking.source and p.text), None)
    if submission is None or piece is None:
        return None
    if piece.scene and piece.scene in scenes:
        return blocks.line(f"Thanks. I've added it to {escape(wording.the(scenes[piece.scene]))}.")
    buttons = [
        blocks.button(scene.title, f"{PLACE}:{scene.id}", f"{id} {scene.id} {piece.key}")
        for scene in scenes.values()
        if scene.id in asking.scenes
    ]
    buttons += filter(None, [views.scene_menu(game, submission, piece)])
    text = "Which scene was that about?"
    return blocks.message(text, [blocks.section(text), blocks.actions(*buttons)])


@on_button(PLACE)
def _place(bot: Bot, press: Press) -> Response:
    _, scene, key, name = [*press.parts, "", ""][:4]
    id = owned_by(bot, press.user, press.id).id
    return Response(Place(press.user, id, scene, key or None, name))


@on_button(READ_NEXT_SET)
def _read_next_set(bot: Bot, press: Press) -> Response:
    return Response(ReadNextSet(press.user, owned_by(bot, press.user, press.id).id))


@under_a_result(ResultButton(50, "Move or drop", _MOVE))
def _can_move(bot: Bot, outcome: Outcome) -> bool:
    return outcome.viewer != Viewer.INSIDER if outcome.submission.owner else bool(bot.readers)


@on_button(_MOVE)
def _open_move_form(bot: Bot, press: Press) -> Response:
    outcome = readable_outcome(bot, press.user, owned_by(bot, press.user, press.id).id)
    scenes = outcome.game.scenes_in_play().values()
    options = [blocks.option(scene.title, scene.id) for scene in scenes]
    options.append(blocks.option("Drop this answer", _DROP))
    body = [
        blocks.field(
            str(result.answer_id),
            clip(result.text, views.ANSWER_SHOWN) or result.scene.title,
            blocks.menu(options, "Choose its scene", chosen=result.scene.id),
        )
        for result in outcome.readable
    ]
    hint = "Answers in the same scene are joined. One that moves loses its corrections."
    body.append(blocks.context(blocks.plain(hint)))
    return Response(view=blocks.form("Move or drop", body, _MOVE_FORM, "Save", press.value))


@on_form(_MOVE_FORM)
def _move(bot: Bot, form: SubmittedForm) -> Response:
    submission = owned_by(bot, form.user, form.id)
    game = bot.game_of(submission)
    outcome = outcomes.shown_in(game, form.user, submission.id)
    ids = {str(result.answer_id) for result in outcome.readable} if outcome else set()
    moves: dict[int, str | None] = {}
    for field, scene in form.changes().items():
        if field not in ids or scene not in (_DROP, *game.questionnaire.scenes):
            raise FieldError(field)
        moves[int(field)] = None if scene == _DROP else scene
    return Response(MoveAnswers(form.user, submission.id, moves) if moves else None)
