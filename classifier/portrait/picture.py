"""Draws a picture of someone's readings by stacking the SVG layers that the questionnaire names."""

import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import PurePosixPath
from textwrap import shorten
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from classifier.errors import BearTestError
from classifier.games.questionnaire import Questionnaire
from classifier.portrait.margin import FONT, NO_MARGIN, SVG, WIDTH, Margin, drawing_of

MAX_ALT_TEXT = 990  # Slack takes 1,000 characters.

_TRIAL_WIDTH = 24
_DRAWING_TIMEOUT = 120
# From SVG on standard input to PNG on standard output, at low priority so that replies come first.
_DRAWING_SCRIPT = f"""
import os, sys, resvg_py
if sys.platform != "win32":
    os.nice(19)
svg = sys.stdin.buffer.read().decode()
png = resvg_py.svg_to_bytes(svg, width={WIDTH}, skip_system_fonts=True, font_files=sys.argv[1:])
sys.stdout.buffer.write(png)
"""


def layers_of(
    questionnaire: Questionnaire, labels: Mapping[str, Mapping[str, str]]
) -> tuple[str, ...]:
    """The layers for the labels of the answered scenes, from back to front.

    Layers stack in order of name. Those in one subfolder are alternatives, and the last to be
    called for is drawn, so a category's layer replaces its scene's or the questionnaire's.
    """
    if questionnaire.picture_folder is None:
        return ()
    chosen = {_place_of(name): name for name in _called_for(questionnaire, labels)}
    return tuple(sorted(chosen.values()))


def draw(questionnaire: Questionnaire, layers: Sequence[str], margin: Margin = NO_MARGIN) -> bytes:
    """The layers as one PNG. resvg holds the GIL throughout, so other threads wait for it."""
    return _render(_stacked(_drawings(questionnaire, layers), margin), WIDTH)


def draw_apart(questionnaire: Questionnaire, layers: Sequence[str], margin: Margin) -> bytes:
    """The same, in a process of its own, so that no thread of this one waits."""
    svg = _stacked(_drawings(questionnaire, layers), margin)
    command = [sys.executable, "-P", "-c", _DRAWING_SCRIPT, _font_file()]
    return subprocess.run(
        command, input=svg.encode(), capture_output=True, check=True, timeout=_DRAWING_TIMEOUT
    ).stdout


def _render(svg: str, width: int) -> bytes:
    # Imported on use: most commands draw nothing.
    import resvg_py

    return resvg_py.svg_to_bytes(
        svg, width=width, skip_system_fonts=True, font_files=[_font_file()]
    )


@cache
def _font_file() -> str:
    import fontpkg

    return str(fontpkg.path(FONT))


def _drawings(questionnaire: Questionnaire, layers: Sequence[str]) -> list[Element]:
    if not layers:
        raise BearTestError(f"'{questionnaire.title}' has no picture for these answers.")
    return [_read(questionnaire, name) for name in layers]


def alt_text(questionnaire: Questionnaire, layers: Sequence[str]) -> str:
    """A sentence that lists the layers' titles, from front to back."""
    titles = (_read(questionnaire, name).findtext(f"{SVG}title", "") for name in reversed(layers))
    things = [title.strip() for title in titles if title.strip()]
    if not things:
        return "An illustration of the answers."
    *others, last = things
    listed = f"{', '.join(others)} and {last}" if others else last
    return shorten(f"An illustration of {listed}.", MAX_ALT_TEXT, placeholder="…")


def check_layers(questionnaire: Questionnaire) -> None:
    """Refuse a questionnaire that names a layer which could not be drawn."""
    names = sorted(set(_every_layer(questionnaire)))
    drawings = {name: _read(questionnaire, name) for name in names}
    for name, drawing in drawings.items():
        if drawing.get("viewBox") != drawings[names[0]].get("viewBox"):
            raise BearTestError(f"The layers {names[0]} and {name} must have the same viewBox.")
        if drawing.find(f".//{SVG}text") is not None:
            raise BearTestError(
                f"The layer {name} holds text, and its fonts are not here. Turn it into paths."
            )
        try:
            _render(_stacked([drawing]), _TRIAL_WIDTH)
        except ValueError as error:
            raise BearTestError(f"The layer {name} cannot be drawn: {error}.") from None


def _called_for(
    questionnaire: Questionnaire, labels: Mapping[str, Mapping[str, str]]
) -> Iterator[str]:
    answered = [scene for scene in questionnaire.scenes.values() if scene.id in labels]
    yield from questionnaire.layers
    for scene in answered:
        yield from scene.layers
    for scene in answered:
        for facet in scene.facets.values():
            category = facet.categories.get(labels[scene.id].get(facet.id, ""))
            yield from category.layers if category else facet.unstated_layers


def _every_layer(questionnaire: Questionnaire) -> Iterator[str]:
    yield from questionnaire.layers
    for scene, facet, category in questionnaire.categories():
        yield from (*scene.layers, *facet.unstated_layers, *category.layers)


def _place_of(name: str) -> PurePosixPath:
    """The layer's subfolder, or the layer itself if it is in none."""
    path = PurePosixPath(name)
    return path.parent if path.parent.name else path


def _read(questionnaire: Questionnaire, name: str) -> Element:
    folder = questionnaire.picture_folder
    if folder is None:
        raise BearTestError(f"The layer {name} needs a folder. Name one with the key 'pictures'.")
    path = (folder / name).resolve()
    if not path.is_relative_to(folder.resolve()):
        raise BearTestError(f"The layer {name} is outside {folder}. Move it into that folder.")
    if not path.is_file():
        raise BearTestError(f"The layer {name} is not a file in {folder}.")
    try:
        drawing = ElementTree.parse(path).getroot()
    except (OSError, ValueError, LookupError, ElementTree.ParseError) as error:
        raise BearTestError(f"The layer {name} cannot be read as SVG: {error}.") from None
    if drawing.tag != f"{SVG}svg" or "viewBox" not in drawing.attrib:
        raise BearTestError(f"The layer {name} must be an <svg> with an xmlns and a viewBox.")
    return drawing


def _stacked(drawings: Sequence[Element], margin: Margin = NO_MARGIN) -> str:
    """One document, so that a layer can use another's shapes and restyle them."""
    picture = Element(f"{SVG}svg", viewBox=drawings[0].attrib["viewBox"])
    for drawing in drawings:
        ElementTree.SubElement(picture, f"{SVG}g", drawing.attrib).extend(drawing)
    return ElementTree.tostring(_above(margin, picture), encoding="unicode")


def _above(margin: Margin, picture: Element) -> Element:
    if not margin.height:
        return picture
    *_, width, height = map(float, picture.attrib["viewBox"].replace(",", " ").split())
    height = round(WIDTH * height / width)
    picture.attrib |= {"width": str(WIDTH), "height": str(height)}
    card = Element(f"{SVG}svg", viewBox=f"0 0 {WIDTH} {height + margin.height}")
    beneath = drawing_of(margin)
    beneath.set("transform", f"translate(0 {height})")
    card.extend([beneath, picture])
    return card
