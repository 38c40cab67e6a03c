"""Every way that answers reach the bot gets exactly one reply."""

import pytest

from tests.answers import DARK_FOREST, IMPERSONAL, NO_WALL, WHOLE_WALK
from tests.fake_slack.ids import BEARS, BOT_USER, MIRA, OTHER_BOT, OTTO
from tests.fake_slack.workspace import PAYLOADS, forward_of, payload, text_of
from tests.waiting import wait_for

LAKE = "Water: a still lake, I swim across"


@pytest.mark.parametrize(
    ("numbers", "channel"),
    [
        *[([number], MIRA) for number in (1, 2, 4, 15, 16)],
        *[([number], BEARS) for number in (3, 7, 20)],
        ([5, 6], MIRA),
        ([6, 5], MIRA),
        ([10, 11], BEARS),
        ([11, 10], BEARS),
    ],
    ids=str,
)
def test_a_payload_is_answered_once_however_often_it_comes(bot, slack, numbers, channel):
    for number in numbers * 2:
        slack.deliver(payload(number))

    reply = bot.reply(channel)
    # Someone who typed in a channel is asked about it in private, and a forward's writer is told.
    assert len(slack.posts()) == (2 if {3, 10} & set(numbers) else 1)
    assert reply.headers == (IMPERSONAL if 3 in numbers else NO_WALL)
    assert reply.thread_ts == (payload(numbers[0])["event"]["ts"] if channel == BEARS else None)


def test_two_items_can_be_one_scene_and_a_comment_is_no_answer(bot, slack):
    slack.deliver(payload(2))

    assert "“A small study with tall windows\nWarm, quiet & a bit dusty”" in bot.reply().text
    assert "what do you make" not in bot.reply().text


def test_a_link_whose_content_is_late_is_explained_and_then_read(bot, slack):
    slack.deliver(payload(5))
    assert "behind that link" in bot.reply().text

    slack.deliver(payload(6))
    assert bot.reply().headers == NO_WALL


def test_a_snippet_is_downloaded_whole(bot, slack):
    event = payload(8)
    file = slack.upload((PAYLOADS / "08_snippet.body.txt").read_bytes())
    event["event"]["files"][0]["url_private_download"] = file["url_private_download"]
    slack.deliver(event)

    assert bot.reply().headers == NO_WALL


def test_a_file_from_another_organisation_is_looked_up(bot, slack):
    slack.upload(WHOLE_WALK.encode("utf-16"), id="F0STUB00001")
    slack.deliver(payload(9))

    assert len(bot.reply(BEARS).headers) == 8


def test_a_file_inside_a_forward_of_a_forward_is_read(bot, slack):
    inner = forward_of("", files=[slack.upload(DARK_FOREST.encode())])
    slack.say(MIRA, "", attachments=[forward_of("have a look at this", attachments=[inner])])

    assert bot.reply().headers == ["Forest"]


def test_forwards_of_different_scenes_are_one_walk(bot, slack):
    slack.say(MIRA, "", attachments=[forward_of(LAKE), forward_of(DARK_FOREST)])

    assert bot.reply().headers == ["Forest", "Water"]


def test_a_second_persons_answers_are_read_on_request(bot, slack):
    sunny = forward_of("Forest: sunny, with little saplings", author=MIRA)
    slack.say(MIRA, "", attachments=[forward_of(DARK_FOREST), sunny])
    slack.press(MIRA, bot.reply(), "Read the next")
    bot.settle()

    first, second = slack.posts(MIRA)
    assert ("*Dark*" in first.text, "*Bright and sunny*" in second.text) == (True, True)
    assert "Read the next" not in first.text


def test_a_list_that_is_only_in_rich_text_is_read(bot, slack):
    event = payload(1)
    event["event"]["attachments"][0] |= {"text": "", "fallback": ""}
    slack.deliver(event)

    assert bot.reply().headers == NO_WALL


@pytest.mark.parametrize(
    ("file", "explanation"),
    [
        ({"mimetype": "image/png"}, "can't read images"),
        ({"mimetype": "application/pdf"}, "can't read images, PDFs"),
        ({"size": 1_000_001}, "limit of 1 MB"),
        ({"url_private_download": "http://127.0.0.1:1/file"}, "only download files that are kept"),
    ],
)
def test_a_file_that_cannot_be_read_is_not_downloaded(bot, slack, file, explanation):
    slack.say(MIRA, "", subtype="file_share", files=[slack.upload(b"text", **file)])

    assert explanation in bot.reply().text
    assert slack.calls("download") == []


@pytest.mark.parametrize(
    ("data", "file", "explanation"),
    [
        (b"x" * 1_000_001, {"size": 10}, "limit of 1 MB"),
        (b"<html>Sign in</html>", {"served_as": "text/html"}, "files:read"),
        (b"\x89PNG\0\0\x01\x81\x8d", {}, "not text"),
    ],
    ids=["bigger than it said", "sign-in page", "binary"],
)
def test_a_bad_download_is_explained(bot, slack, data, file, explanation):
    slack.say(MIRA, "", subtype="file_share", files=[slack.upload(data, **file)])

    assert explanation in bot.reply().text


def test_a_missing_scope_is_named_and_the_redirect_not_followed(bot, slack):
    slack.api.scopes.remove("files:read")
    slack.say(MIRA, "", subtype="file_share", files=[slack.upload(DARK_FOREST.encode())])

    assert "files:read" in bot.reply().text
    assert len(slack.calls("download")) == 1


def test_the_form_maps_picks_straight_to_categories(bot, slack):
    slack.command(MIRA)
    form = slack.modal()
    slack.submit(
        MIRA, form, {"Forest:": "sunny and bright", "Wall:": "I climb it", "wall.action": "back"}
    )

    assert bot.reply().headers == ["Forest", "Wall"]
    assert "*I turn back or stay*" in bot.reply().text


def test_an_empty_form_asks_for_a_scene(bot, slack):
    slack.command(MIRA)

    assert "at least one scene" in str(slack.submit(MIRA, slack.modal())["errors"])


def test_help_and_the_emoji_key_are_for_the_sender_alone(bot, slack, analyzer):
    assert "/bear forget" in text_of(slack.command(MIRA, "HELP"))
    assert slack.command(MIRA, "halp")["text"] == "Did you mean `/bear help`?"
    key = text_of(slack.command(MIRA, "emoji"))
    for *_, category in analyzer.questionnaire.categories():
        assert f":{category.emoji}: {category.button}" in key
    bot.settle()
    assert slack.posts() == []


@pytest.mark.parametrize(
    ("message", "explanation"),
    [
        ({"text": "help"}, "To get a reading"),
        ({"text": "xqzt blorp wibble fnord"}, "found no answers"),
        ({"text": "Volcano: hot and loud"}, "no scene called 'Volcano'"),
        ({"text": "pines " * 7000}, "limit of 40,000 characters"),
        ({"text": "", "attachments": [forward_of("")]}, "without its text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_its_cause(bot, slack, message, explanation):
    slack.say(MIRA, **message)

    assert explanation in bot.reply().text


def test_in_a_dm_the_sender_says_which_scene(bot, slack):
    slack.say(MIRA, "High.")
    slack.press(MIRA, bot.reply(), "Wall")

    assert bot.reply().headers == ["Wall"]


def test_in_a_channel_it_keeps_quiet_and_keeps_nothing(bot, slack):
    slack.say(MIRA, "Forest: a zebrawood grove, tall and dark", BEARS)
    slack.forward(MIRA, "The quarterly xylophone budget is due on Friday.", BEARS)
    slack.say(
        MIRA, "", BEARS, subtype="file_share", files=[slack.upload(b"", mimetype="image/png")]
    )
    slack.say(MIRA, "joined", BEARS, subtype="channel_join")
    bot.settle()

    assert slack.posts() == []
    wait_for(lambda: not bot.holds("zebrawood") and not bot.holds("xylophone"))


def test_it_never_converses_with_a_bot(bot, slack):
    slack.say(OTHER_BOT, f"<@{BOT_USER}> {DARK_FOREST}", BEARS, bot_id="B0OTHER")
    slack.say(OTHER_BOT, DARK_FOREST, bot_id="B0OTHER")
    slack.say(BOT_USER, DARK_FOREST, "D0MIRABOT01")
    bot.settle()

    assert slack.posts() == []


def test_an_edit_rewrites_the_reply_and_drops_votes_on_changed_text(bot, slack):
    slack.deliver(payload(11))
    for emoji in ("new_moon", "turtle"):
        slack.react(OTTO, bot.reply(BEARS), emoji)
    assert bot.labels() == [{"light": "dark"}, {"action": "avoid"}]

    for number in (17, 10, 11):
        slack.deliver(payload(number))
    assert "A grizzly. I run" in bot.reply(BEARS).text
    assert bot.labels() == [{"light": "dark"}]
    assert bot.counts_equal_a_rebuild()


@pytest.mark.parametrize(("sent", "deleted"), [(11, 18), (3, 19)], ids=["deleted", "tombstone"])
def test_deleting_the_message_removes_the_reply_and_the_data_for_good(bot, slack, sent, deleted):
    slack.deliver(payload(sent))
    slack.react(OTTO, bot.reply(BEARS), "new_moon")
    assert bot.labels()

    slack.deliver(payload(deleted))
    slack.deliver(payload(sent))
    assert bot.labels() == []
    assert slack.posts() == []
    wait_for(lambda: not bot.holds("Busy and loud"))
    assert bot.counts_equal_a_rebuild()
