"""Keeps labels and counts in step with the votes."""

from collections.abc import Iterator, Mapping

from bot.core import Core
from bot.election import elect
from classifier.counts import Tally
from classifier.errors import BearTestError
from classifier.samples import Sample
from storage.answers import Answer
from storage.connection import StoreError
from storage.labels import Label

_FINGERPRINT = "fingerprint"
_MODEL = "model"
_PAGE = 2000


def is_current(core: Core) -> bool:
    return core.store.fact(_FINGERPRINT) == core.fingerprint


def is_for_another_model(core: Core) -> bool:
    return core.store.fact(_MODEL) not in (None, core.settings.model)


def add(core: Core, change: Tally) -> None:
    if not is_current(core):
        raise StoreError("The store's counts were rebuilt for other settings. Start this again.")
    core.store.counts.add(change)


def relabel(core: Core, answer: Answer) -> bool:
    """Call it after an answer's votes change. True if its labels have."""
    before = core.store.labels.of(answer.id)
    labels = _labels(core, answer)
    core.store.labels.replace(answer, labels)
    after = _categories(labels)
    if before != after:
        _move(core, answer, before, after)
    return before != after


def unlearn(core: Core, answer: Answer) -> None:
    """Call it before an answer is deleted."""
    if labels := core.store.labels.of(answer.id):
        _move(core, answer, labels, {})


def _move(core: Core, answer: Answer, old: Mapping[str, str], new: Mapping[str, str]) -> None:
    if answer.text:
        change = core.analyzer.learn(Tally(), [Sample(answer.scene, answer.text, old)], -1)
        add(core, core.analyzer.learn(change, [Sample(answer.scene, answer.text, new)]))


def _labels(core: Core, answer: Answer) -> dict[str, Label]:
    if answer.junk:
        return {}
    questionnaire = core.questionnaire
    labels = elect(questionnaire, answer.scene, core.store.votes.on(answer.id))
    for facet, reading in core.store.answers.readings(answer.id).items():
        if facet in labels:
            read = questionnaire.current_id(answer.scene, facet, reading.category)
            labels[facet] = labels[facet]._replace(corrects=read != labels[facet].category)
    return labels


def _categories(labels: Mapping[str, Label]) -> dict[str, str]:
    return {facet: label.category for facet, label in labels.items()}


def _voted_answers(core: Core) -> Iterator[Answer]:
    last = 0
    while page := core.store.votes.voted_answers(last, _PAGE):
        last = page[-1]
        yield from filter(None, map(core.store.answers.get, page))


def from_votes(core: Core, store_labels: bool = False) -> Tally:
    """What the counts ought to be, worked out afresh."""
    tally = core.analyzer.starting_counts()
    for answer in _voted_answers(core):
        labels = _labels(core, answer)
        if store_labels:
            core.store.labels.replace(answer, labels)
        if answer.text:
            core.analyzer.learn(tally, [Sample(answer.scene, answer.text, _categories(labels))])
    return tally


def rebuild(core: Core) -> None:
    store = core.store
    with store.transaction():
        store.counts.replace(from_votes(core, store_labels=True))
        for review, scene, facet in store.reviews.facets_waiting():
            if not core.questionnaire.facet(scene, facet):
                store.reviews.set_settled(review, True)
        store.set_fact(_FINGERPRINT, core.fingerprint)
        store.set_fact(_MODEL, core.settings.model)


def refuse_orphans(core: Core) -> None:
    """Stop if the questionnaire has dropped something that people have labelled."""
    questionnaire = core.questionnaire
    advice = []
    for scene, facet, category, uses in core.store.votes.categories_in_use():
        path = (scene, facet, category)
        if questionnaire.is_live(*path) or questionnaire.is_retired(*path):
            continue
        retire = f'add "{".".join(path)}" to `retired = [...]` at the top of the file'
        if questionnaire.facet(scene, facet):
            retire = f'write `was = ["{category}"]` in the category that it became, or {retire}'
        advice.append(f"  {'.'.join(path)} ({uses:,} in the store): {retire}.")
    if advice:
        name = core.settings.questionnaire or "The built-in questionnaire"
        raise BearTestError(
            "\n".join([f"{name} has no place for labels in {core.settings.db}:", *advice])
            + "\nIf the store belongs to another questionnaire, set BEAR_TEST_QUESTIONNAIRE."
        )
