"""An answer as people see it: the bot's readings, with any taps and labels laid over them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

from classifier.analyzer import Analyzer
from classifier.care import concern_in
from classifier.paragraphs import paragraph
from classifier.portrait import Portrait, portrait_of
from classifier.questionnaire import UNSTATED, Category, Facet, Questionnaire, Scene
from classifier.readings import Reading
from storage.answers import Answer, Care
from storage.labels import Label
from storage.questions import Question
from storage.store import Store

NOTHING_READ = Reading(UNSTATED, 1.0, True)


@dataclass(frozen=True)
class Result:
    scene: Scene
    text: str
    readings: Mapping[str, Reading]
    labels: Mapping[str, str] = field(default_factory=dict)
    taps: Mapping[str, str] = field(default_factory=dict)
    """What the writer chose when asked, unless a later vote has overruled it."""
    withheld: Care = Care.NONE
    other_language: bool = False
    answer_id: int = 0

    def category(self, facet: str) -> str:
        return self.taps.get(facet) or self.labels.get(facet) or self.readings[facet].category

    @property
    def categories(self) -> dict[str, str]:
        return {facet: self.category(facet) for facet in self.scene.facets}

    @property
    def says_something(self) -> bool:
        return any(category != UNSTATED for category in self.categories.values())

    def is_settled(self, facet: str) -> bool:
        return facet in self.taps or facet in self.labels

    def changed_by_votes(self) -> dict[str, str]:
        """The labels that are shown in place of what the bot had read."""
        return {
            facet: label
            for facet, label in self.labels.items()
            if label != self.readings[facet].category and facet not in self.taps
        }

    def is_unsure(self, facet: str) -> bool:
        reading = self.readings[facet]
        return reading.claimed and not reading.sure and not self.is_settled(facet)

    @property
    def seed(self) -> str:
        """What its wordings are chosen by."""
        return self.text or str(self.answer_id)

    @property
    def paragraph(self) -> str:
        unsure = list(filter(self.is_unsure, self.scene.facets))
        return paragraph(self.scene, self.categories, self.seed, unsure)

    def likeliest(self, facet: Facet, most: int, first: Sequence[str] = ()) -> list[Category]:
        """The likeliest categories, in the questionnaire's order."""
        reading = self.readings[facet.id]
        ranked = dict.fromkeys([*first, reading.category, *reading.rivals, *facet.categories])
        kept = [label for label in ranked if label in facet.categories][:most]
        return [category for category in facet.categories.values() if category.id in kept]

    def shown_facets(self) -> list[Facet]:
        """Those that there is something to say about."""
        facets = self.scene.facets.values()
        return [f for f in facets if f.id in self.labels or self.category(f.id) != UNSTATED]


def care_for(questionnaire: Questionnaire, text: str) -> Care:
    concern = concern_in(text) if questionnaire.care and text else None
    if concern is None:
        return Care.NONE
    return Care.GRAVE if concern.grave else Care.LOSS


def serious_together(questionnaire: Questionnaire, text: str, parts: Sequence[str]) -> set[str]:
    """The parts of a serious text that make it so, where splitting has left none serious alone."""
    if any(care_for(questionnaire, part) for part in parts):
        return set()

    def without(part: str) -> str:
        return reduce(lambda rest, line: rest.replace(line, ""), part.splitlines(), text)

    return {part for part in parts if not care_for(questionnaire, without(part))}


def gravest(cares: Iterable[Care]) -> Care:
    return max(cares, key=list(Care).index, default=Care.NONE)


def read_now(analyzer: Analyzer, scene_id: str, text: str, explain: bool = False) -> Result:
    """The one path from an answer's text to its readings."""
    scene = analyzer.questionnaire.scenes[scene_id]
    care = care_for(analyzer.questionnaire, text)
    if care or not text:
        return without_words(scene, care)
    readings = analyzer.read(scene_id, text, explain)
    silent = not any(reading.claimed for reading in readings.values())
    return Result(scene, text, readings, other_language=silent and analyzer.is_foreign(text))


def without_words(scene: Scene, withheld: Care = Care.NONE) -> Result:
    return Result(scene, "", dict.fromkeys(scene.facets, NOTHING_READ), withheld=withheld)


def categories_by_scene(results: Sequence[Result]) -> dict[str, dict[str, str]]:
    return {result.scene.id: result.categories for result in results if not result.withheld}


def headline(questionnaire: Questionnaire, results: Sequence[Result]) -> Portrait | None:
    seed = "\n".join(result.seed for result in results if not result.scene.sensitive)
    return portrait_of(questionnaire, categories_by_scene(results), seed)


@dataclass
class Results:
    store: Store
    analyzer: Analyzer

    def of_submission(self, submission_id: int) -> list[Result]:
        """In the questionnaire's order."""
        answers = {a.scene: a for a in self.store.answers.of_submission(submission_id)}
        questions = self.store.questions.of_submission(submission_id)
        readings = self.store.answers.readings_of_submission(submission_id)
        labels = self.store.labels.of_submission(submission_id)
        return [
            _result(
                scene, answer, readings.get(answer.id, {}), labels.get(answer.id, {}), questions
            )
            for scene in self.analyzer.questionnaire.scenes.values()
            if (answer := answers.get(scene.id))
        ]

    def of_answer(self, answer: Answer | None) -> Result | None:
        """None if the answer, or its scene, has gone."""
        scenes = self.analyzer.questionnaire.scenes
        if answer is None or answer.scene not in scenes:
            return None
        readings = self.store.answers.readings(answer.id)
        if answer.submission_id is None and not readings:
            # An import is not read until it is shown, and then without its own label in mind.
            forgetful = self.analyzer.with_counts(self.analyzer.counts)
            readings = forgetful.read(answer.scene, answer.text, explain=True)
        labels = self.store.labels.in_full(answer.id)
        questions = self.store.questions.of_answer(answer.id)
        return _result(scenes[answer.scene], answer, readings, labels, questions)


def _result(
    scene: Scene,
    answer: Answer,
    readings: Mapping[str, Reading],
    labels: Mapping[str, Label],
    questions: Sequence[Question],
) -> Result:
    taps = {
        q.facet: q.tap
        for q in questions
        if q.answer_id == answer.id and q.tap
        if q.facet not in labels or labels[q.facet].newest_vote <= q.after_vote
    }
    return Result(
        scene,
        answer.text,
        {f.id: _current(f, readings.get(f.id, NOTHING_READ)) for f in scene.facets.values()},
        _live(scene, {facet: label.category for facet, label in labels.items()}),
        _live(scene, taps),
        answer.withheld,
        answer.other_language,
        answer.id,
    )


def _live(scene: Scene, labels: Mapping[str, str]) -> dict[str, str]:
    """Under today's ids, and without any that have been retired."""
    facets = scene.facets
    current = {id: facets[id].current_id(label) for id, label in labels.items() if id in facets}
    return {id: label for id, label in current.items() if label in facets[id].labels}


def _current(facet: Facet, reading: Reading) -> Reading:
    if {reading.category, *reading.rivals} <= {*facet.labels}:
        return reading
    category = facet.current_id(reading.category)
    if category not in facet.labels:
        return NOTHING_READ
    rivals = dict.fromkeys(map(facet.current_id, reading.rivals))
    live = tuple(x for x in rivals if x in facet.labels and x != category)
    return replace(reading, category=category, rivals=live)
