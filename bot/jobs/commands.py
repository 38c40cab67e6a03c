"""What people ask for. Queued commands outlive upgrades: a tag or field is never changed."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any

import msgspec

from bot.jobs.tagged import Tagged
from storage.consents import Consent
from storage.queues import Inbox, Job, Priority

WITHDRAW = "(withdraw)"
"""In place of a label, takes a pick back."""


class Command(Tagged, frozen=True):
    pass


class ReadMessage(Command, frozen=True, tag="message"):
    """A message, command or shortcut, whose text may still have to be downloaded."""

    user: str | None
    source: str
    message: dict[str, Any]
    bot_user: str
    channel: str
    private: bool = True
    thread_ts: str | None = None
    version: float = 0
    """Slack's time for this state of the message. A command or shortcut has none."""
    addressed: bool = True
    reads_typed: bool = True
    """False if only what it encloses is of interest."""


class SubmitForm(Command, frozen=True, tag="form"):
    user: str
    source: str
    answers: dict[str, str]
    picks: dict[str, dict[str, str]]


class AnswerAgain(Command, frozen=True, tag="answer_again"):
    user: str
    source: str
    submission_id: int
    scene: str
    text: str


class Place(Command, frozen=True, tag="place"):
    user: str
    submission_id: int
    scene: str
    piece_key: str | None = None
    """None for whatever was left out."""


class MoveAnswers(Command, frozen=True, tag="move"):
    user: str
    submission_id: int
    moves: dict[int, str | None]
    """For each answer its new scene, or None to drop it."""


class ReadNextSet(Command, frozen=True, tag="read_next_set"):
    user: str
    submission_id: int


class WalkMove(StrEnum):
    START = "start"
    START_AGAIN = "start_again"
    SKIP = "skip"
    BACK = "back"
    STOP = "stop"
    FINISH = "finish"
    TAP_INSTEAD = "tap_instead"
    CARRY_ON = "carry_on"
    """After the game has stopped for a grave answer."""


class Steer(Command, frozen=True, tag="steer"):
    user: str
    move: WalkMove
    place: tuple[int, int] | None = None
    """The submission and step that the button was drawn for."""


class Tap(Command, frozen=True, tag="tap"):
    user: str
    question_id: int
    label: str


class SayIfReal(Command, frozen=True, tag="say_if_real"):
    user: str
    question_id: int
    real: bool


class React(Command, frozen=True, tag="reaction"):
    user: str
    channel: str
    ts: str
    emoji: str
    at: float
    standing: bool


class Word(msgspec.Struct, frozen=True):
    """A word to teach, and the answer that it came up on."""

    answer: int
    facet: str
    category: str
    phrase: str


class Correct(Command, frozen=True, tag="correction"):
    user: str
    picks: dict[int, dict[str, str]]
    """By answer and facet: a label, or WITHDRAW."""
    cue: Word | None = None


class Approve(Command, frozen=True, tag="approve"):
    user: str
    answer_id: int
    standing: bool


class SetJunk(Command, frozen=True, tag="junk"):
    user: str
    answer_id: int
    junk: bool


class Dispute(Command, frozen=True, tag="dispute"):
    user: str
    source: str
    answer_id: int
    facet: str
    comment: str


class WithdrawDispute(Command, frozen=True, tag="withdraw_dispute"):
    user: str
    answer_id: int
    vote_id: int


class WriteNote(Command, frozen=True, tag="note"):
    user: str
    source: str
    submission_id: int
    text: str


class NextCard(Command, frozen=True, tag="next_card"):
    user: str


class ShowStatistics(Command, frozen=True, tag="statistics"):
    user: str


class Share(Command, frozen=True, tag="share"):
    user: str
    channel: str
    consent: Consent


class TakeDown(Command, frozen=True, tag="take_down"):
    user: str
    message_id: int


class OpenInPrivate(Command, frozen=True, tag="open_in_private"):
    user: str
    submission_id: int


class ShowAll(Command, frozen=True, tag="show_all"):
    """The writer allows a colleague's forward to be shown whole, or takes that back."""

    user: str
    submission_id: int
    allowed: bool


class TakeDownForward(Command, frozen=True, tag="take_down_forward"):
    user: str
    submission_id: int


class PutBack(Command, frozen=True, tag="put_back"):
    user: str
    submission_id: int


class SendTheirData(Command, frozen=True, tag="send_their_data"):
    user: str


class StartRound(Command, frozen=True, tag="start_round"):
    user: str
    channel: str
    when: str
    """The time of the reveal, as it was typed."""


class Play(Command, frozen=True, tag="play"):
    user: str
    round_id: int
    new_walk: bool = False


class Decide(Command, frozen=True, tag="decide"):
    user: str
    player_id: int
    consent: Consent | None = None
    """None to keep theirs private, or to withdraw."""


class HostMove(StrEnum):
    REVEAL = "reveal"
    SHOW_ANSWERS = "show_answers"
    CLOSE = "close"
    CANCEL = "cancel"


class Host(Command, frozen=True, tag="host"):
    user: str
    round_id: int
    move: HostMove


class MakeGuess(Command, frozen=True, tag="guess"):
    user: str
    quoted_player: int
    guessed_player: int


class Forget(Command, frozen=True, tag="forget"):
    user: str


class KeepForgetting(Command, frozen=True, tag="keep_forgetting"):
    user: str


class ForgetSource(Command, frozen=True, tag="deletion"):
    deleted: str
    user: str | None = None


_KINDS = {kind.tag(): kind for kind in Command.__subclasses__()}


def command_in(job: Job) -> Command:
    return msgspec.json.decode(job.payload, type=_KINDS[job.kind])


def enqueue(inbox: Inbox, command: Command, authors: Iterable[str] = ()) -> None:
    """Call it in a transaction. `authors` wrote any words that the command passes on."""
    user: str | None = getattr(command, "user", None)
    lane = user or getattr(command, "channel", "")
    if isinstance(command, React | Correct | Approve | PutBack):
        # A vote may wait on a look-up, which must not hold up the person's answers.
        lane = f"votes:{lane}"
    # Giving consent is as urgent as taking it back, or the one could overtake the other.
    is_consent = isinstance(command, Share | TakeDown | ShowAll | TakeDownForward | Decide | Host)
    if is_consent:
        lane = f"consent:{lane}"
    is_urgent = is_consent or isinstance(command, Forget | KeepForgetting | ForgetSource)
    id = inbox.put(
        command.tag(),
        lane,
        command.to_json(),
        priority=Priority.URGENT if is_urgent else Priority.NORMAL,
    )
    inbox.set_whose(id, user, getattr(command, "source", None), authors)
