import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.splitting import submissions
from classifier.splitting import Splitter

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

SCENES = ["room", "forest", "path", "water", "cup", "key", "bear", "wall"]
LINES = [x for name in ("dev", "page") for c in submissions(name) for x in c["text"].splitlines()]
MARKS = [*"\n\r\t:.?*_>([)]-•=|#\u2028\u200b🐻", "1. ", "Q: ", "Room: ", "\n\n", " then ", "\n> "]
# No "you", for a sentence that is put to the reader may be the test's own.
WORDS = """a the it is I my dark huge old horse knife bear key wall room stands for represents means
    hello thanks love test comfortable what how not see died müde 熊 🐻 :bear: 12"""

pieces = st.one_of(st.sampled_from(LINES), st.sampled_from(MARKS), st.text(max_size=8))
anything = st.lists(pieces, max_size=25).map(" ".join)
sentences = st.builds(
    "{} zz{}".format,
    st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=8).map(" ".join),
    st.sampled_from(["", ".", "!", ","]),
)
answers = st.lists(sentences, min_size=1, max_size=3).map(lambda parts: " ".join(parts) + " end")
walks = st.dictionaries(st.sampled_from(SCENES), answers, min_size=1)
layouts = st.sampled_from(["{}: {}\n", "{} - {}\n\n", "*{}*: {}\n", "{}:\n{}\n\n", "• {}: {}\r\n"])


@pytest.fixture(scope="module")
def splitter(analyzer):
    return Splitter(analyzer)


def letters(text):
    return Counter(re.findall(r"\w", text))


@seeded
@given(anything)
def test_no_text_is_invented_or_given_to_two_scenes(splitter, text):
    split = splitter.split(text)

    assert letters("".join(split.answers.values())) <= letters(text)
    assert all(word in text for x in split.answers.values() for word in re.findall(r"\w+", x))


@seeded
@given(anything)
def test_what_is_left_out_is_verbatim_and_in_order(splitter, text):
    position = 0
    for passage in splitter.split(text).left_out:
        assert passage.strip()
        position = text.index(passage, position) + len(passage)


@seeded
@given(walks, layouts)
def test_no_text_under_a_label_is_lost(splitter, walk, layout):
    split = splitter.split("".join(layout.format(*answer) for answer in walk.items()))

    assert (split.answers, split.left_out) == (walk, ())


@seeded
@given(st.text())
def test_no_text_raises_or_gets_an_empty_answer(splitter, text):
    split = splitter.split(text)

    assert all(split.answers.values())
