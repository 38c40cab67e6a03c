"""How a player disputes a reading, and how they hear that it stays as it is."""

from collections.abc import Sequence

from bot.core import care, hooks, outbox, voting
from bot.core.election import elect
from bot.core.game import Bot, Game
from bot.core.jobs import Command
from bot.core.notices import Notice, notice_in
from bot.core.results import Result, result_of
from storage.answers import Answer
from storage.submissions import Submission
from storage.votes import BY_OBJECTION, Role, Vote, VoteKind


class DisputeRejected(Notice, frozen=True, tag="dispute_rejected"):
    """It is kept up to date, so a reader who undoes and redoes something sends no second one."""

    vote_id: int


class Dispute(Command, frozen=True, tag="dispute"):
    """The subject says that a sentence is not them, without saying what is."""

    user: str
    source: str
    answer_id: int
    facet: str
    comment: str

    def run(self, bot: Bot) -> None:
        if result := result_of(bot, self.answer_id):
            via = f"{BY_OBJECTION} {self.source}"
            held = care.HeldComment(self.answer_id, via, self.comment)
            comment = care.screen_comment(bot, self.user, held)
            opinion = voting.Opinion(self.facet, "", VoteKind.DISPUTE, comment)
            voting.vote(bot, result, self.user, via, [opinion], at=0)


class WithdrawDispute(Command, frozen=True, tag="withdraw_dispute"):
    user: str
    answer_id: int
    vote_id: int

    def run(self, bot: Bot) -> None:
        if result := result_of(bot, self.answer_id):
            own = bot.store.votes.where(id=self.vote_id, answer_id=self.answer_id, voter=self.user)
            voting.vote(bot, result, self.user, BY_OBJECTION, [], withdrawn=own)
            bot.store.note_erasure()


def is_answered(answer: Answer, votes: Sequence[Vote], dispute: Vote) -> bool:
    """Whether a reader has since voted on that facet, or has found the answer to be junk."""
    return answer.junk or any(
        vote.role == Role.READER and vote.facet == dispute.facet and vote.id > dispute.id
        for vote in votes
        if vote.voter != dispute.voter
    )


def has_changed_nothing(game: Game, result: Result, votes: Sequence[Vote], dispute: Vote) -> bool:
    """Otherwise they got what they asked for, are told of a change, or made it themselves."""
    facet, now = dispute.facet, result.category(dispute.facet)
    earlier = [vote for vote in votes if vote.id < dispute.id]
    before = elect(game.questionnaire, result.scene.id, earlier).get(facet)
    is_news = facet in result.changed_by_votes() and (before is None or before.category != now)
    is_their_own_change = any(
        vote.kind == VoteKind.OWN_WORD and vote.facet == facet and vote.id > dispute.id
        for vote in votes
    )
    return now != dispute.category and not is_news and not is_their_own_change


@hooks.votes_changed.listen
def _tell_of_rejections(game: Game, answer: Answer) -> None:
    votes = game.store.votes.on(answer.id)
    # In the order that they were stored, since "That's not me" has no time.
    disputes = game.store.votes.where(answer_id=answer.id, kind=VoteKind.DISPUTE, revoked=False)
    newest = {(vote.voter, vote.facet): vote for vote in disputes}
    answered = [dispute for dispute in newest.values() if is_answered(answer, votes, dispute)]
    submission = game.store.submissions.get(answer.submission_id) if answered else None
    if submission is None or (result := result_of(game, answer.id)) is None:
        return
    sent = [notice_in(x) for x in outbox.messages_of(game, DisputeRejected, answer_id=answer.id)]
    for dispute in answered:
        notice = DisputeRejected(dispute.id)
        if (
            notice not in sent
            and dispute.facet in result.scene.facets
            and _is_the_players(game, submission, dispute)
            and has_changed_nothing(game, result, votes, dispute)
        ):
            outbox.post(
                game, notice, dispute.voter, submission_id=submission.id, answer_id=answer.id
            )


def _is_the_players(bot: Bot, submission: Submission, dispute: Vote) -> bool:
    """A bystander's emoji is a dispute too, but they are waiting for no answer."""
    if submission.owner is None and bot.store.sources.forgotten_at(dispute.voter):
        # Their vote on an email or a workflow post outlasts their being forgotten.
        return False
    is_their_result = dispute.voter in (submission.owner, submission.writer)
    return is_their_result or dispute.via.startswith(BY_OBJECTION)
