"""Takes what someone says or presses after a word of care."""

from dataclasses import replace
from functools import partial

from bot.core import care, care_wording, hooks, listening, outbox
from bot.core.amending import amend
from bot.core.care import GentleQuestion, StillAsking, StillHere, Support, withheld_as
from bot.core.game import Bot, Game
from bot.core.jobs import Command, Step, nothing, steps
from bot.core.notices import Notice, kind_of, notice_in
from bot.core.origins import Line, used_up
from bot.core.permissions import NOT_ON_OFFER
from bot.core.which_game import game_answered
from classifier.care.by_meaning import speaks_of_a_loss
from classifier.reading.intents import Intent
from storage.messages import Message
from storage.queues import Job
from storage.submissions import Care, Piece


class Heard(Notice, frozen=True, tag="heard"):
    """For a reply to a word of care, when the game has not stopped."""

    offers_help = True


@hooks.line_needs_care.listen
def _hear(bot: Bot, line: Line) -> Step | None:
    if line.walk and line.walk.paused:
        line = replace(line, walk=None)
    steers = line.guess.asks_to_start or (line.guess.is_a_command and line.walk)
    notice = None if steers else _reply_to(line)
    if notice is None:
        return None
    return used_up(bot, line.origin, partial(care.say, bot, line.user, notice))


def _reply_to(line: Line) -> Notice | None:
    """What they type back is no answer to the game, unless it plainly reads as one."""
    game = line.game
    origin, text, walk = line.origin, line.text, line.walk
    if not origin.private or not game.store.messages.fleeting_to(line.user):
        return None
    above = game.store.messages.at(origin.channel, origin.thread_ts)
    is_under_care = above is not None and kind_of(above).offers_help
    concern, split = care.care_for(game, text), game_answered(game, text, favoured=[game]).split
    if (origin.thread_ts and not is_under_care) or care.is_plain(concern) or split.labelled:
        return None
    # Words of despair can read as a dark room, so only a tap gets past the question.
    if questions := care.open_questions(game, line.user):
        return StillAsking(questions[-1].id)
    if concern or split.certain or not (is_under_care or _follows_a_word_of_care(game, line)):
        return None
    readings = game.analyzer.read(walk.scene, text) if walk else {}
    return None if any(reading.claimed for reading in readings.values()) else Heard()


def _follows_a_word_of_care(game: Game, line: Line) -> bool:
    since = game.clock() - game.timings.straight_after
    sent = game.store.messages.fleeting_to(line.user)
    said = [notice_in(message) for message in sent if (message.fleeting_since or 0) > since]
    if not any(isinstance(notice, Support) and notice.own_words for notice in said):
        return False
    if line.walk is None:
        return listening.small_talk_in(game, line.text) in (None, Intent.THANKS, Intent.REMARK)
    # Only once, or an answer that the bot cannot read would never get through.
    newest = game.store.submissions.pieces(line.walk.submission_id)[-1:]
    return said[-1] != Heard() and any(piece.withheld == Care.LOSS for piece in newest)


class SayIfReal(Command, frozen=True, tag="say_if_real"):
    """The writer's answer to "Is it just the story, or is it real?"."""

    user: str
    question_id: int
    real: bool

    def prepare(self, bot: Bot, job: Job) -> Step:
        message = bot.store.messages.one(id=self.question_id, withdrawn=False)
        question = notice_in(message) if message else None
        if message is None or not isinstance(question, GentleQuestion):
            return partial(self._too_late, bot)
        if message.destination != self.user or question.real in (True, self.real):
            return nothing
        if question.real is not None:
            return partial(self._on_second_thoughts, bot, message)
        id = message.submission_id or 0
        game = bot.game_of_submission(id)
        if not (game.is_on_offer or self.real):
            return partial(outbox.tell, game, self.user, NOT_ON_OFFER)
        before = game.store.submissions.pieces(id)
        held = [p for p in before if p.withheld == Care.ASKED and p.key in question.keys]
        close = partial(care.close_question, game, message, self.real)
        if not held:
            return steps(partial(self._settle_the_rest, game, question), close)
        pieces = [self._settled(game, piece) if piece in held else piece for piece in before]
        settle = amend(game, id, before, pieces, cleared=[piece.held for piece in held])
        return steps(settle, partial(_go_on, game, id, [piece.scene for piece in held]), close)

    def _settled(self, game: Game, piece: Piece) -> Piece:
        if self.real:
            return withheld_as(piece, _care_if_real(game, piece.held))
        return replace(piece, text=piece.held, held="", withheld=Care.NONE)

    def _too_late(self, bot: Bot) -> None:
        if self.real:
            care.respond_to_person(bot, self.user, Care.GRAVE)
        else:
            outbox.tell(bot, self.user, care_wording.NO_LONGER_HELD)

    def _on_second_thoughts(self, bot: Bot, question: Message) -> None:
        """They said that it was just the story, and then that it is real."""
        care.stop_the_game(bot, self.user)
        care.close_question(bot, question, real=True)
        care.say(bot, self.user, StillHere())

    def _settle_the_rest(self, game: Game, question: GentleQuestion) -> None:
        """A comment, or words that were never kept or have since been deleted."""
        comment, votes = question.comment, game.store.votes
        if self.real:
            concern = _care_if_real(game, comment.text if comment else "")
            care.respond_to_person(game, self.user, concern, question.written_in)
        elif comment:
            for vote in votes.where(answer_id=comment.answer_id, voter=self.user, via=comment.via):
                votes.update(vote.id, comment=comment.text)
            outbox.answer_changed(game, comment.answer_id)
        elif (walk := listening.walk_of(game, self.user)) and not walk.paused:
            hooks.walk_wanted(game.game_of(walk), self.user)


def _care_if_real(game: Game, text: str) -> Care:
    return Care.LOSS if speaks_of_a_loss(game.analyzer, text) else Care.GRAVE


def _go_on(bot: Bot, submission_id: int, scenes: list[str | None]) -> None:
    if submission := bot.store.submissions.get(submission_id):
        hooks.withheld_scenes_settled(bot, submission, scenes)


class AnswerAgain(Command, frozen=True, tag="answer_again"):
    """Putting a grave answer another way is also a choice to carry on."""

    user: str
    source: str
    submission_id: int
    scene: str
    text: str

    def prepare(self, bot: Bot, job: Job) -> Step:
        game = bot.game_of_submission(self.submission_id)
        id, before = self.submission_id, game.store.submissions.pieces(self.submission_id)
        if any(piece.added_by == self.source for piece in before):
            return nothing
        was_grave = any(p.scene == self.scene and p.withheld == Care.GRAVE for p in before)
        if game.is_stopped_for(self.user) and not was_grave:
            return care.still_here(game, self.user)
        others = [piece for piece in before if piece.scene != self.scene]
        return steps(
            partial(game.store.stops.delete, user=self.user),
            amend(game, id, before, [*others, Piece(self.scene, self.text, self.source)]),
            partial(_go_on, game, id, [self.scene]),
        )
