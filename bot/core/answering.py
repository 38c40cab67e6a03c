"""From pieces of text to stored answers. Every way in comes through `draft` and then `save`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256

from bot.core import care, edits, erasure, hooks, learning, listening, outbox
from bot.core.care import care_for, is_plain, withheld_as
from bot.core.consent import without_mentions
from bot.core.election import time_after
from bot.core.game import Bot, Game
from bot.core.jobs import RetryLater
from bot.core.results import Result, read
from classifier.games.questionnaire import UNSTATED
from classifier.reading.readings import Basis, Reading
from classifier.words import plain_words, stem
from storage.answers import Answer
from storage.submissions import Care, Piece, Submission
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


def draft(
    game: Game,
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
    screened = [p if p in before or p.text in known else _screened(game, p, sender) for p in pieces]
    are_off = game.sensitive_scenes_are_off
    kept = [_unless_switched_off(game, p, before) for p in screened] if are_off else screened
    drafted = Draft(before, kept)
    # Each reading makes several queries, which cost far less in one snapshot than apart.
    with game.store.snapshot():
        for scene in dict.fromkeys([*game.questionnaire.scenes, *_scenes_of(before)]):
            if _contents(kept, scene) != _contents(before, scene):
                result = _read_scene(game, drafted, scene, sender)
                drafted.changed[scene] = result and _with_picks(
                    result, (picks or {}).get(scene, {})
                )
    return drafted


def _screened(game: Game, piece: Piece, sender: Sender) -> Piece:
    """It comes marked already if it is serious only beside the rest of its message."""
    concern = piece.withheld or care_for(game, piece.text)
    if concern == Care.ASKED:
        return piece
    if is_plain(concern):
        return withheld_as(piece, concern)
    if game.analyzer.is_foreign(piece.text):
        return replace(withheld_as(piece, Care.NONE), other_language=True)
    if concern and (sender.wrote_it or piece.added_by):
        key = piece.key or key_of(piece.scene, piece.text)
        return replace(piece, text="", held=piece.text, key=key, withheld=Care.ASKED)
    return withheld_as(piece, concern) if concern else piece


def _unless_switched_off(game: Game, piece: Piece, before: Sequence[Piece]) -> Piece:
    """What is serious is still met with care, and an earlier answer can still be edited."""
    earlier = {(p.scene, p.added_by) for p in before if p.scene and not p.withheld}
    if piece in before or piece.withheld or (piece.scene, piece.added_by) in earlier:
        return piece
    if piece.scene in game.questionnaire.sensitive_scenes:
        return replace(withheld_as(piece, Care.NONE), scene=None, placed=True, switched_off=True)
    if piece.is_left_out and not piece.added_by:
        rest = without_mentions(piece.text, game.sensitive_names)
        if rest != piece.text:
            return replace(piece, text=rest, key=key_of(None, rest), switched_off=True)
    return piece


def _scenes_of(pieces: Sequence[Piece]) -> list[str]:
    return [piece.scene for piece in pieces if piece.scene]


def _read_scene(game: Game, drafted: Draft, scene: str, sender: Sender) -> Result | None:
    """An answer to a scene that has been retired can only go."""
    if not (own := _readable(drafted.pieces, scene)) or scene not in game.questionnaire.scenes:
        return None
    text = "\n".join(piece.text for piece in own if piece.text)
    result = read(game, scene, text, sender.user, explain=True)
    readings = dict(result.readings)
    for piece in own[1:]:
        if piece.added_by and piece.text:
            overruling = _afterthought(game, piece.text, scene, readings)
            readings |= overruling
            if piece not in drafted.before:
                likely = {f: r.category for f, r in overruling.items() if r.confidence >= LIKELY}
                drafted.afterthoughts[piece] = likely
    other_language = not text and any(piece.other_language for piece in own)
    return replace(result, readings=readings, other_language=other_language)


def _afterthought(
    game: Game, text: str, scene: str, so_far: Mapping[str, Reading]
) -> dict[str, Reading]:
    """What is added overrules what came first: "no, it was bright, actually"."""
    takes_back = listening.takes_back(game, text)
    claims = {
        facet: reading
        for facet, reading in game.analyzer.read(scene, text, explain=True).items()
        if reading.claimed and (reading.sure or takes_back or not so_far[facet].sure)
    }
    return (_denials(game, text, scene, so_far) if takes_back else {}) | claims


def _denials(
    game: Game, text: str, scene: str, so_far: Mapping[str, Reading]
) -> dict[str, Reading]:
    """As in "the bear wasn't friendly", which takes a reading away and gives no other."""
    affirmed = " ".join(word for word in plain_words(text) if stem(word) != "not")
    return {
        facet: Reading(UNSTATED, LIKELY, sure=False, rivals=(reading.category,))
        for facet, reading in game.analyzer.read(scene, affirmed).items()
        if reading.claimed and reading.category == so_far[facet].category
    }


def save(game: Game, submission: Submission, drafted: Draft) -> list[Result]:
    """Returns the answers that are new or have been added to. Others keep their votes."""
    store = game.store
    if store.submissions.pieces(submission.id) != list(drafted.before):
        raise RetryLater("its submission changed while it was being read", 0)
    store.submissions.set_pieces(submission.id, drafted.pieces)
    old = {answer.scene: answer for answer in store.answers.where(submission_id=submission.id)}
    if not old:
        edits.word_as_of_now(game, submission)
    saved, new = [], []
    for scene, result in drafted.changed.items():
        if scene in old and result and _is_the_same_answer(result, old[scene], drafted):
            _follow_afterthoughts(game, submission, old[scene], drafted)
            saved.append(_read_again(game, old[scene], result))
            continue
        if scene in old:
            erasure.erase_answer(game, old[scene], submission.owner)
        if result:
            new.append(result)
    saved += _add(game, submission, new)
    _note_what_has_gone(game, submission, drafted)
    care.respond(game, submission, [piece for piece in drafted.new_pieces if piece.withheld])
    if any(piece.other_language or piece.switched_off for piece in drafted.new_pieces):
        store.note_erasure()
    return saved


def _add(game: Game, submission: Submission, results: Sequence[Result]) -> list[Result]:
    answers = game.store.answers.add_all(
        [Answer(game.id, submission.id, x.scene.id, x.text, x.other_language) for x in results]
    )
    pairs = list(zip(answers, results, strict=True))
    game.store.answers.set_readings({answer: result.readings for answer, result in pairs})
    return [replace(result, answer_id=answer.id) for answer, result in pairs]


def _note_what_has_gone(bot: Bot, submission: Submission, drafted: Draft) -> None:
    if _words(drafted.before) - _words(drafted.pieces):
        erasure.prune_consents(bot, submission.id)
        outbox.words_withdrawn(bot, submission.id, submission.owner)
    for source in _sources_added(drafted.before) - _sources_added(drafted.pieces):
        bot.store.sources.mark_forgotten(source)


def _follow_afterthoughts(bot: Bot, submission: Submission, answer: Answer, drafted: Draft) -> None:
    """Each is its sender's newest word for as long as its message stands, as an emoji is."""
    user, votes = submission.owner or "", bot.store.votes.on(answer.id)
    standing = {_route_of(piece) for piece in drafted.pieces if piece in drafted.before}
    for vote in votes:
        if vote.via.startswith(BY_TYPING) and vote.via not in standing:
            bot.store.votes.delete(id=vote.id)
    kind, role, at = VoteKind.OWN_WORD, bot.role_of(user, submission), time_after(votes)
    for piece, categories in drafted.afterthoughts.items():
        if piece.scene == answer.scene:
            for facet, category in categories.items():
                vote = Vote(answer.id, facet, category, kind, user, role, _route_of(piece), at)
                bot.store.votes.cast(vote)


def _read_again(bot: Bot, answer: Answer, result: Result) -> Result:
    """Text has joined or left it. Its picks and votes stay, and its labels are learned anew."""
    store = bot.store
    old = store.answers.readings(answer.id)[answer.id]
    picked = {facet: reading for facet, reading in old.items() if reading.basis == Basis.PICKED}
    readings = {**result.readings, **picked}
    learning.unlearn(bot, answer)
    store.answers.update(answer.id, text=result.text, other_language=result.other_language)
    answer = replace(answer, text=result.text)
    store.answers.set_readings({answer: readings})
    learning.relabel(bot, answer)
    open_questions = {q.facet: q for q in store.questions.where(answer_id=answer.id) if not q.tap}
    for facet, reading in readings.items():
        is_news = facet in old and reading.claimed and reading.category != old[facet].category
        if facet in open_questions and (is_news or reading.sure):
            store.questions.delete(id=open_questions[facet].id)
        if not reading.doubtful:
            hooks.settled_by_writer(bot, answer.id, facet)
    return replace(result, readings=readings, answer_id=answer.id)


def _readable(pieces: Sequence[Piece], scene: str) -> list[Piece]:
    return [piece for piece in pieces if piece.scene == scene and not piece.withheld]


def _contents(pieces: Sequence[Piece], scene: str) -> list[tuple[str, bool]]:
    return [(piece.text, piece.other_language) for piece in _readable(pieces, scene)]


def _words(pieces: Sequence[Piece]) -> set[tuple[str | None, str]]:
    return {(piece.scene, piece.text or piece.held) for piece in pieces}


def _sources_added(pieces: Sequence[Piece]) -> set[str]:
    return {piece.added_by for piece in pieces if piece.added_by}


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
