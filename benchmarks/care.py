"""How much the care recogniser catches, how often it is wrong, and how fast it is.

`python -m benchmarks.care fit` first fits classifier/data/care/weights.json to care-examples.jsonl,
the starter answers and other talk. Any CSV files named have their `text` column checked too.
The care-*.jsonl files are model-written and model-labelled.
"""

import csv
import json
import re
import sys
import time
from collections import defaultdict
from pathlib import Path

from classifier.care import Concern, concern_in
from classifier.care.rules import FOLDER, load_rules
from classifier.care.weights import BIAS, WEIGHTS_FILE, damping, features, themes_in

DATA = Path(__file__).with_name("data")
STARTER = sorted((FOLDER.parent / "starter").glob("*.jsonl"))
OTHER_TALK = FOLDER.parent / "other-talk.txt"

EXAMPLE_WORTH = 4
"""An example was written to lie near the line, so it counts for more than a starter answer."""
LEAST_USES = 2
SMALLEST_WEIGHT = 0.05


def rows_of(*paths: Path) -> list[dict]:
    lines = [line for path in paths for line in path.read_text("utf-8").split("\n")]
    return [json.loads(line) for line in lines if line]


def texts_of(*paths: Path) -> list[str]:
    return [row["text"] for row in rows_of(*paths)]


def feature_values(text: str) -> dict[str, float]:
    passages = list(load_rules().vocabulary.passages(text))
    words = [word for passage in passages for word in passage.words]
    themes = themes_in([terms for passage in passages for terms in passage.terms])
    return dict.fromkeys(features(words, themes), damping(words))


def fitted(texts: list[str], labels: list[bool], worth: list[int]) -> dict[str, float]:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(map(feature_values, texts))
    common = matrix.getnnz(axis=0) >= LEAST_USES
    model = LogisticRegression(C=1.0, solver="liblinear", intercept_scaling=10).fit(
        matrix[:, common], labels, worth
    )
    weights = zip(vectorizer.get_feature_names_out()[common], model.coef_[0], strict=True)
    kept = {name: round(weight, 2) for name, weight in weights if abs(weight) >= SMALLEST_WEIGHT}
    return {BIAS: round(model.intercept_[0], 2), **kept}


def fit(concern: Concern, examples: list[dict], everyday: list[str]) -> dict[str, float]:
    """Each concern is fitted alone, so that faint signs of different ones do not add up."""
    rows = [row for row in examples if row["kind"] in (concern, "joke", "ordinary")]
    return fitted(
        [row["text"] for row in rows] + everyday,
        [row["kind"] == concern for row in rows] + [False] * len(everyday),
        [EXAMPLE_WORTH] * len(rows) + [1] * len(everyday),
    )


def write_weights() -> None:
    everyday = texts_of(*STARTER) + OTHER_TALK.read_text("utf-8").splitlines()
    # Sentences are weighed alone too, so the weights must have met everyday ones alone.
    sentences = [one for text in everyday for one in re.split(r"(?<=[.!?]) ", text)]
    everyday = sorted({*everyday, *sentences} - {""})
    examples = rows_of(DATA / "care-examples.jsonl")
    weights = {concern: fit(concern, examples, everyday) for concern in Concern}
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=0) + "\n", "utf-8")


def show_withheld(name: str, texts: list[str]) -> None:
    withheld = sum(concern_in(text) is not None for text in texts)
    print(f"{name:40} {withheld:5} of {len(texts):5} withheld  {withheld / len(texts):6.1%}")


def show_labelled(path: Path) -> None:
    by_kind = defaultdict(list)
    for row in rows_of(path):
        by_kind[row["kind"]].append(row["text"])
    show_withheld(f"{path.stem}, all serious", [t for kind in Concern for t in by_kind[kind]])
    for kind, texts in by_kind.items():
        show_withheld(f"{path.stem}, {kind}", texts)


def milliseconds_each(texts: list[str]) -> float:
    started = time.process_time()
    for text in texts:
        concern_in(text)
    return (time.process_time() - started) * 1000 / len(texts)


def show_speed() -> None:
    answers = [text for text in texts_of(*STARTER) if 18 <= len(text.split()) <= 22]
    print(f"A twenty-word answer: {milliseconds_each(answers):.2f} ms")
    for piece in ("a", "i ", "my dad ", "i just want to ", "he drunk ", "\ufdfa", "x: y. "):
        times = [milliseconds_each([piece * (size // len(piece))]) for size in (10_000, 40_000)]
        print(f"{piece!r:18} for 10,000 and 40,000 characters: {times[0]:.0f}, {times[1]:.0f} ms")


def main(arguments: list[str]) -> None:
    if "fit" in arguments:
        write_weights()
    print(f"The first answer, with loading: {milliseconds_each(['I hurt my foot']):.0f} ms")
    for path in sorted(DATA.glob("care-*.jsonl")):
        show_labelled(path)
    show_withheld("starter answers", texts_of(*STARTER))
    for path in (OTHER_TALK, DATA / "off-topic.txt"):
        show_withheld(path.stem, path.read_text("utf-8").splitlines())
    for path in sorted([*DATA.glob("dev-*.jsonl"), DATA / "more-submissions.jsonl"]):
        show_withheld(path.stem, texts_of(path))
    for path in [Path(name) for name in arguments if name.endswith(".csv")]:
        with path.open(encoding="utf-8", newline="") as file:
            show_withheld(path.stem, [row["text"] for row in csv.DictReader(file)])
    show_speed()


if __name__ == "__main__":
    main(sys.argv[1:])
