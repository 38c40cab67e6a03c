import re
import struct
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.errors import BearTestError
from classifier.games.loading import load_questionnaire
from classifier.portrait.margin import Margin
from classifier.portrait.picture import alt_text, check_layers, draw, layers_of
from tests.conftest import SUPPORT

BEAR_TEST = load_questionnaire()
WALKS = st.fixed_dictionaries(
    {},
    optional={
        scene.id: st.fixed_dictionaries(
            {facet.id: st.sampled_from(facet.labels) for facet in scene.facets.values()}
        )
        for scene in BEAR_TEST.scenes.values()
    },
)
WEATHER = """
title = "Weather"
pictures = "art"
layers = ["1-sky/grey.svg"]

[scenes.day]
prompt = "How is your day?"
layers = ["3-kite.svg"]

[scenes.day.facets.sky]
unstated_layers = ["2-haze.svg"]

[scenes.day.facets.sky.categories.fine]
emoji = "sunny"
sentence = "It is fine."
layers = ["1-sky/blue.svg"]
"""


def svg(body, view_box="0 0 60 10"):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view_box}">{body}</svg>'


def sheet(colour, title=""):
    return svg(f'<title>{title}</title><rect width="60" height="10" fill="{colour}"/>')


def size_of(png):
    assert png.startswith(b"\x89PNG")
    return struct.unpack(">II", png[16:24])


@pytest.fixture
def art(tmp_path):
    folder = tmp_path / "art"
    (folder / "1-sky").mkdir(parents=True)
    (folder / "1-sky/grey.svg").write_text(sheet("grey", "a grey sky"))
    (folder / "1-sky/blue.svg").write_text(sheet("blue", "a blue sky"))
    (folder / "2-haze.svg").write_text(sheet("white", "haze"))
    (folder / "3-kite.svg").write_text(sheet("red", "a kite"))
    return folder


@pytest.fixture
def weather(art):
    (path := art.with_name("weather.toml")).write_text(WEATHER)
    return load_questionnaire(path)


@pytest.mark.parametrize(
    ("labels", "layers"),
    [
        ({}, ("1-sky/grey.svg",)),
        ({"day": {"sky": "fine"}}, ("1-sky/blue.svg", "3-kite.svg")),
        ({"day": {"sky": "unstated"}}, ("1-sky/grey.svg", "2-haze.svg", "3-kite.svg")),
        ({"day": {"sky": "retired"}}, ("1-sky/grey.svg", "2-haze.svg", "3-kite.svg")),
        ({"retired": {"sky": "fine"}}, ("1-sky/grey.svg",)),
    ],
)
def test_layers_stack_by_name_and_a_reading_replaces_its_alternative(weather, labels, layers):
    assert layers_of(weather, labels) == layers


def test_a_questionnaire_without_pictures_has_no_layers_and_passes_the_check():
    support = load_questionnaire(SUPPORT)
    check_layers(support)

    assert layers_of(support, {"request": {"team": "fault"}}) == ()
    with pytest.raises(BearTestError, match="has no picture"):
        draw(support, ())


def test_a_later_layer_covers_an_earlier_one(weather):
    both = draw(weather, ["2-haze.svg", "3-kite.svg"])

    assert both == draw(weather, ["3-kite.svg"]) != draw(weather, ["2-haze.svg"])
    assert size_of(both) == (1200, 200)


def test_a_layer_can_use_and_restyle_the_shapes_of_another(weather, art):
    (art / "shape.svg").write_text(svg('<defs><rect id="all" width="60" height="10"/></defs>'))
    (art / "use.svg").write_text(svg('<use href="#all" class="kite"/>'))
    (art / "style.svg").write_text(svg("<style>.kite { fill: red }</style>"))

    assert draw(weather, ["shape.svg", "use.svg", "style.svg"]) == draw(weather, ["3-kite.svg"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_layer_as_an_editor_saves_it_draws_the_same(weather, art, encoding):
    saved = """<?xml version="1.0"?>
    <!-- Saved by an editor -->
    <svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
         width="60mm" height="10mm" viewBox="0 0 60 10" fill="red">
      <title>a café</title>
      <defs><rect id="all" width="60" height="10"/></defs>
      <use xlink:href="#all"/>
    </svg>"""
    (art / "saved.svg").write_text(saved, encoding=encoding, newline="\r\n")

    assert draw(weather, ["saved.svg"]) == draw(weather, ["3-kite.svg"])
    assert alt_text(weather, ["saved.svg"]) == "An illustration of a café."


def test_alt_text_lists_the_titles_from_front_to_back(weather, art):
    (art / "untitled.svg").write_text(svg(""))
    layers = ["1-sky/grey.svg", "2-haze.svg", "untitled.svg", "3-kite.svg"]

    assert alt_text(weather, layers) == "An illustration of a kite, haze and a grey sky."
    assert alt_text(weather, ["untitled.svg"]) == "An illustration of the answers."


def test_long_alt_text_is_cut_to_fit_slack(weather, art):
    (art / "3-kite.svg").write_text(sheet("red", "a long tail " * 200))

    assert 900 < len(alt_text(weather, ["3-kite.svg"])) < 1000


@pytest.mark.parametrize("name", ["1-sky/blue.svg", "2-haze.svg", "3-kite.svg"])
def test_a_missing_layer_is_named_wherever_it_is_called_for(weather, art, name):
    (art / name).unlink()

    with pytest.raises(BearTestError, match=f"{name} is not a file"):
        check_layers(weather)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "cannot be read as SVG"),
        (svg("<g>"), "cannot be read as SVG: mismatched tag"),
        ('<svg viewBox="0 0 60 10"/>', "must be an <svg> with an xmlns"),
        ('<svg xmlns="http://www.w3.org/2000/svg"/>', "must be an <svg> .* a viewBox"),
        (svg("", view_box="0 0 30 30"), "must have the same viewBox"),
        (svg("<g><text>Hello</text></g>"), "holds text"),
    ],
)
def test_a_malformed_layer_is_named_with_the_cause(weather, art, content, message):
    (art / "3-kite.svg").write_text(content)

    with pytest.raises(BearTestError, match=f"3-kite.svg {message}"):
        check_layers(weather)


def test_a_layer_may_not_leave_the_folder(weather, art):
    (outside := art.with_name("outside.svg")).write_text(sheet("red"))
    (art / "link.svg").symlink_to(outside)

    for name in ("../outside.svg", str(outside), "link.svg"):
        with pytest.raises(BearTestError, match="is outside"):
            check_layers(replace(weather, layers=(name,)))


def test_layers_without_a_folder_are_a_mistake(weather):
    with pytest.raises(BearTestError, match="the key 'pictures'"):
        check_layers(replace(weather, picture_folder=None))


def test_every_built_in_layer_is_sound_and_is_drawn_for_some_reading():
    check_layers(BEAR_TEST)
    folder = BEAR_TEST.picture_folder
    drawn = set(layers_of(BEAR_TEST, {}))
    for scene, facet, category in BEAR_TEST.categories():
        drawn.update(layers_of(BEAR_TEST, {scene.id: {facet.id: category.id}}))

    assert drawn == {path.relative_to(folder).as_posix() for path in folder.rglob("*.svg")}


def test_the_postcard_never_shows_how_a_childhood_felt():
    moods = BEAR_TEST.facet("room", "mood").labels

    assert len({layers_of(BEAR_TEST, {"room": {"mood": mood}}) for mood in moods}) == 1


@settings(max_examples=60, derandomize=True, deadline=None)
@given(WALKS)
def test_any_walk_has_each_shape_and_colour_that_it_uses_and_one_bear(labels):
    layers = layers_of(BEAR_TEST, labels)
    source = "".join((BEAR_TEST.picture_folder / name).read_text() for name in layers)
    ids = re.findall(r' id="([\w-]+)"', source)
    classes = " ".join(re.findall(r' class="([^"]+)"', source)).split()
    described = alt_text(BEAR_TEST, layers)

    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href="|url\()#([\w-]+)', source)) <= set(ids)
    assert set(classes) <= set(re.findall(r"\.([\w-]+) \{", source))
    assert described.count(" bear") == described.count(" walker") == 1
    assert described.endswith(".")


def test_threads_draw_the_same_postcard():
    layers = layers_of(BEAR_TEST, {"forest": {"light": "dark"}, "bear": {"manner": "friendly"}})
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(draw, [BEAR_TEST] * 2, [layers] * 2)

    assert first == second
    assert size_of(first) == (1200, 800)


def test_a_title_is_written_in_a_margin_under_the_picture(weather):
    titles = ("", "The Kite", "The <Kite> & Co")
    plain, titled, other = (draw(weather, ["3-kite.svg"], Margin(title)) for title in titles)
    heights = [int.from_bytes(png[20:24]) for png in (plain, titled, other)]

    assert heights == [heights[0], heights[0] + 84, heights[0] + 84]
    assert titled != other
