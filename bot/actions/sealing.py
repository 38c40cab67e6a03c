"""Keeps from everyone but its sender anything serious that an upgraded store already holds."""

from dataclasses import dataclass, replace

from bot.jobs.outbox import Outbox
from bot.reports.results import care_for, is_plain
from classifier.games.questionnaire import Questionnaire
from storage.pieces import Audience
from storage.store import Store
from storage.submissions import Submission

_UNSCREENED = "unscreened_up_to"
"""The migration leaves this to the bot, since only the questionnaire says whether care applies."""
_PAGE = 500


@dataclass
class Sealing:
    store: Store
    questionnaire: Questionnaire
    outbox: Outbox

    def screen_stored_answers(self) -> None:
        """Rebuild the counts afterwards: nothing is learned from an answer that is sealed."""
        while newest := self.store.facts.get(_UNSCREENED):
            with self.store.transaction():
                submissions = self.store.submissions.up_to(int(newest), _PAGE)
                for submission in submissions:
                    self._screen(submission)
                if submissions:
                    self.store.facts.set(_UNSCREENED, str(submissions[-1].id - 1))
                else:
                    self.store.facts.remove(_UNSCREENED)

    def _screen(self, submission: Submission) -> None:
        store, pieces = self.store, self.store.pieces.of(submission.id)
        cares = {p: care for p in pieces if (care := care_for(self.questionnaire, p.text))}
        if not cares:
            return
        answers = store.answers.of_submission(submission.id)
        waiting = {r.answer_id for r in store.reviews.of_submission(submission.id) if not r.settled}
        bound_for_a_card = {answer.scene for answer in answers if answer.id in waiting}
        serious = [p for p, care in cares.items() if is_plain(care) or p.scene in bound_for_a_card]
        sealed = [replace(p, audience=Audience.SEALED) if p in serious else p for p in pieces]
        store.pieces.replace(submission.id, sealed)
        for answer in answers:
            if any(piece.scene == answer.scene for piece in serious):
                store.answers.update(answer.id, junk=True)
                for review in store.reviews.of_answer(answer.id):
                    store.reviews.delete(review.id)
                for message in store.messages.about_answer(answer.id):
                    self.outbox.withdraw(message)
        if serious:
            self.outbox.taken_out_of_channels(submission.id, user=None)
