"""Turns an emoji, or a pick in the form, into votes."""

from collections.abc import Mapping
from functools import partial

import msgspec

from bot.core import hooks, learning, outbox, outcomes, voting
from bot.core.election import standing_picks
from bot.core.game import Bot, Game
from bot.core.jobs import VOTES_LANE, Command, RetryLater, Step, nothing
from bot.core.notices import Notice, takes_votes
from bot.core.outcomes import Outcome
from bot.core.results import Result, result_of, results_of
from bot.core.voting import Opinion
from classifier.games.emoji import (
    CONFIRM_EMOJI,
    UNSTATED_EMOJI,
    plain_name,
    primary_name,
    with_primary_name,
)
from classifier.games.questionnaire import UNSTATED
from classifier.games.samples import TaughtCue
from storage.messages import Message, Reaction
from storage.queues import Job
from storage.submissions import Submission
from storage.votes import BY_FORM, Role, VoteKind

WITHDRAW = "(withdraw)"
"""In place of a label, takes a pick back."""
_DISAPPROVAL = ("-1", "x")
_LONGEST_DOUBT = 300


class OfferToCorrect(Notice, frozen=True, tag="offer_to_correct"):
    """For someone who disapproves of a result, and has not said what is right."""


class MemberChanged(Notice, frozen=True, tag="member_changed"):
    """Tells the writer whatever other members have changed."""

    for_members_only = True


class WordTaught(Notice, frozen=True, tag="word_taught"):
    """For the reader who taught it. It may quote the answer, so it goes when that does."""

    cue: TaughtCue


class React(Command, frozen=True, tag="reaction"):
    """An emoji has been put on one of the bot's messages, or taken off."""

    lane = VOTES_LANE
    survives_forgetting = True

    user: str
    channel: str
    ts: str
    emoji: str
    at: float
    standing: bool

    def prepare(self, bot: Bot, job: Job) -> Step:
        if not has_meaning(bot, self.emoji):
            return nothing
        # Asked first: a post that stops being in doubt in between is then found below.
        in_doubt = bot.store.messages.any_in_doubt(lanes=(self.channel, self.user))
        message = bot.store.messages.at(self.channel, self.ts)
        if not message and in_doubt and bot.clock() - job.created_at < _LONGEST_DOUBT:
            raise RetryLater(
                "its message may not have been recorded yet", 2 * bot.timings.short_wait
            )
        if not message or not takes_votes(message):
            return nothing
        if self.standing and not bot.workspace.is_member(self.user):
            return nothing
        emoji = with_primary_name(self.emoji)
        return partial(_react, bot, Reaction(message.id, self.user, emoji, self.at, self.standing))


def has_meaning(bot: Bot, emoji: str) -> bool:
    return (
        any(_voting_emoji(one, emoji) for one in bot.on_offer) or plain_name(emoji) in _DISAPPROVAL
    )


def _voting_emoji(game: Game, emoji: str) -> str | None:
    """The one that this is, or is a man's or a woman's form of."""
    known = {category.emoji for *_, category in game.questionnaire.categories()}
    known |= {CONFIRM_EMOJI, UNSTATED_EMOJI}
    return next((x for x in (primary_name(emoji), plain_name(emoji)) if x in known), None)


def _react(bot: Bot, reaction: Reaction) -> None:
    store, user = bot.store, reaction.user
    message = store.messages.get(reaction.message_id)
    if message is None or not takes_votes(message) or not _is_news(bot, reaction):
        return
    on_a_card = message.submission_id is None
    if on_a_card and reaction.standing and user not in bot.readers:
        return
    store.reactions.put(reaction)
    results, shown = _answers_in(bot, message)
    if not (emoji := _voting_emoji(bot.game_of_message(message), reaction.emoji)):
        disapproves = reaction.standing and plain_name(reaction.emoji) in _DISAPPROVAL
        if disapproves and shown and not on_a_card:
            _offer_to_correct(bot, user, message.submission_id)
        return
    via = f"{message.id}:{reaction.emoji}"
    for result in results:
        # Nobody votes on a scene that the message keeps from them, but any vote can be undone.
        counts = reaction.standing and result.answer_id in shown
        opinions = _meaning(bot, emoji, result, user, on_a_card) if counts else []
        # Revoked votes go too, so that one that has been taken back cannot be restored.
        theirs = store.votes.where(answer_id=result.answer_id, voter=user)
        earlier = [vote for vote in theirs if vote.is_by(via)]
        voting.vote(bot, result, user, via, opinions, withdrawn=earlier, at=reaction.at)


def _is_news(bot: Bot, new: Reaction) -> bool:
    """Slack repeats and reorders events. At the same moment, taking an emoji off comes last."""
    old = bot.store.reactions.one(message_id=new.message_id, user=new.user, emoji=new.emoji)
    return old is None or (new.at, not new.standing) > (old.at, not old.standing)


def _answers_in(bot: Bot, message: Message) -> tuple[list[Result], set[int]]:
    """Those that a reply or a card is about, and the ids of the ones that it shows."""
    if message.submission_id is None:
        results = shown = list(filter(None, [result_of(bot, message.answer_id)]))
    else:
        outcome = outcomes.in_message(bot, message)
        results, shown = (
            results_of(bot, message.submission_id),
            outcome.readable if outcome else [],
        )
    return results, {result.answer_id for result in shown}


def _meaning(bot: Bot, emoji: str, result: Result, user: str, on_a_card: bool) -> list[Opinion]:
    if emoji == CONFIRM_EMOJI and on_a_card:
        return voting.approval_of_a_card(bot, result, user)
    if emoji == CONFIRM_EMOJI:
        return voting.confirmations(bot, result, user)
    if emoji == UNSTATED_EMOJI:
        facets = voting.facets_on_card(bot, result) if on_a_card else []
        return [Opinion(facet, UNSTATED, VoteKind.LABEL) for facet in facets]
    for facet in result.scene.facets.values():
        for category in facet.categories.values():
            if category.emoji == emoji:
                return voting.correction(bot, result, user, facet.id, category.id)
    return []


def _offer_to_correct(bot: Bot, user: str, submission_id: int | None) -> None:
    if not outbox.messages_of(bot, OfferToCorrect, submission_id=submission_id, destination=user):
        outbox.post(bot, OfferToCorrect(), user, submission_id=submission_id)


class Word(msgspec.Struct, frozen=True):
    """A word to teach, and the answer that it came up on."""

    answer: int
    facet: str
    category: str
    phrase: str


class Correct(Command, frozen=True, tag="correction"):
    lane = VOTES_LANE
    survives_forgetting = True

    user: str
    picks: dict[int, dict[str, str]]
    """By answer and facet: a label, or WITHDRAW."""
    cue: Word | None = None

    def prepare(self, bot: Bot, job: Job) -> Step:
        return partial(self.run, bot) if bot.workspace.is_member(self.user) else nothing

    def run(self, bot: Bot) -> None:
        for answer_id, picks in self.picks.items():
            if result := result_of(bot, answer_id):
                _pick(bot, result, self.user, picks)
        if self.cue:
            _teach(bot, self.user, self.cue)


def _teach(bot: Bot, reader: str, word: Word) -> None:
    if answer := bot.store.answers.get(word.answer):
        cue = TaughtCue(answer.scene, word.facet, word.category, word.phrase)
        learning.teach_word(bot, answer, cue)
        outbox.post(bot, WordTaught(cue), reader, answer_id=answer.id)
    else:
        outbox.tell(bot, reader, "That answer has just changed or gone, so no word was taught.")


def picks_of(bot: Bot, answer_id: int, user: str) -> dict[str, str]:
    return standing_picks(bot.store.votes.on(answer_id), user)


def _pick(bot: Bot, result: Result, user: str, picks: Mapping[str, str]) -> None:
    """A pick that stands already is left as it is."""
    game = bot.game_of_answer(result.answer_id)
    votes = game.store.votes.on(result.answer_id)
    standing, withdrawn, opinions = standing_picks(votes, user), [], []
    for facet, label in picks.items():
        if standing.get(facet) == label:
            continue
        withdrawn += [v for v in votes if (v.facet, v.voter, v.via) == (facet, user, BY_FORM)]
        if game.questionnaire.is_live(result.scene.id, facet, label):
            opinions += voting.correction(game, result, user, facet, label)
    voting.vote(game, result, user, BY_FORM, opinions, withdrawn)


@hooks.vote_cast.listen
def _tell_the_writer(
    bot: Bot, submission: Submission, voter: str, corrected: Result | None
) -> None:
    """Once, since the notice is kept up to date."""
    by_a_member = corrected and bot.role_of(voter, submission) == Role.MEMBER
    if by_a_member and submission.writer and not submission.private:
        told = outbox.messages_of(bot, MemberChanged, submission_id=submission.id)
        if not told:
            outbox.post(bot, MemberChanged(), submission.writer, submission_id=submission.id)


def changed_by_members(bot: Bot, outcome: Outcome) -> list[tuple[Result, str, str]]:
    """The answers and facets that other members have changed, and what each was before."""
    own = results_of(bot, outcome.submission.id, with_members=False)
    before = {result.answer_id: result.categories for result in own}
    return [
        (result, facet, before[result.answer_id][facet])
        for result in outcome.readable
        for facet, category in result.categories.items()
        if category != before[result.answer_id][facet]
    ]


class PutBack(Command, frozen=True, tag="put_back"):
    """The writer overrules whatever other members have changed."""

    lane = VOTES_LANE

    user: str
    submission_id: int

    def run(self, bot: Bot) -> None:
        if outcome := outcomes.shown_in(bot, self.user, self.submission_id):
            kind = VoteKind.LABEL if bot.teaches(self.user) else VoteKind.OWN_WORD
            for result, facet, before in changed_by_members(bot, outcome):
                voting.vote(bot, result, self.user, BY_FORM, [Opinion(facet, before, kind)])
