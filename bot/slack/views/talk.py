"""Replies to messages that held no answers: small talk, and what went wrong."""

from bot.reports import wording
from bot.reports.installation import Installation
from bot.reports.outcomes import Outcome
from bot.slack.markup import Json, escape
from bot.slack.views import blocks, guides, result, walk
from bot.slack.views.names import COMMAND
from storage.submissions import Problem

_ABOUT_A_RESULT = (
    "On a result, *Why?* shows how I got there, and *Correct* puts right whatever I misread."
)


def message(
    outcome: Outcome, installation: Installation, own_type: Outcome | None, walking: bool
) -> Json:
    start = walk.start_button("Carry on" if walking else "Start")
    match outcome.submission.problem:
        case Problem.HELP:
            return blocks.message("How I work", guides.help_blocks(installation))
        case Problem.GREETING:
            return blocks.line(_greeting(installation, walking), start)
        case Problem.THANKS:
            return blocks.line(_welcome(installation, walking))
        case Problem.REMARK:
            return blocks.line(_ABOUT_A_RESULT)
        case Problem.MY_TYPE:
            return _their_type(outcome, own_type, start)
        case Problem.TEAM:
            return blocks.line(guides.how_to_host(installation))
    return _problem(outcome, installation, start)


def _greeting(installation: Installation, walking: bool) -> str:
    if walking:
        return "Hello again! I've kept your place."
    questionnaire = installation.questionnaire
    about = escape(f"This is {questionnaire.title}. {questionnaire.intro}".strip())
    return f"Hello! {about} Press Start, or see `{COMMAND} help`."


def _welcome(installation: Installation, walking: bool) -> str:
    if walking:
        return "You're welcome! Type your answer when you are ready."
    rounds = f" To play with your team, type `{COMMAND} round` in a channel."
    if not installation.questionnaire.has_rounds:
        rounds = ""
    return f"You're welcome! Your results are on my Home tab.{rounds}"


def _their_type(asking: Outcome, own_type: Outcome | None, start: Json) -> Json:
    if not asking.submission.private:
        return blocks.line("That's private: ask me in a direct message, or see my Home tab.")
    if own_type is None:
        return blocks.line("You have no type yet. Answer the scenes, and I'll tell you.", start)
    body = [*result.headline(own_type), blocks.small("The whole result is on my Home tab.")]
    return blocks.message(escape(" ".join(result.headline_text(own_type))), body)


def _problem(outcome: Outcome, installation: Installation, start: Json) -> Json:
    questionnaire, submission = installation.questionnaire, outcome.submission
    body = [
        blocks.plain_section(wording.problem(questionnaire, submission.problem, submission.remark)),
        *result.left_out(outcome, questionnaire),
        *result.kept_private(outcome),
        *result.other_language(outcome, installation),
    ]
    if submission.problem == Problem.OTHER_LANGUAGE:
        body.append(blocks.section("You can answer by tapping, with no typing at all.", start))
    hint = (
        f"`{COMMAND} walk` asks you one scene at a time, and `{COMMAND} help` explains the rest. "
        "To have someone's message read, forward it to me."
    )
    return blocks.message("There is no reading for that message.", [*body, blocks.small(hint)])
