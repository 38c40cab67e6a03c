"""What is not kept: finds what is serious, withholds it, and gives a word of care."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial, reduce

import msgspec

from bot.core import hooks, outbox
from bot.core.game import Bot, Game
from bot.core.jobs import Step
from bot.core.notices import Notice, kind_of, notice_in
from classifier.care import Concern
from classifier.care.by_meaning import concern_in_any_language
from storage.messages import Message
from storage.submissions import Care, Piece, Stop, Submission

_CARE = {
    Concern.NONE: Care.NONE,
    Concern.POSSIBLE: Care.POSSIBLE,
    Concern.LOSS: Care.LOSS,
    Concern.GRAVE: Care.GRAVE,
}


class Support(Notice, frozen=True, tag="support"):
    offers_help = True

    grave: bool
    own_words: bool = True
    written_in: str = ""
    """The channel, if they wrote it where others can see."""


class HeldComment(msgspec.Struct, frozen=True):
    answer_id: int
    via: str
    text: str


class GentleQuestion(Notice, frozen=True, tag="gentle_question"):
    """Asks whether what may be serious is just the story."""

    offers_help = True

    keys: tuple[str, ...] = ()
    """Those of the pieces that it is about."""
    comment: HeldComment | None = None
    written_in: str = ""
    real: bool | None = None
    """What they said."""


class StillAsking(Notice, frozen=True, tag="still_asking"):
    offers_help = True

    question_id: int


class StillHere(Notice, frozen=True, tag="still_here"):
    """For anything that they send while the game is stopped."""

    offers_help = True


def care_for(game: Game, text: str) -> Care:
    if not (game.takes_care and text):
        return Care.NONE
    return _CARE[concern_in_any_language(game.analyzer, text)]


def is_plain(care: Care) -> bool:
    return care in (Care.LOSS, Care.GRAVE)


def gravest(cares: Iterable[Care]) -> Care:
    return max(cares, key=list(Care).index, default=Care.NONE)


def serious_together(game: Game, text: str, parts: Sequence[str]) -> set[str]:
    """The parts that make a text as serious as it is, where splitting has left none so alone."""
    care = care_for(game, text)
    if any(care_for(game, part) == care for part in parts):
        return set()

    def without(part: str) -> str:
        return reduce(lambda rest, line: rest.replace(line, ""), part.splitlines(), text)

    return {part for part in parts if care_for(game, without(part)) != care}


def withheld_as(piece: Piece, care: Care) -> Piece:
    """The key goes too, since a digest of the words could be matched by guessing."""
    return replace(piece, text="", held="", key="", withheld=care)


def say(bot: Bot, user: str, notice: Notice, submission_id: int | None = None) -> None:
    """The store soon loses track of such a message, since its kind alone would say too much."""
    bot.store.note_erasure()
    outbox.post(bot, notice, user, submission_id=submission_id, fleeting_since=bot.clock())


def still_here(bot: Bot, user: str) -> Step:
    """In place of whatever they asked for while the game is stopped."""
    return partial(say, bot, user, StillHere())


def respond(bot: Bot, submission: Submission, withheld: Sequence[Piece]) -> None:
    """To the pieces that have just been withheld."""
    if not withheld:
        return
    # The text came through the inbox, and lingers in the write-ahead log.
    bot.store.note_erasure()
    if submission.withheld_at is None:
        bot.store.submissions.update(submission.id, withheld_at=bot.clock())
    cares, user, id = {piece.withheld for piece in withheld}, submission.owner, submission.id
    if Care.GRAVE in cares:
        hooks.grave_answer_given(bot, submission)
    if user is None:
        return
    is_public = any(piece.audience.is_in_a_channel for piece in withheld)
    written_in = submission.channel if is_public else ""
    if not (submission.own_words or any(piece.added_by for piece in withheld)):
        if not outbox.messages_of(bot, Support, submission_id=id):
            say(bot, user, Support(grave=True, own_words=False), id)
    elif Care.GRAVE in cares:
        respond_to_person(bot, user, Care.GRAVE, written_in, id)
    else:
        if Care.LOSS in cares:
            respond_to_person(bot, user, Care.LOSS, written_in, id)
        if keys := tuple(piece.key for piece in withheld if piece.withheld == Care.ASKED):
            say(bot, user, GentleQuestion(keys, written_in=written_in), id)


def respond_to_person(
    bot: Bot, user: str, care: Care, written_in: str = "", submission_id: int | None = None
) -> None:
    """To their own words, which need belong to no submission."""
    bot.store.note_erasure()
    if care == Care.GRAVE:
        stop_the_game(bot, user)
    if is_plain(care):
        say(bot, user, Support(grave=care == Care.GRAVE, written_in=written_in), submission_id)
    elif care:
        say(bot, user, GentleQuestion(written_in=written_in))


def screen_comment(bot: Bot, user: str, comment: HeldComment) -> str:
    """The comment, or nothing if it is not for a card, or not yet."""
    game = bot.game_of_answer(comment.answer_id)
    care = care_for(game, comment.text)
    if care == Care.POSSIBLE:
        say(game, user, GentleQuestion(comment=comment))
    elif care:
        respond_to_person(game, user, care)
    return "" if care else comment.text


def stop_the_game(bot: Bot, user: str) -> None:
    store = bot.store
    store.stops.put(Stop(user, bot.clock()))
    # They have said that something is real, so none of their words go on being held.
    for submission in store.submissions.withheld_before(math.inf):
        if submission.owner == user:
            pieces = [
                withheld_as(piece, Care.POSSIBLE) if piece.withheld == Care.ASKED else piece
                for piece in store.submissions.pieces(submission.id)
            ]
            store.submissions.set_pieces(submission.id, pieces)
    for question in open_questions(bot, user):
        close_question(bot, question, real=True)
    # The stop is erased within a day, and the walk must go on waiting after that.
    if walk := store.walks.one(user=user, in_hand=True):
        store.walks.put(replace(walk, step=walk.step + 1, paused=True))
        # The scene in hand loses its buttons and its question.
        shown = store.messages.standing(submission_id=walk.submission_id)
        for message in [x for x in shown if kind_of(x).changes_only_when_pressed][-1:]:
            outbox.redraw(bot, message, at_once=True)


def is_an_open_question(message: Message | None) -> bool:
    notice = notice_in(message) if message and not message.withdrawn else None
    return isinstance(notice, GentleQuestion) and notice.real is None


def open_questions(bot: Bot, user: str) -> list[Message]:
    return list(filter(is_an_open_question, bot.store.messages.fleeting_to(user)))


def close_question(bot: Bot, question: Message, real: bool) -> None:
    outbox.rewrite(bot, question, GentleQuestion(real=real))
    bot.store.note_erasure()
    for asking in outbox.messages_of(bot, StillAsking, lane=question.lane):
        outbox.redraw(bot, asking, at_once=True)
