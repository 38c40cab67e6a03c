import pytest

from bot.plugin import attach
from tests.answers import DARK_FOREST
from tests.fake_slack.ids import MIRA
from tests.fake_slack.workspace import payload
from tests.waiting import wait_for


@pytest.mark.parametrize("host_first", [True, False])
def test_the_hosts_own_listeners_keep_firing(unstarted_bot, slack, db, host_first):
    bot, app, heard = unstarted_bot, unstarted_bot.new_app(), []

    def add_host_listeners():
        app.message("Forest")(lambda: heard.append("message"))
        app.event("reaction_added")(lambda: heard.append("reaction"))
        app.command("/lunch")(lambda ack: ack() and heard.append("command"))

    if host_first:
        add_host_listeners()
    bot.service = attach(app, db=db)
    if not host_first:
        add_host_listeners()
    bot.listen_through(app)

    slack.say(MIRA, DARK_FOREST)
    slack.react(MIRA, bot.reply(), "sunny")
    slack.deliver(payload(15) | {"command": "/lunch"})

    wait_for(lambda: sorted(heard) == ["command", "message", "reaction"])
    assert bot.labels() == [{"light": "bright"}]


def test_after_stopping_the_hosts_listeners_get_what_the_bot_took(unstarted_bot, slack, db):
    bot, app, heard = unstarted_bot, unstarted_bot.new_app(), []
    bot.service = attach(app, db=db)
    bot.listen_through(app)
    slack.say(MIRA, DARK_FOREST)
    reply = bot.reply()
    bot.stop()

    app.event("message")(lambda: heard.append("message"))
    app.event("reaction_added")(lambda: heard.append("reaction"))
    app.command("/bear")(lambda ack: ack() and heard.append("command"))
    slack.say(MIRA, DARK_FOREST)
    slack.react(MIRA, reply, "sunny")
    slack.command(MIRA, "help")

    wait_for(lambda: sorted(heard) == ["command", "message", "reaction"])
    assert (bot.labels(), slack.posts()) == ([], [reply])
