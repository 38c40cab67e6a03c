"""Consent, the say and care, through the real process."""

from tests.answers import DARK_FOREST, WHOLE_WALK
from tests.fake_slack.ids import BEARS, MIRA, OTTO, PAT
from tests.fake_slack.workspace import text_of
from tests.players import Player


def test_a_forward_is_read_corrected_put_back_and_shown_whole(served, slack, analyzer):
    served.start()
    slack.forward(MIRA, WHOLE_WALK, BEARS, author=OTTO)
    reply, otto = served.reply(BEARS), Player(served, OTTO)
    assert (len(reply.headers), "*Dark*" in reply.text) == (5, True)

    slack.react(PAT, reply, "sunny")
    assert served.labels() == [{"light": "bright"}]
    with served.game() as game:
        assert not game.counts.equals(analyzer.counts)

    otto.press("Put it back")
    otto.press("Show all")
    assert (len(reply.headers), "*Dark*" in reply.text) == (8, True)


def test_the_stop_outlives_a_kill_and_the_log_says_nothing_of_it(served, slack):
    mira = Player(served.start(), MIRA).start()
    mira.say("i feel so lonely and hopeless, zebrawood")
    mira.press("It's real")
    served.kill()
    served.start()
    mira.say(DARK_FOREST)
    assert "emergency number" in mira.last.text

    mira.press("Carry on")
    assert (mira.scene, served.lets_go_of("zebrawood")) == ("forest", True)
    assert "no readers here" in text_of(slack.command(MIRA, "privacy"))
    assert MIRA not in served.log
