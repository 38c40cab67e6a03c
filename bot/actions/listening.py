"""Decides what a message is: a step of a walk, more for a result, or a new submission."""

from dataclasses import dataclass
from functools import partial

from bot.actions import small_talk
from bot.actions.amending import Addition, Amending
from bot.actions.forgetting import Forgetting
from bot.actions.submitting import Origin, Submitting
from bot.actions.understanding import Contents, Interpreter
from bot.actions.walking import Walking
from bot.jobs import Step, commands, notices
from bot.jobs.commands import WalkMove
from bot.jobs.outbox import Outbox
from bot.reports.results import care_for
from classifier.questionnaire import Questionnaire
from classifier.splitting import MAX_CHARACTERS
from storage.store import Clock, Store
from storage.submissions import Submission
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
    forgetting: Forgetting
    outbox: Outbox
    clock: Clock

    def hear(self, origin: Origin, contents: Contents) -> Step:
        parent = self.submission_above(origin.channel, origin.thread_ts)
        if origin.owner and origin.ts:
            if self.forgetting.was_forgotten_since(origin.owner, float(origin.ts)):
                return self.store.note_erasure
            if step := self._converse(origin, origin.owner, contents, parent):
                return step
        # Something serious, said under their own result, is said to the bot.
        confided = parent and parent.owner == origin.owner and self._is_serious(contents.comment)
        addressed = origin.addressed or bool(confided)
        understood = self.interpreter.understand(
            contents, addressed, origin.private, under_a_result=parent is not None
        )
        return self.submitting.prepare(origin, understood)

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
        if small_talk.is_plainly_talk(text):
            return None
        if walk:
            return self._in_a_walk(origin, walk, text)
        return self._add_to_a_result(origin, user, text, parent)

    def _in_a_walk(self, origin: Origin, walk: Walk, text: str) -> Step | None:
        """It answers the scene in hand, unless it is a whole test or under an earlier scene."""
        split = self.amending.splitter.split(text)
        if split.labelled and len(split.answers) >= _A_WHOLE_TEST:
            return None
        scene = self._scene_above(origin, walk)
        if scene in (None, walk.scene):
            return self._once(origin, self.walking.answer(walk, origin.source, text))
        return self._add(origin, walk.submission_id, {scene: text})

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
        # Something serious is taken by itself, or it would cost them the answer that they gave.
        if not parent or not addition or self._is_serious(text):
            return None
        return self._add(origin, parent.id, addition)

    def _add(self, origin: Origin, submission_id: int, addition: Addition) -> Step:
        add = self.amending.add(submission_id, origin.source, addition)

        def add_and_acknowledge() -> None:
            add()
            self.outbox.acknowledge(origin.channel, str(origin.ts))

        return self._once(origin, add_and_acknowledge)

    def _is_serious(self, text: str) -> bool:
        return bool(care_for(self.questionnaire, text))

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
        """Nor does an edit of it."""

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
