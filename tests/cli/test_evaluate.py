from tests.conftest import ROOT, json_lines

DEV = ROOT / "benchmarks" / "data" / "dev-short.jsonl"


def test_the_default_model_beats_the_paper_and_the_baseline(cli):
    (default,) = json_lines(cli("evaluate", DEV, "--json").stdout)
    (paper,) = json_lines(cli("evaluate", DEV, "--json", "--model", "paper").stdout)

    assert default["f1"] > paper["f1"] + 0.1
    assert default["accuracy"] > default["baseline_accuracy"]
    assert default["answers"] == 160


def test_the_report_is_readable_and_can_be_drawn(cli, tmp_path):
    shown = cli("evaluate", DEV, "--plot", tmp_path / "plot.png").stdout

    for part in ("forest.light.dark", "Commonest confusions", "Sure:", "most frequent label"):
        assert part in shown
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_cross_validation_reports_peoples_labels_apart(cli):
    cli("try", input="Wall: I climb over it\nyes\n")
    (report,) = json_lines(cli("evaluate", "--json").stdout)

    assert report["people"]["answers"] == 1
    assert report["starter"]["answers"] == report["answers"] - 1


def test_train_learns_from_that_file_alone(cli, tmp_path):
    upside_down = "scene,text,light\n" + "forest,pitch dark,bright\nforest,sunny,dark\n" * 3
    (path := tmp_path / "odd.csv").write_text(upside_down)

    assert json_lines(cli("evaluate", path, "--train", path, "--json").stdout)[0]["f1"] == 1


def test_plain_tables_may_have_empty_texts_huge_cells_and_new_labels(cli, tmp_path):
    train, test = tmp_path / "train.csv", tmp_path / "test.csv"
    train.write_text(f"text,label\n,Big Cat\n{'lion ' * 40_000},Big Cat\npoodle,dog\n")
    test.write_text("text,label\nlion,Big Cat\npoodle,dog\n,Big Cat\nwren,bird\n")
    (report,) = json_lines(
        cli("evaluate", test, "--train", train, "--model=paper", "--json").stdout
    )

    assert report["accuracy"] == 3 / 4
    assert "give --train too" in cli("evaluate", test, exits=1).stderr


def test_plain_labels_are_one_class_unless_a_mark_tells_them_apart(cli):
    labels = ["billing.", "Billing", "log_in", "Log in", "log-in", "C", "C++", "1", "-1"]
    table = "text,label\n" + "".join(f"some words,{label}\n" for label in labels)
    (report,) = json_lines(cli("evaluate", "--train", "-", "--json", input=table).stdout)

    counts = {row["category"]: row["labelled"] for row in report["categories"]}
    assert counts == {"billing": 2, "log in": 3, "c": 1, "c++": 1, "1": 1, "-1": 1}
