"""Block Kit's documented limits."""

import json

_ANYWHERE = {"section", "header", "context", "actions", "divider"}
_FIGURES = {"data_table", "data_visualization"}
_SURFACES = {
    "message": (50, _ANYWHERE | _FIGURES),
    "home": (100, _ANYWHERE | _FIGURES),
    "modal": (100, _ANYWHERE | {"input"}),
}
_MESSAGE_CHARACTERS = 13_200


class Invalid(Exception):
    pass


def _require(holds, rule):
    if not holds:
        raise Invalid(rule)


def _between(least, items, most, what):
    _require(least <= len(items) <= most, f"{what}: {len(items)} is not {least} to {most}")


def _distinct(ids, what):
    given = [id for id in ids if id is not None]
    _require(len(given) == len(set(given)), f"{what} repeat")
    for id in given:
        _between(1, id, 255, what)


def _text(text, most, markup=False):
    _require(
        text["type"] in ("plain_text", "mrkdwn")[: 1 + markup], f"{text['type']} is not allowed"
    )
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
    if surface == "message":
        _between(0, "".join(texts_in(blocks)), _MESSAGE_CHARACTERS, "all text")
    for block in blocks:
        _require(block["type"] in kinds, f"no {block['type']} block in a {surface}")
        _check_block(block)


def _check_block(block):
    match block["type"]:
        case "section":
            _text(block["text"], 3000, markup=True)
            if "accessory" in block:
                _check_element(block["accessory"])
        case "header":
            _text(block["text"], 150)
        case "context":
            _between(1, block["elements"], 10, "context elements")
            for element in block["elements"]:
                _text(element, 3000, markup=True)
        case "actions":
            _between(1, block["elements"], 25, "actions")
            _distinct([element["action_id"] for element in block["elements"]], "action ids")
            for element in block["elements"]:
                _check_element(element)
        case "input":
            for key in ("label", *({"hint"} & block.keys())):
                _text(block[key], 2000)
            _check_element(block["element"])
        case "data_table":
            _check_table(block)
        case "data_visualization":
            _check_chart(block)


def _check_element(element):
    if "placeholder" in element:
        _text(element["placeholder"], 150)
    match element["type"]:
        case "button":
            _text(element["text"], 75)
            _between(1, element["value"], 2000, "a button's value")
        case "static_select":
            for group in element.get("option_groups", [element]):
                _between(1, group["options"], 100, "options")
            options = options_of(element)
            _distinct([option["value"] for option in options], "option values")
            _require(element.get("initial_option", options[0]) in options, "no such initial option")
            for option in options:
                _text(option["text"], 75)
                _between(1, option["value"], 150, "an option's value")
        case "plain_text_input":
            _require(element.get("max_length", 1) <= 3000, "max_length")
        case kind:
            _require(kind == "conversations_select", f"unknown element {kind}")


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
    found = []
    json.loads(json.dumps(value), object_hook=lambda item: found.append(item) or item)
    return found


def texts_in(value, kinds=("plain_text", "mrkdwn", "raw_text")):
    return [item["text"] for item in objects_in(value) if item.get("type") in kinds]
