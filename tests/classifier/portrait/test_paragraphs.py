import re
from dataclasses import replace
from statistics import mean

import pytest

from benchmarks.variety import Walk, random_walks, sentences, shared_shares
from classifier.games.loading import load_questionnaire
from classifier.games.questionnaire import Wordings, steady_number
from classifier.portrait import paragraph
from tests.conftest import SUPPORT

QUESTIONNAIRE = load_questionnaire()
FOREST = QUESTIONNAIRE.scenes["forest"]
SEEDS = [f"answer {number}" for number in range(30)]


def test_a_paragraph_is_the_opening_and_a_sentence_for_each_stated_facet():
    scene = load_questionnaire(SUPPORT).scenes["request"]

    assert paragraph(scene, {"team": "fault", "urgency": "unstated"}, "it broke") == (
        "Thanks for writing in. This is one for the engineers."
    )
    assert paragraph(scene, {}, "hello") == f"Thanks for writing in. {scene.more_detail[0]}"


def test_the_choice_of_wording_is_the_same_in_every_run():
    # The first eight bytes of: printf 'forest.light\ndark' | sha256sum
    assert steady_number("dark", "forest.light") == 0x628D6AA0618F2408


def test_a_correction_changes_only_its_own_sentence():
    for seed in SEEDS:
        opening, light, trees = paragraph(FOREST, {"light": "dim", "trees": "tall"}, seed).split(
            ". "
        )
        corrected = paragraph(FOREST, {"light": "dark", "trees": "tall"}, seed).split(". ")

        assert (corrected[0], corrected[2]) == (opening, trees)
        assert corrected[1] != light
        assert paragraph(FOREST, {"trees": "tall"}, seed) == f"{opening}. {trees}"


def test_a_paragraph_hedges_once_at_most():
    hedging, labels = (
        replace(FOREST, maybe=Wordings(["At a guess,"])),
        {"light": "dark", "trees": "tall"},
    )

    assert paragraph(hedging, labels, "", ["light", "trees"]).count("At a guess,") == 1


def test_the_bear_tests_own_sentences_never_hedge():
    sentences = [x for *_, category in QUESTIONNAIRE.categories() for x in category.sentence]
    hedge = re.compile(r"\b(may|maybe|perhaps|probably|as if|hints|suggests)\b", re.IGNORECASE)

    assert list(filter(hedge.search, sentences)) == []
    assert [scene.id for scene in QUESTIONNAIRE.scenes.values() if scene.maybe] == []


@pytest.mark.parametrize(
    ("maybes", "expected"),
    [
        (["At a guess,"], "At a guess, this is one for the engineers."),
        (["A guess:"], "A guess: This is one for the engineers."),
        ([], "This is one for the engineers."),
    ],
)
def test_a_maybe_runs_on_into_its_sentence_unless_it_ends_in_a_colon(maybes, expected):
    scene = replace(load_questionnaire(SUPPORT).scenes["request"], maybe=Wordings(maybes))

    assert paragraph(scene, {"team": "fault"}, "", ["team"]) == f"Thanks for writing in. {expected}"


def test_a_file_without_maybes_keeps_its_paragraphs_as_they_were_written():
    scene = load_questionnaire(SUPPORT).scenes["request"]

    unsure = paragraph(scene, {"team": "fault"}, "", ["team"])
    assert unsure == "Thanks for writing in. This is one for the engineers."


def test_everything_has_at_least_four_wordings_and_none_is_used_twice():
    lists = [category.sentence for *_, category in QUESTIONNAIRE.categories()]
    for scene in QUESTIONNAIRE.scenes.values():
        lists += [scene.opening, scene.more_detail]
    for kind in QUESTIONNAIRE.types.values():
        lists += kind.lines
    wordings = [wording for wordings in lists for wording in wordings]

    assert min(map(len, lists)) >= 4
    assert len(set(wordings)) == len(wordings)


def test_even_players_with_the_same_readings_share_under_a_quarter_of_their_sentences():
    players = random_walks(QUESTIONNAIRE, 40, unstated_share=0.35)
    twins = [Walk(players[0].labels, player.texts) for player in players]

    assert mean(shared_shares(QUESTIONNAIRE, twins)) < 0.25


def test_a_result_with_every_facet_stated_stays_under_220_words():
    for walk in random_walks(QUESTIONNAIRE, 40, unstated_share=0):
        assert len(" ".join(sentences(QUESTIONNAIRE, walk)).split()) < 220


def test_the_way_an_accent_was_saved_does_not_change_the_wording():
    labels = {"light": "dark", "trees": "tall"}

    for n in range(5):
        assert paragraph(FOREST, labels, f"caf\u00e9 {n}") == paragraph(
            FOREST, labels, f"cafe\u0301 {n}"
        )
