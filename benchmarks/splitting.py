"""The splitter: how often it is right, how often it takes chatter for answers, and its speed."""

from pathlib import Path
from time import process_time

from benchmarks.common import DATA, fresh_analyzer, json_lines
from classifier.splitting import MAX_CHARACTERS, Splitter

SETS = ("dev-real", "dev", "sealed", "more", "page", "awkward", "varied")
CUBE_SETS = ("sealed-cube", "cube", "cube-more")
AWKWARD = (
    *("a dark forest. ", "dark\n", "a\n", "a. ", "Room: ", "Room: a\n", "Key:\n", "a:b\n", "1. "),
    *("(", "(a)", "* ", "a, ", "the bear, the key, ", "x", " ", "> a\n\n", "Why?\n", "you "),
    *("\ufdfa", "\ufdfa. ", "\ufdfa\n", "From: a@b\n"),
    *("\n", "\u0301\u0316", "On a ", "-", "a - ", "a wrote:\n", "a (b)\n", "\ud800"),
)


def submissions(name: str) -> list[dict]:
    return json_lines(f"{name}-submissions.jsonl")


def is_split_right(case: dict, answers: dict[str, str]) -> bool:
    """The right scenes and no others, each with its passages, and none with stray text."""
    placed = all(x in answers.get(s, "") for s, texts in case["expect"].items() for x in texts)
    stray = any(x in answer for x in case["never"] for answer in answers.values())
    return placed and not stray and answers.keys() == case["expect"].keys()


def accuracy(splitter: Splitter, sets: tuple[str, ...]) -> None:
    for name in sets:
        cases = submissions(name)
        right = sum(is_split_right(case, splitter.split(case["text"]).answers) for case in cases)
        print(f"{name}-submissions split right: {right} of {len(cases)}")


def off_topic(splitter: Splitter) -> None:
    splits = [splitter.split(x) for x in (DATA / "off-topic.txt").read_text("utf-8").splitlines()]
    print(
        f"Of {len(splits)} off-topic lines: {sum(bool(s.answers) for s in splits)} read in a DM, "
        f"{sum(s.certain for s in splits)} in a channel"
    )


def awkward_speed(splitter: Splitter) -> None:
    seconds = {}
    for pattern in AWKWARD:
        start = process_time()
        splitter.split((pattern * MAX_CHARACTERS)[:MAX_CHARACTERS])
        seconds[pattern] = process_time() - start
    worst = max(seconds, key=seconds.__getitem__)
    print(f"{MAX_CHARACTERS:,} awkward characters: at worst {seconds[worst]:.2f} s ({worst!r})")


def speed(splitter: Splitter) -> None:
    for layout in ("story", "labels"):
        cases = [case for name in ("dev", "more") for case in submissions(name)]
        texts = [case["text"] for case in cases if case["layout"].startswith(layout)]
        start = process_time()
        # The ending makes each text new, so that none is served from memory.
        for round in range(30):
            for text in texts:
                splitter.split(text + " " * round)
        print(f"Splitting {layout}: {1000 * (process_time() - start) / 30 / len(texts):.2f} ms")


def main() -> None:
    splitter = Splitter(fresh_analyzer())
    accuracy(splitter, SETS)
    accuracy(Splitter(fresh_analyzer(game=Path("cube"))), CUBE_SETS)
    off_topic(splitter)
    awkward_speed(splitter)
    speed(splitter)


if __name__ == "__main__":
    main()
