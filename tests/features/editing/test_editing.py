"""`/bear edit`: the reader's own words."""

import pytest

from classifier.games.loading import load_questionnaire
from tests.conftest import BEACH
from tests.fake_slack import block_kit
from tests.fake_slack.ids import ADMIN, BEARS, MIRA, OTTO, OUTSIDER, READER
from tests.fake_slack.workspace import buttons_of, text_of
from tests.players import WALK, Player

OURS = "You grew up by torchlight."
DARK = "Forest: pitch black"
ORIGINALS = load_questionnaire().facet("forest", "light").categories["dark"].sentence


def choose(slack, user, *choices):
    """Returns the view after choosing, in turn, the options that hold these words."""
    slack.command(user, "edit")
    view = slack.modal()
    for words in choices:
        labels = [x["text"]["text"] for x in block_kit.objects_in(view) if "value" in x]
        view = slack.press(user, view, next(x for x in labels if words in x)).modal()
    return view


def send(slack, user, view, text=None):
    """Returns the view that follows, or the errors."""
    response = slack.submit(user, view, {"Sentences": text or view_text(view)})
    if "errors" in response:
        return response["errors"]
    block_kit.check_view(response["view"])
    return {"id": view["id"], **response["view"]}


def view_text(view):
    return next(x["initial_value"] for x in block_kit.objects_in(view) if "initial_value" in x)


def edit(slack, text=OURS, user=ADMIN, choices=("Forest", ":new_moon:")):
    return send(slack, user, send(slack, user, choose(slack, user, *choices), text))


def test_an_edit_is_previewed_and_then_words_new_results_alone(bot, slack):
    mira, otto = Player(bot, MIRA), Player(bot, OTTO)
    mira.say(DARK)
    form = choose(slack, ADMIN, "Forest", ":new_moon:")
    assert view_text(form).splitlines() == list(ORIGINALS)

    preview = send(slack, ADMIN, form, f"  {OURS}\n\n")
    assert f". {OURS} " in text_of(preview)
    otto.say(DARK)
    assert OURS not in otto.last.text

    assert "Saved" in text_of(send(slack, ADMIN, preview))
    otto.say(DARK)
    assert OURS in otto.last.text
    slack.react(MIRA, mira.result, "white_check_mark")
    assert "confirmed" in mira.result.text
    assert OURS not in mira.result.text + slack.read_home(MIRA)


def test_words_that_are_changed_after_the_preview_are_previewed_again(bot, slack, cli):
    preview = send(slack, ADMIN, choose(slack, ADMIN, "Forest", ":new_moon:"), "First thought.")

    assert "Nothing is saved" in text_of(send(slack, ADMIN, preview, OURS))
    assert any(x in " ".join(cli("analyze", input=DARK).stdout.split()) for x in ORIGINALS)


def test_putting_back_restores_the_original_and_leaves_what_was_read_meanwhile(bot, slack):
    edit(slack)
    mira = Player(bot.start(), MIRA)
    mira.say(DARK)
    form = choose(slack, ADMIN, "Forest (edited)", ":new_moon:")
    assert "Put back" in text_of(slack.press(ADMIN, form, "Put back the original").modal())
    slack.say(OTTO, DARK)

    assert any(sentence in bot.reply(OTTO).text for sentence in ORIGINALS)
    assert OURS in slack.read_home(MIRA)
    assert buttons_of(choose(slack, ADMIN, "Forest", ":new_moon:")) == ["Back"]


def test_a_walk_that_ends_after_an_edit_gets_it(bot, slack):
    mira = Player(bot, MIRA).start()
    mira.say(WALK["room"])
    mira.say("pitch black, with huge old pines")
    edit(slack)
    for answer in list(WALK.values())[2:]:
        mira.say(answer)

    assert OURS in mira.result.text


def test_an_edit_is_to_one_game_and_can_be_a_scenes_opening(bot, slack, cli):
    edit(slack, choices=("The Cube", "Storm", "Its opening"))

    assert OURS in cli("analyze", "--game", "cube", input="Storm: far away").stdout
    assert OURS not in cli("questionnaire").stdout


@pytest.mark.parametrize("whole", [[], ["--whole"]])
def test_edits_come_out_in_a_file_that_loads(bot, slack, cli, tmp_path, whole):
    awkward = ["She said \"hi\" \\ {clues} ''' é 🐻", OURS]
    edit(slack, "\n".join(awkward))
    said = cli("questionnaire", file := tmp_path / "ours", *whole).stderr
    assert "with 1 edit" in said

    light = load_questionnaire(file).facet("forest", "light")
    assert list(light.categories["dark"].sentence) == awkward
    assert (
        light.categories["dim"] == load_questionnaire().facet("forest", "light").categories["dim"]
    )


def test_an_edit_of_an_operators_game_comes_out_and_follows_a_rename(bot, slack, cli, tmp_path):
    bot.start(questionnaire=BEACH)
    edit(slack, choices=("Sea", ":ocean:"))
    renamed = BEACH.read_text().replace("categories.rough]", 'categories.wild]\nwas = ["rough"]')
    (own := tmp_path / "beach.toml").write_text(renamed)
    cli("questionnaire", out := tmp_path / "out.toml", "--questionnaire", own)

    assert load_questionnaire(out).facet("sea", "waves").categories["wild"].sentence == (OURS,)


def test_edited_text_stays_text(bot, slack):
    text = "<!channel> <https://example.com|click> *bold* :smile: & <@U0OTTO00001>"
    edit(slack, text)
    slack.say(MIRA, DARK)
    form = slack.press(MIRA, bot.reply(), "Share").modal()
    slack.submit(MIRA, form, {"Channel": BEARS})

    for post in (bot.reply(), bot.reply(BEARS)):
        (shown,) = [
            x
            for x in block_kit.objects_in(post.content["blocks"])
            if "bold" in str(x.get("text")) and "emoji" in x
        ]
        assert (shown["type"], shown["emoji"], text in shown["text"]) == ("plain_text", False, True)
        assert "<!channel>" not in post.content["text"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (f"{OURS}\n{'x' * 301}", "has 301 characters, and the limit is 300"),
        ("\n".join(map(str, range(21))), "the limit is 20"),
        (" \n ", "at least one"),
    ],
)
def test_what_is_too_long_or_empty_is_refused_with_the_limit(bot, slack, text, problem):
    form = choose(slack, ADMIN, "Forest", ":new_moon:")

    assert problem in send(slack, ADMIN, form, text)["sentences"]


def test_with_no_readers_only_this_workspaces_admins_edit(bot, slack, cli):
    slack.api.admins.add(OUTSIDER)
    for user in (MIRA, OUTSIDER):
        assert "only a workspace admin" in slack.command(user, "edit")["text"]

    chooser, form = choose(slack, ADMIN), choose(slack, ADMIN, "Forest", ":new_moon:")
    preview = send(slack, ADMIN, form, OURS)
    slack.api.admins.clear()
    assert "only a workspace admin" in text_of(send(slack, ADMIN, preview))
    assert "only a" in text_of(slack.press(MIRA, chooser, "Switch them off").modal())
    assert OURS not in cli("questionnaire").stdout


def test_with_readers_only_they_edit(desk, slack):
    assert "only the readers" in slack.command(ADMIN, "edit")["text"]
    assert "Saved" in text_of(edit(slack, user=READER))
