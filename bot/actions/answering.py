"""From pieces of text to stored answers. Every way in comes through here."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256

from bot.actions import small_talk
from bot.actions.caring import Caring, withheld_as
from bot.actions.counting import Counting
from bot.actions.forgetting import Forgetting
from bot.actions.reviewing import Reviewing
from bot.election import time_after
from bot.jobs import Later
from bot.reports.results import Result, Results, care_for, is_plain
from bot.roles import Roles
from classifier.reading.analyzer import Analyzer
from classifier.reading.readings import Basis, Reading
from storage.answers import Answer
from storage.pieces import Care, Piece
from storage.store import Store
from storage.submissions import Submission
from storage.votes import BY_TYPING, Vote, VoteKind

Picks = Mapping[str, Mapping[str, str]]
"""By scene and facet, what was chosen in the form."""

# A fainter reading than this can be found in almost any words.
LIKELY = 0.6


@dataclass(frozen=True)
class Sender:
    user: str | None
    wrote_it: bool

    @classmethod
    def of(cls, submission: Submission) -> "Sender":
        return cls(submission.owner, submission.own_words)


@dataclass
class Draft:
    """A submission as it will be, worked out before the transaction that stores it."""

    before: Sequence[Piece]
    pieces: list[Piece]
    changed: dict[str, Result | None] = field(default_factory=dict)
    """By scene. None if it no longer has an answer."""
    afterthoughts: dict[Piece, dict[str, str]] = field(default_factory=dict)
    """For each piece that has just been added to an answer, the categories that it gives."""

    @property
    def new_pieces(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece not in self.before]


def key_of(scene: str | None, text: str) -> str:
    return sha256(f"{scene} {text}".encode()).hexdigest()[:16]


@dataclass
class Answering:
    store: Store
    analyzer: Analyzer
    roles: Roles
    results: Results
    counting: Counting
    forgetting: Forgetting
    reviewing: Reviewing
    caring: Caring

    def draft(
        self,
        sender: Sender,
        before: Sequence[Piece],
        pieces: Sequence[Piece],
        picks: Picks | None = None,
        cleared: Collection[str] = (),
    ) -> Draft:
        """Take out what cannot be kept, and read each scene whose text has changed.

        `cleared` are texts that their writer has said are just the story.
        """
        known = {*cleared, *(piece.text for piece in before)} - {""}
        screened = [
            p if p in before or p.text in known else self._screened(p, sender) for p in pieces
        ]
        draft = Draft(before, screened)
        for scene in self.analyzer.questionnaire.scenes:
            if _contents(draft.pieces, scene) != _contents(before, scene):
                result = self._read_scene(draft, scene, sender)
                draft.changed[scene] = result and _with_picks(result, (picks or {}).get(scene, {}))
        return draft

    def _screened(self, piece: Piece, sender: Sender) -> Piece:
        """It comes marked already if it is serious only beside the rest of its message."""
        care = piece.withheld or care_for(self.analyzer.questionnaire, piece.text)
        if care == Care.ASKED:
            return piece
        if is_plain(care):
            return withheld_as(piece, care)
        if self.analyzer.is_foreign(piece.text):
            return replace(withheld_as(piece, Care.NONE), other_language=True)
        if care and (sender.wrote_it or piece.added_by):
            key = piece.key or key_of(piece.scene, piece.text)
            return replace(piece, text="", held=piece.text, key=key, withheld=Care.ASKED)
        return withheld_as(piece, care) if care else piece

    def _read_scene(self, draft: Draft, scene: str, sender: Sender) -> Result | None:
        if not (own := _readable(draft.pieces, scene)):
            return None
        text = "\n".join(piece.text for piece in own if piece.text)
        result = self.results.read(scene, text, sender.user, explain=True)
        readings = dict(result.readings)
        for piece in own[1:]:
            if piece.added_by and piece.text:
                overruling = self._afterthought(piece.text, scene, readings)
                readings |= overruling
                if piece not in draft.before:
                    likely = {f: r for f, r in overruling.items() if r.confidence >= LIKELY}
                    draft.afterthoughts[piece] = {f: r.category for f, r in likely.items()}
        other_language = not text and any(piece.other_language for piece in own)
        return replace(result, readings=readings, other_language=other_language)

    def _afterthought(
        self, text: str, scene: str, so_far: Mapping[str, Reading]
    ) -> dict[str, Reading]:
        """What is added overrules what came first: "no, it was bright, actually"."""
        takes_back = small_talk.is_a_second_thought(text)
        return {
            facet: reading
            for facet, reading in self.analyzer.read(scene, text, explain=True).items()
            if reading.claimed and (reading.sure or takes_back or not so_far[facet].sure)
        }

    def save(self, submission: Submission, draft: Draft) -> list[Result]:
        """Returns the answers that are new or have been added to. Others keep their votes."""
        if self.store.pieces.of(submission.id) != list(draft.before):
            raise Later("its submission changed while it was being read", 0)
        self.store.pieces.replace(submission.id, draft.pieces)
        old = {answer.scene: answer for answer in self.store.answers.of_submission(submission.id)}
        saved = []
        for scene, result in draft.changed.items():
            if scene in old and result and _is_the_same_answer(result, old[scene], draft):
                self._follow_afterthoughts(submission, old[scene], draft)
                saved.append(self._read_again(old[scene], result))
                continue
            if scene in old:
                self.forgetting.erase_answer(old[scene], submission.owner)
            if result:
                saved.append(self._add(submission, result))
        if draft.before:
            self._note_what_has_gone(submission, draft)
        self.caring.respond(submission, [piece for piece in draft.new_pieces if piece.withheld])
        if any(piece.other_language for piece in draft.new_pieces):
            self.store.note_erasure()
        return saved

    def _note_what_has_gone(self, submission: Submission, draft: Draft) -> None:
        if _words(draft.before) - _words(draft.pieces):
            self.forgetting.words_deleted(submission)
        for source in {p.added_by for p in draft.before} - {p.added_by for p in draft.pieces}:
            if source:
                self.store.sources.mark_forgotten(source)

    def _add(self, submission: Submission, result: Result) -> Result:
        answer = self.store.answers.add(
            Answer(submission.id, result.scene.id, result.text, result.other_language)
        )
        self.store.answers.set_readings(answer, result.readings)
        return replace(result, answer_id=answer.id)

    def _follow_afterthoughts(self, submission: Submission, answer: Answer, draft: Draft) -> None:
        """Each is its sender's newest word for as long as its message stands, as an emoji is."""
        user, votes = submission.owner or "", self.store.votes.on(answer.id)
        standing = {_route_of(piece) for piece in draft.pieces if piece in draft.before}
        for vote in votes:
            if vote.via.startswith(BY_TYPING) and vote.via not in standing:
                self.store.votes.withdraw(vote)
        role, at = self.roles.role_of(user, submission), time_after(votes)
        for piece, categories in draft.afterthoughts.items():
            for facet, category in categories.items() if piece.scene == answer.scene else ():
                kind, via = VoteKind.OWN_WORD, _route_of(piece)
                self.store.votes.cast(Vote(answer.id, facet, category, kind, user, role, via, at))

    def _read_again(self, answer: Answer, result: Result) -> Result:
        """Text has joined or left it. Its picks and votes stay, and its labels are learned anew."""
        old = self.store.answers.readings(answer.id)
        picked = {f: reading for f, reading in old.items() if reading.basis == Basis.PICKED}
        readings = {**result.readings, **picked}
        self.counting.unlearn(answer)
        self.store.answers.update(answer.id, text=result.text, other_language=result.other_language)
        answer = replace(answer, text=result.text)
        self.store.answers.set_readings(answer, readings)
        self.counting.relabel(answer)
        questions = {q.facet: q for q in self.store.questions.of_answer(answer.id) if not q.tap}
        for facet, reading in readings.items():
            is_news = facet in old and reading.claimed and reading.category != old[facet].category
            if facet in questions and (is_news or reading.sure):
                self.store.questions.delete(questions[facet].id)
            if not reading.doubtful:
                self.reviewing.settled_by_writer(answer.id, facet)
        return replace(result, readings=readings, answer_id=answer.id)


def _readable(pieces: Sequence[Piece], scene: str) -> list[Piece]:
    return [piece for piece in pieces if piece.scene == scene and not piece.withheld]


def _contents(pieces: Sequence[Piece], scene: str) -> list[tuple[str, bool]]:
    return [(piece.text, piece.other_language) for piece in _readable(pieces, scene)]


def _words(pieces: Sequence[Piece]) -> set[tuple[str | None, str]]:
    return {(piece.scene, piece.text or piece.held) for piece in pieces}


def _route_of(piece: Piece) -> str:
    return f"{BY_TYPING} {piece.added_by}"


def _with_picks(result: Result, picks: Mapping[str, str]) -> Result:
    """A form may have been filled in before a category was renamed or retired."""
    readings = dict(result.readings)
    for facet in result.scene.facets.values():
        if (category := facet.current_id(picks.get(facet.id, ""))) in facet.categories:
            readings[facet.id] = Reading(category, 1.0, True, Basis.PICKED)
    return replace(result, readings=readings)


def _is_the_same_answer(result: Result, answer: Answer, draft: Draft) -> bool:
    """It is while it has only grown, or its first words stand and only later ones have changed."""
    has_grown = set(answer.text.splitlines()) <= set(result.text.splitlines())
    first = _readable(draft.before, answer.scene)[:1]
    return has_grown or any(piece in draft.pieces for piece in first)
