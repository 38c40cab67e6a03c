"""A few days at the readers' desk, with every figure worked out by hand."""

from classifier.games.loading import BUILT_IN
from tests.answers import DARK_FOREST, VAGUE_FOREST
from tests.conftest import json_lines
from tests.fake_slack.ids import MIRA, READER, REVIEW, SECOND_READER
from tests.fake_slack.workspace import text_of
from tests.features.desk.readers import cards
from tests.waiting import wait_for

COUNTED = ("submissions", "answers", "unaided", "spot_checks", "spot_checks_agreed", "queue")


def test_forty_submissions_from_first_reading_to_forgetting(
    desk, slack, cli, tmp_path, monkeypatch
):
    # 34 sure answers, 4 more that are picked for spot checks, one in doubt, and Mira's.
    for n in range(34):
        slack.say(f"U0SURE{n}", DARK_FOREST)
    desk.settle()
    desk.dice.spot_checks = True
    for n in range(4):
        slack.say(f"U0SPOT{n}", "Wall: I climb over it")
    desk.settle()
    desk.dice.spot_checks = False
    slack.say("U0DOUBT", VAGUE_FOREST)
    slack.say(MIRA, f"{DARK_FOREST}, and one zebrawood")
    assert len([post for post in desk.reply() and slack.posts() if post.channel != REVIEW]) == 40

    # Of the spot checks two agree, one does not, and one meets silence.
    wait_for(lambda: len(cards(slack)) == 5)
    for card, emoji in zip(
        cards(slack, "spot check"), ["ladder", "ladder", "compass"], strict=False
    ):
        slack.react(READER, card, emoji)

    # Mira disputes her reading, and the readers disagree about it.
    form = slack.press(MIRA, desk.reply(), "That's not me").modal()
    slack.submit(MIRA, form, {"Which": "Light"})
    (disputed,) = wait_for(lambda: cards(slack, "disputed"))
    slack.react(READER, disputed, "new_moon")
    slack.react(SECOND_READER, disputed, "partly_sunny")
    (second_look,) = wait_for(lambda: cards(slack, "readers disagree"))
    form = slack.press(READER, second_look, "Correct or teach a word").modal()
    slack.submit(READER, form, {"Light": "dim", "The telling": "crepuscular"})
    wait_for(
        lambda: "Settled" in second_look.text and "*Dappled shade*" in slack.posts(MIRA)[0].text
    )
    desk.settle()

    # `dim` is renamed. Its label and its taught word both follow.
    own = tmp_path / "own.toml"
    own.write_text(BUILT_IN.read_text().replace(".dim]", '.dappled]\nwas = ["dim"]'))
    monkeypatch.setenv("BEAR_TEST_QUESTIONNAIRE", str(own))
    desk.start(**desk.settings)
    assert {"light": "dappled"} in desk.labels()
    assert "dappled" in cli("analyze", input="Forest: rather crepuscular").stdout

    # Aided: the one in doubt, the failed spot check and Mira's. The 95% Wilson interval of 2 in 3
    # is (2 + 1.92 ± 1.96 √(2/3 + 0.96)) / 6.84. The doubt and the silent spot check still wait.
    (figures,) = json_lines(cli("stats", "--json").stdout)
    assert [figures[name] for name in COUNTED] == [40, 40, 37, 3, 2, 2]
    assert [round(end, 3) for end in figures["agreement_interval"]] == [0.208, 0.939]
    assert figures["weakest_facets"][0] == {
        **{"scene": "wall", "facet": "action"},
        **{"readings": 4, "unsure": 0, "corrected": 1},
    }
    home = text_of(slack.open_home(READER))
    assert "37 of 40 (92%)" in home
    assert "2 of 3 (67%), 95% interval 21% to 94%" in home

    slack.command(MIRA, "forget yes")
    assert "Done." in desk.reply().text
    assert not desk.holds("zebrawood")
    assert cards(slack, "zebrawood") == []
    assert desk.counts_equal_a_rebuild()
    (figures,) = json_lines(cli("stats", "--json").stdout)
    assert [figures[name] for name in COUNTED[:5]] == [39, 39, 37, 3, 2]
