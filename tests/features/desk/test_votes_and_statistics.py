"""`bear-test votes`, and the answer to "Can I stop reading these?"."""

import pytest

from bot.core.timings import DAY, HOUR
from bot.features.desk.statistics import Figures, wilson_interval
from tests.answers import DARK_FOREST, VAGUE_FOREST
from tests.conftest import json_lines
from tests.fake_slack.ids import BEARS, MIRA, OTTO, READER, SECOND_READER
from tests.fake_slack.workspace import text_of
from tests.features.desk.readers import card_for, cards, figures, object_to, open_cards, press, tap
from tests.waiting import wait_for


def test_revoking_restores_the_counts_and_the_reply_while_the_bot_runs(bot, slack, cli, analyzer):
    slack.forward(MIRA, DARK_FOREST, BEARS)
    reply = bot.reply(BEARS)
    original = reply.content
    for emoji in ("sunny", "seedling"):
        tap(bot, OTTO, reply, emoji)

    assert "Revoked 2 votes" in cli("votes", "revoke", OTTO).stdout
    assert (bot.labels(), reply.content) == ([], original)
    with bot.game() as game:
        assert game.counts.equals(analyzer.counts)

    assert "Restored 2 votes" in cli("votes", "restore", OTTO).stdout
    assert bot.labels() == [{"light": "bright", "trees": "small"}]
    assert "*Bright and sunny* (corrected)" in reply.text
    assert bot.counts_equal_a_rebuild()


def test_revoked_votes_stay_out_after_a_restart_and_one_taken_away_stays_gone(bot, slack, cli):
    slack.forward(MIRA, DARK_FOREST, BEARS)
    for user, emoji in ((MIRA, "partly_sunny"), (OTTO, "sunny"), (OTTO, "seedling")):
        tap(bot, user, bot.reply(BEARS), emoji)
    cli("votes", "revoke", OTTO)
    looks = len(slack.calls("reactions.get"))
    bot.start()
    wait_for(lambda: len(slack.calls("reactions.get")) > looks)
    assert bot.labels() == [{"light": "dim"}]

    tap(bot, OTTO, bot.reply(BEARS), "sunny", standing=False)
    cli("votes", "restore", OTTO)
    assert bot.labels() == [{"light": "dim", "trees": "small"}]


def test_revoking_from_a_shell_that_names_no_readers_keeps_a_dispute(desk, slack, cli):
    slack.say(MIRA, DARK_FOREST)
    object_to(desk, "Light")
    (card,) = wait_for(lambda: cards(slack))
    press(desk, READER, card, "All right")
    cli("votes", "revoke", READER)
    desk.settle()

    assert open_cards(slack) == [card]


def test_the_list_says_who_taught_what_and_shows_no_text(bot, slack, cli):
    assert "Nobody has taught" in cli("votes", "list").stdout
    slack.say(MIRA, DARK_FOREST)
    tap(bot, MIRA, bot.reply(), "sunny")

    assert [MIRA, "1", "1", "1", "0"] in map(str.split, cli("votes", "list").stdout.splitlines())
    one_by_one = cli("votes", "list", MIRA).stdout
    assert all(word in one_by_one for word in ("forest.light", "bright", "dark (sure)"))
    assert "hardly any" not in one_by_one
    assert [x["category"] for x in json_lines(cli("votes", "list", "--json").stdout)] == ["bright"]
    assert "USER is an id" in cli("votes", "revoke", "@mira", exits=1).stderr


def test_the_list_leaves_out_a_tick_where_the_same_person_voted(bot, slack, cli):
    slack.say(MIRA, DARK_FOREST)
    for emoji in ("sunny", "white_check_mark"):
        tap(bot, MIRA, bot.reply(), emoji)

    listed = json_lines(cli("votes", "list", MIRA, "--json").stdout)
    assert [x["category"] for x in listed] == ["bright", "tall"]


def test_an_emoji_and_a_pick_for_one_correction_are_one_vote_everywhere(desk, slack, cli):
    slack.say(MIRA, DARK_FOREST)
    object_to(desk, "Light")
    (card,) = wait_for(lambda: cards(slack))
    desk.settle()
    tap(desk, READER, card, "partly_sunny")
    form = slack.press(READER, card, "Correct or teach a word").modal()
    slack.submit(READER, form, {"Light": "bright"})
    desk.settle()

    def listed():
        return [x["category"] for x in json_lines(cli("votes", "list", READER, "--json").stdout)]

    assert (listed(), figures(cli)["corrections_against_sure"]) == (["bright"], 1)
    assert "Revoked 1 vote." in cli("votes", "revoke", READER).stdout
    assert "Restored 1 vote." in cli("votes", "restore", READER).stdout
    press(desk, READER, card, "Junk")
    assert (listed(), figures(cli)["corrections_against_sure"]) == ([], 0)


def test_corrections_that_keep_going_against_sure_readings_show_until_revoked(bot, slack, cli):
    for _ in range(3):
        slack.forward(MIRA, DARK_FOREST, BEARS)
        bot.settle()
    for reply in slack.posts(BEARS):
        # A change of mind is one correction, not two.
        tap(bot, OTTO, reply, "partly_sunny")
        tap(bot, OTTO, reply, "sunny")
    slack.command(MIRA, "stats")

    assert figures(cli)["voters_against_sure"] == [{"voter": OTTO, "on_sure": 3, "against_sure": 3}]
    assert OTTO in cli("stats").stdout
    assert "Corrections of sure readings: 3" in bot.reply().text
    assert OTTO not in str(bot.reply().content)
    cli("votes", "revoke", OTTO)
    assert figures(cli)["corrections_against_sure"] == 0


def test_junk_is_not_read_unaided_and_leaves_the_weakest_facets(desk, slack, cli):
    card = card_for(desk, VAGUE_FOREST)
    slack.say(OTTO, DARK_FOREST)
    desk.settle()
    before = figures(cli)
    press(desk, SECOND_READER, card, "Junk")
    after = figures(cli)

    assert [(x["unaided"], x["answers"]) for x in (before, after)] == [(1, 2), (1, 2)]
    assert [len(x["weakest_facets"]) for x in (before, after)] == [1, 0]
    assert [x["unread"] for x in (before, after)] == [1, 0]


def test_the_queues_age_is_in_words_that_fit_it(desk, slack):
    card_for(desk, VAGUE_FOREST)
    for ahead, age in ((0, "under an hour"), (5 * HOUR, "5 hours"), (3 * DAY, "3 days")):
        desk.clock.ahead = ahead
        assert f"reader: 1, the oldest for {age}" in text_of(slack.open_home(READER))


@pytest.mark.parametrize(
    ("agreed", "checks", "verdict"),
    [
        (0, 0, "Too early to say. It takes 30 answered spot checks, and there are 0."),
        (29, 29, "Too early to say"),
        # When all agree, the interval begins at n / (n + 1.96²).
        (30, 30, "Not yet: as few as 88%"),
        (34, 34, "Not yet: as few as 89%"),
        (35, 35, "The sure ones, yes: at least 90%"),
        (90, 100, "Not yet: as few as 82%"),
        (98, 100, "The sure ones, yes: at least 92%"),
    ],
)
def test_the_verdict_is_yes_only_when_the_interval_is_above_nine_in_ten(agreed, checks, verdict):
    interval = wilson_interval(agreed, checks) if checks else None
    shown = Figures(400, 3200, 2000, checks, agreed, interval, 0, None, [], [], 0, [])

    assert shown.verdict().startswith(verdict)
