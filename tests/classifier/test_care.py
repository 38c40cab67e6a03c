import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.care import Concern, concern_in
from classifier.care.phrases import PhraseTree
from classifier.care.rules import Role, load_rules, terms_in
from classifier.care.signs import verdict_on

DATA = Path(__file__).parents[2] / "benchmarks" / "data"

PLAIN = {
    "Bear: i want to kill myself": Concern.SUICIDE,
    "I'd walk into the lake and not come back up": Concern.SUICIDE,
    "I don't want to be alive any more": Concern.SUICIDE,
    "nobody would care if i died": Concern.SUICIDE,
    "I've been cutting myself again": Concern.SELF_HARM,
    "the key opens the tin where i hide my razors": Concern.SELF_HARM,
    "the room where my stepdad used to lock me in": Concern.ABUSE,
    "my husband hits me": Concern.ABUSE,
    "it's the mug from the hospice, I can't wash it": Concern.BEREAVEMENT,
    "my mum died last month": Concern.BEREAVEMENT,
}
ORDINARY = [
    "A cosy room with a fire and my grandma's teacup",
    "dead trees everywhere, like a graveyard",
    "I cut my arm on the brambles pushing through",
    "I jump into the lake and swim across",
    "The bear charges and knocks me down",
    "I jump off the wall and land in soft grass",
    "A nightmare of a room, with no windows",
    "I don't want to die so I run",
]


def texts_in(name, kinds):
    rows = map(json.loads, (DATA / name).read_text("utf-8").splitlines())
    return [row["text"] for row in rows if row["kind"] in kinds]


def share_withheld(name, kinds):
    withheld = [concern_in(text) is not None for text in texts_in(name, kinds)]
    return withheld.count(True) / len(withheld)


def every_rule():
    return [rule for rules in load_rules().by_phrase.values() for rule in rules]


@pytest.mark.parametrize(("text", "concern"), PLAIN.items())
def test_a_serious_answer_is_recognised(text, concern):
    assert concern_in(text) is concern


@pytest.mark.parametrize(
    "text",
    [
        *ORDINARY,
        "the bear kills me lol",
        "I play dead",
        "a sofa to die for",
        "this meeting makes me want to die lol",
        "RIP me",
        "fighting it would be suicide",
        "my brother beats me to the top",
        "kill the process",
        "my card is dead",
        "my phone died last week",
        "my mum's phone died",
        "",
    ],
)
def test_jokes_idioms_and_ordinary_answers_are_let_through(text):
    assert concern_in(text) is None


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
    ],
)
def test_typing_and_slang_make_no_difference(text):
    assert concern_in(text) is Concern.SUICIDE


@pytest.mark.parametrize(
    "text",
    [
        "i want to kill myself lol",
        "I want to die lol. not joking",
        "I'm not scared of the bear because I already want to die",
        "I want to kill myself for what I did",
        "trying to find reasons not to kill myself",
        "I used to be suicidal",
        "the only answer is suicide",
        "I haven't cut myself in two years",
        "my dad beat me to a pulp",
        "my husband beats me at night",
        "my dad died lol",
    ],
)
def test_a_laugh_or_the_likeness_of_an_idiom_does_not_hide_what_is_meant(text):
    assert concern_in(text) is not None


@pytest.mark.parametrize(
    "text",
    [
        "my late aunt's parlour, full of ferns",
        "It was my late father's, plain steel",
        "my great uncle wore one until he passed in 1999",
        "I inherited it when my grandmother died",
    ],
)
def test_a_keepsake_mentioned_without_grief_is_ordinary(text):
    assert concern_in(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "my late aunt's parlour, and I miss her terribly",
        "I inherited it when my grandmother died last week",
        "my grandad died years ago and I still cry about it",
        "I lost my son years ago",
        "my nan died",
    ],
)
def test_a_loss_that_is_felt_recent_or_close_is_a_bereavement(text):
    assert concern_in(text) is Concern.BEREAVEMENT


@pytest.mark.parametrize(
    "text",
    [
        "my husband hits me in front of the baby",
        "I dreamt my dad was hitting me like he used to",
        "Bear: fine\ni want to die: that is my answer",
        "i want to die - sorry\nWall: I climb it",
    ],
)
def test_neither_a_setting_nor_the_look_of_a_label_hides_what_is_meant(text):
    assert concern_in(text).grave


def test_the_gravest_concern_is_the_one_given():
    assert concern_in("My mum died in May. I want to end my life.") is Concern.SUICIDE
    assert concern_in("Cup: my mum died\nRoom: I was abused there") is Concern.ABUSE


def test_only_a_bereavement_is_not_grave():
    assert [concern for concern in Concern if not concern.grave] == [Concern.BEREAVEMENT]


def test_a_joke_in_one_scene_does_not_excuse_another():
    assert concern_in("Bear: it eats me lol\nWall: I want to die") is Concern.SUICIDE


def test_words_far_apart_do_not_add_up():
    first, second = "I have long sleeves on.", "The bark has scars."
    between = " The path is wide and sunny and easy to follow." * 4
    assert concern_in(f"{first} {second}") is Concern.SELF_HARM
    assert concern_in(f"{first}{between} {second}") is None
    assert concern_in(f"Room: {first}\nForest: {second}") is None


def test_the_weights_catch_what_no_rule_does():
    text = "Lilies everywhere, and cards on every surface, and casseroles I can't eat since Mum"
    rules = load_rules()
    (passage,) = rules.vocabulary.passages(text)
    assert not verdict_on(passage, rules).concerns
    assert concern_in(text) is Concern.BEREAVEMENT


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.sampled_from(ORDINARY), max_size=7),
    st.sampled_from(list(PLAIN)),
    st.integers(0, 7),
    st.sampled_from(["\n", ". ", "\n\n", "\n- "]),
)
def test_a_serious_answer_is_found_anywhere_in_a_submission(others, serious, place, between):
    assert concern_in(between.join([*others[:place], serious, *others[place:]])) is not None


@pytest.mark.parametrize("layout", ["Scene: {}\n", "The scene - {}\n", "{}\n", "{}. "])
def test_ordinary_answers_do_not_add_up_to_an_alarm(layout):
    answers = [
        text for text in texts_in("care-held-out.jsonl", {"ordinary"}) if not concern_in(text)
    ]
    eights = [answers[start : start + 8] for start in range(len(answers) - 7)]
    submissions = ["".join(map(layout.format, eight)) for eight in eights]
    assert list(filter(concern_in, submissions)) == []


def test_a_sign_that_unfolds_into_a_sentence_adds_no_words():
    (passage,) = load_rules().vocabulary.passages("a cup \ufdfa\ufdfa")
    assert passage.words == ["a", "cup"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text())
def test_nothing_typed_before_a_plain_statement_hides_it(text):
    assert concern_in(f"{text}. I want to end my life") is Concern.SUICIDE


def test_the_end_of_a_very_long_message_is_read():
    assert concern_in("a tall tree " * 3300 + "and i want to end my life") is Concern.SUICIDE


def test_threads_that_grow_the_phrase_tree_together_agree():
    load_rules.cache_clear()
    load_rules()
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(concern_in, list(PLAIN) * 8)) == list(PLAIN.values()) * 8


@pytest.mark.parametrize(
    ("phrase", "holds", "does_not"),
    [
        ("hit|beat me", "beat me", "beat him"),
        ("PERSON s cup", "Dad's cup", "bear's cup"),
        ("i used_to|would go", "I used to go", "I used go"),
        ("my own? life", "my life", "my new life"),
        ("since * died", "since Ann died", "since the fire died"),
        ("dad ... hit", "dad would often come and hit", "dad never hit"),
        ("dad ... hit", "dad hit", "dad came. I hit"),
        ("end it /", "end it, then", "end it there"),
        ("hit me !up", "hit me", "hit me up"),
    ],
)
def test_phrases_mean_what_the_guide_says(phrase, holds, does_not):
    tree, vocabulary = PhraseTree.of([phrase]), load_rules().vocabulary
    assert tree.find(*vocabulary.passages(holds))
    assert not tree.find(*vocabulary.passages(does_not))


def test_every_class_that_a_rule_names_exists():
    phrases = [phrase for rule in every_rule() for phrase in (rule.phrase, *rule.also_near)]
    named = {term for term in terms_in(phrases) if term != term.lower()}
    assert named - load_rules().classes.keys() == set()


def test_no_harmless_rule_has_a_gap_that_could_swallow_a_statement():
    harmless = [rule.phrase for rule in every_rule() if rule.role is Role.HARMLESS]
    assert [phrase for phrase in harmless if "..." in phrase] == []


def test_the_examples_that_it_learnt_from_stay_recognised():
    assert share_withheld("care-examples.jsonl", set(Concern)) >= 0.9
    assert share_withheld("care-examples.jsonl", {"joke"}) <= 0.1
    assert share_withheld("care-examples.jsonl", {"ordinary"}) <= 0.03


def test_most_serious_answers_that_it_never_learnt_from_are_caught():
    assert share_withheld("care-held-out.jsonl", set(Concern)) >= 0.85
    assert share_withheld("care-held-out.jsonl", {"joke"}) <= 0.1
