"""Takes the writer's answer to "Is it just the story, or is it real?"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.actions.amending import Amending
from bot.actions.caring import Caring, care_if_real, withheld_as
from bot.actions.walking import Walking
from bot.jobs import Step, commands, nothing, notices
from bot.jobs.outbox import Outbox
from storage.messages import Message
from storage.pieces import Care, Piece
from storage.store import Store


@dataclass
class GentleQuestions:
    store: Store
    caring: Caring
    amending: Amending
    walking: Walking
    outbox: Outbox

    def answer(self, command: commands.SayIfReal) -> Step:
        message = self.store.messages.get(command.question_id)
        question = notices.notice_in(message) if message and not message.withdrawn else None
        if message is None or not isinstance(question, notices.GentleQuestion):
            return partial(self._answer_too_late, command)
        if message.destination != command.user or question.real in (True, command.real):
            return nothing
        if question.real is not None:
            return partial(self._think_better_of_it, command.user, message)
        if held := self.caring.held_for(message):
            settle = self._settle_pieces(message.submission_id or 0, held, command.real)
        else:
            settle = partial(self._settle_the_rest, command, question)

        def settle_and_close() -> None:
            settle()
            self.caring.close(message, command.real)

        return settle_and_close

    def _answer_too_late(self, command: commands.SayIfReal) -> None:
        if command.real:
            self.caring.respond_to_person(command.user, Care.GRAVE)
        else:
            self.outbox.post(notices.NoLongerHeld(), command.user)

    def _settle_pieces(self, submission_id: int, held: Sequence[Piece], real: bool) -> Step:
        before = self.store.pieces.of(submission_id)
        pieces = [_settled(piece, real) if piece in held else piece for piece in before]
        amend = self.amending.amend(submission_id, before, pieces, [piece.held for piece in held])

        def amend_and_go_on() -> None:
            amend()
            self.walking.take_up(submission_id, [piece.scene for piece in held])

        return amend_and_go_on

    def _settle_the_rest(
        self, command: commands.SayIfReal, question: notices.GentleQuestion
    ) -> None:
        """A comment, or words that were never kept or have since been deleted."""
        comment = question.comment
        if command.real:
            care = care_if_real(comment.text if comment else "")
            self.caring.respond_to_person(command.user, care, question.written_in)
        elif comment:
            for vote in self.store.votes.cast_by(comment.answer_id, command.user, comment.via):
                self.store.votes.set_comment(vote, comment.text)
            self.outbox.answer_changed(comment.answer_id)
        elif self.walking.under_way(command.user):
            self.walking.steer(commands.Steer(command.user, commands.WalkMove.START))

    def _think_better_of_it(self, user: str, question: Message) -> None:
        """They said that it was just the story, and then that it is real."""
        self.caring.stop_the_game(user)
        self.caring.close(question, real=True)
        self.caring.say(user, notices.StillHere())


def _settled(piece: Piece, real: bool) -> Piece:
    if real:
        return withheld_as(piece, care_if_real(piece.held))
    return replace(piece, text=piece.held, held="", withheld=Care.NONE)
