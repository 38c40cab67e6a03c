"""Draws any of the bot's messages from the store, as it stands when the message is sent."""

from bot.core import Core
from bot.slack.markup import Json
from bot.slack.views import blocks, card, result, statistics
from bot.statistics import TITLE
from storage.messages import Kind, Message


def draw(core: Core, message: Message, charts: bool = True) -> Json | None:
    """None if what it showed is gone."""
    match Kind(message.kind):
        case Kind.RESULT:
            submission = core.store.submissions.get(message.submission_id)
            return result.message(core, submission) if submission else None
        case Kind.CARD:
            return card.message(core, message)
        case Kind.SHARED_COPY:
            return result.shared_copy(core, str(message.user), message.text)
        case Kind.NOTICE:
            return {"text": message.text, "blocks": [blocks.section(message.text)]}
        case Kind.STATISTICS:
            body = statistics.figures_blocks(core, message.destination, charts)
            return {"text": TITLE, "blocks": body}
