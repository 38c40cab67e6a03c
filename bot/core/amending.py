"""Changes the pieces of a submission that has been given, and shows what comes of that."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial

from bot.core import answering, hooks, outbox
from bot.core.answering import Draft, Sender, key_of
from bot.core.game import Bot, Game
from bot.core.jobs import Step
from bot.core.origins import Origin, heard_once
from bot.core.questions import ask, ask_about_a_whole
from bot.core.results import Result
from classifier.games.questionnaire import UNSTATED
from storage.submissions import Audience, Piece, Problem, Submission

Addition = Mapping[str | None, str]
"""Text by scene. What is under None is left for the sender to place."""


def amend(
    game: Game,
    submission_id: int,
    before: Sequence[Piece],
    pieces: Sequence[Piece],
    cleared: Collection[str] = (),
) -> Step:
    submission = game.store.submissions.get(submission_id)
    sender = Sender.of(submission) if submission else Sender(None, wrote_it=False)
    drafted = answering.draft(game, sender, before, pieces, cleared=cleared)
    return partial(_save, game, submission_id, drafted)


def _save(game: Game, submission_id: int, drafted: Draft) -> None:
    submission = game.store.submissions.get(submission_id)
    if submission is None:
        game.store.note_erasure()
        return
    results = answering.save(game, submission, drafted)
    if submission.problem and any(piece.scene for piece in drafted.pieces):
        submission = replace(submission, problem=Problem.NONE, remark="")
        game.store.submissions.update(submission.id, problem=Problem.NONE, remark="")
    outbox.submission_changed(game, submission.id, at_once=True)
    if game.store.walks.one(submission_id=submission.id):
        return
    outbox.reply(game, submission)
    private = [p for p in drafted.new_pieces if p.audience == Audience.PRIVATE and not p.withheld]
    if private and submission.owner and not submission.private:
        # The channel may not see these words, so they are shown in private.
        outbox.copy_in_private(game, submission.id, submission.owner)
    _ask_what_was_meant(game, drafted, results)
    ask_about_a_whole(game, submission, results)
    hooks.result_given(game, submission, results)


def _ask_what_was_meant(bot: Bot, drafted: Draft, results: Sequence[Result]) -> None:
    """A denial says that a reading is wrong, but not what is right."""
    by_scene = {result.scene.id: result for result in results}
    for piece, categories in drafted.afterthoughts.items():
        if result := by_scene.get(piece.scene or ""):
            denied = [facet for facet, category in categories.items() if category == UNSTATED]
            ask(bot, result, denied, on_result=True)


def add_to(bot: Bot, submission: Submission, origin: Origin, addition: Addition) -> Step:
    """A later message adds words to it."""
    game = bot.game_of(submission)
    audience = Audience.PRIVATE
    if origin.public_channel == submission.channel and not submission.private:
        audience = Audience.CHANNEL if submission.own_words else Audience.FORWARDED
    before = game.store.submissions.pieces(submission.id)
    added = added_pieces(addition, origin.source, audience)
    add = amend(game, submission.id, before, [*before, *added])

    def add_and_acknowledge() -> None:
        add()
        # A mark on words that were not taken would be untrue, and unkind.
        pieces = game.store.submissions.pieces(submission.id)
        if any(piece.added_by == origin.source and piece.text for piece in pieces):
            outbox.acknowledge(game, origin.channel, str(origin.ts))

    return heard_once(game, origin, add_and_acknowledge)


def added_pieces(addition: Addition, source: str, audience: Audience) -> list[Piece]:
    return [
        Piece(scene, text, source, key_of(scene, text), audience=audience)
        for scene, text in addition.items()
    ]
