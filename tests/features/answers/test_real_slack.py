"""Things that Slack really does, and that a simple reading of its events would get wrong."""

import pytest

from classifier.games.loading import MAX_CATEGORIES, MAX_FACETS, MAX_PROSE, MAX_SCENES
from tests.answers import DARK_FOREST
from tests.fake_slack.ids import BEARS, BOT_USER, MIRA, OTHER_BOT, OTTO, REVIEW
from tests.fake_slack.workspace import text_of
from tests.waiting import wait_for


def test_an_old_message_whose_thread_is_bumped_gets_no_reply(bot, slack):
    text = f"<@{BOT_USER}> {DARK_FOREST}"
    old = {"type": "message", "user": MIRA, "ts": "1700000000.000100", "text": text}
    where = {"channel": BEARS, "channel_type": "channel", "ts": slack.api.new_ts()}
    change = {"message": {**old, "reply_count": 1}, "previous_message": old}
    slack.event(type="message", subtype="message_changed", **where, **change)
    bot.settle()

    assert slack.posts() == []


@pytest.mark.parametrize("user", ["USLACK", "USLACKBOT"])
def test_slack_itself_gets_no_reply(bot, slack, user):
    slack.say(user, DARK_FOREST)
    slack.say(user, f"<@{BOT_USER}> {DARK_FOREST}", BEARS)
    bot.settle()

    assert slack.calls("chat.postMessage") == []


def test_a_person_who_posts_through_an_app_is_answered_and_another_bot_is_not(bot, slack):
    for user in (OTHER_BOT, MIRA):
        slack.say(user, f"<@{BOT_USER}> {DARK_FOREST}", BEARS, bot_id="B0SOMEAPP01")
        slack.say(user, DARK_FOREST, bot_id="B0SOMEAPP01")

    assert bot.reply(MIRA).headers == bot.reply(BEARS).headers == ["Forest"]
    assert len(slack.posts()) == 2


def test_woman_swimming_votes_as_swimmer(bot, slack):
    slack.say(MIRA, "Water: a clear little brook")
    slack.react(MIRA, bot.reply(), "woman-swimming::skin-tone-4")
    assert bot.labels() == [{"action": "cross"}]

    slack.unreact(MIRA, bot.reply(), "woman-swimming::skin-tone-4")
    assert bot.labels() == []


def test_temporary_errors_are_retried(bot, slack):
    faults = [
        slack.fail("chat.postMessage", x) for x in ("org_login_required", "team_added_to_org")
    ]
    faults += [slack.fail("chat.update", x) for x in ("update_failed", "internal_error")]
    slack.say(MIRA, DARK_FOREST)
    slack.react(MIRA, bot.reply(), "sunny")

    assert "*Bright and sunny*" in bot.reply().text
    assert [fault.times for fault in faults] == [0, 0, 0, 0]
    assert bot.failures() == []


def test_a_refused_block_is_logged_with_slacks_reason_and_the_words_still_go(bot, slack, caplog):
    slack.say(MIRA, DARK_FOREST)
    slack.react(MIRA, bot.reply(), "white_check_mark")
    bot.settle()
    slack.api.knows_charts = False
    slack.command(MIRA, "stats")
    bot.settle()

    assert "invalid_blocks (unsupported type at /blocks)" in caplog.text
    assert len(slack.posts(MIRA)) == 2
    assert bot.failures() == []


@pytest.mark.parametrize("answer", ["expired_trigger_id", 500])
def test_a_form_that_fails_to_open_says_so(bot, slack, answer):
    slack.fail("views.open", answer)
    slack.command(MIRA)

    assert "would not open that form" in wait_for(slack.posts)[0].text


def test_permanent_errors_are_told_listed_and_retried_on_request(bot, slack, cli):
    slack.api.channels.remove(BEARS)
    slack.fail("chat.postMessage", "is_archived", when=lambda a: a["channel"] == REVIEW)
    slack.fail("chat.postMessage", "token_revoked", times=2, when=lambda a: "OTTO" in a["channel"])
    slack.forward(MIRA, DARK_FOREST, BEARS)
    slack.forward("U0PERSON1", DARK_FOREST, REVIEW)
    slack.say(OTTO, DARK_FOREST)

    assert "(not_in_channel). You will find it on my Home tab" in bot.reply(MIRA).text
    assert "is_archived" in bot.reply("U0PERSON1").text
    assert "very tall trees" in slack.read_home(MIRA)
    assert "token_revoked" in cli("failed", "--json").stdout

    slack.api.channels.add(BEARS)
    cli("failed", "--retry")
    assert bot.reply(BEARS).headers == ["Forest"]
    assert bot.failures() == []


def test_a_reply_that_someone_deleted_is_not_updated_for_ever(bot, slack):
    slack.say(MIRA, DARK_FOREST)
    reply = slack.api.posts.pop((bot.reply().channel, bot.reply().ts))
    slack.react(MIRA, reply, "sunny")

    assert bot.labels() == [{"light": "bright"}]
    assert len(slack.calls("chat.update")) == 1


def largest_questionnaire():
    sentence = ("So it goes & on. " * 30)[: MAX_PROSE - 1] + "."
    lines = ['title = "The largest"']
    for s in range(MAX_SCENES):
        lines += [f"[scenes.scene{s}]", f'title = "Part{chr(97 + s)}"', f'prompt = "{sentence}"']
        lines += [f'opening = "{sentence}"']
        for f in range(MAX_FACETS):
            for c in range(MAX_CATEGORIES if s == f == 0 else 2):
                lines += [
                    f"[scenes.scene{s}.facets.facet{f}.categories.category{c}]",
                    f'emoji = "own_{s}_{f}_{c}"',
                    f'sentence = "{sentence}"',
                    f'cues = ["word{s}x{f}x{c}"]',
                ]
    return "\n".join(lines)


@pytest.mark.parametrize("refusals", [[], ["invalid_blocks"]], ids=["at once", "after a refusal"])
def test_the_largest_questionnaire_still_gets_a_reply(unstarted_bot, slack, tmp_path, refusals):
    (path := tmp_path / "largest.toml").write_text(largest_questionnaire())
    bot = unstarted_bot.start(questionnaire=path)
    for refusal in refusals:
        slack.fail("chat.postMessage", refusal)
    answers = [
        f"Part{chr(97 + s)}: " + " ".join(f"word{s}x{f}x0" for f in range(MAX_FACETS))
        for s in range(MAX_SCENES)
    ]
    slack.say(MIRA, "\n".join(answers))

    reply = bot.reply()
    assert len(reply.headers) == MAX_SCENES
    assert "category89" in text_of(slack.correct(MIRA, reply, "Parta"))
    slack.react(MIRA, reply, "own_0_0_89")
    assert "*category89*" in bot.reply().text
    assert "word0x0x0" in slack.read_home(MIRA)
    # Only Slack knows how long is too long, so the whole reply is tried first.
    slack.api.violations[:] = [v for v in slack.api.violations if "too much text in all" not in v]
