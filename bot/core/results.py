"""An answer as people see it: the bot's readings, with any taps and labels laid over them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from bot.core.edits import scenes_as_worded
from bot.core.election import elect, recalled, writers_word
from bot.core.game import Bot, Game
from classifier.games.questionnaire import UNSTATED, Category, Facet, Questionnaire, Scene
from classifier.portrait import Portrait, paragraph, portrait_of
from classifier.reading.readings import Reading
from storage.answers import Answer
from storage.submissions import Care, Submission
from storage.votes import BY_TYPING, Role, Vote, VoteKind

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
    typed: Mapping[str, str] = field(default_factory=dict)
    """The same, for what they corrected in words."""
    is_sober: bool = False
    """Whether it is worded with no jokes, as it is beside a grave answer."""
    may_be_serious: bool = False
    """Only on the command line, which reads such an answer."""

    def category(self, facet: str) -> str:
        """What people have said is shown in place of the reading."""
        said = self.taps.get(facet) or self.typed.get(facet) or self.labels.get(facet)
        return said or self.readings[facet].category

    @property
    def categories(self) -> dict[str, str]:
        return {facet: self.category(facet) for facet in self.scene.facets}

    @property
    def care(self) -> Care:
        return Care.POSSIBLE if self.may_be_serious else self.withheld

    @property
    def says_something(self) -> bool:
        return any(category != UNSTATED for category in self.categories.values())

    def is_settled(self, facet: str) -> bool:
        """A typed correction is still the bot's reading of their words, and may be unsure."""
        overruled = self.category(facet) != self.readings[facet].category
        return facet in self.taps or facet in self.labels or overruled

    def changed_by_votes(self) -> dict[str, str]:
        """The labels that are shown in place of what the bot had read."""
        return {
            facet: label
            for facet, label in self.labels.items()
            if label != self.readings[facet].category
            if facet not in self.taps and facet not in self.typed
        }

    def is_unsure(self, facet: str) -> bool:
        reading = self.readings[facet]
        return reading.claimed and not reading.sure and not self.is_settled(facet)

    @property
    def seed(self) -> str:
        """What its wordings are chosen by."""
        return "" if self.is_sober else self.text or str(self.answer_id)

    @cached_property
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


def without_words(scene: Scene, withheld: Care = Care.NONE) -> Result:
    return Result(scene, "", dict.fromkeys(scene.facets, NOTHING_READ), withheld=withheld)


def categories_by_scene(results: Sequence[Result]) -> dict[str, dict[str, str]]:
    return {result.scene.id: result.categories for result in results if not result.withheld}


def headline(questionnaire: Questionnaire, results: Sequence[Result]) -> Portrait | None:
    seed = "\n".join(result.seed for result in results if not result.scene.sensitive)
    return portrait_of(questionnaire, categories_by_scene(results), seed)


def read(
    game: Game, scene_id: str, text: str, person: str | None = None, explain: bool = False
) -> Result:
    """The one path from an answer's text to its readings. `person` is whoever sent it."""
    scene = game.questionnaire.scenes[scene_id]
    if not text:
        return without_words(scene)
    readings = readings_of(game, Answer(game.id, None, scene_id, text), person, explain)
    silent = not any(reading.claimed for reading in readings.values())
    return Result(scene, text, readings, other_language=silent and game.analyzer.is_foreign(text))


def readings_of(
    game: Game, answer: Answer, person: str | None, explain: bool
) -> dict[str, Reading]:
    """From its words, and from the labels of other answers with the same text."""
    facets = game.questionnaire.scenes[answer.scene].facets
    labels = game.store.answers.labels_of_text(answer)
    return {
        id: recalled(facets[id], reading, labels.get(id, []), person)
        for id, reading in game.analyzer.read(answer.scene, answer.text, explain).items()
    }


def results_of(bot: Bot, submission_id: int, with_members: bool = True) -> list[Result]:
    """In the questionnaire's order. Without members, only its writer and readers correct it."""
    store = bot.store
    if (submission := store.submissions.get(submission_id)) is None:
        return []
    game = bot.game_of(submission)
    answers = {answer.scene: answer for answer in store.answers.where(submission_id=submission_id)}
    readings = store.answers.readings(*(answer.id for answer in answers.values()))
    votes = store.votes.on_submission(submission_id)
    heard = [vote for vote in votes if with_members or vote.role != Role.MEMBER]
    return [
        _result(game.questionnaire, scene, answer, readings[answer.id], heard)
        for scene in scenes_as_worded(game, submission.last_edit).values()
        if (answer := answers.get(scene.id))
    ]


def result_of(bot: Bot, answer_id: int | None) -> Result | None:
    """None if the answer, or its scene, has gone."""
    answer = bot.store.answers.get(answer_id)
    game = bot.game_of(answer)
    if answer is None or answer.scene not in game.questionnaire.scenes:
        return None
    readings = game.store.answers.readings(answer.id)[answer.id]
    if answer.submission_id is None and not readings:
        # An import is not read until it is shown, and then without its own label in mind.
        forgetful = game.analyzer.with_counts(game.analyzer.counts)
        readings = forgetful.read(answer.scene, answer.text, explain=True)
    submission = game.store.submissions.get(answer.submission_id)
    scene = scenes_as_worded(game, submission.last_edit if submission else None)[answer.scene]
    return _result(game.questionnaire, scene, answer, readings, game.store.votes.on(answer.id))


def submission_of(bot: Bot, answer_id: int | None) -> Submission | None:
    answer = bot.store.answers.get(answer_id)
    return bot.store.submissions.get(answer.submission_id) if answer else None


def _result(
    questionnaire: Questionnaire,
    scene: Scene,
    answer: Answer,
    readings: Mapping[str, Reading],
    all_votes: Sequence[Vote],
) -> Result:
    votes = [vote for vote in all_votes if vote.answer_id == answer.id]
    if answer.junk:
        votes = [vote for vote in votes if vote.kind == VoteKind.OWN_WORD]
    labels = elect(questionnaire, scene.id, votes)
    words = [word for facet in scene.facets if votes and (word := writers_word(votes, facet))]
    typed = [word for word in words if word.via.startswith(BY_TYPING)]
    return Result(
        scene,
        answer.text,
        current_readings(scene, readings),
        labels=_live(scene, {facet: label.category for facet, label in labels.items()}),
        taps=_live(scene, {word.facet: word.category for word in words if word not in typed}),
        typed=_live(scene, {word.facet: word.category for word in typed}),
        other_language=answer.other_language,
        answer_id=answer.id,
    )


def current_readings(scene: Scene, readings: Mapping[str, Reading]) -> dict[str, Reading]:
    """One for each of today's facets, under today's ids."""
    return {f.id: _current(f, readings.get(f.id, NOTHING_READ)) for f in scene.facets.values()}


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
