"""What the bot does when Slack will not take, or would misread, what it sends."""

import pytest

from tests.answers import WHOLE_WALK
from tests.fake_slack import block_kit
from tests.fake_slack.ids import BEARS, MIRA, OTTO, PAT
from tests.fake_slack.workspace import buttons_of
from tests.players import Player
from tests.waiting import wait_for

OTHER_WALK = """\
Forest: bright young birches
Path: narrow and overgrown
Key: a plain door key, I leave it
Bear: it roars and I run
Wall: huge, I turn back"""
# A result has two pictures, and neither is worth ten tries.
TOO_MANY = 20


@pytest.fixture
def painter(unstarted_bot, slack):
    slack.api.scopes.add("files:write")
    return unstarted_bot.start()


def share(bot):
    form = Player(bot, MIRA).press("Share").modal()
    bot.slack.submit(MIRA, form, {"Channel": BEARS})
    bot.settle()


@pytest.mark.parametrize(
    ("method", "answer"),
    [
        ("files.getUploadURLExternal", "file_uploads_disabled"),
        ("files.getUploadURLExternal", "internal_error"),
        ("upload", 403),
        ("upload", 503),
        ("files.completeUploadExternal", "storage_limit_reached"),
    ],
)
def test_an_upload_that_slack_keeps_refusing_is_given_up(painter, slack, method, answer):
    slack.open_home(MIRA)
    slack.fail(method, answer, times=TOO_MANY)
    slack.say(MIRA, WHOLE_WALK)

    assert painter.reply().headers
    assert len(slack.calls(method)) < TOO_MANY
    assert len(slack.calls("views.publish")) <= 4


def test_home_shows_the_newest_picture_and_outlives_its_vanishing(painter, slack):
    mira = Player(painter, MIRA)
    mira.say(WHOLE_WALK)
    mira.say(OTHER_WALK)
    (file,) = mira.last.files
    assert block_kit.files_in(slack.open_home(MIRA)) == [file]

    slack.remove_file(file)
    assert buttons_of(slack.open_home(MIRA)).count("Read") == 2


def test_a_result_whose_picture_has_vanished_can_be_corrected_and_shared(painter, slack):
    mira = Player(painter, MIRA)
    mira.say(WHOLE_WALK)
    for file in list(slack.api.uploads):
        slack.remove_file(file)
    share(painter)
    slack.react(MIRA, mira.result, "sunny")

    assert "*Bright and sunny*" in mira.result.text
    assert (len(slack.posts(BEARS)), painter.failures()) == (1, [])


def test_a_copy_goes_without_its_picture_where_files_may_not_be_shared(painter, slack):
    slack.api.without_file_sharing.add(BEARS)
    slack.say(MIRA, WHOLE_WALK)
    share(painter)

    assert [copy.files for copy in slack.posts(BEARS)] == [[]]
    assert painter.failures() == []


def test_a_reply_follows_corrections_where_files_may_not_be_shared(painter, slack):
    slack.api.without_file_sharing.add(BEARS)
    slack.forward(MIRA, WHOLE_WALK, BEARS, author=MIRA)
    slack.react(MIRA, painter.reply(BEARS), "sunny")

    assert "*Bright and sunny*" in painter.reply(BEARS).text
    assert painter.failures() == []


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("restricted_action_read_only_channel", "read-only"),
        ("is_archived", "archived"),
        ("restricted_action", "admin"),
    ],
)
@pytest.mark.parametrize("what", ["share", "round"])
def test_a_refused_post_is_put_down_to_its_real_cause(bot, slack, what, code, cause):
    slack.refuse("chat.postMessage", code, BEARS)
    if what == "share":
        slack.say(MIRA, WHOLE_WALK)
        share(bot)
    else:
        slack.command(MIRA, "round")

    told = Player(bot, MIRA).last.text.replace(code, "")
    assert (cause in told, "Invite me" in told) == (True, False), told


def wordy_questionnaire(sentence):
    """Four scenes, whose paragraphs come to about 2,300 characters."""
    words = (sentence * 60)[:280]
    emoji = iter(["sunny", "cloud", "fire", "snowflake", "apple", "lemon", "dog", "cat"])
    lines = ['title = "Four things"']
    for scene in ("boat", "horse", "tower", "bridge"):
        lines += [f"[scenes.{scene}]", f'prompt = "Describe the {scene}."', f'opening = "{words}."']
        for size, cue in (("big", "huge"), ("small", "tiny")):
            lines += [
                f"[scenes.{scene}.facets.size.categories.{size}]",
                f'emoji = "{next(emoji)}"',
                f'sentence = "{size} {words}."',
                f'cues = ["{cue}"]',
            ]
    return "\n".join(lines)


@pytest.mark.parametrize(
    "sentence", ["Этот образ говорит о вашем характере ", "この絵はあなたを表す"], ids=["ru", "ja"]
)
def test_a_reply_that_is_long_in_bytes_follows_a_correction(
    unstarted_bot, slack, tmp_path, sentence
):
    own = tmp_path / "own.toml"
    own.write_text(wordy_questionnaire(sentence), encoding="utf-8")
    bot = unstarted_bot.start(questionnaire=own)
    slack.say(MIRA, "Boat: huge\nHorse: huge\nTower: huge\nBridge: huge")
    slack.react(MIRA, bot.reply(), "cloud")

    assert "*small*" in bot.reply().text


@pytest.mark.parametrize("name", ["*Otto*", "www.example.com/otto", "_o_ `t` ~o~ <!here>"])
def test_a_display_name_stays_text_when_a_guess_is_repeated_back(bot, slack, name):
    slack.api.display_names[OTTO] = name
    slack.command(MIRA, "round")
    invitation = bot.reply(BEARS)
    for user in (MIRA, OTTO, PAT):
        player = Player(bot, user)
        player.say(WHOLE_WALK.replace("I pet it", f"I pet it ({user[2:5].lower()})"))
        slack.press(user, invitation, "Play")
        player.press("Count me in")
    slack.press(MIRA, invitation, "Reveal")
    bot.settle()
    (riddle,) = [post for post in slack.posts(BEARS) if "(pat)" in post.text]
    (label,) = [label for label in buttons_of(riddle) if name[:4] in label]
    slack.press(MIRA, riddle, label)

    (whisper,) = wait_for(lambda: [x for x in slack.api.ephemerals if "guess" in str(x.blocks)])
    assert any(name in text for text in block_kit.texts_in(whisper.blocks, ["plain_text"]))
