import random

import pytest

from classifier.games.loading import load_questionnaire
from classifier.games.samples import TaughtCue, starter_samples
from classifier.reading.analyzer import Analyzer
from classifier.reading.counts import Tally
from classifier.reading.scene_reader import MODELS
from classifier.reading.teaching import telling_words
from tests.answers import DARK_FOREST, VAGUE_FOREST, WHOLE_WALK
from tests.conftest import SUPPORT


@pytest.mark.parametrize(
    ("facet", "text", "category"),
    [
        ("forest.light", "It is dark.", "dark"),
        ("forest.light", "It is not dark at all, the sun pours in.", "bright"),
        ("forest.trees", "A small bird in the tall trees.", "tall"),
        ("path.width", "not very wide", "narrow"),
        ("room.mood", "realy comfortible and warm", "comfortable"),
        ("water.action", "A muddy pond.", "unstated"),
        ("cup.action", "I don’t take it", "leave"),
    ],
)
def test_it_reads_negation_degree_typos_and_silence(analyzer, facet, text, category):
    scene, facet = facet.split(".")

    assert analyzer.read(scene, text)[facet].category == category


def read(analyzer, facet, text):
    scene, facet = facet.split(".")
    return analyzer.read(scene, text, explain=True)[facet]


CHATTER = "We had set off after lunch, and Sam talked about his job all the way. "


@pytest.mark.parametrize(
    ("facet", "text", "category"),
    [
        ("path.obstacles", "It is muddy.", "obstructed"),
        ("water.clarity", "It is murky.", "murky"),
        ("forest.trees", "The trees are enormous.", "tall"),
        ("key.look", "It is rusty.", "antique"),
        ("room.mood", "It is cosy.", "comfortable"),
    ],
)
def test_a_plain_cue_counts_however_long_the_text_round_it(analyzer, facet, text, category):
    assert read(analyzer, facet, 5 * CHATTER + text + 5 * CHATTER).category == category


@pytest.mark.parametrize(
    ("facet", "text", "category"),
    [
        ("water.movement", "a clear stream", "gentle"),
        ("water.movement", "a clear fast stream", "fast"),
        ("wall.look", "an old crumbling wall", "weathered"),
        ("wall.look", "an old crumbling wall, twenty feet high", "towering"),
        ("key.look", "an old gold key with jewels", "ornate"),
    ],
)
def test_what_is_stated_beats_what_is_only_suggested(analyzer, facet, text, category):
    assert read(analyzer, facet, text).category == category


@pytest.mark.parametrize(
    ("facet", "text", "category"),
    [
        ("path.width", "a narrow path beside a ditch", "narrow"),
        ("path.width", "a path beside a narrow ditch", "unstated"),
        ("forest.trees", "The grass is tall.", "unstated"),
        ("water.action", "My dog swims across. I stay on the bank.", "avoid"),
        ("bear.action", "I run away.", "flee"),
        ("bear.action", "The bear runs away.", "unstated"),
    ],
)
def test_a_word_belongs_to_what_it_describes_and_who_does_it(analyzer, facet, text, category):
    assert read(analyzer, facet, text).category == category


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("It is empty.", "bare"),
        ("a bed", "sparse"),
        ("empty but for a desk", "sparse"),
        ("There is a bed and a lamp.", "sparse"),
        ("a bed, a desk, a chair and a lamp", "ordinary"),
        ("a sofa, a piano, a rug, a mirror, a clock, a vase, paintings", "rich"),
    ],
)
def test_the_things_in_a_room_are_counted(analyzer, text, category):
    assert read(analyzer, "room.furnishing", text).category == category


@pytest.mark.parametrize(
    ("facet", "text", "category"),
    [
        ("wall.action", "I sit down a while. Then over I go.", "cross"),
        ("wall.action", "I start to climb it, and then I give up and go home.", "back"),
        ("bear.action", "I shouted at it. It stood up. I ran.", "flee"),
        ("cup.action", "I take it, look at it and put the old cup back.", "leave"),
    ],
)
def test_the_last_action_in_a_story_decides(analyzer, facet, text, category):
    assert read(analyzer, facet, text).category == category


@pytest.mark.parametrize("text", ["🏃", ":runner:", "🏃🏽‍♀️", ":runner::skin-tone-3:"])
def test_an_emoji_is_read_as_a_picture_or_by_name(analyzer, text):
    assert read(analyzer, "bear.action", text).category == "flee"


@pytest.mark.parametrize("text", ["", "xqzt blorp", "\ufdfa" * 40_000, "x" * 40_000], ids=len)
def test_text_with_no_evidence_claims_nothing(analyzer, text):
    readings = [r for s in analyzer.questionnaire.scenes for r in analyzer.read(s, text).values()]

    assert [reading for reading in readings if reading.claimed] == []


@pytest.mark.parametrize(
    ("facet", "text", "category"),
    [
        ("request.team", "i cant log in", "access"),
        ("request.team", "I was charged twice", "billing"),
        ("request.team", "it fails to log in", "access"),
        ("request.team", "I refuse to pay this invoice", "billing"),
        ("request.team", "it is not a bug", "unstated"),
        ("request.team", "see the second page, and sign it", "unstated"),
        ("request.urgency", "it is not urgent", "routine"),
    ],
)
def test_cues_are_read_before_any_answer_has_been_labelled(facet, text, category):
    analyzer = Analyzer(load_questionnaire(SUPPORT), "default", Tally())
    reading = read(analyzer.with_counts(analyzer.starting_counts()), facet, text)

    assert (reading.category, reading.sure) == (category, False)


def test_an_endless_clause_is_read(analyzer):
    assert read(analyzer, "forest.light", "dark " * 8000).category == "dark"


def test_a_taught_word_beats_a_built_in_cue_unless_it_is_denied(analyzer):
    class Taught:
        def taught_cues(self, scene):
            return (TaughtCue("forest", "light", "bright", "gloomy"),)

    taught = Analyzer(analyzer.questionnaire, "default", analyzer.counts, Taught())
    reading = read(taught, "forest.light", "It is gloomy under the trees.")

    assert (reading.category, reading.words) == ("bright", ("gloomy",))
    assert read(taught, "forest.light", "It is dark but not gloomy.").category == "dark"


def test_the_answers_that_other_tests_share_are_read_as_they_say(analyzer):
    dark, vague = (
        analyzer.read("forest", x.partition(": ")[2]) for x in (DARK_FOREST, VAGUE_FOREST)
    )

    assert [(r.category, r.sure) for r in dark.values()] == [("dark", True), ("tall", True)]
    assert [facet for facet, reading in vague.items() if reading.doubtful] == ["light"]


def test_the_whole_walk_that_other_tests_share_is_read_rightly(analyzer):
    answers = (line.split(": ") for line in WHOLE_WALK.splitlines())
    readings = [r for scene, text in answers for r in analyzer.read(scene.lower(), text).values()]

    assert " ".join(reading.category for reading in readings if reading.claimed) == (
        "comfortable rich stay dark tall deserted obstructed narrow clear gentle cross "
        "practical take antique treasure friendly approach cross"
    )


def test_the_deciding_words_are_the_ones_that_carry_the_reading(analyzer):
    text = "We went in after lunch. It was pitch black. We chatted about football."
    reading = analyzer.read("forest", text, explain=True)["light"]

    assert (reading.category, reading.words) == ("dark", ("pitch black",))
    assert analyzer.read("forest", text.replace("pitch black", ""))["light"].category != "dark"


def test_telling_words_belong_to_their_category(analyzer):
    words = telling_words(analyzer, starter_samples(analyzer.questionnaire))

    assert "narrow" in words["path", "width", "narrow"]
    assert all(words.values())


@pytest.mark.parametrize("model", MODELS)
def test_learning_in_any_order_and_then_unlearning_leaves_nothing(analyzer, model):
    chance, fresh = random.Random(0), Analyzer(analyzer.questionnaire, model, Tally())
    samples = chance.sample(list(starter_samples(analyzer.questionnaire)), 60)
    tally = fresh.learn(Tally(), samples)
    assert any(matrix.any() for *_, matrix in tally.matrices())

    fresh.learn(tally, chance.sample(samples, 60), -1)
    assert not any(matrix.any() for *_, matrix in tally.matrices())


@pytest.mark.parametrize("model", MODELS)
def test_an_untrained_model_claims_nothing_without_a_cue(analyzer, model):
    readings = Analyzer(analyzer.questionnaire, model, Tally()).read(
        "forest", "trees", explain=True
    )

    assert {(r.category, r.sure) for r in readings.values()} == {("unstated", False)}


@pytest.mark.parametrize(
    ("scene", "text", "facet"),
    [
        ("bear", "a huge grizzly, it stands for a moment and then charges", "action"),
        ("room", "lol", "mood"),
    ],
)
def test_nothing_is_claimed_on_a_faint_guess_or_for_a_writer_who_does_nothing(
    analyzer, scene, text, facet
):
    assert not analyzer.read(scene, text)[facet].claimed
