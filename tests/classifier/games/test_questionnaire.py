import json
from copy import deepcopy
from dataclasses import fields

import pytest
from emoji_data_python import emoji_data
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.errors import BearTestError
from classifier.games.loading import BUILT_IN, load_questionnaire
from classifier.games.questionnaire import Category, Facet, PlayerType, Questionnaire, Scene
from classifier.games.samples import starter_samples
from classifier.portrait import paragraph, portrait_of
from tests.conftest import SUPPORT


def test_the_built_in_test_is_whole_and_passes_every_check():
    questionnaire = load_questionnaire(BUILT_IN)
    facets = [facet for scene in questionnaire.scenes.values() for facet in scene.facets.values()]
    emoji = {category.emoji for *_, category in questionnaire.categories()}

    assert questionnaire == load_questionnaire()
    assert (len(questionnaire.scenes), len(facets), len(emoji)) == (8, 20, 57)
    headings = {x.emoji for x in (*questionnaire.scenes.values(), *questionnaire.types.values())}
    assert emoji | headings <= {known.short_name for known in emoji_data}
    assert emoji.isdisjoint(["+1", "heart", "joy", "fire", "eyes", "tada", "bear"])


def test_the_built_in_test_has_words_of_its_own_for_the_guided_walk():
    questionnaire = load_questionnaire()

    for scene, facet, category in questionnaire.categories():
        assert all([scene.story, scene.emoji, facet.question, category.option]), category.id
    assert {s.id for s in questionnaire.scenes.values() if s.sensitive} == {"room", "water", "cup"}


def test_a_file_without_words_for_the_walk_is_given_plain_ones():
    wet = Category("wet", meaning="anything from a light drizzle to a flood")
    rain = Facet("rain", "Rain", {"wet": wet, "dry": Category("dry")})
    coat = Facet("coat", "Coat", {}, choice="Do you take a coat?")
    scene = Scene("sky", "Sky", {"rain": rain, "coat": coat}, prompt="Look up.")

    assert scene.telling == "Look up. Do you take a coat?"
    assert (rain.asking, coat.asking) == ("Rain: which fits best?", "Do you take a coat?")
    assert [c.button for c in rain.categories.values()] == ["anything from a light drizzle…", "dry"]


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('emoji = "bug"', 'emoji = "bug', "line 24"),
        ('emoji = "bug"', 'emogi = "bug"', r"categories.fault\] Unknown key 'emogi'. Did you mean"),
        ('emoji = "bug"', "", r"categories.fault\] 'emoji' is missing"),
        ('emoji = "bug"', "emoji = 3", r"categories.fault\] 'emoji': Expected `str`"),
        ('"bug"\n', '":lock:"\n', r"fault\] :lock: is already used for .*access"),
        ('"bug"\n', '"white_check_mark"\n', "already used for confirming"),
        ('"bug"\n', '"🐛"\n', "takes Slack's name"),
        ('"bug"\n', '"bug"\nwas = ["access"]\n', "'access', which this facet still uses"),
        (".fault]", ".unstated]", "has 'unstated' already"),
        (".fault]", '."Big Fault"]', "An id is"),
        ("title =", 'retired = ["request.team"]\ntitle =', "retired, but still in the file"),
        ("title =", 'starter = "gone.jsonl"\ntitle =', "gone.jsonl, which is not a file"),
    ],
)
def test_a_mistake_is_reported_with_its_place(tmp_path, right, wrong, message):
    (path := tmp_path / "own.toml").write_text(SUPPORT.read_text().replace(right, wrong, 1))

    with pytest.raises(BearTestError, match=f"own.toml: .*{message}"):
        load_questionnaire(path)


def test_a_mistake_in_the_starter_answers_is_reported_with_its_line(tmp_path):
    (path := tmp_path / "own.toml").write_text('starter = "own.jsonl"\n' + SUPPORT.read_text())
    line = '{"scene": "request", "text": "a refund", "labels": {"team": "biling"}}'
    (tmp_path / "own.jsonl").write_text(f"\n{line}")

    with pytest.raises(BearTestError, match=r"line 2: .*Did you mean 'request.team.billing'"):
        list(starter_samples(load_questionnaire(path)))


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('"Dark"', f'"{"a" * 31}"', r"categories.dark\] 'option' is over 30"),
        ('story = "', f'story = "{"a" * 600}', r"scenes.room\] 'story' is over 600"),
        ("opening = [", 'opening = [" ",', r"scenes.room\] 'opening' has an empty wording"),
        ("opening = [", "opening = [3,", r"scenes.room\] 'opening': Expected `str`"),
        ("sentence = [", f'sentence = ["{"a" * 301}",', r"comfortable\] 'sentence' is over 300"),
        ("opening = [", f'maybe = "{"a" * 61}"\nopening = [', r"scenes.room\] 'maybe' is over 60"),
        ("sensitive = true", 'sensitive = "yes"', r"room\] 'sensitive': Expected `bool`"),
        ('"window"', '"ladder"', r"scenes.room\] :ladder: is already used for .*cross"),
        ('"crab"', '"ladder"', r"types.lateral\] :ladder: is already used for .*cross"),
        ('name = "The Lionheart"', "", r"types.lionheart\] 'name' is missing"),
        ('["wall.action.around"]', '["wall.action.round"]', r"lateral\] .*'wall.action.around'"),
        ('["wall.action.around"]', '["wall.action.unstated"]', r"lateral\] .* not a category"),
        (
            "lines = [",
            'lines = ["{clue}",',
            r"trailblazer\] 'lines' has {clue}. Did you mean 'clues'",
        ),
        ("lines = [", 'lines = ["{clues}{clues}",', r"trailblazer\] 'lines' has {clues} twice"),
        ("lines = [", 'lines = ["A.", "B.",', r"trailblazer\] 'lines' must be a list of 1 to 3"),
        ("title =", "scenes_for_type = 0\ntitle =", "'scenes_for_type' must be 1 or more"),
        ('pictures = "builtin"', f'pictures = "{"a" * 299}"', "aaa"),
        ("sensitive = true", "sensitive = true\nin_rounds = true", r"room\] A round cannot show"),
        ("title =", f"deep = {'[' * 5000}\ntitle =", "nested too deeply"),
        ("title =", f"long = {'9' * 5000}\ntitle =", "digits"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_in_wordings_or_types_is_reported_with_its_place(tmp_path, right, wrong, message):
    text = BUILT_IN.read_text("utf-8").replace(right, wrong, 1)
    (path := tmp_path / "own.toml").write_text(text, "utf-8")

    with pytest.raises(BearTestError, match=f"own.toml: .*{message}"):
        load_questionnaire(path)


SMALL_FILE = {
    "": {"title": '"T"', "scenes_for_type": "1"},
    "[scenes.s]": {"prompt": '"P"'},
    "[scenes.s.facets.f]": {},
    "[scenes.s.facets.f.categories.c]": {"emoji": '"bug"', "sentence": '"S."', "clue": '"c"'},
    "[types.t]": {"name": '"N"', "lines": '["{clues}", "{traits}"]', "points": '{"s.f.c" = 1}'},
}
PLACES = [
    (header, key)
    for header, part in zip(
        SMALL_FILE, (Questionnaire, Scene, Facet, Category, PlayerType), strict=True
    )
    for key in ("starter", "pictures", *(field.name for field in fields(part)))
]
STRINGS = st.sampled_from(["", " ", "s.f.c", "s.f", "{clues}", "{}", "::"]) | st.text(max_size=8)
QUOTED = STRINGS.map(lambda text: json.dumps(text, ensure_ascii=False))
TOML_VALUES = st.recursive(
    QUOTED | st.sampled_from(["true", "-1", "2", "nan", "1979-05-27", "0x" + "f" * 5000]),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda values: f"[{', '.join(values)}]")
        | st.builds("{{{} = {}}}".format, QUOTED, inner)
    ),
    max_leaves=4,
)


@settings(derandomize=True, max_examples=250, deadline=None, database=None)
@given(place=st.sampled_from(PLACES), value=TOML_VALUES)
def test_any_value_anywhere_is_refused_politely_or_gives_a_file_that_works(
    tmp_path_factory, place, value
):
    tables = deepcopy(SMALL_FILE)
    tables[place[0]][place[1]] = value
    lines = []
    for header, table in tables.items():
        lines += [header, *(f"{key} = {written}" for key, written in table.items())]
    (path := tmp_path_factory.getbasetemp() / "any.toml").write_text("\n".join(lines), "utf-8")

    try:
        questionnaire = load_questionnaire(path)
    except BearTestError:
        return
    portrait = portrait_of(questionnaire, {"s": {"f": "c"}}, "seed")

    assert paragraph(questionnaire.scenes["s"], {"f": "c"}, "seed", unsure=["f"])
    assert portrait is None or all(portrait.lines)
