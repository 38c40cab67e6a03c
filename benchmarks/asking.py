"""F1 against the number of taps, for a simulated player who answers truthfully from the labels.

Where the label is `unstated` or absent the player taps "Can't say", and that tap still counts.
"""

import random
from collections import defaultdict
from collections.abc import Callable
from statistics import fmean
from typing import NamedTuple

from benchmarks.common import fresh_analyzer, json_lines
from classifier.reading.analyzer import Analyzer
from classifier.reading.evaluation import Outcome, report
from classifier.reading.readings import MOST_IN_A_WALK, Reading, ask_in_walk, ask_of_whole

_DEALS = 30


class Answer(NamedTuple):
    labels: dict[str, str]
    readings: dict[str, Reading]


Walk = dict[str, Answer]
Questions = list[tuple[str, str]]


def walks_of(analyzer: Analyzer, name: str) -> list[Walk]:
    """Each subject's walk or, in a set without subjects, its answers dealt into many walks."""
    by_subject, by_scene = defaultdict(dict), defaultdict(list)
    for line in json_lines(f"{name}.jsonl"):
        answer = Answer(line["labels"], analyzer.read(line["scene"], line["text"]))
        by_subject[line.get("subject")][line["scene"]] = answer
        by_scene[line["scene"]].append(answer)
    scenes = analyzer.questionnaire.scenes
    if None not in by_subject:
        return [{s: walk[s] for s in scenes if s in walk} for walk in by_subject.values()]
    chance, walks = random.Random(0), []
    for _ in range(_DEALS):
        piles = [chance.sample(by_scene[scene], len(by_scene[scene])) for scene in scenes]
        walks += [dict(zip(scenes, hand, strict=True)) for hand in zip(*piles, strict=False)]
    return walks


def asked_in_walk(walk: Walk) -> Questions:
    asked: Questions = []
    for number, (scene, answer) in enumerate(walk.items(), 1):
        facets = ask_in_walk(answer.readings, len(asked), len(walk) - number)
        asked += [(scene, facet) for facet in facets]
    return asked


def asked_of_whole(walk: Walk) -> Questions:
    return ask_of_whole({scene: answer.readings for scene, answer in walk.items()})


def played(walks: list[Walk], ask: Callable[[Walk], Questions], most: int) -> tuple[float, float]:
    """F1 and the mean number of taps, for a player who answers the first so many questions."""
    answers, taps = [], []
    for walk in walks:
        tapped = ask(walk)[:most]
        taps.append(len(tapped))
        for scene, (labels, readings) in walk.items():
            final = {
                f: x if (scene, f) in tapped else readings[f].category for f, x in labels.items()
            }
            answers.append([Outcome(scene, f, labels[f], final[f], 1, True) for f in labels])
    return report(answers).f1, fmean(taps)


def main() -> None:
    analyzer = fresh_analyzer()
    for name in ("dev-real-more", "dev-real", "untidy", "dev-chat"):
        walks = walks_of(analyzer, name)
        for most in range(MOST_IN_A_WALK + 1):
            f1, taps = played(walks, asked_in_walk, most)
            print(f"{name}, at most {most} taps in a walk: F1 {f1:.3f}, mean taps {taps:.1f}")
        f1, taps = played(walks, asked_of_whole, MOST_IN_A_WALK)
        print(f"{name}, sent whole: F1 {f1:.3f}, mean taps {taps:.1f}")


if __name__ == "__main__":
    main()
