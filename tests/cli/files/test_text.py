"""Encodings, and text that arrives garbled."""

import html
import json
import tomllib

import pytest

from bot.cli.files.labelled import to_csv, to_json_lines
from classifier.errors import BearTestError
from classifier.games.samples import Sample
from classifier.text_files import decode, read_text
from tests.cli.files.making import delimited, workbook
from tests.conftest import ROOT, json_lines

FILES = ROOT / "tests/fixtures/files"
TYPED = 'A "cosy" café, à la française… I don’t go, I can\'t 🌲'
MISREAD = "A café, I don’t go".encode().decode("cp1252")
GARBLED = {
    "read as Latin-1": TYPED.encode().decode("latin-1"),
    "escaped": html.escape(TYPED),
    "escaped twice": html.escape(html.escape(TYPED)),
    "numbered entities": TYPED.encode("ascii", "xmlcharrefreplace").decode(),
    "coloured by a terminal": f"\x1b[1;32m{TYPED}\x1b[0m",
    "both": html.escape(TYPED.encode().decode("latin-1")),
}
CLEAN = [
    *("“dark” and ‘tall’", "ｔａｌｌ，ｄａｒｋ", "pines <3", "R&D; Q&A &copy", "a mug\nI take it"),
    *("ﬁrs", "cafe\u0301", "👩\u200d🎨", "dark \x1b[2J", "Лес тёмный", "숲은 힘들다", "NÃO", "½°"),
]
SAVE = {
    "csv": lambda text: delimited([["scene", "text"], ["room", text]]),
    "semicolons": lambda text: delimited([["scene", "text"], ["room", text]], ";"),
    "json": lambda text: json.dumps({"scene": "room", "text": text}, ensure_ascii=False),
    "escaped json": lambda text: json.dumps([{"scene": "room", "text": text}]),
}


def texts(answers):
    assert answers.faults == []
    return [entry.text for entry in answers.entries]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["I don’t", "Room: a cosy café, I don’t go", "Key: £5"])
def test_an_apostrophe_survives_each_encoding(text, encoding):
    assert decode(text.encode(encoding), "It") == text


def test_a_macintosh_csv_is_read(read_answers):
    data = "scene,text\rroom,a café I don’t like\r".encode("mac-roman")

    assert texts(read_answers(data)) == ["a café I don’t like"]


def test_a_table_whose_encoding_is_a_guess_is_said_to_be(read_answers):
    table = "scene,text\ncup,I don’t\n"
    (remark,) = read_answers(table.encode("cp1252")).remarks

    assert "is not UTF-8" in remark
    assert read_answers(table).remarks == set()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("pines".encode("utf-16-le"), "byte-order mark"),
        ("pines".encode("utf-16")[:-1], "cut short"),
        ("Cup: I don’t take it\r\n".encode("mac-roman"), "Mac Roman"),
        ("Cup: I don’t take it\r".encode("cp1252"), "Windows-1252"),
    ],
)
def test_text_that_cannot_be_decoded_names_the_cause(data, cause):
    with pytest.raises(BearTestError, match=cause):
        decode(data, "It")


@pytest.mark.parametrize("text", CLEAN, ids=range(len(CLEAN)))
def test_clean_text_is_left_alone(read_answers, text):
    assert decode(text.encode(), "It") == text
    assert [texts(read_answers(save(text))) for save in SAVE.values()] == [[text]] * len(SAVE)


@pytest.mark.parametrize("kind", GARBLED)
def test_garbled_text_is_mended_and_the_file_around_it_holds(read_answers, kind):
    assert decode(GARBLED[kind].encode(), "It") == TYPED
    for save in SAVE.values():
        assert texts(read_answers(save(GARBLED[kind]))) == [TYPED]


def test_a_workbooks_headings_and_cells_are_mended(read_answers):
    (entry,) = read_answers(
        workbook([["Who&#039;s", "scene", "text"], [1, "cup", MISREAD]])
    ).entries

    assert (entry.other_cells, entry.text) == ({"Who's": "1"}, "A café, I don’t go")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("kind", ["csv", "json"])
def test_one_stray_byte_spoils_nothing_else(read_answers, kind, encoding):
    data = SAVE[kind]("I don’t like the caf? 🌲").encode(encoding).replace(b"?", b"\xe9")

    assert texts(read_answers(data)) == ["I don’t like the café 🌲"]


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        (
            "one-stray-byte.csv",
            "cup,I don’t take it\nwall,I can’t climb it\n"
            "forest,it isn’t dark at all\nroom,a small café",
        ),
        ("double-encoded.csv", "cup,I don’t take it\nforest,it isn’t dark at all"),
        ("html-entities.csv", "cup,I don't take it\nwall,I can't climb it"),
    ],
    ids=range(3),
)
def test_a_garbled_file_is_classified_as_the_clean_one_is(cli, name, typed):
    read = cli("classify", FILES / name, "--json").stdout

    assert read == cli("classify", "--json", input=f"scene,text\n{typed}").stdout
    assert json_lines(read)[0]["readings"]["action"]["category"] == "leave"


def test_a_questionnaire_is_mended_without_ending_its_strings(tmp_path):
    (path := tmp_path / "game.toml").write_text(f'intro = "&quot;{MISREAD}"', "utf-8")

    assert read_text(path) == 'intro = "&quot;A café, I don’t go"'


def test_a_questionnaire_may_be_copied_from_a_web_page(tmp_path):
    (path := tmp_path / "game.toml").write_text('```toml\ntitle =\xa0"Cube"\n```\n', "utf-8")

    assert tomllib.loads(read_text(path)) == {"title": "Cube"}


def test_an_answer_that_only_looks_garbled_comes_back_from_an_export(read_archive, analyzer):
    typed = ["a sign says &amp;", MISREAD, "pines"]
    samples = [Sample("forest", text, {"light": "dark"}) for text in typed]

    for export in (to_json_lines(samples), to_csv(analyzer.questionnaire, samples)):
        archive = read_archive(export)
        assert (archive.samples, archive.remarks) == (samples, set())


@pytest.mark.parametrize("text", ["Â" * 500 + "©", f"{MISREAD} " * 6000], ids=["run", "long"])
def test_text_that_would_hold_up_the_bot_is_not_mended(text):
    assert decode(text.encode(), "It") == text
