"""What people say about a reading: reactions, picks, disputes, junk and taught words."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from bot import counting, outgoing, reviewing
from bot.core import Core
from bot.election import newest_by_voter
from bot.results import result_of
from classifier.cues import Cue, CueFinder
from classifier.emoji import CONFIRM_EMOJI, UNSTATED_EMOJI, plain_name
from classifier.errors import BearTestError
from classifier.questionnaire import UNSTATED
from classifier.readings import Basis
from classifier.samples import TaughtCue
from classifier.words import clauses, phrase
from storage.answers import Answer
from storage.messages import Reaction
from storage.votes import Vote, VoteKind

WITHDRAW = "(withdraw)"
MAX_CUE_CHARACTERS = 60
TICK = 1e-6
"""The step of Slack's timestamps."""

_FORM = "form"
_NOT_ME = "not me"


def has_meaning(core: Core, emoji: str) -> bool:
    known = (category.emoji for *_, category in core.questionnaire.categories())
    return plain_name(emoji) in (CONFIRM_EMOJI, UNSTATED_EMOJI, *known)


def react(core: Core, reaction: Reaction) -> None:
    """Apply a reaction, or its removal, to a reply or a card."""
    store = core.store
    message = store.messages.get(reaction.message_id)
    if message is None or not message.takes_votes:
        return
    review = store.reviews.get(message.review_id)
    if review and reaction.standing and not core.is_reader(reaction.user):
        return
    if not store.messages.note_reaction(reaction):
        return
    if review:
        answers = list(filter(None, [store.answers.get(review.answer_id)]))
    else:
        answers = store.answers.of_submission(message.submission_id or 0)
    via = f"{message.id}:{reaction.emoji}"
    for answer in answers:
        earlier = [v for v in store.votes.on(answer.id) if (v.voter, v.via) == (reaction.user, via)]
        meant = _meaning(core, answer, reaction, review.facet if review else None)
        if earlier or meant:
            with _changing_votes(core, answer, reaction.user):
                for vote in earlier:
                    store.votes.withdraw(vote)
                for meaning in meant:
                    store.votes.cast(Vote(answer.id, *meaning, reaction.user, via, reaction.at))


def _meaning(
    core: Core, answer: Answer, reaction: Reaction, card_facet: str | None
) -> list[tuple[str, str, VoteKind]]:
    emoji = plain_name(reaction.emoji)
    if not reaction.standing:
        return []
    if emoji == CONFIRM_EMOJI:
        result = result_of(core, answer) if core.teaches(reaction.user) else None
        return [
            (facet, reading.category, VoteKind.CONFIRMATION)
            for facet, reading in (result.readings.items() if result else ())
            if reading.claimed and reading.basis != Basis.PICKED
        ]
    kind = _kind(core, reaction.user)
    if emoji == UNSTATED_EMOJI:
        return [(card_facet, UNSTATED, kind)] if card_facet else []
    return [
        (facet.id, category.id, kind)
        for scene, facet, category in core.questionnaire.categories()
        if category.emoji == emoji and scene.id == answer.scene
    ]


def _kind(core: Core, user: str) -> VoteKind:
    return VoteKind.LABEL if core.teaches(user) else VoteKind.DISPUTE


def standing_pick(core: Core, votes: Sequence[Vote], facet: str, user: str) -> Vote | None:
    """The person's pick in the form, unless a reaction of theirs has overtaken it."""
    newest = newest_by_voter(votes, facet, _kind(core, user))
    return next((vote for vote in newest if (vote.voter, vote.via) == (user, _FORM)), None)


def pick(core: Core, answer: Answer, user: str, picks: Mapping[str, str]) -> None:
    """Apply a correction form: for each facet a label, or WITHDRAW."""
    votes = core.store.votes.on(answer.id)
    awaited = {r.facet for r in core.store.reviews.of_answer(answer.id) if not r.settled}
    # A form has no timestamp, and this machine's clock is not Slack's.
    at = max((vote.at for vote in votes), default=0) + TICK
    with _changing_votes(core, answer, user):
        for facet, label in picks.items():
            standing = standing_pick(core, votes, facet, user)
            if label == WITHDRAW:
                for vote in votes:
                    if (vote.facet, vote.voter, vote.via) == (facet, user, _FORM):
                        core.store.votes.withdraw(vote)
            elif standing and standing.category == label and facet not in awaited:
                continue
            elif core.questionnaire.is_live(answer.scene, facet, label):
                vote = Vote(answer.id, facet, label, _kind(core, user), user, _FORM, at)
                core.store.votes.cast(vote)


def dispute(core: Core, answer: Answer, user: str, facet: str, comment: str) -> None:
    """The subject says that a sentence is not them, without saying what is."""
    with _changing_votes(core, answer, user):
        core.store.votes.cast(
            Vote(answer.id, facet, "", VoteKind.DISPUTE, user, _NOT_ME, 0, comment)
        )


def set_junk(core: Core, answer: Answer, reader: str, junk: bool) -> None:
    with _changing_votes(core, replace(answer, junk=junk), reader):
        core.store.answers.set_junk(answer.id, junk)
        if junk:
            core.store.cues.remove_taken_from(answer.id)


def cue_phrase(text: str) -> str:
    """A telling word or phrase, as it is stored."""
    if len(text) > MAX_CUE_CHARACTERS or len(clauses(text)) != 1:
        raise BearTestError(
            f"A cue is one word or short phrase, of up to {MAX_CUE_CHARACTERS} characters, "
            "with no commas or full stops in it."
        )
    return " ".join(text.casefold().split())


def teach_cue(core: Core, cue: TaughtCue, answer: Answer) -> None:
    """A cue that quotes the answer is part of it, and is forgotten with it."""
    finder = CueFinder([Cue(cue.facet, cue.category, phrase(cue.phrase))])
    quoted = any(map(finder.find, clauses(answer.text)))
    core.store.cues.add(cue, answer.id if quoted else None)


@contextmanager
def _changing_votes(core: Core, answer: Answer, actor: str) -> Iterator[None]:
    """Labels, counts, reviews and messages all follow, in the same transaction."""
    with core.store.transaction():
        before = result_of(core, answer)
        yield
        counting.relabel(core, answer)
        reviewing.reconcile(core, answer)
        outgoing.refresh_reply(core, answer.submission_id)
        after = result_of(core, answer)
        if not core.teaches(actor):
            # Whoever asks for a second opinion hears of it, even if they were told before.
            core.store.submissions.set_owner_told(answer.submission_id or 0, False)
        elif core.is_reader(actor) and before and after and before.paragraph != after.paragraph:
            _tell_owner(core, answer, actor)


def _tell_owner(core: Core, answer: Answer, reader: str) -> None:
    submission = core.store.submissions.get(answer.submission_id)
    if not submission or not submission.owner or submission.owner == reader:
        return
    if not submission.owner_told and outgoing.reply_of(core, submission.id):
        core.store.submissions.set_owner_told(submission.id, True)
        where = "above" if submission.private else f"in <#{submission.channel}>"
        text = (
            "A reader has looked at your answers and changed a sentence. "
            f"The new reading is in my reply {where}, and on my Home tab."
        )
        outgoing.tell(core, submission.owner, text, about=submission.id)
