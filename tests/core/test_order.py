"""Work is done in the order that it was asked for, whatever Slack or the clock does."""

import threading
from dataclasses import replace
from itertools import pairwise

import pytest

from bot.core.jobs import enqueue
from bot.core.timings import DAY, HOUR
from bot.features.answers.submitting import SubmitForm
from tests.answers import DARK_FOREST
from tests.fake_slack.ids import BEARS, MIRA, OTTO
from tests.waiting import wait_for

KEY = "Key: old and rusty, it opens a treasure chest"


def test_a_later_pick_wins_though_the_earlier_met_a_500(unstarted_bot, slack):
    bot = unstarted_bot
    bot.timings = replace(bot.timings, longest_backoff=0.3)
    bot.start()
    slack.forward(MIRA, DARK_FOREST, BEARS, author=MIRA)
    form = slack.press(OTTO, bot.reply(BEARS), "Correct").modal()
    trouble = slack.fail("users.info", 500)
    slack.submit(OTTO, form, {"Light": "bright"})
    slack.submit(OTTO, form, {"Light": "dim"})

    assert bot.labels() == [{"light": "dim"}]
    assert trouble.times == 0


@pytest.mark.parametrize("trouble", [500, "org_login_required"])
def test_replies_keep_their_order_when_the_first_has_to_wait(unstarted_bot, slack, trouble):
    bot = unstarted_bot
    bot.timings = replace(bot.timings, longest_backoff=0.3, straight_after=0)
    bot.start()
    slack.fail("chat.postMessage", trouble)
    slack.command(MIRA, DARK_FOREST)
    slack.command(MIRA, KEY)
    bot.settle()

    assert [post.headers for post in slack.posts(MIRA)] == [["Forest"], ["Key"]]


@pytest.mark.parametrize(
    ("missed_first", "label"), [(True, "dim"), (False, "bright")], ids=["older", "newer"]
)
def test_a_missed_reaction_wins_only_if_it_is_the_newer(bot, slack, missed_first, label):
    slack.say(MIRA, DARK_FOREST)
    reply, reactions = bot.reply(), [("sunny", False), ("partly_sunny", True)]
    for emoji, delivered in reactions if missed_first else reversed(reactions):
        slack.react(MIRA, reply, emoji, delivered=delivered)
    bot.start()
    wait_for(lambda: slack.calls("reactions.get"))

    assert bot.labels() == [{"light": label}]


def test_an_older_missed_reaction_loses_though_slack_lists_it_last(bot, slack):
    slack.forward(MIRA, DARK_FOREST, BEARS)
    reply = bot.reply(BEARS)
    slack.react(OTTO, reply, "partly_sunny")
    slack.react(MIRA, reply, "sunny", delivered=False)
    slack.react(MIRA, reply, "partly_sunny")
    bot.start()
    wait_for(lambda: slack.calls("reactions.get"))

    assert bot.labels() == [{"light": "dim"}]


def test_a_dm_is_paced_as_one_channel_however_its_messages_came(unstarted_bot, slack):
    bot = unstarted_bot
    bot.timings = replace(bot.timings, between_posts=0.2)
    bot.start()
    slack.say(MIRA, DARK_FOREST)
    slack.command(MIRA, KEY)
    slack.command(MIRA, "stats")
    bot.settle()

    times = [call.at for call in slack.calls("chat.postMessage")]
    assert [later - earlier >= 0.2 for earlier, later in pairwise(times)] == [True, True]


def test_a_channels_rate_limit_is_waited_out_though_the_reply_changes(bot, slack, caplog):
    slack.fail("chat.postMessage", 429)
    sent = slack.say(MIRA, DARK_FOREST)
    wait_for(lambda: "rate limited" in caplog.text)
    slack.edit(sent, KEY)

    assert bot.reply().headers == ["Key"]
    limited, again = slack.calls("chat.postMessage")
    assert again.at - limited.at >= 1


@pytest.mark.parametrize("forwarded", [False, True], ids=["their own", "a forward of theirs"])
def test_a_message_sent_before_forgetting_and_delivered_after_is_dropped(bot, slack, forwarded):
    deliver, late = slack.deliver, []
    slack.deliver = late.append
    if forwarded:
        slack.forward(OTTO, f"{DARK_FOREST}, zebrawood", author=MIRA)
    else:
        slack.say(MIRA, f"{DARK_FOREST}, zebrawood")
    slack.deliver = deliver
    slack.command(MIRA, "forget yes")
    done = bot.reply()
    deliver(*late)
    bot.settle()

    assert slack.posts() == [done]
    assert bot.lets_go_of("zebrawood")
    slack.say(MIRA, KEY)
    assert wait_for(lambda: slack.posts(MIRA)[1:])[0].headers == ["Key"]


def test_a_job_that_a_change_revives_days_later_gets_its_retries(bot, slack):
    slack.say(MIRA, DARK_FOREST)
    reply = bot.reply()
    slack.fail("chat.update", "cant_update_message")
    slack.react(MIRA, reply, "sunny")
    wait_for(bot.failures)
    bot.clock.ahead = 2 * DAY
    slack.fail("chat.update", 500, times=2)
    slack.react(MIRA, reply, "partly_sunny")

    assert "*Dappled shade*" in bot.reply().text
    assert bot.failures() == []


def test_a_job_that_the_operator_revives_days_later_gets_its_retries(bot, slack, cli):
    bot.clock.ahead = -2 * DAY
    slack.fail("chat.postMessage", "is_archived")
    slack.forward(MIRA, DARK_FOREST, BEARS)
    wait_for(bot.failures)
    bot.settle()
    bot.clock.ahead = 0
    slack.fail("chat.postMessage", 500, times=2)
    cli("failed", "--retry")

    assert bot.reply(BEARS).headers == ["Forest"]


def test_a_queued_form_that_names_a_retired_scene_keeps_its_other_answers(unstarted_bot):
    answers = {"swamp": "deep and green", "key": "old and rusty"}
    picks = {"swamp": {"depth": "deep"}, "key": {"weight": "heavy", "look": "invisible"}}
    with unstarted_bot.game() as game, game.store.transaction():
        enqueue(game, SubmitForm(MIRA, "form:V1", answers, picks))

    assert unstarted_bot.start().reply().headers == ["Key"]


def test_setting_the_clock_back_strands_nothing(unstarted_bot, slack):
    bot = unstarted_bot
    bot.timings = replace(bot.timings, before_redrawing=HOUR)
    bot.clock.ahead = DAY
    bot.start()
    slack.command(OTTO, "forget yes")
    slack.say(MIRA, DARK_FOREST)
    slack.react(MIRA, bot.reply(), "sunny")
    with bot.game() as game:
        wait_for(lambda: list(game.store.answers.samples(game.id)))
    bot.clock.ahead = 0
    slack.say(OTTO, KEY)

    assert "*Bright and sunny*" in bot.reply().text
    assert slack.posts(OTTO)[-1].headers == ["Key"]


def test_nobody_is_told_of_a_failure_that_forgetting_has_overtaken(bot, slack, cli, monkeypatch):
    began, forgotten = threading.Event(), threading.Event()

    def fail_slowly(*_, **__):
        began.set()
        forgotten.wait(30)
        raise ValueError

    monkeypatch.setattr("bot.features.answers.actions.understand", fail_slowly)
    slack.say(MIRA, DARK_FOREST)
    began.wait(30)
    cli("forget", MIRA)
    forgotten.set()
    bot.start().settle()

    assert slack.posts() == []
