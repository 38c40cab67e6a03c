"""The guided walk's messages and buttons, and the one-tap questions."""

from bot.core import care_wording, wording
from bot.core.game import Bot, Game
from bot.core.listening import walk_of
from bot.core.notices import Ask
from bot.core.permissions import on_offer, owned_by
from bot.core.results import submission_of
from bot.features.walk import course, prompts
from bot.features.walk.commands import AddLine, Choose, Place, Steer, Tap, WalkMove, is_at
from bot.features.walk.course import CarriedOn, SceneTold, Stayed, WalkPaused
from bot.features.walk.prompts import Asked
from bot.slack import blocks, views
from bot.slack.handlers import (
    IN_OUR_DM,
    Press,
    Response,
    Typed,
    draws,
    game_called,
    number,
    on_button,
    on_subcommand,
)
from bot.slack.markup import Json, escape
from bot.slack.names import CARRY_ON, COMMAND, TAP, WALK
from classifier.games.questionnaire import UNSTATED, Facet
from classifier.reading.intents import Intent
from storage.messages import Message
from storage.submissions import Walk

_STEER, _CHOOSE, _ADD = "bear_steer", "bear_choose", "bear_add_line"
# A button's block takes 25.
_MOST_OPTIONS = 20


@on_subcommand("walk", "start", "play")
def _walk_typed(bot: Bot, typed: Typed) -> Response:
    return Response(
        Steer(typed.user, WalkMove.START, game=typed.game.name), reply={"text": IN_OUR_DM}
    )


@on_button(WALK)
def _start(bot: Bot, press: Press) -> Response:
    game = game_called(bot, press.value)
    return Response(Steer(press.user, WalkMove.START, game=game.name), whisper=IN_OUR_DM)


@on_button(CARRY_ON)
def _carry_on(bot: Bot, press: Press) -> Response:
    return Response(Steer(press.user, WalkMove.CARRY_ON))


def _steer_button(label: str, move: WalkMove, walk: Walk, **style: str) -> Json:
    value = f"{move} {walk.submission_id} {walk.step}"
    return blocks.button(label, f"{_STEER}:{move}", value, **style)


@on_button(_STEER)
def _steer(bot: Bot, press: Press) -> Response:
    move, id, step = press.parts
    place = (owned_by(bot, press.user, number(id)).id, number(step))
    steer = Steer(press.user, WalkMove(move), place)
    return _if_out_of_date(bot, press.user, place) or Response(steer, redraws=True)


def _line_button(text: str, button: str, walk: Walk, source: str, choice: str = "") -> Json:
    value = f"{walk.submission_id} {walk.step} {source} {choice}"
    return blocks.button(text, f"{button}:{choice}", value.strip())


@on_button(_CHOOSE, _ADD)
def _choose(bot: Bot, press: Press) -> Response:
    _, step, source, choice = [*press.parts, ""][:4]
    place = (owned_by(bot, press.user, press.id).id, number(step))
    command = (AddLine if press.button == _ADD else Choose)(press.user, place, source, choice)
    return _if_out_of_date(bot, press.user, place) or Response(command, redraws=True)


def _if_out_of_date(bot: Bot, user: str, place: Place) -> Response | None:
    """An earlier scene keeps its buttons until one of them is pressed."""
    if is_at(walk_of(bot, user), place) or bot.is_stopped_for(user):
        return None
    walk = bot.store.walks.one(submission_id=place[0])
    game = on_offer(bot.game_of(walk))
    text = "That walk has ended. To change an answer, edit your message or reply to your result."
    if walk and (scene := game.questionnaire.scenes.get(walk.scene)):
        carry_on = f"Type {views.command_for(game, 'walk')} to carry on."
        where = carry_on if walk.paused else "It is further down."
        text = f"That button was for an earlier step. You are now at {wording.the(scene)}. {where}"
    return Response(view=blocks.notice(text), redraws=True)


@on_button(TAP)
def _tap(bot: Bot, press: Press) -> Response:
    question = bot.store.questions.get(press.id)
    submission = submission_of(bot, question.answer_id) if question else None
    if submission is None:
        gone = "That question was about an answer that has since changed or gone."
        return Response(view=blocks.notice(gone), redraws=True)
    owned_by(bot, press.user, submission.id)
    return Response(Tap(press.user, press.id, press.parts[1]), redraws=True)


@draws(SceneTold)
def _scene(game: Game, told: SceneTold, message: Message) -> Json | None:
    questionnaire, scenes = game.questionnaire, list(game.scenes_in_play(also=told.scene))
    submission = game.store.submissions.get(message.submission_id)
    if submission is None or told.scene not in scenes:
        return None
    scene, place = questionnaire.scenes[told.scene], scenes.index(told.scene) + 1
    # Once the walk has moved on, the message is only story.
    walk = game.store.walks.one(submission_id=submission.id, step=told.step)
    body = _questions(prompts.asked_above(game, submission.id, told.asks_about), with_scene=True)
    body += [blocks.divider()] if body else []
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
        body += [*(_taps_instead(game, walk) or _hint(game, walk)), _steering(game, walk)]
    else:
        body += _noted(prompts.tapped_instead(game, submission.id, scene.id))
    return blocks.message(escape(f"{count}. {scene.telling}"), body)


def _hint(bot: Bot, walk: Walk) -> list[Json]:
    if course.has_an_answer(bot, walk):
        return [blocks.small("You have answered this one. Type a new answer, or keep it.")]
    return [blocks.small("Type what you see, in a line or two.")] if walk.step == 1 else []


def _steering(game: Game, walk: Walk) -> Json:
    moves = {"Skip": WalkMove.SKIP}
    if course.has_an_answer(game, walk):
        moves = {"Keep my answer": WalkMove.SKIP, "Clear it and skip": WalkMove.CLEAR_AND_SKIP}
    moves["Tap instead"] = WalkMove.TAP_INSTEAD
    if walk.scene != next(iter(game.scenes_in_play(also=walk.scene))):
        moves["Back"] = WalkMove.BACK
    moves["Stop"] = WalkMove.STOP
    return blocks.actions(*(_steer_button(label, move, walk) for label, move in moves.items()))


def _taps_instead(game: Game, walk: Walk) -> list[Json]:
    """Nothing, unless they are answering with buttons. An earlier answer stays until a tap."""
    asked = prompts.tapped_instead(game, walk.submission_id, walk.scene)
    if asked.question:
        return _questions(asked)
    return _first_question(game, walk, "", wording.CANT_SAY, UNSTATED) if walk.tapping else []


def _first_question(game: Game, walk: Walk, source: str, last: str, label: str = "") -> list[Json]:
    """`last` is the text of the button that follows the options, and `label` is what it gives."""
    facet = next(iter(game.questionnaire.scenes[walk.scene].facets.values()))
    options = {c.id: views.option(c) for c in list(facet.categories.values())[:_MOST_OPTIONS]}
    options[label] = last
    buttons = [_line_button(text, _CHOOSE, walk, source, id) for id, text in options.items()]
    return [blocks.section(f"*{escape(facet.asking)}*"), blocks.actions(*buttons)]


@draws(Stayed)
def _stayed(game: Game, stayed: Stayed, message: Message) -> Json | None:
    id = message.submission_id
    walk = game.store.walks.one(submission_id=id, step=stayed.step, scene=stayed.scene)
    if walk is None or walk.scene not in game.questionnaire.scenes:
        # The walk has moved on, and there is nothing left to ask.
        noted = _noted(prompts.tapped_instead(game, id, stayed.scene))
        return blocks.message("Noted.", noted or [blocks.small("Noted.")]) if message.ts else None
    text = _reply(game, walk, stayed)
    body = [*blocks.sections(text), *_choices(game, walk, stayed)]
    return blocks.message(text or escape(game.questionnaire.scenes[walk.scene].telling), body)


def _reply(game: Game, walk: Walk, stayed: Stayed) -> str:
    if not stayed.source and stayed.intent == Intent.ANSWER:
        only_english = f"{wording.ONLY_ENGLISH} You can tap your answers instead."
        return f"{only_english} {wording.NOT_KEPT} {care_wording.help_line(game)}"
    in_slack = {
        Intent.PRIVACY: views.who_sees(course.submission_of(game, walk).reviewable),
        Intent.TEAM: views.how_to_host(game),
        Intent.MY_PLACE: views.HOW_TO_JOIN,
        Intent.HELP: f"`{COMMAND} help` says more.",
    }
    reply = escape(prompts.reply_to(game, walk, stayed))
    return f"{reply} {in_slack.get(stayed.intent, '')}".strip()


def _choices(game: Game, walk: Walk, stayed: Stayed) -> list[Json]:
    source, scene = stayed.source, game.questionnaire.scenes[walk.scene]
    keep, add = [], []
    if course.held_line(game, walk, source):
        keep = [_line_button(prompts.keeping(game, walk), _CHOOSE, walk, source)]
        add = [
            _line_button(f"Add it to {wording.the(x)}", _ADD, walk, source, x.id)
            for x in prompts.could_add_to(game, walk, stayed)
        ]
    if stayed.intent == Intent.START_AGAIN:
        erase = _steer_button(
            "Erase and start again", WalkMove.ERASE_AND_START, walk, style="danger"
        )
        return _row(erase, _steer_button("Carry on", WalkMove.START, walk), *keep)
    if walk.paused:
        return [*_row(*keep, *add), *_row(*_while_paused(walk))]
    if taps := _taps_instead(game, walk):
        return [*taps, *_row(*keep, *add), _steering(game, walk)]
    if keep and prompts.shows_the_first_question(game, walk, stayed):
        here = escape(wording.the(scene))
        hint = f"If it was your answer for {here}, tap to go on. If not, type one."
        question = _first_question(game, walk, source, prompts.keeping(game, walk))
        return [*_row(*add), blocks.small(hint), *question, _steering(game, walk)]
    again = blocks.section(f"*{escape(scene.title)}*\n{escape(scene.telling)}")
    return [again, _steering(game, walk), *_row(*keep, *add)]


def _row(*buttons: Json) -> list[Json]:
    return [blocks.actions(*buttons)] if buttons else []


def _while_paused(walk: Walk) -> list[Json]:
    return [
        _steer_button("Carry on", WalkMove.START, walk),
        _steer_button("Read what I have so far", WalkMove.FINISH, walk),
        _steer_button("Start again", WalkMove.START_AGAIN, walk),
    ]


@draws(WalkPaused)
def _paused(game: Game, paused: WalkPaused, message: Message) -> Json:
    walk = game.store.walks.one(submission_id=message.submission_id, step=paused.step)
    if walk is None:
        return blocks.line("You stopped here for a while.")
    if not walk.in_hand:
        kept = f"I've kept your place in {escape(game.questionnaire.title)}."
        return blocks.line(kept, views.start_button(game, "Go back to it"))
    return blocks.line("Stopped. I'll keep your place.", *_while_paused(walk))


@draws(CarriedOn)
def _carried_on(game: Game, notice: CarriedOn, message: Message) -> Json:
    return blocks.line(care_wording.CARRIED_ON, views.start_button(game))


@draws(Ask)
def _ask(bot: Bot, notice: Ask, message: Message) -> Json | None:
    asked = prompts.asked_in(bot, message)
    body = _questions(asked, with_scene=True)
    text = escape(asked.question.facet.asking) if asked.question else "Noted."
    return blocks.message(text, body) if body else None


def _questions(asked: Asked, with_scene: bool = False) -> list[Json]:
    """The taps so far, and the next question."""
    if asked.question is None:
        return _noted(asked)
    show = views.question_with_its_scene if with_scene else views.question
    return [*_noted(asked), *show(asked.question)]


def _noted(asked: Asked) -> list[Json]:
    tapped = [_tapped(r.scene.facets[f], x) for r in asked.results for f, x in r.taps.items()]
    return [blocks.small(f"Noted: {'  ·  '.join(tapped)}")] if tapped else []


def _tapped(facet: Facet, label: str) -> str:
    return "can't say" if label == UNSTATED else escape(views.option(facet.categories[label]))
