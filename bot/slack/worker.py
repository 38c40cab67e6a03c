"""Works through the inbox."""

import json
import time
from functools import partial

from bot import forgetting, outgoing, voting
from bot.core import Core
from bot.jobs import Later, Runner, Step, nothing
from bot.slack.client import files
from bot.slack.client.api import Api
from bot.slack.client.people import People
from bot.slack.contents import contents_of
from bot.slack.inbox import Task
from bot.slack.markup import Json
from bot.submitting import TOO_MANY, Origin, Submitter
from bot.understanding import Understanding, Walk, understand
from classifier.emoji import with_primary_name
from classifier.errors import BearTestError
from classifier.samples import TaughtCue
from storage.messages import Reaction
from storage.queues import Job

_THREADS = 8
_DOWNLOAD_ATTEMPTS = 20
_LONGEST_DOUBT = 300
_BETWEEN_MESSAGES = 0.15


class Worker:
    def __init__(self, core: Core, api: Api, people: People) -> None:
        self._core, self._api, self._people = core, api, people
        self._submitter = Submitter(core)
        self.runner = Runner(core.store, core.store.inbox, _THREADS, self._prepare, self._apologise)

    def _prepare(self, job: Job) -> Step:
        payload, submit = json.loads(job.payload), self._submitter.submit
        match Task(job.kind):
            case Task.MESSAGE:
                return partial(submit, _origin(job, payload), self._understand(job, payload))
            case Task.FORM:
                walk = Walk(payload["answers"], payload["picks"])
                return partial(submit, _origin(job, payload), Understanding([walk]))
            case Task.DELETION:
                return partial(forgetting.forget_source, self._core, payload["deleted"])
            case Task.REACTION:
                return self._reaction(job, payload)
            case Task.CORRECTION:
                member = self._people.is_member(payload["user"])
                return partial(self._correct, payload) if member else nothing
            case Task.FORGET:
                return partial(self._forget, payload["user"], job.created_at)

    def _understand(self, job: Job, payload: Json) -> Understanding:
        def read_file(file: Json) -> str:
            try:
                return files.text_of(self._api, file)
            except Later:
                if job.attempts < _DOWNLOAD_ATTEMPTS:
                    raise
                raise BearTestError("Slack would not send me that file. Try again.") from None

        # A flood is refused unread, and paced until then, so that it costs others little.
        if payload["addressed"] and self._submitter.is_over_the_limit(_origin(job, payload)):
            return Understanding(problem=TOO_MANY)
        self.runner.rest(job.lane, _BETWEEN_MESSAGES)
        contents = contents_of(payload["message"], payload["user"], payload["bot_user"], read_file)
        parent = self._core.store.messages.at(payload["channel"], payload["thread_ts"] or "")
        contents.under_a_result = parent is not None
        if not payload["reads_typed"]:
            contents.comment = ""
        return understand(self._core, contents, payload["addressed"], payload["private"])

    def _reaction(self, job: Job, payload: Json) -> Step:
        core, user = self._core, payload["user"]
        if not voting.has_meaning(core, payload["emoji"]):
            return nothing
        # Asked first: a post that stops being in doubt in between is then found below.
        unrecorded_posts = core.store.messages.any_in_doubt()
        message = core.store.messages.at(payload["channel"], payload["ts"])
        if not message and unrecorded_posts and time.time() - job.created_at < _LONGEST_DOUBT:
            raise Later(
                "its message may not have been recorded yet", min(0.2 * 2**job.attempts, 10)
            )
        if not message or not message.takes_votes:
            return nothing
        if payload["standing"] and not self._people.is_member(user):
            return nothing
        emoji = with_primary_name(payload["emoji"])
        reaction = Reaction(message.id, user, emoji, payload["at"], payload["standing"])
        return partial(voting.react, self._core, reaction)

    def _correct(self, payload: Json) -> None:
        core = self._core
        for id, picks in payload["picks"].items():
            if answer := core.store.answers.get(int(id)):
                voting.pick(core, answer, payload["user"], picks)
        if (cue := payload["cue"]) and (answer := core.store.answers.get(cue.pop("answer"))):
            voting.teach_cue(core, TaughtCue(answer.scene, **cue), answer)

    def _forget(self, user: str, asked_at: float) -> None:
        forgetting.forget_person(self._core, user, asked_at)
        text = (
            "Done. I hold nothing that you sent or wrote, nor anything learned from it, and any "
            "replies of mine are being deleted. Your own messages in Slack are yours to delete."
        )
        outgoing.tell(self._core, user, text)

    def _apologise(self, job: Job, error: Exception) -> None:
        payload = json.loads(job.payload)
        if payload.get("user") and payload.get("addressed", True):
            text = (
                "Something went wrong on my side, and I could not finish what you just sent. "
                "Nothing is lost: whoever runs me can retry it with `bear-test failed --retry`."
            )
            outgoing.tell(self._core, payload["user"], text)


def _origin(job: Job, payload: Json) -> Origin:
    return Origin(
        source=payload["source"],
        version=payload.get("version", 0),
        owner=payload["user"],
        channel=payload["channel"],
        thread_ts=payload.get("thread_ts"),
        private=payload["private"],
        received_at=job.created_at,
    )
