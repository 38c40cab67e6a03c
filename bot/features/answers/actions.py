"""Decides what a message is: a line for another feature, more for a result, or a submission."""

from functools import partial

from bot.core import care, erasure
from bot.core.care import care_for
from bot.core.game import Bot
from bot.core.jobs import Command, Step, nothing, steps
from bot.core.notices import Reply
from bot.core.origins import Origin, heard_once, used_up
from bot.core.results import submission_of
from bot.features.answers import additions, submitting
from bot.features.answers.conversing import converse
from bot.features.answers.understanding import Contents, understand
from classifier.splitting import MAX_CHARACTERS
from storage.queues import Job
from storage.submissions import Care, Source, Submission


def hear(bot: Bot, origin: Origin, contents: Contents) -> Step:
    parent = submission_above(bot, origin.channel, origin.thread_ts)
    user, known = origin.owner, bot.store.sources.one(key=origin.source)
    if user and origin.ts and erasure.was_forgotten_since(bot, user, float(origin.ts)):
        return bot.store.note_erasure
    # Something serious, said under their own result, is said to the bot.
    confided = Care.NONE
    if parent and parent.owner == user:
        confided = care_for(bot.game_of(parent), contents.comment[:MAX_CHARACTERS])
    if user and bot.is_stopped_for(user):
        return _while_stopped(bot, origin, user, contents, bool(confided))
    if known and (step := _edit_in_a_game_that_waits(bot, origin, known, contents)):
        return step
    if user and origin.ts:
        if known and (step := _edit_of_an_addition(bot, origin, known, contents.comment)):
            return step
        if not known and (step := converse(bot, origin, user, contents, parent)):
            return step
    if user and not known and confided and not origin.addressed and contents.is_only_typed:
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
            submitting.keep_only(bot, origin.source, [contents.comment, *understood.texts])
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


def _edit_in_a_game_that_waits(
    bot: Bot, origin: Origin, known: Source, contents: Contents
) -> Step | None:
    """Nothing can be read for a game that is not on offer, but words can be taken away."""
    if origin.version <= known.version:
        return None
    if all(bot.game_of(x).is_on_offer for x in bot.store.submissions.made_from(origin.source)):
        return None
    texts = [contents.comment, *(passage.text for passage in contents.enclosed)]
    keep = partial(submitting.keep_only, bot, origin.source, texts)
    return steps(heard_once(bot, origin, keep), bot.store.note_erasure)


def _edit_of_an_addition(bot: Bot, origin: Origin, known: Source, text: str) -> Step | None:
    added_to = bot.store.submissions.added_to_by(origin.source)
    if added_to is None:
        return None
    if origin.version <= known.version or len(text) > MAX_CHARACTERS:
        return bot.store.note_erasure
    return heard_once(bot, origin, additions.edit(bot, added_to, origin.source, text))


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
