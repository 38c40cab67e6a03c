import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cli.files.formats import guarded
from bot.cli.files.labelled import to_csv, to_json_lines
from classifier.errors import BearTestError
from classifier.games.samples import Sample
from classifier.text_files import mend, tidy
from tests.cli.files.making import delimited, zipped
from tests.cli.files.test_forms import CUP, EXPORTS, FOREST

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)

pieces = st.sampled_from([*",;|\"'=-\n ", "text", "scene", "Forest", "don’t", "🌲", "pines", "{"])
texts = (
    st.lists(pieces | st.characters(codec="utf-8"), max_size=8).map("".join).map(tidy).filter(bool)
)
clean_texts = texts.filter(lambda text: mend(text) == text)
garbled_texts = st.tuples(texts, st.sampled_from(["&amp;", "&quot;", "â€™"])).map("".join)
labels = st.fixed_dictionaries({"light": st.sampled_from(["dark", "unstated"])})
keys = st.sampled_from(
    ["scene", "text", "label", "labels", "light", "data", "meta", "answer", "annotations", "result"]
)
values = st.recursive(
    st.none() | st.integers() | st.sampled_from(["forest", "dark", "accept", "", "#"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=8,
)


@seeded
@given(
    st.lists(st.builds(Sample, st.just("forest"), clean_texts, labels), min_size=1, max_size=4),
    st.sampled_from(",;|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([[], [["My archive"], []], [["Saved", "March", "by me"]]]),
    st.booleans(),
)
def test_a_table_gives_its_answers_however_it_was_saved(
    read_archive, answers, delimiter, encoding, title, in_a_zip
):
    rows = [[answer.scene, guarded(answer.text), answer.labels["light"]] for answer in answers]
    data = delimited([*title, ["Scene", "Text", "Light"], *rows], delimiter).encode(encoding)

    assert read_archive(zipped({"a.csv": data}) if in_a_zip else data).samples == answers


@seeded
@given(st.lists(st.builds(Sample, st.just("forest"), texts | garbled_texts, labels), max_size=4))
def test_an_export_reads_back_as_it_was(read_archive, analyzer, answers):
    assert read_archive(to_json_lines(answers)).samples == answers
    assert read_archive(to_csv(analyzer.questionnaire, answers)).samples == answers


@seeded
@given(st.lists(st.tuples(clean_texts, clean_texts, clean_texts), min_size=1, max_size=4))
def test_each_answer_in_a_form_stays_with_its_person_and_scene(read_answers, rows):
    people = [(name, f"pines {forest}", f"a mug {cup}") for name, forest, cup in rows]
    entries = read_answers(delimited([["Name", FOREST, CUP], *people])).entries

    assert [(entry.person, entry.scene, entry.text) for entry in entries] == [
        (number, scene, text)
        for number, (_, forest, cup) in enumerate(people, 1)
        for scene, text in (("forest", forest), ("cup", cup))
    ]


@seeded
@given(st.lists(st.dictionaries(keys, values, min_size=1), min_size=1, max_size=3))
def test_every_json_item_is_read_counted_or_reported(read_archive, items):
    archive = read_archive(json.dumps(items))

    assert len(archive.samples) + archive.unlabelled + len(archive.faults) == len(items)


@seeded
@given(
    st.sampled_from([export for export in EXPORTS.values() if isinstance(export, str)]),
    st.integers(0, 400),
    st.integers(0, 40),
    st.lists(pieces, max_size=3).map("".join),
)
def test_a_damaged_export_is_refused_or_invents_no_words(read_answers, export, start, cut, extra):
    damaged = export[:start] + extra + export[start + cut :]

    with suppress(BearTestError):
        for entry in read_answers(damaged).entries:
            for word in entry.text.replace('"', "").split():
                assert word in damaged.replace('"', "")
