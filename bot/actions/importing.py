"""Adds labelled answers from outside Slack."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.actions.counting import Counting
from classifier.games.samples import Sample
from classifier.reading.counts import Tally
from storage.answers import Answer
from storage.labels import Label
from storage.store import Store
from storage.votes import Role, Vote, VoteKind

# Few enough that a running bot waits for the store for only a moment.
_BATCH = 500


@dataclass
class Importing:
    """Hold `storage.lock.lock_for_importing` from finding what is new until it has been added."""

    store: Store
    counting: Counting

    def new_labels(self, samples: Iterable[Sample]) -> list[Sample]:
        """What the store lacks. A text that is in the file twice is two samples, as in Slack."""
        unmatched: dict[tuple[str, str], Counter[tuple[str, str]]] = {}
        new = []
        for sample in samples:
            key = (sample.scene, sample.text)
            stored = unmatched[key] if key in unmatched else self.store.labels.count_for_text(*key)
            labels = {facet: x for facet, x in sample.labels.items() if stored[facet, x] <= 0}
            if stored:
                stored.subtract(sample.labels.items())
                unmatched[key] = stored
            if labels:
                new.append(sample if labels == sample.labels else Sample(*key, labels))
        return new

    def count_differing(self, samples: Iterable[Sample]) -> int:
        """How many of their labels go against the one that the same text has now."""
        differing = 0
        for sample in samples:
            stored = self.store.labels.for_text(sample.scene, sample.text)
            for facet, category in sample.labels.items():
                differing += facet in stored and stored[facet][0].category != category
        return differing

    def add_samples(self, samples: Sequence[Sample]) -> None:
        """Each label is stored as a vote by nobody, so that a reader can outvote it."""
        store = self.store
        change = self.counting.analyzer.learn(Tally(), samples)
        with store.transaction():
            for sample in samples:
                answer = store.answers.add(Answer(None, sample.scene, sample.text))
                labels = {}
                for facet, category in sample.labels.items():
                    vote = Vote(
                        answer.id, facet, category, VoteKind.LABEL, "", Role.READER, "import", 0
                    )
                    labels[facet] = Label(category, store.votes.cast(vote), by_reader=True)
                store.labels.replace(answer, labels)
            self.counting.add(change)


def batches(samples: Sequence[Sample]) -> list[Sequence[Sample]]:
    return [samples[start : start + _BATCH] for start in range(0, len(samples), _BATCH)]
