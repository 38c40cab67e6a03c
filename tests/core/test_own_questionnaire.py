import pytest

from classifier.errors import BearTestError
from tests.conftest import SUPPORT
from tests.fake_slack.ids import MIRA
from tests.fake_slack.workspace import text_of


@pytest.fixture
def support(unstarted_bot, slack):
    bot = unstarted_bot.start(questionnaire=SUPPORT)
    slack.say(MIRA, "I was charged twice. Please sort it out today")
    return bot


def test_another_questionnaire_works_through_slack_with_no_bears(support, slack):
    reply = support.reply()
    assert "This is one for the billing team. It sounds urgent" in reply.text
    slack.react(MIRA, reply, "bug")
    assert support.labels() == [{"team": "fault"}]

    slack.command(MIRA)
    views = [slack.modal(), slack.open_home(MIRA), slack.command(MIRA, "help"), reply.content]
    shown = "".join(map(text_of, views)).replace("/bear walk", "").replace("/bear", "").lower()
    assert [word for word in ("bear", "forest", "walk") if word in shown] == []


@pytest.fixture
def reworked(support, slack, tmp_path):
    """Writes a questionnaire in which the labelled category `fault` has been changed."""
    slack.react(MIRA, support.reply(), "bug")
    support.settle()
    support.stop()

    def write(table, top=""):
        text = SUPPORT.read_text().replace("team.categories.fault]", table)
        (tmp_path / "own.toml").write_text(top + text)
        return tmp_path / "own.toml"

    return write


def test_a_start_that_would_orphan_labels_stops_and_says_what_to_write(support, reworked):
    with pytest.raises(BearTestError, match=r'request.team.fault .* write `was = \["fault"\]`'):
        support.start(questionnaire=reworked("team.categories.defect]"))

    assert support.labels() == [{"team": "fault"}]


def test_a_renamed_category_keeps_its_labels_and_its_votes(support, slack, reworked):
    support.start(questionnaire=reworked('team.categories.defect]\nwas = ["fault"]'))
    assert support.labels() == [{"team": "defect"}]
    assert support.counts_equal_a_rebuild()

    slack.unreact(MIRA, support.reply(), "bug")
    assert support.labels() == []
    assert support.counts_equal_a_rebuild()


def test_a_retired_categorys_labels_come_back_with_it(support, reworked, cli):
    own = reworked("team.categories.other]", top='retired = ["request.team.fault"]\n')
    assert cli("export", "--questionnaire", own).stdout == ""

    assert '"team": "fault"' in cli("export", "--questionnaire", SUPPORT).stdout
