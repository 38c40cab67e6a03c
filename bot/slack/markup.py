"""Between Slack's markup and plain text."""

import json
import re
from collections.abc import Sequence
from typing import Any

from classifier.text_files import tidy

Json = dict[str, Any]

_CONTROL = re.compile(r"<([@#!]|[a-z][a-z0-9+.-]{1,20}:)([^<>|\s]{1,2000})(?:\|([^<>]{0,2000}))?>")
PERMALINK = re.compile(r"https://[\w.-]{1,100}/archives/\w{1,20}/p\d{16}(?:\?\S{0,200})?")
# User ids stay out of answers, which readers see and exports hold.
_SOMEONE = "@someone"


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def clip(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def without_surrogates(payload: Json) -> Json:
    """JSON can carry half of an emoji, which cannot be stored as UTF-8."""
    mended: Json = json.loads(json.dumps(payload, ensure_ascii=False).encode(errors="ignore"))
    return mended


def from_markup(text: str, bot_user: str = "") -> str:
    def resolved(control: re.Match[str]) -> str:
        sign, target, label = control.groups()
        if sign == "@":
            return "" if target == bot_user else _SOMEONE
        if sign == "#":
            return f"#{label or 'channel'}"
        return label or (f"@{target.partition('^')[0]}" if sign == "!" else sign + target)

    plain = _CONTROL.sub(resolved, text).replace("```", "\n")
    return tidy(plain.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"))


def from_blocks(blocks: list[Json], bot_user: str = "") -> str:
    return tidy("\n".join(_block(block, bot_user) for block in blocks))


def from_attachment(attachment: Json, bot_user: str = "") -> str:
    """Its `fallback` is left out, as it only sums up the rest."""
    lines = [attachment.get(part) or "" for part in ("pretext", "title", "text")]
    for field in attachment.get("fields") or []:
        lines.append(_labelled([field.get("title") or "", field.get("value") or ""]))
    text = from_markup("\n".join(filter(None, lines)), bot_user)
    return tidy(f"{text}\n{from_blocks(attachment.get('blocks') or [], bot_user)}")


def _block(block: Json, bot_user: str) -> str:
    children = block.get("elements", [])
    match block.get("type"):
        case "rich_text":
            return "\n".join(_block(child, bot_user).rstrip("\n") for child in children)
        case "rich_text_section" | "rich_text_preformatted":
            return "".join(_inline(child, bot_user) for child in children)
        case "rich_text_quote":
            text = "".join(_inline(child, bot_user) for child in children)
            return "\n".join(f"> {line}" for line in text.splitlines())
        case "rich_text_list":
            numbered = block.get("style") == "ordered" and not block.get("indent")
            items = enumerate(children, block.get("offset", 0) + 1)
            marker = "" if block.get("indent") else "• "
            return "\n".join(
                (f"{n}. " if numbered else marker) + _block(x, bot_user) for n, x in items
            )
        case "section" | "header":
            texts = filter(None, [block.get("text"), *block.get("fields", [])])
            return "\n".join(from_markup(text["text"], bot_user) for text in texts)
        case "table":
            rows = [[_cell(cell or {}, bot_user) for cell in row] for row in block.get("rows", [])]
            return _table([row for row in rows if any(row)])
    return ""


def _cell(cell: Json, bot_user: str) -> str:
    text = _block(cell, bot_user) or str(cell.get("text") or cell.get("value") or "")
    return " ".join(text.split())


def _table(rows: list[list[str]]) -> str:
    """A line for each answer, after its heading."""
    if not _has_headings_on_top(rows):
        return "\n".join(_labelled(row) for row in rows)
    headings, *records = rows
    return "\n\n".join(
        "\n".join(_labelled(pair) for pair in zip(headings, record, strict=False) if pair[1])
        for record in records
    )


def _has_headings_on_top(rows: list[list[str]]) -> bool:
    """Headings run along the longer side. In a square, they are the side with less text."""
    if len(rows) < 2:
        return False
    top, left = rows[0], [row[0] for row in rows]
    if len(top) == len(left):
        return len("".join(top)) < len("".join(left))
    return len(top) > len(left)


def _labelled(cells: Sequence[str]) -> str:
    return ": ".join(cell.removesuffix(":") for cell in cells if cell)


def _inline(element: Json, bot_user: str) -> str:
    match element.get("type"):
        case "user":
            return "" if element.get("user_id") == bot_user else _SOMEONE
        case "emoji":
            return f":{element['name']}:"
        case "broadcast":
            return f"@{element['range']}"
        case "channel":
            return "#channel"
    text = str(element.get("text") or element.get("url") or "")
    # Bold is how people mark a heading.
    bold = element.get("style", {}).get("bold") and text.strip()
    return text.replace(bold, f"*{bold}*") if bold else text
