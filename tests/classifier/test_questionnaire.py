import pytest
from emoji_data_python import emoji_data

from classifier.errors import BearTestError
from classifier.questionnaire_file import BUILT_IN, load_questionnaire
from classifier.samples import starter_samples
from tests.conftest import SUPPORT


def test_the_built_in_test_is_whole_and_passes_every_check():
    questionnaire = load_questionnaire(BUILT_IN)
    facets = [facet for scene in questionnaire.scenes.values() for facet in scene.facets.values()]
    emoji = {category.emoji for *_, category in questionnaire.categories()}

    assert questionnaire == load_questionnaire()
    assert (len(questionnaire.scenes), len(facets), len(emoji)) == (8, 20, 57)
    assert emoji <= {known.short_name for known in emoji_data}
    assert emoji.isdisjoint(["+1", "heart", "joy", "fire", "eyes", "tada", "bear"])


def test_a_paragraph_is_the_opening_and_a_sentence_for_each_stated_facet():
    scene = load_questionnaire(SUPPORT).scenes["request"]

    assert scene.paragraph({"team": "fault", "urgency": "unstated"}) == (
        "Thanks for writing in. This is one for the engineers."
    )
    assert scene.paragraph({}) == f"{scene.opening[0]} {scene.more_detail[0]}"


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
