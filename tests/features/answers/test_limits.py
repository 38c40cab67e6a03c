from tests.answers import DARK_FOREST
from tests.fake_slack.ids import MIRA, OTTO
from tests.waiting import wait_for


def test_a_flood_gets_one_refusal_and_others_are_still_answered(bot, slack):
    for _ in range(75):
        slack.say(MIRA, DARK_FOREST)
    slack.say(OTTO, DARK_FOREST)

    assert bot.reply(OTTO).headers == ["Forest"]
    refusals = [post for post in slack.posts(MIRA) if "60 submissions a minute" in post.text]
    assert (len(refusals), len(slack.posts(MIRA))) == (1, 61)


def test_a_malformed_event_is_acknowledged_and_logged(bot, slack, caplog):
    slack.event(type="reaction_added", user=MIRA, item={"type": "message"})

    assert "is malformed: KeyError" in caplog.text


def test_an_event_that_makes_the_code_raise_blocks_nothing_and_can_be_retried(
    bot, slack, cli, monkeypatch
):
    with monkeypatch.context() as broken:
        broken.setattr("bot.features.answers.actions.understand", lambda *_, **__: {}["zebrawood"])
        slack.say(MIRA, DARK_FOREST)
        assert "Nothing is lost" in bot.reply().text
    assert "KeyError" in (listed := cli("failed", "--json").stdout)
    assert "zebrawood" not in listed

    assert "Queued 1 job" in cli("failed", "--retry").stdout
    assert wait_for(lambda: slack.posts(MIRA)[1:])[0].headers == ["Forest"]
