import re

import pytest

from benchmarks.variety import portrait, random_walks, type_shares, walks_from
from classifier.games.loading import BUILT_IN, load_questionnaire
from classifier.games.samples import starter_samples
from classifier.portrait import portrait_of
from tests.conftest import SUPPORT

QUESTIONNAIRE = load_questionnaire()
WALKS = random_walks(QUESTIONNAIRE, 500, unstated_share=0.45)
BRAVE = {"forest": {"light": "dark"}, "key": {"look": "antique"}, "bear": {"action": "confront"}}
PERSONAL = {"room": {"mood": "neutral"}, "water": {"clarity": "murky"}, "cup": {"kind": "both"}}


def edited(tmp_path, change):
    (path := tmp_path / "own.toml").write_text(change(BUILT_IN.read_text("utf-8")), "utf-8")
    return load_questionnaire(path)


def retiring(scene, facet, category):
    def change(text):
        table = rf"\[scenes\.{scene}\.facets\.{facet}\.categories\.{category}\].*?\n\n"
        return f'retired = ["{scene}.{facet}.{category}"]\n' + re.sub(table, "", text, flags=re.S)

    return change


def with_blanks(text, trait='trait = "an old soul"'):
    for category, phrase in [
        ("light.categories.dark]", 'clue = "a dark forest"'),
        ("action.categories.confront]", 'clue = "a stand against a bear"'),
        ("look.categories.antique]", trait),
    ]:
        text = text.replace(category, f"{category}\n{phrase}")
    lines = 'lines = ["{clues}: you step up.", "You have {traits}."]\n\n'
    return re.sub(r"(?s)(\[types.lionheart\].*?)lines = .*?\n\n", rf"\1{lines}", text, count=1)


def test_blanks_name_what_earned_the_type_and_a_trait_from_another_scene(tmp_path):
    found = portrait_of(edited(tmp_path, with_blanks), BRAVE, "seed")

    assert (found.id, found.name, found.emoji) == ("lionheart", "The Lionheart", "lion_face")
    assert found.lines == (
        "A dark forest and a stand against a bear: you step up.",
        "You have an old soul.",
    )


def test_the_type_follows_a_correction():
    corrected = BRAVE | {"bear": {"action": "approach"}}

    assert portrait_of(QUESTIONNAIRE, corrected, "seed").id == "whisperer"


def test_a_type_is_ruled_out_by_a_reading_that_contradicts_it():
    lost = {"forest": {"trees": "average"}, "bear": {"manner": "friendly"}}
    alone = lost | {"path": {"visibility": "faint"}}
    followed = lost | {"path": {"visibility": "faint", "traffic": "travelled"}}

    assert portrait_of(QUESTIONNAIRE, alone, "").id == "trailblazer"
    assert portrait_of(QUESTIONNAIRE, followed, "").id == "wild-card"


def test_unread_and_sensitive_scenes_do_not_count_towards_a_type():
    assert portrait_of(QUESTIONNAIRE, BRAVE | PERSONAL | {"key": {"look": "unstated"}}, "") is None


def test_a_file_without_types_gives_none():
    assert portrait_of(load_questionnaire(SUPPORT), {"request": {"team": "fault"}}, "") is None


def test_sensitive_scenes_change_nothing_in_the_headline():
    for walk in WALKS:
        public = {scene: labels for scene, labels in walk.labels.items() if scene not in PERSONAL}

        assert portrait_of(QUESTIONNAIRE, public, "") == portrait_of(QUESTIONNAIRE, walk.labels, "")


def test_a_scene_marked_sensitive_stays_out_even_where_a_rule_names_it(tmp_path):
    in_rounds = 'in_rounds = true\nriddle = "Whose bear is this?"'
    own = edited(tmp_path, lambda x: x.replace(in_rounds, "sensitive = true"))
    found = portrait_of(own, BRAVE | {"path": {"width": "wide"}}, "")

    assert found.id == "story-keeper"
    assert "bear" not in " ".join(found.lines)


def test_every_walk_of_three_scenes_gets_two_lines_that_were_written_whole_for_its_type():
    for walk in WALKS:
        read = {s for s, labels in walk.labels.items() if set(labels.values()) != {"unstated"}}
        if len(read - PERSONAL.keys()) >= 3:
            found = portrait(QUESTIONNAIRE, walk)
            first, second = QUESTIONNAIRE.types[found.id].lines

            assert (found.lines[0] in first, found.lines[1] in second) == (True, True)


def test_every_type_and_every_category_that_a_round_shows_has_its_words_for_a_team():
    public = [category for scene, _, category in QUESTIONNAIRE.categories() if not scene.sensitive]

    assert [kind.id for kind in QUESTIONNAIRE.types.values() if not kind.summary] == []
    assert [category.id for category in public if not category.retold] == []


@pytest.mark.parametrize("labels", ["random", "starter"])
def test_every_type_occurs_and_none_is_over_a_fifth_of_walks(labels):
    walks = WALKS if labels == "random" else walks_from(list(starter_samples(QUESTIONNAIRE)), 500)
    shares = type_shares(QUESTIONNAIRE, walks)

    assert shares.keys() == QUESTIONNAIRE.types.keys()
    assert max(shares.values()) < 0.2


def test_the_rules_follow_a_renamed_category(tmp_path):
    own = edited(tmp_path, lambda x: x.replace(".confront]", '.fight]\nwas = ["confront"]'))
    renamed = BRAVE | {"bear": {"action": "fight"}}

    assert portrait_of(own, renamed, "seed") == portrait_of(QUESTIONNAIRE, BRAVE, "seed")


def test_a_type_outlives_a_retired_category_unless_it_needs_it(tmp_path):
    without_dark = edited(tmp_path, retiring("forest", "light", "dark"))
    without_confront = edited(tmp_path, retiring("bear", "action", "confront"))

    assert portrait_of(without_dark, BRAVE | {"forest": {"light": "dim"}}, "").id == "lionheart"
    assert QUESTIONNAIRE.types.keys() - without_confront.types.keys() == {"lionheart"}


def test_a_line_is_left_out_when_nothing_can_fill_its_blank(tmp_path):
    own = edited(tmp_path, lambda text: with_blanks(text, trait=""))

    assert len(portrait_of(own, BRAVE, "seed").lines) == 1
