"""Two games in one bot: each keeps to itself."""

import pytest

from tests.answers import DESERT, WHOLE_DESERT, WHOLE_WALK
from tests.conftest import BEACH, json_lines
from tests.fake_slack.ids import BEARS, MIRA, OTTO, PAT, READER, REVIEW
from tests.fake_slack.workspace import buttons_of, text_of
from tests.players import WALK, Player
from tests.waiting import wait_for

EITHER = "Forest: dark\nCube: small"
STORY = (
    "My cube was glass, about the size of a house, and it floated. A wooden ladder was leaning "
    "against it. The horse was brown and playful. The storm was far away on the horizon."
)


@pytest.fixture
def mira(bot):
    return Player(bot, MIRA)


def test_home_and_the_help_offer_each_game(bot, slack):
    for view in (slack.open_home(MIRA), slack.command(MIRA, "help")):
        assert buttons_of(view) == ["Start", "Start"]
        assert "The Bear Test" in text_of(view)
        assert "`/bear walk cube`" in text_of(view)


def test_a_player_who_has_done_both_sees_both_on_home_with_their_postcards(bot, slack):
    slack.api.scopes.add("files:write")
    for text in (WHOLE_DESERT, WHOLE_WALK):
        slack.say(MIRA, text)
    for _ in range(10):
        slack.say(MIRA, "Key: gold")
    slack.say(MIRA, WHOLE_WALK)
    bot.settle()

    pictures = [x["alt_text"] for x in slack.open_home(MIRA)["blocks"] if x["type"] == "image"]
    assert ["cube" in described for described in pictures] == [False, True]
    assert all(text in slack.read_home(MIRA) for text in (WALK["bear"], DESERT["Storm"]))


@pytest.mark.parametrize("text", [WHOLE_DESERT, STORY])
def test_a_forward_is_read_as_the_game_that_it_answers_and_keeps_the_horse_private(
    bot, slack, text
):
    slack.forward(MIRA, text, BEARS)

    reply = bot.reply(BEARS).text
    assert ("Ladder" in reply, "horse" in reply, "Forest" in reply) == (True, False, False)
    assert "`/bear emoji cube`" in reply
    assert "horse" in bot.reply(OTTO).text


def test_a_text_that_suits_both_is_asked_about_in_private_and_an_edit_keeps_to_the_choice(
    mira, slack
):
    sent = mira.say(f"<@U0BEARBOT01> {EITHER}", channel=BEARS)
    assert slack.posts(BEARS) == []
    assert buttons_of(mira.last) == ["The Bear Test", "The Cube"]
    assert "only the person" in text_of(slack.press(OTTO, mira.last, "The Cube").modal())

    mira.press("The Cube")
    assert "Small enough to hold" in mira.bot.reply(BEARS).text
    assert mira.offering("The Cube") == []

    slack.edit(sent, sent["text"].replace("small", "huge"))
    assert "Bigger than me" in mira.bot.reply(BEARS).text


def test_deleting_a_text_that_is_being_asked_about_leaves_nothing(mira, slack):
    slack.delete(mira.say(f"{EITHER} zebrawood"))

    assert mira.posts == []
    assert mira.bot.lets_go_of("zebrawood")


def test_an_edit_can_turn_one_games_answers_into_the_others(mira, slack):
    slack.edit(mira.say(WHOLE_WALK), WHOLE_DESERT)

    assert DESERT["Storm"] in mira.result.text
    assert mira.bot.lets_go_of(WALK["bear"])


def test_text_with_no_answer_in_it_can_be_put_in_a_scene_of_either_game(mira, slack):
    mira.say("zebrawood quux frobnitz and plugh xyzzy")
    assert "no answers to The Bear Test or The Cube" in mira.last.text
    slack.press(MIRA, mira.last, "Storm")

    assert "/bear emoji cube" in mira.result.text


def test_the_other_games_answers_are_never_added_to_a_result_or_a_walk(mira):
    mira.say("Forest: tall trees")
    mira.say("a huge glass cube, floating above the sand")
    assert len(mira.offering("Why?")) == 2

    mira.start().say(WHOLE_DESERT)
    mira.say(WALK["room"])
    assert (len(mira.offering("Why?")), mira.scene) == (3, "forest")


def test_a_walk_keeps_its_place_while_the_other_game_is_played(mira, slack):
    mira.start().say(WALK["room"])
    earlier = mira.last
    mira.say("let's play the cube")
    assert "kept your place in The Bear Test" in mira.posts[-2].text
    assert "/bear walk to carry on" in text_of(slack.press(MIRA, earlier, "Skip").modal())
    for answer in DESERT.values():
        mira.say(answer)
    assert buttons_of(slack.open_home(MIRA))[:2] == ["Carry on", "Start"]

    mira.press("Go back to it")
    for answer in list(WALK.values())[1:]:
        mira.say(answer)
    cube, bear = (post.text for post in mira.offering("Why?"))
    assert (DESERT["Cube"] in cube, WALK["room"] in bear, "cube" in bear) == (True, True, False)


def test_the_form_and_the_emoji_key_are_a_games_own(bot, slack):
    slack.command(MIRA, "cube")
    slack.submit(MIRA, slack.modal(), {"Storm": DESERT["Storm"]})

    assert DESERT["Storm"] in bot.reply().text
    assert "Ladder" in text_of(slack.command(MIRA, "emoji cube"))
    assert "Ladder" not in text_of(slack.command(MIRA, "emoji"))


def test_a_correction_teaches_its_own_game_alone_and_forgetting_undoes_it(bot, slack, cli):
    slack.say(MIRA, "Cube: a zebrawood thing")
    slack.react(MIRA, bot.reply(), "sunny")
    assert bot.labels() == []

    slack.react(MIRA, bot.reply(), "game_die")
    assert bot.labels() == [{"size": "small"}]
    assert bot.counts_equal_a_rebuild()
    assert cli("export").stdout == ""
    assert json_lines(cli("export", "--game", "cube").stdout)[0]["scene"] == "cube"
    assert json_lines(cli("stats", "--json").stdout)[0]["submissions"] == 0

    cli("forget", MIRA)
    assert bot.counts_equal_a_rebuild()
    assert bot.lets_go_of("zebrawood")


def test_games_with_the_same_scenes_share_no_label_or_word(unstarted_bot, slack, cli, tmp_path):
    (twin := tmp_path / "twin.toml").write_text(BEACH.read_text().replace("The Beach", "Twin"))
    both = ("--games", f"{BEACH},{twin}")
    cli("import", *both, input='{"scene": "sea", "text": "zorp", "labels": {"waves": "rough"}}')
    cli("cues", "import", *both, input="scene,facet,category,phrase\nsea,waves,rough,blarg\n")

    def waves(text, game):
        read = cli("analyze", "--json", "--scene", "sea", "--game", game, *both, input=text)
        return json_lines(read.stdout)[0]["readings"]["waves"]["category"]

    assert [waves(text, "beach") for text in ("zorp", "blarg")] == ["rough", "rough"]
    assert [waves(text, "twin") for text in ("zorp", "blarg")] == ["unstated", "unstated"]


def test_a_round_takes_only_results_of_its_own_game(bot, slack):
    players = [Player(bot, user) for user in (MIRA, OTTO, PAT)]
    for player in players:
        player.say(WHOLE_WALK)
    assert "The Cube" in slack.command(MIRA, "round cube 30m")["text"]
    invitation = bot.reply(BEARS)
    for player in players:
        slack.press(player.user, invitation, "Play")
        assert "You are in a desert" in player.last.text
        player.say(WHOLE_WALK)
        assert player.offering("Count me in") == []
        player.say(WHOLE_DESERT)
        player.press("Count me in")
    slack.press(MIRA, invitation, "Reveal")
    bot.settle()

    shown = "\n".join(post.text for post in slack.posts(BEARS))
    assert ("Whose cube is this?" in shown, "horse" in shown, "bear" in shown) == (
        True,
        False,
        False,
    )


def test_the_readers_have_one_queue_and_figures_for_each_game(desk, slack):
    slack.say(MIRA, "Cube: something or other, hard to put into words")
    card = wait_for(lambda: slack.posts(REVIEW))[0]
    assert "(The Cube)" in card.text
    assert "*The Cube:* 1 answer waiting" in text_of(slack.open_home(READER))
    slack.react(READER, card, "game_die")

    assert desk.labels() == [{"size": "small"}]
    slack.command(READER, "stats cube")
    assert "Submissions: 1" in desk.reply(READER).text


@pytest.mark.parametrize(
    "text", [f"{WHOLE_WALK}\nMy horse was a zebrawood mare", f"{STORY} The room was all zebrawood."]
)
def test_the_other_games_sensitive_scene_stays_out_of_a_channel(bot, slack, text):
    slack.forward(MIRA, text, BEARS)

    assert "zebrawood" not in bot.reply(BEARS).text


def test_a_correction_goes_to_the_result_whose_scene_it_names(mira):
    mira.say(WHOLE_WALK)
    mira.say(WHOLE_DESERT)
    mira.say("you got the key wrong, it was gold")

    assert ["key wrong" in post.text for post in mira.offering("Why?")] == [True, False]


def test_the_game_can_be_chosen_in_words_and_the_gentle_question_is_asked_once(mira):
    mira.say(EITHER.replace("dark", "dark, I have been so lonely and depressed lately"))
    mira.press("Just the story")
    mira.say("the bear test")

    assert "so lonely" in mira.result.text
    assert mira.offering("Just the story") == mira.offering("Tap instead") == []


def test_a_serious_line_in_a_text_that_suits_both_costs_only_that_line(mira):
    mira.say(f"{WHOLE_WALK}\n{WHOLE_DESERT}".replace("I take it", "my mother died last year"))
    mira.press("The Cube")

    assert DESERT["Storm"] in mira.result.text
    assert mira.bot.lets_go_of("my mother died")


@pytest.mark.parametrize("words", ["walk the cube", "play The Cube", "cube walk"])
def test_a_command_takes_a_games_title(mira, slack, words):
    slack.command(MIRA, words)

    assert "You are in a desert" in mira.last.text


@pytest.mark.parametrize("words", ["walk cueb", "stats cueb", "forget cube yes"])
def test_a_command_that_misnames_a_game_does_nothing(mira, slack, words):
    mira.say(WHOLE_DESERT)

    assert "I don't know that command" in slack.command(MIRA, words)["text"]
    assert mira.posts == [mira.result]


def test_carrying_on_and_playing_again_mean_the_game_that_one_would_expect(mira):
    mira.start("cube").say(DESERT["Cube"])
    mira.start().answer_all()
    mira.say("continue")
    assert "There is also a ladder" in mira.last.text

    for answer in list(DESERT.values())[1:]:
        mira.say(answer)
    mira.say("play again")
    assert "You are in a desert" in mira.last.text


def test_the_cube_can_be_corrected_and_gone_back_to_though_every_answer_mentions_it(mira):
    mira.start("cube").say(DESERT["Cube"])
    mira.say(DESERT["Ladder"])
    mira.say("actually the cube was tiny")
    assert "added that to the cube" in mira.last.text

    mira.say("go back to the cube")
    assert "1 of 5" in mira.last.text


def test_the_command_line_says_when_to_name_the_game(cli, tmp_path):
    (file := tmp_path / "cubes.csv").write_text("scene,text,size\ncube,whopping,large\n")

    assert "Add --game cube" in cli("analyze", input="Ladder: zebrawood", exits=1).stderr
    assert json_lines(cli("evaluate", file, "--train", file, "--game", "cube", "--json").stdout)


def test_a_games_name_long_after_the_question_starts_it_and_publishes_nothing(mira, slack):
    mira.say(f"<@U0BEARBOT01> {EITHER}", channel=BEARS)
    mira.bot.clock.ahead = 3600
    mira.say("the cube")

    assert ("You are in a desert" in mira.last.text, slack.posts(BEARS)) == (True, [])


def test_a_shortcut_and_a_text_file_are_read_as_their_game_too(mira, slack):
    slack.shortcut(MIRA, {"user": OTTO, "text": STORY})
    mira.say("", subtype="file_share", files=[slack.upload(WHOLE_DESERT.encode())])

    assert ["/bear emoji cube" in post.text for post in mira.posts] == [True, True]


def test_a_word_is_taught_listed_and_removed_in_its_own_game(desk, slack):
    reader = Player(desk, READER)
    reader.say("Cube: a zebrawood thing")
    form = slack.press(READER, reader.result, "Correct").modal()
    slack.submit(READER, form, {"The telling": "zebrawood", "It points": "small"})
    assert "Taught: “zebrawood”" in reader.last.text
    assert "zebrawood" not in text_of(slack.command(READER, "cues"))

    slack.press(READER, slack.command(READER, "cues cube"), "Remove")
    assert "none yet" in text_of(slack.command(READER, "cues cube"))
