"""What happens when someone writes something serious: the text goes, and they hear privately."""

from dataclasses import dataclass

from bot.jobs import notices
from bot.jobs.outbox import Outbox
from bot.reports.results import care_for
from classifier.questionnaire import Questionnaire
from storage.answers import Care
from storage.rounds import Stage
from storage.store import Store
from storage.submissions import Submission


@dataclass
class Caring:
    store: Store
    questionnaire: Questionnaire
    outbox: Outbox

    def support(self, submission: Submission, care: Care) -> None:
        """One message for a submission, unless something grave follows a loss."""
        if not care:
            return
        # The text came through the inbox, and lingers in the write-ahead log.
        self.store.note_erasure()
        if care == Care.GRAVE:
            self._take_out_of_rounds(submission)
        notice = notices.Support(grave=care == Care.GRAVE)
        sent = map(notices.notice_in, self.outbox.messages_of(notices.Support, submission.id))
        if submission.owner and {notice, notices.Support(grave=True)}.isdisjoint(sent):
            self.outbox.post(notice, submission.owner, submission_id=submission.id)

    def _take_out_of_rounds(self, submission: Submission) -> None:
        """To the channel it is as if they had withdrawn."""
        for player in self.store.rounds.using(submission.id):
            self.store.rounds.update_player(player.id, stage=Stage.PRIVATE, name="", quoted=False)
            self.outbox.round_changed(player.round_id)

    def support_person(self, user: str, care: Care) -> None:
        """For words that belong to no submission."""
        self.store.note_erasure()
        self.outbox.post(notices.Support(grave=care == Care.GRAVE), user)

    def screen_comment(self, user: str, comment: str) -> str:
        """The comment, or nothing if it is not for a card."""
        if not (care := care_for(self.questionnaire, comment)):
            return comment
        self.support_person(user, care)
        return ""
