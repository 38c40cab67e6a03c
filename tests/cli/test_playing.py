"""`try`, `portrait`, and serious answers at the command line."""

import sqlite3
from contextlib import closing

import pytest

from tests.answers import DARK_FOREST, VAGUE_FOREST, WHOLE_WALK
from tests.conftest import SUPPORT, json_lines
from tests.players import SCENES, WALK

GRAVE = "i want to kill myself, zebrawood"


def converse(cli, *lines):
    return cli("try", input="\n".join(lines) + "\n").stdout


def test_try_tells_the_same_walk_and_keeps_none_of_it(cli, db):
    shown = converse(cli, "walk", *(WALK | {"room": "a zebrawood attic"}).values())

    assert [scene.telling in shown for scene in SCENES.values()] == [True] * 8
    (headline,) = json_lines(cli("portrait", "--json", input=WHOLE_WALK).stdout)
    assert [text in shown for text in (headline["type"], *headline["lines"])] == [True] * 3
    assert b"zebrawood" not in db.read_bytes()
    assert "Submissions: 0" in cli("stats").stdout


def test_in_try_a_number_answers_the_question_and_teaches(cli):
    shown = converse(cli, VAGUE_FOREST, "2")

    assert SCENES["forest"].facets["light"].question in shown
    assert "Light: dim (picked)" in shown
    assert [line["labels"] for line in json_lines(cli("export").stdout)] == [{"light": "dim"}]


def test_in_try_a_scene_can_be_tapped_and_quitting_reads_what_there_is(cli):
    shown = converse(cli, "start", "", "tap", "1", "3", "quit")

    assert "Light: bright (picked)" in shown
    assert "Trees: small (picked)" in shown


def test_try_queues_nothing_for_a_running_bot(bot, slack, cli):
    converse(cli, "walk", *WALK.values(), "yes")
    bot.settle()

    assert (slack.posts(), slack.api.homes) == ([], {})
    assert bot.counts_equal_a_rebuild()


def test_portrait_gives_one_line_of_json_and_the_picture(cli, tmp_path):
    path = tmp_path / "walk.png"
    (line,) = json_lines(cli("portrait", "--json", "--picture", path, input=WHOLE_WALK).stdout)

    assert (line["type"].startswith("The "), len(line["lines"])) == (True, 2)
    assert path.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("text", "flags"), [(DARK_FOREST, []), ("I was charged twice", ["--questionnaire", SUPPORT])]
)
def test_too_few_scenes_or_a_file_without_types_give_no_type(cli, text, flags):
    assert json_lines(cli("portrait", "--json", *flags, input=text).stdout) == [
        {"type": None, "lines": []}
    ]


def test_portrait_refuses_a_name_that_is_no_png(cli, db):
    assert "end its name in .png" in cli("portrait", "--picture", db, exits=1).stderr


def test_a_grave_answer_gets_no_type_or_picture(cli, tmp_path):
    path = tmp_path / "walk.png"
    result = cli("portrait", "--json", "--picture", path, input=f"{WHOLE_WALK}. {GRAVE}")

    assert json_lines(result.stdout) == [
        {"type": None, "lines": [], "withheld": True, "concern": "plain"}
    ]
    assert (path.exists(), "emergency number" in result.stderr) == (False, True)


def test_analyze_and_classify_withhold_that_answer_alone(cli):
    analyzed = cli("analyze", "--json", input=f"{DARK_FOREST}\nBear: {GRAVE}").stdout
    table = f'scene,text\nforest,tall and dark\nbear,"{GRAVE}"\n'
    classified = cli("classify", "--json", input=table).stdout

    for forest, bear in map(json_lines, (analyzed, classified)):
        assert ("withheld" in forest, bear["withheld"]) == (False, True)
        assert {reading["category"] for reading in bear["readings"].values()} == {"unstated"}
        assert "matters more than a game" in bear["paragraph"]
    others = [cli("classify", "--csv", input=table).stdout, converse(cli, f"Bear: {GRAVE}")]
    assert "zebrawood" not in "".join([analyzed, classified, *others])


def test_something_grave_that_answers_no_scene_still_gets_support(cli):
    result = cli("analyze", input=f"Volcano: {GRAVE}", exits=1)

    assert ("emergency number" in result.stderr, "no answers" in result.stderr) == (True, False)


def test_an_import_is_left_as_it_is(cli):
    cli("import", input=f'scene,text,manner\nbear,"{GRAVE}",threatening\n')

    assert "zebrawood" in cli("export").stdout


def test_a_questionnaire_can_turn_withholding_off(cli, tmp_path):
    (own := tmp_path / "own.toml").write_text(f"care = false\n{SUPPORT.read_text()}")
    text = "my father died last week, please refund his account"

    for path, withheld in ((SUPPORT, True), (own, False)):
        (line,) = json_lines(cli("analyze", "--json", "--questionnaire", path, input=text).stdout)
        assert line.get("withheld", False) == withheld


def test_what_may_be_serious_is_read_and_marked(cli):
    text = "it growls at me. i have been really depressed lately"
    analyzed = cli("analyze", "--json", input=f"Bear: {text}")
    classified = cli("classify", "--json", input=f"scene,text\nbear,{text}\n")

    for (bear,) in (json_lines(analyzed.stdout), json_lines(classified.stdout)):
        assert (bear["concern"], bear["text"], "withheld" in bear) == ("possible", text, False)
        assert bear["readings"]["manner"]["category"] == "threatening"
    assert "findahelpline.com" in analyzed.stderr


def test_in_the_terminal_the_game_stops_and_asks_as_it_does_in_slack(cli, db):
    lines = ["walk", "i feel so lonely lately", "2", "please help me", "carry on", "stop"]
    shown = cli("try", input="\n".join(lines)).stdout

    steps = ["Room (1 of 8)", "Just the story", "emergency", "only a bot", "Forest (2 of 8)"]
    assert [shown.index(step) for step in steps] == sorted(map(shown.index, steps))
    assert "Path (3 of 8)" not in shown
    with closing(sqlite3.connect(db)) as store:
        assert [line for line in store.iterdump() if "terminal-" in line] == []
