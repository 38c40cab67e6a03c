"""How alike two players' results are, how long they are, and how the types are spread."""

import random
import re
from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from statistics import mean

from benchmarks.common import as_message, dev_set, fresh_analyzer, json_lines
from classifier.games.questionnaire import UNSTATED, Questionnaire
from classifier.games.samples import Sample, starter_samples
from classifier.portrait import Portrait, paragraph, portrait_of
from classifier.reading.analyzer import Analyzer
from classifier.splitting import Splitter

WALKS = 2000
# Every pair of these is compared.
COMPARED_WALKS = 200


@dataclass(frozen=True)
class Walk:
    labels: dict[str, dict[str, str]]
    texts: dict[str, str]


def random_walks(questionnaire: Questionnaire, number: int, unstated_share: float) -> list[Walk]:
    chance, walks = random.Random(0), []
    for player in range(number):
        labels: dict[str, dict[str, str]] = {id: {} for id in questionnaire.scenes}
        for scene in questionnaire.scenes.values():
            for facet in scene.facets.values():
                stated = chance.random() >= unstated_share
                label = chance.choice(list(facet.categories)) if stated else UNSTATED
                labels[scene.id][facet.id] = label
        walks.append(Walk(labels, dict.fromkeys(labels, f"player {player}")))
    return walks


def walks_from(samples: list[Sample], number: int) -> list[Walk]:
    """Walks put together from one answer to each scene, drawn at random."""
    by_scene: dict[str, list[Sample]] = {}
    for sample in samples:
        by_scene.setdefault(sample.scene, []).append(sample)
    chance, walks = random.Random(0), []
    for player in range(number):
        drawn = [chance.choice(answers) for answers in by_scene.values()]
        # No two players write the very same words, however few answers there are to draw on.
        texts = {sample.scene: f"{sample.text} {player}" for sample in drawn}
        walks.append(Walk({sample.scene: dict(sample.labels) for sample in drawn}, texts))
    return walks


def as_read(analyzer: Analyzer, scene: str, text: str) -> dict[str, str]:
    return {facet: reading.category for facet, reading in analyzer.read(scene, text).items()}


def submissions(analyzer: Analyzer) -> list[Walk]:
    splitter, walks = Splitter(analyzer), []
    for name in ("dev", "dev-real", "more"):
        for case in json_lines(f"{name}-submissions.jsonl"):
            texts = splitter.split(case["text"]).answers
            labels = {scene: as_read(analyzer, scene, text) for scene, text in texts.items()}
            walks.append(Walk(labels, texts))
    return walks


def portrait(questionnaire: Questionnaire, walk: Walk) -> Portrait | None:
    return portrait_of(questionnaire, walk.labels, as_message(walk.texts))


def sentences(questionnaire: Questionnaire, walk: Walk) -> list[str]:
    """The type's lines and the paragraphs. Maybes are left out, as they only add variety."""
    headline = portrait(questionnaire, walk)
    prose = list(headline.lines) if headline else []
    for scene, labels in walk.labels.items():
        prose.append(paragraph(questionnaire.scenes[scene], labels, walk.texts[scene]))
    return [sentence for text in prose for sentence in re.split(r"(?<=[.?!]) ", text)]


def shared_shares(questionnaire: Questionnaire, walks: list[Walk]) -> list[float]:
    """For each pair of walks, the share of the shorter result that is also in the other."""
    results = [set(sentences(questionnaire, walk)) for walk in walks if walk.labels]
    return [len(a & b) / min(len(a), len(b)) for a, b in combinations(results, 2)]


def type_shares(questionnaire: Questionnaire, walks: list[Walk]) -> dict[str, float]:
    """Each type's share of the walks that have one, commonest first."""
    portraits = [portrait(questionnaire, walk) for walk in walks]
    counts = Counter(found.id for found in portraits if found)
    return {id: count / counts.total() for id, count in counts.most_common()}


def report(name: str, questionnaire: Questionnaire, walks: list[Walk]) -> None:
    shared = shared_shares(questionnaire, walks[:COMPARED_WALKS])
    words = mean(len(" ".join(sentences(questionnaire, walk)).split()) for walk in walks)
    typed = [walk for walk in walks if portrait(questionnaire, walk)]
    types = type_shares(questionnaire, walks)
    print(
        f"{name}: {words:.0f} words, {mean(shared):.0%} of sentences shared, "
        f"{len(typed)} of {len(walks)} walks have a type, "
        f"{len(types)} of {len(questionnaire.types)} types occur"
    )
    print("    " + ", ".join(f"{id} {share:.0%}" for id, share in types.items()))


def main() -> None:
    analyzer = fresh_analyzer()
    questionnaire = analyzer.questionnaire
    for unstated_share in (0.0, 0.35, 0.55):
        walks = random_walks(questionnaire, WALKS, unstated_share)
        report(f"random labels, {unstated_share:.0%} unstated", questionnaire, walks)
    starter = list(starter_samples(questionnaire))
    report("starter labels", questionnaire, walks_from(starter, WALKS))
    for name in ("short", "stories", "chat", "real"):
        read = [Sample(x.scene, x.text, as_read(analyzer, x.scene, x.text)) for x in dev_set(name)]
        report(f"dev-{name}, as read", questionnaire, walks_from(read, WALKS))
    report("dev-real, as labelled", questionnaire, walks_from(dev_set("real"), WALKS))
    report("submissions, as read", questionnaire, submissions(analyzer))

    players = random_walks(questionnaire, COMPARED_WALKS, unstated_share=0.35)
    twins = [Walk(players[0].labels, player.texts) for player in players]
    shared = mean(shared_shares(questionnaire, twins))
    print(f"Players with the same readings share {shared:.0%} of their sentences")


if __name__ == "__main__":
    main()
