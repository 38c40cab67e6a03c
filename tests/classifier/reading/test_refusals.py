import pytest

from benchmarks.accuracy import read_backwards
from classifier.reading.readings import ask_in_walk


@pytest.mark.parametrize(
    ("facet", "text", "refused"),
    [
        ("cup.action", "I refuse to take it", "take"),
        ("cup.action", "I think about taking it but decide against it", "take"),
        ("forest.light", "anything but dark", "dark"),
        ("forest.light", "i wouldnt say it was dark", "dark"),
        ("room.mood", "far from cosy", "comfortable"),
        ("water.action", "no way am I swimming in that", "cross"),
        ("wall.action", "Climb it? No chance", "cross"),
        ("bear.action", "Running is out of the question", "flee"),
    ],
)
def test_what_is_refused_is_not_claimed_and_the_player_is_asked(analyzer, facet, text, refused):
    scene, facet = facet.split(".")
    readings = analyzer.read(scene, text)

    assert readings[facet].category != refused
    assert facet in ask_in_walk(readings, asked_so_far=0, scenes_left=7)


@pytest.mark.parametrize(
    ("facet", "text", "category"),
    [
        ("cup.action", "I can't resist taking it", "take"),
        ("cup.action", "I think about it and then take it", "take"),
        ("cup.action", "I'm tempted to take it, so I do", "take"),
        ("forest.trees", "nothing but tall trees", "tall"),
        ("forest.light", "far from home, a dark forest", "dark"),
        ("water.action", "I don't hesitate to jump in", "cross"),
        ("wall.action", "Climb it? Sure", "cross"),
        ("water.clarity", "crystal clear, I refuse to swim", "clear"),
        ("water.clarity", "I avoid the murky water", "murky"),
        ("cup.kind", "a golden goblet, I refuse to take it", "decorative"),
        ("cup.kind", "I refuse to take the ornate goblet", "decorative"),
        ("cup.kind", "I think about taking the ornate goblet but decide against it", "decorative"),
        ("bear.action", "I run, no chance I'm staying", "flee"),
        ("wall.action", "I turn back, no chance", "back"),
        ("room.action", "I wish I could stay forever", "stay"),
        ("forest.light", "far from home in a dark forest", "dark"),
        ("key.look", "dunno why its gold", "ornate"),
    ],
)
def test_what_only_sounds_like_a_refusal_is_meant(analyzer, facet, text, category):
    scene, facet = facet.split(".")

    assert analyzer.read(scene, text)[facet].category == category


@pytest.mark.parametrize("text", ["I don't take it", "I refuse to take it, so I leave it there"])
def test_a_plain_not_or_another_cue_leaves_no_doubt(analyzer, text):
    reading = analyzer.read("cup", text)["action"]

    assert (reading.category, reading.sure) == ("leave", True)


def test_the_deciding_words_show_the_refusal(analyzer):
    reading = analyzer.read("cup", "I refuse to take it", explain=True)["action"]

    assert (reading.category, reading.words) == ("leave", ("not take it",))


def test_what_may_not_be_meant_is_never_sure(analyzer):
    assert not analyzer.read("cup", "I almost take it")["action"].sure


def test_few_refusals_are_read_backwards(analyzer):
    backwards, sure = read_backwards(analyzer, "refusals")

    assert backwards <= 0.15
    assert sure <= 0.05
