"""Gives each notice its report and its view, from the store as it is when the message is sent."""

from dataclasses import dataclass

from bot.game import Reports
from bot.jobs import notices
from bot.jobs.outbox import Outbox
from bot.reports.consent import Viewer
from bot.reports.outcomes import Outcome, picture_key
from bot.reports.statistics import TITLE
from bot.slack.client.people import People
from bot.slack.markup import Json
from bot.slack.views import (
    blocks,
    card,
    care,
    home,
    personal,
    privacy,
    result,
    rounds,
    share,
    talk,
    team,
    walk,
)
from bot.slack.views.statistics import figures_blocks
from storage.messages import Message
from storage.rounds import Round
from storage.store import Store
from storage.submissions import Problem


@dataclass
class Drawing:
    store: Store
    reports: Reports
    outbox: Outbox
    people: People

    def home(self, user: str, charts: bool = True) -> Json:
        figures = []
        if self.reports.roles.is_reader(user):
            # The telling words are slow to find, so they are left to `/bear stats`.
            figures = figures_blocks(self.reports.statistics.figures(), [], charts)
        with self.store.snapshot():
            outcomes = self.reports.outcomes.newest_of(user)
        return home.view(self.reports.installation, outcomes, figures)

    def _figures(self, user: str, charts: bool) -> list[Json]:
        statistics = self.reports.statistics
        words = statistics.words_table() if self.reports.roles.is_reader(user) else None
        return figures_blocks(statistics.figures(), words, charts)

    def message(self, message: Message, charts: bool = True) -> Json | None:
        """None if what it showed has gone."""
        notice = notices.notice_in(message)
        if isinstance(notice, notices.Statistics):
            return blocks.message(TITLE, self._figures(message.destination, charts))
        if isinstance(notice, notices.NotRemoved):
            return personal.not_removed(notice, self.people.link_to(notice.channel, notice.ts))
        is_for_a_third_party = isinstance(notice, notices.PrivateCopy | notices.MemberChanged)
        if is_for_a_third_party and not self.people.is_member(message.destination):
            return None
        with self.store.snapshot():
            if message.round_id and (round := self.store.rounds.get(message.round_id)):
                return self._of_a_round(notice, round)
            return self._of_anything_else(notice, message)

    def _of_anything_else(self, notice: notices.Notice, message: Message) -> Json | None:
        reports, installation = self.reports, self.reports.installation
        match notice:
            case notices.SceneTold():
                stop = reports.walks.stop(message, notice)
                return walk.scene(stop, installation) if stop else None
            case notices.WalkPaused():
                return walk.paused(reports.walks.place(message, notice.step))
            case notices.Ask():
                asked = reports.walks.asked(message)
                return (
                    walk.questions(asked, installation, quoting=message.submission_id is not None)
                    if asked
                    else None
                )
            case notices.Card():
                shown = reports.cards.card(message)
                return card.message(shown) if shown else None
            case notices.WordSuggested():
                words = reports.cards.words(message)
                return card.suggestion(words) if words else None
            case notices.Support():
                return care.support(notice, reports.outcomes.in_message(message), installation)
            case notices.GentleQuestion():
                outcome = reports.outcomes.in_message(message)
                return care.question(notice, message.id, outcome, installation)
            case notices.StillAsking():
                is_open = notices.is_an_open_question(self.store.messages.get(notice.question_id))
                return care.still_asking(notice, is_open, installation)
            case notices.StillHere():
                return care.still_here(installation)
            case notices.Heard():
                return care.heard(installation)
            case notices.TheirData():
                return privacy.page(notice)
            case notices.SharedCopy():
                consent = self.store.consents.of_message(message.id)
                outcome = reports.outcomes.as_agreed(consent, picture_key(message.id))
                return share.copy(outcome, message.id, installation) if outcome else None
            case notices.FixedCopy():
                return share.fixed_copy(str(message.user), notice.text, message.id, installation)
            case notices.AboutAResult():
                outcome = reports.outcomes.in_message(message)
                return self._of_a_result(notice, message, outcome) if outcome else None
        return personal.simple(notice)

    def _of_a_result(
        self, notice: notices.Notice, message: Message, outcome: Outcome
    ) -> Json | None:
        id = outcome.submission.id
        match notice:
            case notices.PrivateCopy():
                return self._private_copy(outcome, message.destination)
            case notices.MemberChanged():
                changed = self.reports.outcomes.changed_by_members(outcome)
                return personal.member_changed(changed, id, self._link_to_reply(id))
            case notices.OfferToCorrect():
                return personal.offer_to_correct(id, self._link_to_reply(id))
            case notices.ReaderChanged():
                changes = self.reports.outcomes.changed_by_readers(outcome)
                return (
                    personal.reader_changed(changes, self._link_to_reply(id)) if changes else None
                )
            case notices.NoteWritten():
                text = self.store.notes.on(id).get(notice.author)
                return personal.note(text, self._link_to_reply(id)) if text else None
        return self._reply(outcome)

    def _private_copy(self, outcome: Outcome, user: str) -> Json | None:
        submission, installation = outcome.submission, self.reports.installation
        in_channel = self.reports.outcomes.in_reply(submission.id)
        if in_channel is None or outcome.viewer == Viewer.CHANNEL:
            return None
        link = self._link_to_reply(submission.id)
        if user == submission.writer and submission.is_a_colleagues:
            copy = result.writers_copy(outcome, in_channel, link, installation)
            return copy if outcome.readable else None
        has_words = outcome.readable or outcome.left_out
        return result.private_copy(outcome, link, installation) if has_words else None

    def _reply(self, outcome: Outcome) -> Json | None:
        is_veiled = outcome.has_more and outcome.awaits_its_writer
        if outcome.readable or (is_veiled and not outcome.submission.problem):
            return result.message(outcome, self.reports.installation)
        if outcome.care or (outcome.has_more and not is_veiled):
            # What there is to say is said in private.
            return None
        owner, problem = outcome.submission.owner or "", outcome.submission.problem
        own_type = self.reports.outcomes.type_of(owner) if problem == Problem.MY_TYPE else None
        walking = outcome.submission.private and self.store.walks.of_user(owner) is not None
        return talk.message(outcome, self.reports.installation, own_type, walking)

    def _link_to_reply(self, submission_id: int) -> str:
        reply = self.outbox.reply_to(submission_id)
        if reply is None or not reply.channel or not reply.ts:
            return ""
        link = self.people.link_to(reply.channel, reply.ts)
        return f"{link}?thread_ts={reply.thread_ts}" if reply.thread_ts else link

    def _of_a_round(self, notice: notices.Notice, round: Round) -> Json | None:
        reports, questionnaire = self.reports.rounds, self.reports.installation.questionnaire
        match notice:
            case notices.Invitation():
                return rounds.invitation(reports.invitation(round), questionnaire)
            case notices.RoundOffer():
                offer = reports.offer(round, notice.player_id)
                return rounds.offer(offer, questionnaire) if offer else None
            case notices.Riddle():
                riddle = reports.riddle(round, notice.player_id)
                return rounds.riddle(riddle) if riddle else None
            case notices.Scores():
                scores = reports.scores(round)
                return rounds.scores(scores) if scores else None
        return team.portrait(reports.portrait(round), questionnaire)
