"""From pieces of text to stored answers. Every way in comes through here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.actions import small_talk
from bot.actions.caring import Caring
from bot.actions.counting import Counting
from bot.actions.forgetting import Forgetting
from bot.actions.reviewing import Reviewing
from bot.jobs import Later
from bot.reports.results import Result, care_for, gravest, read_now, without_words
from classifier.analyzer import Analyzer
from classifier.readings import Basis, Reading
from storage.answers import Answer, Care
from storage.pieces import Piece
from storage.store import Store
from storage.submissions import Submission

Picks = Mapping[str, Mapping[str, str]]
"""By scene and facet, what was chosen in the form."""


@dataclass
class Draft:
    """A submission as it will be, worked out before the transaction that stores it."""

    before: Sequence[Piece]
    pieces: list[Piece]
    changed: dict[str, Result | None] = field(default_factory=dict)
    """By scene. None if it no longer has an answer."""


def blanked(piece: Piece, care: Care) -> Piece:
    return replace(piece, text="", key="", withheld=care) if care else piece


@dataclass
class Answering:
    store: Store
    analyzer: Analyzer
    counting: Counting
    forgetting: Forgetting
    reviewing: Reviewing
    caring: Caring

    def draft(
        self, before: Sequence[Piece], pieces: Sequence[Piece], picks: Picks | None = None
    ) -> Draft:
        """Read each scene whose text has changed, and blank whatever is withheld."""
        draft = Draft(before, [p if p.scene else self._screened(p) for p in pieces])
        for scene in self.analyzer.questionnaire.scenes:
            if _contents(pieces, scene) == _contents(before, scene):
                continue
            result = self._read_scene(draft, scene)
            if result and not result.withheld:
                result = _with_picks(result, (picks or {}).get(scene, {}))
            draft.changed[scene] = result
        return draft

    def _screened(self, piece: Piece) -> Piece:
        return blanked(piece, care_for(self.analyzer.questionnaire, piece.text))

    def _read_scene(self, draft: Draft, scene: str) -> Result | None:
        """Its withheld pieces are blanked in the draft."""
        pieces = draft.pieces
        places = [i for i, piece in enumerate(pieces) if piece.scene == scene]
        if not places:
            return None
        if len(places) > 1:
            for i in places:
                pieces[i] = self._screened(pieces[i])
        own = [pieces[i] for i in places]
        # A piece that was withheld earlier gives way to one that is added after it.
        newest = [p for p in own if p is own[-1] or p not in draft.before or not own[-1].added_by]
        if care := gravest(piece.withheld for piece in newest):
            result = without_words(self.analyzer.questionnaire.scenes[scene], care)
        else:
            text = "\n".join(piece.text for piece in own if piece.text)
            result = read_now(self.analyzer, scene, text, explain=True)
        if result.withheld:
            for i in places:
                pieces[i] = blanked(pieces[i], result.withheld)
            return result
        return self._with_afterthoughts(result, own[1:])

    def _with_afterthoughts(self, result: Result, later: Sequence[Piece]) -> Result:
        """What is added overrules what came first: "no, it was bright, actually"."""
        readings = dict(result.readings)
        for piece in later:
            if piece.added_by and piece.text:
                alone = self.analyzer.read(result.scene.id, piece.text, explain=True)
                takes_back = small_talk.is_a_second_thought(piece.text)
                for facet, reading in alone.items():
                    outweighs = reading.sure or takes_back or not readings[facet].sure
                    if reading.claimed and outweighs:
                        readings[facet] = reading
        return replace(result, readings=readings)

    def save(self, submission: Submission, draft: Draft) -> list[Result]:
        """Returns the answers that are new or have grown. An unchanged one keeps its votes."""
        if self.store.pieces.of(submission.id) != list(draft.before):
            raise Later("its submission changed while it was being read", 0)
        self.store.pieces.replace(submission.id, draft.pieces)
        if draft.before:
            self._note_what_has_gone(draft)
        old = {answer.scene: answer for answer in self.store.answers.of_submission(submission.id)}
        saved = []
        for scene, result in draft.changed.items():
            if scene in old and result and _extends(result, old[scene]):
                saved.append(self._extend(old[scene], result))
                continue
            if scene in old:
                self.forgetting.erase_answer(old[scene])
            if result:
                saved.append(self._add(submission, result))
        newly_withheld = [piece.withheld for piece in draft.pieces if piece not in draft.before]
        self.caring.support(submission, gravest(newly_withheld))
        return [result for result in saved if not result.withheld]

    def _note_what_has_gone(self, draft: Draft) -> None:
        if {p.text for p in draft.before} - {p.text for p in draft.pieces}:
            self.store.note_erasure()
        for source in {p.added_by for p in draft.before} - {p.added_by for p in draft.pieces}:
            if source:
                self.store.sources.mark_forgotten(source)

    def _add(self, submission: Submission, result: Result) -> Result:
        answer = self.store.answers.add(
            Answer(
                submission.id, result.scene.id, result.text, result.withheld, result.other_language
            )
        )
        if not result.withheld:
            self.store.answers.set_readings(answer.id, result.readings)
        return replace(result, answer_id=answer.id)

    def _extend(self, answer: Answer, result: Result) -> Result:
        """More text has joined it. Its picks and votes stay, and its labels are learned anew."""
        old = self.store.answers.readings(answer.id)
        picked = {f: reading for f, reading in old.items() if reading.basis == Basis.PICKED}
        readings = {**result.readings, **picked}
        self.counting.unlearn(answer)
        self.store.answers.update(answer.id, text=result.text, other_language=result.other_language)
        self.store.answers.set_readings(answer.id, readings)
        self.counting.relabel(replace(answer, text=result.text))
        questions = {q.facet: q for q in self.store.questions.of_answer(answer.id)}
        for facet, reading in readings.items():
            is_news = facet in old and reading.claimed and reading.category != old[facet].category
            if facet in questions and (is_news or (reading.sure and not questions[facet].tap)):
                self.store.questions.delete(questions[facet].id)
            if not reading.doubtful:
                self.reviewing.settled_by_writer(answer.id, facet)
        return replace(result, readings=readings, answer_id=answer.id)


def _contents(pieces: Sequence[Piece], scene: str) -> list[tuple[str, Care]]:
    return [(piece.text, piece.withheld) for piece in pieces if piece.scene == scene]


def _with_picks(result: Result, picks: Mapping[str, str]) -> Result:
    """A form may have been filled in before a category was renamed or retired."""
    readings = dict(result.readings)
    for facet in result.scene.facets.values():
        if (category := facet.current_id(picks.get(facet.id, ""))) in facet.categories:
            readings[facet.id] = Reading(category, 1.0, True, Basis.PICKED)
    return replace(result, readings=readings)


def _extends(result: Result, answer: Answer) -> bool:
    if result.withheld or answer.withheld:
        return False
    return set(answer.text.splitlines()) <= set(result.text.splitlines())
