"""What the bot has to say, without the words. Stored notices outlive upgrades, like commands."""

import msgspec

from bot.jobs.tagged import Tagged
from storage.messages import Message


class Notice(Tagged, frozen=True):
    @classmethod
    def is_in(cls, message: Message) -> bool:
        return message.kind == cls.tag()


class AboutAResult(Notice, frozen=True):
    """One that is drawn from its submission, and goes when that does."""


class Reply(AboutAResult, frozen=True, tag="result"):
    """A submission's one reply."""


class SceneTold(Notice, frozen=True, tag="scene"):
    scene: str
    step: int
    first: bool = False


class WalkPaused(Notice, frozen=True, tag="walk_paused"):
    step: int


class NothingAnswered(Notice, frozen=True, tag="nothing_answered"):
    pass


class Ask(Notice, frozen=True, tag="ask"):
    """The questions on one answer of a walk, or those of a result that is in a channel."""


class Support(Notice, frozen=True, tag="support"):
    grave: bool
    own_words: bool = True
    written_in: str = ""
    """The channel, if they wrote it where others can see."""


class HeldComment(msgspec.Struct, frozen=True):
    answer_id: int
    via: str
    text: str


class GentleQuestion(Notice, frozen=True, tag="gentle_question"):
    """Asks whether what may be serious is just the story."""

    keys: tuple[str, ...] = ()
    """Those of the pieces that it is about."""
    comment: HeldComment | None = None
    written_in: str = ""
    real: bool | None = None
    """What they said."""


class StillAsking(Notice, frozen=True, tag="still_asking"):
    question_id: int


class StillHere(Notice, frozen=True, tag="still_here"):
    """For anything that they send while the game is stopped."""


class Heard(Notice, frozen=True, tag="heard"):
    """For a reply to a word of care, when the game has not stopped."""


class CarriedOn(Notice, frozen=True, tag="carried_on"):
    pass


class NoLongerHeld(Notice, frozen=True, tag="no_longer_held"):
    pass


class PrivateCopy(AboutAResult, frozen=True, tag="private_copy"):
    """A channel's result, with all that one person may see of it."""


class TakenDown(Notice, frozen=True, tag="taken_down"):
    pass


class OfferToCorrect(AboutAResult, frozen=True, tag="offer_to_correct"):
    pass


class SharedCopy(AboutAResult, frozen=True, tag="shared_copy"):
    pass


class FixedCopy(Notice, frozen=True, tag="fixed_copy"):
    """A shared copy from a store of format 1, which holds its own text."""

    text: str


class FixedText(Notice, frozen=True, tag="notice"):
    """Any other notice from a store of format 1."""

    text: str


class Card(Notice, frozen=True, tag="card"):
    pass


class WordSuggested(Notice, frozen=True, tag="word_suggested"):
    pass


class NoCard(Notice, frozen=True, tag="no_card"):
    all_sent: bool


class SetAside(Notice, frozen=True, tag="set_aside"):
    """The answer that they tried to correct is junk."""


class ReaderChanged(AboutAResult, frozen=True, tag="reader_changed"):
    pass


class MemberChanged(AboutAResult, frozen=True, tag="member_changed"):
    pass


class NoteWritten(AboutAResult, frozen=True, tag="note_written"):
    author: str


class Statistics(Notice, frozen=True, tag="statistics"):
    pass


class Invitation(Notice, frozen=True, tag="invitation"):
    pass


class RoundOffer(Notice, frozen=True, tag="round_offer"):
    player_id: int


class TeamPortrait(Notice, frozen=True, tag="team_portrait"):
    pass


class Riddle(Notice, frozen=True, tag="riddle"):
    player_id: int


class Scores(Notice, frozen=True, tag="scores"):
    pass


class Forgotten(Notice, frozen=True, tag="forgotten"):
    pass


class NotRemoved(Notice, frozen=True, tag="not_removed"):
    channel: str
    ts: str
    code: str | None


class TheirData(Notice, frozen=True, tag="their_data"):
    text: str
    page: int
    pages: int


class TooMany(Notice, frozen=True, tag="too_many"):
    limit: int


class Apology(Notice, frozen=True, tag="apology"):
    pass


class FormDidNotOpen(Notice, frozen=True, tag="form_did_not_open"):
    pass


class Undelivered(Notice, frozen=True, tag="undelivered"):
    what: str
    """The tag of the notice that could not be posted."""
    channel: str | None
    code: str | None


TAKING_VOTES = (Reply, PrivateCopy, Card)
_KINDS = {kind.tag(): kind for kind in (*Notice.__subclasses__(), *AboutAResult.__subclasses__())}


def notice_in(message: Message) -> Notice:
    return msgspec.json.decode(message.notice, type=_KINDS[message.kind])


def takes_votes(message: Message) -> bool:
    return not message.withdrawn and any(x.is_in(message) for x in TAKING_VOTES)


def offers_help(message: Message) -> bool:
    """Such a message is never deleted, except to forget the person."""
    return any(x.is_in(message) for x in (Support, GentleQuestion, StillAsking, StillHere, Heard))


def is_an_open_question(message: Message | None) -> bool:
    notice = notice_in(message) if message and not message.withdrawn else None
    return isinstance(notice, GentleQuestion) and notice.real is None
