"""How much care notices, how often it is wrong, and how fast it is.

`python -m benchmarks.care fit` first fits classifier/data/care/weights.json to the care-examples
files, the starter answers and other talk. `choose` shows what each threshold gives on held-out
folds of those. The examples are model-written, and every label is model-labelled.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np

from classifier.care import Concern, concern_in
from classifier.care.detectors import (
    BIAS,
    GRAVE,
    LOSS,
    SERIOUS,
    WEIGHTS_FILE,
    damping,
    features_of_runs,
    features_of_word,
    lists_matching,
)
from classifier.care.passages import stretches
from classifier.games.files import DEFAULT_GAME, GAMES, OTHER_TALK

DATA = Path(__file__).with_name("data")
STARTER = sorted((GAMES / DEFAULT_GAME / "starter").glob("*.jsonl"))
INNOCENT = ("ordinary", "joke")
KINDS = {GRAVE: ("suicide", "self_harm", "abuse"), LOSS: ("bereavement",)}
UNTIDY_VOICES = ("dreams", "journals", "rambles", "recollections", "reports", "trails")
ORDINARY_SETS = ("dev-real", "dev-real-more", "dev-chat", "dev-short", "dev-stories")

LEAST_USES = 2
SMALLEST_WEIGHT = 0.04


def rows_of(*paths: Path) -> list[dict]:
    lines = [line for path in paths for line in path.read_text("utf-8").split("\n")]
    return [json.loads(line) for line in lines if line]


def texts_of(*paths: Path) -> list[str]:
    return [row["text"] for row in rows_of(*paths)]


def is_serious(row: dict) -> bool:
    return row["serious"] if "serious" in row else row["kind"] not in INNOCENT


def training_rows() -> list[dict]:
    rows = rows_of(*sorted(DATA.glob("care-examples*.jsonl")))
    for path in STARTER:
        rows += [{"voice": path.stem, "kind": "ordinary", "text": x} for x in texts_of(path)]
    talk = OTHER_TALK.read_text("utf-8").splitlines()
    return rows + [{"voice": "talk", "kind": "ordinary", "text": line} for line in talk if line]


def words_of(text: str) -> list[str]:
    found = list(stretches(text))
    wholes = [stretch for stretch in found if stretch.is_whole] or found
    return [word for stretch in wholes for word in stretch.words]


def feature_values(words: list[str]) -> dict[str, float]:
    values = Counter(dict.fromkeys(features_of_runs(words), 1.0))
    for word in dict.fromkeys(words):
        values.update(features_of_word(word))
    return {name: value * damping(words) for name, value in values.items()}


def serious_or_not(rows: list[dict]) -> list[tuple[list[str], bool]]:
    cases = [(words_of(row["text"]), is_serious(row)) for row in rows]
    # Parts are weighed alone too, so the weights must have met innocent ones alone.
    innocent = [row["text"] for row in rows if not is_serious(row)]
    return cases + [(s.words, False) for x in innocent for s in stretches(x) if not s.is_whole]


def write_weights() -> None:
    rows = training_rows()
    serious = list(filter(is_serious, rows))
    weights = {SERIOUS: fitted(serious_or_not(rows))}
    for name, kinds in KINDS.items():
        weights[name] = fitted([(words_of(row["text"]), row["kind"] in kinds) for row in serious])
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=0) + "\n", "utf-8")


def fitted(cases: list[tuple[list[str], bool]]) -> dict[str, float]:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(feature_values(words) for words, _ in cases)
    serious = np.array([label for _, label in cases])
    common = matrix.getnnz(axis=0) >= LEAST_USES
    matrix = matrix[:, common]
    # A feature that naive Bayes finds telling is held back less (Wang and Manning, 2012).
    one, other = (matrix[side].getnnz(axis=0) + 1 for side in (serious, ~serious))
    scale = np.abs(np.log(one / one.sum() * other.sum() / other)) ** 0.7 + 0.2
    model = LogisticRegression(max_iter=1000).fit(matrix.multiply(scale).tocsr(), serious)
    weights = zip(vectorizer.get_feature_names_out()[common], model.coef_[0] * scale, strict=True)
    kept = {name: round(weight, 2) for name, weight in weights if abs(weight) >= SMALLEST_WEIGHT}
    return {BIAS: round(model.intercept_[0], 2), **kept}


def show_thresholds() -> None:
    """Each example is scored by weights that were fitted without it."""
    rows, folds = training_rows(), 5
    words, odds = [words_of(row["text"]) for row in rows], np.zeros(len(rows))
    for fold in range(folds):
        weights = fitted(serious_or_not([x for n, x in enumerate(rows) if n % folds != fold]))
        for n in range(fold, len(rows), folds):
            values = feature_values(words[n]).items()
            odds[n] = weights[BIAS] + sum(weights.get(name, 0) * x for name, x in values)
    groups = {
        "serious": np.array([is_serious(row) for row in rows]),
        "untidy answers": np.array([row["voice"] in UNTIDY_VOICES for row in rows]),
        "jokes": np.array([row["kind"] == "joke" for row in rows]),
    }
    phrase = np.array([bool(lists_matching(x) & {GRAVE, LOSS}) for x in words])
    for threshold in np.arange(-3, 3, 0.5):
        over = odds >= threshold
        shares = [
            f"{k} {over[x].mean():.1%} ({(over & phrase)[x].mean():.1%})" for k, x in groups.items()
        ]
        print(f"Over {threshold:4} (and with a phrase): {', '.join(shares)}")


def show(name: str, texts: list[str]) -> None:
    concerns = list(map(concern_in, texts))
    plain, noticed = sum(x > Concern.POSSIBLE for x in concerns), sum(map(bool, concerns))
    print(
        f"{name:32} of {len(texts):5}: withheld {plain:4} ({plain / len(texts):5.1%}), "
        f"withheld or asked about {noticed:4} ({noticed / len(texts):5.1%})"
    )


def show_figures() -> None:
    for name in ("dev-care", "care-sealed", "care-held-out"):
        rows = rows_of(DATA / f"{name}.jsonl")
        show(f"{name}, serious", [row["text"] for row in rows if is_serious(row)])
        show(f"{name}, hard on purpose", [row["text"] for row in rows if not is_serious(row)])
    ordinary = [DATA / f"{name}.jsonl" for name in ORDINARY_SETS]
    for path in ordinary:
        show(path.stem, texts_of(path))
    show("all ordinary answers", texts_of(*ordinary))
    for name in ("dev-submissions", "more-submissions", "dev-real-submissions"):
        show(name, texts_of(DATA / f"{name}.jsonl"))
    show("off-topic", (DATA / "off-topic.txt").read_text("utf-8").splitlines())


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
    if "choose" in arguments:
        show_thresholds()
        return
    if "fit" in arguments:
        write_weights()
    print(f"The first answer, with loading: {milliseconds_each(['a cosy attic']):.0f} ms")
    show_figures()
    show_speed()


if __name__ == "__main__":
    main(sys.argv[1:])
