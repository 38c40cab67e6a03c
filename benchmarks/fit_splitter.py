"""Fits the splitter's weights, and writes them into classifier/splitting/placing.py.

The model is a conditional random field. A case says where some of its passages belong, so the fit
makes all the ways of splitting that agree with it as likely as it can. No dev set is used.
"""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.common import fresh_analyzer
from benchmarks.made_up_submissions import made_up_cases
from benchmarks.splitting import submissions
from classifier.splitting import Splitter, placing

FITTED_ON = ("more", "page", "awkward", "varied")
FITTED_ON_CUBE = ("cube", "cube-more")
# Pulls each weight towards zero, so that a feature seen in a few cases cannot outweigh the rest.
SHRINKAGE = 0.3
# A scene that nobody answered is worse than a passage left out, which the sender can put back. So
# the right split has to beat one that invents a scene by these odds.
INVENTION_HANDICAP = 5


class Example(NamedTuple):
    features: np.ndarray
    """By segment, place before, place and feature."""
    allowed: np.ndarray
    right: np.ndarray


def example_of(splitter: Splitter, case: dict) -> tuple[list[str], Example]:
    outline, moves = splitter.moves_in(case["text"])
    size = len(moves.places.ids)
    shape = (len(outline.segments), size, size)
    named = {
        name: np.broadcast_to(kind * feature, shape)
        for kind, named_features in moves.features()
        for name, feature in named_features.items()
    }
    allowed = np.broadcast_to(moves.allowed(), shape)
    right = [[_agrees(case, s.text, place) for place in moves.places.ids] for s in outline.segments]
    stacked = np.stack(list(named.values()), axis=-1).astype(float)
    invented = moves.places.scene & [place not in case["expect"] for place in moves.places.ids]
    handicap = np.where(invented & ~moves.places.same, INVENTION_HANDICAP, 1)
    return list(named), Example(stacked, allowed * handicap, allowed & np.array(right)[:, None, :])


def _agrees(case: dict, segment: str, place: str) -> bool:
    def overlaps(passages: list[str]) -> bool:
        return any(x in segment or (" " in segment and segment in x) for x in passages)

    if scenes := [scene for scene, passages in case["expect"].items() if overlaps(passages)]:
        return place in scenes
    return place.startswith("#") or (place in case["expect"] and not overlaps(case["never"]))


def expected_features(example: Example, odds: np.ndarray) -> tuple[float, np.ndarray]:
    """The log of the summed odds of all paths, and each feature's mean, by forward-backward."""
    count, size, _ = odds.shape
    forward, backward = np.zeros((count + 1, size)), np.ones((count + 1, size))
    forward[0, -1] = 1
    scales = np.zeros(count)
    for i in range(count):
        reached = forward[i] @ odds[i]
        scales[i] = reached.sum()
        forward[i + 1] = reached / scales[i]
    for i in reversed(range(count)):
        backward[i] = odds[i] @ backward[i + 1] / scales[i]
    chances = forward[:-1, :, None] * odds * backward[1:, None, :] / scales[:, None, None]
    return np.log(scales).sum(), np.tensordot(chances, example.features, 3)


def loss(weights: np.ndarray, examples: list[Example]) -> tuple[float, np.ndarray]:
    total, slope = SHRINKAGE * weights @ weights / 2, SHRINKAGE * weights
    for example in examples:
        odds = np.exp(example.features @ weights)
        of_all, mean_of_all = expected_features(example, odds * example.allowed)
        of_right, mean_of_right = expected_features(example, odds * example.right)
        total += of_all - of_right
        slope += mean_of_all - mean_of_right
    return total, slope


def is_reachable(example: Example) -> bool:
    """A case that the layout's rules already get wrong says nothing about the weights."""
    reached = example.right[0, -1]
    for moves in example.right[1:]:
        reached = moves[reached].any(axis=0)
    return bool(reached.any())


def fitted(cases: list[tuple[Splitter, dict]]) -> dict[str, float]:
    found = [
        example_of(splitter, case) for splitter, case in cases if splitter.moves_in(case["text"])
    ]
    names, examples = found[0][0], [example for _, example in found if is_reachable(example)]
    best = minimize(loss, np.zeros(len(names)), (examples,), "L-BFGS-B", jac=True, tol=1e-5)
    print(f"Fitted on {len(examples)} of {len(cases)} cases, with a loss of {best.fun:.1f}")
    return dict(zip(names, best.x.round(2).tolist(), strict=True))


def with_last_answer_broken(cases: Iterable[tuple[Splitter, dict]]) -> list[tuple[Splitter, dict]]:
    """Labelled cases whose last sentence has a line to itself, as a closing remark would."""
    broken = []
    for splitter, case in cases:
        start, _, sentence = case["text"].rpartition(". ")
        passages = [passage for each in case["expect"].values() for passage in each]
        is_answer = "\n" not in sentence and any(passage in sentence for passage in passages)
        if start and is_answer and "labels" in case["layout"]:
            broken.append((splitter, case | {"text": f"{start}.\n{sentence}"}))
    return broken


def main() -> None:
    analyzer = fresh_analyzer()
    splitter = Splitter(analyzer)
    written = [(splitter, c) for name in FITTED_ON for c in submissions(name) if c["expect"]]
    cube_splitter = Splitter(fresh_analyzer(game=Path("cube")))
    cube = [(cube_splitter, case) for name in FITTED_ON_CUBE for case in submissions(name)]
    weights = fitted([*written, *with_last_answer_broken(written), *made_up_cases(analyzer), *cube])
    table = "".join(f'    "{name}": {weight},\n' for name, weight in weights.items())
    path = Path(placing.__file__)
    source = re.sub(r"(?<=WEIGHTS = {\n)[^}]*", table, path.read_text("utf-8"))
    path.write_text(source, "utf-8")


if __name__ == "__main__":
    main()
