import sqlite3
from contextlib import closing

from tests.answers import VAGUE_FOREST, WHOLE_WALK
from tests.fake_slack.ids import BEARS, MIRA, OTTO, READER, REVIEW
from tests.fake_slack.workspace import text_of
from tests.waiting import wait_for


def test_a_column_added_to_every_table_breaks_no_query(unstarted_bot, slack, db, cli):
    with closing(sqlite3.connect(db)) as connection:
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE '%sqlite%'"
        for (table,) in connection.execute(tables).fetchall():
            connection.execute(f"ALTER TABLE {table} ADD added TEXT DEFAULT 'later'")
    bot = unstarted_bot.start(readers=READER, review_channel=REVIEW)

    slack.say(MIRA, VAGUE_FOREST)
    card = wait_for(lambda: slack.posts(REVIEW))[0]
    slack.submit(READER, slack.press(READER, card, "Add a note").modal(), {"Note": "Fine."})
    form = slack.press(READER, card, "Correct or teach a word").modal()
    slack.submit(READER, form, {"The telling": "gloomy", "It points": "dark"})
    slack.react(READER, card, "sunny")
    assert bot.labels() == [{"light": "bright"}]
    assert "Fine." in text_of(slack.open_home(MIRA))

    slack.command(OTTO, WHOLE_WALK)
    slack.command(MIRA, "round")
    slack.press(MIRA, bot.reply(BEARS), "Play")
    slack.command(READER, "walk")
    slack.say(READER, "a cosy attic")
    slack.open_home(READER)
    bot.settle()
    for command in (["export"], ["stats"], ["cues", "list"], ["votes", "list"]):
        cli(*command)
    assert "Forgot" in cli("forget", MIRA).stdout
    assert (bot.labels(), bot.failures()) == ([], [])
