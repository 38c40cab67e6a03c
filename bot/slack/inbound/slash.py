"""What follows `/bear`. Each gives what only its sender sees, and perhaps a command."""

from dataclasses import dataclass
from datetime import UTC, datetime
from difflib import get_close_matches

from bot.actions.permissions import Permissions
from bot.actions.reveal_time import FURTHEST, reveal_time
from bot.actions.rounds import Rounds
from bot.game import Reports
from bot.jobs import commands
from bot.jobs.commands import Command, WalkMove
from bot.slack.markup import Json, from_markup
from bot.slack.views import blocks, guides, privacy
from bot.slack.views.names import COMMAND, Button
from classifier.splitting import Splitter

SUBCOMMANDS = (
    "walk",
    "round",
    "help",
    "emoji",
    "stats",
    "review",
    "cues",
    "privacy",
    "forget",
    "forget yes",
)
FORGETTING = "Forgetting you now. I'll confirm in our direct messages."

_IN_OUR_DM = "I'll answer in our direct messages."
_LONGEST_SUBCOMMAND = 50

Answer = tuple[Json, Command | None]


@dataclass
class Slash:
    may: Permissions
    rounds: Rounds
    reports: Reports
    splitter: Splitter

    def answer(self, typed: Json, bot_user: str) -> Answer:
        user = typed["user_id"]
        words = " ".join(from_markup(typed["text"]).casefold().split())
        if answer := self._subcommand(user, words):
            return answer
        if len(words) <= _LONGEST_SUBCOMMAND:
            first, _, rest = words.partition(" ")
            # "round pond, very still" is an answer.
            if first == "round" and (
                self._is_a_time(rest) or not self.splitter.split(words).certain
            ):
                return self._round(user, typed["channel_id"], rest)
            near = get_close_matches(words, set(SUBCOMMANDS) - {"forget yes"}, 1, cutoff=0.75)
            if near and not self.splitter.split(words).answers:
                return {"text": f"Did you mean `{COMMAND} {near[0]}`?"}, None
        source, message = f"command:{typed['trigger_id']}", {"text": typed["text"]}
        return {"text": _IN_OUR_DM}, commands.ReadMessage(user, source, message, bot_user, user)

    def _subcommand(self, user: str, words: str) -> Answer | None:
        installation = self.reports.installation
        match words:
            case "walk" | "start" | "play":
                return {"text": _IN_OUR_DM}, commands.Steer(user, WalkMove.START)
            case "help":
                return blocks.message("How I work", guides.help_blocks(installation)), None
            case "emoji":
                return blocks.message("The emoji key", guides.emoji_key(installation)), None
            case "privacy":
                return privacy.summary(installation), None
            case "stats":
                return {"text": _IN_OUR_DM}, commands.ShowStatistics(user)
            case "review":
                self.may.must_be_reader(user)
                return {"text": _IN_OUR_DM}, commands.NextCard(user)
            case "cues":
                self.may.must_be_reader(user)
                return guides.taught_cues(self.reports.memory.cues_by_id()), None
            case "forget":
                return _ask_before_forgetting(user), None
            case "forget yes":
                return {"text": FORGETTING}, commands.Forget(user)
        return None

    def _is_a_time(self, when: str) -> bool:
        """None at all will do. The worker reads it again, in the host's own time zone."""
        return not when or bool(reveal_time(when, datetime.fromtimestamp(self.rounds.clock(), UTC)))

    def _round(self, user: str, channel: str, when: str) -> Answer:
        installation = self.reports.installation
        if not installation.questionnaire.has_rounds or channel.startswith("D"):
            return {"text": guides.how_to_host(installation)}, None
        if self.rounds.is_running_in(channel):
            running = (
                "This channel has a round that is not yet revealed. "
                "Press Play on its message, or ask its host to reveal or cancel it."
            )
            return {"text": running}, None
        if not self._is_a_time(when):
            examples = (
                f"`{COMMAND} round 30m`, `{COMMAND} round 4pm` or `{COMMAND} round friday 16:00`"
            )
            return {
                "text": f"I need a time in the next {FURTHEST.days} days, such as {examples}."
            }, None
        started = "Starting a round. You are its host, so Reveal is yours to press."
        return {"text": started}, commands.StartRound(user, channel, when)


def _ask_before_forgetting(user: str) -> Json:
    text = (
        "This removes every answer that you sent or wrote, what I learned from them, and my "
        f"replies. It cannot be undone. Press the button, or type `{COMMAND} forget yes`."
    )
    return blocks.line(
        text, blocks.button("Forget everything", Button.FORGET, user, style="danger")
    )
