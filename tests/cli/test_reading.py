import csv
import io

import pytest

from tests.answers import DARK_FOREST, WHOLE_WALK
from tests.conftest import json_lines


def test_analyze_prints_one_line_an_answer_with_every_facet_and_stores_nothing(cli, db):
    lines = json_lines(cli("analyze", "--json", input=WHOLE_WALK).stdout)

    assert sum(len(line["readings"]) for line in lines) == 20
    assert list(lines[1]) == ["scene", "text", "paragraph", "readings"]
    light = lines[1]["readings"]["light"]
    assert light == {"category": "dark", "confidence": pytest.approx(1, abs=0.05), "sure": True}
    assert b"very tall trees, hardly" not in db.read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_analyze_reads_a_file_however_it_was_saved(cli, tmp_path, encoding):
    text = "Room: a cosy café, I don’t leave\r\nKey: £5, rusty\r\n"
    (path := tmp_path / "answers.txt").write_bytes(text.encode(encoding))

    lines = json_lines(cli("analyze", path, "--json").stdout)
    assert [line["text"] for line in lines] == ["a cosy café, I don’t leave", "£5, rusty"]


def test_why_shows_the_words_and_text_is_never_markup_or_a_control_code(cli):
    shown = cli("analyze", "--why", input=f"{DARK_FOREST} [red]:bear: \x1b[2J").stdout

    assert "Light: dark (99%), from “hardly any light" in shown
    assert "[red]:bear:" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    ("arguments", "text", "explanation"),
    [
        ([], "", "The input is empty"),
        ([], "xqzt blorp", "found no answers"),
        ([], "dark " * 9000, "limit of 40,000"),
        ([], b"\x89PNG\0\0\x01\x81\x8d", "not text"),
        (["--scene", "forrest"], "dark", "Did you mean 'forest'?"),
        (["--model", "papre"], "dark", "Did you mean 'paper'?"),
        (["--questionnaire", "gone.toml"], "dark", "Cannot read gone.toml"),
        (["gone.txt"], "", "No such file"),
        (["--db", "/dev/null/store.db"], "dark", "choose another place with BEAR_TEST_DB"),
    ],
    ids=range(9),
)
def test_bad_input_exits_with_1_and_its_cause(cli, arguments, text, explanation):
    result = cli("analyze", *arguments, input=text, exits=1)

    assert (result.stdout, explanation in result.stderr) == ("", True)


def test_reading_with_another_model_leaves_the_stored_counts_alone(cli, db, monkeypatch):
    before, default = db.read_bytes(), cli("analyze", "--json", input=DARK_FOREST).stdout
    by_flag = cli("--model", "mle", "analyze", "--json", input=DARK_FOREST).stdout
    monkeypatch.setenv("BEAR_TEST_MODEL", "mle")

    assert cli("analyze", "--json", input=DARK_FOREST).stdout == by_flag != default
    assert db.read_bytes() == before


def test_classify_gives_one_result_a_row_in_order(cli, tmp_path):
    (path := tmp_path / "a.csv").write_text("scene,text\nwall,I climb it\nWoods,\n,a muddy pond\n")

    lines = json_lines(cli("classify", path, "--json").stdout)
    assert [(line["scene"], line["text"]) for line in lines] == [
        *[("wall", "I climb it"), ("forest", ""), ("water", "a muddy pond")]
    ]


def test_classify_reads_a_form_tools_export_and_writes_csv(cli, tmp_path):
    (path := tmp_path / "form.csv").write_text(
        "Bear Test answers\n"
        "Timestamp,Your name,1. Room,Would you go?,The path leads to a forest. Describe it,"
        "Wall (optional),Any comments?\n"
        "9:00,=Mira,cosy and warm,I leave,,I climb it,fun\n"
    )
    rows = list(csv.DictReader(io.StringIO(cli("classify", path, "--csv").stdout)))

    assert [(row["row"], row["Your name"], row["scene"], row["text"]) for row in rows] == [
        ("1", "'=Mira", "room", "cosy and warm\nI leave"),
        ("1", "'=Mira", "wall", "I climb it"),
    ]
    assert (rows[0]["room.action"], rows[1]["wall.action"]) == ("leave", "cross")


def test_classify_says_which_columns_it_read(cli, tmp_path):
    columns = {
        "Meeting room": "not read",
        "Forest": "forest",
        "Points - Forest": "not read",
        "The body of water you come across": "water",
        "Describe the cup": "cup",
        "What do you do with it?": "cup",
        "Describe the wall": "wall",
        "What do you do with it? (2)": "wall",
        "Key takeaways": "not read",
        "Text": "not read",
    }
    (path := tmp_path / "form.csv").write_text(f"{','.join(columns).replace(' (2)', '')}\na,b")

    said = cli("classify", path).stderr.splitlines()
    assert said == [f"Column '{heading}': {scene}" for heading, scene in columns.items()]


def test_classify_splits_a_cell_that_holds_a_whole_submission(cli, tmp_path):
    (path := tmp_path / "a.csv").write_text(f'Name,Answer\nMira,"{WHOLE_WALK}"\n')

    assert [line["row"] for line in json_lines(cli("classify", path, "--json").stdout)] == [1] * 8


def test_classify_never_writes_over_its_input(cli, tmp_path):
    (path := tmp_path / "a.csv").write_text("scene,text\nwall,I climb it\n")

    assert "Choose another name" in cli("classify", path, "-o", path, exits=1).stderr
    assert path.read_text() == "scene,text\nwall,I climb it\n"


def test_categories_lists_each_with_its_emoji_counts_and_words(cli):
    rows = json_lines(cli("categories", "--json", "--words").stdout)

    assert len(rows) == 57
    assert list(rows[0]) == ["scene", "facet", "category", "emoji", "starter", "labelled", "words"]
    assert min(row["starter"] for row in rows) > 0
    assert "🌑 dark" in cli("categories").stdout


def test_try_corrects_remembers_and_undoes(cli):
    def converse(*lines):
        return cli("try", input="\n".join(lines)).stdout

    shown = converse("why", DARK_FOREST, "unstated", "☀️", "trees = small", "undo", "brigth")
    for expected in ("an answer first", "Which one?", "small (corrected)", "Did you mean 'bright'"):
        assert expected in shown
    assert [line["labels"] for line in json_lines(cli("export").stdout)] == [{"light": "bright"}]
    assert "bright (labelled before)" in converse(DARK_FOREST, "quit")


def test_try_walks_through_the_scenes_and_stores_what_is_confirmed(cli):
    cli("try", input="walk\n" + "\n" * 7 + "I climb over it\nyes\n")

    assert json_lines(cli("export").stdout) == [
        {"scene": "wall", "text": "I climb over it", "labels": {"action": "cross"}}
    ]
