"""How quickly corrections teach a word, and what corrections, right or wrong, do to other text."""

import random
from collections.abc import Iterable
from dataclasses import replace

from benchmarks.common import f1_of, fresh_analyzer, json_lines, labelled, real_sets
from classifier.games.questionnaire import UNSTATED
from classifier.games.samples import Sample
from classifier.reading.analyzer import Analyzer
from classifier.reading.counts import Adjusted, Tally
from classifier.words import cut, stem

MEMBER = "U1"
SLANG = ("slang", "sealed-slang")


def after(analyzer: Analyzer, samples: Iterable[Sample]) -> Analyzer:
    return analyzer.with_counts(Adjusted(analyzer.counts, analyzer.learn(Tally(), samples)))


def corrections(words: list[dict], each: int) -> list[Sample]:
    """All by one member, in one workspace."""
    return [
        Sample(word["scene"], text, {word["facet"]: word["category"]}, MEMBER)
        for word in words
        for text in word["corrections"][:each]
    ]


def share_right(analyzer: Analyzer, words: list[dict]) -> float:
    right = [
        analyzer.read(word["scene"], text)[word["facet"]].category == word["category"]
        for word in words
        for text in word["tests"]
    ]
    return sum(right) / len(right)


def wrong_votes(
    analyzer: Analyzer, samples: list[Sample], number: int, fixed: bool
) -> list[Sample]:
    """`fixed` always mistakes a category for the same other one, which does the most harm."""
    chance, votes = random.Random(0), []
    for sample in samples:
        for id, label in sample.labels.items():
            if label != UNSTATED:
                categories = list(analyzer.questionnaire.scenes[sample.scene].facets[id].categories)
                step = 1 if fixed else chance.randrange(1, len(categories))
                wrong = categories[categories.index(label) - step]
                votes.append(replace(sample, labels={id: wrong}, teacher=MEMBER))
    return chance.sample(votes, number)


def mistakes_mended(analyzer: Analyzer, samples: list[Sample]) -> list[Sample]:
    """Nobody confirms a right reading, so these say only where a word has misled."""
    mended = []
    for sample in samples:
        readings = analyzer.read(sample.scene, sample.text)
        labels = {f: label for f, label in sample.labels.items() if label != readings[f].category}
        mended += [replace(sample, labels=labels)] if labels else []
    return mended


def main() -> None:
    analyzer = fresh_analyzer()
    slang = {(x["scene"], stem(x["word"])) for name in SLANG for x in json_lines(f"{name}.jsonl")}
    sets = {
        "real": real_sets(),
        "passages": labelled("sealed-passages"),
        "short": labelled("dev-short"),
    }
    # A text that holds a taught word is meant to be read differently.
    others = {
        name: [x for x in samples if slang.isdisjoint((x.scene, s) for s in cut(x.text).stems)]
        for name, samples in sets.items()
    }

    def on_other_text(taught: Analyzer) -> str:
        return ", ".join(f"{name} {f1_of(taught, x):.3f}" for name, x in others.items())

    for name in SLANG:
        words = json_lines(f"{name}.jsonl")
        against = [word for word in words if word["against_cue"]]
        for each in range(4):
            taught = after(analyzer, corrections(words, each))
            print(
                f"{name}, {each} corrections a word: {share_right(taught, words):.0%} right, and "
                f"{share_right(taught, against):.0%} against a cue. F1: {on_other_text(taught)}"
            )
    passages = labelled("passages")
    mended = mistakes_mended(analyzer, passages)
    print(f"{len(mended)} true corrections: {on_other_text(after(analyzer, mended))}")
    print(f"{len(passages)} imported answers: {on_other_text(after(analyzer, passages))}")
    voted_on = labelled("untidy") + labelled("dev-chat") + labelled("dev-stories")
    for number in (50, 100, 200, 500):
        for fixed in (False, True):
            misled = after(analyzer, wrong_votes(analyzer, voted_on, number, fixed))
            kind = "wrong in a fixed way" if fixed else "wrong at random"
            print(f"{number} votes by one member, {kind}: {on_other_text(misled)}")


if __name__ == "__main__":
    main()
