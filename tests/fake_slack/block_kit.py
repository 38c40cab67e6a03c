"""Block Kit's documented limits."""

import json

_ANYWHERE = {"section", "header", "context", "actions", "divider", "image", "input"}
_FIGURES = {"data_table", "data_visualization"}
_SURFACES = {
    "message": (50, _ANYWHERE | _FIGURES),
    "home": (100, _ANYWHERE | _FIGURES),
    "modal": (100, _ANYWHERE),
}
_CHOOSERS = {"static_select", "users_select", "conversations_select", "checkboxes", "radio_buttons"}
_ELEMENTS = {
    "section": _CHOOSERS | {"button", "overflow", "image"},
    "actions": _CHOOSERS | {"button", "overflow", "datetimepicker"},
    "input": _CHOOSERS | {"plain_text_input", "datetimepicker"},
}
_MOST_OPTIONS = {"static_select": 100, "checkboxes": 10, "radio_buttons": 10, "overflow": 5}
_MESSAGE_CHARACTERS = 11_000


class Invalid(Exception):
    def __init__(self, rule, code="invalid_blocks"):
        super().__init__(rule)
        self.code = code
        self.pointer = "/blocks"

    @property
    def message(self):
        return f"[ERROR] {self} [json-pointer:{self.pointer}]"


def _require(holds, rule):
    if not holds:
        raise Invalid(rule)


def _between(least, items, most, what):
    _require(least <= len(items) <= most, f"{what} must number {least} to {most}, not {len(items)}")


def _distinct(ids, what):
    given = [id for id in ids if id is not None]
    _require(len(given) == len(set(given)), f"{what} repeat")
    for id in given:
        _between(1, id, 255, what)


def _text(text, most, markup=False):
    allowed = ("plain_text", "mrkdwn") if markup else ("plain_text",)
    _require(text["type"] in allowed, f"{text['type']} is not allowed")
    _between(1, text["text"], most, "text")
    _require(text["type"] == "plain_text" or text.get("verbatim"), "a bare @here would ping")


def check_view(view):
    check_blocks(view["blocks"], view["type"])
    if view["type"] == "modal":
        for key in ("title", *({"submit", "close"} & view.keys())):
            _text(view[key], 24)
        _between(0, view.get("private_metadata", ""), 3000, "private_metadata")
        has_inputs = any(block["type"] == "input" for block in view["blocks"])
        _require("submit" in view or not has_inputs, "inputs need a submit button")


def check_blocks(blocks, surface):
    most, kinds = _SURFACES[surface]
    _between(0, blocks, most, "blocks")
    _distinct([block.get("block_id") for block in blocks], "block ids")
    _between(0, [b for b in blocks if b["type"] == "data_visualization"], 2, "charts")
    if surface == "message" and len("".join(texts_in(blocks))) > _MESSAGE_CHARACTERS:
        raise Invalid("too much text in all", "msg_blocks_too_long")
    if surface == "home":
        pickers = [item for item in objects_in(blocks) if item.get("type") == "datetimepicker"]
        _require(not pickers, "no datetimepicker in a home")
    for index, block in enumerate(blocks):
        try:
            _require(block["type"] in kinds, f"no {block['type']} block in a {surface}")
            _check_block(block)
        except Invalid as invalid:
            invalid.pointer = f"/blocks/{index}"
            raise


def _check_block(block):
    match block["type"]:
        case "section":
            _check_section(block)
        case "header":
            _text(block["text"], 150)
        case "image":
            _check_image(block)
        case "context":
            _check_context(block["elements"])
        case "actions":
            _between(1, block["elements"], 25, "actions")
            _distinct([element.get("action_id") for element in block["elements"]], "action ids")
            for element in block["elements"]:
                _check_element(element, "actions")
        case "input":
            for key in ("label", *({"hint"} & block.keys())):
                _text(block[key], 2000)
            _check_element(block["element"], "input")
        case "data_table":
            _check_table(block)
        case "data_visualization":
            _check_chart(block)


def _check_section(section):
    if "text" in section or "fields" not in section:
        _text(section["text"], 3000, markup=True)
    if "fields" in section:
        _between(1, section["fields"], 10, "fields")
        for field in section["fields"]:
            _text(field, 2000, markup=True)
    if "accessory" in section:
        _check_element(section["accessory"], "section")


def _check_context(elements):
    _between(1, elements, 10, "context elements")
    for element in elements:
        if element["type"] == "image":
            _check_image(element)
        else:
            _text(element, 3000, markup=True)


def _check_image(image):
    _between(1, image.get("alt_text", ""), 2000, "alt_text")
    _require(("slack_file" in image) != ("image_url" in image), "an image needs one source")
    if "title" in image:
        _text(image["title"], 2000)


def _check_element(element, block_type):
    kind = element["type"]
    _require(kind in _ELEMENTS[block_type], f"no {kind} element in {block_type}")
    _distinct([element.get("action_id")], "action ids")
    if "placeholder" in element:
        _text(element["placeholder"], 150)
    if "confirm" in element:
        _check_confirmation(element["confirm"])
    if kind in _MOST_OPTIONS:
        _check_options(element)
    match kind:
        case "button":
            _check_button(element)
        case "image":
            _check_image(element)
        case "plain_text_input":
            _require(element.get("max_length", 1) <= 3000, "max_length")
            _between(0, element.get("initial_value", ""), 3000, "initial_value")
        case "users_select":
            _require(str(element.get("initial_user", "U")).startswith(("U", "W")), "initial_user")
        case "datetimepicker":
            seconds = element.get("initial_date_time", 10**9)
            _require(isinstance(seconds, int) and len(str(seconds)) == 10, "initial_date_time")


def _check_button(button):
    _text(button["text"], 75)
    _require(button.get("style", "primary") in ("primary", "danger"), "no such style")
    if "value" in button:
        _between(1, button["value"], 2000, "a button's value")
    if "url" in button:
        _between(1, button["url"], 3000, "a button's url")


def _check_confirmation(dialog):
    _text(dialog["text"], 300, markup=True)
    for key, most in (("title", 100), ("confirm", 30), ("deny", 30)):
        _text(dialog[key], most)


def _check_options(element):
    for group in element.get("option_groups", [element]):
        _between(1, group["options"], _MOST_OPTIONS[element["type"]], "options")
    options = options_of(element)
    _distinct([option["value"] for option in options], "option values")
    initial = element.get("initial_options", [element.get("initial_option", options[0])])
    _require(initial and all(option in options for option in initial), "no such initial option")
    for option in options:
        for key in ("text", *({"description"} & option.keys())):
            _text(option[key], 75, markup=element["type"] in ("checkboxes", "radio_buttons"))
        _between(1, option["value"], 150, "an option's value")


def _check_table(table):
    _require(table["caption"] and 1 <= table.get("page_size", 1) <= 100, "caption or page size")
    _between(2, table["rows"], 201, "rows")
    _between(1, table["rows"][0], 20, "columns")
    _require(len({len(row) for row in table["rows"]}) == 1, "ragged rows")
    _require(all(cell["text"] for row in table["rows"] for cell in row), "an empty cell")
    _between(0, "".join(texts_in(table)), 20_000, "a table's text")


def _check_chart(block):
    _between(1, block["title"], 50, "a chart's title")
    categories = block["chart"]["axis_config"]["categories"]
    _between(1, categories, 20, "points")
    _between(1, block["chart"]["series"], 12, "series")
    for series in block["chart"]["series"]:
        _require([point["label"] for point in series["data"]] == categories, "a point a category")
        for label in (series["name"], *categories):
            _between(1, label, 20, "a label")


def options_of(menu):
    return [option for group in menu.get("option_groups", [menu]) for option in group["options"]]


def objects_in(value):
    """Every dict at any depth, each after those that it holds."""
    found = []
    json.loads(json.dumps(value), object_hook=lambda item: found.append(item) or item)
    return found


def files_in(value):
    return [item["slack_file"]["id"] for item in objects_in(value) if "slack_file" in item]


def texts_in(value, kinds=("plain_text", "mrkdwn", "raw_text")):
    return [item["text"] for item in objects_in(value) if item.get("type") in kinds]
