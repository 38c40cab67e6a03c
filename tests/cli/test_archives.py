import csv
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from openpyxl import Workbook

from tests.conftest import ROOT, SUPPORT, json_lines
from tests.fake_slack.ids import MIRA

ANSWERS = [
    {
        "scene": "forest",
        "text": "café pines; “dark”, tall",
        "labels": {"light": "dark", "trees": "tall"},
    },
    {"scene": "wall", "text": "I don’t climb\nI turn back", "labels": {"action": "back"}},
]
FOREST, WALL = (answer["text"] for answer in ANSWERS)
LONG = f"""\
scene,text,facet,category
forest,"{FOREST}",light,dark
wall,"{WALL}",action,back
forest,"{FOREST}",trees,tall
"""
WIDE = f'scene,text,light,trees,action\nforest,"{FOREST}",dark,tall,\nwall,"{WALL}",,,back\n'
SAVED = {
    "long": LONG.encode(),
    "wide": WIDE.encode(),
    "json lines": "\n\n".join(map(json.dumps, ANSWERS)).encode(),
    "json array": json.dumps(ANSWERS, indent=2).encode(),
    "byte-order mark": LONG.encode("utf-8-sig"),
    "utf-16": LONG.encode("utf-16"),
    "windows-1252": LONG.encode("cp1252"),
    "no-break spaces": LONG.replace(" ", "\xa0").encode(),
    "crlf": LONG.replace("\n", "\r\n").encode(),
    "semicolons": WIDE.replace(",", ";").replace("”; tall", "”, tall").encode(),
    "tabs": WIDE.replace(",", "\t").replace("”\t tall", "”, tall").encode(),
    "title and blanks": (
        "My archive, 1998; by me\n,,\n\n" + LONG.replace("dark\n", "dark\n,,,\n")
    ).encode(),
    "case and spacing": LONG.replace("scene,text", " Scene , TEXT")
    .replace("light,dark", " Light , DARK ")
    .encode(),
}


@pytest.fixture
def file(tmp_path):
    def write(data, name="answers.csv"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / name

    return write


def counts_in(db):
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute("SELECT * FROM counts").fetchall()


@pytest.mark.parametrize("form", SAVED)
def test_a_file_gives_the_same_however_it_was_saved_and_twice_adds_nothing(cli, file, form):
    assert cli("import", file(SAVED[form])).stdout == "Added 2 answers with 3 labels.\n"
    assert "Added 0 answers" in cli("import", file(LONG)).stdout

    assert json_lines(cli("export").stdout) == ANSWERS


def test_a_workbook_is_read_from_every_sheet_that_has_the_header(cli, tmp_path):
    book = Workbook()
    book.active.append(["Notes on my archive"])
    for row in (["Forest", FOREST, "Dark", "tall"], ["wall", WALL, None, None, "back"]):
        sheet = book.create_sheet()
        for cells in (["1998"], [], ["Scene", "Text", "Light", "Trees", "Wall action"], row):
            sheet.append(cells)
    book.save(tmp_path / "archive.xlsx")

    assert "Skipped the sheet 'Sheet'" in cli("import", tmp_path / "archive.xlsx").stderr
    assert json_lines(cli("export").stdout) == ANSWERS


def test_bad_rows_are_named_and_nothing_is_imported_unless_they_are_skipped(cli, file):
    bad = [
        "forrest,x,light,dark",
        "forest,x,ligth,dark",
        "forest,x,light,drak",
        "forest,,light,dark",
    ]
    path = file(LONG + "\n".join([*bad, "forest,a, b,light,dark"]))

    errors = cli("import", path, exits=1).stderr
    for expected in (
        "line 6: There is no scene 'forrest'. Did you mean 'forest'?",
        "line 7: There is no facet 'ligth' in forest. Did you mean 'light'?",
        "line 8: There is no category 'drak' in forest.light. Did you mean 'dark'?",
        "line 9: It has labels but no text.",
        "line 10: It has more cells than the header.",
    ):
        assert expected in errors
    assert "Would add 2 answers" in cli("import", path, "--skip-bad", "--dry-run").stdout
    assert cli("export").stdout == ""
    assert "Bad rows skipped: 5." in cli("import", path, "--skip-bad").stdout
    assert json_lines(cli("export").stdout) == ANSWERS


@pytest.mark.parametrize(
    ("data", "explanation"),
    [
        ("forest,dark and tall,light,dark\n", "no header row"),
        ("scene,text,light,Light\n", "two columns called 'light'"),
        ('scene,text,light\nforest,"dark,dark\nforest,sunny,bright\n', "line 2: a cell opens"),
        ('scene\ttext\tlight\nforest\t"dark\tdark\nforest\t6"\tdim\n', "line 2: a cell opens"),
        ("scene,text\nforest,dark\n", "has a label"),
        (f"scene,text,light\nforest,{'x' * 40_001},dark\n", "limit of 40,000"),
        ('{"scene": "wall", "text": "x", "labels": {"action": "back"}}\n{"scene"', "line 2"),
        ('{"scene": "wall", "text": "\\ud800", "labels": {"action": "back"}}', "line 1"),
        ('# mine\n{"scene": "wall", "text": "x", "labels": {"action": "back"}}', "line 1: JSON"),
        (b"PK\x03\x04 cut short", "not a sound xlsx"),
        (b"\xd0\xcf\x11\xe0\0\0\x81\x8d\0", "not a sound xlsx, xls or ods"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_read_says_why(cli, file, data, explanation):
    assert explanation in cli("import", file(data), exits=1).stderr


def test_a_mistyped_column_is_not_dropped_in_silence(cli, file):
    assert (
        "'ligth'. Did you mean 'light'?"
        in cli("import", file(WIDE.replace("light", "ligth"))).stderr
    )


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_an_export_imports_into_an_empty_store_to_give_the_same_counts(
    cli, db, file, tmp_path, bot, slack, name
):
    texts = ["=1+1", "+tall", "- dark", "@here", "'=quoted", "'tis dark", "a;=b", "dark", "dark"]
    lines = [{"scene": "forest", "text": text, "labels": {"light": "dark"}} for text in texts]
    cli("import", file("\n".join(map(json.dumps, lines))))
    slack.say(MIRA, f"Key: rusty, says <@{MIRA}>")
    slack.react(MIRA, bot.reply(), "ring")
    bot.settle()

    cli("export", exported := tmp_path / name)
    cli("import", exported, "--db", empty := tmp_path / "empty.db")

    assert counts_in(empty) == [row for row in counts_in(db) if MIRA not in repr(row)]
    assert json_lines(cli("export", "--db", empty).stdout)[:-1] == lines
    assert MIRA not in exported.read_text()


def test_no_exported_cell_is_a_formula(cli, file):
    cli("import", file("scene,text,light\nforest,=1+1,dark\nforest,-2,dark\n"))
    rows = list(csv.reader(cli("export", "--format", "csv").stdout.splitlines()))

    assert [row[1] for row in rows] == ["text", "'=1+1", "'-2"]


def test_export_never_writes_over_a_store_or_puts_nothing_in_place_of_something(cli, db, file):
    precious = file(LONG)
    assert "left" in cli("export", precious, exits=1).stderr
    cli("import", precious)
    cli("backup", backup := db.with_name("backup"))

    for store in (db, backup):
        assert "Choose another name" in cli("export", store, exits=1).stderr


def test_a_label_that_goes_against_the_stores_is_pointed_out(cli, file):
    cli("import", file(LONG))

    assert "another label" in cli("import", file(LONG.replace("light,dark", "light,dim"))).stderr


def test_a_column_with_no_heading_is_not_dropped_in_silence(cli, file):
    assert "'column 4'" in cli("import", file("scene,text,light,\nforest,firs,dark,tall\n")).stderr


@pytest.mark.parametrize("name", ["cues.jsonl", "cues.csv"])
def test_taught_words_are_imported_exported_and_removed(cli, file, tmp_path, name):
    def light():
        return json_lines(cli("analyze", "--json", input="Forest: umbraceous").stdout)[0][
            "readings"
        ]

    before = light()
    cli("cues", "import", file("Scene;Facet;Category;Phrase\nforest;light;bright;Umbraceous\n"))
    assert light()["light"]["category"] == "bright"

    cli("cues", "export", tmp_path / name)
    cli("cues", "remove", json_lines(cli("cues", "list", "--json").stdout)[0]["id"])
    assert light() == before
    assert cli("cues", "import", tmp_path / name).stdout == "Taught 1 new word.\n"
    assert "umbraceous" in cli("cues", "list").stdout


@pytest.mark.parametrize("file_argument", [[], ["-"]])
def test_import_and_classify_take_standard_input(cli, file_argument):
    assert "Added 2 answers" in cli("import", *file_argument, input=LONG.encode("utf-16")).stdout
    lines = json_lines(cli("classify", *file_argument, "--json", input=WIDE).stdout)

    assert [line["text"] for line in lines] == [FOREST, WALL]


def test_a_refusal_says_how_to_name_a_column_and_that_works(cli):
    table = "When,Your story\n9:00,Forest: old pines. Cup: a tin mug. Bear: I run\n"

    assert '--column "text=HEADING"' in cli("classify", input=table, exits=1).stderr
    read = cli("classify", "--json", "--column", "text=Your story", input=table).stdout
    assert [line["scene"] for line in json_lines(read)] == ["forest", "cup", "bear"]


def test_import_takes_columns_under_other_names(cli):
    flags = ["--column=scene=Part", "--column=text=Reply", "--column=light=How bright?"]
    cli("import", *flags, input="Part,Reply,How bright?\nforest,firs,dim\n")

    assert json_lines(cli("export").stdout) == [
        {"scene": "forest", "text": "firs", "labels": {"light": "dim"}}
    ]


def test_a_guessed_scene_is_said_to_be_a_guess(cli):
    assert "Guessed the scene of 1 answer" in cli("classify", input="text\na muddy pond\n").stderr


def test_one_message_names_each_unknown_label(cli, tmp_path):
    table = "text,label\n" + "late,Delivery\n" * 60 + "twice,billing\nrude,Staff\n"
    settings = ["--questionnaire", SUPPORT, "--db", tmp_path / "support.db"]
    errors = cli("import", *settings, input=table, exits=1).stderr

    assert "61 bad rows" in errors
    assert "lacks these labels: 'Delivery' (60 rows), 'Staff' (1 row)." in errors
    assert len(errors.splitlines()) == 3


def test_csv_on_a_terminal_carries_no_escape_codes(db, file):
    screen, terminal = os.openpty()
    path = file("scene,text\nforest,dark \x1b[2J pines\n")
    command = [sys.executable, "-c", "from bot.cli import main; main()", "classify", path, "--csv"]
    subprocess.run(command, stdout=terminal, cwd=ROOT, check=True)
    os.close(terminal)
    shown = os.read(screen, 10_000).decode()
    os.close(screen)

    assert "dark \N{REPLACEMENT CHARACTER}[2J pines" in shown
    assert "\x1b" not in shown
