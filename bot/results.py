"""An answer as people see it: the bot's readings, with any labels laid over them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from bot.core import Core
from classifier.questionnaire import UNSTATED, Facet, Scene
from classifier.readings import Basis, Reading
from storage.answers import Answer

NOTHING_READ = Reading(UNSTATED, 1.0, True)


@dataclass(frozen=True)
class Result:
    scene: Scene
    text: str
    readings: Mapping[str, Reading]
    labels: Mapping[str, str] = field(default_factory=dict)
    answer_id: int = 0

    def category(self, facet: str) -> str:
        return self.labels.get(facet, self.readings[facet].category)

    @property
    def paragraph(self) -> str:
        return self.scene.paragraph({facet: self.category(facet) for facet in self.scene.facets})

    def standing(self, facet: str) -> str:
        """How far to trust the category, in a word or two."""
        reading = self.readings[facet]
        if facet in self.labels:
            return "confirmed" if self.labels[facet] == reading.category else "corrected"
        if reading.basis != Basis.WORDS:
            return "picked" if reading.basis == Basis.PICKED else "labelled before"
        # Never 100%: the model is not that good.
        percent = f"{min(reading.confidence, 0.99):.0%}"
        return f"{percent}, unsure" if reading.doubtful else percent

    def reason(self, facet: str) -> str:
        reading = self.readings[facet]
        if self.category(facet) != reading.category:
            return f"because someone corrected it (I had read {reading.category})"
        if reading.basis == Basis.PICKED:
            return "because that was picked in the form"
        if reading.basis == Basis.RECALLED:
            return "because the same answer has been labelled before"
        if not reading.claimed:
            return "as no words spoke to it clearly"
        words = ", ".join(f"“{words}”" for words in reading.words)
        return f"from {words}" if words else "from the answer as a whole"

    def shown_facets(self) -> list[Facet]:
        """Those that there is something to say about."""
        facets = self.scene.facets.values()
        return [f for f in facets if f.id in self.labels or self.readings[f.id].claimed]


def read_now(core: Core, scene: str, text: str, explain: bool = False) -> Result:
    """A reading that is not stored."""
    return Result(core.questionnaire.scenes[scene], text, core.analyzer.read(scene, text, explain))


def result_of(core: Core, answer: Answer) -> Result | None:
    """None if the questionnaire no longer has its scene."""
    scene = core.questionnaire.scenes.get(answer.scene)
    if scene is None:
        return None
    stored, labels = core.store.answers.readings(answer.id), core.store.labels.of(answer.id)
    if answer.submission_id is None and not stored:
        stored = core.analyzer.with_counts(core.analyzer.counts).read(scene.id, answer.text, True)
    readings = {f.id: _current(f, stored.get(f.id, NOTHING_READ)) for f in scene.facets.values()}
    live = {f: x for f, x in labels.items() if core.questionnaire.is_live(scene.id, f, x)}
    return Result(scene, answer.text, readings, live, answer.id)


def results_of(core: Core, submission_id: int) -> list[Result]:
    answers = {answer.scene: answer for answer in core.store.answers.of_submission(submission_id)}
    ordered = [answers[scene] for scene in core.questionnaire.scenes if scene in answers]
    return [result for answer in ordered if (result := result_of(core, answer))]


def _current(facet: Facet, reading: Reading) -> Reading:
    category = facet.current_id(reading.category)
    if category not in facet.labels:
        return NOTHING_READ
    rivals = dict.fromkeys(map(facet.current_id, reading.rivals))
    live = tuple(x for x in rivals if x in facet.labels and x != category)
    return replace(reading, category=category, rivals=live)
