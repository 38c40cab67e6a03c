"""A notice says which message the bot has to show. Its words are drawn when it is sent."""

from typing import ClassVar

from bot.core.game import Bot
from bot.core.jobs import Tagged
from storage.messages import Message


class Notice(Tagged, frozen=True):
    takes_votes: ClassVar[bool] = False
    """Whether an emoji on it is a correction."""
    offers_help: ClassVar[bool] = False
    """If so it is never deleted, except to forget the person."""
    changes_only_when_pressed: ClassVar[bool] = False
    """A press pays for its own rewrite, which spares `chat.update`. It must quote nobody."""
    for_members_only: ClassVar[bool] = False
    """Whether it goes to someone who did not write to the bot, and may be an outsider."""
    confirms_erasure: ClassVar[bool] = False
    """If so it waits until the erased text has left the store's files."""

    @classmethod
    def is_in(cls, message: Message) -> bool:
        return message.kind == cls.tag()

    def was_posted(self, bot: Bot, message: Message) -> None:
        """For a kind that has more to do then."""

    def was_not_posted(self, bot: Bot, message: Message) -> None:
        """For a kind that has something to undo when Slack refuses it for good."""


class Text(Notice, frozen=True, tag="notice"):
    """Words of the bot's own, as markup, which never change once they are posted."""

    text: str


class Reply(Notice, frozen=True, tag="result"):
    """A submission's one reply."""

    takes_votes = True


class WhichGame(Notice, frozen=True, tag="which_game"):
    """Asks its sender, in place of a reply, when a submission could answer either of two games."""


class PrivateCopy(Notice, frozen=True, tag="private_copy"):
    """A channel's result, with all that one person may see of it."""

    takes_votes = True
    for_members_only = True


class Ask(Notice, frozen=True, tag="ask"):
    """The questions on a result that is in a channel, or on one answer."""


class NotRemoved(Notice, frozen=True, tag="not_removed"):
    """Slack would not let the bot take someone's words out of this message."""

    channel: str
    ts: str
    code: str | None


def notice_in(message: Message) -> Notice:
    return Notice.from_json(message.kind, message.notice)


def kind_of(message: Message) -> type[Notice]:
    return Notice.kinds()[message.kind]


def takes_votes(message: Message) -> bool:
    return not message.withdrawn and kind_of(message).takes_votes
