"""People can see what is kept, and forgetting leaves nothing."""

import pytest
import yaml

from bot.slack.setup.manifest import FEWEST_SCOPES
from tests.answers import DARK_FOREST, VAGUE_FOREST, WHOLE_WALK
from tests.fake_slack.ids import BEARS, MIRA, OTTO, PAT, READER, REVIEW
from tests.fake_slack.workspace import text_of
from tests.features.desk.readers import object_to
from tests.players import WALK, Player


@pytest.mark.parametrize(
    ("settings", "who"), [({}, "to nobody unless you"), ({"readers": READER}, "A reader may see")]
)
def test_the_walk_and_the_form_open_with_what_it_is_and_who_sees_it(unstarted_bot, settings, who):
    bot = unstarted_bot.start(**settings)
    bot.slack.command(OTTO)

    for opening in (bot.slack.modal(), Player(bot, MIRA).start().last.content):
        line = text_of({"blocks": opening["blocks"][:1]})
        assert [x in line for x in ("personality game", who, "/bear privacy")] == [True] * 3


def test_it_says_what_this_install_keeps_for_how_long_and_who_reads_it(unstarted_bot, slack):
    unstarted_bot.start()
    usual = text_of(slack.command(MIRA, "privacy"))
    unstarted_bot.start(readers=READER, review_channel=REVIEW, retention_days=30)
    this = text_of(slack.command(MIRA, "privacy"))

    assert ["Until you delete" in usual, "no readers here" in usual] == [True, True]
    assert ["30 days" in this, "review channel" in this, "no readers" in this] == [
        True,
        True,
        False,
    ]


def their_data(bot, user):
    bot.slack.press(user, bot.slack.command(user, "privacy"), "Send me my data")
    pages = [post for post in Player(bot, user).posts if "All that I hold" in post.text]
    return "\n".join(text_of({"blocks": page.content["blocks"]}) for page in pages)


def test_a_person_gets_all_of_their_own_data_and_nobody_elses(desk, slack):
    mira = Player(desk, MIRA)
    mira.say(f"{WHOLE_WALK}\nHorse: a left-out zebrawood")
    object_to(desk, "Light", "It was noon")
    slack.submit(MIRA, mira.press("Share").modal(), {"Channel": BEARS, "Scenes": ["Key"]})
    slack.command(MIRA, "round")
    slack.forward(PAT, "Room: a forwarded quince attic", author=MIRA)
    Player(desk, PAT).say("Room: her room is a kumquat", thread_ts=desk.reply(PAT).ts)
    slack.say(OTTO, f"{VAGUE_FOREST}, xylophone")

    data = their_data(desk, MIRA)
    theirs = [*WALK.values(), "zebrawood", "It was noon", "quince", "telling key", "You hosted"]
    assert [x for x in (*theirs, "light dark", "The Bear Whisperer") if x not in data] == []
    assert [x for x in ("xylophone", "kumquat", PAT, OTTO) if x in data] == []


def test_the_longest_answers_come_whole_over_several_messages(bot, slack):
    words = [f"word{number}" for number in range(3000)]
    slack.say(MIRA, f"Forest: tall and dark {' '.join(words)}\nKey: rusty {'z' * 9000}")
    bot.settle()

    data = their_data(bot, MIRA)
    assert "(2 of " in data
    assert data.count("z") == 9000
    assert [word for word in words if word not in data.replace("”", " ").split()] == []


def test_someone_who_never_played_is_told_so(bot):
    assert "Nothing at all." in their_data(bot, MIRA)


def test_forgetting_leaves_their_id_in_the_marker_alone(desk, slack):
    slack.open_home(MIRA)
    slack.command(MIRA, "round")
    invitation = desk.reply(BEARS)
    for user in (MIRA, OTTO, PAT):
        Player(desk, user).say(WHOLE_WALK)
        slack.press(user, invitation, "Play")
        Player(desk, user).press("Count me in")
    slack.submit(MIRA, Player(desk, MIRA).press("Share").modal(), {"Channel": BEARS})
    slack.forward(OTTO, DARK_FOREST, BEARS, author=MIRA)
    slack.command(MIRA, "stats")
    their_data(desk, MIRA)
    Player(desk, MIRA).say("i want to kill myself")
    slack.command(MIRA, "forget yes")

    assert "Done." in desk.reply().text
    assert [row.partition(":")[0] for row in desk.dump().splitlines() if MIRA in row] == [
        "forgotten_people"
    ]
    slack.press(OTTO, invitation, "Reveal")
    desk.settle()
    assert "2 players" in slack.posts(BEARS)[1].text


def test_with_the_fewest_scopes_it_reads_learns_shares_and_forgets(bot, slack, cli, monkeypatch):
    asked = yaml.safe_load(cli("manifest", "--fewest-scopes").stdout)
    slack.api.scopes = set(asked["oauth_config"]["scopes"]["bot"])
    assert slack.api.scopes == set(FEWEST_SCOPES)
    assert "message.channels" not in asked["settings"]["event_subscriptions"]["bot_events"]
    mira = Player(bot, MIRA).start().answer_all()
    mira.say("no, it was bright and sunny actually")
    slack.react(MIRA, mira.result, "seedling")
    slack.submit(MIRA, mira.press("Share").modal(), {"Channel": BEARS})
    assert (bot.labels(), "shared a reading" in bot.reply(BEARS).text) == (
        [{"trees": "small"}],
        True,
    )

    slack.command(MIRA, "forget yes")
    assert ([bot.reply()], bot.failures()) == (slack.posts(), [])
    for name, value in slack.environment.items():
        monkeypatch.setenv(name, value)
    assert "the fewest that work" in cli("check").stdout
