"""The type, and sharing a result."""

import pytest

from tests.answers import DARK_FOREST, WHOLE_WALK
from tests.fake_slack.ids import BEARS, MIRA, OTTO, RANDOM
from tests.fake_slack.workspace import text_of
from tests.players import WALK


@pytest.fixture
def reply(bot, slack):
    slack.say(MIRA, WHOLE_WALK)
    return bot.reply()


def share(bot, reply, choices=()):
    form = bot.slack.press(MIRA, reply, "Share").modal()
    bot.slack.submit(MIRA, form, {"Channel": BEARS, **dict(choices)})
    return bot.reply(BEARS)


def headline(post):
    name, lines = post.content["blocks"][:2]
    return name["text"]["text"], lines["text"]["text"].split(". ")


def test_a_result_leads_with_a_type_that_follows_corrections(bot, slack, reply):
    name, lines = headline(reply)
    assert (name.startswith(":"), len(lines)) == (True, 2)
    corrections = ("world_map", "footprints", "roller_skate", "lightning", "boxing_glove")
    for emoji in corrections:
        slack.react(MIRA, reply, emoji)
    assert headline(bot.reply())[0] != name

    for emoji in corrections:
        slack.unreact(MIRA, reply, emoji)
    assert headline(bot.reply()) == (name, lines)


def test_by_default_only_the_headline_is_shared(bot, reply):
    copy = share(bot, reply)

    name, lines = headline(reply)
    assert [text in copy.text for text in (name, *lines)] == [True] * 3
    assert [x for x in ("Room", "Forest", *WALK.values()) if x in copy.text] == []


def test_the_preview_is_what_is_posted(bot, slack, reply):
    choices = {"Channel": BEARS, "Scenes": ["Forest", "Key"], "My own words": ["Quote"]}
    form = slack.press(MIRA, reply, "Share").modal()
    assert WALK["forest"] not in text_of(form)
    form = slack.tick(MIRA, form, choices)
    slack.submit(MIRA, form, {"Channel": BEARS})

    posted = bot.reply(BEARS).content["blocks"][1:-2]
    assert form["blocks"][-len(posted) :] == posted
    quoted = [scene for scene, text in WALK.items() if text in bot.reply(BEARS).text]
    assert quoted == ["forest", "key"]


def test_a_copy_takes_no_votes_and_follows_corrections(bot, slack, reply):
    copy = share(bot, reply, {"Scenes": ["Forest"]})
    before = copy.text
    slack.react(OTTO, copy, "sunny")
    assert (bot.labels(), copy.text) == ([], before)

    slack.react(MIRA, reply, "sunny")
    assert bot.reply(BEARS).text != before
    assert WALK["forest"] not in copy.text


@pytest.mark.parametrize("where", ["copy", "form"])
def test_only_its_owner_can_take_a_copy_down(bot, slack, reply, where):
    copy = share(bot, reply)
    assert "only the person" in text_of(slack.press(OTTO, copy, "Take down").modal())

    slack.press(
        MIRA, copy if where == "copy" else slack.press(MIRA, reply, "Share").modal(), "Take down"
    )
    bot.settle()
    assert slack.posts(BEARS) == []


def test_with_no_type_the_less_personal_scenes_are_ticked(bot, slack):
    slack.say(MIRA, f"Room: {WALK['room']}\n{DARK_FOREST}")
    copy = share(bot, bot.reply())

    assert ("Forest" in copy.text, "Room" in copy.text) == (True, False)


def test_sharing_where_the_bot_is_not_says_what_to_do(bot, slack, reply):
    slack.submit(MIRA, slack.press(MIRA, reply, "Share").modal(), {"Channel": RANDOM})
    bot.settle()

    assert "Invite me there" in slack.posts(MIRA)[-1].text
