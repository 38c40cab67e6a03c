"""The postcard on a result."""

import threading

import pytest

from tests.answers import DARK_FOREST, WHOLE_WALK
from tests.fake_slack.ids import BEARS, MIRA
from tests.waiting import wait_for


@pytest.fixture
def bot(unstarted_bot, slack):
    slack.api.scopes.add("files:write")
    return unstarted_bot.start()


def pictures(post):
    return [block for block in post.content["blocks"] if block["type"] == "image"]


def file_of(post):
    (picture,) = pictures(post)
    return picture["slack_file"]["id"]


def test_it_follows_corrections_onto_every_copy_and_goes_when_forgotten(bot, slack):
    slack.say(MIRA, WHOLE_WALK)
    reply = bot.reply()
    first = slack.api.uploads[file_of(reply)]
    assert first.startswith(b"\x89PNG")
    assert "bear" in pictures(reply)[0]["alt_text"]
    slack.submit(MIRA, slack.press(MIRA, reply, "Share").modal(), {"Channel": BEARS})
    copy = bot.reply(BEARS)

    slack.react(MIRA, reply, "white_check_mark")
    slack.react(MIRA, reply, "sunny")
    bot.settle()
    assert [file_of(reply)] == [file_of(copy)] == list(slack.api.uploads)
    assert slack.api.uploads[file_of(reply)] != first
    assert len(slack.calls("upload")) == 2

    slack.command(MIRA, "forget yes")
    bot.settle()
    assert slack.api.uploads == {}


def test_the_reply_never_waits_and_a_picture_that_is_forgotten_meanwhile_is_deleted(bot, slack):
    slack.fail("files.completeUploadExternal", held := threading.Event())
    slack.say(MIRA, WHOLE_WALK)
    wait_for(lambda: slack.calls("files.completeUploadExternal"))
    assert pictures(slack.posts(MIRA)[0]) == []

    slack.command(MIRA, "forget yes")
    wait_for(lambda: any("Done." in post.text for post in slack.posts(MIRA)))
    held.set()
    wait_for(lambda: slack.calls("files.delete"))
    bot.settle()
    assert slack.api.uploads == {}


def test_a_picture_that_slack_is_still_processing_is_tried_again(bot, slack):
    slack.api.processing_refusals = 2
    slack.fail("files.getUploadURLExternal", 500)
    slack.say(MIRA, WHOLE_WALK)

    assert file_of(bot.reply()) in slack.api.uploads


def test_without_the_scope_a_result_has_no_picture_and_nothing_fails(bot, slack):
    slack.api.scopes.remove("files:write")
    for _ in range(2):
        slack.say(MIRA, WHOLE_WALK)
    bot.settle()

    assert [pictures(post) for post in slack.posts(MIRA)] == [[], []]
    assert (len(slack.calls("files.getUploadURLExternal")), bot.failures()) == (1, [])


def test_one_scene_gets_neither_a_type_nor_a_picture(bot, slack):
    slack.say(MIRA, DARK_FOREST)

    assert bot.reply().content["blocks"][0]["text"]["text"].startswith("Forest")
    assert slack.api.uploads == {}
