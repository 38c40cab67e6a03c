"""Long erasures go in pieces, so that nobody waits for them."""

import logging
from dataclasses import replace

import pytest

from bot.core.jobs import enqueue, perform
from bot.core.timings import DAY
from bot.features.answers.submitting import SubmitForm
from bot.features.privacy.actions import Forget
from tests.answers import DARK_FOREST
from tests.fake_slack.ids import MIRA, OTTO
from tests.waiting import wait_for

MANY = 50


@pytest.fixture
def heavy(unstarted_bot):
    """Mira has many results."""
    bot = unstarted_bot
    with bot.game() as game, game.store.transaction():
        for n in range(MANY):
            form = SubmitForm(MIRA, f"form:{n}", {"key": "old and rusty"}, {})
            perform(game, form)
        while job := game.store.outbox.next_due([]):
            game.store.outbox.delete(id=job.id)
    return bot


def left_of_miras(store):
    return len(store.submissions.sent_or_written_by(MIRA, MANY))


def test_a_bystander_is_answered_between_the_pieces_of_an_erasure(heavy, caplog):
    caplog.set_level(logging.INFO, "bear_test")
    with heavy.game() as game, game.store.transaction():
        enqueue(game, Forget(MIRA))
        form = SubmitForm(OTTO, "form:V1", {"key": "old and rusty"}, {})
        enqueue(game, form)
    heavy.start()

    assert heavy.reply(OTTO).headers == ["Key"]
    assert "Done." in heavy.reply(MIRA).text
    done = [line for line in caplog.messages if line.startswith("inbox")]
    assert "keep_forgetting" in done[-1]
    with heavy.game() as game:
        assert left_of_miras(game.store) == 0


def test_what_they_send_during_their_erasure_is_kept(heavy, slack):
    heavy.start()
    slack.command(MIRA, "forget yes")
    slack.command(MIRA, DARK_FOREST)
    heavy.settle()

    done, reply = slack.posts(MIRA)
    assert ("Done." in done.text, reply.headers) == (True, ["Forest"])


def test_a_bystander_is_answered_between_the_pieces_of_retention(heavy, slack):
    heavy.clock.ahead = 2 * DAY
    heavy.timings = replace(heavy.timings, upkeep_tick=1.5)
    heavy.start(retention_days=1)
    with heavy.game() as game:
        wait_for(lambda: left_of_miras(game.store) < MANY)
        slack.say(OTTO, DARK_FOREST)
        wait_for(lambda: slack.posts(OTTO))
        assert left_of_miras(game.store) > 0
        wait_for(lambda: left_of_miras(game.store) == 0)
