"""Decides what a message is: a line for another feature, more for a result, or a submission."""

from functools import partial

from bot.core import care, erasure, hooks, listening
from bot.core.amending import add_to
from bot.core.care import care_for, is_plain
from bot.core.game import Bot, Game
from bot.core.jobs import Command, Step, nothing, steps
from bot.core.notices import Reply
from bot.core.origins import Line, Origin, heard_once, used_up
from bot.core.results import submission_of
from bot.core.timings import DAY
from bot.core.which_game import answers_to_another, game_asked_for
from bot.features.answers import additions, submitting
from bot.features.answers.understanding import Contents, understand
from classifier.reading.intents import DESCRIPTIONS, Intent
from classifier.reading.listening import Guess
from classifier.splitting import MAX_CHARACTERS
from storage.queues import Job
from storage.submissions import Care, Submission, Walk


def hear(bot: Bot, origin: Origin, contents: Contents) -> Step:
    parent = submission_above(bot, origin.channel, origin.thread_ts)
    user, is_new = origin.owner, bot.store.sources.one(key=origin.source) is None
    if user and origin.ts and erasure.was_forgotten_since(bot, user, float(origin.ts)):
        return bot.store.note_erasure
    # Something serious, said under their own result, is said to the bot.
    confided = Care.NONE
    if parent and parent.owner == user:
        confided = care_for(bot.game_of(parent), contents.comment[:MAX_CHARACTERS])
    if user and bot.is_stopped_for(user):
        return _while_stopped(bot, origin, user, contents, bool(confided))
    if user and origin.ts:
        if not is_new and (step := _edit_of_an_addition(bot, origin, contents.comment)):
            return step
        if is_new and (step := _converse(bot, origin, user, contents, parent)):
            return step
    if user and is_new and confided and not origin.addressed and contents.is_only_typed:
        respond = partial(care.respond_to_person, bot, user, confided, origin.public_channel)
        return used_up(bot, origin, respond)
    addressed, under_a_result = origin.addressed or bool(confided), parent is not None
    understood = understand(bot, contents, origin, addressed, under_a_result)
    return submitting.prepare(bot, origin, understood)


def _while_stopped(bot: Bot, origin: Origin, user: str, contents: Contents, confided: bool) -> Step:
    """Nothing is taken as an answer, though an edit can still take words away."""
    store, known = bot.store, bot.store.sources.one(key=origin.source)
    understood = understand(bot, contents, origin, origin.addressed)
    is_for_the_bot = origin.addressed or confided or bool(understood.sets)

    def reply() -> None:
        store.sources.mark_heard(origin.source, origin.version)
        if known:
            submitting.keep_only(bot, origin.source, understood, contents.comment)
        if not known or known.forgotten:
            store.sources.mark_forgotten(origin.source)
        if is_for_the_bot:
            care.say(bot, user, care.StillHere())
        store.note_erasure()

    is_news = origin.version > known.version if known else is_for_the_bot
    return reply if is_news else store.note_erasure


def submission_above(bot: Bot, channel: str, thread_ts: str | None) -> Submission | None:
    """The one that a thread is about, whether it hangs from the answers or from the reply."""
    if thread_ts is None:
        return None
    if message := bot.store.messages.at(channel, thread_ts):
        if not Reply.is_in(message) and message.lane == channel:
            return None
        about_an_answer = submission_of(bot, message.answer_id)
        return about_an_answer or bot.store.submissions.get(message.submission_id)
    return next(iter(bot.store.submissions.from_source(f"{channel}:{thread_ts}")), None)


def _edit_of_an_addition(bot: Bot, origin: Origin, text: str) -> Step | None:
    known = bot.store.sources.one(key=origin.source)
    added_to = bot.store.submissions.added_to_by(origin.source)
    if known is None or added_to is None:
        return None
    if origin.version <= known.version or len(text) > MAX_CHARACTERS:
        return bot.store.note_erasure
    return heard_once(bot, origin, additions.edit(bot, added_to, origin.source, text))


def _converse(
    bot: Bot, origin: Origin, user: str, contents: Contents, parent: Submission | None
) -> Step | None:
    """None if the message is a submission of its own."""
    text = contents.comment
    if not text or not contents.is_only_typed or len(text) > MAX_CHARACTERS:
        return None
    walk = listening.walk_of(bot, user) if origin.private else None
    if walk and parent and parent.id != walk.submission_id:
        walk = None
    line = _as_a_line(bot, origin, user, text, walk)
    if step := hooks.line_needs_care(bot, line):
        return step
    if line.walk and not line.walk.paused:
        return hooks.line_typed(bot, line)
    return _add_to_a_result(bot, line, parent) or hooks.line_typed(bot, line)


def _as_a_line(bot: Bot, origin: Origin, user: str, text: str, walk: Walk | None) -> Line:
    """It is for their walk, unless it asks for another game or is plainly answers to one."""
    others = [game for game in bot.on_offer if not walk or game.id != walk.game_id]
    if asked_for := game_asked_for(others, text):
        return Line(origin, user, text, asked_for, None, Guess(Intent.START, sure=True))
    game = bot.game_of(walk)
    other = answers_to_another(game, text) if walk else None
    # One scene of another game is more likely a stray label, as in "Ladder: I climb it".
    if walk and other and (walk.paused or len(other.split.answers) > 1):
        game, walk = other.game, None
    return Line(origin, user, text, game, walk, listening.guess_about(game, text, walk))


def _add_to_a_result(bot: Bot, line: Line, parent: Submission | None) -> Step | None:
    origin, text = line.origin, line.text
    is_in_its_thread = parent is not None and parent.owner == line.user and not parent.problem
    if not is_in_its_thread:
        parent = _result_above(bot, line) if origin.private and not origin.thread_ts else None
    game = bot.game_of(parent)
    if parent is None or not game.is_on_offer or _is_for_something_else(game, line):
        return None
    if is_in_its_thread:
        placing = additions.in_a_thread(game, parent.id, text, origin.addressed)
    else:
        placing = additions.straight_after(game, parent.id, text)
    # Something plainly serious is taken by itself, or it would cost their result its type.
    if not placing.texts or is_plain(care_for(game, text)):
        return None
    ask = partial(additions.ask_which_scene, game, parent.id, line, placing.candidates)
    return steps(add_to(game, parent, origin, placing.texts), ask)


def _is_for_something_else(game: Game, line: Line) -> bool:
    """Whether it is surely a command, small talk, or an answer to another game."""
    if line.asks_to_start or answers_to_another(game, line.text):
        return True
    intent, sure, _ = listening.guess_about(game, line.text)
    return sure and intent not in DESCRIPTIONS and not game.splitter.split(line.text).labelled


def _result_above(bot: Bot, line: Line) -> Submission | None:
    """Their newest, if the line comes straight after it, or corrects it within a day."""
    newest = next(iter(bot.store.submissions.newest_results(line.user, 1)), None)
    game = bot.game_of(newest)
    if not (newest and newest.private and newest.own_words and game.is_on_offer):
        return None
    corrects = listening.takes_back(game, line.text) and listening.guess_about(game, line.text).sure
    within = DAY if corrects else bot.timings.straight_after
    return newest if 0 <= bot.clock() - newest.created_at < within else None


class MessageDeleted(Command, frozen=True, tag="deletion"):
    is_urgent = True
    survives_forgetting = True

    deleted: str
    user: str | None = None

    def prepare(self, bot: Bot, job: Job) -> Step:
        added_to = bot.store.submissions.added_to_by(self.deleted)
        remove = additions.edit(bot, added_to, self.deleted, "") if added_to else nothing
        return steps(remove, partial(self.run, bot))

    def run(self, bot: Bot) -> None:
        for submission in bot.store.submissions.taken_from(self.deleted):
            erasure.forget_submission(bot, submission, submission.owner)
        bot.store.sources.mark_forgotten(self.deleted)
        erasure.cancel_jobs(bot, bot.store.inbox.taken_from(self.deleted))
