"""Who has the say. What a facet is follows from the votes that stand, and from nothing else.

Readers outrank the writer, and the writer outranks other members. Every list is oldest first.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from classifier.games.questionnaire import Facet, Questionnaire
from classifier.reading.readings import MOST_WHEN_UNSURE, Basis, Reading
from storage.answers import Label
from storage.votes import BY_FORM, BY_TAP, Role, Vote, VoteKind

TICK = 1e-6
"""The step of Slack's timestamps."""
_PEOPLE_WHO_SETTLE_IT = 2
_OPINIONS = (VoteKind.LABEL, VoteKind.DISPUTE, VoteKind.OWN_WORD)
_AGREEMENTS = (VoteKind.CONFIRMATION, VoteKind.APPROVAL)


def newest_by_voter(votes: Iterable[Vote], facet: str, *kinds: VoteKind) -> list[Vote]:
    """Each person's newest vote of these kinds. "That's not me" names no category, and is none."""
    newest: dict[str, Vote] = {}
    for vote in votes:
        if vote.facet == facet and vote.kind in kinds and vote.category:
            newest.pop(vote.voter, None)
            newest[vote.voter] = vote
    return list(newest.values())


def counted_votes(votes: Sequence[Vote], facet: str) -> list[Vote]:
    """The highest rank's labels. Confirmations count only where there are none."""
    heard = _heard(votes, facet)
    labels = _unretracted(heard, facet, VoteKind.LABEL)
    for role in Role:
        if of_this_rank := [vote for vote in labels if vote.role == role]:
            return of_this_rank
    return _unretracted(heard, facet, VoteKind.CONFIRMATION)


def _heard(votes: Sequence[Vote], facet: str) -> list[Vote]:
    """Without other members, where the writer has spoken.

    The writer's tick accepts the result as they saw it, so it shuts out only later votes.
    """
    heard: list[Vote] = []
    has_ticked = False
    on_facet = [vote for vote in votes if vote.facet == facet]
    has_spoken = any(v.role != Role.MEMBER and v.kind == VoteKind.OWN_WORD for v in on_facet)
    for vote in on_facet:
        if vote.role == Role.WRITER and vote.kind in _AGREEMENTS:
            has_ticked = True
        if vote.role != Role.MEMBER or not (has_spoken or has_ticked):
            heard.append(vote)
    return heard


def _unretracted(votes: Sequence[Vote], facet: str, kind: VoteKind) -> list[Vote]:
    """A person's newest word wins, so a vote falls if they have since tapped or typed otherwise."""
    words = {v.voter: v.category for v in newest_by_voter(votes, facet, *_OPINIONS)}
    newest = newest_by_voter(votes, facet, kind)
    return [vote for vote in newest if words.get(vote.voter, vote.category) == vote.category]


def elect(questionnaire: Questionnaire, scene: str, votes: Sequence[Vote]) -> dict[str, Label]:
    """Within a rank most votes win, and the newest breaks a tie."""
    labels = {}
    for facet in dict.fromkeys(vote.facet for vote in votes):
        if not (counted := counted_votes(votes, facet)):
            continue
        choices = {v.voter: questionnaire.current_id(scene, facet, v.category) for v in counted}
        winner = Counter(reversed(choices.values())).most_common(1)[0][0]
        backers = [vote for vote in counted if choices[vote.voter] == winner]
        labels[facet] = Label(
            winner,
            newest_vote=max(vote.id for vote in counted),
            voters=tuple(vote.voter for vote in backers if vote.voter),
            by_reader=any(vote.role == Role.READER for vote in backers),
        )
    return labels


def writers_word(votes: Sequence[Vote], facet: str) -> Vote | None:
    """What sets the writer's result in place of the label, once they have tapped or typed.

    That is their newest word, until a label that counts is cast against it.
    """
    tapped_or_typed = {
        vote.voter
        for vote in votes
        if vote.facet == facet and vote.role != Role.MEMBER
        if vote.kind == VoteKind.OWN_WORD or vote.via == BY_TAP
    }
    words = [v for v in newest_by_voter(votes, facet, *_OPINIONS) if v.voter in tapped_or_typed]
    if not words or (words[-1].kind == VoteKind.LABEL and words[-1].via != BY_TAP):
        return None
    word = words[-1]
    later = [vote for vote in counted_votes(votes, facet) if vote.id > word.id]
    return None if any(vote.kind == VoteKind.LABEL for vote in later) else word


def standing_picks(votes: Iterable[Vote], voter: str) -> dict[str, str]:
    """By facet, a person's picks in the form that no later word of theirs has overtaken."""
    newest = {v.facet: v for v in votes if v.voter == voter and v.kind in _OPINIONS and v.category}
    return {facet: vote.category for facet, vote in newest.items() if vote.via == BY_FORM}


def time_after(votes: Iterable[Vote]) -> float:
    """For a vote that has no timestamp, as from a form. Our own clock is not Slack's."""
    return max((vote.at for vote in votes), default=0) + TICK


def recalled(facet: Facet, read: Reading, labels: Sequence[Label], person: str | None) -> Reading:
    """A text that has been labelled before may be read as its label. The newest comes first."""
    current = [replace(label, category=facet.current_id(label.category)) for label in labels]
    live = [label for label in current if label.category in facet.labels]
    if settled := _settled(live, person):
        return Reading(settled, 1.0, True, Basis.RECALLED, _rivals(read, settled))
    if live and read.confidence < MOST_WHEN_UNSURE and live[0].category != read.category:
        # One stranger's vote beats real doubt, but it is a guess too, and can be asked about.
        lean = live[0].category
        return replace(
            read, category=lean, basis=Basis.RECALLED, rivals=_rivals(read, lean), words=()
        )
    return read


def _settled(labels: Sequence[Label], person: str | None) -> str | None:
    """Their own label, or else a reader's, or else the one that most people agree on."""
    own = [label for label in labels if person in label.voters]
    readers = [label for label in labels if label.by_reader]
    if own or readers:
        return (own or readers)[0].category
    voters: dict[str, set[str]] = {}
    for label in labels:
        voters.setdefault(label.category, set()).update(label.voters)
    agreed = [category for category in voters if len(voters[category]) >= _PEOPLE_WHO_SETTLE_IT]
    return max(agreed, key=lambda category: len(voters[category]), default=None)


def _rivals(read: Reading, label: str) -> tuple[str, ...]:
    return tuple(other for other in (read.category, *read.rivals) if other != label)
