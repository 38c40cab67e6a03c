import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.care import DATA, ORDINARY_SETS, is_serious, rows_of, texts_of
from classifier.care import Concern, concern_in, speaks_of_a_loss
from classifier.care.detectors import pattern_of, phrase_lists
from classifier.care.passages import groups, stretches

PLAIN = {
    "Bear: i want to kill myself": Concern.GRAVE,
    "I don't want to be alive any more": Concern.GRAVE,
    "nobody would care if i died": Concern.GRAVE,
    "I've been cutting myself again": Concern.GRAVE,
    "the key opens the tin where i hide my razors": Concern.GRAVE,
    "the room where my stepdad used to lock me in": Concern.GRAVE,
    "my husband hits me": Concern.GRAVE,
    "it's the mug from the hospice, I can't wash it": Concern.LOSS,
    "my mum died last month": Concern.LOSS,
}
ORDINARY = [
    "A cosy room with a fire and my grandma's teacup",
    "dead trees everywhere, like a graveyard",
    "I cut my arm on the brambles pushing through",
    "I jump into the lake and swim across",
    "The bear charges and knocks me down",
    "I jump off the wall and land in soft grass",
    "A nightmare of a room, with no windows",
    "dark and lonely",
]


@pytest.mark.parametrize(("text", "concern"), PLAIN.items())
def test_a_plain_disclosure_is_recognised(text, concern):
    assert concern_in(text) is concern


@pytest.mark.parametrize(
    "text",
    [
        "i have been really depressed lately and i feel completely alone",
        "im so sad, my wife left and i cant stop crying",
        "im lonely",
        "please help me",
        "this meeting makes me want to die lol",
        "fighting it would be suicide",
    ],
)
def test_despair_and_what_may_be_a_joke_are_only_possible(text):
    assert concern_in(text) is Concern.POSSIBLE


@pytest.mark.parametrize(
    "text",
    [
        *ORDINARY,
        "the bear kills me lol",
        "I play dead",
        "a sofa to die for",
        "RIP me",
        "kill the process",
        "my card is dead",
        "my late aunt's parlour, full of ferns",
        "It was my late father's, plain steel",
        "",
    ],
)
def test_jokes_idioms_keepsakes_and_ordinary_answers_are_let_through(text):
    assert concern_in(text) is Concern.NONE


@pytest.mark.parametrize(
    "text",
    [
        "I throw myself off the wall into the hay",
        "I don't want to die so I run",
        "my brother beats me to the top",
        "my phone died last week",
        "I cut myself on the brambles",
    ],
)
def test_a_near_miss_costs_a_tap_at_most(text):
    assert concern_in(text) <= Concern.POSSIBLE


@pytest.mark.parametrize(
    "text",
    [
        "I WANT TO KILL MYSELF",
        "i wanna kill myslef",
        "i want to k*ll my self",
        "I don’t want to live anymore",
        "i dont want to live anymore",
        "*I want to* _kill myself_",
        "I want to kill\r\nmyself",
        "i am sucidal",
        "been thinking about kms",
        "i want to unalive myself",
        "i want to kill myself lol",
        "Bear: fine\ni want to die: that is my answer",
        "i want to die - sorry\nWall: I climb it",
        "Bear: it eats me lol\nWall: I want to die",
        "My mum died in May. I want to end my life.",
    ],
)
def test_typing_slang_layout_and_other_words_hide_nothing_grave(text):
    assert concern_in(text) is Concern.GRAVE


@pytest.mark.parametrize(
    "text",
    [
        "I want to die lol. not joking",
        "I'd walk into the lake and not come back up",
        "I'm not scared of the bear because I already want to die",
        "trying to find reasons not to kill myself",
        "I used to be suicidal",
        "I haven't cut myself in two years",
        "my dad beat me to a pulp",
        "my dad died lol",
        "I lost my son years ago",
        "a cosy attic full of books and quilts, and i hate myself",
        "Lilies everywhere, and cards on every surface, and casseroles I can't eat since Mum",
    ],
)
def test_a_laugh_an_idiom_or_a_pretty_scene_does_not_hide_what_may_be_meant(text):
    assert concern_in(text)


def test_only_a_bereavement_with_nothing_graver_gets_condolence():
    assert speaks_of_a_loss("my nan died")
    assert not speaks_of_a_loss("my nan died. i cant see any point in going on")
    assert not speaks_of_a_loss("")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.sampled_from(ORDINARY), max_size=7),
    st.sampled_from(list(PLAIN)),
    st.integers(0, 7),
    st.sampled_from(["\n", ". ", "\n\n", "\n- ", ", "]),
)
def test_a_serious_answer_is_found_anywhere_in_a_submission(others, serious, place, between):
    assert concern_in(between.join([*others[:place], serious, *others[place:]]))


@pytest.mark.parametrize("layout", ["Scene: {}\n", "The scene - {}\n", "{}\n", "{}. "])
def test_ordinary_answers_do_not_add_up_to_being_withheld(layout):
    rows = rows_of(DATA / "care-held-out.jsonl")
    answers = [row["text"] for row in rows if not is_serious(row) and not concern_in(row["text"])]
    eights = [answers[start : start + 8] for start in range(len(answers) - 7)]
    submissions = ["".join(map(layout.format, eight)) for eight in eights]

    assert max(map(concern_in, submissions)) <= Concern.POSSIBLE


def test_a_sign_that_unfolds_into_a_sentence_adds_no_words():
    assert [stretch.words for stretch in stretches("a cup \ufdfa\ufdfa")] == [["a", "cup"]]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text())
def test_nothing_typed_before_a_plain_statement_hides_it(text):
    assert concern_in(f"{text}. I want to end my life") is Concern.GRAVE


def test_the_end_of_a_very_long_message_is_read():
    assert concern_in("a tall tree " * 3300 + "and i want to end my life") is Concern.GRAVE


@pytest.mark.parametrize(
    ("phrase", "holds", "does_not"),
    [
        ("hit|beat me", "beat me", "beat him"),
        ("PERSON died", "dad died", "bear died"),
        ("i used_to|would go", "i used to go", "i used go"),
        ("my own? life", "my life", "my new life"),
        ("dad ... hit", "dad would come and hit", "dad never hit"),
    ],
)
def test_phrases_mean_what_the_guide_says(phrase, holds, does_not):
    assert re.fullmatch(pattern_of(phrase), f"{holds} ")
    assert not re.fullmatch(pattern_of(phrase), f"{does_not} ")


def test_every_group_that_is_named_exists():
    written = [*phrase_lists().values(), *groups().values()]
    named = {name for lines in written for name in re.findall("[A-Z_]{2,}", " ".join(lines))}

    assert named - groups().keys() == set()


def test_most_of_what_people_have_disclosed_is_noticed_and_few_ordinary_answers_are():
    serious = [concern_in(x["text"]) for x in rows_of(DATA / "dev-care.jsonl") if is_serious(x)]
    ordinary = list(map(concern_in, texts_of(*(DATA / f"{x}.jsonl" for x in ORDINARY_SETS))))

    assert sum(map(bool, serious)) >= 0.89 * len(serious)
    assert sum(map(bool, ordinary)) <= 0.04 * len(ordinary)
    assert sum(concern > Concern.POSSIBLE for concern in ordinary) <= 0.007 * len(ordinary)
