"""Keeps labels and counts in step with the votes."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from bot.election import elect
from bot.jobs.outbox import Outbox
from bot.reports.results import Results
from classifier.games.samples import Sample
from classifier.reading.analyzer import Analyzer
from classifier.reading.counts import Tally
from classifier.reading.readings import Basis, Reading
from storage.answers import Answer
from storage.connection import StoreError
from storage.labels import Label
from storage.store import Store

log = logging.getLogger("bear_test.progress")

_FINGERPRINT = "fingerprint"
_MODEL = "model"
_PAGE = 1000


@dataclass
class Counting:
    store: Store
    analyzer: Analyzer
    results: Results
    outbox: Outbox

    @cached_property
    def _fingerprint(self) -> str:
        return self.analyzer.fingerprint()

    def is_current(self) -> bool:
        return self.store.facts.get(_FINGERPRINT) == self._fingerprint

    def is_for_another_model(self) -> bool:
        return self.store.facts.get(_MODEL) not in (None, self.analyzer.model_name)

    def add(self, change: Tally) -> None:
        if not self.is_current():
            raise StoreError("The store's counts were rebuilt for other settings. Start again.")
        self.store.counts.add(change)

    def relabel(self, answer: Answer) -> None:
        """Elect the answer's labels from its votes, and move its counts to match."""
        self._set_labels(answer, self._elect(answer))

    def unlearn(self, answer: Answer) -> None:
        """Call it before an answer is deleted, or its text is changed."""
        self._set_labels(answer, {})

    def _set_labels(self, answer: Answer, labels: Mapping[str, Label]) -> None:
        before = self.store.labels.in_full(answer.id)
        if not before and not labels:
            return
        self.store.labels.replace(answer, labels)
        if _categories(before) != _categories(labels):
            self._move_counts(answer, _categories(before), _categories(labels))
        if changed := {facet for facet, label in before.items() if labels.get(facet) != label}:
            self._read_again_what_rested_on(answer, changed)

    def _read_again_what_rested_on(self, labelled: Answer, facets: set[str]) -> None:
        store = self.store
        if labelled.scene not in self.analyzer.questionnaire.scenes:
            return
        for answer in store.answers.recalled_from(labelled):
            if not (submission := store.submissions.get(answer.submission_id)):
                continue
            now = self.results.readings(answer, submission.owner, explain=True)
            changed = {
                facet: now[facet]
                for facet, old in store.answers.readings(answer.id).items()
                if facet in facets & now.keys() and old.basis == Basis.RECALLED
                if _verdict(old) != _verdict(now[facet])
            }
            if changed:
                store.answers.set_readings(answer, changed)
                self.outbox.submission_changed(submission.id)

    def _move_counts(self, answer: Answer, old: Mapping[str, str], new: Mapping[str, str]) -> None:
        if answer.text:
            change = self.analyzer.learn(Tally(), [Sample(answer.scene, answer.text, old)], -1)
            self.add(self.analyzer.learn(change, [Sample(answer.scene, answer.text, new)]))

    def _elect(self, answer: Answer) -> dict[str, Label]:
        if answer.junk:
            return {}
        questionnaire = self.analyzer.questionnaire
        labels = elect(questionnaire, answer.scene, self.store.votes.on(answer.id))
        for facet, reading in self.store.answers.readings(answer.id).items():
            if facet in labels:
                read = questionnaire.current_id(answer.scene, facet, reading.category)
                labels[facet] = labels[facet]._replace(corrects=read != labels[facet].category)
        return labels

    def _voted_answers(self) -> Iterator[Answer]:
        total, done, last = self.store.votes.count_voted_answers(), 0, 0
        while page := self.store.votes.voted_answers(last, _PAGE):
            yield from filter(None, map(self.store.answers.get, page))
            done, last = done + len(page), page[-1]
            if total > _PAGE:
                log.info("Counted %s of %s labelled answers.", f"{done:,}", f"{total:,}")

    def from_votes(self, store_labels: bool = False) -> Tally:
        """What the counts ought to be, worked out afresh."""
        tally = self.analyzer.starting_counts()
        for answer in self._voted_answers():
            labels = self._elect(answer)
            if store_labels:
                self.store.labels.replace(answer, labels)
            if answer.text:
                self.analyzer.learn(tally, [Sample(answer.scene, answer.text, _categories(labels))])
        return tally

    def rebuild(self) -> None:
        store = self.store
        with store.transaction():
            store.counts.replace(self.from_votes(store_labels=True))
            for review, scene, facet in store.reviews.facets_waiting():
                if not self.analyzer.questionnaire.facet(scene, facet):
                    store.reviews.update(review, settled=True)
            store.facts.set(_FINGERPRINT, self._fingerprint)
            store.facts.set(_MODEL, self.analyzer.model_name)

    def orphans(self) -> list[tuple[str, str, str, int]]:
        """What people have labelled that the questionnaire has no place for, and how often."""
        questionnaire = self.analyzer.questionnaire
        return [
            (scene, facet, category, uses)
            for scene, facet, category, uses in self.store.votes.categories_in_use()
            if not questionnaire.is_live(scene, facet, category)
            and not questionnaire.is_retired(scene, facet, category)
        ]


def _verdict(reading: Reading) -> tuple[str, Basis, bool]:
    return reading.category, reading.basis, reading.sure


def _categories(labels: Mapping[str, Label]) -> dict[str, str]:
    return {facet: label.category for facet, label in labels.items()}
