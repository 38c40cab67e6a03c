"""Slack may refuse a chart, a table, a new picture or sheer length. The words still go."""

import logging
from collections.abc import Callable

from slack_sdk.web import SlackResponse

from bot.slack.client.api import Refused
from bot.slack.markup import Json, clip

log = logging.getLogger("bear_test")

_TOO_LONG = "msg_blocks_too_long"
# The views.* methods have a name of their own for bad blocks.
_FAULTS_IN_BLOCKS = ("invalid_blocks", "invalid_arguments", _TOO_LONG)
_CHARACTERS_IN_ALL = 7000


def send_or_simplify(
    send: Callable[[Json], SlackResponse],
    content: Json,
    plain: Callable[[], Json | None] | None = None,
) -> tuple[SlackResponse, Json]:
    """Returns what was sent too. `plain` draws it again without charts and tables."""
    try:
        return send(content), content
    except Refused as refusal:
        if refusal.code not in _FAULTS_IN_BLOCKS:
            raise
        log.warning("%s. Sending it without pictures or charts.", refusal)
        too_long = refusal.code == _TOO_LONG
    simpler = (plain() if plain else None) or content
    simpler = {**simpler, "blocks": [b for b in simpler["blocks"] if b["type"] != "image"]}
    if not too_long:
        try:
            return send(simpler), simpler
        except Refused as refusal:
            if refusal.code != _TOO_LONG:
                raise
    shorter = {**simpler, "blocks": _shortened(simpler["blocks"])}
    return send(shorter), shorter


def has_picture(content: Json) -> bool:
    return any(block["type"] == "image" for block in content["blocks"])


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
