"""The rules of learning, as people meet them in Slack."""

import random
from collections import Counter

import pytest

from tests.answers import DARK_FOREST
from tests.fake_slack.ids import BEARS, MIRA, OTHER_BOT, OTTO, OUTSIDER, PAT, READER
from tests.waiting import wait_for


@pytest.fixture
def reply(bot, slack):
    slack.forward(MIRA, f"{DARK_FOREST}\nBear: it growls and charges at me", BEARS)
    return bot.reply(BEARS)


def test_a_reaction_teaches_and_taking_it_away_restores_the_counts(bot, slack, reply, analyzer):
    original = reply.content
    slack.react(OTTO, reply, "sunny")
    assert bot.labels() == [{"light": "bright"}]
    assert "*Bright and sunny* (corrected)" in reply.text
    with bot.game() as game:
        assert not game.counts.equals(analyzer.counts)

    slack.unreact(OTTO, reply, "sunny")
    assert bot.labels() == []
    assert reply.content == original
    with bot.game() as game:
        assert game.counts.equals(analyzer.counts)


def test_among_members_most_votes_win_and_the_newest_breaks_a_tie(bot, slack, reply):
    for user, emoji, label in [
        (PAT, "sunny", "bright"),
        (MIRA, "partly_sunny", "dim"),
        (READER, "sunny", "bright"),
        (PAT, "partly_sunny", "dim"),
    ]:
        slack.react(user, reply, emoji)
        assert bot.labels() == [{"light": label}]

    slack.unreact(PAT, reply, "partly_sunny")
    assert bot.labels() == [{"light": "bright"}]


def test_a_tick_confirms_what_nobody_voted_on_but_never_unstated(bot, slack):
    slack.say(MIRA, "Water: a muddy pond")
    slack.react(MIRA, bot.reply(), "ocean")
    slack.react(MIRA, bot.reply(), "white_check_mark")

    assert bot.labels() == [{"clarity": "murky", "movement": "fast"}]


def test_skin_tones_and_aliases_mean_the_plain_emoji_and_are_undone_one_by_one(bot, slack, reply):
    slack.react(OTTO, reply, "running::skin-tone-4")
    slack.react(OTTO, reply, "runner")
    slack.unreact(OTTO, reply, "runner")
    assert bot.labels() == [{"action": "flee"}]

    slack.unreact(OTTO, reply, "runner::skin-tone-4")
    assert bot.labels() == []


@pytest.mark.parametrize(
    ("user", "emoji"),
    [(OTTO, "bear"), (OTTO, "+1"), (OTTO, "ladder"), (OTHER_BOT, "sunny"), (OUTSIDER, "sunny")],
)
def test_fun_emoji_absent_scenes_bots_and_outsiders_teach_nothing(bot, slack, reply, user, emoji):
    slack.react(user, reply, emoji)

    assert bot.labels() == []
    assert reply.updates == 0


def test_a_failed_look_up_delays_a_vote_and_does_not_drop_it(bot, slack, reply):
    slack.fail("users.info", 500, times=3)
    slack.react(PAT, reply, "sunny")

    assert bot.labels() == [{"light": "bright"}]
    assert len([call for call in slack.calls("users.info") if call.arguments["user"] == PAT]) == 4


def test_the_form_corrects_says_unstated_and_withdraws(bot, slack, reply):
    def correct(picks):
        slack.submit(OTTO, slack.correct(OTTO, reply, "Forest"), picks)
        return bot.labels()

    assert correct({}) == []
    assert correct({"Light": ":sunny:", "Trees": "unstated"}) == [
        {"light": "bright", "trees": "unstated"}
    ]
    assert correct({"Light": "Withdraw"}) == [{"trees": "unstated"}]


def test_reactions_made_while_it_was_down_are_caught_up(bot, slack, reply):
    slack.react(OTTO, reply, "sunny")
    bot.settle()
    bot.stop()
    slack.unreact(OTTO, reply, "sunny", delivered=False)
    slack.react(MIRA, reply, "seedling", delivered=False)
    bot.start()

    wait_for(lambda: bot.labels() == [{"trees": "small"}])


@pytest.mark.parametrize("answer", [500, "missing_scope"])
def test_a_failed_catch_up_removes_no_vote(bot, slack, reply, answer):
    slack.react(OTTO, reply, "sunny")
    bot.settle()
    slack.fail("reactions.get", answer)
    bot.start()

    wait_for(lambda: slack.calls("reactions.get"))
    assert bot.labels() == [{"light": "bright"}]


@pytest.mark.parametrize("seed", range(5))
def test_any_order_and_repetition_of_events_gives_what_the_standing_votes_do(
    bot, slack, reply, seed
):
    chance, deliver, events, standing = random.Random(seed), slack.deliver, [], []
    meanings = {"sunny": "bright", "partly_sunny": "dim", "new_moon": "dark"}
    slack.deliver = events.append
    for _ in range(40):
        vote = chance.choice([MIRA, PAT, READER]), chance.choice([*meanings, "white_check_mark"])
        slack.react(vote[0], reply, vote[1], standing=vote not in standing)
        standing = [v for v in standing if v != vote] if vote in standing else [*standing, vote]
    for event in chance.sample(events * 2, 80):
        deliver(event)

    votes = [(user, meanings[emoji]) for user, emoji in standing if emoji in meanings]
    newest = [x for i, (user, x) in enumerate(votes) if user not in dict(votes[i + 1 :])]
    tally = Counter(newest)
    ticked = (MIRA, "white_check_mark") in standing
    expected = {"light": "dark", "trees": "tall"} if ticked else {}
    if newest:
        expected["light"] = max(reversed(newest), key=tally.get)
    assert bot.labels()[:1] == ([expected] if expected else [])
    assert bot.counts_equal_a_rebuild()
