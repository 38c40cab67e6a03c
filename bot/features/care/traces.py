"""Erases every sign that something was withheld, and seals what an upgraded store holds."""

import secrets
from dataclasses import replace

from bot.core import erasure, outbox
from bot.core.care import care_for, is_plain
from bot.core.game import Bot
from bot.core.runner import EVERY_TICK, chore
from bot.core.timings import DAY, MINUTE
from storage.submissions import Audience, Source, Submission

# Just short of a day, so that a busy bot still keeps to one.
_KEPT_FOR = DAY - MINUTE
_UNSCREENED = "unscreened_up_to"
"""The migration leaves this to the bot, since only the questionnaire says whether care applies."""
_PAGE = 500


@chore(every=EVERY_TICK)
def erase_old_traces_of_care(bot: Bot) -> None:
    erase_traces_of_care(bot, before=bot.clock() - _KEPT_FOR)


def erase_traces_of_care(bot: Bot, before: float) -> None:
    """Afterwards the store cannot tell a scene that was withheld from one that was skipped."""
    store = bot.store
    for message in store.messages.fleeting_before(before):
        store.messages.delete(id=message.id)
        store.note_erasure()
    for stop in store.stops.where():
        if stop.at < before:
            store.stops.delete(user=stop.user)
            store.note_erasure()
    for submission in store.submissions.withheld_before(before):
        with store.transaction():
            _skip_what_was_withheld(bot, submission)
        store.note_erasure()


def _skip_what_was_withheld(bot: Bot, submission: Submission) -> None:
    store, pieces = bot.store, bot.store.submissions.pieces(submission.id)
    kept = [piece for piece in pieces if not piece.withheld]
    for source in {piece.added_by for piece in pieces} - {"", *(p.added_by for p in kept)}:
        # As a typed "skip" is marked.
        store.sources.put(Source(source, version=0, forgotten=True))
    store.submissions.set_pieces(submission.id, kept)
    store.submissions.update(submission.id, withheld_at=None)
    if kept or store.walks.one(submission_id=submission.id):
        # It is not redrawn, which would bring them jokes. Its digests could be matched, though.
        for message in store.messages.standing(submission_id=submission.id):
            store.messages.update(message.id, shown=secrets.token_hex(32))
    else:
        store.sources.mark_forgotten(submission.source)
        erasure.erase_submission(bot, submission, asked_by=None)


def seal_stored_answers(bot: Bot) -> None:
    """Keep from all but its sender anything serious that was stored without being screened.

    Rebuild the counts afterwards: nothing is learned from an answer that is sealed.
    """
    store = bot.store
    while newest := store.facts.get(_UNSCREENED):
        with store.transaction():
            submissions = store.submissions.up_to(int(newest), _PAGE)
            for submission in submissions:
                _seal(bot, submission)
            store.facts.set(_UNSCREENED, str(submissions[-1].id - 1) if submissions else "")


def _seal(bot: Bot, submission: Submission) -> None:
    game = bot.game_of(submission)
    store, pieces = game.store, game.store.submissions.pieces(submission.id)
    cares = {p: care for p in pieces if (care := care_for(game, p.text))}
    if not cares:
        return
    answers = store.answers.where(submission_id=submission.id)
    waiting = {r.answer_id for r in store.reviews.of_submission(submission.id) if not r.settled}
    if submission.reviewable:
        # A reader can ask for any doubtful answer, even one that is not in the queue.
        for id, readings in store.answers.readings(*(answer.id for answer in answers)).items():
            labels = store.answers.labels(id)
            if any(x.doubtful and facet not in labels for facet, x in readings.items()):
                waiting.add(id)
    bound_for_a_card = {answer.scene for answer in answers if answer.id in waiting}
    serious = [p for p, care in cares.items() if is_plain(care) or p.scene in bound_for_a_card]
    sealed = [replace(p, audience=Audience.SEALED) if p in serious else p for p in pieces]
    store.submissions.set_pieces(submission.id, sealed)
    for answer in answers:
        if any(piece.scene == answer.scene for piece in serious):
            store.answers.update(answer.id, junk=True)
            store.reviews.delete(answer_id=answer.id)
            for message in store.messages.standing(answer_id=answer.id):
                outbox.withdraw(game, message)
    if serious:
        outbox.words_withdrawn(game, submission.id, user=None)
