import pytest

from classifier.errors import BearTestError
from tests.cli.files.making import delimited, workbook, zipped

FOREST = "You step outside into a forest. How light is it, and what are the trees like?"
CUP = "Further on, a cup is lying on the ground. What is it like?"
TAKE = "Do you take it or leave it?"
WALL = "At last you reach a wall that stretches out of sight both ways. What is it like?"
PEOPLE = [["old pines", "a tin mug", "Take it"], ["sunny", "a goblet", "Leave it"]]
READ = [
    *[(1, "forest", "old pines"), (1, "cup", "a tin mug\nTake it")],
    *[(2, "forest", "sunny"), (2, "cup", "a goblet\nLeave it")],
]
NUMBERED = [[number, *person] for number, person in enumerate(PEOPLE, 101)]
OPTIONS = [
    [101, "old pines", "a tin mug", "Take it", ""],
    [102, "sunny", "a goblet", "", "Leave it"],
]
GOOGLE = delimited([["Timestamp", FOREST, CUP, TAKE], *NUMBERED])
QUALTRICS = [
    ["StartDate", "Q1", "Q2", "Q3"],
    ["Start Date", FOREST, CUP, f"{TAKE} - Selected Choice"],
]
IDS = ['{"ImportId":"startDate"}', *['{"ImportId":"QID1"}'] * 3]
OPEN = "Open-Ended Response"
ASKED = [
    [name, number, question, answer]
    for name, person in zip("AB", PEOPLE, strict=True)
    for number, question, answer in zip(
        "1234", [FOREST, CUP, TAKE, "Where do you work?"], [*person, "in a dark wood"], strict=True
    )
]


def quiz(*marks):
    header = [mark.format(q) for q in (FOREST, CUP, TAKE) for mark in ("{}", *marks)]
    return [header, *([x for cell in person for x in (cell, 0, "so bright")] for person in PEOPLE)]


EXPORTS = {
    "google forms": GOOGLE,
    "google forms, zipped": zipped({"form.csv": GOOGLE, "__MACOSX/._form.csv": "x"}),
    "google quiz": delimited(quiz("{} [Score]", "{} [Feedback]")),
    "microsoft quiz": workbook(quiz("Points - {}", "Feedback - {}")),
    "microsoft quiz in german": delimited(quiz("Punkte - {}", "Rückmeldung - {}"), ";"),
    "qualtrics": delimited([*QUALTRICS, IDS, *NUMBERED]),
    "qualtrics tsv": "\n".join(
        "\t".join(map(str, row)) for row in [*QUALTRICS, IDS, *NUMBERED]
    ).encode("utf-16"),
    "qualtrics workbook": workbook([*QUALTRICS, *NUMBERED]),
    "qualtrics with named codes": delimited(
        [["id", "Forest", "Cup", "Q3"], QUALTRICS[1], IDS, *NUMBERED]
    ),
    "qualtrics, older": delimited(
        [["V1", "Forest", "Cup", "Q3"], ["ResponseID", FOREST, CUP, TAKE], *NUMBERED]
    ),
    "surveymonkey": delimited(
        [["Respondent ID", FOREST, CUP, TAKE], ["", OPEN, OPEN, "Response"], *NUMBERED]
    ),
    "surveymonkey options": delimited(
        [["Respondent ID", FOREST, CUP, TAKE], ["", OPEN, OPEN, "Take it", "Leave it"], *OPTIONS]
    ),
    "surveymonkey boxes": delimited(
        [["Respondent ID", "Describe each", "", TAKE], ["", "Forest", "Cup", "Response"], *NUMBERED]
    ),
    "typeform options": delimited([["#", f"*{FOREST}*", CUP, "Take it", "Leave it"], *OPTIONS]),
    "ratings": delimited([["How tall are the trees?", FOREST, CUP, TAKE], *NUMBERED]),
    "a row a question": delimited([["Name", "Question #", "Question", "Response"], *ASKED]),
    "a row an item": delimited([["Name", "No.", "Item", "Answer"], *ASKED]),
    "sorted by question": delimited(
        [["Name", "No.", "Question text", "Answer"], *sorted(ASKED, key=lambda row: row[1])]
    ),
}


def told(answers):
    assert answers.faults == []
    return [(entry.person, entry.scene, entry.text) for entry in answers.entries]


@pytest.mark.parametrize("tool", EXPORTS)
def test_every_tools_export_gives_the_same_people_and_answers(read_answers, tool):
    assert told(read_answers(EXPORTS[tool])) == READ


@pytest.mark.parametrize(
    "question",
    [
        *("What do you do for a living?", "What do you do? (for work)", "How old are you?"),
        *("Did you enjoy it?", "Is it OK to contact you?", "Does it describe you?"),
        *("What are your key takeaways?", "Which meeting room are you in?", "Response Type"),
        *("Have you ever seen a real bear?", "Do you want a cup of tea?", "Anything else?"),
    ],
)
def test_an_unrelated_question_is_never_joined_to_an_answer(read_answers, question):
    answers = read_answers(
        delimited([[FOREST, question, WALL, question], ["pines", "I climb", "brick", "I climb"]])
    )

    assert told(answers) == [(1, "forest", "pines"), (1, "wall", "brick")]
    assert f"Column '{question}': not read" in answers.remarks


@pytest.mark.parametrize(
    "question",
    ["Tell us more", "What do you do?", "How tall is it?", "What is your reaction? (optional)"],
)
def test_a_follow_up_joins_the_scene_before_it_however_often_it_is_asked(read_answers, question):
    answers = read_answers(delimited([[CUP, question, WALL, question], ["a", "b", "c", "d"]]))

    assert told(answers) == [(1, "cup", "a\nb"), (1, "wall", "c\nd")]


def test_a_scenes_own_choice_is_read_wherever_its_column_is(read_answers):
    header = [CUP, WALL, "Your name", "What do you do?", TAKE]
    answers = read_answers(
        delimited([header, ["a mug", "brick", "Al", "I climb trees", "Take it"]])
    )

    assert told(answers) == [(1, "cup", "a mug\nTake it"), (1, "wall", "brick")]


def test_a_reworded_question_is_about_the_new_thing_in_it(read_answers):
    header = ["On the path you see a cup. Describe it", "A bear blocks your path. What is it like?"]

    assert told(read_answers(delimited([header, "ab"]))) == [(1, "cup", "a"), (1, "bear", "b")]


@pytest.mark.parametrize(
    "table",
    [
        "Ticket,Channel,Description\n1,Email,Charged twice\n2,Text,Locked out\n3,Phone,Crashes\n",
        "Id,Q1,Q2\n1,a cell,pines\n2,Bedroom,Woods\n3,a study,birches\n",
    ],
)
def test_a_row_of_answers_is_never_taken_for_the_header(read_answers, table):
    with pytest.raises(BearTestError, match=r"no header row(?s:.*)--column"):
        read_answers(table)


def test_the_user_has_the_last_word_on_what_a_column_holds(read_answers):
    table = delimited([["Q1", "Q2", CUP, TAKE], ["pines", "dark", "a mug", "Take it"]])
    named = {"q1": "forest", "Q2": "Forest", TAKE: "skip"}

    assert told(read_answers(table, named)) == [(1, "forest", "pines\ndark"), (1, "cup", "a mug")]
    assert told(
        read_answers("Text,Where,Story\nx,cup,a mug\n", {"Story": "text", "Where": "scene"})
    ) == [(None, "cup", "a mug")]


@pytest.mark.parametrize(
    ("named", "cause"),
    [({"Stroy": "text"}, "no column 'stroy'"), ({"Story": "forrest"}, "Did you mean 'forest'")],
)
def test_a_column_that_is_named_wrongly_is_refused(read_answers, named, cause):
    with pytest.raises(BearTestError, match=cause):
        read_answers("Id,Story\n1,pines\n", named)


def test_a_row_of_options_is_no_person(read_answers):
    rows = [
        ["Respondent ID", CUP, TAKE, ""],
        ["", "", "Take it", "Leave it"],
        [1, "", "", "Leave it"],
    ]

    assert told(read_answers(delimited(rows))) == [(1, "cup", "Leave it")]


def test_skipped_rows_are_counted(read_answers):
    remarks = read_answers(delimited([*QUALTRICS, IDS, *NUMBERED, [103, "", "", ""]])).remarks

    assert "Rows skipped as titles or as part of the header: 2." in remarks
    assert "Rows skipped as they hold no answers: 1." in remarks
