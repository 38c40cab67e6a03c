import time

import pytest

from bot import forgetting
from tests.answers import DARK_FOREST, VAGUE_FOREST
from tests.fake_slack.ids import BEARS, MIRA, OTTO, READER, REVIEW
from tests.fake_slack.workspace import text_of
from tests.waiting import wait_for

SECRET = f"{VAGUE_FOREST}, and a zebrawood"


@pytest.fixture
def sent(desk, slack):
    """Mira has forwarded what Otto wrote, and a reader has labelled it."""
    sent = slack.forward(MIRA, SECRET)
    slack.react(READER, wait_for(lambda: slack.posts(REVIEW))[0], "sunny")
    assert desk.labels()
    assert desk.holds("zebrawood")
    return sent


@pytest.mark.parametrize("user", [MIRA, OTTO], ids=["sender", "author"])
def test_forgetting_leaves_nothing_in_the_files_or_in_slack(desk, slack, sent, analyzer, user):
    slack.command(user, "forget yes")
    desk.settle()

    assert "Done." in desk.reply(user).text
    assert len(slack.posts()) == 1
    assert not desk.holds("zebrawood")
    with desk.core() as core:
        assert core.store.counts.equals(analyzer.counts)

    slack.event(**sent)
    desk.settle()
    assert len(slack.posts()) == 1
    wait_for(lambda: not desk.holds("zebrawood"))


def test_forget_asks_first_and_its_button_is_for_the_asker_alone(desk, slack, sent):
    question = slack.command(MIRA, "forget")
    refusal = slack.press(OTTO, question, "Forget everything").modal()
    assert "only have your own" in text_of(refusal)
    assert desk.labels()

    slack.press(MIRA, question, "Forget everything")
    assert desk.labels() == []


def test_the_command_line_forgets_while_the_bot_runs(desk, slack, sent, cli):
    assert "Forgot 1 submission." in cli("forget", OTTO).output

    assert not desk.holds("zebrawood")
    desk.settle()
    assert slack.posts() == []


def test_a_reply_that_is_still_queued_is_never_sent(bot, slack):
    outage = slack.fail("chat.postMessage", 500, times=10**6, when=lambda a: a["channel"] == BEARS)
    slack.forward(MIRA, DARK_FOREST, BEARS)
    wait_for(lambda: slack.calls("chat.postMessage"))
    slack.command(MIRA, "forget yes")
    wait_for(lambda: slack.posts(MIRA))
    outage.times = 0
    bot.settle()

    assert slack.posts(BEARS) == []


def test_retention_forgets_old_answers_unless_they_are_labelled(bot, slack, monkeypatch):
    slack.say(OTTO, SECRET)
    slack.say(MIRA, f"{DARK_FOREST}\nKey: a rusty xylophone key")
    slack.react(MIRA, bot.reply(), "sunny")
    bot.settle()
    bot.start(retention_days=30)
    with bot.core() as core:
        forgetting.expire(core)
        assert bot.holds("zebrawood")
        later = time.time() + 31 * forgetting.DAY
        with monkeypatch.context() as clock:
            clock.setattr("bot.forgetting.time", type("Later", (), {"time": lambda: later}))
            bot.start(retention_days=30)
            wait_for(lambda: not bot.holds("zebrawood") and not bot.holds("xylophone"))

    assert bot.reply().headers == ["Forest"]
    assert slack.posts(OTTO) == []
    assert bot.labels() == [{"light": "bright"}]
