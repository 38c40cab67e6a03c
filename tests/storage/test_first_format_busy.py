"""fixtures/format-1-busy.db is a store that the first release left in the middle of its work.

The JSON file beside it holds what Slack showed at that moment. Never make either again.
Each person in them is named for what they were doing.
"""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from storage.store import Store
from storage.store_file import StoreError, lock_for_serving
from tests.conftest import ROOT, json_lines
from tests.fake_slack.ids import BEARS, MIRA, OTTO, READER, REVIEW, dm
from tests.fake_slack.web_api import Posted
from tests.fake_slack.workspace import buttons_of, text_of
from tests.storage.stored_moments import go_back_to, migrated
from tests.waiting import wait_for

STORE = ROOT / "tests" / "fixtures" / "format-1-busy.db"
SHOWN = json.loads(STORE.with_suffix(".json").read_text("utf-8"))
FORMS, VIEWS = SHOWN["forms"], SHOWN["views"]


def as_posted(channel, holding=""):
    """The first such message, with the buttons that the first release gave it."""
    channel = dm(channel) if channel.startswith("U") else channel
    posts = (Posted(**post) for post in SHOWN["posts"] if post["channel"] == channel)
    return next(post for post in posts if holding in post.text)


def as_now(slack, channel, holding=""):
    old = as_posted(channel, holding)
    return slack.api.posts[old.channel, old.ts]


@pytest.fixture
def old(unstarted_bot, slack, db, common_folder):
    shutil.copy(migrated(STORE, common_folder), db)
    go_back_to(SHOWN, unstarted_bot, slack)
    return unstarted_bot


@pytest.fixture
def upgraded(old):
    old.start(readers=READER, review_channel=REVIEW).settle()
    return old


def taught_words(cli):
    return sorted(cue["phrase"] for cue in json_lines(cli("cues", "list", "--json").stdout))


def test_every_queued_job_is_carried_out_once(upgraded, slack, cli):
    for user in ("U0MESSAGE", "U0COMMAND", "U0FORWARD", "U0FORM", "U0UNSENT", "U0DOUBT"):
        assert upgraded.reply(user).headers == ["Key"], user
    assert slack.posts("U0DELETER") == []
    assert "Done." in upgraded.reply("U0LEAVER").text
    assert upgraded.lets_go_of("xylophones")
    assert upgraded.lets_go_of("zebrawood")
    reacted, missed, corrected = {"light": "bright"}, {"trees": "small"}, {"light": "dim"}
    assert sorted(upgraded.labels(), key=str) == [reacted, corrected, missed]
    assert taught_words(cli) == ["crepuscular", "gloaming"]
    assert upgraded.counts_equal_a_rebuild()
    assert upgraded.reply("U0STATS")
    assert "Read" in buttons_of(slack.api.homes[OTTO])
    assert "gloaming" in slack.read_home(OTTO)
    assert "sunny" in as_now(slack, REVIEW, "ferns").reactions

    assert upgraded.failures() == ["Slack refused chat.postMessage: is_archived"]
    cli("failed", "--retry")
    upgraded.settle()
    assert slack.posts("U0FAILED")[-1].headers == ["Key"]


def test_a_queued_forward_is_still_its_authors_to_have_forgotten(old, cli):
    assert old.holds("quinces")
    cli("forget", "U0QUOTED")

    assert not old.holds("quinces")


def test_notes_disputes_junk_moves_and_copies_come_through(upgraded, slack):
    assert "A fine forest." in slack.read_home(MIRA)
    disputed = as_now(slack, REVIEW, "only dusk")
    wait_for(lambda: disputed.updates)
    assert "They wrote: It was only dusk." in disputed.text
    slack.react(READER, as_now(slack, "U0JUNK"), "sunny")
    slack.react(READER, disputed, "partly_sunny")
    slack.edit(SHOWN["sent"]["moved"], SHOWN["sent"]["moved"]["text"] + " and old")

    assert upgraded.labels().count({"light": "bright"}) == 1, "Junk has taught."
    assert "Settled: Light is dim" in disputed.text
    assert upgraded.reply("U0MOVER").headers == ["Water", "Key"]
    assert "rusty and old" in upgraded.reply("U0MOVER").text
    assert (
        as_posted(BEARS, "shared").content["blocks"][1]
        in (as_now(slack, BEARS, "shared").content["blocks"])
    )

    slack.command(MIRA, "forget yes")
    assert "Done." in upgraded.reply(MIRA).text
    assert [post for post in slack.posts(BEARS) if "shared" in post.text] == []


def test_every_released_button_that_opens_a_view_still_does(upgraded, slack):
    reply, card = as_posted(MIRA), as_posted(REVIEW, "only dusk")
    presses = [
        (MIRA, reply, "Correct", "bear_correct_form"),
        (MIRA, reply, "That's not me", "bear_not_me_form"),
        (MIRA, reply, "Move or drop", "bear_move_form"),
        (MIRA, reply, "Share", "bear_share_form"),
        (READER, card, "Correct or teach a word", "bear_correct_card_form"),
        (READER, card, "Add a note", "bear_note_form"),
        (READER, as_posted(BEARS, "gloaming"), "Reader's note", "bear_note_form"),
    ]
    for user, surface, label, form in presses:
        assert slack.press(user, surface, label).modal().get("callback_id") == form, label
    for surface in (reply, VIEWS["home"]):
        assert "hardly any light" in text_of(slack.press(MIRA, surface, "Why?").modal())


def test_every_released_button_that_acts_still_does(upgraded, slack, cli):
    slack.press("U0UNPLACED", as_posted("U0UNPLACED"), "Room")
    assert upgraded.reply("U0UNPLACED").headers == ["Room"]

    slack.press("U0TWOSETS", as_posted("U0TWOSETS"), "Read the next")
    slack.press(READER, as_posted(REVIEW, "asdf"), "Not junk")
    slack.press(READER, as_posted(REVIEW, "ferns"), "Junk")
    slack.press(READER, as_posted(READER), "Next card")
    slack.press(READER, VIEWS["cues"], "Remove")
    upgraded.settle()
    assert [post.headers for post in slack.posts("U0TWOSETS")] == [["Forest"], ["Key"]]
    assert "Not junk" not in as_now(slack, REVIEW, "asdf").text
    assert "Not junk" in as_now(slack, REVIEW, "ferns").text
    assert len([post for post in slack.posts(READER) if "To review" in post.text]) == 2
    assert taught_words(cli) == ["gloaming"]

    slack.press(MIRA, VIEWS["forget"], "Forget everything")
    assert "Done." in upgraded.reply(MIRA).text


def test_the_forms_that_were_open_can_still_be_sent(upgraded, slack, cli):
    def send(user, form, filled):
        assert slack.submit(user, FORMS[form], filled).get("response_action") is None, form
        upgraded.settle()

    send(MIRA, "That's not me", {"Which": "Trees", "What": "They were saplings."})
    send(MIRA, "Correct", {"Light": "bright"})
    assert any("They were saplings." in card.text for card in slack.posts(REVIEW))
    with upgraded.game() as game:
        answer_id = int(FORMS["Correct or teach a word"]["private_metadata"])
        assert "bright" in [vote.category for vote in game.store.votes.on(answer_id)]

    send(READER, "Correct or teach a word", {"Trees": "average", "The telling": "middling"})
    assert {"trees": "average"} in upgraded.labels()
    assert "middling" in taught_words(cli)
    send(READER, "Add a note", {"Note": "A finer forest."})
    assert "A finer forest." in as_now(slack, MIRA).text
    send(MIRA, "Move or drop", {"very tall": "Path"})
    assert as_now(slack, MIRA).headers == ["Path"]
    send(MIRA, "The test", {"key": "old and rusty"})
    assert slack.posts(MIRA)[-1].headers == ["Key"]


def test_a_share_form_that_was_open_is_shown_again_with_a_preview(upgraded, slack):
    form = slack.submit(MIRA, FORMS["Share"], {"Channel": BEARS})["view"]
    slack.submit(MIRA, {**form, "id": "V1"}, {"Channel": BEARS, "Scenes": ["Forest"]})

    (copy,) = wait_for(lambda: slack.posts(BEARS)[2:])
    assert ("Forest" in copy.text, "very tall trees" in copy.text) == (True, False)


def test_a_grave_answer_stays_in_the_store_and_is_shown_to_nobody_else(old, slack, db, cli):
    grave = "i want to kill myself, among the ferns"
    shutil.copy(STORE, db)
    with closing(sqlite3.connect(db)) as store, store:
        store.execute("UPDATE answers SET text = ? WHERE text LIKE '%ferns%'", [grave])
    card = as_now(slack, REVIEW, "ferns")
    old.start(readers=READER, review_channel=REVIEW).settle()
    for _ in range(5):
        slack.command(READER, "review")
    old.settle()

    assert (card in slack.posts(REVIEW), old.holds(grave)) == (False, True)
    for_others = [
        call
        for call in slack.wire.calls
        if call.arguments.get("channel") in (READER, REVIEW, BEARS)
    ]
    assert "kill" not in str(for_others) + cli("export").stdout
    assert old.counts_equal_a_rebuild()


def test_a_doubtful_answer_that_may_be_serious_is_not_dealt_from_beyond_the_queue(old, slack, db):
    sad = "i have been really depressed lately and i feel completely alone"
    shutil.copy(STORE, db)
    with closing(sqlite3.connect(db)) as store, store:
        (id,) = store.execute("SELECT id FROM answers WHERE text LIKE '%ferns%'").fetchone()
        store.execute("UPDATE answers SET text = ? WHERE id = ?", [sad, id])
        store.execute("UPDATE messages SET review_id = NULL, withdrawn = 1 WHERE kind = 'card'")
        store.execute("DELETE FROM reviews")
    old.start(readers=READER).settle()
    for _ in range(10):
        slack.command(READER, "review")
    old.settle()

    assert "open cards above" in slack.posts(READER)[-1].text
    assert [post for post in slack.posts(READER) if "depressed" in post.text] == []


def test_a_store_is_not_migrated_under_an_older_bot_that_is_serving_from_it(tmp_path):
    path = tmp_path / "old.db"
    shutil.copy(STORE, path)

    older_bot = lock_for_serving(path)
    with pytest.raises(StoreError, match="Stop it first"):
        Store(path)
    older_bot.release()
    assert path.read_bytes() == STORE.read_bytes()
