"""Adds labelled answers from a file. Hold `lock_for_importing` from `new_labels` to the end."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bot.core import learning
from bot.core.game import Game
from classifier.games.samples import Sample
from classifier.reading.counts import Tally
from storage.answers import Answer, Label
from storage.votes import Role, Vote, VoteKind

# Few enough that a running bot waits for the store for only a moment.
_BATCH = 500


def new_labels(game: Game, samples: Iterable[Sample]) -> list[Sample]:
    """What the store lacks. A text that is in the file twice is two samples, as in Slack."""
    unmatched: dict[tuple[str, str], Counter[tuple[str, str]]] = {}
    new, answers = [], game.store.answers
    for sample in samples:
        key = (sample.scene, sample.text)
        stored = unmatched[key] if key in unmatched else answers.count_labels_of_text(*key)
        labels = {facet: x for facet, x in sample.labels.items() if stored[facet, x] <= 0}
        if stored:
            stored.subtract(sample.labels.items())
            unmatched[key] = stored
        if labels:
            new.append(sample if labels == sample.labels else Sample(*key, labels))
    return new


def count_differing(game: Game, samples: Iterable[Sample]) -> int:
    """How many of their labels go against the one that the same text has now."""
    differing = 0
    for sample in samples:
        stored = game.store.answers.labels_of_text(sample.scene, sample.text)
        for facet, category in sample.labels.items():
            differing += facet in stored and stored[facet][0].category != category
    return differing


def batches(samples: Sequence[Sample]) -> list[Sequence[Sample]]:
    return [samples[start : start + _BATCH] for start in range(0, len(samples), _BATCH)]


def add_samples(game: Game, samples: Sequence[Sample]) -> None:
    """Each label is stored as a vote by nobody, so that a reader can outvote it."""
    store, change = game.store, game.analyzer.learn(Tally(), samples)
    with store.transaction():
        for sample in samples:
            answer, labels = store.answers.add(Answer(None, sample.scene, sample.text)), {}
            for facet, category in sample.labels.items():
                vote = Vote(
                    answer.id, facet, category, VoteKind.LABEL, "", Role.READER, "import", 0
                )
                labels[facet] = Label(category, store.votes.add(vote).id, by_reader=True)
            store.answers.set_labels(answer, labels)
        learning.add_to_counts(game, change)
