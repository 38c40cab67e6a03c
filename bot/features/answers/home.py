"""The Home tab: the games on offer, and a person's results in each."""

from dataclasses import replace

from bot.core import outbox, outcomes, wording
from bot.core.game import Bot
from bot.core.outcomes import Outcome
from bot.core.permissions import owned_by
from bot.features.answers.guides import games_on_offer
from bot.slack import blocks, views
from bot.slack.handlers import (
    Press,
    Response,
    on_button,
    on_event,
    on_home,
    readable_outcome,
)
from bot.slack.markup import Json, escape
from storage.messages import HomeVisitor

_READ_AGAIN = "bear_read_again"


@on_event("app_home_opened")
def _home_opened(bot: Bot, event: Json, bot_user: str) -> None:
    if event.get("tab") == "home":
        with bot.store.transaction():
            bot.store.home_visitors.put(HomeVisitor(event["user"]))
            outbox.publish_home(bot, event["user"])


@on_home(0)
def _top_of_home(bot: Bot, user: str) -> list[Json]:
    """Where there are several games, each says how it is played as a team."""
    game = bot.default_game
    is_alone = bot.on_offer == [game] and game.questionnaire.has_rounds
    hosting = [blocks.small(views.how_to_host(game))] if is_alone else []
    return [*games_on_offer(bot, user), *hosting]


@on_home(90)
def _past_results(bot: Bot, user: str) -> list[Json]:
    """The games that they have played share the room, so that each has its newest in sight."""
    results = bot.store.submissions.newest_results
    body = []
    with bot.store.snapshot():
        played = [game for game in bot.on_offer if results(user, 1, game.id)]
        for game in played:
            newest = outcomes.newest_of(game, user, outcomes.RESULTS_ON_HOME // len(played))
            if newest and len(bot.on_offer) > 1:
                body.append(blocks.small(f"*{escape(game.questionnaire.title)}*"))
            body += views.picture(newest[0]) if newest else []
            body += [block for outcome in newest for block in _past_result(outcome)]
    return [blocks.header("Your results"), *(body or [blocks.section("None yet.")])]


def _past_result(outcome: Outcome) -> list[Json]:
    submission, portrait = outcome.submission, outcome.portrait
    date = blocks.date(submission.created_at, "{date_long} at {time}", "Earlier")
    name = views.type_name(portrait) if portrait else _scenes_of(outcome)
    whose = "" if submission.own_words else " · someone else's answers"
    categories = [
        result.scene.facets[facet].categories.get(category)
        for result in outcome.readable
        for facet, category in result.categories.items()
    ]
    emoji = " ".join(f":{category.emoji}:" for category in categories if category)
    text = f"{name} · {date}{whose}\n{emoji}".strip()
    button = blocks.button("Read", _READ_AGAIN, submission.id)
    return [blocks.section(text, button), *views.notes(outcome)]


def _scenes_of(outcome: Outcome) -> str:
    return f"*{escape(wording.listed([result.scene.title for result in outcome.readable]))}*"


@on_button(_READ_AGAIN)
def _read_again(bot: Bot, press: Press) -> Response:
    outcome = readable_outcome(bot, press.user, owned_by(bot, press.user, press.id).id)
    # A modal would not show what came of a tap or a choice.
    at_rest = replace(outcome, question=None, pieces=())
    return Response(
        view=blocks.modal("Your result", views.result_message(outcome.game, at_rest)["blocks"])
    )
