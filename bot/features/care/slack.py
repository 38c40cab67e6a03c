"""The private messages to someone who has written something serious, or something that may be."""

from bot.core import care_wording as words
from bot.core import outcomes
from bot.core.care import GentleQuestion, StillAsking, StillHere, Support, is_an_open_question
from bot.core.game import Bot, Game
from bot.core.outcomes import Outcome
from bot.core.permissions import existing, owned_by
from bot.core.wording import listed, the
from bot.features.care.actions import AnswerAgain, Heard, SayIfReal
from bot.slack import blocks
from bot.slack.handlers import FieldError, Press, Response, SubmittedForm, draws, on_button, on_form
from bot.slack.markup import Json, escape
from bot.slack.names import CARRY_ON, COMMAND
from storage.messages import Message
from storage.submissions import Care

_JUST_THE_STORY, _ITS_REAL = "bear_just_the_story", "bear_its_real"
_ANSWER_AGAIN, _ANSWER_AGAIN_FORM, _ANSWER = "bear_answer_again", "bear_answer_again_form", "answer"
_CARRY_ON = blocks.button("Carry on", CARRY_ON)


def _with_help(bot: Bot, text: str, *more: Json) -> Json:
    return blocks.message(text, [blocks.section(text), *more, blocks.small(words.help_line(bot))])


def _with_scenes(bot: Bot, message: Message) -> Outcome | None:
    """A line that came by itself may be about no scene, whichever one it was guessed to be in."""
    outcome = outcomes.in_message(bot, message)
    pieces = outcome.pieces if outcome else []
    return outcome if len(pieces) > 1 or any(piece.added_by for piece in pieces) else None


@draws(Support)
def _support(game: Game, notice: Support, message: Message) -> Json:
    if not notice.own_words:
        return _with_help(game, words.SOMEONE_ELSES)
    public, again = _still_in_the_channel(notice.written_in), _answer_again_buttons(game, message)
    if not notice.grave:
        hint = [blocks.small("If I misunderstood, I'm sorry."), blocks.actions(*again)]
        return _with_help(game, words.CONDOLENCE, *public, *(hint if again else []))
    text = words.support(game)
    body = [blocks.section(text), blocks.section(words.NOT_PASSED_ON), *public]
    body += [blocks.small(words.NO_HURRY), blocks.actions(_CARRY_ON, *again)]
    return blocks.message(f"{text} {words.NOT_PASSED_ON}", body)


def _still_in_the_channel(channel: str) -> list[Json]:
    text = f"Your own message can still be seen in <#{channel}>. You can delete it if you wish."
    return [blocks.section(text)] if channel else []


def _answer_again_buttons(game: Game, message: Message) -> list[Json]:
    outcome = _with_scenes(game, message)
    return [
        blocks.button(
            f"Answer {the(result.scene)} again",
            f"{_ANSWER_AGAIN}:{result.scene.id}",
            f"{message.submission_id} {result.scene.id}",
        )
        for result in (outcome.results if outcome else [])
        if result.withheld not in (Care.NONE, Care.ASKED)
        if result.scene.id in game.scenes_in_play()
    ]


@on_button(_ANSWER_AGAIN)
def _open_form(bot: Bot, press: Press) -> Response:
    game = bot.game_of(owned_by(bot, press.user, press.id))
    scene = existing(game.scenes_in_play().get(press.parts[1]))
    body = [blocks.field(_ANSWER, scene.telling, blocks.text_box(), optional=False)]
    return Response(view=blocks.form(scene.title, body, _ANSWER_AGAIN_FORM, "Send", press.value))


@on_form(_ANSWER_AGAIN_FORM)
def _answer_again(bot: Bot, form: SubmittedForm) -> Response:
    id, scene = owned_by(bot, form.user, form.id).id, form.subject[1]
    if not form[_ANSWER]:
        raise FieldError(_ANSWER, "Write a few words.")
    return Response(AnswerAgain(form.user, form.source, id, scene, form[_ANSWER]))


@draws(GentleQuestion)
def _question(game: Game, notice: GentleQuestion, message: Message) -> Json:
    if notice.real is not None:
        return _with_help(game, words.THANKS if notice.real else words.JUST_THE_STORY)
    outcome = _with_scenes(game, message)
    held = {piece.scene for piece in outcome.pieces if piece.key in notice.keys} if outcome else ()
    scenes = game.questionnaire.scenes.values()
    text = words.question(listed([escape(the(x)) for x in scenes if x.id in held]))
    return _with_help(game, text, _choice(message.id), blocks.small(words.QUESTION_IS_PRIVATE))


@draws(StillAsking)
def _still_asking(bot: Bot, notice: StillAsking, message: Message) -> Json:
    if not is_an_open_question(bot.store.messages.get(notice.question_id)):
        return _with_help(bot, words.THANKS)
    return _with_help(bot, words.STILL_ASKING, _choice(notice.question_id))


def _choice(question_id: int) -> Json:
    """Neither is styled as the expected one."""
    return blocks.actions(
        blocks.button("Just the story", _JUST_THE_STORY, question_id),
        blocks.button("It's real", _ITS_REAL, question_id),
    )


@on_button(_JUST_THE_STORY)
def _just_the_story(bot: Bot, press: Press) -> Response:
    return Response(SayIfReal(press.user, press.id, real=False))


@on_button(_ITS_REAL)
def _its_real(bot: Bot, press: Press) -> Response:
    return Response(SayIfReal(press.user, press.id, real=True))


@draws(StillHere)
def _still_here(bot: Bot, notice: StillHere, message: Message) -> Json:
    text = words.still_here(bot)
    small_print = (
        f"{words.STILL_STOPPED} If you are all right and would like to, press *Carry on*. "
        f"`{COMMAND} forget` erases all that I hold of yours."
    )
    body = [blocks.section(text), blocks.small(small_print), blocks.actions(_CARRY_ON)]
    return blocks.message(text, body)


@draws(Heard)
def _heard(bot: Bot, notice: Heard, message: Message) -> Json:
    return _with_help(bot, words.HEARD, blocks.small(words.IF_IT_WAS_AN_ANSWER))
