"""Nothing reaches a colleague unless its writer chose it."""

import threading

import pytest

from tests.answers import DARK_FOREST, VAGUE_FOREST, WHOLE_WALK
from tests.fake_slack.ids import BEARS, BOT_USER, MIRA, OTTO, OUTSIDER, PAT, READER
from tests.fake_slack.workspace import buttons_of, forward_of, text_of
from tests.players import WALK, Player
from tests.waiting import wait_for

PERSONAL = [WALK[scene] for scene in ("room", "water", "cup")] + ["childhood", "partnership"]
HOST = "U0HOST"


@pytest.fixture
def mira(bot):
    return Player(bot, MIRA)


def ever_in_the_channel(bot):
    bot.settle()
    return "\n".join(
        str(c.arguments) for c in bot.slack.wire.calls if c.arguments.get("channel") == BEARS
    )


def now_in_the_channel(bot):
    bot.settle()
    return "\n".join(post.text for post in bot.slack.posts(BEARS))


def move(player, result, moves):
    form = player.slack.press(player.user, result, "Move or drop").modal()
    player.slack.submit(player.user, form, moves)
    player.bot.settle()


@pytest.mark.parametrize("way", ["reply", "form"])
def test_words_sent_in_private_never_reach_the_result_in_a_channel(mira, bot, slack, way):
    slack.say(MIRA, f"<@{BOT_USER}> Room: my mum died last week\n{DARK_FOREST}", BEARS)
    if way == "reply":
        mira.say("Room: a cosy zebrawood attic", thread_ts=mira.last.ts)
    else:
        form = mira.press("Answer the room again").modal()
        slack.submit(MIRA, form, {"answer": "a cosy zebrawood attic"})

    reply = bot.reply(BEARS)
    assert (reply.headers, "zebrawood" in ever_in_the_channel(bot)) == (["Forest"], False)
    assert "zebrawood" in mira.result.text
    for button in ("Why?", "Correct"):
        assert "Room" not in text_of(slack.press(OTTO, reply, button).modal())


def test_a_private_afterthought_corrects_a_reading_without_its_words(mira, bot, slack):
    slack.say(MIRA, f"<@{BOT_USER}> {VAGUE_FOREST}\nRoom: a cosy attic", BEARS)
    asking = mira.last.ts
    mira.say("Forest: actually pitch black zebrawood", thread_ts=asking)
    mira.say("Room: actually cold and bleak", thread_ts=asking)

    reply = bot.reply(BEARS)
    assert (reply.headers, "*Dark*" in reply.text) == (["Forest"], True)
    seen = ever_in_the_channel(bot) + text_of(slack.press(OTTO, reply, "Why?").modal())
    assert [word for word in ("pitch", "zebrawood", "*Cold or uneasy*") if word in seen] == []


@pytest.fixture
def told(mira, bot, slack):
    """Mira's bear is quoted in a shared copy, and in a round's riddle."""
    mira.sent = mira.say(WHOLE_WALK)
    choices = {"Channel": BEARS, "Scenes": ["Bear"], "My own words": ["Quote"]}
    slack.submit(MIRA, mira.press("Share").modal(), choices)
    bot.settle()
    slack.command(HOST, "round")
    bot.settle()
    invitation = slack.posts(BEARS)[-1]
    Player(bot, OTTO).say(WHOLE_WALK.replace(WALK["bear"], "it growls, I run"))
    for user in (MIRA, OTTO):
        slack.press(user, invitation, "Play")
        Player(bot, user).press("Count me in")
    slack.press(HOST, invitation, "Reveal")
    assert now_in_the_channel(bot).count(WALK["bear"]) == 2


@pytest.mark.parametrize("way", ["edit", "move", "reply"])
def test_no_word_gets_into_a_share_or_a_round_later(told, mira, bot, slack, way):
    before = now_in_the_channel(bot)
    if way == "edit":
        slack.edit(mira.sent, WHOLE_WALK.replace("I pet it", "I pet it by the attic"))
    elif way == "move":
        move(mira, mira.result, {"a cosy attic": "Bear"})
    else:
        mira.say("Bear: it lives in the attic", thread_ts=mira.result.ts)

    assert "attic" in mira.result.text.partition("\nBear\n")[2]
    assert (now_in_the_channel(bot), "attic" in ever_in_the_channel(bot)) == (before, False)


def test_words_that_are_deleted_leave_and_do_not_come_back(told, mira, bot, slack):
    slack.edit(mira.sent, WHOLE_WALK.replace(WALK["bear"], "it roars at a zebrawood, I fight it"))
    assert "playful cub" not in now_in_the_channel(bot)
    assert "confront" not in ever_in_the_channel(bot).replace("Confront", "")
    assert bot.lets_go_of("playful cub")

    slack.edit(mira.sent, WHOLE_WALK)
    assert "playful cub" not in now_in_the_channel(bot)


def test_a_correction_that_was_agreed_to_outlasts_an_edit(mira, bot, slack):
    sent = mira.say("Room: a cold damp cellar")
    slack.submit(MIRA, mira.press("Correct").modal(), {"Mood": "Warm"})
    slack.submit(MIRA, mira.press("Share").modal(), {"Channel": BEARS, "Scenes": ["Room"]})
    copy = bot.reply(BEARS)
    slack.edit(sent, "Room: a cold, damp cellar")

    assert "*Cold or uneasy*" in mira.result.text
    with bot.game() as game:
        comfortable = game.questionnaire.facet("room", "mood").categories["comfortable"]
    assert any(sentence in copy.text for sentence in comfortable.sentence)


def test_a_preview_or_an_offer_that_is_out_of_date_is_not_agreed_to(mira, bot, slack):
    sent = mira.say(WHOLE_WALK)
    slack.command(HOST, "round")
    slack.press(MIRA, bot.reply(BEARS), "Play")
    offer, form = mira.last.content, mira.press("Share").modal()
    slack.edit(sent, WHOLE_WALK.replace("cub", "zebrawood"))
    bot.settle()

    choices = {"Channel": BEARS, "Scenes": ["Bear"], "My own words": ["Quote"]}
    again = text_of(slack.submit(MIRA, form, choices)["view"])
    assert ("look again" in again, "zebrawood" in again) == (True, True)
    assert "have just changed" in text_of(slack.press(MIRA, offer, "Count me in").modal())
    assert (len(slack.posts(BEARS)), len(mira.offering("Count me in"))) == (1, 1)


def test_a_colleagues_answers_cannot_be_shared(mira, slack):
    slack.forward(MIRA, WHOLE_WALK)

    assert "Share" not in buttons_of(mira.result)
    assert "only they can" in text_of(slack.act(MIRA, "bear_share", value="1").modal())


@pytest.fixture
def forwarded(bot, slack):
    """Mira has forwarded Otto's answers into the channel."""
    bot.sent = slack.forward(MIRA, f"{WHOLE_WALK}\nHorse: a zebrawood", BEARS)
    return bot.reply(BEARS)


def test_a_forwards_thread_gets_every_scene_but_the_sensitive_ones(forwarded, bot, slack):
    assert forwarded.headers == ["Forest", "Path", "Key", "Bear", "Wall"]
    modals = [text_of(slack.press(PAT, forwarded, x).modal()) for x in ("Why?", "Correct")]
    seen = "".join([ever_in_the_channel(bot), *modals])
    assert [x for x in (*PERSONAL, "Room", "zebrawood") if x in seen] == []

    assert "only for their writer" in text_of(
        slack.press(PAT, forwarded, "Open in private").modal()
    )
    slack.react(PAT, forwarded, "ice_cube")
    assert bot.labels() == []


@pytest.mark.parametrize("user", [MIRA, READER])
def test_its_sender_and_the_readers_can_open_and_correct_the_rest(unstarted_bot, slack, user):
    bot = unstarted_bot.start(readers=READER if user == READER else "")
    slack.forward(MIRA, WHOLE_WALK, BEARS)
    slack.press(user, bot.reply(BEARS), "Open in private")
    copy = bot.reply(user)
    slack.react(user, copy, "ice_cube")

    assert bot.labels() == [{"mood": "uncomfortable"}]
    assert (len(copy.headers), "*Cold or uneasy* (corrected)" in copy.text) == (8, True)
    assert {"Show all", "Share"}.isdisjoint(buttons_of(copy))
    assert "uncomfortable" not in ever_in_the_channel(bot)


def test_its_writer_is_told_and_can_show_all_and_think_better_of_it(forwarded, bot, slack):
    told = bot.reply(OTTO)
    assert (f"<@{MIRA}> forwarded your answers" in told.text, len(told.headers)) == (True, 8)
    assert "only the person" in text_of(slack.press(MIRA, told, "Show all").modal())

    Player(bot, OTTO).press("Show all")
    assert len(forwarded.headers) == 8
    Player(bot, OTTO).press("Hide my personal scenes")
    assert len(forwarded.headers) == 5


def test_show_all_covers_only_what_its_writer_saw(forwarded, bot, slack):
    Player(bot, OTTO).press("Show all")
    changed = WHOLE_WALK.replace(WALK["room"], "a bleak xylophone cellar")
    slack.edit(bot.sent, "", attachments=[forward_of(changed)])
    bot.settle()
    move(Player(bot, MIRA), forwarded, {"old and rusty": "Cup"})

    assert forwarded.headers == ["Forest", "Path", "Water", "Bear", "Wall"]
    assert "xylophone" not in ever_in_the_channel(bot)


def test_moving_a_personal_scene_does_not_bring_it_into_the_thread(forwarded, mira, bot):
    move(mira, forwarded, {"a cosy attic": "Bear"})

    assert "attic" not in ever_in_the_channel(bot)


def test_its_writer_can_take_it_down(forwarded, bot, slack):
    slack.react(PAT, forwarded, "sunny")
    Player(bot, OTTO).press("Take down")

    assert (slack.posts(BEARS), bot.labels()) == ([], [])
    assert "erased those answers" in bot.reply(OTTO).text
    assert bot.lets_go_of("zebrawood")


def test_a_forward_of_nothing_but_personal_scenes_says_so(bot, slack):
    slack.forward(MIRA, f"Room: {WALK['room']}", BEARS, author=OUTSIDER)

    assert buttons_of(bot.reply(BEARS)) == ["Open in private"]
    assert slack.posts(OUTSIDER) == []


@pytest.mark.parametrize(
    ("forward", "scenes"),
    [
        (forward_of(WHOLE_WALK, MIRA), 8),
        (forward_of(WHOLE_WALK, None, msg_subtype="bot_message"), 8),
        (forward_of(WHOLE_WALK, None), 5),
    ],
    ids=["their own", "a workflow's", "someone unnamed"],
)
def test_what_no_colleague_wrote_is_shown_whole(bot, slack, forward, scenes):
    slack.say(MIRA, "", BEARS, attachments=[forward])

    assert len(bot.reply(BEARS).headers) == scenes


def test_a_withdrawal_waits_behind_none_of_their_other_work(told, mira, bot, slack):
    withdraw = mira.offering("Withdraw")[0]
    slack.fail("download", held := threading.Event())
    slack.say(MIRA, "", subtype="file_share", files=[slack.upload(b"Key: rusty")])
    wait_for(lambda: slack.calls("download"))
    slack.press(MIRA, withdraw, "Withdraw")

    wait_for(lambda: sum(WALK["bear"] in post.text for post in slack.posts(BEARS)) == 1)
    held.set()


@pytest.mark.parametrize("way", ["Withdraw", "Take down", "edit", "forget"])
def test_they_are_told_if_slack_will_not_take_it_out(told, mira, bot, slack, cli, way):
    for method in ("chat.delete", "chat.update"):
        slack.fail(method, "is_archived", times=10**6, when=lambda call: call["channel"] == BEARS)
    if way == "edit":
        slack.edit(mira.sent, WHOLE_WALK.replace("playful cub", "cub"))
    elif way == "forget":
        slack.command(MIRA, "forget yes")
    elif way == "Withdraw":
        mira.press(way)
    else:
        slack.press(MIRA, slack.posts(BEARS)[0], way)

    warnings = [post.text for post in mira.posts if "is still there" in post.text]
    assert warnings
    assert all(f"<#{BEARS}> (is_archived)" in text for text in warnings)
    slack.wire.faults.clear()
    cli("failed", "--retry")
    assert now_in_the_channel(bot).count(WALK["bear"]) == (way in ("Withdraw", "Take down"))


def test_a_sensitive_sentence_that_was_left_in_another_scene_is_not_quoted(bot, slack):
    text = "Forest: dark and tall. The room was a cold bare cellar.\nKey: rusty"
    slack.forward(MIRA, text, BEARS)

    assert "“dark and tall.”" in bot.reply(BEARS).text
    assert "cellar" not in ever_in_the_channel(bot)


@pytest.fixture
def two_writers(bot, slack):
    forwards = [
        forward_of(f"Room: {WALK['room']}\nKey: {key}", who)
        for key, who in (("rusty", OTTO), ("gold", PAT))
    ]
    return slack.say(MIRA, "", BEARS, attachments=forwards)


def test_one_writers_erasure_does_not_publish_anothers_result(two_writers, bot, slack):
    Player(bot, OTTO).press("Take down")

    assert slack.posts(BEARS) == []


def test_one_writers_consent_and_copy_never_pass_to_another(two_writers, bot, slack):
    Player(bot, OTTO).press("Show all")
    slack.edit(two_writers, "", attachments=two_writers["attachments"][1:])

    assert (bot.reply(BEARS).headers, "gold" in bot.reply(PAT).text) == (["Key"], True)
    assert slack.posts(OTTO) == []


def test_nobody_is_told_of_a_forward_that_holds_no_answers(bot, slack):
    slack.say(MIRA, f"<@{BOT_USER}>", BEARS, attachments=[forward_of("the quarterly numbers")])

    assert "found no answers" in bot.reply(BEARS).text
    assert slack.posts(OTTO) == []


def test_a_reader_who_opens_a_named_result_gets_no_reading_of_private_words(desk, slack):
    slack.say(MIRA, f"<@{BOT_USER}> {VAGUE_FOREST}\nRoom: a cosy attic", BEARS)
    mira = Player(desk, MIRA)
    mira.say("Room: actually cold and bleak", thread_ts=mira.last.ts)

    assert "Room" not in text_of(slack.press(READER, desk.reply(BEARS), "Why?").modal())
