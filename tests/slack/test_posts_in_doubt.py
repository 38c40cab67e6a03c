"""When Slack gives no clear answer to a post, there is one reply and no apology."""

import threading
from dataclasses import replace

import pytest

from bot.core.timings import HOUR
from tests.answers import DARK_FOREST
from tests.fake_slack.ids import BEARS, MIRA, OTTO
from tests.fake_slack.server import CUT_OFF, EMPTY_BODY, HANG_UP, LANDS_LATER
from tests.waiting import wait_for


@pytest.mark.parametrize("posted", [True, False], ids=["posted", "lost"])
@pytest.mark.parametrize("answer", [EMPTY_BODY, CUT_OFF, 408, 503, HANG_UP])
def test_a_post_is_looked_for_before_it_is_sent_again(bot, slack, answer, posted):
    slack.fail("chat.postMessage", answer, after_doing_it=posted)
    slack.command(MIRA, DARK_FOREST)

    assert bot.reply().headers == ["Forest"]
    assert len(slack.calls("chat.postMessage")) == (1 if posted else 2)
    assert bot.failures() == []


def test_a_reaction_to_a_post_in_doubt_counts(bot, slack):
    slack.fail("chat.postMessage", HANG_UP, after_doing_it=True)
    slack.fail("conversations.replies", found := threading.Event())
    slack.forward(MIRA, DARK_FOREST, BEARS)
    slack.react(OTTO, wait_for(lambda: slack.posts(BEARS))[0], "sunny")
    found.set()

    assert bot.labels() == [{"light": "bright"}]
    assert "*Bright and sunny*" in bot.reply(BEARS).text


def test_a_post_that_hung_is_given_time_to_land(unstarted_bot, slack, caplog):
    bot = unstarted_bot
    bot.timings = replace(bot.timings, post_settles=0, late_post_settles=1)
    bot.start()
    late = slack.fail("chat.postMessage", LANDS_LATER)
    slack.say(MIRA, DARK_FOREST)
    wait_for(lambda: "got no answer" in caplog.text)
    late.land()

    assert bot.reply().headers == ["Forest"]
    (post,), (search,) = slack.calls("chat.postMessage"), slack.calls("conversations.history")
    assert search.at - post.at >= 1


@pytest.fixture
def late(unstarted_bot, slack):
    """The next post lands when the test says, and twins are looked for once the clock moves on."""
    unstarted_bot.timings = replace(unstarted_bot.timings, last_look_for_twins=HOUR)
    unstarted_bot.start()
    return slack.fail("chat.postMessage", LANDS_LATER)


@pytest.mark.parametrize("channel", [None, BEARS], ids=["DM", "thread"])
def test_a_post_that_lands_after_its_replacement_is_deleted(unstarted_bot, slack, late, channel):
    slack.forward(MIRA, DARK_FOREST, channel, author=MIRA)
    (replacement,) = wait_for(slack.posts)
    late.land()
    with unstarted_bot.game() as game:
        wait_for(lambda: game.store.messages.at(replacement.channel, replacement.ts))
    unstarted_bot.clock.ahead = HOUR

    assert unstarted_bot.reply(channel or MIRA) is replacement


def test_a_post_that_lands_after_it_was_forgotten_is_deleted(unstarted_bot, slack, late, cli):
    slack.fail("conversations.history", forgotten := threading.Event())
    slack.command(MIRA, DARK_FOREST)
    wait_for(lambda: slack.calls("conversations.history"))
    cli("forget", MIRA)
    forgotten.set()
    with unstarted_bot.game() as game:
        wait_for(lambda: not game.store.outbox.has_urgent_work(within=1))
    late.land()
    assert slack.posts(MIRA)
    unstarted_bot.clock.ahead = HOUR
    unstarted_bot.settle()

    assert slack.posts(MIRA) == []
