"""Whatever shape Slack delivers answers in, they are read."""

import pytest

from tests.answers import DARK_FOREST, WHOLE_WALK
from tests.fake_slack import ids
from tests.fake_slack.ids import BEARS, MIRA, OTTO, WALT, WANDA, WILMA
from tests.fake_slack.workspace import forward_of, text_of
from tests.players import Player
from tests.waiting import wait_for

ANSWERS = {
    "Forest": "tall gloomy firs",
    "Cup": "a silver goblet, I keep it",
    "Bear": "it roars and I run",
}
SCENES = list(ANSWERS)
LINES = "\n".join(f"{scene}: {answer}" for scene, answer in ANSWERS.items())
FIELDS = [{"title": scene, "value": answer, "short": False} for scene, answer in ANSWERS.items()]
LONE_SURROGATE = "\ud83d"


def raw_cell(text):
    return {"type": "raw_text", "text": text} if text else None


def bold_cell(text):
    words = {"type": "text", "text": text, "style": {"bold": True}}
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": [words]}]}


def table(rows, cell=raw_cell):
    return {"type": "table", "rows": [[cell(text) for text in row] for row in rows]}


def pasted(rows, cell=raw_cell):
    return [{"id": 1, "fallback": "[no preview available]", "blocks": [table(rows, cell)]}]


def section(text):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text}}


def answers_in(reply):
    return [scene for scene in reply.headers if ANSWERS[scene] in reply.text]


@pytest.mark.parametrize(
    "message",
    [
        {"attachments": pasted(ANSWERS.items())},
        {"attachments": pasted(ANSWERS.items(), bold_cell)},
        {"attachments": pasted([ANSWERS, ANSWERS.values()])},
        {"attachments": pasted([("Scene", "Answer"), *ANSWERS.items(), ("", "")])},
        {"blocks": [table(ANSWERS.items())]},
    ],
    ids=["down", "formatted", "across", "with a header and a gap", "in the blocks"],
)
def test_cells_pasted_from_a_spreadsheet_are_read(bot, slack, message):
    slack.say(MIRA, "", **message)

    assert answers_in(bot.reply()) == SCENES


@pytest.mark.parametrize("across", [False, True])
def test_the_headings_of_a_square_table_are_found(bot, slack, across):
    rows = [(scene, ANSWERS[scene]) for scene in ("Forest", "Bear")]
    slack.say(MIRA, "", attachments=pasted(zip(*rows, strict=True) if across else rows))

    assert answers_in(bot.reply()) == ["Forest", "Bear"]


def test_what_is_typed_above_a_table_is_read_with_it(bot, slack):
    _, *rest = ANSWERS.items()
    slack.say(MIRA, f"Forest: {ANSWERS['Forest']}", attachments=pasted(rest))

    assert answers_in(bot.reply()) == SCENES


def test_a_forwarded_table_is_still_its_writers(bot, slack):
    forward = forward_of("", OTTO, message_blocks=[{"message": {"blocks": []}}])
    forward["message_blocks"][0]["message"]["attachments"] = pasted(ANSWERS.items())
    slack.say(MIRA, "", BEARS, attachments=[forward])

    assert answers_in(bot.reply(BEARS)) == ["Forest", "Bear"]
    assert slack.posts(OTTO)


@pytest.mark.parametrize(
    "content",
    [{"fields": FIELDS}, {"text": LINES}, {"blocks": [section(LINES)]}],
    ids=["fields", "text", "blocks"],
)
def test_answers_in_an_apps_attachment_are_read_by_the_shortcut(bot, slack, content):
    attachment = {"id": 1, "fallback": "New response", "title": "New response", **content}
    post = {"type": "message", "subtype": "bot_message", "bot_id": "B0FORMS0001", "text": ""}
    slack.shortcut(MIRA, {**post, "attachments": [attachment]})

    assert answers_in(bot.reply()) == SCENES


@pytest.mark.parametrize("sign", ["from_url", "app_unfurl_url"])
def test_a_links_preview_is_nobodys_answer(bot, slack, sign):
    preview = {sign: "https://example.com/walk", "text": "Bear: it roars and I run"}
    slack.say(MIRA, DARK_FOREST, attachments=[preview])

    assert bot.reply().headers == ["Forest"]


def binary(slack, name, data):
    kind = "application/octet-stream"
    return slack.upload(data, name=name, filetype="binary", mimetype=kind, served_as=kind)


@pytest.mark.parametrize(
    ("name", "encoding"), [("walk.txt", "utf-8"), ("WALK.TXT", "utf-16"), ("walk.md", "cp1252")]
)
def test_a_text_file_that_slack_types_as_binary_is_read(bot, slack, name, encoding):
    slack.say(MIRA, "", subtype="file_share", files=[binary(slack, name, LINES.encode(encoding))])

    assert answers_in(bot.reply()) == SCENES


@pytest.mark.parametrize(
    ("name", "downloads", "said"), [("walk.bin", 0, "can't read"), ("walk.txt", 1, "is not text")]
)
def test_a_file_that_really_is_binary_is_turned_down(bot, slack, name, downloads, said):
    slack.say(MIRA, "", subtype="file_share", files=[binary(slack, name, bytes(range(256)))])

    assert said in bot.reply().text
    assert len(slack.calls("download")) == downloads


def test_a_file_that_is_removed_before_it_is_read_is_said_to_be_gone(bot, slack):
    file = slack.upload(LINES.encode())
    slack.remove_file(file["id"])
    slack.say(MIRA, "", subtype="file_share", files=[file])

    assert "no longer in Slack" in bot.reply().text


@pytest.mark.parametrize("way", ["message", "forward", "command", "shortcut", "form"])
def test_half_an_emoji_does_not_stop_a_reply(bot, slack, way):
    text = f"{DARK_FOREST} {LONE_SURROGATE}"
    match way:
        case "message":
            slack.say(MIRA, text)
        case "forward":
            slack.forward(MIRA, text, author=MIRA)
        case "command":
            slack.command(MIRA, text)
        case "shortcut":
            slack.shortcut(MIRA, {"type": "message", "user": MIRA, "text": text})
        case "form":
            slack.command(MIRA)
            slack.submit(MIRA, slack.modal(), {"forest": text})

    assert bot.reply().headers == ["Forest"]


@pytest.mark.parametrize("typed", ["edit forest.light.dark", "set forest.light.dark", "votes list"])
def test_an_unknown_command_is_not_taken_for_an_answer(bot, slack, typed):
    reply = slack.command(MIRA, typed)
    bot.settle()

    assert "know that command" in text_of(reply)
    assert (slack.posts(), typed in bot.dump()) == ([], False)


@pytest.mark.parametrize("others", [0, 9])
def test_serve_warns_of_connections_that_are_not_its_own(served, slack, others):
    slack.wire.other_connections = others
    served.start()
    wait_for(lambda: "Connected to Slack" in served.log)

    warnings = [line for line in served.log.splitlines() if "WARNING" in line]
    assert ["other connections for this app (9)" in x for x in warnings] == [True] * bool(others)


def test_serve_says_once_that_its_socket_is_blocked_and_keeps_its_secrets(served, slack):
    slack.wire.blocks_sockets = True
    served.launch()
    wait_for(lambda: len(slack.calls("apps.connections.open")) >= 3)
    slack.wire.blocks_sockets = False
    wait_for(lambda: "Connected to Slack" in served.log)

    assert served.log.count("No connection to Slack") == 1
    assert [x for x in ("ticket", "ws:", ids.APP_TOKEN, ids.BOT_TOKEN) if x in served.log] == []


@pytest.mark.parametrize("code", ["invalid_arguments", "unknown_method", "not_allowed_token_type"])
def test_check_blames_no_view_when_slack_refuses_to_look(cli, db, slack, monkeypatch, code):
    db.unlink()
    for name, value in slack.environment.items():
        monkeypatch.setenv(name, value)
    slack.refuse("blocks.validate", code)

    report = " ".join(cli("check").stdout.split())
    assert f"Views: not checked, as Slack would not run blocks.validate: {code}" in report


@pytest.fixture
def grid(unstarted_bot, slack):
    slack.api.enterprise = ids.ENTERPRISE
    return unstarted_bot.start()


@pytest.mark.parametrize(("user", "friend"), [(WANDA, WALT), (WALT, WANDA)])
def test_a_grid_user_plays_corrects_shares_hosts_and_is_forgotten(grid, slack, user, friend):
    player = Player(grid, user).start().answer_all(bear="a playful zebrawood cub, I pet it")
    slack.react(user, player.result, "sunny")
    assert grid.labels() == [{"light": "bright"}]

    slack.submit(user, player.press("Share").modal(), {"Channel": BEARS})
    assert f"<@{user}>" in grid.reply(BEARS).text

    slack.command(user, "round")
    grid.settle()
    invitation = slack.posts(BEARS)[-1]
    for other in (friend, MIRA):
        Player(grid, other).say(WHOLE_WALK)
    for each in (user, friend, MIRA):
        slack.press(each, invitation, "Play")
        Player(grid, each).press("Count me in")
    slack.press(user, invitation, "Reveal")
    grid.settle()
    (portrait,) = [post for post in slack.posts(BEARS) if "3 players" in post.text]
    assert f"<@{user}>" in portrait.text

    slack.command(user, "forget yes")
    assert "Done." in grid.reply(user).text
    assert [post.text for post in slack.posts(BEARS) if f"<@{user}>" in post.text] == []
    assert (grid.labels(), grid.holds("zebrawood"), grid.failures()) == ([], False, [])


@pytest.mark.parametrize(("voter", "labels"), [(WALT, [{"light": "bright"}]), (WILMA, [])])
def test_on_grid_only_the_organisations_own_people_teach(grid, slack, voter, labels):
    slack.say(voter, DARK_FOREST)
    slack.react(voter, grid.reply(voter), "sunny")

    assert grid.labels() == labels
