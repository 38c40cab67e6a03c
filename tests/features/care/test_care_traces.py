"""What is left of a serious answer, in Slack and in the store."""

import re

import pytest

from bot.core.timings import DAY
from tests.fake_slack.ids import MIRA, OTTO, PAT, READER
from tests.features.care.serious import GRAVE, HELP, LONELY, with_bear
from tests.players import WALK, Player
from tests.running import rows_in
from tests.waiting import wait_for


@pytest.mark.parametrize("way", ["start again", "deleting it", "retention"])
def test_the_help_message_is_deleted_only_to_forget_them(bot, slack, way):
    mira = Player(bot, MIRA).start()
    mira.say(WALK["room"])
    sent = mira.say(GRAVE)
    support = mira.last
    mira.press("Carry on")
    if way == "start again":
        mira.say(way)
    elif way == "deleting it":
        slack.delete(sent)
    else:
        bot.start(retention_days="0.000000001")
        wait_for(lambda: len(mira.posts) == 1)
    assert HELP in support.text
    assert support in mira.posts

    bot.clock.ahead = DAY
    wait_for(lambda: "support" not in bot.dump())
    bot.clock.ahead = 0
    slack.command(MIRA, "forget yes")
    assert "Done." in bot.reply().text


def test_within_a_day_the_store_cannot_tell_a_withheld_scene_from_a_skipped_one(bot, slack):
    for user, second_answer in ((MIRA, GRAVE), (OTTO, "skip")):
        player = Player(bot, user).start()
        player.say(WALK["room"])
        player.say(second_answer)
        if user == MIRA:
            player.say("please help me")
            player.press("Carry on")
        player.say("skip")
    slack.say(PAT, GRAVE)
    slack.say(READER, LONELY)
    bot.settle()
    assert "grave" in bot.dump()

    bot.clock.ahead = DAY
    wait_for(lambda: PAT not in bot.dump() and READER not in bot.dump())
    bot.settle()
    assert re.findall("grave|support|still_here|gentle|asked'|stops:", bot.dump()) == []
    assert bot.lets_go_of("xylophone")
    with bot.game() as game:
        store = game.store
        withheld, skipped = (
            (
                [
                    (piece.scene, piece.text)
                    for piece in store.submissions.pieces(walk.submission_id)
                ],
                [message.kind for message in store.messages.standing(lane=walk.user)],
                store.submissions.get(walk.submission_id).withheld_at,
            )
            for walk in (store.walks.one(user=MIRA), store.walks.one(user=OTTO))
        )
    assert withheld == skipped


def test_a_backup_holds_no_sign_of_it_even_on_the_day(bot, slack, cli, tmp_path):
    slack.say(MIRA, with_bear(GRAVE))
    slack.say(OTTO, with_bear(LONELY))
    bot.settle()
    cli("backup", backup := tmp_path / "copy.db")

    assert re.findall("grave|gentle_question|xylophone|stops:", rows_in(backup)) == []
    assert b"xylophone" not in backup.read_bytes()
    assert "grave" in bot.dump()


def test_a_day_later_their_result_is_not_rewritten_with_jokes(bot, slack):
    slack.say(MIRA, with_bear(GRAVE))
    result = Player(bot, MIRA).result
    before = result.content
    bot.clock.ahead = DAY
    wait_for(lambda: "grave" not in bot.dump())
    bot.settle()

    assert result.content == before
