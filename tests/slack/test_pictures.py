"""The postcard on a result."""

import threading

import pytest

from tests.answers import DARK_FOREST, WHOLE_WALK
from tests.fake_slack.ids import BEARS, MIRA, OTTO, PAT, READER
from tests.players import Player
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
    assert "moonlit" in pictures(copy)[0]["alt_text"]

    slack.react(MIRA, reply, "white_check_mark")
    slack.react(MIRA, reply, "sunny")
    bot.settle()
    assert {file_of(reply), file_of(copy)} == set(slack.api.uploads)
    assert slack.api.uploads[file_of(reply)] != first
    assert "moonlit" not in pictures(copy)[0]["alt_text"]
    assert len(slack.calls("upload")) == 4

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


def shared(bot, user, text, scenes=()):
    player = Player(bot, user)
    player.say(text)
    form = bot.slack.tick(user, player.press("Share").modal(), {"Channel": BEARS, "Scenes": scenes})
    bot.slack.submit(user, form, {"Channel": BEARS})
    bot.settle()
    copy = bot.slack.posts(BEARS)[-1]
    (previewed,) = [block for block in form["blocks"] if block["type"] == "image"]
    assert previewed["slack_file"]["id"] == file_of(copy)
    return bot.slack.api.uploads[file_of(copy)], pictures(copy)[0]["alt_text"]


def test_a_shared_postcard_draws_unticked_sensitive_scenes_the_same_for_everyone(bot):
    impersonal = "\n".join(
        line for line in WHOLE_WALK.splitlines() if line[:3] not in "Room Water Cup"
    )
    other = f"{impersonal}\nRoom: empty, I leave\nWater: a murky pond\nCup: cracked, I leave it"

    usual = shared(bot, MIRA, WHOLE_WALK)
    assert shared(bot, OTTO, other, ["Room"]) == shared(bot, PAT, impersonal) == usual
    assert "mug" not in usual[1]
    assert "mug" in shared(bot, READER, WHOLE_WALK, ["Room", "Water", "Cup"])[1]


def test_a_forwards_picture_in_the_thread_leaves_out_what_its_text_does(bot, slack):
    slack.forward(MIRA, WHOLE_WALK, BEARS)
    reply = bot.reply(BEARS)
    assert ["mug" in pictures(x)[0]["alt_text"] for x in (reply, bot.reply(OTTO))] == [False, True]

    Player(bot, OTTO).press("Show all")
    assert "mug" in pictures(reply)[0]["alt_text"]


def test_a_share_that_was_previewed_without_a_picture_is_posted_without(bot, slack):
    slack.fail("files.completeUploadExternal", held := threading.Event())
    slack.say(MIRA, WHOLE_WALK)
    form = slack.press(MIRA, wait_for(lambda: slack.posts(MIRA))[0], "Share").modal()
    held.set()
    assert pictures(bot.reply())
    slack.submit(MIRA, form, {"Channel": BEARS})

    assert pictures(bot.reply(BEARS)) == []


def test_an_upload_that_works_but_reports_an_error_leaves_no_file(bot, slack):
    slack.fail("files.completeUploadExternal", "internal_error", after_doing_it=True)
    slack.say(MIRA, WHOLE_WALK)
    assert pictures(bot.reply())
    slack.command(MIRA, "forget yes")
    bot.settle()

    assert slack.api.uploads == {}


def test_an_upload_that_completes_as_the_bot_is_killed_leaves_no_file(served, bot, slack):
    bot.stop()
    slack.deliver = slack.deliver_by_socket
    slack.fail("files.completeUploadExternal", held := threading.Event())
    served.start()
    slack.say(MIRA, WHOLE_WALK)
    wait_for(lambda: slack.calls("files.completeUploadExternal"))
    served.kill()
    held.set()
    wait_for(lambda: slack.api.uploads)

    bot.clock.ahead = 60
    bot.start()
    slack.command(MIRA, "forget yes")
    bot.settle()
    assert slack.api.uploads == {}


def test_a_picture_that_slack_always_refuses_is_given_up_on(bot, slack):
    slack.fail("files.getUploadURLExternal", "file_uploads_disabled", times=10**6)
    slack.say(MIRA, WHOLE_WALK)

    assert pictures(bot.reply()) == []
    assert len(slack.calls("files.getUploadURLExternal")) == 2
