"""The reveal, the guessing and the finish, and who is offered a place."""

import pytest

from tests.answers import WHOLE_WALK
from tests.fake_slack.ids import BEARS, MIRA, OTTO, PAT
from tests.fake_slack.workspace import text_of
from tests.features.rounds.playing import BEAR, HOST, channel_text, join_with_a_result, reveal
from tests.players import Player

BEARS_OF = {"U0ANN": "pet", "U0BEN": "run", "U0CAL": "fight"}


def join(bot, invitation, user, text, then="Count me in"):
    player = Player(bot, user)
    player.say(text)
    bot.slack.press(user, invitation, "Play")
    player.press(then)
    return player


@pytest.fixture
def team(bot, invitation):
    walks = {user: WHOLE_WALK.replace(BEAR["pet"], BEAR[bear]) for user, bear in BEARS_OF.items()}
    return {user: join(bot, invitation, user, walk) for user, walk in walks.items()}


def riddle_of(user, riddles):
    return next(riddle for riddle in riddles if BEAR[BEARS_OF[user]] in riddle.text)


def test_until_the_answers_no_name_stands_beside_a_type_or_a_bear(bot, slack, invitation, team):
    portrait, _ = reveal(bot, invitation)
    named = [line for line in portrait.text.splitlines() if "<@" in line]
    assert [line.split("*")[1] for line in named] == ["Closest pair:", "Whose bear is this?"]
    assert "bear" not in named[0]
    assert "*The Lionheart* (1)  First to step forward when trouble comes." in portrait.text

    slack.press(HOST, portrait, "Show the answers")
    bot.settle()
    assert "when trouble comes.\n<@U0CAL>" in portrait.text


def test_others_keep_their_points_when_a_player_leaves_after_the_scores(
    bot, slack, invitation, team
):
    private = join(bot, invitation, MIRA, WHOLE_WALK, then="Keep mine private")
    portrait, riddles = reveal(bot, invitation)
    for user in ("U0BEN", MIRA):
        slack.press(user, riddle_of("U0ANN", riddles), "Ann")
    bot.settle()
    slack.press(HOST, portrait, "Show the answers")
    assert private.last.text.endswith("is over. You guessed 1 of 1 right.")
    team["U0ANN"].press("Withdraw")
    slack.command("U0ANN", "forget yes")

    assert [x for x in ("U0ANN", MIRA) if x in channel_text(bot)] == []
    assert slack.posts(BEARS)[-1].text.endswith("<@U0BEN> wins,* with 1 point.")
    slack.command("U0BEN", "forget yes")
    assert "U0BEN" not in channel_text(bot)
    assert "scores: (1, 'U0BEN'" not in bot.dump()


def test_only_the_host_can_end_the_guessing_with_a_new_round(bot, slack, invitation, team):
    reveal(bot, invitation)
    assert "only its host" in slack.command("U0ANN", "round")["text"]
    assert "The answers" not in channel_text(bot)

    slack.command(HOST, "round")
    assert "The answers" in channel_text(bot)


def test_the_team_has_a_picture_that_follows_who_is_in_it(bot, slack, invitation, team):
    slack.api.scopes.add("files:write")
    portrait, _ = reveal(bot, invitation)
    (first,) = portrait.files
    assert "1 for The Lionheart" in str(portrait.content)
    assert [x for x in ("mug", "stream", "open door") if x in str(portrait.content)] == []

    team["U0CAL"].press("Withdraw")
    assert (len(portrait.files), "Lionheart" in str(portrait.content)) == (1, False)
    assert first not in slack.api.uploads
    (second,) = portrait.files
    slack.submit(HOST, slack.press(HOST, invitation, "Cancel").modal())
    bot.settle()
    assert second not in slack.api.uploads


def test_a_player_with_no_type_is_listed_and_strangers_are_no_closest_pair(bot, slack, invitation):
    for user, answer in {
        MIRA: "pitch dark",
        OTTO: "bright and sunny",
        PAT: "dappled shade",
    }.items():
        slack.press(user, invitation, "Play")
        player = Player(bot, user)
        for text in ("skip", answer, "stop"):
            player.say(text)
        player.press("Read what I have so far")
        player.press("Count me in")
    portrait, _ = reveal(bot, invitation)

    assert f"(3)  Too few scenes for a type.\n<@{MIRA}>, <@{OTTO}> and <@{PAT}>" in portrait.text
    assert "pair" not in portrait.text


def test_the_host_is_named_until_forgotten_and_can_see_how_it_is_going(bot, slack, invitation):
    join_with_a_result(bot, invitation, MIRA)
    slack.press(OTTO, invitation, "Play")
    assert f"<@{HOST}>" in channel_text(bot)
    progress = text_of(slack.press(HOST, invitation, "Progress").modal())
    assert "*1* counted in\n*0* deciding\n*1* still walking" in progress

    slack.command(HOST, "forget yes")
    assert HOST not in channel_text(bot)


def test_a_latecomer_is_offered_the_round_that_started_while_they_walked(bot, slack, invitation):
    for user in (MIRA, OTTO):
        join_with_a_result(bot, invitation, user)
    reveal(bot, invitation)
    slack.press(PAT, invitation, "Play")
    bot.settle()
    slack.command(HOST, "round")
    Player(bot, PAT).answer_all().press("Count me in")

    assert "1 person has finished" in slack.posts(BEARS)[-1].text


def test_the_offer_is_for_their_newest_result_however_it_came(bot, slack, invitation):
    mira = Player(bot, MIRA)
    slack.press(MIRA, invitation, "Play")
    slack.command(MIRA, WHOLE_WALK)
    assert BEAR["pet"] in mira.offering("Count me in")[0].text

    mira.start().answer_all(bear=BEAR["run"])
    (offer,) = mira.offering("Count me in")
    assert BEAR["run"] in offer.text


def test_each_offer_says_which_round_it_is_and_withdrawing_asks(bot, slack, invitation):
    mira, _ = (join_with_a_result(bot, invitation, user) for user in (MIRA, OTTO))
    reveal(bot, invitation)
    bot.clock.ahead = 86_400
    slack.command(HOST, "round")
    bot.settle()
    slack.press(MIRA, slack.posts(BEARS)[-1], "Play")
    mira.press("Count me in")

    first, second = mira.offering("Withdraw")
    assert first.text != second.text
    assert "confirm" in first.content["blocks"][-1]["elements"][0]


@pytest.mark.parametrize(
    ("guesser", "ending"),
    [
        (None, "the win goes to <@U0ANN>, <@U0BEN> and <@U0CAL>."),
        (OTTO, "Someone from outside the portrait wins,* with 1 point."),
    ],
)
def test_there_is_a_winner_even_if_no_player_scores(bot, slack, invitation, team, guesser, ending):
    portrait, riddles = reveal(bot, invitation)
    if guesser:
        slack.press(guesser, riddle_of("U0ANN", riddles), "Ann")
        bot.settle()
    slack.press(HOST, portrait, "Show the answers")
    bot.settle()

    assert slack.posts(BEARS)[-1].text.endswith(ending)


@pytest.mark.parametrize("text", ["count me in", "withdraw me from the round"])
def test_typed_words_neither_join_nor_leave_but_point_to_the_buttons(team, text):
    team["U0ANN"].say(text)

    assert "press *Count me in* or *Withdraw*" in team["U0ANN"].last.text
    assert len(team["U0ANN"].offering("Withdraw")) == 1


def test_a_team_picture_that_slack_keeps_failing_on_is_given_up(bot, slack, invitation, team):
    slack.api.scopes.add("files:write")
    slack.refuse("files.getUploadURLExternal", 500)
    portrait, _ = reveal(bot, invitation)

    assert ("3 players" in portrait.text, portrait.files, bot.failures()) == (True, [], [])
