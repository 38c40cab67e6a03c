"""Everything that the store holds about one person, as text that they can read."""

from collections.abc import Iterator
from datetime import UTC, datetime

from bot.core import outcomes
from bot.core.consent import Viewer
from bot.core.game import Bot
from storage.consents import Consent
from storage.store import Store
from storage.submissions import Submission

# In characters. Slack refuses a message somewhere above 11,000.
_PAGE = 8000


def pages(bot: Bot, user: str) -> list[str]:
    store = bot.store
    with store.snapshot():
        parts = [_submission(bot, user, x) for x in store.submissions.sent_or_written_by(user)]
        parts += [_votes_and_notes(store, user), _rounds(store, user), _rest(store, user)]
        text = "\n\n".join(filter(None, map("\n".join, parts))) or "Nothing at all."
    full = []
    while len(text) > _PAGE:
        breaks = (text.rfind(space, _PAGE // 2, _PAGE) for space in "\n ")
        cut = next((place for place in breaks if place > 0), _PAGE)
        full.append(text[:cut])
        text = text[cut:].lstrip()
    return [*full, text]


def _submission(bot: Bot, user: str, submission: Submission) -> Iterator[str]:
    is_sender = submission.owner == user
    who = "You sent this" if is_sender else "Someone passed this on from you"
    where = "in private" if submission.private else f"in the channel {submission.channel}"
    title = bot.game_of(submission).questionnaire.title
    yield f"{_date(submission.created_at)}, {title}. {who}, {where}."
    if not is_sender and submission.writer not in (None, user):
        yield "Someone else wrote its answers."
        return
    outcome = outcomes.seen_as(bot, Viewer.SENDER if is_sender else Viewer.INSIDER, submission)
    for piece in outcome.pieces:
        words = f"“{piece.text or piece.held}”" if piece.text or piece.held else "no words kept"
        yield f"{piece.scene or 'Left out'}: {words}"
    for result in outcome.readable:
        read = [f"{facet} {category}" for facet, category in result.categories.items()]
        yield f"{result.scene.id} is read as: {', '.join(read)}"
    if outcome.portrait:
        yield f"Type: {outcome.portrait.name}"
    yield from (f"A reader's note: “{note}”" for note in outcome.notes)
    if submission.remark and is_sender:
        yield f"What I could not read: {submission.remark}"
    for copy in outcomes.shared_copies(bot, submission.id) if is_sender else ():
        agreed = _agreed(bot.store.consents.held_by(message_id=copy.id))
        yield f"Shared in the channel {copy.destination}{agreed}."


def _votes_and_notes(store: Store, user: str) -> Iterator[str]:
    """Without the answers that they were on, which may be other people's."""
    for vote in store.votes.where(voter=user):
        answer = store.answers.get(vote.answer_id)
        about = f"{answer.scene if answer else ''} {vote.facet} {vote.category}".strip()
        comment = f", with the comment “{vote.comment}”" if vote.comment else ""
        revoked = ", revoked" if vote.revoked else ""
        yield f"Your vote ({vote.kind.replace('_', ' ')}{revoked}): {about}{comment}"
    for note in store.notes.where(author=user):
        yield f"Your note to a player: “{note.text}”"


def _rounds(store: Store, user: str) -> Iterator[str]:
    for hosted in store.rounds.where(host=user):
        yield f"You hosted the round of {_date(hosted.created_at)} in {hosted.channel}."
    for player in store.players.where(user=user):
        if round := store.rounds.get(player.round_id):
            stage = player.stage.replace("_", " ") + (f" as {player.name}" if player.name else "")
            agreed = _agreed(store.consents.held_by(player_id=player.id))
            yield f"The round of {_date(round.created_at)} in {round.channel}: {stage}{agreed}."
    if guesses := store.guesses.where(guesser=user):
        right = sum(guess.correct for guess in guesses)
        yield f"Your guesses in rounds: {right} right of {len(guesses)}."
    if scores := store.scores.where(user=user):
        yield f"Your points in rounds: {sum(score.points for score in scores)}."


def _rest(store: Store, user: str) -> Iterator[str]:
    for walk in store.walks.where(user=user):
        yield f"Your walk has got to: {walk.scene}."
    if store.stops.one(user=user):
        yield "The game is stopped for you. I keep that for less than a day."
    if messages := store.messages.standing(lane=user):
        yield f"Where to find {len(messages):,} of my messages to you, to keep them up to date."
    if store.home_visitors.one(user=user):
        yield "That you have opened my Home tab."
    if asked_at := store.sources.forgotten_at(user):
        yield f"That you asked to be forgotten, on {_date(asked_at)}."
    if failed := [job for job in store.inbox.sent_or_written_by(user) if job.error]:
        yield f"{len(failed):,} of your messages or presses that I failed on, as they came."


def _agreed(consent: Consent | None) -> str:
    scenes = consent.scenes if consent else ()
    ticked = [agreed.scene for agreed in scenes if agreed.ticked]
    quoted = [agreed.scene for agreed in scenes if agreed.quote]
    telling = f", telling {', '.join(ticked)}" if ticked else ""
    return telling + (f", quoting {', '.join(quoted)}" if quoted else "")


def _date(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M UTC")
