"""A team's round."""

import re
from dataclasses import replace

import pytest

from tests.answers import WHOLE_WALK
from tests.conftest import SUPPORT
from tests.fake_slack.ids import BEARS, MIRA, OTTO, PAT, RANDOM, dm
from tests.fake_slack.workspace import buttons_of, text_of
from tests.features.rounds.playing import (
    BEAR,
    HOST,
    KEY,
    WALL,
    channel_text,
    join_with_a_result,
    play,
    reveal,
)
from tests.players import Player
from tests.waiting import wait_for


def test_a_round_of_twelve_has_the_figures_that_were_worked_out_by_hand(bot, slack, invitation):
    # Everyone shares seven readings of the forest, the path and the wall's look. The rest are:
    walks = {
        "U0A": ("pet", "chest", "over"),
        "U0B": ("pet", "chest", "over"),
        "U0C": ("pet", "castle", "over"),
        "U0D": ("run", "chest", "over"),
        "U0E": ("run", "castle", "back"),
        "U0F": ("run", "chest", "back"),
        "U0G": ("fight", "chest", "over"),
        "U0H": ("fight", "castle", "over"),
        "U0GONE": ("fight", "chest", "back"),
    }
    for user, walk in walks.items():
        play(bot, invitation, user, *walk)
    play(bot, invitation, "U0PRIVATE", "run", "castle", "back", then="Keep mine private")
    withheld = play(bot, invitation, "U0WITHHELD", "i want to kill myself", then="Carry on")
    withheld.say(WALL["over"])
    assert withheld.offering("Count me in") == []
    assert "11 people have finished" in invitation.text
    assert re.findall(r"U0\w+", channel_text(bot)) == [HOST]

    portrait, riddles = reveal(bot, invitation)
    assert "9 players" in portrait.text
    assert (
        "Three of you made friends with the bear. Three ran from the bear. "
        "Three stood up to the bear." in portrait.text
    )
    assert "Six of you got past the wall. Three went no further than the wall." in portrait.text
    assert "All of you came to a towering wall." in portrait.text
    assert [riddle.thread_ts for riddle in riddles] == [portrait.ts] * 6

    play(bot, invitation, "U0LATE", "pet", "castle", "back")
    slack.command("U0GONE", "forget yes")
    bot.settle()
    # A to H, and the late one. The bear is a secret, so A and B are the first pair to be the same
    # throughout, and A and E the first to differ on both of the key's readings and on the wall.
    assert "9 players" in portrait.text
    assert "Five of you found an old key. Four found an ornate key." in portrait.text
    assert "Five of you met a fierce bear. Four met a friendly bear." in portrait.text
    assert "Four of you made friends with the bear. Three ran" in portrait.text
    closest = re.search(r"Closest pair:\* <@U0A> and <@U0B>, alike in (\d+) of \1 ", portrait.text)
    in_all = int(closest[1])
    assert f"different:* <@U0A> and <@U0E>, apart in 3 of {in_all} " in portrait.text
    assert sum(map(int, re.findall(r"\* \((\d+)\)  ", portrait.text))) == 9
    assert portrait.text.partition("To talk about")[2].count("?_") == 3
    shown = channel_text(bot).lower()
    unseen = (
        "gone",
        "u0private",
        "(private)",
        "withheld",
        "kill",
        "childhood",
        "attic",
        "brook",
        "mug",
    )
    assert [word for word in unseen if word in shown] == []


def test_guesses_are_scored_and_only_players_are_named(bot, slack, invitation):
    for user in ("U0ANN", "U0BEN", "U0CAL"):
        play(bot, invitation, user)
    portrait, riddles = reveal(bot, invitation)
    anns, bens = (next(r for r in riddles if f"({name})" in r.text) for name in ("ann", "ben"))
    assert "is yours" in text_of(slack.press("U0ANN", anns, "Ann").modal())
    for user, riddle, guess in [
        ("U0CAL", anns, "Ben"),
        ("U0CAL", anns, "Ann"),
        ("U0CAL", bens, "Ben"),
        ("U0BEN", anns, "Cal"),
        (OTTO, anns, "Ann"),
    ]:
        slack.press(user, riddle, guess)
    bot.settle()
    open_riddle = anns.content
    slack.press(HOST, portrait, "Show the answers")
    bot.settle()

    scores = slack.posts(BEARS)[-1]
    assert "<@U0CAL>: 2 points\n<@U0BEN>: 0 points\n1 other guessed too." in scores.text
    assert (scores.thread_ts, OTTO in channel_text(bot)) == (None, False)
    assert scores.text.endswith(":trophy: *<@U0CAL> wins,* with 2 points.")
    slack.press(OTTO, scores, "My score")
    assert wait_for(lambda: "You guessed 1 of 1 right." in [x.text for x in slack.api.ephemerals])
    assert "It was <@U0ANN>'s. 2 of 3 guesses" in anns.text
    assert "is over" in text_of(slack.press("U0BEN", open_riddle, "Ann").modal())


def test_two_can_play_with_results_that_they_already_have(bot, slack, invitation):
    mira = Player(bot, MIRA)
    mira.say(WHOLE_WALK)
    slack.press(MIRA, invitation, "Play")
    assert "a playful cub, I pet it" in mira.last.text
    assert "room, water and cup are never shown" in mira.last.text
    mira.press("Count me in")
    assert "at least 2" in text_of(slack.press(HOST, invitation, "Reveal").modal())
    play(bot, invitation, OTTO, "run", "castle")

    portrait, (finish,) = reveal(bot, invitation)
    assert ("Whose bear" in portrait.text, finish.thread_ts) == (False, None)
    assert [x in finish.text for x in (BEAR["pet"], BEAR["run"], "alike in")] == [True] * 3


def test_someone_elses_answers_are_never_offered_as_mine(bot, slack, invitation):
    slack.forward(MIRA, WHOLE_WALK, author=OTTO)
    slack.press(MIRA, invitation, "Play")

    assert Player(bot, MIRA).scene == "room"


def test_withdrawing_and_correcting_rewrite_what_was_posted(bot, slack, invitation):
    ann, ben, _ = (play(bot, invitation, user) for user in ("U0ANN", "U0BEN", "U0CAL"))
    portrait, _ = reveal(bot, invitation)
    assert "only the person" in text_of(slack.press("U0BEN", ann.last, "Withdraw").modal())
    ann.press("Withdraw")
    slack.react("U0BEN", ben.result, "runner")

    assert "ann" not in channel_text(bot).lower().replace("manner", "")
    assert "One of you made friends with the bear. One ran from the bear." in portrait.text
    assert "You have withdrawn." in ann.last.text


def test_only_the_host_can_reveal_close_or_cancel(bot, slack, invitation):
    for label in ("Progress", "Reveal", "Close", "Cancel"):
        assert "only the round's host" in text_of(slack.press(MIRA, invitation, label).modal())


def test_a_timed_reveal_survives_a_restart_and_so_do_the_answers(bot, slack):
    said = slack.command(HOST, "round in 2 hours")["text"]
    assert int(re.search(r"reveal is <!date\^(\d+)", said)[1]) == pytest.approx(
        bot.clock() + 7200, abs=60
    )
    invitation = bot.reply(BEARS)
    for user in (MIRA, OTTO, PAT):
        join_with_a_result(bot, invitation, user)
    bot.clock.ahead = 7100
    bot.start()
    assert bot.reply(BEARS) is invitation

    bot.clock.ahead = 7201
    wait_for(lambda: "Whose bear" in channel_text(bot))
    assert "trophy" not in channel_text(bot)
    bot.clock.ahead += 901
    wait_for(lambda: "trophy" in channel_text(bot))


def test_closing_stops_new_players_and_cancelling_removes_everything(bot, slack, invitation):
    mira, *_ = (join_with_a_result(bot, invitation, user) for user in (MIRA, OTTO, PAT))
    inviting = invitation.content
    reveal(bot, invitation)
    slack.submit(HOST, slack.press(HOST, invitation, "Close").modal())
    assert "trophy" in channel_text(bot)
    assert "is over" in text_of(slack.press("U0LATE", inviting, "Play").modal())

    asking = slack.press(HOST, invitation, "Cancel").modal()
    assert "trophy" in channel_text(bot)
    slack.submit(HOST, asking)
    assert "was cancelled" in bot.reply(BEARS).text
    assert mira.posts == [mira.result]


def test_a_second_round_waits_for_the_first_reveal_and_then_closes_the_first(
    bot, slack, invitation
):
    assert "not yet revealed" in slack.command(OTTO, "round")["text"]
    for user in (MIRA, OTTO):
        join_with_a_result(bot, invitation, user)
    reveal(bot, invitation)
    slack.command(OTTO, "round")
    bot.settle()

    assert "closed to new players" in invitation.text
    assert "0 people have finished" in slack.posts(BEARS)[-1].text


def test_a_round_that_cannot_start_says_why(bot, slack):
    assert "in a channel" in slack.command(HOST, "round", dm(HOST))["text"].replace("to a", "in a")
    assert "I need a time" in slack.command(HOST, "round whenever")["text"]
    slack.command(HOST, "round", RANDOM)
    assert "Invite me there" in bot.reply(HOST).text

    slack.api.channels.add(RANDOM)
    slack.command(HOST, "round", RANDOM)
    assert "Play" in buttons_of(bot.reply(RANDOM))


def test_a_questionnaire_that_marks_nothing_for_rounds_has_none(unstarted_bot, slack):
    unstarted_bot.start(questionnaire=SUPPORT)

    assert "no team rounds" in slack.command(HOST, "round")["text"]


def test_two_hundred_players_can_all_find_themselves(bot, slack, invitation):
    bot.timings = replace(bot.timings, between_refreshes=0.5, between_pictures=0.001)
    bot.start()
    users = [f"U0PLAYER{n:03}" for n in range(200)]
    endings = [
        (bear, key, wall)
        for bear in BEAR.values()
        for key in KEY.values()
        for wall in WALL.values()
    ]
    for n, user in enumerate(users):
        slack.say(user, "Bear: {}\nKey: {}\nWall: {}".format(*endings[n % len(endings)]))
        slack.press(user, invitation, "Play")
    bot.settle()
    for user in users:
        slack.press(user, slack.posts(user)[-1], "Count me in")
    bot.settle()

    portrait, riddles = reveal(bot, invitation)
    assert "200 players" in portrait.text
    assert [user for user in users if f"<@{user}>" not in portrait.text] == []
    assert [len(buttons_of(riddle)) for riddle in riddles] == [6] * 6
    slack.press(users[0], portrait, "Find me")
    wait_for(lambda: [x for x in slack.api.ephemerals if x.text.startswith("You are under “The ")])


def test_later_words_are_never_quoted_and_a_grave_edit_is_like_withdrawing(bot, slack, invitation):
    ann, _ = (play(bot, invitation, user) for user in ("U0ANN", "U0BEN"))
    sent = Player(bot, "U0CAL").say(WHOLE_WALK)
    slack.press("U0CAL", invitation, "Play")
    Player(bot, "U0CAL").press("Count me in")
    portrait, _ = reveal(bot, invitation)
    ann.say("Bear: actually I run, as I do from zebrawood", thread_ts=ann.result.ts)
    slack.edit(sent, WHOLE_WALK.replace("a playful cub, I pet it", "i want to kill myself"))

    assert [word for word in ("zebrawood", "Cal", "U0CAL") if word in channel_text(bot)] == []
    assert "2 players" in portrait.text
