"""Turns what someone says of a reading into votes. Labels, counts and messages then follow."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.core import hooks, learning, outbox
from bot.core.election import time_after
from bot.core.game import Bot
from bot.core.permissions import SET_ASIDE
from bot.core.results import Result, result_of, submission_of
from classifier.reading.readings import Basis
from storage.answers import Answer
from storage.reviews import Reason
from storage.votes import Role, Vote, VoteKind


class Opinion(NamedTuple):
    facet: str
    category: str
    kind: VoteKind
    comment: str = ""


def correction(bot: Bot, result: Result, user: str, facet: str, label: str) -> list[Opinion]:
    """Someone who does not teach can only dispute a reading."""
    if bot.teaches(user):
        return [Opinion(facet, label, VoteKind.LABEL)]
    return [] if label == result.category(facet) else [Opinion(facet, label, VoteKind.DISPUTE)]


def confirmations(bot: Bot, result: Result, user: str) -> list[Opinion]:
    """A bystander cannot know what the writer meant, and may only be saying "seen"."""
    submission = submission_of(bot, result.answer_id)
    role = bot.role_of(user, submission)
    is_a_bystander = role == Role.MEMBER and submission and submission.owner not in (None, user)
    if is_a_bystander or not bot.teaches(user):
        return []
    opinions = []
    for facet, reading in result.readings.items():
        said = result.taps.get(facet) or result.typed.get(facet) or reading.category
        if role == Role.READER:
            # They agree with what they are shown, and not with a reading that has been corrected.
            said = result.category(facet)
        if reading.claimed and reading.basis != Basis.PICKED and said == reading.category:
            opinions.append(Opinion(facet, said, VoteKind.CONFIRMATION))
        elif role == Role.WRITER:
            opinions.append(Opinion(facet, said, VoteKind.APPROVAL))
    return opinions


def approval_of_a_card(bot: Bot, result: Result, reader: str) -> list[Opinion]:
    """It leaves out what readers disagree on, since only a label ends that."""
    facets = facets_on_card(bot, result)
    approvals = [Opinion(facet, result.category(facet), VoteKind.APPROVAL) for facet in facets]
    disagreements = bot.store.reviews.where(
        answer_id=result.answer_id, reason=Reason.READERS_DISAGREE, settled=False
    )
    left_out = {review.facet for review in disagreements}
    return [x for x in confirmations(bot, result, reader) + approvals if x.facet not in left_out]


def facets_on_card(bot: Bot, result: Result) -> list[str]:
    """Those that are still open, or all of them once none is."""
    reviews = bot.store.reviews.where(answer_id=result.answer_id)
    asked = [review for review in reviews if not review.settled] or reviews
    return [facet for facet in result.scene.facets if any(r.facet == facet for r in asked)]


def vote(
    bot: Bot,
    before: Result,
    user: str,
    via: str,
    opinions: Sequence[Opinion],
    withdrawn: Sequence[Vote] = (),
    at: float | None = None,
) -> None:
    """Take back some votes on an answer, and cast others. `at` is Slack's time, if there is one."""
    store = bot.store
    answer = store.answers.get(before.answer_id)
    if answer is None or not (opinions or withdrawn):
        return
    if answer.junk and any(x.kind in (VoteKind.LABEL, VoteKind.DISPUTE) for x in opinions):
        # It is kept all the same: its emoji stands, and counts if the answer is not junk.
        outbox.tell(bot, user, SET_ASIDE)
    submission = store.submissions.get(answer.submission_id)
    role = bot.role_of(user, submission)
    at = time_after(store.votes.on(answer.id)) if at is None else at
    for earlier in withdrawn:
        store.votes.delete(id=earlier.id)
    for facet, category, kind, comment in opinions:
        store.votes.cast(Vote(answer.id, facet, category, kind, user, role, via, at, comment))
    follow_votes(bot, answer)
    if submission and (after := result_of(bot, answer.id)):
        is_corrected = after.changed_by_votes() and after.categories != before.categories
        hooks.vote_cast(bot, submission, user, after if is_corrected else None)


def follow_votes(bot: Bot, answer: Answer) -> None:
    game = bot.game_of(answer)
    learning.relabel(game, answer)
    hooks.votes_changed(game, answer)
    if answer.submission_id:
        outbox.submission_changed(game, answer.submission_id)
    else:
        outbox.answer_changed(game, answer.id)


def set_revoked(bot: Bot, user: str, revoked: bool) -> int:
    """Take back all of a person's votes, or restore them. Returns on how many facets that was."""
    store, facets = bot.store, set()
    for answer_id in {vote.answer_id for vote in store.votes.where(voter=user)}:
        with store.transaction():
            for theirs in store.votes.where(answer_id=answer_id, voter=user, revoked=not revoked):
                if theirs.kind != VoteKind.OWN_WORD:
                    store.votes.update(theirs.id, revoked=revoked)
                    # An approval is only half of an "all right".
                    if theirs.kind != VoteKind.APPROVAL:
                        facets.add((answer_id, theirs.facet))
            if answer := store.answers.get(answer_id):
                follow_votes(bot, answer)
    return len(facets)
