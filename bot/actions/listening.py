"""Decides what a message is: a step of a walk, more for a result, or a new submission."""

from dataclasses import dataclass
from functools import partial

from bot.actions import small_talk
from bot.actions.amending import Addition, Amending
from bot.actions.caring import Caring
from bot.actions.forgetting import Forgetting
from bot.actions.submitting import Origin, Submitting
from bot.actions.understanding import Contents, Interpreter
from bot.actions.walking import Walking
from bot.jobs import Step, commands, notices
from bot.jobs.commands import WalkMove
from bot.jobs.outbox import Outbox
from bot.reports.results import care_for, is_plain
from classifier.games.questionnaire import Questionnaire
from classifier.splitting import MAX_CHARACTERS
from storage.pieces import Care
from storage.store import Clock, Store
from storage.submissions import Problem, Submission
from storage.walks import Walk

# Labels for this many scenes are no answer to one.
_A_WHOLE_TEST = 4


@dataclass
class Listening:
    store: Store
    questionnaire: Questionnaire
    interpreter: Interpreter
    submitting: Submitting
    amending: Amending
    walking: Walking
    caring: Caring
    forgetting: Forgetting
    outbox: Outbox
    clock: Clock

    def hear(self, origin: Origin, contents: Contents) -> Step:
        parent = self.submission_above(origin.channel, origin.thread_ts)
        user, is_new = origin.owner, self.store.sources.get(origin.source) is None
        if user and origin.ts and self.forgetting.was_forgotten_since(user, float(origin.ts)):
            return self.store.note_erasure
        is_under_theirs = parent is not None and parent.owner == user
        # Something serious, said under their own result, is said to the bot.
        confided = self._care_for(contents.comment) if is_under_theirs else Care.NONE
        if user and self.store.stops.holds(user):
            return self._while_stopped(origin, user, contents, bool(confided))
        if user and origin.ts and (step := self._converse(origin, user, contents, parent)):
            return step
        if user and is_new and confided and not origin.addressed and contents.is_only_typed:
            respond = partial(self.caring.respond_to_person, user, confided, origin.public_channel)
            return self._used_up(origin, respond)
        addressed = origin.addressed or bool(confided)
        understood = self.interpreter.understand(
            contents, addressed, origin.private, under_a_result=parent is not None
        )
        return self.submitting.prepare(origin, understood)

    def _while_stopped(self, origin: Origin, user: str, contents: Contents, confided: bool) -> Step:
        """Nothing is taken as an answer, though an edit can still take words away."""
        known = self.store.sources.get(origin.source)
        understood = self.interpreter.understand(contents, origin.addressed, origin.private)
        is_for_the_bot = origin.addressed or confided or bool(understood.sets)

        def reply() -> None:
            self.store.sources.note(origin.source, origin.version)
            if known:
                self.submitting.keep_only(origin.source, understood, contents.comment)
            if not known or known.forgotten:
                self.store.sources.mark_forgotten(origin.source)
            if is_for_the_bot:
                self.caring.say(user, notices.StillHere())
            self.store.note_erasure()

        is_news = origin.version > known.version if known else is_for_the_bot
        return reply if is_news else self.store.note_erasure

    def submission_above(self, channel: str, thread_ts: str | None) -> Submission | None:
        """The one that a thread is about, whether it hangs from the answers or from the reply."""
        if thread_ts is None:
            return None
        if message := self.store.messages.at(channel, thread_ts):
            answer = self.store.answers.get(message.answer_id)
            id = answer.submission_id if answer else message.submission_id
            is_private_talk = notices.Reply.is_in(message) or message.lane != channel
            return self.store.submissions.get(id) if is_private_talk else None
        return next(iter(self.store.submissions.from_source(f"{channel}:{thread_ts}")), None)

    def _converse(
        self, origin: Origin, user: str, contents: Contents, parent: Submission | None
    ) -> Step | None:
        """None if the message is a submission of its own."""
        text = contents.comment
        if known := self.store.sources.get(origin.source):
            added_to = self.store.pieces.submission_added_to_by(origin.source)
            if added_to is None:
                return None
            if origin.version <= known.version or len(text) > MAX_CHARACTERS:
                return self.store.note_erasure
            return self._once(origin, self.amending.edit_addition(added_to, origin.source, text))
        if not text or not contents.is_only_typed or len(text) > MAX_CHARACTERS:
            return None
        walk = self.walking.under_way(user) if origin.private else None
        if walk and parent and parent.id != walk.submission_id:
            walk = None
        at_the_end = walk is not None and walk.scene == list(self.questionnaire.scenes)[-1]
        move = small_talk.move_in(text, at_the_end) if origin.addressed else None
        if move and (walk or move in (WalkMove.START, WalkMove.START_AGAIN)):
            return self._used_up(origin, partial(self.walking.steer, commands.Steer(user, move)))
        if notice := self._reply_to_a_word_of_care(origin, user, text, walk):
            return self._used_up(origin, partial(self.caring.say, user, notice))
        if small_talk.is_plainly_talk(text):
            return None
        if walk:
            return self._in_a_walk(origin, walk, text)
        return self._add_to_a_result(origin, user, text, parent)

    def _reply_to_a_word_of_care(
        self, origin: Origin, user: str, text: str, walk: Walk | None
    ) -> notices.Notice | None:
        """What they type back is no answer to the game, unless it plainly reads as one."""
        above = (
            self.store.messages.at(origin.channel, origin.thread_ts) if origin.thread_ts else None
        )
        is_under_care = above is not None and notices.offers_help(above)
        if not origin.private or (origin.thread_ts and not is_under_care):
            return None
        if not self.store.messages.fleeting_to(user):
            return None
        care, split = self._care_for(text), self.amending.splitter.split(text)
        if is_plain(care) or split.labelled:
            return None
        # Words of despair can read as a dark room, so only a tap gets past the question.
        if questions := self.caring.open_questions(user):
            return notices.StillAsking(questions[-1].id)
        if care or not (is_under_care or self._follows_a_word_of_care(user, text, walk)):
            return None
        readings = self.amending.analyzer.read(walk.scene, text).values() if walk else []
        is_an_answer = split.certain or any(reading.claimed for reading in readings)
        return None if is_an_answer else notices.Heard()

    def _follows_a_word_of_care(self, user: str, text: str, walk: Walk | None) -> bool:
        said = self.caring.just_said_to(user)
        if not any(isinstance(notice, notices.Support) and notice.own_words for notice in said):
            return False
        if walk is None:
            return small_talk.topic_of(text) in (None, Problem.THANKS, Problem.REMARK)
        # Only once, or an answer that the bot cannot read would never get through.
        newest = self.store.pieces.of(walk.submission_id)[-1:]
        return said[-1] != notices.Heard() and any(p.withheld == Care.LOSS for p in newest)

    def _in_a_walk(self, origin: Origin, walk: Walk, text: str) -> Step | None:
        """It answers the scene in hand, unless it is a whole test or under an earlier scene."""
        split = self.amending.splitter.split(text)
        if split.labelled and len(split.answers) >= _A_WHOLE_TEST:
            return None
        scene = self._scene_above(origin, walk)
        if scene in (None, walk.scene):
            return self._once(origin, self.walking.answer(walk, origin.source, text))
        submission = self.store.submissions.get(walk.submission_id)
        return self._add(origin, submission, {scene: text}) if submission else None

    def _scene_above(self, origin: Origin, walk: Walk) -> str | None:
        """The scene of the telling, question or answer that a thread hangs from."""
        if origin.thread_ts is None:
            return None
        if message := self.store.messages.at(origin.channel, origin.thread_ts):
            if isinstance(notice := notices.notice_in(message), notices.SceneTold):
                return notice.scene
            answer = self.store.answers.get(message.answer_id)
            return answer.scene if answer else None
        source, pieces = (
            f"{origin.channel}:{origin.thread_ts}",
            self.store.pieces.of(walk.submission_id),
        )
        return next((piece.scene for piece in pieces if piece.added_by == source), None)

    def _add_to_a_result(
        self, origin: Origin, user: str, text: str, parent: Submission | None
    ) -> Step | None:
        if small_talk.topic_of(text) and not self.amending.splitter.split(text).certain:
            return None
        addition: Addition = {}
        if parent and parent.owner == user and not parent.problem:
            addition = self.amending.addition_in_thread(parent.id, text, origin.addressed)
        elif origin.private and not origin.thread_ts and (parent := self._just_given(user)):
            addition = self.amending.addition_straight_after(parent.id, text)
        # Something plainly serious is taken by itself, or it would cost their result its type.
        if not parent or not addition or is_plain(self._care_for(text)):
            return None
        return self._add(origin, parent, addition)

    def _add(self, origin: Origin, submission: Submission, addition: Addition) -> Step:
        add = self.amending.add(submission, origin.source, addition, origin.public_channel)

        def add_and_acknowledge() -> None:
            add()
            # A mark on words that were not taken would be untrue, and unkind.
            pieces = self.store.pieces.of(submission.id)
            if any(piece.added_by == origin.source and piece.text for piece in pieces):
                self.outbox.acknowledge(origin.channel, str(origin.ts))

        return self._once(origin, add_and_acknowledge)

    def _care_for(self, text: str) -> Care:
        return care_for(self.questionnaire, text[:MAX_CHARACTERS])

    def _just_given(self, user: str) -> Submission | None:
        for submission in self.store.submissions.newest_results(user, 1):
            age = self.clock() - submission.created_at
            if (
                submission.private
                and submission.own_words
                and 0 <= age < self.outbox.timings.straight_after
            ):
                return submission
        return None

    def _once(self, origin: Origin, step: Step) -> Step:
        """Marks the message as heard, so that Slack's retries of it change nothing."""

        def mark_and_do() -> None:
            self.store.sources.note(origin.source, origin.version)
            step()

        return mark_and_do

    def _used_up(self, origin: Origin, step: Step) -> Step:
        """Marks the message as done with, so that neither a retry nor an edit of it is read."""

        def mark_and_do() -> None:
            self.store.sources.mark_forgotten(origin.source)
            step()

        return mark_and_do

    def deleted(self, source: str) -> Step:
        added_to = self.store.pieces.submission_added_to_by(source)
        remove = self.amending.edit_addition(added_to, source, "") if added_to else None

        def remove_and_forget() -> None:
            if remove:
                remove()
            self.forgetting.forget_source(source)

        return remove_and_forget
