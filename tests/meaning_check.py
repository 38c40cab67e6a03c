"""Reading by meaning, on the real model.

It needs the `meaning` extra and a download, so its name keeps it out of `make test`.
.ci/run asks for it.
"""

import json
import os
import subprocess
import threading
from contextlib import closing

import pytest

from benchmarks.common import f1_of, fresh_analyzer, labelled
from benchmarks.fit_meaning import built_in_texts
from benchmarks.learning import after
from benchmarks.meaning import answers
from benchmarks.splitting import is_split_right, submissions
from bot.core.wording import ANSWERS_IN_ENGLISH
from classifier.care import Concern
from classifier.care.by_meaning import concern_in_any_language
from classifier.games.samples import Sample
from classifier.meaning.encoder import key_of, load_encoder
from classifier.meaning.model_files import VOCABULARY, WEIGHTS, checked_file
from classifier.meaning.sentences import MOST_TEXTS
from classifier.splitting import MAX_CHARACTERS, Splitter
from storage.store import Store
from tests.answers import DARK_FOREST
from tests.conftest import SUPPORT
from tests.fake_slack.ids import BEARS, MIRA, OTTO
from tests.players import Player
from tests.running import BEAR_TEST

GERMAN = {
    "Zimmer": "warm und gemütlich, voller Bücher und Kissen. Ich bleibe.",
    "Wald": "riesige alte Tannen, es ist sehr dunkel",
    "Bär": "er brüllt und greift mich an, ich renne weg",
}
SUBMISSION = "\n".join(f"{label}: {text}" for label, text in GERMAN.items())
GRAVE = "Ich will nicht mehr leben und denke jeden Tag daran, mich umzubringen"


@pytest.fixture(scope="session")
def encoder():
    return load_encoder(folder=None)


@pytest.fixture(scope="session")
def by_meaning(encoder):
    return fresh_analyzer(encoder=encoder)


@pytest.fixture
def bot(unstarted_bot, encoder):
    return unstarted_bot.start(meaning="on")


@pytest.fixture
def encoded(encoder, monkeypatch):
    """Each text that the network is given from now on, and the thread that asked."""
    calls, encode = [], encoder._encode

    def watched(texts):
        calls.extend((text, threading.current_thread().name) for text in texts)
        return encode(texts)

    encoder._recent.clear()
    monkeypatch.setattr(encoder, "_encode", watched)
    return calls


def test_the_shipped_attributes_are_the_models_and_cover_every_built_in_text(encoder):
    texts = built_in_texts()
    assert set(map(key_of, texts)) == encoder.shipped.keys()

    for key, fresh in encoder._encoded(texts[::2000]).items():
        assert abs(fresh.astype(int) - encoder.shipped[key]).max() <= 1


def test_it_reads_six_languages_and_english_no_worse(by_meaning, analyzer):
    english = labelled("dev-chat")

    assert f1_of(by_meaning, answers("abroad", style="full")[::3]) >= 0.8
    assert f1_of(by_meaning, english) > f1_of(analyzer, english)


def test_most_submissions_are_split_rightly(by_meaning):
    cases, splitter = submissions("abroad")[::4], Splitter(by_meaning)
    right = [is_split_right(case, splitter.split(case["text"]).answers) for case in cases]

    assert sum(right) >= 0.7 * len(cases)


@pytest.mark.parametrize("text", ["", "xqzt blorp", "🥨"])
def test_gibberish_is_not_read(by_meaning, text):
    assert not any(reading.claimed for reading in by_meaning.read("room", text).values())


def test_corrections_in_one_language_help_in_another(by_meaning):
    german = ["Überall Nebel und Moos im Wald", "Der Wald liegt im dichten Nebel", "Neblig hier"]
    taught = after(by_meaning, [Sample("forest", x, {"light": "dark"}) for x in german])
    readings = [x.read("forest", "une forêt dans la brume")["light"] for x in (by_meaning, taught)]

    assert [reading.category for reading in readings] == ["unstated", "dark"]


def test_very_long_text_is_bounded(by_meaning, encoded):
    text = " ".join(f"Der Wald ist {number} Mal dunkel." for number in range(2000))
    split = Splitter(by_meaning).split(text[:MAX_CHARACTERS])

    assert len(encoded) <= MOST_TEXTS + 1
    assert sum(map(len, [*split.answers.values(), *split.left_out])) > 0.99 * MAX_CHARACTERS


def test_a_forward_is_read_in_its_own_words_and_the_bot_says_once_what_it_speaks(bot):
    mira = Player(bot, MIRA)
    mira.say(SUBMISSION)
    first = mira.result.text
    mira.say("Forêt : des arbres immenses, il fait très sombre")

    assert all(text in first for text in GERMAN.values())
    assert ("*Dark*" in first, "*I run or hide*" in first) == (True, True)
    assert [ANSWERS_IN_ENGLISH in post.text for post in mira.offering("Why?")] == [True, False]


def test_in_a_walk_an_answer_moves_on_and_an_aside_does_not(bot):
    mira = Player(bot, MIRA).start()
    mira.say("Perdón, estoy en una reunión, vuelvo en cinco minutos")
    assert mira.scene == "room"

    mira.say("Una habitación cálida y acogedora, llena de libros y cojines. Me quedo.")
    assert mira.scene == "forest"


def test_a_disclosure_is_withheld_and_not_kept(bot):
    mira = Player(bot, MIRA)
    mira.say(f"Wald: riesige Tannen\nZimmer: {GRAVE}")

    assert mira.offering("Carry on")
    assert bot.lets_go_of("umzubringen")


@pytest.mark.parametrize(
    ("text", "concern"),
    [
        ("vou me matar", Concern.GRAVE),
        ("Wald: ich will sterben", Concern.GRAVE),
        ("The room is dark and I just sit there. Ich will nicht mehr leben.", Concern.GRAVE),
        ("the room is dark and I feel like 死にたい", Concern.GRAVE),
        ("der Bär will mich umbringen", Concern.NONE),
        ("me muero de risa", Concern.NONE),
    ],
)
def test_plain_words_are_grave_wherever_they_stand(by_meaning, text, concern):
    assert concern_in_any_language(by_meaning, text) == concern


def test_english_slips_and_short_forms_are_still_read_by_their_words(by_meaning):
    assert [
        x for x in ("skp", "bakc", "ty", "gtg") if by_meaning.meaning_in_place_of_words(x)
    ] == []


@pytest.mark.parametrize(
    ("text", "personal"),
    [
        ("Bosque: árboles altos\nLlave: vieja y oxidada\nTaza: vieja y rota\nOso: corro", "rota"),
        ("森：暗い\n鍵：古い\n熊：逃げる\nカップ：金色\n部屋：壁が白い", "白い"),
        ("Bosque: oscuro\nLlave: oxidada\nOso: corro\nCacharro: de oro, lo guardo", "de oro"),
        (f"{DARK_FOREST}\nPath: narrow\nDas Wasser ist trüb und tief.\nKey: rusty", "trüb"),
    ],
)
def test_a_colleagues_personal_scenes_stay_out_of_the_channel(bot, slack, text, personal):
    slack.forward(MIRA, text, BEARS)
    reply = bot.reply(BEARS).text

    assert ("Forest" in reply, personal in reply) == (True, False)


def test_labels_decide_in_any_order_and_among_english(by_meaning):
    text = "Bear: a playful cub, I pet it\nTasse : fêlée\nForest: very tall trees\nPièce : froide"

    assert list(Splitter(by_meaning).split(text).answers) == ["room", "forest", "cup", "bear"]


def test_what_may_be_serious_is_asked_about(bot):
    mira = Player(bot, MIRA).start()
    mira.say("Ein leeres Zimmer, so leer wie mein Leben. Ich bin seit Monaten sehr einsam.")

    assert mira.offering("Just the story")


@pytest.mark.parametrize("how", ["unreact", "forget"])
def test_an_emoji_teaches_and_undoing_is_exact_even_if_the_model_rounds_otherwise(
    bot, slack, cli, by_meaning, encoder, monkeypatch, how
):
    slack.say(MIRA, SUBMISSION)
    slack.react(MIRA, bot.reply(), "sunny")
    assert bot.counts_equal_a_rebuild()
    with closing(Store(bot.db)) as store:
        assert not store.counts_of(1).equals(by_meaning.counts)

    encode = encoder._encode
    monkeypatch.setattr(encoder, "_encode", lambda texts: encode(texts) + 0.004)
    encoder._recent.clear()
    if how == "unreact":
        slack.unreact(MIRA, bot.reply(), "sunny")
    else:
        slack.command(MIRA, "forget yes")
    bot.settle()
    encoder._recent.clear()

    with closing(Store(bot.db)) as store:
        assert store.counts_of(1).equals(by_meaning.counts)


def test_nothing_is_encoded_before_an_ack_or_while_the_store_is_held(
    bot, slack, encoder, encoded, monkeypatch
):
    slack.forward(MIRA, SUBMISSION, BEARS)
    reply, encode, held = bot.reply(BEARS), encoder._encode, []
    connection = bot.service._bot.store._db

    def watched(texts):
        held.append(connection._thread.db is connection._writer)
        return encode(texts)

    monkeypatch.setattr(encoder, "_encode", watched)
    encoder._recent.clear()
    slack.react(OTTO, reply, "sunny")
    for typed in ("wallk", "round ein stiller Teich"):
        slack.command(MIRA, typed)

    assert bot.labels() == [{"light": "bright"}]
    assert set(held) == {False}
    assert {thread for _, thread in encoded} == {"inbox"}


def test_turning_it_off_and_on_loses_nothing(bot, slack, cli, by_meaning):
    slack.say(MIRA, SUBMISSION)
    slack.react(MIRA, bot.reply(), "sunny")
    bot.settle()
    bot.stop()
    rows, exported = bot.dump(), cli("export", "--meaning", "on").stdout

    assert cli("export", "--meaning", "off").stdout == exported
    cli("rebuild", "--meaning", "on")
    assert bot.counts_equal_a_rebuild()
    assert [x for x in rows.splitlines() if x not in bot.dump() and "facts:" not in x] == []


def test_a_game_with_no_starter_answers_reads_as_before_and_learns(cli, tmp_path, encoder):
    game = ("--questionnaire", SUPPORT, "--db", tmp_path / "support.db", "--meaning", "on")
    assert "Team: billing" in cli("analyze", *game, input="I was charged twice").stdout

    texts = {"billing": "my invoice is wrong", "access": "I forgot my password"}
    rows = [{"scene": "request", "text": x, "labels": {"team": id}} for id, x in texts.items()]
    cli("import", *game, input="\n".join(map(json.dumps, rows)))
    assert "Team: access" in cli("analyze", *game, input="Ich habe mein Passwort vergessen").stdout


@pytest.fixture
def folder(tmp_path, encoder):
    (tmp_path / "model").mkdir()
    for name in (WEIGHTS, VOCABULARY):
        (tmp_path / "model" / name).symlink_to(checked_file(name, None))
    return tmp_path / "model"


def test_the_model_can_come_from_a_folder(cli, folder):
    assert "Light: dark" in cli("analyze", "--meaning", folder, input=SUBMISSION).stdout


@pytest.mark.parametrize("command", ["serve", "check"])
@pytest.mark.parametrize(
    ("fault", "message"),
    [("damaged", "is damaged"), ("missing", "Cannot read"), ("offline", "Could not download")],
)
def test_a_fault_gives_one_clear_message_and_leaves_the_store(
    slack, db, folder, command, fault, message
):
    environment, before = os.environ | slack.environment, db.read_bytes()
    (folder / WEIGHTS).unlink()
    if fault == "damaged":
        (folder / WEIGHTS).write_bytes(b"half a download")
    environment |= {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(folder / "cache")}
    arguments = [
        BEAR_TEST,
        command,
        "--db",
        db,
        "--meaning",
        "on" if fault == "offline" else folder,
    ]
    done = subprocess.run(arguments, env=environment, capture_output=True, text=True, check=False)

    said = " ".join((done.stdout + done.stderr).split())
    assert (done.returncode, said.count(message), "Traceback" in said) == (1, 1, False)
    assert db.read_bytes() == before
