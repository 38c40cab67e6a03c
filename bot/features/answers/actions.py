"""Decides what a message is: a line for another feature, more for a result, or a submission."""

from functools import partial

from bot.core import care, erasure, hooks, listening
from bot.core.amending import add_to
from bot.core.care import care_for, is_plain
from bot.core.game import Game
from bot.core.jobs import Command, Step, nothing, steps
from bot.core.notices import Reply
from bot.core.origins import Line, Origin, heard_once, used_up
from bot.core.results import submission_of
from bot.core.timings import DAY
from bot.features.answers import additions, submitting
from bot.features.answers.understanding import Contents, understand
from classifier.reading.intents import DESCRIPTIONS
from classifier.splitting import MAX_CHARACTERS
from storage.queues import Job
from storage.submissions import Care, Submission


def hear(game: Game, origin: Origin, contents: Contents) -> Step:
    parent = submission_above(game, origin.channel, origin.thread_ts)
    user, is_new = origin.owner, game.store.sources.one(key=origin.source) is None
    if user and origin.ts and erasure.was_forgotten_since(game, user, float(origin.ts)):
        return game.store.note_erasure
    # Something serious, said under their own result, is said to the bot.
    confided = Care.NONE
    if parent and parent.owner == user:
        confided = care_for(game, contents.comment[:MAX_CHARACTERS])
    if user and game.is_stopped_for(user):
        return _while_stopped(game, origin, user, contents, bool(confided))
    if user and origin.ts:
        if not is_new and (step := _edit_of_an_addition(game, origin, contents.comment)):
            return step
        if is_new and (step := _converse(game, origin, user, contents, parent)):
            return step
    if user and is_new and confided and not origin.addressed and contents.is_only_typed:
        respond = partial(care.respond_to_person, game, user, confided, origin.public_channel)
        return used_up(game, origin, respond)
    addressed, under_a_result = origin.addressed or bool(confided), parent is not None
    understood = understand(game, contents, addressed, origin.private, under_a_result)
    return submitting.prepare(game, origin, understood)


def _while_stopped(
    game: Game, origin: Origin, user: str, contents: Contents, confided: bool
) -> Step:
    """Nothing is taken as an answer, though an edit can still take words away."""
    store, known = game.store, game.store.sources.one(key=origin.source)
    understood = understand(game, contents, origin.addressed, origin.private)
    is_for_the_bot = origin.addressed or confided or bool(understood.sets)

    def reply() -> None:
        store.sources.mark_heard(origin.source, origin.version)
        if known:
            submitting.keep_only(game, origin.source, understood, contents.comment)
        if not known or known.forgotten:
            store.sources.mark_forgotten(origin.source)
        if is_for_the_bot:
            care.say(game, user, care.StillHere())
        store.note_erasure()

    is_news = origin.version > known.version if known else is_for_the_bot
    return reply if is_news else store.note_erasure


def submission_above(game: Game, channel: str, thread_ts: str | None) -> Submission | None:
    """The one that a thread is about, whether it hangs from the answers or from the reply."""
    if thread_ts is None:
        return None
    if message := game.store.messages.at(channel, thread_ts):
        if not Reply.is_in(message) and message.lane == channel:
            return None
        about_an_answer = submission_of(game, message.answer_id)
        return about_an_answer or game.store.submissions.get(message.submission_id)
    return next(iter(game.store.submissions.from_source(f"{channel}:{thread_ts}")), None)


def _edit_of_an_addition(game: Game, origin: Origin, text: str) -> Step | None:
    known = game.store.sources.one(key=origin.source)
    added_to = game.store.submissions.added_to_by(origin.source)
    if known is None or added_to is None:
        return None
    if origin.version <= known.version or len(text) > MAX_CHARACTERS:
        return game.store.note_erasure
    return heard_once(game, origin, additions.edit(game, added_to, origin.source, text))


def _converse(
    game: Game, origin: Origin, user: str, contents: Contents, parent: Submission | None
) -> Step | None:
    """None if the message is a submission of its own."""
    text = contents.comment
    if not text or not contents.is_only_typed or len(text) > MAX_CHARACTERS:
        return None
    walk = listening.walk_of(game, user) if origin.private else None
    if walk and parent and parent.id != walk.submission_id:
        walk = None
    line = Line(origin, user, text, walk, listening.guess_about(game, text, walk))
    if step := hooks.line_needs_care(game, line):
        return step
    if walk and not walk.paused:
        return hooks.line_typed(game, line)
    return _add_to_a_result(game, line, parent) or hooks.line_typed(game, line)


def _add_to_a_result(game: Game, line: Line, parent: Submission | None) -> Step | None:
    origin, text = line.origin, line.text
    intent, sure, _ = listening.guess_about(game, text) if line.walk else line.guess
    if sure and intent not in DESCRIPTIONS and not game.splitter.split(text).labelled:
        return None
    placing = additions.Placing()
    if parent and parent.owner == line.user and not parent.problem:
        placing = additions.in_a_thread(game, parent.id, text, origin.addressed)
    elif origin.private and not origin.thread_ts:
        is_a_correction = sure and listening.takes_back(game, text)
        within = DAY if is_a_correction else game.timings.straight_after
        if parent := _result_above(game, line.user, within):
            placing = additions.straight_after(game, parent.id, text)
    # Something plainly serious is taken by itself, or it would cost their result its type.
    if not parent or not placing.texts or is_plain(care_for(game, text)):
        return None
    ask = partial(additions.ask_which_scene, game, parent.id, line, placing.candidates)
    return steps(add_to(game, parent, origin, placing.texts), ask)


def _result_above(game: Game, user: str, within: float) -> Submission | None:
    for newest in game.store.submissions.newest_results(user, 1):
        is_recent = 0 <= game.clock() - newest.created_at < within
        if is_recent and newest.private and newest.own_words:
            return newest
    return None


class MessageDeleted(Command, frozen=True, tag="deletion"):
    is_urgent = True
    survives_forgetting = True

    deleted: str
    user: str | None = None

    def prepare(self, game: Game, job: Job) -> Step:
        added_to = game.store.submissions.added_to_by(self.deleted)
        remove = additions.edit(game, added_to, self.deleted, "") if added_to else nothing
        return steps(remove, partial(self.run, game))

    def run(self, game: Game) -> None:
        for submission in game.store.submissions.taken_from(self.deleted):
            erasure.forget_submission(game, submission, submission.owner)
        game.store.sources.mark_forgotten(self.deleted)
        erasure.cancel_jobs(game, game.store.inbox.taken_from(self.deleted))
