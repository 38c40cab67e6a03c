import re
import unicodedata

import pytest

from classifier.care import concern_in
from classifier.games.questionnaire import steady_number
from classifier.reading.teaching import cue_phrase
from classifier.splitting import Splitter
from classifier.words import Text, cut, normalize, plain_words, stem


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don’t STOP", ["dont", "stop"]),
        ("Ｈｕｇｅ ﬁr", ["huge", "fir"]),
        ("cafe\u0301", ["café"]),
        ("da\u200brk™ \ufdfa", ["dark"]),
        (":evergreen_tree: *tall*", ["evergreen", "tree", "tall"]),
    ],
)
def test_each_word_has_one_plain_spelling(text, words):
    assert plain_words(text) == words


def test_an_answer_is_cut_once_for_splitting_care_and_reading(analyzer, monkeypatch):
    answer, cuts, real = "Gloomy yews, with a zorp in them", [], Text.__init__
    monkeypatch.setattr(Text, "__init__", lambda text, x: cuts.append(x) or real(text, x))
    message = f"Forest: {answer}\nKey: rusty"

    assert Splitter(analyzer).split(message).answers["forest"] == answer
    assert not concern_in(message)
    assert analyzer.read("forest", answer)["light"].category == "dark"
    assert cuts.count(answer) == 1


def test_a_long_text_is_not_held_on_to():
    assert cut("dark " * 1000) is not cut("dark " * 1000)


# The last three are no accents themselves, but turn into them or vanish from between them.
@pytest.mark.parametrize("marks", ["\u0301\u0316", "\u0f73", "\uff9e\u0301", "\u0301\u200b\u0316"])
def test_a_long_run_of_accents_never_reaches_the_slow_sort(analyzer, monkeypatch, marks):
    texts, real = [], unicodedata.normalize
    monkeypatch.setattr(unicodedata, "normalize", lambda form, x: texts.append(x) or real(form, x))
    text = "Forest: d" + marks * 13_000 + "ark"

    [answer] = Splitter(analyzer).split(text).answers.values()
    concern_in(text)
    analyzer.read("forest", answer)
    steady_number(answer, "forest")

    runs = re.findall("[\u0301\u0316\u0f73\uff9e]+", " ".join(texts))
    assert max(map(len, runs)) == 30


def test_ordinary_accents_are_normalised_as_unicode_says():
    text = "Vie\u0302\u0323t ｶﾞ e\u0301" * 40

    assert normalize("NFKC", text) == unicodedata.normalize("NFKC", text)


def test_a_lone_surrogate_is_passed_over(analyzer):
    answer = "dark \ud83d and \udc00zorpish"

    assert list(Splitter(analyzer).split(f"Forest\ud800: {answer}").answers) == ["forest"]
    assert analyzer.read("forest", answer, explain=True)["light"].words == ("dark",)
    assert concern_in("i want to \ud800 kill myself")
    assert cue_phrase("zorp\ud800") == "zorp"
    assert stem("\ud800") == "?"
    assert steady_number(answer, "forest") == steady_number(answer, "forest")
