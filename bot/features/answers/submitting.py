"""Takes a submission in, and follows it through edits."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from bot.core import answering, care, erasure, hooks, outbox
from bot.core.amending import amend
from bot.core.answering import Draft, Sender, key_of
from bot.core.game import Bot, Game
from bot.core.jobs import Command, RetryLater, Step, nothing, steps
from bot.core.notices import Notice, Text
from bot.core.origins import Origin, begin_submission
from bot.core.questions import ask_about_a_whole
from bot.core.timings import MINUTE
from bot.features.answers.understanding import AnswerSet, Understanding
from classifier.reading.intents import Intent
from storage.queues import Job, Priority
from storage.submissions import Audience, Care, Piece, Problem, Source, Submission

MOST_A_MINUTE = 60


class Chat(Notice, frozen=True, tag="chat"):
    """The reply to small talk, of which nothing is kept."""

    topic: Intent


class SubmitForm(Command, frozen=True, tag="form"):
    user: str
    source: str
    answers: dict[str, str]
    picks: dict[str, dict[str, str]]
    game: str = ""

    def prepare(self, bot: Bot, job: Job) -> Step:
        game = bot.game_for_a_job(self.game)
        origin = Origin(self.source, self.user, self.user, job.created_at)
        if game.is_stopped_for(self.user):
            return care.still_here(game, self.user)
        if is_a_flood(game, origin):
            return partial(refuse_flood, game, origin)
        # A scene may have been retired while the form was in the queue.
        answers = {id: text for id, text in self.answers.items() if id in game.questionnaire.scenes}
        return prepare(game, origin, Understanding([AnswerSet(game, answers, self.picks)]))


class ChooseGame(Command, frozen=True, tag="choose_game"):
    """The sender has said which game their text answers."""

    user: str
    submission_id: int
    game: str

    def prepare(self, bot: Bot, job: Job) -> Step:
        return choose_game(bot.game_for_a_job(self.game), self.submission_id)


def choose_game(game: Game, submission_id: int) -> Step:
    id, submissions = submission_id, game.store.submissions
    before = submissions.pieces(id)
    waiting = [piece for piece in before if piece.is_left_out]
    if not (waiting and submissions.one(id=id, problem=Problem.WHICH_GAME)):
        return nothing
    pieces, found = before, AnswerSet(game)
    found.take(game.splitter.split(text := "\n".join(piece.text for piece in waiting)))
    if found.answers:
        rest = [piece for piece in before if piece not in waiting]
        pieces = [*_pieces_of(found, waiting[0].audience, []), *rest]
    # If what waited sounds serious, they have said that it is just the story.
    cleared = [piece.text for piece in pieces] if care.care_for(game, text) else []
    settle = partial(submissions.update, id, game_id=game.id, problem=Problem.NO_ANSWERS)
    return steps(settle, amend(game, id, before, pieces, cleared))


def is_a_flood(bot: Bot, origin: Origin) -> bool:
    """Edits do not count towards the limit."""
    submissions, now = bot.store.submissions, origin.received_at
    recent = submissions.count_between(origin.owner, now - MINUTE, now) if origin.owner else 0
    return recent >= MOST_A_MINUTE and not submissions.from_source(origin.source)


def refuse_flood(bot: Bot, origin: Origin) -> None:
    bot.store.note_erasure()
    warned_at = f"warned {origin.owner} at"
    is_due = abs(bot.clock() - bot.scratch.get(warned_at, -math.inf)) > MINUTE
    if origin.owner and origin.addressed and is_due:
        bot.scratch[warned_at] = bot.clock()
        warning = Text(
            f"That is over the limit of {MOST_A_MINUTE} submissions a minute, so I am skipping "
            "the rest. Wait a minute, then send again any that got no reply."
        )
        outbox.post(bot, warning, origin.owner, priority=Priority.URGENT)


def prepare(bot: Bot, origin: Origin, understood: Understanding) -> Step:
    """Safe to repeat, and to call in any order for the versions of one source."""
    understood = _without_the_forgotten(bot, origin, understood)
    existing, drafts = bot.store.submissions.from_source(origin.source), []
    for part, found in enumerate(understood.sets):
        earlier = next((x for x in existing if x.part == part and _goes_on_in(found, x)), None)
        before = bot.store.submissions.pieces(earlier.id) if earlier else []
        pieces = _pieces_of(found, _audience_of(found, origin), before)
        sender = Sender(origin.owner, found.is_by(origin.owner))
        drafts.append(answering.draft(found.game, sender, before, pieces, found.picks))
    return partial(_submit, bot, origin, understood, drafts)


def _pieces_of(found: AnswerSet, audience: Audience, before: Sequence[Piece]) -> list[Piece]:
    """What was settled about them before an edit stays, and so does what later messages added."""
    places = [*found.answers.items(), *((None, text) for text in found.left_out)]
    pieces = [
        Piece(
            scene, text, "", key_of(scene, text), audience=audience, withheld=found.care_for(text)
        )
        for scene, text in places
    ]
    # As if moved by hand, which keeps a colleague's words out of a channel until they allow them.
    pieces = [replace(piece, placed=piece.scene in found.may_be_sensitive) for piece in pieces]
    own = [piece for piece in before if not piece.added_by]
    if not found.answers and len(pieces) == len(own) == 1 and own[0].scene:
        # The text has changed, but it is still the one answer, and its scene is known.
        pieces = [replace(pieces[0], scene=own[0].scene, placed=True)]
    if elsewhere := found.care_elsewhere:
        pieces.append(Piece(None, "", "", key_of(None, elsewhere), False, audience, elsewhere))
    unchanged = {p.key or key_of(p.scene, p.text): p for p in own if p.key or p.text}
    added = [piece for piece in before if piece.added_by]
    return [*(unchanged.get(piece.key, piece) for piece in pieces), *added]


def _without_the_forgotten(bot: Bot, origin: Origin, understood: Understanding) -> Understanding:
    has_authors = any(found.authors for found in understood.sets)
    if origin.ts is None or not has_authors or bot.store.sources.one(key=origin.source):
        return understood
    came_late = partial(erasure.was_forgotten_since, bot, sent_at=float(origin.ts))
    wanted = [found for found in understood.sets if not any(map(came_late, found.authors))]
    return replace(understood, sets=wanted)


def _submit(bot: Bot, origin: Origin, understood: Understanding, drafts: Sequence[Draft]) -> None:
    store = bot.store
    if _without_the_forgotten(bot, origin, understood) != understood:
        raise RetryLater("one of its authors was forgotten while it was being read", 0)
    known = store.sources.one(key=origin.source)
    existing = store.submissions.from_source(origin.source)
    if known and known.forgotten and origin.version > known.version:
        keep_only(bot, origin.source, understood.texts)
        _heed_an_edit(bot, origin, understood.senders_care)
    if known and not _is_news(origin, known, understood, existing):
        store.note_erasure()
        return
    store.sources.mark_heard(origin.source, origin.version)
    if not drafts or understood.problem == Problem.OTHER_LANGUAGE:
        store.note_erasure()
    left = {}
    for old in existing:
        if old.part >= len(drafts) or not _goes_on_in(understood.sets[old.part], old):
            erasure.erase_submission(bot, old, origin.owner)
        left[old.part] = store.submissions.get(old.id)
    for part, draft in enumerate(drafts):
        its_game = understood.sets[part].game
        submission = left.get(part) or begin_submission(its_game, origin, part)
        _record(its_game, submission, understood, draft, is_new=not left.get(part))
    if understood.topic and (existing or not known):
        _chat(bot, origin, Chat(understood.topic))
    is_beside_a_forward = bool(drafts and understood.sets[0].authors)
    if origin.owner and understood.senders_care and is_beside_a_forward:
        care.respond_to_person(bot, origin.owner, understood.senders_care, origin.public_channel)


def _is_news(
    origin: Origin, known: Source, understood: Understanding, existing: Sequence[Submission]
) -> bool:
    if known.forgotten:
        return False
    if origin.version == known.version:
        # A mention arrives twice with one timestamp, and only one of the two may hold the forward.
        has_answers = understood.sets and not understood.problem
        return bool(has_answers) and all(submission.problem for submission in existing)
    return origin.version > known.version


def _chat(bot: Bot, origin: Origin, chat: Chat) -> None:
    """A flood of greetings gets no backlog of replies."""
    lane = origin.owner if origin.private and origin.owner else origin.channel
    same = {"notice": chat.to_json(), "lane": lane, "user": origin.owner}
    if not any(x.thread_ts == origin.thread_ts for x in bot.store.messages.standing(**same)):
        to, user = origin.channel, origin.owner
        outbox.post(bot, chat, to, lane=lane, thread_ts=origin.thread_ts, user=user)


def _record(
    game: Game, submission: Submission, understood: Understanding, draft: Draft, is_new: bool
) -> None:
    submission = _describe(game, submission, understood, draft)
    results = answering.save(game, submission, draft)
    if not is_new:
        outbox.submission_changed(game, submission.id)
    if submission.part == 0 or submission.problem == Problem.WHICH_GAME:
        awaited = submission.problem == Problem.AWAITING_LINK
        outbox.reply(game, submission, game.timings.before_giving_up_on_a_link if awaited else 0)
    ask_about_a_whole(game, submission, results)
    hooks.result_given(game, submission, results)


def _describe(
    game: Game, submission: Submission, understood: Understanding, draft: Draft
) -> Submission:
    found, owner = understood.sets[submission.part], submission.owner
    problem = Problem.WHICH_GAME if found.awaits_its_game else understood.problem
    # Text that the sender has placed is no longer a problem.
    solved = bool(problem) and any(piece.scene for piece in draft.pieces)
    columns: dict[str, Any] = {
        "game_id": game.id,
        "problem": Problem.NONE if solved else problem,
        "remark": "" if solved else understood.remark,
        "own_words": found.is_by(owner),
        "writer": _writer_of(found, owner),
    }
    described = replace(submission, **columns)
    if described != submission:
        game.store.submissions.update(submission.id, **columns)
    if found.authors or draft.before:
        game.store.submissions.set_authors(submission.id, filter(None, found.authors))
    return described


def keep_only(bot: Bot, source: str, texts: Sequence[str]) -> None:
    """For an edit that may take words away, but add none."""
    text = " ".join(" ".join(texts).split())
    for submission in bot.store.submissions.made_from(source):
        before = bot.store.submissions.pieces(submission.id)
        kept = [
            piece
            for piece in before
            if (piece.added_by or submission.source) != source
            or all(" ".join(x.split()) in text for x in (piece.text or piece.held).splitlines())
        ]
        its_game = bot.game_of(submission)
        drafted = answering.draft(its_game, Sender.of(submission), before, kept)
        answering.save(its_game, submission, drafted)
        outbox.submission_changed(bot, submission.id)


def _heed_an_edit(bot: Bot, origin: Origin, concern: Care) -> None:
    """A message that is no longer read can still be edited to say something serious."""
    if concern and origin.owner and origin.ts and origin.version > float(origin.ts):
        bot.store.sources.put(Source(origin.source, origin.version, forgotten=True))
        care.respond_to_person(bot, origin.owner, concern, origin.public_channel)


def _goes_on_in(found: AnswerSet, earlier: Submission) -> bool:
    """An edit can put one person's answers in the place of another's, who chose what was shown."""
    has_its_writer = earlier.writer in (None, _writer_of(found, earlier.owner))
    return bool(earlier.problem) or (has_its_writer and earlier.game_id == found.game.id)


def _audience_of(found: AnswerSet, origin: Origin) -> Audience:
    if origin.private:
        return Audience.PRIVATE
    return Audience.FORWARDED if found.colleagues(origin.owner) else Audience.CHANNEL


def _writer_of(found: AnswerSet, sender: str | None) -> str | None:
    if colleagues := found.colleagues(sender):
        return (colleagues.pop() or None) if len(colleagues) == 1 else None
    return None if any(passage.is_automatic for passage in found.passages) else sender
