"""The guided walk's messages and buttons, and the one-tap questions."""

from bot.core import care_wording, wording
from bot.core.game import Game
from bot.core.notices import Ask
from bot.core.permissions import Refusal, owned_by
from bot.core.results import result_of, submission_of
from bot.core.small_talk import WalkMove
from bot.features.walk.actions import CarriedOn, SceneTold, Steer, Tap, WalkPaused, asked_in
from bot.slack import blocks, views
from bot.slack.handlers import (
    IN_OUR_DM,
    Press,
    Response,
    Typed,
    draws,
    number,
    on_button,
    on_subcommand,
)
from bot.slack.markup import Json, escape
from bot.slack.names import CARRY_ON, TAP, WALK
from classifier.games.questionnaire import UNSTATED, Facet
from storage.messages import Message
from storage.submissions import Walk

_STEER = "bear_steer"
_ANSWER_SHOWN = 120


@on_subcommand("walk", "start", "play")
def _walk_typed(game: Game, typed: Typed) -> Response:
    return Response(Steer(typed.user, WalkMove.START), reply={"text": IN_OUR_DM})


@on_button(WALK)
def _start(game: Game, press: Press) -> Response:
    return Response(Steer(press.user, WalkMove.START), whisper=IN_OUR_DM)


@on_button(CARRY_ON)
def _carry_on(game: Game, press: Press) -> Response:
    return Response(Steer(press.user, WalkMove.CARRY_ON))


def _steer_button(label: str, move: WalkMove, walk: Walk) -> Json:
    return blocks.button(label, f"{_STEER}:{move}", f"{move} {walk.submission_id} {walk.step}")


@on_button(_STEER)
def _steer(game: Game, press: Press) -> Response:
    move, id, step = press.parts
    submission = owned_by(game, press.user, number(id))
    return Response(Steer(press.user, WalkMove(move), (submission.id, number(step))))


@on_button(TAP)
def _tap(game: Game, press: Press) -> Response:
    question = game.store.questions.get(press.id)
    submission = submission_of(game, question.answer_id) if question else None
    if submission is None:
        raise Refusal("That question was about an answer that has since changed or gone.")
    owned_by(game, press.user, submission.id)
    return Response(Tap(press.user, press.id, press.parts[1]))


@draws(SceneTold)
def _scene(game: Game, told: SceneTold, message: Message) -> Json | None:
    questionnaire, scenes = game.questionnaire, list(game.questionnaire.scenes)
    submission = game.store.submissions.get(message.submission_id)
    if submission is None or told.scene not in scenes:
        return None
    scene, place = questionnaire.scenes[told.scene], scenes.index(told.scene) + 1
    # Once the walk has moved on, the message is only story.
    walk = game.store.walks.one(submission_id=submission.id, step=told.step)
    body = []
    if told.first:
        body.append(views.before_they_begin(questionnaire.about, submission.reviewable))
    if told.first and questionnaire.intro:
        body.append(blocks.plain_section(questionnaire.intro))
    pieces = game.store.submissions.pieces(submission.id) if walk and place > 1 else []
    if any(piece.withheld and piece.scene == scenes[place - 2] for piece in pieces):
        body.append(blocks.section(care_wording.GO_ON_GENTLY))
    emoji = f":{scene.emoji}: " if scene.emoji else ""
    trail, count = "●" * place + "○" * (len(scenes) - place), f"{place} of {len(scenes)}"
    title = f"{emoji}*{escape(scene.title)}*   {trail}   {count}"
    body.append(blocks.section(f"{title}\n{escape(scene.telling)}"))
    if walk:
        body += _prompt(game, walk, is_first=place == 1)
    return blocks.message(escape(f"{count}. {scene.telling}"), body)


def _prompt(game: Game, walk: Walk, is_first: bool) -> list[Json]:
    answer = game.store.answers.one(submission_id=walk.submission_id, scene=walk.scene)
    earlier = result_of(game, answer.id) if answer else None
    has_answer = earlier is not None and bool(earlier.text or earlier.says_something)
    buttons = blocks.actions(
        _steer_button("Keep my answer" if has_answer else "Skip", WalkMove.SKIP, walk),
        _steer_button("Tap instead", WalkMove.TAP_INSTEAD, walk),
        *([] if is_first else [_steer_button("Back", WalkMove.BACK, walk)]),
        _steer_button("Stop", WalkMove.STOP, walk),
    )
    if earlier and earlier.text:
        hint = blocks.small("Type a new answer, or keep this one:")
        return [hint, blocks.quotation(earlier.text, _ANSWER_SHOWN), buttons]
    if is_first:
        return [blocks.small("Type what you see, in a line or two."), buttons]
    return [buttons]


@draws(WalkPaused)
def _paused(game: Game, paused: WalkPaused, message: Message) -> Json:
    walk = game.store.walks.one(submission_id=message.submission_id, step=paused.step)
    if walk is None:
        return blocks.line("You stopped here for a while.")
    return blocks.line(
        "Stopped. I'll keep your place.",
        _steer_button("Carry on", WalkMove.START, walk),
        _steer_button("Read what I have so far", WalkMove.FINISH, walk),
        _steer_button("Start again", WalkMove.START_AGAIN, walk),
    )


@draws(CarriedOn)
def _carried_on(game: Game, notice: CarriedOn, message: Message) -> Json:
    return blocks.line(care_wording.CARRIED_ON, views.start_button())


@draws(Ask)
def _questions(game: Game, notice: Ask, message: Message) -> Json | None:
    results, question = asked_in(game, message)
    tapped = [_tapped(r.scene.facets[f], label) for r in results for f, label in r.taps.items()]
    body = [blocks.small(f"Noted: {'  ·  '.join(tapped)}")] if tapped else []
    if question is None:
        return blocks.message("Noted.", body) if tapped else None
    if not tapped and any(result.other_language for result in results):
        body.append(blocks.section(f"{wording.ONLY_ENGLISH} You can tap your answers instead."))
        body.append(views.not_kept(game))
    # One about a whole submission does not follow straight on from its answer.
    body += (
        views.question_on_a_result(question) if message.submission_id else views.question(question)
    )
    return blocks.message(escape(question.facet.asking), body)


def _tapped(facet: Facet, label: str) -> str:
    if label == UNSTATED:
        return "can't say"
    return f":{facet.categories[label].emoji}: {escape(facet.categories[label].button)}"
