import pytest

from classifier.splitting.any_language import parts_of


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("*Wald:* dunkel\n*Bär:* müde - sehr", [("Wald", 0, "dunkel"), ("Bär", 0, "müde - sehr")]),
        ("【森】暗い\n【熊】寝ている", [("森", 0, "暗い"), ("熊", 0, "寝ている")]),
        ("树林：很暗；熊：在睡觉", [("树林", 0, "很暗；"), ("熊", 0, "在睡觉")]),
        ("Forêt :\nsombre", [("Forêt", 0, "sombre")]),
        ("1. kalt 2. hell ③ eng", [("", 1, "kalt"), ("", 2, "hell"), ("", 3, "eng")]),
        (
            "森は暗い。道は細く、続く",
            [("", 0, "森は暗い。"), ("", 0, "道は細く、"), ("", 0, "続く")],
        ),
    ],
)
def test_labels_numbers_and_sentences_are_found_in_any_script(text, parts):
    found = [(x.label, x.number, text[x.span.start : x.span.stop].strip()) for x in parts_of(text)]

    assert found == parts


def test_what_may_be_a_heading_or_an_answer_is_kept():
    text = "Warm\nich bleibe\n\nDunkle Tannen\nund Moos"

    kept = " ".join(text[part.span.start : part.span.stop] for part in parts_of(text))
    assert kept.split() == text.split()
