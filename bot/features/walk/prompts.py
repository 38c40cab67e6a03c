"""What a walk's message says and offers, in Slack or in a terminal."""

from typing import NamedTuple

from bot.core import wording
from bot.core.game import Bot, Game
from bot.core.questions import OpenQuestion, first_open, is_sober
from bot.core.results import Result, result_of, results_of
from bot.features.walk import course
from bot.features.walk.course import Stayed
from classifier.games.questionnaire import Scene
from classifier.reading.intents import Intent
from storage.messages import Message
from storage.submissions import Walk

_QUESTIONS = (
    *(Intent.HELP, Intent.EXPLAIN, Intent.LENGTH),
    *(Intent.PRIVACY, Intent.MY_TYPE, Intent.TEAM, Intent.MY_PLACE),
)


class Asked(NamedTuple):
    """Some answers, and the next question about them."""

    results: list[Result]
    question: OpenQuestion | None = None


def asked_in(bot: Bot, message: Message) -> Asked:
    """In a message of nothing but questions."""
    if not message.submission_id:
        return _asked_of(bot, result_of(bot, message.answer_id))
    results = results_of(bot, message.submission_id)
    questions = bot.store.questions.of_submission(message.submission_id)
    return Asked(results, first_open(questions, results))


def _asked_of(bot: Bot, result: Result | None) -> Asked:
    if result is None:
        return Asked([])
    questions = bot.store.questions.where(answer_id=result.answer_id, on_result=False)
    return Asked([result], first_open(questions, [result]))


def asked_above(bot: Bot, submission_id: int | None, scene: str | None) -> Asked:
    """About the scene before the one that is being told."""
    if scene is None or is_sober(bot, submission_id or 0):
        return Asked([])
    return _asked_of(bot, course.answer_to(bot, submission_id, scene))


def tapped_instead(bot: Bot, submission_id: int | None, scene: str) -> Asked:
    """Nothing, unless the scene is being answered without words."""
    result = course.answer_to(bot, submission_id, scene)
    return _asked_of(bot, result if result and not result.text else None)


def _added_to(game: Game, walk: Walk, stayed: Stayed) -> Scene | None:
    own = [p for p in course.pieces_of(game, walk) if p.text and p.added_by == stayed.source]
    return game.questionnaire.scenes.get(own[0].scene or "") if own else None


def could_add_to(game: Game, walk: Walk, stayed: Stayed) -> list[Scene]:
    """The scenes whose answers a held line may be more of."""
    ids = [stayed.about, walk.scene if course.has_words(game, walk) else None]
    return [scene for scene in game.questionnaire.scenes.values() if scene.id in ids]


def shows_the_first_question(bot: Bot, walk: Walk, stayed: Stayed) -> bool:
    """A tap there keeps the line, so it is not offered where that would replace their words."""
    return stayed.intent not in _QUESTIONS and not course.has_words(bot, walk)


def keeping(bot: Bot, walk: Walk) -> str:
    """The label of the choice that makes a held line the answer."""
    return "Replace my answer with it" if course.has_words(bot, walk) else "That was my answer"


def reply_to(game: Game, walk: Walk, stayed: Stayed) -> str:
    """In plain text. It is empty where Slack and a terminal each have their own words."""
    scenes = game.scenes_in_play(also=walk.scene)
    here, left = wording.the(scenes[walk.scene]), len(scenes) - list(scenes).index(walk.scene) - 1
    to_go = (
        f"After this one, {wording.counted(left, 'scene')} to go." if left else "This is the last."
    )
    if added := _added_to(game, walk, stayed):
        return f"I've added that to {wording.the(added)}."
    if stayed.intent == Intent.START_AGAIN:
        return "Start again from the first scene? That erases your answers so far."
    if walk.paused:
        return f"Your walk is paused at {here}. Shall we carry on?"
    if stayed.about and stayed.about in scenes:
        return f"Was that about {wording.the(scenes[stayed.about])}, or {here}?"
    replies = {
        Intent.ASIDE: f"No rush. We're still at {here}.",
        Intent.GREETING: f"Hello! I've kept your place, at {here}.",
        Intent.THANKS: f"You're welcome! We're still at {here}.",
        Intent.HELP: f"I'm a bot, and this is {game.questionnaire.title}. I tell you a scene, "
        f"you say what you imagine, and at the end I read it. {game.questionnaire.disclaimer}",
        Intent.EXPLAIN: "Say whatever comes to mind first, real or made up. A few words will do, "
        "and there are no wrong answers. What it means comes at the end.",
        Intent.LENGTH: to_go,
        Intent.MY_TYPE: f"Your result comes at the end. {to_go}",
        Intent.SKIP: f"You have answered {here} already. Shall I keep that answer?",
        Intent.PRIVACY: "",
        Intent.TEAM: "",
        Intent.MY_PLACE: "",
        Intent.TAP_INSTEAD: "",
    }
    unsure = f"I couldn't tell whether that was about {here}, so I've stayed here."
    return replies.get(stayed.intent, unsure).strip()
