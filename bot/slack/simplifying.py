"""Slack may refuse a chart, a table, a picture or sheer length. The words still go."""

import logging
from dataclasses import replace
from hashlib import sha256
from typing import Any, NamedTuple

import msgspec
from slack_sdk.web import SlackResponse

from bot.core.game import Bot
from bot.slack import blocks
from bot.slack.api import Api, Refused
from bot.slack.markup import Json, clip

log = logging.getLogger("bear_test")

_TOO_LONG = "msg_blocks_too_long"
_NO_FILES_HERE = "slack_connect_file_link_sharing_blocked"
# The views.* methods have a name of their own for bad blocks.
_FAULTS_IN_BLOCKS = ("invalid_blocks", "invalid_arguments", _TOO_LONG, _NO_FILES_HERE)
_CHARACTERS_IN_ALL = 7000


class Sent(NamedTuple):
    response: SlackResponse | Json
    content: Json
    picture_may_follow: bool = False
    """Slack takes a few seconds to process a new picture, and refuses it until then."""


def digest(content: Json) -> str:
    return sha256(msgspec.json.encode(content)).hexdigest()


def send_or_simplify(
    bot: Bot, api: Api, method: str, content: Json, showing: str = "", **where: Any
) -> Sent:
    """`content` is a message or a view. `showing` is the digest of what is there already."""

    def send(body: list[Json], picture_may_follow: bool = False) -> Sent:
        shown = {**content, "blocks": body}
        if showing and digest(shown) == showing:
            return Sent({}, shown, picture_may_follow)
        arguments = {"view": shown} if method.startswith("views.") else shown
        return Sent(api.call(method, **where, **arguments), shown, picture_may_follow)

    # A refused call may spend the trigger that opens a form, so there is no second try.
    body = (
        _without_vanished(bot, api, content["blocks"])
        if "trigger_id" in where
        else content["blocks"]
    )
    try:
        return send(body)
    except Refused as refusal:
        if refusal.code not in _FAULTS_IN_BLOCKS:
            raise
        log.warning("%s. Sending it more simply.", refusal)
        code = refusal.code
    if (rest := _without_vanished(bot, api, body)) != body:
        return send_or_simplify(bot, api, method, {**content, "blocks": rest}, showing, **where)
    may_follow = code != _NO_FILES_HERE and any(block["type"] == "image" for block in body)
    if code != _TOO_LONG:
        try:
            return send(in_words(body), may_follow)
        except Refused as refusal:
            if refusal.code != _TOO_LONG:
                raise
    return send(_shortened(in_words(body)), may_follow)


def _without_vanished(bot: Bot, api: Api, body: list[Json]) -> list[Json]:
    return [
        block
        for block in body
        if block["type"] != "image" or not _has_vanished(bot, api, block["slack_file"]["id"])
    ]


def _has_vanished(bot: Bot, api: Api, file_id: str) -> bool:
    """An admin or a retention rule has deleted it, and the bot does not put it back."""
    try:
        api.call("files.info", file=file_id)
    except Refused as refusal:
        if refusal.code in ("file_not_found", "file_deleted"):
            with bot.store.transaction():
                for picture in bot.store.pictures.where(file_id=file_id):
                    bot.store.pictures.put(replace(picture, file_id=None))
            return True
    return False


def in_words(body: list[Json]) -> list[Json]:
    """Without pictures and charts, and with tables as text."""
    plain = []
    for block in body:
        if block["type"] == "data_table":
            heading, *rows = [" · ".join(cell["text"] for cell in row) for row in block["rows"]]
            plain.append(blocks.section(f"*{block['caption']}* ({heading.lower()})"))
            plain += blocks.sections("\n".join(rows), blocks.plain_section)
        elif block["type"] not in ("image", "data_visualization"):
            plain.append(block)
    return plain


def _shortened(body: list[Json]) -> list[Json]:
    """The small print stays, and the other quotations and asides go."""
    kept = [block for block in body[:-1] if block["type"] != "context"] + body[-1:]
    sections = [block for block in kept if block["type"] == "section" and "text" in block]
    most = _CHARACTERS_IN_ALL // max(len(sections), 1)
    return [
        {**block, "text": {**block["text"], "text": clip(block["text"]["text"], most)}}
        if block in sections
        else block
        for block in kept
    ]
