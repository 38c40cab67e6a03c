"""Corrections that share a word teach it, and people can see that they do."""

import pytest

from bot.core.learning import counts_from_votes
from tests.fake_slack.ids import BEARS, MIRA, OTTO, PAT, READER
from tests.fake_slack.workspace import text_of
from tests.players import Player

SICK = ["this room is sick", "tbh a proper sick gaff", "sick, mate, with a telly"]
NEW_WORDING = "Room: ngl this place is totally sick"
COSY = "couch_and_lamp"


def correct_all(bot, users=(MIRA, PAT, OTTO)):
    replies = []
    for user, text in zip(users, SICK, strict=True):
        player = Player(bot, user)
        player.say(f"Room: {text}")
        replies.append(player.offering("Why?")[-1])
        bot.slack.react(user, replies[-1], COSY)
        bot.settle()
    return replies


def why(bot, text):
    player = Player(bot, "U0NEW")
    player.say(text)
    return text_of(bot.slack.press(player.user, player.offering("Why?")[-1], "Why?").modal())


def test_the_reply_says_what_was_learned_and_why_says_where_it_came_from(bot):
    first, second, _ = correct_all(bot)

    assert "Learned: one more example of “Warm and welcoming”." in first.text
    assert "Learned: “sick” now points to “Warm and welcoming” in this workspace." in second.text
    assert "from “sick”, as corrections in this workspace have taught me" in why(bot, NEW_WORDING)


def test_a_readers_corrections_teach_it_too(desk, slack, cli):
    for number, text in enumerate(SICK):
        slack.say(f"U0PLAYER{number}", f"Room: {text}")
        slack.react(READER, desk.reply(f"U0PLAYER{number}"), COSY)
    desk.settle()

    assert "Mood: comfortable" in cli("analyze", input=NEW_WORDING).stdout


@pytest.mark.parametrize("how", ["unreact", "forget", "revoke"])
def test_however_the_corrections_go_the_word_goes_and_leaves_no_count(
    bot, slack, cli, analyzer, how
):
    replies = correct_all(bot, users=[MIRA] * 3)
    assert "Mood: comfortable" in cli("analyze", input=NEW_WORDING).stdout

    if how == "unreact":
        for reply in replies:
            slack.unreact(MIRA, reply, COSY)
    elif how == "forget":
        cli("forget", MIRA)
    else:
        cli("votes", "revoke", MIRA)
    bot.settle()

    assert "corrections in this workspace" not in why(bot, NEW_WORDING)
    with bot.game() as game:
        assert game.counts.equals(analyzer.counts)


def test_a_reading_that_rested_on_the_word_is_made_again_when_the_word_goes(bot, slack):
    replies, newcomer = correct_all(bot), Player(bot, "U0NEW")
    newcomer.say(NEW_WORDING)
    assert "*Warm and welcoming*" in newcomer.result.text

    for user, reply in zip((MIRA, PAT, OTTO), replies, strict=True):
        slack.unreact(user, reply, COSY)

    assert "*Warm and welcoming*" not in newcomer.result.text


def test_a_second_member_who_agrees_moves_the_counts_as_a_rebuild_would(bot, slack):
    slack.forward(MIRA, "Forest: very tall trees, pitch black", BEARS)
    for user in (OTTO, PAT):
        slack.react(user, bot.reply(BEARS), "sunny")
    bot.settle()

    with bot.game() as game:
        assert game.counts.equals(counts_from_votes(game))
