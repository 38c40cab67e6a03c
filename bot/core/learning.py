"""Keeps labels and counts in step with the votes, and holds the words that readers have taught."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from bot.core import outbox
from bot.core.election import elect
from bot.core.game import Bot, Game
from bot.core.results import readings_of
from classifier.games.questionnaire import Questionnaire, Scene
from classifier.games.samples import Sample, TaughtCue, live_part, starter_samples
from classifier.reading.counts import Tally
from classifier.reading.cues import Cue, CueFinder
from classifier.reading.readings import Basis, Reading
from classifier.words import clauses, phrase
from storage.answers import Answer, Label
from storage.store import Store
from storage.store_file import StoreError

log = logging.getLogger("bear_test.progress")

_PAGE = 1000


def relabel(bot: Bot, answer: Answer) -> None:
    """Elect the answer's labels from its votes, and move its counts to match."""
    game = bot.game_of(answer)
    _set_labels(game, answer, _elect(game, answer))


def unlearn(bot: Bot, answer: Answer) -> None:
    """Call it before an answer is deleted, or its text is changed."""
    game = bot.game_of(answer)
    _set_labels(game, answer, {})


def _elect(game: Game, answer: Answer) -> dict[str, Label]:
    if answer.junk:
        return {}
    labels = elect(game.questionnaire, answer.scene, game.store.votes.on(answer.id))
    for facet, reading in game.store.answers.readings(answer.id)[answer.id].items():
        if facet in labels:
            read = game.questionnaire.current_id(answer.scene, facet, reading.category)
            labels[facet] = replace(labels[facet], corrects=read != labels[facet].category)
    return labels


def _set_labels(game: Game, answer: Answer, labels: Mapping[str, Label]) -> None:
    before = game.store.answers.labels(answer.id)
    if not before and not labels:
        return
    game.store.answers.set_labels({answer: labels})
    old, new = samples_of(answer, before), samples_of(answer, labels)
    if old != new and answer.text:
        change = game.analyzer.learn(Tally(), old, sign=-1)
        add_to_counts(game, game.analyzer.learn(change, new))
    if changed := {facet for facet, label in before.items() if labels.get(facet) != label}:
        _read_again_what_rested_on(game, answer, changed)


def samples_of(answer: Answer, labels: Mapping[str, Label]) -> list[Sample]:
    """One for each teacher, since what rests on one member's word is also counted apart."""
    by_teacher: dict[str, dict[str, str]] = {}
    for facet, label in labels.items():
        rests_on_a_member = len(label.voters) == 1 and not label.by_reader
        teacher = label.voters[0] if rests_on_a_member else ""
        by_teacher.setdefault(teacher, {})[facet] = label.category
    return [Sample(answer.scene, answer.text, x, teacher) for teacher, x in by_teacher.items()]


def add_to_counts(game: Game, change: Tally) -> None:
    if not counts_are_current(game):
        raise StoreError("The store's counts were rebuilt for other settings. Start again.")
    game.counts.add(change)


def _read_again_what_rested_on(game: Game, labelled: Answer, facets: set[str]) -> None:
    store = game.store
    if labelled.scene not in game.questionnaire.scenes:
        return
    for answer in store.answers.recalled_from(labelled):
        if not (submission := store.submissions.get(answer.submission_id)):
            continue
        now = readings_of(game, answer, submission.owner, explain=True)
        changed = {
            facet: now[facet]
            for facet, old in store.answers.readings(answer.id)[answer.id].items()
            if facet in facets & now.keys() and old.basis in (Basis.RECALLED, Basis.TAUGHT)
            if _verdict(old) != _verdict(now[facet])
        }
        if changed:
            store.answers.set_readings({answer: changed})
            outbox.submission_changed(game, submission.id)


def _verdict(reading: Reading) -> tuple[str, Basis, bool]:
    return reading.category, reading.basis, reading.sure


def counts_are_current(game: Game) -> bool:
    return game.store.games.one(id=game.id, fingerprint=game.fingerprint) is not None


def counts_are_for_another_model(game: Game) -> bool:
    return any(x.model not in ("", game.analyzer.model_name) for x in game.store.games.where())


def counts_from_votes(game: Game, store_labels: bool = False) -> Tally:
    """What the counts ought to be, worked out afresh."""
    tally = game.analyzer.starting_counts()
    for page in _voted_answers(game):
        labels = {answer: _elect(game, answer) for answer in page}
        if store_labels:
            game.store.answers.set_labels(labels)
        samples = (samples_of(answer, labels[answer]) for answer in page if answer.text)
        game.analyzer.learn(tally, chain.from_iterable(samples))
    return tally


def _voted_answers(game: Game) -> Iterator[list[Answer]]:
    """A page at a time."""
    total, done, last = game.store.answers.count_voted_on(game.id), 0, 0
    while page := game.store.answers.voted_on(game.id, last, _PAGE):
        yield page
        done, last = done + len(page), page[-1].id
        if total > _PAGE:
            log.info("Counted %s of %s labelled answers.", f"{done:,}", f"{total:,}")


def rebuild_counts(game: Game) -> None:
    store = game.store
    with store.transaction():
        if not game.is_on_offer:
            game.counts.replace(Tally())
            store.games.update(game.id, fingerprint="", model="")
            return
        game.counts.replace(counts_from_votes(game, store_labels=True))
        for review, scene, facet in store.reviews.facets_waiting(game.id):
            if not game.questionnaire.facet(scene, facet):
                store.reviews.update(review, settled=True)
        store.games.update(game.id, fingerprint=game.fingerprint, model=game.analyzer.model_name)


def starter_labels(game: Game) -> Counter[tuple[str, str, str]]:
    """How many answers have each scene, facet and label."""
    samples = starter_samples(game.questionnaire)
    return Counter((sample.scene, *label) for sample in samples for label in sample.labels.items())


def stored_labels(game: Game) -> Counter[tuple[str, str, str]]:
    """The same for the store's answers, under today's ids."""
    counted: Counter[tuple[str, str, str]] = Counter()
    for (scene, facet, label), answers in game.store.answers.count_labels(game.id).items():
        counted[scene, facet, game.questionnaire.current_id(scene, facet, label)] += answers
    return counted


def stored_samples(game: Game) -> list[Sample]:
    """The store's labelled answers, under today's ids and without what has been retired."""
    live = (live_part(game.questionnaire, x) for x in game.store.answers.samples(game.id))
    return [sample for sample in live if sample.labels]


def taught_cues(store: Store, game_id: int, questionnaire: Questionnaire) -> dict[int, TaughtCue]:
    """By id, and under today's category ids."""
    return {
        id: replace(cue, category=questionnaire.current_id(cue.scene, cue.facet, cue.category))
        for id, cue in store.cues.by_id(game_id).items()
    }


def teach_word(bot: Bot, answer: Answer, cue: TaughtCue) -> None:
    """A word that quotes the answer is part of it, and is forgotten with its submission."""
    quotes = answer.submission_id if _is_quoted_in(cue, answer.text) else None
    bot.store.cues.teach(answer.game_id, cue, quotes)
    outbox.answer_changed(bot, answer.id)


def _is_quoted_in(cue: TaughtCue, text: str) -> bool:
    finder = CueFinder([Cue(cue.facet, cue.category, phrase(cue.phrase))])
    return any(map(finder.find, clauses(text)))


class StoredMemory:
    """The taught words, as the analyzer asks for them."""

    def __init__(self, store: Store, game_id: int, questionnaire: Questionnaire) -> None:
        self._store, self._game_id, self._questionnaire = store, game_id, questionnaire
        self._cached: tuple[str | None, dict[str, list[TaughtCue]]] | None = None

    def taught_cues(self, scene: Scene) -> Sequence[TaughtCue]:
        """The same list for as long as they are unchanged, so that their finder can be kept."""
        version, cached = self._store.cues.version(), self._cached
        if cached is None or cached[0] != version:
            by_scene: dict[str, list[TaughtCue]] = {id: [] for id in self._questionnaire.scenes}
            for cue in taught_cues(self._store, self._game_id, self._questionnaire).values():
                if self._questionnaire.is_live(cue.scene, cue.facet, cue.category):
                    by_scene[cue.scene].append(cue)
            cached = self._cached = (version, by_scene)
        return cached[1][scene.id]
