"""Who may do what. An id that comes back from a button or a form is checked before it is used."""

from typing import TypeVar

from bot.core.game import Bot, Game
from storage.answers import Answer
from storage.submissions import Submission

GONE = "That result no longer exists."
NOT_YOURS = "Sorry, only the person whose result this is can do that."
NOT_ON_OFFER = "Sorry, that game is no longer on offer."
CHANGED = "These answers have just changed. Look at them again, and then choose."
SET_ASIDE = (
    "A reader has looked at that answer already, and set it aside, so it takes no corrections."
)

_Thing = TypeVar("_Thing")


class Refusal(Exception):
    """Its text is shown to whoever asked."""


def existing(thing: _Thing | None) -> _Thing:
    if thing is None:
        raise Refusal(GONE)
    return thing


def on_offer(game: Game | None) -> Game:
    if game is None or not game.is_on_offer:
        raise Refusal(NOT_ON_OFFER)
    return game


def require_reader(bot: Bot, user: str) -> None:
    if not bot.readers:
        raise Refusal("Sorry, that is for the readers, and whoever runs me has not named any.")
    if user not in bot.readers:
        raise Refusal(
            "Sorry, that is for the readers. You can correct your own result with its buttons."
        )


def seen_by(bot: Bot, user: str, submission_id: int | None) -> Submission:
    submission = existing(bot.store.submissions.get(submission_id))
    if submission.private and user != submission.owner:
        raise Refusal(NOT_YOURS)
    return submission


def owned_by(bot: Bot, user: str, submission_id: int | None) -> Submission:
    """Results of emails and workflows belong to the readers."""
    submission = existing(bot.store.submissions.get(submission_id))
    if submission.owner is None:
        require_reader(bot, user)
    elif submission.owner != user:
        raise Refusal(NOT_YOURS)
    return submission


def written_by(bot: Bot, user: str, submission_id: int) -> Submission:
    submission = seen_by(bot, user, submission_id)
    if submission.writer != user:
        raise Refusal(NOT_YOURS)
    return submission


def answer_for_a_reader(bot: Bot, user: str, answer_id: int) -> Answer:
    require_reader(bot, user)
    return existing(bot.store.answers.get(answer_id))


def require_correctable(bot: Bot, answer_id: int) -> None:
    if bot.store.answers.one(id=answer_id, junk=True):
        raise Refusal(SET_ASIDE)
