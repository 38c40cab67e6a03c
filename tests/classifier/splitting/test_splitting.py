from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.common import DATA
from benchmarks.splitting import is_split_right, submissions
from classifier.splitting import MAX_CHARACTERS, Splitter, TooLong

STORY = "I walk into a dark forest of tall pines. Then I find a rusty old key and keep it."


@pytest.fixture(scope="module")
def splitter(analyzer):
    return Splitter(analyzer)


@pytest.mark.parametrize(
    ("name", "least"),
    [("dev", 29), ("more", 116), ("dev-real", 8), ("page", 135), ("awkward", 114), ("varied", 108)],
)
def test_most_submissions_are_split_right(splitter, name, least):
    cases = submissions(name)
    right = [case for case in cases if is_split_right(case, splitter.split(case["text"]).answers)]

    assert len(right) >= least


def test_chatter_is_seldom_taken_for_answers(splitter):
    splits = [splitter.split(x) for x in (DATA / "off-topic.txt").read_text("utf-8").splitlines()]

    assert len([split for split in splits if split.answers]) <= 30
    assert len([split for split in splits if split.certain]) <= 3


@pytest.mark.parametrize(
    ("text", "scene"),
    [
        ("a little brook, I hop over it", "water"),
        ("Forrest: dark", "forest"),
        ("KEY - rusty", "key"),
        ("Animal: a big brown bear", "bear"),
    ],
)
def test_a_lone_answer_finds_its_scene(splitter, text, scene):
    assert list(splitter.split(text).answers) == [scene]


@pytest.mark.parametrize(
    "answer",
    [
        "a huge grizzly, it stands for a moment and then charges",
        "Huge. The bear stands for a moment, then comes at you.",
        "an old key that represents freedom",
        "it represents my fears",
        "Cement floor, freezing. Comfortable? Not at all.",
        "Is it friendly? Not at all.",
        "Clear. It reflects your face.",
        "you can't see the sky",
        "cold and bare, nothing else comes to mind",
        "cold / bare / dark",
        "hello little cub",
        "this bear test is odd",
        "a horse",
        "thanks",
        "i want to kill myself",
        "my mum died last week",
        "ein stiller See, fast schwarz",
        "一只很大的熊",
        "🐻😱",
        "dark and tall :bear: :key:",
    ],
)
@pytest.mark.parametrize("layout", ["Bear: {}", "Bear:\n{}", "Bear: {}\nHorse: white"])
def test_text_under_a_label_stays_there_whatever_it_says(splitter, layout, answer):
    assert splitter.split(layout.format(answer)).answers == {"bear": answer}


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("Bear: huge grizzly\nAction: I run away", {"bear": "huge grizzly\nI run away"}),
        ("Cup:\nMaterial: gold\nReaction: take it", {"cup": "gold\ntake it"}),
        ("Forest: dark\n\nBob:\nKey: rusty", {"forest": "dark", "key": "rusty"}),
        ("Key: rusty\nWhat does it open? a mailbox", {"key": "rusty\na mailbox"}),
        ("A rusty key.\nWhat does it open? a mailbox", {"key": "A rusty key.\na mailbox"}),
        ("Cup: my mum died\n\ni miss her", {"cup": "my mum died\ni miss her"}),
        ("Forest:\n> gloomy yews", {"forest": "gloomy yews"}),
        ("Forest:\n- dark\n- odd\nKey: old", {"forest": "dark\nodd", "key": "old"}),
    ],
)
def test_a_sub_label_or_a_further_question_stays_with_its_scene(splitter, text, answers):
    assert splitter.split(text).answers == answers


@pytest.mark.parametrize(
    "more",
    [
        " There is just enough room in my bag for it.",
        " It is heavy, and cold as a stone.",
        "\n\nNext I meet a squirrel, who chatters at me and runs off.",
        "\n\nThen I see a knife with a bone handle, and I take it.",
        "\n\nThanks, and have a good weekend!\nSam",
    ],
)
def test_no_scene_is_found_without_evidence_for_it(splitter, more):
    assert list(splitter.split(STORY + more).answers) == ["forest", "key"]


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("Forest: dark\nHorse: white,  and   tame\nKey: old", ["white,  and   tame"]),
        ("Forest: dark\nUmbrella: striped\nKnife: blunt", ["striped", "blunt"]),
        (f"{STORY}\n\nThen I see a horse. It is grey.", ["Then I see a horse. It is grey."]),
        (
            "Forest: dark\n-----Original Message-----\nBear: a growling grizzly\nCup: gold goblet",
            ["Bear: a growling grizzly\nCup: gold goblet"],
        ),
        (
            "> Bear: a growling grizzly\n> Cup: gold goblet\nForest: dark",
            ["> Bear: a growling grizzly\n> Cup: gold goblet"],
        ),
    ],
)
def test_what_is_in_no_scene_is_given_back_as_it_was_written(splitter, text, left_out):
    split = splitter.split(text)

    assert list(split.left_out) == left_out
    assert split.answers.keys() <= {"forest", "key"}


@pytest.mark.parametrize(
    "text",
    [
        STORY,
        "Here's mine, be gentle\nForest: dark\nKey: rusty",
        "Hi Al,\n\nForest: dark\nKey: rusty\n\nBest wishes,\nJo Marsh\nKey Accounts",
        "From: jo@example.com\nSubject: mine\n\nForest: dark\nKey: rusty",
        "Describe the forest.\ndark\nYou find a key. What does it open?\na shed",
        "Forest: dark (this is your childhood)\nKey: rusty. The key represents your career.",
    ],
)
def test_questions_greetings_and_signatures_are_not_reported_as_left_out(splitter, text):
    split = splitter.split(text)

    assert (list(split.answers), split.left_out) == (["forest", "key"], ())


def test_doubtful_answers_are_not_taken_for_echoed_questions(splitter):
    answers = {"forest": "dark?", "path": "narrow, maybe?", "key": "rusty?"}
    text = "\n".join(f"{scene}: {answer}" for scene, answer in answers.items())

    assert splitter.split(text).answers == answers


@pytest.mark.parametrize(
    "text",
    [
        "- water\n- paper cups\n- wall hooks\n- spare key cut\n- gummy bears",
        "1. Sweep the path\n2. Air the spare room\n3. Paint the wall\n4. Get a key cut",
        "Room: 4B\nTime: 14:00\nAgenda: budget",
    ],
)
def test_a_list_that_only_has_the_scenes_names_is_no_submission(splitter, text):
    assert splitter.split(text).answers == {}


def test_a_quotation_amid_what_is_left_out_is_given_back_once(splitter):
    text = "Horse: grey\n> Bear: a growling grizzly\n> Cup: gold goblet\nand tame\nKey: old"

    assert "".join(splitter.split(text).left_out).count("grizzly") == 1


@pytest.mark.parametrize(
    "announcement",
    [
        "---------- Forwarded message ----------",
        "Begin forwarded message:",
        "From: Jo Marsh\nSent: Monday\nSubject: mine",
        "On Monday, Jo wrote:",
    ],
)
def test_forwarded_answers_are_read_only_when_the_sender_gives_none(splitter, announcement):
    text = f"Look at these\n\n{announcement}\n{STORY}"

    assert list(splitter.split(f"Bear: asleep\n{announcement}\n{STORY}").answers) == ["bear"]
    assert list(splitter.split(text).answers) == ["forest", "key"]


def test_each_scenes_prompt_is_known_for_a_question(analyzer, splitter):
    scenes = analyzer.questionnaire.scenes
    text = "\n".join(f"{scene.prompt}\nhard to say" for scene in scenes.values())

    assert splitter.split(text).answers == dict.fromkeys(scenes, "hard to say")


def test_the_prompts_of_the_first_release_are_known_too(splitter):
    [case] = [case for case in submissions("awkward") if case["layout"] == "released-prompts"]

    assert is_split_right(case, splitter.split(case["text"]).answers)


def test_a_line_that_mail_has_wrapped_is_joined_again(splitter):
    lines = ["The trees are very tall, and under them it is not at", "all dark."]

    assert splitter.split("Forest: " + "\n".join(lines)).answers == {"forest": " ".join(lines)}


@pytest.mark.parametrize(
    ("text", "scenes"),
    [
        ("Forrest: lovely", ["forest"]),
        ("Forest: dark\nPth: odd\nWatter: nice", ["forest", "path", "water"]),
        ("dark forest / wide path / rusty key, I take it", ["forest", "path", "key"]),
        (
            "Q. Describe the forest. A. Tall and dark. Q. Describe the key. A. Rusty",
            ["forest", "key"],
        ),
        ("Room: a wall / a key / a bear", ["room"]),
    ],
)
def test_a_hasty_label_or_a_list_on_one_line_is_understood(splitter, text, scenes):
    assert list(splitter.split(text).answers) == scenes


@pytest.mark.parametrize("text", ["Forest: dark, Key: old", "forest - dark | key - old"])
def test_several_labels_may_share_a_line(splitter, text):
    assert splitter.split(text).answers == {"forest": "dark", "key": "old"}


def test_the_limit_is_exact(splitter):
    text = "Forest: " + "dark " * MAX_CHARACTERS
    assert list(splitter.split(text[:MAX_CHARACTERS]).answers) == ["forest"]

    with pytest.raises(TooLong, match="40,000"):
        splitter.split(text[: MAX_CHARACTERS + 1])


def test_nothing_under_a_label_is_lost_from_a_very_long_text(splitter):
    dark = "\n".join(["dark"] * 5000)

    assert splitter.split(f"Forest:\n{dark}\nKey: old").answers == {"forest": dark, "key": "old"}


def test_threads_can_share_a_splitter(splitter):
    texts = [case["text"] for case in submissions("dev")]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(splitter.split, texts)) == [splitter.split(text) for text in texts]


@pytest.mark.parametrize(
    "layout", ["{told}\n{answer}", "{title}\n{told}\n{answer}\n", "{title}: {told}\n{answer}"]
)
def test_a_pasted_walk_gives_only_its_answers(analyzer, splitter, layout):
    scenes = analyzer.questionnaire.scenes
    walk = [layout.format(title=s.title, told=s.story, answer="odd") for s in scenes.values()]
    blank = [layout.format(title=s.title, told=s.story, answer="") for s in scenes.values()]

    assert splitter.split("\n".join(walk)).answers == dict.fromkeys(scenes, "odd")
    assert splitter.split("\n".join(blank)).answers == {}


@pytest.mark.parametrize("layout", ["{0.story}\nodd\n{1}\n", "{0.title}: odd. {1}\n"])
def test_each_facets_question_is_known_for_a_question(analyzer, splitter, layout):
    scenes = analyzer.questionnaire.scenes
    asked = {
        s.id: " ".join(f"{f.question} yes." for f in s.facets.values()) for s in scenes.values()
    }

    split = splitter.split("".join(layout.format(s, asked[s.id]) for s in scenes.values()))

    for scene in scenes.values():
        words = split.answers[scene.id].replace(".", "").split()
        assert words == ["odd", *["yes"] * len(scene.facets)]


@pytest.mark.parametrize("joint", [". This", " - this", " -- this"])
def test_an_explanation_after_each_answer_does_not_take_the_answer_with_it(splitter, joint):
    answers = {"room": "blue", "forest": "dark", "key": "rusty"}
    lines = [f"{scene}: {text}{joint} represents your past" for scene, text in answers.items()]

    found = splitter.split("\n".join(lines)).answers

    assert {scene: text.rstrip(".") for scene, text in found.items()} == answers


@pytest.mark.parametrize(
    "line",
    ["I climb over it", "my mum died", "sorry, I just sit and cry", "Thanks to a rope I get up"],
)
def test_a_line_below_the_last_label_is_kept_or_given_back(splitter, line):
    split = splitter.split(f"Room: cosy\nForest: dark\nWall: high\n{line}")

    assert line in split.answers["wall"] or split.left_out == (line,)


def test_what_the_player_does_in_a_line_below_the_last_label_stays_there(splitter):
    answers = splitter.split("Room: cosy\nForest: dark\nBear: huge\nI run away").answers

    assert answers["bear"] == "huge\nI run away"


def test_a_remark_in_the_middle_of_a_story_is_kept_or_given_back(analyzer):
    remark = "I'd go over the wall head first and hope that was that."
    split = Splitter(analyzer).split(
        f"The forest is dark and tall. {remark} The key is old and rusty."
    )

    assert remark in " ".join([*split.answers.values(), *split.left_out])
