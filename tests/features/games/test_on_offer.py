"""Which games are on offer, and what becomes of the store when that changes."""

import pytest

from bot.core.catalogue import questionnaires_on_offer
from bot.settings import load_settings
from classifier.errors import BearTestError
from tests.answers import DESERT, WHOLE_DESERT
from tests.conftest import BEACH, SUPPORT
from tests.fake_slack.ids import BEARS, MIRA, OTTO, READER, REVIEW
from tests.fake_slack.workspace import text_of
from tests.players import WALK, Player
from tests.waiting import wait_for


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["bear", "cube"]),
        ({"questionnaire": "cube"}, ["cube", "bear"]),
        ({"questionnaire": BEACH}, ["beach"]),
        ({"games": "cube"}, ["cube"]),
        ({"games": f"{BEACH}, cube,bear"}, ["bear", "beach", "cube"]),
        ({"questionnaire": BEACH, "games": ["cube", BEACH]}, ["beach", "cube"]),
    ],
)
def test_the_default_comes_first(settings, expected):
    assert [x.id for x in questionnaires_on_offer(load_settings(**settings))] == expected


def test_a_copy_stands_in_for_its_game_and_cannot_stand_beside_it(cli, tmp_path):
    cli("questionnaire", copy := tmp_path / "mine.toml")
    bear, cube = questionnaires_on_offer(load_settings(questionnaire=copy))

    assert (bear.words_file, cube.id) == (copy, "cube")
    with pytest.raises(BearTestError, match="two games with the id 'bear'"):
        questionnaires_on_offer(load_settings(games=["bear", copy]))


def test_a_mistyped_game_is_named_with_the_nearest(cli):
    assert "'cube'" in cli("stats", "--game", "cueb", exits=1).stderr
    assert "'cube'" in cli("stats", "--games", "bear,cueb", exits=1).stderr


def test_an_operators_game_sits_beside_ours(unstarted_bot, slack):
    mira = Player(unstarted_bot.start(games=["bear", "cube", BEACH, SUPPORT]), MIRA)
    for text in (
        "Sea: calm\nShell: I pick it up",
        "I was charged twice for my invoice",
        WALK["forest"],
    ):
        slack.command(MIRA, text)
    keys = ["`/bear emoji beach`", "`/bear emoji support`", "`/bear emoji`"]

    assert all(key in post.text for key, post in zip(keys, mira.posts, strict=True))
    mira.say("hello")
    assert "Hello!" in mira.last.text


def test_a_reworded_file_of_any_name_goes_on_with_its_games_results(bot, slack, cli, tmp_path):
    slack.say(MIRA, "Forest: zebrawood")
    slack.react(MIRA, bot.reply(), "sunny")
    bot.settle()
    words = cli("questionnaire").stdout.replace('id = "bear"\n', "")
    (own := tmp_path / "Our Walk.toml").write_text(words)

    for settings in ({"questionnaire": own}, {}):
        bot.start(**settings)
        assert "zebrawood" in slack.read_home(MIRA)
        assert bot.counts_equal_a_rebuild()


def test_a_game_that_leaves_the_offer_waits_whole_for_its_return(desk, slack, caplog):
    slack.say(MIRA, "Cube: something or other, hard to put into words")
    slack.command(MIRA, "round cube")
    otto = Player(desk, OTTO).start("cube")
    otto.say(DESERT["Cube"])
    card = wait_for(lambda: slack.posts(REVIEW))[0]
    reply, invitation, settings = desk.reply(), desk.reply(BEARS), desk.settings
    before = [post.text for post in (reply, invitation, card)]

    desk.start(**settings, games="bear")
    slack.react(READER, reply, "game_die")
    slack.command(READER, "review")
    assert "no longer on offer" in text_of(slack.press(OTTO, invitation, "Play").modal())
    otto.start().say(WALK["room"])
    assert "also holds 'cube'" in caplog.text
    assert "Cube" not in slack.read_home(MIRA)
    assert "Nothing is waiting" in desk.reply(READER).text
    assert [post.text for post in (desk.reply(), desk.reply(BEARS), desk.reply(REVIEW))] == before

    desk.start(**settings)
    slack.react(READER, card, "package")
    assert desk.labels() == [{"size": "medium"}]
    assert "There is also a ladder" in otto.start("cube").last.text


def test_words_in_a_game_that_has_left_the_offer_can_still_be_erased(bot, slack):
    slack.say(MIRA, WHOLE_DESERT.replace("glass", "zebrawood"))
    slack.react(MIRA, bot.reply(), "game_die")
    sent = Player(bot, OTTO).start("cube").say("a huge cube of frobnitz glass")

    bot.start(games="bear")
    slack.command(MIRA, "forget yes")
    slack.delete(sent)
    bot.settle()

    assert bot.lets_go_of("zebrawood")
    assert bot.lets_go_of("frobnitz")
    assert "I hold nothing" in bot.reply().text


def test_a_command_with_fewer_games_cannot_write_beside_the_bot(bot, cli):
    assert "list of games" in cli("forget", MIRA, "--games", "bear", exits=1).stderr
    assert "dark" in cli("analyze", "--games", "bear", input="Forest: pitch black").stdout


def test_a_change_while_a_game_is_away_takes_out_only_what_changed(bot, slack):
    mira = Player(bot, MIRA)
    sent = mira.say(WHOLE_DESERT.replace("glass", "zebrawood"))
    bot.start(games="bear")
    assert "no longer on offer" in text_of(slack.press(MIRA, mira.result, "Why?").modal())
    assert "no longer on offer" in slack.command(MIRA, "walk cube")["text"]
    slack.edit(sent, WHOLE_DESERT)
    assert "until its game is on offer again" in mira.last.text
    assert bot.lets_go_of("zebrawood")

    bot.start()
    assert wait_for(lambda: DESERT["Storm"] in mira.last.text)


def test_a_game_without_care_does_not_switch_it_off_by_a_guess(unstarted_bot, slack, tmp_path):
    (own := tmp_path / "support.toml").write_text("care = false\n" + SUPPORT.read_text())
    mira = Player(unstarted_bot.start(games=["bear", own]), MIRA)
    mira.say("I was charged twice for my invoice, no refund. I want to kill myself")

    assert "findahelpline" in mira.last.text
