from dataclasses import replace

import pytest

from bot.core.jobs import enqueue
from bot.core.timings import HOUR
from bot.features.answers.submitting import SubmitForm
from bot.features.privacy.actions import expire_some
from tests.answers import DARK_FOREST, VAGUE_FOREST
from tests.fake_slack.ids import BEARS, MIRA, OTTO, READER, REVIEW
from tests.fake_slack.workspace import forward_of, payload, text_of
from tests.waiting import wait_for

SECRET = f"{VAGUE_FOREST}, and a zebrawood"
A_MOMENT = "0.000000001"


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
    with desk.game() as game:
        assert game.counts.equals(analyzer.counts)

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


def test_retention_forgets_old_answers_unless_they_are_labelled(bot, slack):
    slack.say(OTTO, SECRET)
    slack.say(MIRA, f"{DARK_FOREST}\nKey: a rusty xylophone key")
    slack.react(MIRA, bot.reply(), "sunny")
    bot.settle()
    bot.settings = {"retention_days": 30}
    with bot.game() as game:
        assert not expire_some(
            game,
        )
    assert bot.holds("zebrawood")

    bot.start(retention_days=A_MOMENT)
    wait_for(lambda: not bot.holds("zebrawood") and not bot.holds("xylophone"))
    assert bot.reply().headers == ["Forest"]
    assert slack.posts(OTTO) == []
    assert bot.labels() == [{"light": "bright"}]


def test_retention_keeps_an_answer_that_a_word_was_taught_from(desk, slack):
    slack.say(MIRA, SECRET)
    card = wait_for(lambda: slack.posts(REVIEW))[0]
    form = slack.press(READER, card, "Correct or teach a word").modal()
    slack.submit(READER, form, {"The telling": "zebrawood", "It points": "dark"})
    slack.say(OTTO, DARK_FOREST)
    desk.settle()
    desk.start(readers=READER, retention_days=A_MOMENT)

    wait_for(lambda: not slack.posts(OTTO))
    with desk.game() as game:
        assert [cue.phrase for cue in game.store.cues.by_id(game.id).values()] == ["zebrawood"]


def test_a_comment_on_someone_elses_result_is_forgotten_with_its_writer(desk, slack):
    slack.deliver(payload(20))
    for user, comment in ((OTTO, "zebrawood"), (MIRA, "xylophone")):
        form = slack.press(user, desk.reply(BEARS), "That's not me").modal()
        slack.submit(user, form, {"Which": "Light", "What": comment})
    wait_for(lambda: any("zebrawood" in card.text for card in slack.posts(REVIEW)))
    slack.command(OTTO, "forget yes")
    desk.settle()

    shown = "".join(card.text for card in slack.posts(REVIEW))
    assert ("zebrawood" in shown, desk.holds("zebrawood"), "xylophone" in shown) == (
        False,
        False,
        True,
    )


@pytest.fixture
def queued(bot, slack):
    """Mira's forward of what Otto wrote is held in the inbox by a file that Slack will not send."""
    bot.timings = replace(bot.timings, longest_backoff=HOUR)
    bot.start()
    slack.fail("download", 500, times=10**6)
    files, forwards = [slack.upload(b"Key: rusty")], [forward_of(SECRET, OTTO)]
    sent = slack.say(MIRA, "", subtype="file_share", files=files, attachments=forwards)
    wait_for(lambda: slack.calls("download"))
    assert bot.holds("zebrawood")
    return sent


@pytest.mark.parametrize("found_by", ["owner", "author", "source"])
def test_forgetting_cancels_what_is_still_in_the_inbox(bot, slack, queued, found_by):
    if found_by == "source":
        slack.delete(queued)
    else:
        slack.command(MIRA if found_by == "owner" else OTTO, "forget yes")

    assert bot.lets_go_of("zebrawood")
    slack.event(**queued)
    slack.wire.faults.clear()
    bot.settle()
    assert [post for post in slack.posts() if "Done." not in post.text] == []


def test_forgetting_takes_a_persons_queued_form_and_not_one_that_names_them(unstarted_bot, cli):
    with unstarted_bot.game() as game, game.store.transaction():
        for user, text in ((MIRA, "a zebrawood key"), (OTTO, f'a key marked "{MIRA}"')):
            form = SubmitForm(user, f"form:{user}", {"key": text}, {})
            enqueue(game, form)
    cli("forget", MIRA)

    assert not unstarted_bot.holds("zebrawood")
    assert unstarted_bot.start().reply(OTTO).headers == ["Key"]
