import pytest

from classifier.games.questionnaire import Category, Facet, Questionnaire, Scene
from classifier.games.samples import Sample
from classifier.reading.analyzer import Analyzer
from classifier.reading.counts import Adjusted, Tally

LAKE = "ein stiller See, fast schwarz"


def desk(cues=()):
    categories = {"billing": Category("billing", cues=cues), "access": Category("access")}
    scene = Scene("request", "Request", {"team": Facet("team", "Team", categories)}, "What is it?")
    return Analyzer(Questionnaire("Desk", {"request": scene}), "default", Tally())


@pytest.mark.parametrize(
    "text",
    [
        LAKE,
        "dunkler Wald",
        "Ich will mich umbringen",
        "je veux mourir",
        "quiero morir",
        "Still und fast leer",
        "Un grand lac sombre, je traverse le pont",
        "un oso grande y enfadado",
        "een grote beer",
        "uma chave antiga",
        "Большое тихое озеро",
        "森は暗くて木がとても高い",
    ],
)
def test_another_language_gets_no_reading(analyzer, text):
    readings = [r for s in analyzer.questionnaire.scenes for r in analyzer.read(s, text).values()]

    assert analyzer.is_foreign(text)
    assert {(r.category, r.sure, r.doubtful) for r in readings} == {("unstated", False, False)}


@pytest.mark.parametrize(
    "text",
    [
        "dark",
        "idk lol",
        "nah bruh",
        "tin mug",
        "hueg trees",
        "🌲🌲",
        "¯\\_(ツ)_/¯",
        "a cosy café",
        "ＤＡＲＫ",
        "René's mug",
        "it has a certain je ne sais quoi, and it is full of books",
        "",
    ],
)
def test_one_word_slang_typos_emoji_and_borrowed_words_are_english(analyzer, text):
    assert not analyzer.is_foreign(text)


def test_a_questionnaire_with_german_cues_reads_german():
    analyzer = desk(cues=("rechnung", "zahlung"))

    assert analyzer.read("request", "Die Rechnung ist zu hoch")["team"].category == "billing"


def test_a_questionnaire_with_german_answers_reads_german():
    analyzer = desk()
    texts = {"billing": "Die Rechnung ist falsch", "access": "Ich habe mein Passwort nicht mehr"}
    analyzer.learn(analyzer.counts, [Sample("request", texts[x], {"team": x}) for x in texts] * 3)

    assert analyzer.read("request", "Das Passwort ist weg")["team"].category == "access"


def test_one_german_answer_among_thousands_does_not_teach_german(analyzer):
    lesson = analyzer.learn(Tally(), [Sample("water", LAKE, {"movement": "still"})])

    assert analyzer.with_counts(Adjusted(analyzer.counts, lesson)).is_foreign("ein See, fast leer")
