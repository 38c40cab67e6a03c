"""From votes to labels. A label is a function of the votes that stand, and nothing else."""

from collections import Counter
from collections.abc import Iterable, Sequence

from classifier.questionnaire import Questionnaire
from storage.labels import Label
from storage.votes import BY_FORM, Vote, VoteKind


def newest_by_voter(votes: Iterable[Vote], facet: str, kind: VoteKind) -> list[Vote]:
    """Each person's newest vote on a facet. Both lists are oldest first."""
    newest: dict[str, Vote] = {}
    for vote in votes:
        if vote.facet == facet and vote.kind == kind:
            newest.pop(vote.voter, None)
            newest[vote.voter] = vote
    return list(newest.values())


def counted_votes(votes: Sequence[Vote], facet: str) -> list[Vote]:
    """Confirmations count only where nobody has voted."""
    labels = newest_by_voter(votes, facet, VoteKind.LABEL)
    return labels or newest_by_voter(votes, facet, VoteKind.CONFIRMATION)


def elect(questionnaire: Questionnaire, scene: str, votes: Sequence[Vote]) -> dict[str, Label]:
    """Most votes win, and the newest breaks a tie."""
    labels = {}
    for facet in dict.fromkeys(vote.facet for vote in votes):
        counted = counted_votes(votes, facet)
        choices = [questionnaire.current_id(scene, facet, vote.category) for vote in counted]
        if choices:
            winner = Counter(reversed(choices)).most_common(1)[0][0]
            labels[facet] = Label(winner, max(vote.id for vote in counted))
    return labels


def standing_picks(votes: Iterable[Vote], voter: str) -> dict[str, str]:
    """By facet, a person's picks in the form that no reaction of theirs has overtaken."""
    opinions = (VoteKind.LABEL, VoteKind.DISPUTE)
    newest = {v.facet: v for v in votes if v.voter == voter and v.kind in opinions and v.category}
    return {facet: vote.category for facet, vote in newest.items() if vote.via == BY_FORM}
