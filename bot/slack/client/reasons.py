"""Why Slack refused a block, in words that are safe to log."""

import re

from bot.slack.markup import Json

_MOST_REASONS = 3
# Slack states the rule, and may then quote the value, which can be part of an answer. So the
# rule is kept up to its first punctuation, with the name of a field or type if one follows.
_RULE = re.compile(r"(?:\[[A-Z]+\] )?([\w ]*(?:field|property|type): \w+|[\w ]*)")
_POINTER = re.compile(r"\[json-pointer:(/[\w/]*)\]$")


def reasons_in(body: Json) -> list[str]:
    """Such as "must be less than 3001 characters at /blocks/2/text/text"."""
    messages = list((body.get("response_metadata") or {}).get("messages") or [])
    for error in body.get("errors") or []:
        # blocks.validate lists its findings in parts.
        if isinstance(error, dict):
            messages.append(f"{error.get('message', '')} [json-pointer:{error.get('pointer')}]")
    return [reason for message in messages[:_MOST_REASONS] if (reason := _reason(str(message)))]


def _reason(message: str) -> str:
    parts = (_RULE.match(message), _POINTER.search(message))
    return " at ".join(part[1].strip() for part in parts if part and part[1].strip())
