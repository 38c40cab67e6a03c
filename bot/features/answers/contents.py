"""Finds the text in a Slack message: what was typed, forwarded, emailed or attached."""

import re
from collections.abc import Callable, Iterator

from bot.features.answers.understanding import Contents, Passage
from bot.slack.markup import PERMALINK, Json, from_attachment, from_blocks, from_markup
from classifier.errors import BearTestError

MOST_FILES = 10
_DEEPEST_FORWARD = 10
_UNKNOWN = ""
"""Stands for an author whom Slack does not name."""
_FALLBACK_PREFIX = re.compile(r"\[[^\]\n]{0,60}\] [^:\n]{0,80}: ?")
_NO_BODY = "That forward came without its text. Copy the answers and paste them to me instead."
_MY_OWN = "That is one of my own replies. Send me the answers themselves."
# Below this the two differ only in markup. Above it, Slack has cut `text` short.
_FULLER = 1.15
_SIGNS_OF_A_FORWARD = ("is_share", "is_msg_unfurl")
_SIGNS_OF_A_PREVIEW = ("from_url", "original_url", "app_unfurl_url", "is_app_unfurl")


def forwards(message: Json) -> list[Json]:
    attachments = message.get("attachments") or []
    return [a for a in attachments if any(map(a.get, _SIGNS_OF_A_FORWARD))]


def contents_of(
    message: Json, sender: str | None, bot_user: str, read_file: Callable[[Json], str]
) -> Contents:
    # With a shortcut, the message may be someone else's.
    writer = (message["user"],) if sender and message.get("user", sender) != sender else ()
    if bot_user in writer:
        return Contents(obstacles=[_MY_OWN])
    typed = _text(message, bot_user)
    contents = Contents(PERMALINK.sub("", typed).strip(), writer)
    files: list[tuple[Json, tuple[str, ...]]] = [(f, writer) for f in message.get("files") or []]
    for forward, authors in _nested(message, writer):
        if bot_user in authors:
            contents.obstacles.append(_MY_OWN)
            continue
        files += [(file, authors) for file in forward.get("files") or []]
        fallback = _FALLBACK_PREFIX.sub("", from_markup(forward.get("fallback") or ""), count=1)
        if text := PERMALINK.sub("", _text(forward, bot_user)).strip():
            contents.enclosed.append(Passage(text, authors, _is_automatic(forward)))
        elif not forward.get("files") and not _inner_forwards(forward):
            if fallback:
                contents.enclosed.append(Passage(fallback, authors, _is_automatic(forward)))
            else:
                contents.obstacles.append(_NO_BODY)
    _add_files(contents, files, read_file)
    contents.awaiting_link = bool(PERMALINK.search(typed)) and not forwards(message)
    return contents


def _is_automatic(forward: Json) -> bool:
    return forward.get("msg_subtype") == "bot_message"


def _add_files(
    contents: Contents, files: list[tuple[Json, tuple[str, ...]]], read_file: Callable[[Json], str]
) -> None:
    files = [(file, authors) for file, authors in files if file.get("mode") != "tombstone"]
    if len(files) > MOST_FILES:
        contents.obstacles.append(f"I read at most {MOST_FILES} files from one message.")
    for file, authors in files[:MOST_FILES]:
        is_email = file.get("mode") == "email"
        writers = (*authors, _UNKNOWN) if is_email else authors
        try:
            contents.enclosed.append(Passage(read_file(file), writers, is_automatic=is_email))
        except BearTestError as obstacle:
            contents.obstacles.append(str(obstacle))


def authors_of(message: Json) -> set[str]:
    """Everyone whose words it holds."""
    forwarded = {author for _, authors in _nested(message, ()) for author in authors}
    return {message.get("user") or _UNKNOWN, *forwarded} - {_UNKNOWN}


def _nested(message: Json, authors: tuple[str, ...]) -> Iterator[tuple[Json, tuple[str, ...]]]:
    for forward in _inner_forwards(message) if len(authors) < _DEEPEST_FORWARD else ():
        chain = (*authors, forward.get("author_id") or _UNKNOWN)
        yield forward, chain
        yield from _nested(forward, chain)


def _embedded(forward: Json) -> list[Json]:
    return [entry.get("message") or {} for entry in forward.get("message_blocks") or []]


def _inner_forwards(forward: Json) -> list[Json]:
    return forwards(forward) or [inner for m in _embedded(forward) for inner in forwards(m)]


def _text(message: Json, bot_user: str) -> str:
    """`text` and the blocks repeat one another, so only the fuller is used."""
    text = from_markup(message.get("text") or "", bot_user)
    blocks = message.get("blocks") or [b for m in _embedded(message) for b in m.get("blocks", [])]
    # `text` never repeats a table.
    tables = [block for block in blocks if block.get("type") == "table"]
    rich = from_blocks([block for block in blocks if block not in tables], bot_user)
    parts = [rich if len(rich) > _FULLER * len(text) else text, from_blocks(tables, bot_user)]
    parts += [from_attachment(attachment, bot_user) for attachment in _own_attachments(message)]
    return "\n".join(filter(None, parts))


def _own_attachments(message: Json) -> list[Json]:
    """Pasted cells and an app's fields are part of a message. Forwards and previews are not."""
    attachments = message.get("attachments") or [
        attachment for inner in _embedded(message) for attachment in inner.get("attachments") or []
    ]
    signs = (*_SIGNS_OF_A_FORWARD, *_SIGNS_OF_A_PREVIEW)
    return [attachment for attachment in attachments if not any(map(attachment.get, signs))]
