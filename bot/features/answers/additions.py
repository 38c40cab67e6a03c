"""Changes to a result that has been given: which scene more words are about, and moves."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from bot.core import listening, outbox
from bot.core.amending import Addition, added_pieces, amend
from bot.core.answering import LIKELY, key_of
from bot.core.game import Bot, Game
from bot.core.jobs import Command, Step, nothing, steps
from bot.core.notices import Notice
from bot.core.origins import Line
from bot.core.results import Result, results_of
from classifier.games.questionnaire import UNSTATED
from classifier.reading.listening import scenes_named
from classifier.splitting import Split
from storage.queues import Job
from storage.submissions import Audience, Piece, Submission


@dataclass(frozen=True)
class Placing:
    texts: Addition = field(default_factory=dict)
    candidates: Sequence[str] = ()
    """The scenes that it could be about, if there are several."""


class WhichScene(Notice, frozen=True, tag="which_scene"):
    source: str
    scenes: tuple[str, ...]


def in_a_thread(game: Game, submission_id: int, text: str, addressed: bool) -> Placing:
    """Unless the bot is addressed, only what surely says something about a scene is taken."""
    split, results = game.splitter.split(text), results_of(game, submission_id)
    if _is_a_submission(split):
        return Placing(dict(split.answers.items()) if addressed or split.certain else {})
    if scenes := _scenes_spoken_of(game, results, text, split, only_gaps=not addressed):
        return _in_one_of(scenes, text)
    if not addressed:
        return Placing()
    scenes = [*split.answers] if split.certain else [result.scene.id for result in results]
    return Placing({scenes[0] if len(scenes) == 1 else None: text})


def straight_after(game: Game, submission_id: int, text: str) -> Placing:
    """Nothing, if it is more likely to be a new submission."""
    split, results = game.splitter.split(text), results_of(game, submission_id)
    is_about_others = split.certain and not {r.scene.id for r in results} >= split.answers.keys()
    is_the_next = len(game.questionnaire.scenes) == 1 and any(r.says_something for r in results)
    if split.labelled or is_about_others or is_the_next:
        return Placing()
    if _is_a_submission(split):
        return Placing(dict(split.answers.items()) if listening.takes_back(game, text) else {})
    # What could stand as a submission of its own is one, unless it fills a gap.
    scenes = _scenes_spoken_of(game, results, text, split, split.certain or not split.answers)
    return _in_one_of(scenes, text) if scenes else Placing()


def _in_one_of(scenes: Sequence[str], text: str) -> Placing:
    return Placing({scenes[0]: text}) if len(scenes) == 1 else Placing({None: text}, scenes)


def _is_a_submission(split: Split) -> bool:
    return split.labelled or (len(split.answers) > 1 and split.certain)


def _scenes_spoken_of(
    game: Game, results: Sequence[Result], text: str, split: Split, only_gaps: bool
) -> list[str]:
    """With `only_gaps`, it must settle something that was open, or take something back."""
    takes_back, names = listening.takes_back(game, text), scenes_named(game.questionnaire, text)
    if only_gaps and not (split.answers or takes_back):
        return []
    named = [result for result in results if result.scene.id in names]
    if takes_back and len(named) == 1:
        return [named[0].scene.id]
    scenes, surely = [], []
    for result in named if names else results:
        readings = game.analyzer.read(result.scene.id, text)
        claims = {f: r for f, r in readings.items() if r.claimed and r.confidence >= LIKELY}
        fills_a_gap = any(result.category(f) == UNSTATED or result.is_unsure(f) for f in claims)
        # "Wow, that's dark" must not rewrite a childhood.
        is_on_topic = game.analyzer.is_about(result.scene.id, text)
        is_sure = is_on_topic and any(reading.sure for reading in claims.values())
        is_meant = split.certain or is_sure
        if fills_a_gap or (claims and (takes_back or (is_meant and not only_gaps))):
            scenes.append(result.scene.id)
            if is_sure or (split.certain and result.scene.id in split.answers):
                surely.append(result.scene.id)
    return surely or scenes


def ask_which_scene(bot: Bot, submission_id: int, line: Line, scenes: Sequence[str]) -> None:
    """In private, even if they wrote it in a channel."""
    if scenes:
        asking = WhichScene(line.origin.source, tuple(scenes))
        thread_ts = line.origin.thread_ts if line.origin.private else None
        outbox.post(bot, asking, line.user, submission_id=submission_id, thread_ts=thread_ts)


def edit(bot: Bot, submission: Submission, source: str, text: str) -> Step:
    """Of a message that added words. With no text, that message has been deleted."""
    game = bot.game_of(submission)
    before = game.store.submissions.pieces(submission.id)
    split = game.splitter.split(text) if text else Split()
    own = [piece for piece in before if piece.added_by == source]
    if len(own) > 1 or (split.labelled and not game.store.walks.one(submission_id=submission.id)):
        texts: Addition = dict(split.answers.items())
    else:
        texts = {own[0].scene: text} if text else {}
    place, edited = before.index(own[0]), added_pieces(texts, source, own[0].audience)
    rest = [piece for piece in before[place:] if piece.added_by != source]
    return amend(game, submission.id, before, [*before[:place], *edited, *rest])


class Place(Command, frozen=True, tag="place"):
    """The sender has said which scene a piece that was left out describes."""

    user: str
    submission_id: int
    scene: str
    piece_key: str | None = None
    """None for whatever was left out."""
    game: str = ""
    """The scene's, if the submission has no answers yet and so may be for any."""

    def prepare(self, bot: Bot, job: Job) -> Step:
        if (submission := bot.store.submissions.get(self.submission_id)) is None:
            return nothing
        game = bot.game_named(self.game) or bot.game_of(submission)
        before = game.store.submissions.pieces(self.submission_id)
        chosen = [p for p in before if p.is_left_out and self.piece_key in (None, p.key)]
        fits = game in bot.games_open_to(submission)
        if not (chosen and fits and self.scene in game.questionnaire.scenes):
            return nothing
        pieces = [_moved(p, self.scene, submission) if p in chosen else p for p in before]
        set_its_game = partial(game.store.submissions.update, submission.id, game_id=game.id)
        return steps(set_its_game, amend(game, submission.id, before, pieces))


class MoveAnswers(Command, frozen=True, tag="move"):
    """Two answers in one scene are joined. One that is only picks can only be dropped."""

    user: str
    submission_id: int
    moves: dict[int, str | None]
    """For each answer its new scene, or None to drop it."""

    def prepare(self, bot: Bot, job: Job) -> Step:
        if not (submission := bot.store.submissions.get(self.submission_id)):
            return nothing
        game = bot.game_of(submission)
        before = game.store.submissions.pieces(submission.id)
        targets: dict[str | None, str | None] = {
            answer.scene: self.moves[answer.id]
            for answer in game.store.answers.where(submission_id=submission.id)
            if self.moves.get(answer.id, answer.scene) != answer.scene
            if answer.text or self.moves[answer.id] is None
        }
        pieces = [
            _moved(p, targets[p.scene], submission) if p.scene in targets and not p.withheld else p
            for p in before
        ]
        return amend(game, submission.id, before, pieces)


def _moved(piece: Piece, scene: str | None, submission: Submission) -> Piece:
    """With no scene it is dropped, and only its key is kept."""
    audience = piece.audience
    if audience == Audience.CHANNEL and submission.is_a_colleagues:
        # Its writer allowed it where it was.
        audience = Audience.FORWARDED
    text, key = piece.text if scene else "", piece.key or key_of(piece.scene, piece.text)
    return replace(piece, scene=scene, text=text, key=key, placed=True, audience=audience)


class ReadNextSet(Command, frozen=True, tag="read_next_set"):
    user: str
    submission_id: int

    def run(self, bot: Bot) -> None:
        if submission := bot.store.submissions.get(self.submission_id):
            outbox.reply(bot, submission)
            first, *_ = bot.store.submissions.from_source(submission.source)
            outbox.submission_changed(bot, first.id)
