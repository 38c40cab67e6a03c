import json
import subprocess
import sys

import pytest
from openpyxl.styles import Font

from classifier.errors import BearTestError
from classifier.games.samples import Sample
from tests.cli.files.making import delimited, workbook, zipped
from tests.conftest import ROOT, json_lines

PINES = {"scene": "forest", "text": "pines"}
LABELLED = [Sample("forest", "pines", {"light": "dark", "trees": "tall"})]
ROWS = [["scene", "text", "light", "trees"], ["forest", "pines", "dark", "tall"]]


def annotation(cancelled=False, **chosen):
    result = [{"from_name": name, "value": {"choices": x}} for name, x in chosen.items()]
    return {"result": result, "was_cancelled": cancelled}


TOOLS = {
    "doccano": PINES | {"id": 1, "label": ["dark", "tall"], "Comments": []},
    "doccano, older": {"data": "pines", "meta": {"scene": "forest"}, "labels": ["dark", "tall"]},
    "labels with facets": PINES | {"label": ["light: dark", "forest.trees.tall"]},
    "prodigy": PINES | {"options": [{"id": "dim"}], "accept": ["dark", "tall"], "answer": "accept"},
    "label studio": [
        {
            "data": PINES,
            "annotations": [annotation(light=["dark"], tag=["tall"]), annotation(True, x=["dim"])],
            "predictions": [annotation(light=["bright"])],
        }
    ],
    "label studio, short": [PINES | {"light": "dark", "trees": {"choices": ["tall"]}}],
    "another scene's facet": PINES | {"kind": "survey", "light": "dark", "trees": "tall"},
}


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("indent", [None, 2])
def test_a_labelling_tools_export_gives_its_labels(read_archive, tool, indent):
    archive = read_archive(json.dumps(TOOLS[tool], indent=indent))

    assert (archive.faults, archive.samples) == ([], LABELLED)


def test_a_rejected_label_is_not_learned(read_archive):
    verdicts = [("dark", "accept"), ("small", "reject"), ("dim", "ignore"), ("tall", "accept")]
    archive = read_archive(json.dumps([PINES | {"label": x, "answer": y} for x, y in verdicts]))

    assert (archive.samples, archive.unlabelled) == (LABELLED, 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (PINES | {"label": [[0, 5, "dark"]]}, "holds spans"),
        (PINES | {"label": ["dark", "dim"]}, "two labels: dark and dim"),
        (PINES | {"label": "unstated"}, "names no facet"),
        ({"total": 1, "items": [PINES]}, "nested in 'items'"),
        ({"text": "pines", "label": "dark"}, "names no scene"),
    ],
)
def test_a_line_that_cannot_be_read_names_the_real_cause(read_archive, line, cause):
    assert cause in read_archive(json.dumps(line)).faults[0]


def test_labels_are_no_obstacle_to_classifying(read_answers):
    (entry,) = read_answers(json.dumps(PINES | {"label": [[0, 5, "dark"]]})).entries

    assert entry.text == "pines"


def test_deeply_nested_json_gives_a_message(read_archive):
    line = '{"text": ' + "[" * 100_000 + "]" * 100_000 + "}"

    assert "nested too deeply" in read_archive(line).faults[0]
    with pytest.raises(BearTestError, match="nested too deeply"):
        read_archive(f"[{line}]")


@pytest.mark.parametrize("name", ["labelled.xls", "labelled.ods"])
def test_older_and_open_workbooks_are_read(read_archive, name):
    assert read_archive((ROOT / "tests/fixtures/files" / name).read_bytes()).samples == [
        Sample("forest", "café pines, it isn’t bright", {"light": "dark"}),
        Sample("wall", "I don’t climb\nI turn back", {"action": "back"}),
    ]


def test_a_workbooks_cells_come_back_as_they_are_shown(read_answers):
    rows = [[], ["", "id", "scene", "text"], ["", 7, "cup", "a mug_x000D_\nI take it"]]
    (entry,) = read_answers(workbook(rows)).entries

    assert (entry.other_cells, entry.text) == ({"id": "7"}, "a mug\nI take it")


def test_an_empty_cell_far_from_the_table_makes_no_difference(read_archive):
    def embolden(sheet):
        sheet["XFD1048576"].font = Font(bold=True)

    assert read_archive(workbook(ROWS, embolden)).samples == LABELLED


def test_a_note_far_to_the_right_is_one_more_column(read_archive):
    archive = read_archive(workbook(ROWS, lambda sheet: sheet.cell(2, 16_384, "x")))

    assert (archive.samples, archive.remarks) == (LABELLED, {"Ignored the column 'column 5'."})


def test_a_note_far_below_the_table_is_reported_with_its_row(read_archive):
    archive = read_archive(workbook([[], *ROWS], lambda sheet: sheet.cell(1_048_576, 4, "x")))

    assert archive.samples == LABELLED
    assert "row 1048576: It names no scene" in archive.faults[0]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits the memory.")
@pytest.mark.parametrize("row", [2000, 1_048_576])
def test_a_filled_cell_far_from_the_table_is_refused(read_archive, row):
    with pytest.raises(BearTestError, match="stray cell"):
        read_archive(workbook(ROWS, lambda sheet: sheet.cell(row, 16_384, "x")))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (r"{\rtf1\ansi scene,text\ cup,I don\'92t}", "RTF"),
        ("%PDF-1.7\n", "a PDF"),
        (zipped({"word/document.xml": "", "x": ""}), "Word document"),
        (zipped({"a.csv": "", "b.csv": ""}), "holds 2 files. Unzip it"),
        (zipped({"xl/workbook.xml": "<"}), "not a sound xlsx"),
        (zipped({"channels.json": "[]", "general/1.json": "[]"}), "Slack export"),
        ('[{"type": "message", "ts": "1.0", "text": "lunch?"}]', "Slack export"),
    ],
    ids=range(7),
)
def test_a_format_that_is_not_read_is_refused_by_name(read_answers, data, cause):
    with pytest.raises(BearTestError, match=cause):
        read_answers(data)


def test_a_hidden_sheet_is_named_and_not_learned(cli):
    said = cli("import", ROOT / "tests/fixtures/files/hidden-sheet.xlsx").stderr

    assert said == "Skipped the sheet 'First try', which is hidden.\n"
    assert [line["labels"] for line in json_lines(cli("export").stdout)] == [{"light": "dark"}]


def test_a_sheet_that_only_a_macro_can_show_is_hidden_too(read_archive):
    def copy_and_hide(sheet):
        sheet.parent.copy_worksheet(sheet).sheet_state = "veryHidden"

    assert read_archive(workbook(ROWS, copy_and_hide)).samples == LABELLED


@pytest.mark.parametrize(
    "table", [delimited(ROWS), json.dumps([TOOLS["doccano"]], indent=2) + "\n"], ids=["csv", "json"]
)
def test_a_table_may_keep_the_code_fence_that_it_was_copied_with(read_archive, table):
    archive = read_archive(f"```text\n{table}```\n")

    assert (archive.faults, archive.samples) == ([], LABELLED)


def test_starting_the_command_line_loads_nothing_that_reads_or_draws_tables():
    command = [sys.executable, "-c", "import sys, bot.cli; print(*sys.modules)"]
    loaded = subprocess.check_output(command, cwd=ROOT, text=True).split()

    assert "bot.cli.evaluate" in loaded
    assert {"bot.cli.files.table", "ftfy", "matplotlib", "python_calamine"}.isdisjoint(loaded)
