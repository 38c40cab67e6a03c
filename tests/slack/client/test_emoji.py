import pytest

from classifier.games.emoji import plain_name, with_primary_name


@pytest.mark.parametrize(
    ("reaction", "meaning"),
    [
        ("woman-swimming", "swimmer"),
        ("man-swimming::skin-tone-4", "swimmer"),
        ("woman-running", "runner"),
        ("running::skin-tone-2", "runner"),
        ("woman-lifting-weights", "weight_lifter"),
        ("female-farmer", "farmer"),
        ("female_sign", "female_sign"),
        ("polar_bear", "polar_bear"),
        ("man-woman-girl", "man-woman-girl"),
        ("woman-in-our-logo", "woman-in-our-logo"),
    ],
)
def test_an_emoji_means_the_same_in_any_gender_or_skin_tone(reaction, meaning):
    assert plain_name(reaction) == meaning


def test_reactions_that_slack_holds_apart_stay_apart_and_aliases_merge():
    apart = ["runner", "woman-running", "man-running", "woman-running::skin-tone-3"]

    assert list(map(with_primary_name, apart)) == apart
    assert with_primary_name("running::skin-tone-3") == "runner::skin-tone-3"
