"""Block Kit's pieces, within its limits. People's words only ever go into plain text."""

import re
from collections.abc import Callable, Collection, Sequence

from bot.slack.markup import Json, clip, escape

_SECTION = 3000
_LABEL = 75
_TITLE = 24
# chat.update refuses more than 4,000, and counts them in bytes.
_BYTES_OF_TEXT = 3500
# Markup has no way to escape these.
_FORMATTING = re.compile(r"[*_~`]|:\S+:")


def plain(text: str, most: int = _SECTION, emoji: bool = False) -> Json:
    return {"type": "plain_text", "text": clip(text, most), "emoji": emoji}


def markup(text: str) -> Json:
    # Without `verbatim`, a bare "@here" would ping.
    return {"type": "mrkdwn", "text": clip(text, _SECTION), "verbatim": True}


def header(text: str, emoji: str = "") -> Json:
    shown = f":{emoji}: {text}" if emoji else text
    return {"type": "header", "text": plain(shown, 150, emoji=bool(emoji))}


def divider() -> Json:
    return {"type": "divider"}


def image(file_id: str, alt_text: str) -> Json:
    return {"type": "image", "slack_file": {"id": file_id}, "alt_text": alt_text}


def quotation(text: str, most: int) -> Json:
    return context(plain(f"“{clip(text, most)}”"))


def small(text: str) -> Json:
    return context(markup(text))


def message(text: str, body: Sequence[Json]) -> Json:
    """`text` is markup, for notifications and screen readers."""
    fitting = len(text.encode()[:_BYTES_OF_TEXT].decode(errors="ignore"))
    return {"text": clip(text, fitting), "blocks": list(body)}


def line(text: str, *buttons: Json) -> Json:
    """A message of one piece of markup."""
    return message(text, [section(text), *([actions(*buttons)] if buttons else [])])


def date(seconds: float, form: str, fallback: str) -> str:
    """Slack shows it in each person's own time zone."""
    return f"<!date^{int(seconds)}^{form}|{fallback}>"


def section(text: str, accessory: Json | None = None) -> Json:
    return _section(markup(text), accessory)


def plain_section(text: str, accessory: Json | None = None) -> Json:
    return _section(plain(text), accessory)


def captioned(caption: str, text: str) -> list[Json]:
    """A line of markup above plain text. They share a block unless Slack would format the text."""
    if _FORMATTING.search(text):
        return [*sections(caption), plain_section(text)]
    return [section(f"{caption}\n{escape(text)}".strip())]


def sections(text: str, block: Callable[[str], Json] = section) -> list[Json]:
    """As many as it takes, cut between lines where possible."""
    pieces = re.findall(rf"(?s).{{1,{_SECTION}}}(?:\n|$)|.{{1,{_SECTION}}} |.{{{_SECTION}}}", text)
    return [block(piece.strip()) for piece in pieces if piece.strip()]


def _section(text: Json, accessory: Json | None) -> Json:
    return {"type": "section", "text": text, **({"accessory": accessory} if accessory else {})}


def context(*texts: Json) -> Json:
    return {"type": "context", "elements": list(texts)}


def actions(*elements: Json) -> Json:
    return {"type": "actions", "elements": list(elements)}


def button(label: str, action: str, value: object = "-", **more: str) -> Json:
    text = plain(label, _LABEL, emoji=True)
    return {"type": "button", "text": text, "action_id": action, "value": str(value), **more}


def confirmation(title: str, text: str, yes: str) -> Json:
    """Added to a button, it makes Slack ask before it sends the press."""
    dialog = {"title": plain(title), "text": plain(text), "confirm": plain(yes)}
    return {"confirm": {**dialog, "deny": plain("Not now")}}


def option(label: str, value: str) -> Json:
    return {"text": plain(label, _LABEL, emoji=True), "value": value}


def menu(
    options: Sequence[Json], placeholder: str, chosen: str = "", action: str = "answer"
) -> Json:
    initial = next(({"initial_option": o} for o in options if o["value"] == chosen), {})
    select = {"type": "static_select", "action_id": action, "options": list(options)}
    return {**select, "placeholder": plain(placeholder, 150, emoji=True), **initial}


def grouped_menu(
    groups: Sequence[tuple[str, Sequence[Json]]], placeholder: str, action: str = "answer"
) -> Json:
    """Each group is a label and its options."""
    listed = [{"label": plain(label, _LABEL), "options": list(x)} for label, x in groups]
    select = {"type": "static_select", "action_id": action, "option_groups": listed}
    return {**select, "placeholder": plain(placeholder, 150)}


def checkboxes(options: Sequence[Json], ticked: Collection[str], action: str) -> Json:
    boxes = {"type": "checkboxes", "action_id": action, "options": list(options)}
    initial = [option for option in options if option["value"] in ticked]
    return {**boxes, "initial_options": initial} if initial else boxes


def text_box(most: int = _SECTION, multiline: bool = True, initial: str = "") -> Json:
    box = {"type": "plain_text_input", "action_id": "answer", "multiline": multiline}
    return {**box, "max_length": most, **({"initial_value": initial} if initial else {})}


def field(id: str, label: str, element: Json, hint: str = "", optional: bool = True) -> Json:
    block = {"type": "input", "block_id": id, "label": plain(label, 2000), "element": element}
    return {**block, "optional": optional, **({"hint": plain(hint, 2000)} if hint else {})}


def modal(title: str, body: Sequence[Json]) -> Json:
    view = {"type": "modal", "title": plain(title, _TITLE), "close": plain("Close")}
    return {**view, "blocks": list(body)}


def form(title: str, body: Sequence[Json], id: str, submit: str, subject: str = "") -> Json:
    sending = {"callback_id": id, "submit": plain(submit, _TITLE), "private_metadata": subject}
    return {**modal(title, body), **sending}


def notice(text: str) -> Json:
    return modal("Just so you know", [plain_section(text)])
