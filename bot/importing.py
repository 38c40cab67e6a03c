"""Adds labelled answers from outside Slack."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bot import counting
from bot.core import Core
from classifier.counts import Tally
from classifier.samples import Sample
from storage.answers import Answer
from storage.labels import Label
from storage.votes import Vote, VoteKind

# Few enough that a running bot waits for the store for only a moment.
_BATCH = 800


def new_labels(core: Core, samples: Iterable[Sample]) -> list[Sample]:
    """What the store lacks. A text that is in the file twice is two samples, as it is in Slack."""
    unmatched: dict[tuple[str, str], Counter[tuple[str, str]]] = {}
    new = []
    for sample in samples:
        key = (sample.scene, sample.text)
        stored = unmatched[key] if key in unmatched else core.store.labels.count_for_text(*key)
        labels = {facet: x for facet, x in sample.labels.items() if stored[facet, x] <= 0}
        if stored:
            stored.subtract(sample.labels.items())
            unmatched[key] = stored
        if labels:
            new.append(sample if labels == sample.labels else Sample(*key, labels))
    return new


def count_differing(core: Core, samples: Iterable[Sample]) -> int:
    """How many of their labels go against the one that the same text has now."""
    return sum(
        label != sample.labels[facet]
        for sample in samples
        for facet, label in core.store.labels.newest_for_text(
            sample.scene, sample.text, sample.labels
        ).items()
    )


def batches(samples: Sequence[Sample]) -> list[Sequence[Sample]]:
    return [samples[start : start + _BATCH] for start in range(0, len(samples), _BATCH)]


def add_samples(core: Core, samples: Sequence[Sample]) -> list[Answer]:
    """Each label is stored as a vote by nobody, so that a reader can outvote it."""
    store, answers = core.store, []
    change = core.analyzer.learn(Tally(), samples)
    with store.transaction():
        for sample in samples:
            answers.append(answer := store.answers.add(None, sample.scene, sample.text))
            labels = {}
            for facet, category in sample.labels.items():
                vote = Vote(answer.id, facet, category, VoteKind.LABEL, "", "import", 0)
                labels[facet] = Label(category, store.votes.cast(vote))
            store.labels.replace(answer, labels)
        counting.add(core, change)
    return answers
