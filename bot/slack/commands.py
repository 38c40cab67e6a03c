"""What follows `/bear`. Each returns what only its sender sees."""

from collections.abc import Callable
from difflib import get_close_matches

from bot import outgoing, reviewing
from bot.core import Core
from bot.slack import inbox
from bot.slack.markup import Json, from_markup
from bot.slack.views import blocks, guides
from bot.slack.views.names import COMMAND, Button
from storage.messages import Kind

READERS_ONLY = "Sorry, that is for the readers. You can correct your own result with its buttons."
_NO_READERS = "Sorry, that is for the readers, and whoever runs me has not named any."
_IN_OUR_DM = "I'll answer in our direct messages."


def run(core: Core, command: Json, bot_user: str) -> Json:
    user = command["user_id"]
    words = " ".join(from_markup(command["text"]).casefold().split())
    if words in SUBCOMMANDS:
        return SUBCOMMANDS[words](core, user)
    near = get_close_matches(words[:40], SUBCOMMANDS.keys() - {"forget yes"}, 1, cutoff=0.75)
    if near and not core.splitter.split(words[:40]).answers:
        return {"text": f"Did you mean `{COMMAND} {near[0]}`?"}
    source = f"command:{command['trigger_id']}"
    inbox.enqueue_private(core, user, source, {"text": command["text"]}, bot_user)
    return {"text": _IN_OUR_DM}


def refusal_for_non_reader(core: Core) -> str:
    return READERS_ONLY if core.settings.readers else _NO_READERS


def _help(core: Core, user: str) -> Json:
    return {"text": "How I work", "blocks": guides.help_blocks(core)}


def _emoji(core: Core, user: str) -> Json:
    return {"text": "The emoji key", "blocks": guides.emoji_key(core)}


def _stats(core: Core, user: str) -> Json:
    with core.store.transaction():
        outgoing.sync(core, core.store.messages.add(Kind.STATISTICS, user))
    return {"text": _IN_OUR_DM}


def _review(core: Core, user: str) -> Json:
    if not core.is_reader(user):
        return {"text": refusal_for_non_reader(core)}
    with core.store.transaction():
        reviewing.send_next_card(core, user)
    return {"text": _IN_OUR_DM}


def _cues(core: Core, user: str) -> Json:
    if not core.is_reader(user):
        return {"text": refusal_for_non_reader(core)}
    return {"text": "Taught words", "blocks": guides.taught_cues(core)}


def _ask_before_forgetting(core: Core, user: str) -> Json:
    text = (
        "This removes every answer that you sent or wrote, what I learned from them, and my "
        f"replies. It cannot be undone. Press the button, or type `{COMMAND} forget yes`."
    )
    button = blocks.button("Forget everything", Button.FORGET, user, style="danger")
    return {"text": text, "blocks": [blocks.section(text), blocks.actions(button)]}


def forget(core: Core, user: str) -> Json:
    inbox.enqueue(core, inbox.Task.FORGET, user, user=user)
    return {"text": "Forgetting you now. I'll confirm in our direct messages."}


SUBCOMMANDS: dict[str, Callable[[Core, str], Json]] = {
    "help": _help,
    "emoji": _emoji,
    "stats": _stats,
    "review": _review,
    "cues": _cues,
    "forget": _ask_before_forgetting,
    "forget yes": forget,
}
