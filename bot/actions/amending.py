"""Changes to a result that has been given: more words, another answer, and moves."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from bot.actions import small_talk
from bot.actions.answering import LIKELY, Answering, Draft, Sender, key_of
from bot.actions.asking import Asking
from bot.actions.placing import moved_to
from bot.actions.reviewing import Reviewing
from bot.jobs import Step, commands, nothing
from bot.jobs.outbox import Outbox
from bot.reports.results import Result, Results
from classifier.games.questionnaire import UNSTATED
from classifier.reading.analyzer import Analyzer
from classifier.splitting import Split, Splitter
from storage.pieces import Audience, Piece
from storage.store import Store
from storage.submissions import Problem, Submission

Addition = Mapping[str | None, str]
"""Text by scene. What is under None is left for the sender to place."""


@dataclass
class Amending:
    store: Store
    analyzer: Analyzer
    splitter: Splitter
    results: Results
    answering: Answering
    asking: Asking
    reviewing: Reviewing
    outbox: Outbox

    def addition_in_thread(self, submission_id: int, text: str, addressed: bool) -> Addition:
        """Unless the bot is addressed, only what surely says something about a scene is taken."""
        split, results = self.splitter.split(text), self.results.of_submission(submission_id)
        if _is_a_submission(split):
            return dict(split.answers.items()) if addressed or split.certain else {}
        if scene := self._scene_spoken_of(results, text, split, only_gaps=not addressed):
            return {scene: text}
        if not addressed:
            return {}
        scenes = [*split.answers] if split.certain else [result.scene.id for result in results]
        return {scenes[0] if len(scenes) == 1 else None: text}

    def addition_straight_after(self, submission_id: int, text: str) -> Addition:
        """Nothing, if it is more likely to be a new submission."""
        split, results = self.splitter.split(text), self.results.of_submission(submission_id)
        answered = {result.scene.id for result in results}
        if _is_a_submission(split) or (split.certain and not answered >= split.answers.keys()):
            return {}
        if len(self.analyzer.questionnaire.scenes) == 1 and any(r.says_something for r in results):
            return {}
        if not split.answers:
            return {}
        # What could stand as a submission of its own is one, unless it fills a gap.
        scene = self._scene_spoken_of(results, text, split, only_gaps=split.certain)
        return {scene: text} if scene else {}

    def _scene_spoken_of(
        self, results: Sequence[Result], text: str, split: Split, only_gaps: bool
    ) -> str | None:
        """With `only_gaps`, it must settle something that was open, or take something back."""
        if only_gaps and not split.answers:
            return None
        takes_back = small_talk.is_a_second_thought(text)
        named = [r for r in results if r.scene.id in split.answers and not split.ambiguous]
        rankings = {}
        for result in named or results:
            readings = self.analyzer.read(result.scene.id, text)
            claims = {f: r for f, r in readings.items() if r.claimed and r.confidence >= LIKELY}
            fills_a_gap = any(result.category(f) == UNSTATED or result.is_unsure(f) for f in claims)
            # "Wow, that's dark" must not rewrite a childhood.
            is_meant = split.certain or any(reading.sure for reading in claims.values())
            if fills_a_gap or (claims and (takes_back or (is_meant and not only_gaps))):
                surest = max(reading.confidence for reading in claims.values())
                rankings[result.scene.id] = (fills_a_gap, result.scene.id in split.answers, surest)
        return max(rankings, key=rankings.__getitem__, default=None)

    def add(self, submission: Submission, source: str, addition: Addition, channel: str) -> Step:
        """`channel` is where the words were typed, if others can see them there."""
        audience = Audience.PRIVATE
        if channel == submission.channel and not submission.private:
            audience = Audience.CHANNEL if submission.own_words else Audience.FORWARDED
        before = self.store.pieces.of(submission.id)
        return self.amend(submission.id, before, [*before, *_pieces(addition, source, audience)])

    def answer_again(self, command: commands.AnswerAgain) -> Step:
        before = self.store.pieces.of(command.submission_id)
        if any(piece.added_by == command.source for piece in before):
            return nothing
        others = [piece for piece in before if piece.scene != command.scene]
        again = Piece(command.scene, command.text, command.source)
        return self.amend(command.submission_id, before, [*others, again])

    def edit_addition(self, submission_id: int, source: str, text: str) -> Step:
        """With no text, the message that added it has been deleted."""
        before = self.store.pieces.of(submission_id)
        own = [piece for piece in before if piece.added_by == source]
        split = self.splitter.split(text)
        if len(own) > 1 or (split.labelled and not self.store.walks.of_submission(submission_id)):
            texts: Addition = dict(split.answers.items())
        else:
            texts = {own[0].scene: text} if text else {}
        edited = _pieces(texts, source, own[0].audience)
        place = before.index(own[0])
        rest = [piece for piece in before[place:] if piece.added_by != source]
        return self.amend(submission_id, before, [*before[:place], *edited, *rest])

    def place(self, command: commands.Place) -> Step:
        """The sender has said which scene a piece that was left out describes."""
        before = self.store.pieces.of(command.submission_id)
        submission = self.store.submissions.get(command.submission_id)
        chosen = [p for p in before if p.is_left_out and command.piece_key in (None, p.key)]
        if not submission or not chosen or command.scene not in self.analyzer.questionnaire.scenes:
            return nothing
        pieces = [moved_to(p, command.scene, submission) if p in chosen else p for p in before]
        return self.amend(submission.id, before, pieces)

    def move(self, command: commands.MoveAnswers) -> Step:
        """Two answers in one scene are joined. One that is only picks can only be dropped."""
        if not (submission := self.store.submissions.get(command.submission_id)):
            return nothing
        before = self.store.pieces.of(command.submission_id)
        targets: dict[str | None, str | None] = {
            answer.scene: command.moves[answer.id]
            for answer in self.store.answers.of_submission(command.submission_id)
            if command.moves.get(answer.id, answer.scene) != answer.scene
            if answer.text or command.moves[answer.id] is None
        }
        pieces = [
            moved_to(p, targets[p.scene], submission)
            if p.scene in targets and not p.withheld
            else p
            for p in before
        ]
        return self.amend(submission.id, before, pieces)

    def amend(
        self,
        submission_id: int,
        before: Sequence[Piece],
        pieces: Sequence[Piece],
        cleared: Collection[str] = (),
    ) -> Step:
        submission = self.store.submissions.get(submission_id)
        sender = Sender.of(submission) if submission else Sender(None, wrote_it=False)
        draft = self.answering.draft(sender, before, pieces, cleared=cleared)
        return partial(self._save, submission_id, draft)

    def _save(self, submission_id: int, draft: Draft) -> None:
        submission = self.store.submissions.get(submission_id)
        if submission is None:
            self.store.note_erasure()
            return
        results = self.answering.save(submission, draft)
        if submission.problem and any(piece.scene for piece in draft.pieces):
            self.store.submissions.update(submission.id, problem=Problem.NONE, remark="")
        self.outbox.submission_changed(submission.id, at_once=True)
        if not self.store.walks.of_submission(submission.id):
            self.outbox.reply(submission)
            self._show_what_the_channel_may_not(submission, draft)
            self.asking.ask_of_whole(submission, results)
            self.reviewing.queue(submission.id, results)

    def _show_what_the_channel_may_not(self, submission: Submission, draft: Draft) -> None:
        private = [p for p in draft.new_pieces if p.audience == Audience.PRIVATE and not p.withheld]
        if private and submission.owner and not submission.private:
            self.outbox.copy_in_private(submission.id, submission.owner)


def _is_a_submission(split: Split) -> bool:
    return split.labelled or (len(split.answers) > 1 and split.certain)


def _pieces(addition: Addition, source: str, audience: Audience) -> list[Piece]:
    return [
        Piece(scene, text, source, key_of(scene, text), audience=audience)
        for scene, text in addition.items()
    ]
