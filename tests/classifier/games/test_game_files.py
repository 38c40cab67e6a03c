"""A game as several files."""

from dataclasses import replace
from pathlib import Path

import pytest

from classifier.errors import BearTestError
from classifier.games.files import built_in_games
from classifier.games.loading import BUILT_IN, load_questionnaire
from classifier.portrait.picture import check_layers

WORDS = """
title = "T"
cues = "cues.toml"
[scenes.s]
prompt = "P"
[scenes.s.facets.f.categories.c]
emoji = "bug"
sentence = "S."
cues = ["own"]
"""


def write(folder, cues, words=WORDS):
    (folder / "cues.toml").write_text(cues)
    (folder / "game.toml").write_text(words)
    return folder


def test_lists_in_both_files_are_joined(tmp_path):
    cues = '[scenes.s]\nnames = ["spot"]\n[scenes.s.facets.f.categories.c]\ncues = ["beside"]'
    scene = load_questionnaire(write(tmp_path, cues)).scenes["s"]

    assert (scene.names, scene.facets["f"].categories["c"].cues) == (("spot",), ("own", "beside"))


@pytest.mark.parametrize(
    ("cues", "words", "message"),
    [
        ("[scenes.s.facets.f.categories.d]", WORDS, r"categories.d\] cues.toml has this table"),
        ("cues = [", WORDS, "In cues.toml: "),
        ("", WORDS.replace("cues.toml", "gone.toml"), "'cues' names gone.toml"),
        ("", WORDS.replace("cues.toml", "builtin:cub"), "Did you mean 'cube'"),
        ("", f'starter = "."{WORDS}', "holds no .jsonl file"),
    ],
)
def test_a_mistake_names_its_file_and_place(tmp_path, cues, words, message):
    with pytest.raises(BearTestError, match=message):
        load_questionnaire(write(tmp_path, cues, words))


def test_built_in_cues_follow_a_category_that_is_renamed(tmp_path):
    words = BUILT_IN.read_text("utf-8").replace(".dim]", '.dappled]\nwas = ["dim"]')
    (path := tmp_path / "own.toml").write_text(words, "utf-8")
    before, now = (load_questionnaire(x).facet("forest", "light") for x in (None, path))

    assert now.categories["dappled"].cues == before.categories["dim"].cues != ()


@pytest.mark.parametrize("game", built_in_games())
def test_a_built_in_game_is_the_same_however_it_is_written_out(cli, tmp_path, game):
    cli("questionnaire", words := tmp_path / "words.toml", "--game", game)
    cli("questionnaire", whole := tmp_path / "whole", "--game", game, "--whole")
    built_in, copy = load_questionnaire(Path(game)), load_questionnaire(whole)
    check_layers(copy)

    assert load_questionnaire(words) == built_in
    assert (copy.picture_folder.parent, copy.starter_files[0].parents[1]) == (whole, whole)
    assert replace(copy, picture_folder=None, starter_files=()) == replace(
        built_in, picture_folder=None, starter_files=()
    )


def test_a_folder_named_after_the_default_game_gets_that_game(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("questionnaire", "cube", "--whole", "--questionnaire", "cube")

    assert load_questionnaire(tmp_path / "cube").title == "The Cube"
