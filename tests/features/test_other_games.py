"""The Cube, and the manual's example, played through the same code as the Bear Test."""

from pathlib import Path

from benchmarks.common import f1_of, fresh_analyzer, labelled
from tests.answers import DESERT
from tests.conftest import BEACH
from tests.fake_slack.ids import MIRA
from tests.players import Player


def test_the_cube_is_read_well():
    assert f1_of(fresh_analyzer(game=Path("cube")), labelled("sealed-cube")) >= 0.82


def test_a_walk_through_the_cube_ends_with_a_type_and_a_postcard(unstarted_bot, slack):
    slack.api.scopes.add("files:write")
    mira = Player(unstarted_bot.start(), MIRA).start("cube")
    for answer in DESERT.values():
        mira.say(answer)

    blocks = mira.result.content["blocks"]
    (postcard,) = (block for block in blocks if block["type"] == "image")
    assert all(answer in mira.result.text for answer in DESERT.values())
    assert "The " in blocks[0]["text"]["text"]
    assert "floating" in postcard["alt_text"]


def test_the_manuals_game_can_be_played_as_it_stands(cli):
    typed = "walk\nrough and stormy\n2\nI pick it up\n1\na little dinghy\n1\n"
    played = " ".join(cli("try", "--questionnaire", BEACH, input=typed).stdout.split())

    assert "You have earned a sit-down." in played
    assert "You want somewhere quiet." in played


def test_check_names_the_categories_that_are_too_thinly_taught(cli, tmp_path):
    thin = BEACH.read_text().replace('"choppy", "crashing", "rough", ', "")
    (path := tmp_path / "thin.toml").write_text(thin)
    said = " ".join(cli("check", "--questionnaire", path, exits=1).stdout.split())

    assert "too thinly taught to be read, so players will be asked: sea.waves.rough. Give" in said
